# Turns a Debian-based system into the Rust sandbox. Lines that start with "==> " are shown as progress.
set -eu

# Absent under a plain `docker build`.
if [ -f /run/recipe/.host/env ]; then . /run/recipe/.host/env; fi

echo "==> Installing Rust, git, make and ripgrep"
export DEBIAN_FRONTEND=noninteractive
apt-get update --quiet --error-on=any --option Acquire::Languages=none
# The -web packages are the recent toolchain that Debian keeps for building browsers.
if apt-cache show cargo-web >/dev/null 2>&1; then cargo=cargo-web; else cargo=cargo; fi
# A layer is committed whole or not at all, so syncing each file buys nothing.
apt-get install --quiet --yes --no-install-recommends --option Dpkg::Options::=--force-unsafe-io \
    bash ca-certificates git make procps ripgrep util-linux "$cargo"

# The workspace's owner need not be the container's user.
git config --system safe.directory '*'

echo "==> Trimming"
# gcc links, and compiles the C of build scripts. Neither takes its link-time optimiser or its sanitizers.
rm -f /usr/bin/*lto-dump* /usr/lib/gcc/*/*/lto1 /usr/lib/gcc/*/*/lib*san.a /usr/lib/*/lib*san.so*
find /usr/share/doc ! -type d ! -name copyright -delete
find /usr/share/man /usr/share/info /usr/share/locale /var/log ! -type d -delete 2>/dev/null || true
rm -rf /var/lib/apt/lists/* /var/cache/apt/* /var/cache/debconf/*-old /var/lib/dpkg/*-old
