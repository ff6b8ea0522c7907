# Go's settings, in a set-up and in a sandbox alike.
if [ -d /opt/resolve/home/go/bin ]; then PATH=/opt/resolve/home/go/bin:$PATH; fi
export GOTOOLCHAIN="${GOTOOLCHAIN:-local}"
if ! command -v gcc >/dev/null; then export CGO_ENABLED="${CGO_ENABLED:-0}"; fi

# Starts a build cache in a new folder, with links to what the set-up and the toolchains compiled, if anything.
start_go_cache() {
    if [ -e "$1" ]; then return; fi
    for go_cache in "$RESOLVE_SHARED_DIR/go-build" /opt/toolchains/go-*/build-cache; do
        if [ -d "$go_cache" ]; then cp -Rsn "$go_cache/." "$1" || true; fi
    done
    if [ -d "$1" ]; then
        # Go drops entries that look old, unless it has trimmed the cache within a day.
        rm -f "$1/trim.txt"
        date +%s >"$1/trim.txt"
    fi
}
