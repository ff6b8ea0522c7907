# Comes before the commands that install.

# Where the system cannot be written to, Python's packages need a folder of their own.
if ! [ -w /usr ] && command -v python3 >/dev/null && python3 -m venv /opt/resolve/venv; then
    # It hides the machine's own pytest, which the gate's suite needs.
    python3 -I -c 'import pytest' 2>/dev/null && /opt/resolve/venv/bin/pip install pytest >/dev/null 2>&1
    export VIRTUAL_ENV=/opt/resolve/venv PATH="/opt/resolve/venv/bin:$PATH"
fi

# Few projects need a compiler, and it would double the image, so it comes only when a build asks for one.
with_pip() {
    python3 -m pip "$@" >/tmp/pip.log 2>&1 && return
    if [ -w /usr ] && ! command -v cc >/dev/null && grep -Eq "gcc|g\+\+|'cc'|[Cc]ompiler|Python\.h" /tmp/pip.log; then
        apt-get update -qq && apt-get install -qq --yes --no-install-recommends g++ python3-dev >/dev/null &&
            python3 -m pip "$@" >/tmp/pip.log 2>&1 && return
    fi
    cat /tmp/pip.log
    return 1
}
