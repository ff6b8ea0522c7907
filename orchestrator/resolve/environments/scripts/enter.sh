# Sourced as each sandbox starts: gives it what the set-up left for the workspace and the home folder.

# Only a set-up can write here. One that adds to this environment starts as the first did.
if [ -w /opt/resolve ]; then return; fi

# A folder is made anew and filled with links, since tools keep their caches in it.
put() {
    if [ -e "$2" ] || [ -L "$2" ]; then
        return 1
    elif [ -d "$1" ] && ! [ -L "$1" ]; then
        mkdir "$2" && find "$1" -mindepth 1 -maxdepth 1 -exec sh -c 'ln -s "$@" "$0"' "$2" {} +
    else
        cp -P "$1" "$2"
    fi
}

while IFS= read -r path; do
    put "/opt/resolve/built/$path" "./$path" && printf '/%s\n' "$path" >>.git/info/exclude
done </opt/resolve/built.txt
for entry in /opt/resolve/home/* /opt/resolve/home/.[!.]*; do
    if [ -e "$entry" ]; then put "$entry" "$HOME/${entry##*/}"; fi
done

. /opt/resolve/scopes.sh
resolve_enter
resolve_find_path 0 "/opt/resolve/home/.local/bin:$PATH"
export PATH="/opt/resolve/shims:$resolve_path${resolve_elsewhere:+:$resolve_elsewhere}"
export RESOLVE_SHARED_DIR=/opt/resolve/shared
if [ "$resolve_scopes" -gt 1 ]; then export BASH_ENV=/opt/resolve/follow-cd.sh; fi
