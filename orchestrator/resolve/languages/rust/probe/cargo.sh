# Sourced before `cargo` runs. Makes `cargo test` and `cargo nextest run` go on after a failure and name each target
# and test; other subcommands stay as they are.
resolve_subcommand() {
    while [ $# -gt 0 ]; do
        case $1 in
            --color | --config | -C | -Z) [ $# -gt 1 ] && shift ;;
            +* | -*) ;;
            *) break ;;
        esac
        shift
    done
    case ${1:-}:${2:-} in
        test:* | t:*) resolve_runner=cargo ;;
        nextest:run | nextest:r) resolve_runner=nextest ;;
        *) resolve_runner= ;;
    esac
}

resolve_subcommand "$@"
resolve_place=command resolve_runs=$resolve_runner
if [ "$resolve_runner" = cargo ]; then
    # A configuration file can ask for either, and verbose output names a target by its binary, not its source.
    export CARGO_TERM_QUIET=false CARGO_TERM_VERBOSE=false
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
elif [ "$resolve_runner" = nextest ]; then
    # Only the output of a test that passed shows whether it ran to its end.
    export NEXTEST_STATUS_LEVEL=skip NEXTEST_SUCCESS_OUTPUT=immediate NEXTEST_FAILURE_OUTPUT=immediate
    for resolve_word do
        shift
        case $resolve_place:$resolve_word in
            command:run | command:r)
                resolve_place=flags
                set -- "$@" "$resolve_word" --no-fail-fast
                continue
                ;;
            flags:--max-fail | flags:--status-level | flags:--success-output) resolve_place=value && continue ;;
            flags:--max-fail=* | flags:--status-level=* | flags:--success-output=*) continue ;;
            flags:--fail-fast | flags:--ff | flags:--no-fail-fast | flags:--nff) continue ;;
            value:*) resolve_place=flags && continue ;;
        esac
        set -- "$@" "$resolve_word"
    done
fi
unset resolve_place resolve_word resolve_runner
unset -f resolve_subcommand
