# Go's settings, in a set-up and in a sandbox alike.
if [ -d /opt/resolve/home/go/bin ]; then PATH=/opt/resolve/home/go/bin:$PATH; fi
export GOTOOLCHAIN="${GOTOOLCHAIN:-local}"
if ! command -v gcc >/dev/null; then export CGO_ENABLED="${CGO_ENABLED:-0}"; fi
