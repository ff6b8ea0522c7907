# Comes before each command that installs Python's packages.

export PIP_BREAK_SYSTEM_PACKAGES=1 PIP_ROOT_USER_ACTION=ignore PIP_DISABLE_PIP_VERSION_CHECK=1 PIP_NO_INPUT=1
export PIP_CACHE_DIR="$RESOLVE_DOWNLOADS/pip" UV_CACHE_DIR="$RESOLVE_DOWNLOADS/uv" UV_LINK_MODE=copy
export POETRY_CACHE_DIR="$RESOLVE_DOWNLOADS/poetry" PDM_CACHE_DIR="$RESOLVE_DOWNLOADS/pdm"
export PIPENV_CACHE_DIR="$RESOLVE_DOWNLOADS/pipenv"

python_prefix() {
    python3 -I -c 'import sys; print(sys.base_prefix)'
}

# Makes the project's virtual environment. It also sees the packages of an image or of conda, but not the machine's.
make_venv() {
    [ -f "$RESOLVE_PROJECT_DIR/pyvenv.cfg" ] && return
    base=$(python_prefix) || return
    if [ -w /usr ] || [ "${base#/opt/toolchains/}" != "$base" ]; then
        python3 -I -m venv --without-pip --system-site-packages "$RESOLVE_PROJECT_DIR" && unpack_pip &&
            adopt_scripts "$base/bin"
    else
        python3 -I -m venv --without-pip "$RESOLVE_PROJECT_DIR" && unpack_pip
    fi && hash -r
}

# Unpacks the wheels that `ensurepip` would install. It takes seconds for that, most of them to compile what never runs.
unpack_pip() {
    "$RESOLVE_PROJECT_DIR/bin/python" -I - <<'END'
import ensurepip, pathlib, sys, sysconfig, zipfile
folders = [sysconfig.get_config_var("WHEEL_PKG_DIR"), pathlib.Path(ensurepip.__file__).with_name("_bundled")]
for name in ["pip", "setuptools"] if sys.version_info < (3, 12) else ["pip"]:
    wheels = [wheel for folder in folders if folder for wheel in pathlib.Path(folder).glob(name + "-*.whl")]
    if not wheels:
        sys.exit(ensurepip.bootstrap(default_pip=True))
    zipfile.ZipFile(str(wheels[0])).extractall(sysconfig.get_path("purelib"))
for name in ["pip", "pip3", "pip3.%d" % sys.version_info[1]]:
    script = pathlib.Path(sys.prefix, "bin", name)
    script.write_text("#!%s\nimport sys\nfrom pip._internal.cli.main import main\nsys.exit(main())\n" % sys.executable)
    script.chmod(0o755)
END
}

# Copies the Python programs of a folder into the virtual environment, so that they run with the project's packages.
adopt_scripts() {
    [ "$1" = /usr/bin ] && return
    for script in "$1"/*; do
        copy=$RESOLVE_PROJECT_DIR/bin/${script##*/}
        if ! [ -e "$copy" ] && [ -f "$script" ] && head -c 200 "$script" | head -n 1 | grep -aq '^#!.*python'; then
            { echo "#!$RESOLVE_PROJECT_DIR/bin/python" && tail -n +2 "$script"; } >"$copy" && chmod +x "$copy"
        fi
    done
}

# The gate runs pytest wherever it finds Python's tests, whether or not the project names it.
add_pytest() {
    make_venv || return
    if ! python3 -I -c 'import importlib.util as u, sys; sys.exit(not u.find_spec("pytest"))'; then
        python3 -I -m pip install --quiet --no-compile pytest || borrow_pytest || return
    fi
    # The root is read-only later, so a module that is not compiled now is compiled at every start. A hash, unlike a
    # time, survives the saving of an image.
    python3 -I -m compileall -qq -j 0 --invalidation-mode checked-hash -x '/site-packages/(pip|setuptools)/' \
        "$RESOLVE_PROJECT_DIR/lib" >/dev/null 2>&1
    return 0
}

# Writes constraints under which an install of linters changes nothing that the tests use.
list_installed() {
    make_venv && python3 -I -m pip list --format=freeze --exclude-editable >/tmp/installed.txt
}

