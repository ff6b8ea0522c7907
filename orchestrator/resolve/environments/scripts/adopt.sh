# Points every copy of the project that the image holds at the workspace. Takes the project's name, the image's
# working folder, and the languages' relink scripts on stdin. Prints all that is then in the workspace, less what lies
# in a dependency, and by their absolute paths the project's compiled modules that lie outside it.
set -e
cat >/tmp/relink.sh

shares_a_file() {
    for name in *; do
        if [ -f "$name" ] && [ -f "$1/$name" ]; then
            case $name in *.toml | *.json | *.mod | *.py | requirements*) return 0 ;; esac
        fi
    done
    return 1
}

adopt() {
    case $(cd "$1" 2>/dev/null && pwd -P) in "" | / | /workspace | /workspace/*) return 0 ;; esac
    shares_a_file "$1" || return 0
    (cd "$1" && find . -name .git -prune -o \( -name node_modules -o -name .venv -o -name venv -o -name '*.egg-info' \
        -o -name '*.so' -o -name '*version*.py' \) -prune -print) | while IFS= read -r path; do
        if [ -d "${path%/*}" ] && ! [ -e "$path" ]; then mv "$1/$path" "$path"; fi
    done
    rm -rf "$1"
    ln -s /workspace "${1%/}"
}

adopt "$2"
: >/tmp/libraries
sh -e /tmp/relink.sh "$1" /tmp/libraries >/tmp/elsewhere
while IFS= read -r folder; do adopt "$folder"; done </tmp/elsewhere

printf '\0'
cat /tmp/libraries
find . -path ./.git -prune -o \( -name node_modules -o -name site-packages -o -name __pycache__ \) -prune -print0 \
    -o ! -type d -print0
