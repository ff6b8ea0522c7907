# Keeps the projects' scopes, which come on stdin. A program that differs between projects gets a shim, which runs the
# one of the current folder. All others are found on the plain PATH.
set -e
{
    printf "resolve_image_path='%s'\n" "$(printf %s "$PATH" | sed "s/'/'\\\\''/g")"
    cat
} >/opt/resolve/scopes.sh
. /opt/resolve/scopes.sh
mkdir -p /opt/resolve/shims

cat >/opt/resolve/shim <<'SHIM'
#!/bin/sh
. /opt/resolve/scopes.sh
resolve_enter
resolve_find_program "$resolve_scope" "${0##*/}"
[ -n "$resolve_program" ] || { echo "${0##*/}: not found" >&2; exit 127; }
exec "$resolve_program" "$@"
SHIM
chmod +x /opt/resolve/shim

# Only the shell that runs a command follows `cd`. The scripts that it starts behave as they do anywhere.
cat >/opt/resolve/follow-cd.sh <<'FOLLOW'
unset BASH_ENV
. /opt/resolve/scopes.sh
cd() { builtin cd "$@" && resolve_enter; }
FOLLOW

resolve_find_path 0 ""
top=$resolve_path scope=1 IFS=:
while [ "$scope" -lt "$resolve_scopes" ]; do
    resolve_find_path "$scope" ""
    set -f
    set -- $resolve_path $top
    set +f
    for folder; do
        [ -n "$folder" ] || continue
        for file in "$folder"/*; do
            name=${file##*/}
            if [ -e "/opt/resolve/shims/$name" ] || ! [ -x "$file" ]; then continue; fi
            resolve_find_program 0 "$name"
            at_top=$resolve_program
            resolve_find_program "$scope" "$name"
            [ "$resolve_program" = "$at_top" ] || ln -s ../shim "/opt/resolve/shims/$name"
        done
    done
    scope=$((scope + 1))
done
