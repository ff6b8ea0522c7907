# Comes before each step of a set-up. What an installer puts in the home folder is kept; its caches are not.
export HOME=/opt/resolve/home CI=true DEBIAN_FRONTEND=noninteractive
export RESOLVE_SHARED_DIR=/opt/resolve/shared RESOLVE_DOWNLOADS=/tmp/downloads
mkdir -p "$HOME" "$RESOLVE_SHARED_DIR" "$RESOLVE_DOWNLOADS"
PATH=$HOME/.local/bin:$PATH
