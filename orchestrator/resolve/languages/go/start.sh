# Gives a sandbox the set-up's modules, and a build cache of its own.
if [ -d /opt/resolve/home/go/pkg/mod ]; then export GOMODCACHE="${GOMODCACHE:-/opt/resolve/home/go/pkg/mod}"; fi
start_go_cache /tmp/go-cache
if [ -d /tmp/go-cache ]; then export GOCACHE=/tmp/go-cache; fi
