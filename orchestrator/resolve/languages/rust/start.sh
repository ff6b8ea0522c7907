# Gives a sandbox the set-up's crates. Cargo would compile them again if it found them under another path.
if [ -d /opt/resolve/home/.cargo ]; then export CARGO_HOME="${CARGO_HOME:-/opt/resolve/home/.cargo}"; fi
export CARGO_NET_OFFLINE=true
