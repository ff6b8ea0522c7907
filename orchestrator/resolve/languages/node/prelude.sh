# Comes before each install. The caches lie outside the image, and outlive a changed lock file.
export npm_config_cache="$RESOLVE_DOWNLOADS/npm" npm_config_audit=false npm_config_fund=false
export npm_config_fetch_retry_mintimeout=500 npm_config_fetch_retry_maxtimeout=2000 npm_config_update_notifier=false
export npm_config_store_dir="$RESOLVE_DOWNLOADS/pnpm" npm_config_cache_dir="$RESOLVE_DOWNLOADS/pnpm-listings"
export npm_config_package_import_method=copy npm_config_manage_package_manager_versions=false
export YARN_CACHE_FOLDER="$RESOLVE_DOWNLOADS/yarn" HUSKY=0
# npm 9.0 to 9.4 would copy a `file:` dependency, where other versions link it.
export npm_config_install_links=false
# The toolchain is read-only, so `npm install --global` needs another place.
export npm_config_prefix="$RESOLVE_PROJECT_DIR"

node_mirror=${npm_config_registry-}
if [ -n "$node_mirror" ]; then export YARN_REGISTRY="$node_mirror"; fi

# No variable can name a scope's registry. The file is not kept, and the project's own settings come before it.
if [ -n "${RESOLVE_NPM_SCOPES-}" ]; then
    export npm_config_userconfig=/run/resolve/npmrc
    echo "$RESOLVE_NPM_SCOPES" | tr ' ' '\n' | sed 's/=/:registry=/' >"$npm_config_userconfig"
fi

# A variable would win over the registry that the project's own settings name.
forget_mirror() {
    node_mirror=
    unset npm_config_registry NPM_CONFIG_REGISTRY YARN_REGISTRY
}

need_registry_variable() {
    [ -n "$(printenv "$1")" ] && return 0
    echo "error: the project's settings take a registry's address from \$$1, which is not set. Set it in --setup." >&2
    return 1
}

# Berry refuses Yarn 1's variables, and its cache may be one that the project has committed.
use_berry() {
    unset YARN_REGISTRY YARN_CACHE_FOLDER
    export YARN_GLOBAL_FOLDER="$RESOLVE_DOWNLOADS/berry" YARN_ENABLE_TELEMETRY=0
    export YARN_UNSAFE_HTTP_WHITELIST=127.0.0.1 # The login relay is there.
    if [ -n "${RESOLVE_NPM_SCOPES-}" ]; then
        trap 'rm -f "$HOME/.yarnrc.yml"' EXIT
        scopes=$(echo "$RESOLVE_NPM_SCOPES" | tr ' ' '\n' | sed -E 's/^@([^=]*)=(.*)/  \1: {npmRegistryServer: "\2"}/')
        printf 'npmScopes:\n%s\n' "$scopes" >"$HOME/.yarnrc.yml"
    fi
    if [ -n "$node_mirror" ]; then
        node_mirror_host=${node_mirror#*://}
        export YARN_NPM_REGISTRY_SERVER="$node_mirror" YARN_UNSAFE_HTTP_WHITELIST="127.0.0.1,${node_mirror_host%%[:/]*}"
    fi
}
