# Turns a Debian-based system into the Node sandbox. Lines that start with "==> " are shown as progress.
set -eu

# Absent under a plain `docker build`.
if [ -f /run/recipe/.host/env ]; then . /run/recipe/.host/env; fi

echo "==> Installing Node, git, make and ripgrep"
export DEBIAN_FRONTEND=noninteractive
apt-get update --quiet --error-on=any --option Acquire::Languages=none
# A layer is committed whole or not at all, so syncing each file buys nothing.
apt-get install --quiet --yes --no-install-recommends --option Dpkg::Options::=--force-unsafe-io \
    bash ca-certificates git make procps ripgrep util-linux nodejs

# The workspace's owner need not be the container's user.
git config --system safe.directory '*'

echo "==> Unpacking npm"
# Debian's npm depends on over 300 packages, which take dpkg minutes. Those that npm loads are plain JavaScript, and
# need only be unpacked. The rest are Python, headers and the build tools of its libraries.
unused='babel|core-js|caniuse|electron|browserslist|eslint|istanbul|jest|lodash|webassembly|webpack|terser|unicode-|memfs'
packages=$(apt-get install --simulate --no-install-recommends npm |
    awk '$1 == "Inst" && $2 ~ /^(npm$|node-|libjs-)/ { print $2 }' | grep -Ev "$unused")
mkdir /run/recipe/debs
(cd /run/recipe/debs && apt-get download --quiet --option APT::Sandbox::User=root $packages)
printf '%s\n' /run/recipe/debs/*.deb | xargs -P 4 -I {} dpkg-deb --extract {} /
npm --version

echo "==> Trimming"
find /usr/share/doc ! -type d ! -name copyright -delete
find /usr/share/man /usr/share/info /usr/share/locale /var/log ! -type d -delete 2>/dev/null || true
rm -rf /var/lib/apt/lists/* /var/cache/apt/* /var/cache/debconf/*-old /var/lib/dpkg/*-old
