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

# Loading a locale can take longer than all else that a small program does. Scripts get the image's back.
locale=$LC_ALL
export LC_ALL=C
# A script's `pkill` can match the runner's own processes.
signals='HUP INT QUIT TERM'
trap '' $signals

# Output is connected last: what a shell says as it starts must not pass for a file's content.
enter='echo $$ >"$1/pid"
if [ "$2" ]; then LC_ALL=$2; else unset LC_ALL; fi
cd "$3"
exec <"$1/stdin" >&3 2>&3 3>&-
eval "set --; . $1/command"'

# Only built-in commands, so this works when no process can be started.
# The fields of `stat` after the name are: 2 the parent, 4 the session, 20 the time of the start.
kill_script() {
    read -r leader <"$dir/pid" && read -r line <"/proc/$leader/stat" || return
    set -- ${line##*) }
    began=${20} doomed=" $leader " found=yes
    kill -s STOP "$leader"
    while [ "$found" ]; do
        found=
        for file in /proc/[0-9]*/stat; do
            read -r line <"$file" || continue
            pid=${line%% *}
            set -- ${line##*) }
            case $doomed in
            *" $pid "*) continue ;;
            *" $2 "* | *" $4 "*) ;;
            # A daemon has left both its parent and its session. Only its age tells whose it is.
            *) [ "$2" = 1 ] && [ "$4" -gt "$leader" ] && [ "${20}" -ge "$began" ] || continue ;;
            esac
            kill -s STOP "$pid"
            doomed="$doomed$pid " found=yes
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
        # Opened both ways first, so that no open waits: in BusyBox, a child's exit would break it off.
        exec 3<>"$dir/$count" 4<"$dir/$count" 3>"$dir/$count"
        cat <&4 3>&- &
        copier=$!
        read -r mark || return
        printf '%s<' "$mark" >&3
        (
            trap - $signals
            exec $setsid "$shell" -c "$enter" "${shell##*/}" "$dir" "$locale" "$PWD"
        ) </dev/null >/dev/null 4<&-
        printf '%s>%d\n' "$mark" $? >&3
        read -r _
        exec 3>&-
        kill -9 "$copier"
        wait "$copier"
        cat <&4 >/dev/null &
    done
}

echo ready
# However either half ends, even by failing to fork, the container ends with it.
{ trap 'kill -9 $$' EXIT; listen; } | { trap 'kill -9 $$' EXIT; execute; } 2>/dev/null
