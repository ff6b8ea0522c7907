# Installs resolve into /opt/resolve, from the copy of the repository in /run/recipe, and removes that copy.
set -e
cd /run/recipe
if [ -d orchestrator/deploy/.host ]; then mv orchestrator/deploy/.host .; fi
. orchestrator/deploy/host.sh

install_packages ca-certificates curl git openssh-client python3 python3-venv
python3 -m venv /opt/resolve

pip_install() {
    /opt/resolve/bin/pip install --quiet --no-cache-dir --disable-pip-version-check --constraint requirements.lock "$@"
}

# uv takes a fraction of pip's time, but does not read pip's settings. So pip installs if those name an index.
install_with_uv() {
    ! /opt/resolve/bin/pip config list | grep -q 'index\|proxy' &&
        pip_install --target .uv uv &&
        .uv/bin/uv pip install --quiet --no-cache --compile-bytecode --python /opt/resolve --constraint requirements.lock .
}

install_with_uv || pip_install .

# The mounted repositories belong to another user, and the container's user may be anyone.
git config --system safe.directory '*'
install -d /etc/resolve /repos
install -d -m 1777 /state
cd /
rm -r /run/recipe
