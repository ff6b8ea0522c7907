# Moves the paths on stdin out of the workspace, which a sandbox's own will hide.
set -e
cat >/opt/resolve/built.txt
while IFS= read -r path; do
    # A relative link into the workspace, as to a package of a monorepo, would not survive the move.
    find "./$path" -type l | while IFS= read -r link; do
        case $(readlink "$link") in /*) continue ;; esac
        target=$(readlink -f "$link") || continue
        case $target in /workspace/*/node_modules/* | /workspace/node_modules/* | "/workspace/$path"/*) ;;
        *) rm "$link" && ln -s "$target" "$link" ;;
        esac
    done
done </opt/resolve/built.txt
while IFS= read -r path; do
    place=/opt/resolve/built/$path
    mkdir -p "${place%/*}"
    mv "./$path" "$place"
done </opt/resolve/built.txt
chmod -R a+rX /opt/resolve
find /workspace -mindepth 1 -maxdepth 1 -exec rm -rf {} +
