# Sourced before `go` runs. Makes `go test` run every test afresh and name each; other subcommands stay as they are.
resolve_place=command
for resolve_word do
    shift
    case $resolve_place:$resolve_word in
        command:-C | command:--C) resolve_place=folder ;;
        folder:*) resolve_place=command ;;
        command:-*) ;;
        command:test) resolve_place=first resolve_runs=go ;;
        command:*) resolve_place=rest ;;
        # Go takes -C only as the first flag.
        first:-C | first:--C) resolve_place=test_folder ;;
        test_folder:*) resolve_place=first ;;
        first:-C=* | first:--C=*) ;;
        first:* | flags:*)
            # These come first, so that a -count of the caller's wins: any count turns the cache off.
            if [ "$resolve_place" = first ]; then set -- "$@" -v -count=1 -failfast=false; fi
            resolve_place=flags
            case ${resolve_word%%=*} in
                -args | --args | --) resolve_place=rest ;;
                -v | --v | -test.v | --test.v | -failfast | --failfast | -test.failfast | --test.failfast) continue ;;
            esac
            ;;
    esac
    set -- "$@" "$resolve_word"
done
if [ "$resolve_place" = first ]; then set -- "$@" -v -count=1 -failfast=false; fi
unset resolve_place resolve_word
