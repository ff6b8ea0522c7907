# Gives a sandbox the set-up's modules, and a build cache of its own that starts with what the set-up compiled.
if [ -d /opt/resolve/home/go/pkg/mod ]; then export GOMODCACHE="${GOMODCACHE:-/opt/resolve/home/go/pkg/mod}"; fi
if [ -d /opt/resolve/go-build ]; then
    export GOCACHE=/tmp/go-cache
    # Go drops entries that look old, unless it has trimmed the cache within a day.
    if ! [ -e "$GOCACHE" ]; then cp -Rs /opt/resolve/go-build "$GOCACHE" && rm -f "$GOCACHE/trim.txt" && date +%s >"$GOCACHE/trim.txt"; fi
fi
