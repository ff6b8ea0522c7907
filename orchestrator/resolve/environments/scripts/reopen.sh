# Undoes `finish.sh`, so that an environment that was kept can be added to.
set -e
rm -rf /opt/resolve/shims
[ -f /opt/resolve/built.txt ] || exit 0
while IFS= read -r path; do
    rm -rf "./$path"
    mkdir -p "$(dirname "./$path")"
    mv "/opt/resolve/built/$path" "./$path"
done </opt/resolve/built.txt
