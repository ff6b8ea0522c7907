# Gives a command the programs and the variables of the project whose folder it runs in. The functions that know this
# repository's projects come before this text. Outside the workspace, a command keeps the project of its caller.

resolve_enter() {
    resolve_scope=${RESOLVE_SCOPE:-0}
    resolve_find_scope "$PWD/"
    if [ "$resolve_scope" != "${RESOLVE_SCOPE-}" ]; then
        eval "unset RESOLVE_VARIABLES ${RESOLVE_VARIABLES-}"
        resolve_export_variables "$resolve_scope"
        export RESOLVE_SCOPE="$resolve_scope"
    fi
}

# Sets resolve_program to the program $2 of the scope $1, or to nothing.
resolve_find_program() {
    resolve_find_path "$1" "$resolve_image_path"
    resolve_rest=$resolve_path:$resolve_elsewhere:
    while [ -n "$resolve_rest" ]; do
        resolve_program=${resolve_rest%%:*}/$2 resolve_rest=${resolve_rest#*:}
        if [ -f "$resolve_program" ] && [ -x "$resolve_program" ]; then return; fi
    done
    resolve_program=
}
