# Puts a wrapper for each test runner on a folder that the gate puts first on PATH.
# A check may set its own PYTHONPATH; the wrapper adds the probe to it again.

wrap() {
    real=$(command -v "$1") || return 0
    printf '#!/bin/sh\n. "%s/%s"\nexec "%s" "$@"\n' "$RESOLVE_PROBE" "$2" "$real" >"$RESOLVE_PROBE/bin/$1"
}

mkdir -p "$RESOLVE_PROBE/bin" "$RESOLVE_PROBE/reports"
for name in python python3 pytest py.test coverage; do wrap "$name" python.sh; done
for minor in 7 8 9 10 11 12 13 14 15 16; do wrap "python3.$minor" python.sh; done
wrap go go.sh
wrap cargo cargo.sh
chmod -R u+x "$RESOLVE_PROBE/bin"
