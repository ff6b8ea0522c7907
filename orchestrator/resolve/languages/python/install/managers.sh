# Gives each package manager a function of its name. It fetches the tool, and has it install into the project's virtual
# environment. The user's mirror takes the place of the public index only, never of one that the project names.

# A CI job's variables may hold any of these, and they would lead elsewhere.
unset UV_SYSTEM_PYTHON UV_LOCKED UV_FROZEN UV_NO_SYNC UV_OFFLINE UV_NO_EDITABLE UV_MANAGED_PYTHON UV_PYTHON_PREFERENCE
unset PIP_USER PIP_TARGET PIP_PREFIX PIP_REQUIRE_VIRTUALENV PIPENV_IGNORE_VIRTUALENVS PDM_IGNORE_ACTIVE_VENV
export UV_PYTHON_DOWNLOADS=never UV_NO_PROGRESS=1 NO_COLOR=1 POETRY_NO_INTERACTION=1 POETRY_KEYRING_ENABLED=false
export PDM_CHECK_UPDATE=false PIPENV_NOSPIN=1

mirror=${UV_DEFAULT_INDEX:-${PIP_INDEX_URL-}}
mirror=${mirror#"${mirror%%http*}"} # uv allows a name in front.
if [ -n "$mirror" ]; then export PIP_INDEX_URL="${PIP_INDEX_URL:-$mirror}"; fi
unset UV_DEFAULT_INDEX UV_INDEX_URL
extra_indexes=${UV_INDEX-}${UV_EXTRA_INDEX_URL-}${PIP_EXTRA_INDEX_URL-}
tools=$RESOLVE_SHARED_DIR/python-tools

if [ -n "${UNREACHABLE_PYTHON_INDEX-}" ]; then
    echo "ERROR: Your pip or uv settings take packages from $UNREACHABLE_PYTHON_INDEX, which a set-up cannot reach." \
        "Serve that folder, as with \`python -m http.server --bind 127.0.0.1\`, and name its address instead."
    exit 1
fi

pip() {
    # pip would look for a private package on the public index too.
    if [ -n "$extra_indexes" ]; then
        uv pip "$@"
    else
        make_venv && run_installer python3 -I -m pip "$@" --no-compile
    fi
}

uv() {
    fetch_uv || return
    # A lock file has the addresses of the public files. Without `--frozen`, uv keeps its versions and asks the mirror.
    for word; do
        shift
        if [ "$word" != --frozen ] || [ -z "$mirror" ]; then set -- "$@" "$word"; fi
    done
    if [ "$1" = sync ]; then set -- "$@" --inexact; fi
    run_installer with_pips_settings "$RESOLVE_PROJECT_DIR/bin/uv" "$@"
}

poetry() {
    fetch_tool poetry && run_installer poetry_with_mirror "$@"
}

# Poetry has no setting for a mirror, so it becomes a source in the set-up's own copy. Locking again keeps the versions.
poetry_with_mirror() (
    unset -f poetry
    if [ -n "$mirror" ] && poetry source show 2>&1 | grep -qi 'implicitly enabled'; then
        poetry source add --priority primary resolve-mirror "$mirror" || exit
    fi
    if [ -f poetry.lock ] && ! poetry check --lock >/dev/null 2>&1; then poetry lock || exit; fi
    poetry "$@"
)

pdm() {
    index=${PDM_PYPI_URL:-$mirror}
    fetch_tool pdm && run_installer env ${index:+"PDM_PYPI_URL=$index"} pdm "$@"
}

pipenv() {
    index=${PIPENV_PYPI_MIRROR:-$mirror}
    fetch_tool pipenv && run_installer env ${index:+"PIPENV_PYPI_MIRROR=$index"} pipenv "$@"
}

# Runs uv, which reads none of pip's settings. The user's indexes become options, since one of the project's would
# otherwise take their place.
with_pips_settings() (
    set -f
    default=$(printf '%s\n' "$*" | sed -nE 's/.* --(index-url|default-index) ([^ ]+).*/\2/p')
    if [ -z "$default" ] && [ -n "$mirror" ]; then export UV_DEFAULT_INDEX="$mirror"; fi
    extra=${UV_EXTRA_INDEX_URL:-${PIP_EXTRA_INDEX_URL-}}
    private=$(printf %s "$extra" | sed -E 's#https?://pypi\.(python\.)?org/[^ ]*##g')
    # uv asks the default index last, and a private one must come before the public one.
    if [ "$private" != "$extra" ]; then extra="$private $default $mirror https://pypi.org/simple"; fi
    for index in ${UV_INDEX-}; do set -- "$@" --index "$index"; done
    for index in $extra; do set -- "$@" --extra-index-url "$index"; done
    for page in ${PIP_FIND_LINKS-}; do set -- "$@" --find-links "$page"; done
    if [ -n "${PIP_TRUSTED_HOST-}" ]; then export UV_INSECURE_HOST="$PIP_TRUSTED_HOST"; fi
    exec "$@"
)

# The set-up's steps set `uv_version` and `poetry_version` where the project asks for certain ones.
fetch_uv() {
    make_venv || return
    [ -x "$RESOLVE_PROJECT_DIR/bin/uv" ] && return
    place=$tools/uv-$(echo "${uv_version-}" | cksum | tr -d ' ')
    if ! [ -x "$place/bin/uv" ]; then
        run_installer python3 -I -m pip install --only-binary :all: --target "$place" "uv${uv_version-}" || return
    fi
    ln -s "$place/bin/uv" "$RESOLVE_PROJECT_DIR/bin/uv"
}

# Installs a tool apart from the project's packages. On an old Python, that gives a release that still supports it.
fetch_tool() {
    fetch_uv || return
    [ -x "$RESOLVE_PROJECT_DIR/bin/$1" ] && return
    version='' python=$(python_prefix)/bin/python3
    if [ "$1" = pdm ]; then
        version='[locked]' # This extra pins PDM's own dependencies to those that it was tested with.
    elif [ "$1" = poetry ]; then
        version=${poetry_version-}
        # An old Poetry cannot read a new project, and a new one can install for any Python.
        if /usr/bin/python3 -I -c 'import sys; sys.exit(sys.version_info < (3, 10))'; then python=/usr/bin/python3; fi
    fi
    place=$tools/$1-$(echo "$version $python" | cksum | tr -d ' ')
    if ! [ -x "$place/bin/$1" ]; then
        run_installer "$RESOLVE_PROJECT_DIR/bin/uv" venv --no-config --no-project --python "$python" "$place" &&
            run_installer with_pips_settings "$RESOLVE_PROJECT_DIR/bin/uv" pip install --no-config --compile-bytecode \
                --python "$place/bin/python" "$1$version" || return
    fi
    ln -s "$place/bin/$1" "$RESOLVE_PROJECT_DIR/bin/$1"
}

require_own_index() {
    [ -n "${mirror##https://pypi.org/*}$extra_indexes" ] && return
    echo "ERROR: The project uses a package index whose address cannot be worked out, so its packages cannot be told" \
        "from public ones. Name that index in your own pip or uv settings, as with PIP_INDEX_URL."
    return 1
}

refuse_channel() {
    echo "ERROR: The environment takes packages from the channel $1, and a set-up installs only from conda-forge." \
        "Use --image or --dockerfile."
    return 1
}
