# Comes before each of Go's steps in a set-up. All modules share one module cache and one build cache.
export GOCACHE="$RESOLVE_SHARED_DIR/go-build"
start_go_cache "$GOCACHE"
if [ -z "${RESOLVE_OWN_SETUP:-}" ] && command -v go >/dev/null; then
    # A module cache has the layout of a proxy, so Go takes from the last one what is there.
    mkdir -p "$RESOLVE_DOWNLOADS/go"
    GOPROXY=file://$RESOLVE_DOWNLOADS/go,$(go env GOPROXY)
    export GOPROXY
fi

# Compiles the packages that the tests import from outside the repository. Takes Go's flags, and package patterns.
# The repository's own are left out: Go's cache would miss a change to a C header outside a package's folder.
precompile_go() {
    downloads=$(go env GOMODCACHE)/cache/download
    if [ -d "$downloads" ]; then cp -Rn "$downloads/." "$RESOLVE_DOWNLOADS/go" || true; fi

    is_own='and .Module (or .Module.Main (and .Module.Replace (not .Module.Replace.Version)))'
    imports_folder=$(mktemp -d)
    {
        printf 'package imports\n\nimport "testing"\n'
        go list -e -deps -test -f "{{if not (or .Error .ForTest (eq .Name \"main\") ($is_own))}}{{.ImportPath}}{{end}}" "$@" |
            grep -Ev '(^|/)(internal|vendor)(/|$)|^$|^C$' | sed 's/.*/import _ "&"/'
        printf '\nfunc TestImports(*testing.T) {}\n'
    } >"$imports_folder/imports_test.go"

    for word; do
        shift
        case $word in -*) set -- "$@" "$word" ;; esac
    done
    # A real `go test` caches what vet learns as well. If it fails, the tests will say why.
    go test -exec=true "$@" "$imports_folder/imports_test.go" || true
    rm -rf "$imports_folder"
}

# Downloads modules, each given as PATH@VERSION, from the proxies alone. Exits with 65 if one is not there.
fetch_go_modules() {
    private=$(go env GONOPROXY)
    GOPROXY=$(echo "$GOPROXY" | sed -E 's/[,|]direct//g')
    export GONOPROXY=none GOVCS='*:off' GOTOOLCHAIN=local
    for module; do
        if (set -f; IFS=,; for glob in $private; do case $module in $glob | $glob[/@]*) exit 0 ;; esac; done; exit 1); then
            echo "Error: $module is private, and only version control could fetch it."
            return 1
        fi
    done
    { go get "$@" && go mod download; } >/tmp/go.log 2>&1 && return
    cat /tmp/go.log
    if grep -Eq 'reading http.*: (404|410)|, but .* is requested' /tmp/go.log && ! grep -q 'verifying' /tmp/go.log; then return 65; fi
    return 1
}
