# Gives a sandbox the set-up's modules, and a build cache of its own that starts with links to what the set-up compiled.
if [ -d /opt/resolve/home/go/pkg/mod ]; then export GOMODCACHE="${GOMODCACHE:-/opt/resolve/home/go/pkg/mod}"; fi
if [ -d "$RESOLVE_SHARED_DIR/go-build" ]; then
    export GOCACHE=/tmp/go-cache
    if ! [ -e "$GOCACHE" ] && cp -Rs "$RESOLVE_SHARED_DIR/go-build" "$GOCACHE"; then
        # Go drops entries that look old, unless it has trimmed the cache within a day.
        rm -f "$GOCACHE/trim.txt"
        date +%s >"$GOCACHE/trim.txt"
    fi
fi
