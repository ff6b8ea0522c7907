# Sourced by each build. It takes up the certificates and the variables in `.host/`, if there are any.
host=/run/recipe/.host
if [ -f "$host/ca.pem" ]; then
    export SSL_CERT_FILE="$host/ca.pem" PIP_CERT="$host/ca.pem" APT_CONFIG="$host/apt.conf"
    echo "Acquire::https::CAInfo \"$host/ca.pem\";" >"$APT_CONFIG"
fi
if [ -f "$host/env" ]; then . "$host/env"; fi

install_packages() {
    apt-get update --quiet --error-on=any &&
        DEBIAN_FRONTEND=noninteractive apt-get install --quiet --yes --no-install-recommends \
            --option Dpkg::Options::=--force-unsafe-io --option Dpkg::Options::=--force-confold "$@" &&
        rm -rf /var/lib/apt/lists/* /var/cache/apt/*
}
