# Controls the services of a sandbox. Takes one word:
#
#   start   start each unit that is not running, with fresh data, and wait until all are ready
#   check   fail if a unit is no longer running
#   stop    kill every unit
#
# A failure prints its reason. A unit is a file NAME.unit in this script's folder. It sets `title` and PATH, and defines
# `serve` and `probe`. It runs in a folder of its own, which has a copy of NAME.data, if there is one, as `data`.

units=${0%/*}
states=/var/tmp/.resolve-services

is_running() {
    [ -r "$state/pid" ] && read -r pid <"$state/pid" && kill -0 "$pid" 2>/dev/null
}

fail() {
    echo "$title $1."
    [ ! -s "$state/log" ] || { echo "Its log ends with:"; tail -n 6 "$state/log"; }
    exit 1
}

# In a session of its own, a server gets no signal that is meant for a command or a terminal.
launch() {
    is_running && return
    rm -rf "$state"
    mkdir -p "$state" && cd "$state" || fail "has no folder for its data"
    if [ -d "$units/$name.data" ]; then
        { cp -R "$units/$name.data" data && chmod 700 data; } 2>log || fail "has no room for its data"
    fi
    env -i HOME="$state" $(command -v setsid) /bin/sh -c '. "$0"; export PATH; serve' "$unit" </dev/null >log 2>&1 &
    echo $! >pid
}

wait_until_ready() {
    tries=1200
    until env -i /bin/sh -c '. "$0"; export PATH; probe' "$unit" </dev/null >/dev/null 2>&1; do
        is_running || fail "did not start"
        [ $((tries -= 1)) -gt 0 ] || fail "was not ready in time"
        sleep 0.05
    done
}

check() {
    is_running || fail "has stopped"
}

stop() {
    is_running || return 0
    kill -9 "$pid"
    while is_running; do sleep 0.01; done
}

for_each_unit() {
    for unit in "$units"/*.unit; do
        [ -r "$unit" ] || continue
        name=${unit##*/}
        name=${name%.unit}
        state=$states/$name
        . "$unit"
        "$1"
    done
}

case $1 in
start)
    for_each_unit launch
    for_each_unit wait_until_ready
    ;;
check | stop) for_each_unit "$1" ;;
esac