# An index that has only a team's own packages lacks pytest. That of the default image then comes last on the path.
borrow_pytest() {
    packages=$(python3 -I -c 'import sysconfig; print(sysconfig.get_path("purelib"))')
    borrowed=/opt/venv${packages#"$RESOLVE_PROJECT_DIR"}
    [ -d "$borrowed/pytest" ] && echo "$borrowed" >"$packages/zz-default-image.pth" && adopt_scripts /opt/venv/bin
}

# Gives a project that needed no install a virtual environment, which still sees all that the project saw before.
make_venv_over_image() {
    [ -f "$RESOLVE_PROJECT_DIR/pyvenv.cfg" ] && return
    seen=$(python3 -I -c 'import site; print("import site;", "list(map(site.addsitedir, %r))" % site.getsitepackages())')
    programs=$(python3 -I -c 'import sysconfig; print(sysconfig.get_path("scripts"))')
    make_venv && adopt_scripts "$programs" &&
        echo "$seen" >"$(python3 -I -c 'import sysconfig; print(sysconfig.get_path("purelib"))')/zz-image.pth"
}

# Lets tests import a project whose package cannot be built.
put_source_on_path() {
    packages=$(python3 -I -c 'import sysconfig; print(sysconfig.get_path("purelib"))')
    printf '%s\n' "$PWD/src" "$PWD" >"$packages/unbuilt-project.pth"
}

install_compiler() {
    if [ -w /usr ] && command -v apt-get >/dev/null; then
        command -v c++ >/dev/null || set -- g++ "$@"
        if [ "$(python_prefix)" = /usr ] && ! command -v python3-config >/dev/null; then set -- python3-dev "$@"; fi
        [ $# = 0 ] || { apt-get update -qq && apt-get install -qq --yes --no-install-recommends "$@" >/dev/null; }
    fi
}

# A version that comes from git needs a tag. A source release has none, but states its version.
use_released_version() {
    if [ -f PKG-INFO ] && [ -z "$(git tag 2>/dev/null)" ]; then
        released=$(sed -n 's/^Version: *//p' PKG-INFO | head -n 1 | tr -d '\r')
        export SETUPTOOLS_SCM_PRETEND_VERSION="$released" PDM_BUILD_SCM_VERSION="$released"
    fi
}

# Runs an installer. Few projects need a compiler, and it would double the image, so it comes when a build asks for one.
run_installer() {
    use_released_version
    log=/tmp/python-install.log
    "$@" >$log 2>&1 && return
    libraries=
    if grep -q pg_config $log; then libraries=libpq-dev; fi
    if grep -Eq 'MYSQLCLIENT_CFLAGS|mysql_config' $log; then libraries="$libraries pkg-config libmariadb-dev"; fi
    if [ -n "$libraries" ] || grep -Eq "gcc|g\+\+|['\`]cc['\`]|[Cc]ompiler|Python\.h" $log; then
        # shellcheck disable=SC2086
        (install_compiler $libraries) && "$@" >$log 2>&1 && return
    fi
    cat $log
    explain_index_failure $log
    return 1
}

explain_index_failure() {
    signs='Failed to fetch|could not be queried|Could not fetch URL|Max retries|Retrying .*Connection|ConnectError'
    found=$(grep -E -A2 "$signs|All attempts to connect|Authorization error|401 Unauthorized|403 Forbidden" "$1") || return 0
    address=$(echo "$found" | grep -Eo 'https?://[^][ `)"]*[^][ `)".,:]' | head -n 1)
    if grep -Eiq 'certificate verify failed|invalid peer certificate' "$1"; then
        echo "Error: The certificate of a package index is not trusted${address:+: $address}." \
            "Set SSL_CERT_FILE to a bundle that holds its authority, where resolve or its worker runs."
        return
    fi
    echo "Error: A package index did not answer, or wants a login${address:+: $address}." \
        "A private one needs its address and login in your own pip or uv settings too."
}

if [ -n "${RESOLVE_OWN_SETUP-}" ]; then
    # A toolchain cannot be written to, nor can the machine's own system.
    if command -v python3 >/dev/null && ! { [ -w /usr ] && [ -w "$(python_prefix)" ]; } && make_venv; then
        export VIRTUAL_ENV="$RESOLVE_PROJECT_DIR"
        add_pytest >/dev/null 2>&1 || true
    fi
fi
