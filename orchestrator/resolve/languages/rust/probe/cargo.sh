# Sourced before `cargo` runs. Makes `cargo test` go on after a target fails and name each target and test;
# other subcommands stay as they are.
resolve_is_test() {
    while [ $# -gt 0 ]; do
        case $1 in
            --color | --config | -C | -Z) [ $# -gt 1 ] && shift ;;
            +* | -*) ;;
            test | t) return 0 ;;
            *) return 1 ;;
        esac
        shift
    done
    return 1
}

if resolve_is_test "$@"; then
    # A configuration file can ask for either, and verbose output names a target by its binary, not its source.
    export CARGO_TERM_QUIET=false CARGO_TERM_VERBOSE=false
    resolve_place=command
    for resolve_word do
        shift
        case $resolve_place:$resolve_word in
            *:-q | *:--quiet | *:-v | *:-vv | *:--verbose | flags:--no-fail-fast) continue ;;
            command:test | command:t)
                resolve_place=flags
                set -- "$@" "$resolve_word" --no-fail-fast
                continue
                ;;
            flags:--) resolve_place=harness ;;
            harness:--format=terse) resolve_word=--format=pretty ;;
            harness:--format) resolve_place=format ;;
            format:terse) resolve_place=harness resolve_word=pretty ;;
            format:*) resolve_place=harness ;;
        esac
        set -- "$@" "$resolve_word"
    done
    unset resolve_place resolve_word
fi
unset -f resolve_is_test
