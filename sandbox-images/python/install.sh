# Turns a Debian-based system into the Python sandbox. Lines that start with "==> " are shown as progress.
set -eu

# Absent under a plain `docker build`.
if [ -f /run/recipe/.host/env ]; then . /run/recipe/.host/env; fi

echo "==> Installing Python, git, make and ripgrep"
export DEBIAN_FRONTEND=noninteractive
apt-get update --quiet --error-on=any --option Acquire::Languages=none
# A layer is committed whole or not at all, so syncing each file buys nothing.
apt-get install --quiet --yes --no-install-recommends --option Dpkg::Options::=--force-unsafe-io \
    bash ca-certificates git less locales make netbase procps python3 python3-venv ripgrep tzdata util-linux
localedef --no-archive --inputfile en_US --charmap UTF-8 en_US.UTF-8 &
locale=$!
# Where the engine cannot mount our own list of users, a sandbox runs as this one.
usermod --home /tmp --shell /bin/sh nobody

echo "==> Installing pytest"
python3 -m venv --clear /opt/venv
/opt/venv/bin/pip install --no-cache-dir --no-compile --disable-pip-version-check \
    --requirement /run/recipe/requirements.txt

# A login shell resets PATH.
echo 'PATH=/opt/venv/bin:$PATH' >/etc/profile.d/venv.sh
# The workspace's owner need not be the container's user.
git config --system safe.directory '*'

echo "==> Compiling and trimming"
# The root is read-only at run time, so a module that is not compiled now is compiled at every start.
stdlib=$(/opt/venv/bin/python -c 'import sysconfig; print(sysconfig.get_path("stdlib"))')
/opt/venv/bin/python -m compileall -q -x '/(test|tests|site-packages)/' "$stdlib"
# A compiled module names its source's time in whole seconds, and committing a layer can round that time up.
find /opt/venv/lib -name '*.py' -exec touch --date=2000-01-01T00:00:00Z {} +
/opt/venv/bin/python -m compileall -q /opt/venv/lib
wait "$locale"
find /usr/share/doc ! -type d ! -name copyright -delete
find /usr/share/man /usr/share/info /usr/share/locale /var/log ! -type d -delete 2>/dev/null || true
rm -rf /var/lib/apt/lists/* /var/cache/apt/* /var/cache/debconf/*-old /var/lib/dpkg/*-old
