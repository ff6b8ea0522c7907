# The resident runner: the only program that a sandbox starts with. It needs a POSIX sh and
# cat, head and mkfifo, and reads one request a line:
#
#   run MARK SIZE SCRIPT   then SIZE bytes, the script's stdin; SCRIPT is escaped for printf %b
#   stop                   kill all that the running script started
#   done                   the reply has been read
#
# A reply is MARK< OUTPUT MARK> EXIT_CODE and a line feed. The end of stdin ends the container.

dir=$1
shell=$(command -v bash) || shell=sh
setsid=$(command -v setsid)
for program in cat head mkfifo; do
    command -v "$program" >/dev/null || { echo "missing $program"; exit 1; }
done

# Only built-in commands, so this works when no process can be started.
kill_script() {
    read -r leader <"$dir/pid" || return
    doomed=" $leader " found=yes
    kill -s STOP "$leader"
    while [ "$found" ]; do
        found=
        for file in /proc/[0-9]*/stat; do
            read -r line <"$file" || continue
            pid=${line%% *}
            set -- ${line##*) }
            case $doomed in
            *" $pid "*) ;;
            *" $2 "* | *" $4 "*) kill -s STOP "$pid"; doomed="$doomed$pid " found=yes ;;
            esac
        done
    done
    kill -9 $doomed
}

# Never waits for a script, so it always sees the end of stdin.
listen() {
    while read -r verb mark size script; do
        case $verb in
        run)
            printf '%b' "$script" >"$dir/command"
            : >"$dir/pid"
            if [ "$size" = 0 ]; then : >"$dir/stdin"; else head -c "$size" >"$dir/stdin"; fi
            echo "$mark"
            ;;
        stop) kill_script 2>/dev/null ;;
        done) echo ;;
        esac
    done
}

# Scripts run in the foreground: in the background they would inherit an ignored SIGINT.
# Each has a pipe of its own, so what its children print later never reaches another reply.
execute() {
    count=0
    while count=$((count + 1)) && mkfifo "$dir/$count"; do
        cat "$dir/$count" &
        copier=$!
        exec 3>"$dir/$count" 4<"$dir/$count"
        read -r mark || return
        printf '%s<' "$mark" >&3
        $setsid "$shell" -c 'echo $$ >"$1/pid"; set -- "$1/command"; eval "shift; . $1"' "${shell##*/}" "$dir" \
            <"$dir/stdin" >&3 2>&3 3>&- 4<&-
        printf '%s>%d\n' "$mark" $? >&3
        read -r _
        exec 3>&-
        kill -9 "$copier"
        wait "$copier"
        { read -r _ && exec cat; } <&4 >/dev/null &
    done
}

echo ready
{ listen; kill -9 $$; } | { execute; kill -9 $$; } 2>/dev/null
