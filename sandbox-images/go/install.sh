# Turns a Debian-based system into the Go sandbox. Lines that start with "==> " are shown as progress.
set -eu

# Absent under a plain `docker build`.
if [ -f /run/recipe/.host/env ]; then . /run/recipe/.host/env; fi

echo "==> Installing Go, git, make and ripgrep"
export DEBIAN_FRONTEND=noninteractive
apt-get update --quiet --error-on=any --option Acquire::Languages=none
# Debian 12's own Go is 1.19. Its backports are on the same mirror as its main archive.
if grep -qx VERSION_CODENAME=bookworm /etc/os-release; then
    mirror=$(apt-get indextargets --format '$(REPO_URI)' 'Codename: bookworm' | head -n 1)
    echo "deb $mirror bookworm-backports main" >/etc/apt/sources.list.d/resolve-backports.list
    apt-get update --quiet --error-on=any --option Acquire::Languages=none
fi
# A layer is committed whole or not at all, so syncing each file buys nothing.
apt-get install --quiet --yes --no-install-recommends --option Dpkg::Options::=--force-unsafe-io \
    bash ca-certificates git make procps ripgrep util-linux golang-1.23-go

# The workspace's owner need not be the container's user.
git config --system safe.directory '*'

rm -f /etc/apt/sources.list.d/resolve-backports.list
ln -s /usr/lib/go-1.23/bin/gofmt /usr/local/bin/gofmt
install -m 755 /run/recipe/go.sh /usr/local/bin/go

echo "==> Compiling the standard library"
# A real `go test` caches what vet learns about each package, as well as its code.
(cd /run/recipe/warm && HOME=/run/recipe GOCACHE=/opt/go-cache /usr/lib/go-1.23/bin/go test -count=1 .)
rm -f /opt/go-cache/trim.txt
chmod -R a+rX /opt/go-cache

echo "==> Trimming"
rm -rf /usr/share/go-1.23/test /usr/share/go-1.23/api /usr/share/go-1.23/src/cmd
find /usr/share/go-1.23/src \( -name testdata -o -name '*_test.go' \) -prune -exec rm -rf {} +
find /usr/share/doc ! -type d ! -name copyright -delete
find /usr/share/man /usr/share/info /usr/share/locale /var/log ! -type d -delete 2>/dev/null || true
rm -rf /var/lib/apt/lists/* /var/cache/apt/* /var/cache/debconf/*-old /var/lib/dpkg/*-old
