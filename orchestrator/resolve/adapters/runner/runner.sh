# The resident runner: the only program that a sandbox starts with. It needs a POSIX sh and
# cat, head and mkfifo, and reads one request a line:
#
#   run MARK SIZE SCRIPT   then SIZE bytes, the script's stdin; SCRIPT is escaped for printf %b
#   quick MARK SIZE SCRIPT the same, in a fork of this shell instead of a new one
#   stop                   kill all that the running script started
#   done                   the reply has been read
#
# A reply is MARK< OUTPUT MARK> EXIT_CODE, then an `m` if the memory limit killed a process meanwhile, and a line feed.
# The end of stdin ends the sandbox.

# What a set-up left for every script, such as a PATH. A subshell keeps its options and its failures from this one.
if [ -r /opt/resolve/enter.sh ]; then
    (trap "export -p >$1/exports" EXIT; . /opt/resolve/enter.sh) </dev/null >/dev/null 2>&1
    [ ! -r "$1/exports" ] || . "$1/exports"
    cd /workspace
fi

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
# When memory runs out, the raised score has the kernel kill a script's process and not the runner's.
enter='if [ "$2" ]; then LC_ALL=$2; else unset LC_ALL; fi
[ -z "$4" ] || { read -r _ <&5 && SECONDS=0; } || exit
echo $$ >"$1/pid"
echo 1000 >/proc/self/oom_score_adj
cd "$3"
exec <"$1/stdin" >&3 2>&3 3>&- 5<&-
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
    # Until they are reaped they count against the limit on processes, and the runner must soon fork.
    patience=200000
    for pid in $doomed; do
        while [ -e "/proc/$pid" ] && [ $((patience -= 1)) -gt 0 ]; do :; done
    done
}

# Never waits for a script, so it always sees the end of stdin.
listen() {
    while read -r verb mark size script; do
        case $verb in
        run | quick)
            printf '%b' "$script" >"$dir/command"
            : >"$dir/pid"
            if [ "$size" = 0 ]; then : >"$dir/stdin"; else head -c "$size" >"$dir/stdin"; fi
            echo "$verb $mark"
            ;;
        stop) kill_script 2>/dev/null ;;
        done) echo ;;
        esac
    done
}

# Starting a program is most of what a request costs, so a pipe and its copier serve as long as they can.
open_pipe() {
    count=$((count + 1))
    mkfifo "$dir/$count" || return
    # Opened both ways first, so that no open waits: in BusyBox, a child's exit would break it off.
    exec 3<>"$dir/$count" 4<"$dir/$count" 3>"$dir/$count"
    cat <&4 3>&- &
    copier=$!
    set -- /proc/[0-9]*
    earlier=" $* "
}

# Whether a process that began after the pipe was opened, and so may hold it, is still there.
pipe_is_shared() {
    for process in /proc/[0-9]*; do
        case $earlier in *" $process "*) ;; *) return 0 ;; esac
    done
    return 1
}

# Starting a shell is a quarter of a step, so the next script's starts while the model thinks, and waits for a line.
# It needs an `env` that can undo the ignoring of SIGINT in the background. No script's process is there to disturb it.
start_ahead() {
    if [ "$ahead" = untried ]; then
        ahead=no
        env --default-signal=INT true && mkfifo "$dir/go" && exec 5<>"$dir/go" && ahead=yes
        rm -f "$dir/go"
    fi
    [ "$ahead" = yes ] || return
    (
        trap - $signals
        exec env --default-signal=INT,QUIT $setsid "$shell" -c "$enter" "${shell##*/}" "$dir" "$locale" "$PWD" wait
    ) </dev/null >/dev/null 4<&- &
    waiting=$!
}

# Fails if there is no such shell, or if it died before the script began.
run_in_waiting() {
    [ "$verb" = run ] && [ "$waiting" ] || return
    echo >&5
    wait "$waiting"
    code=$? waiting=
    [ -s "$dir/pid" ] || [ "$code" -le 128 ] || { ahead=no; return 1; }
}

# In the foreground: in the background a script would inherit an ignored SIGINT.
run_afresh() {
    (
        trap - $signals
        [ "$verb" = quick ] || exec $setsid "$shell" -c "$enter" "${shell##*/}" "$dir" "$locale" "$PWD"
        read -r pid _ </proc/self/stat
        echo "$pid" >"$dir/pid"
        exec <"$dir/stdin" >&3 2>&3 3>&-
        . "$dir/command"
    ) </dev/null >/dev/null 4<&- 5<&-
    code=$?
}

# The file in which cgroup v2 or v1 counts the processes that the memory limit has killed. Not every sandbox has one.
find_kill_counter() {
    group= counter=
    while read -r line; do
        case $line in 0::*) group=${line#0::} ;; esac
    done </proc/self/cgroup
    for file in "/sys/fs/cgroup$group/memory.events" /sys/fs/cgroup/memory/memory.oom_control; do
        [ ! -r "$file" ] || counter=$file
    done
}

count_kills() {
    kills=0
    [ "$verb" = run ] && [ "$counter" ] || return
    while read -r key value; do
        [ "$key" != oom_kill ] || kills=$value
    done <"$counter"
}

# A pipe that a script's children may still print to is given up, so that they never reach another reply.
execute() {
    count=0 ahead=untried waiting=
    find_kill_counter
    open_pipe || return
    while read -r verb mark; do
        printf '%s<' "$mark" >&3
        count_kills
        earlier_kills=$kills
        run_in_waiting || run_afresh
        count_kills
        [ "$kills" = "$earlier_kills" ] || code=${code}m
        printf '%s>%s\n' "$mark" "$code" >&3
        read -r _
        [ "$verb" = run ] || continue
        pipe_is_shared || { start_ahead; continue; }
        ahead=no
        exec 3>&-
        kill -9 "$copier"
        wait "$copier"
        cat <&4 >/dev/null &
        open_pipe || return
    done
}

# From here on, only replies may be heard.
exec 2>/dev/null
echo ready
# However either half ends, even by failing to fork, the sandbox ends with it.
{ trap 'kill -9 $$' EXIT; listen; } | { trap 'kill -9 $$' EXIT; execute; }
