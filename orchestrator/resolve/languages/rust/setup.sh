# Comes before each of Rust's steps in a set-up.
cargo_home=${CARGO_HOME:-$HOME/.cargo}
if [ -z "${RESOLVE_OWN_SETUP:-}" ] && [ -d "$RESOLVE_DOWNLOADS/cargo" ]; then
    mkdir -p "$cargo_home/registry/cache"
    cp -Rn "$RESOLVE_DOWNLOADS/cargo/." "$cargo_home/registry/cache" || true
fi

# Prints the settings for the user's registries. One that needs a token is replaced by the relay's address for it.
cargo_registry_settings() {
    echo "$RESOLVE_CARGO_REGISTRIES" | tr ' ' '\n' | while IFS='=' read -r name scheme place address; do
        source=$name
        printf '[registries.%s]\nindex = "sparse+%s"\n' "$name" "$scheme://$place"
        if [ "$address" != "$scheme://$place" ]; then
            source=resolve-relay-$name
            printf '[source.resolve-%s]\nregistry = "sparse+%s"\n' "$name" "$scheme://$place"
            printf 'replace-with = "%s"\n[source.%s]\nregistry = "sparse+%s"\n' "$source" "$source" "$address"
        fi
        if [ "$name" = "${RESOLVE_CARGO_MIRROR-}" ]; then printf '[source.crates-io]\nreplace-with = "%s"\n' "$source"; fi
    done
}

# The file is kept, since Cargo finds a downloaded crate by its registry's address. The relay ends with the set-up.
if [ -n "${RESOLVE_CARGO_REGISTRIES-}" ] && ! [ -e "$cargo_home/config.toml" ]; then
    mkdir -p "$cargo_home" && cargo_registry_settings >"$cargo_home/config.toml"
fi

# Saves the downloaded crates for later set-ups, and drops from this one those that it did not unpack.
cargo_save_downloads() {
    [ -d "$cargo_home/registry/cache" ] || return 0
    mkdir -p "$RESOLVE_DOWNLOADS/cargo"
    cp -Rn "$cargo_home/registry/cache/." "$RESOLVE_DOWNLOADS/cargo" || true
    for crate in "$cargo_home"/registry/cache/*/*.crate; do
        name=${crate#"$cargo_home/registry/cache/"}
        [ -d "$cargo_home/registry/src/${name%.crate}" ] || rm -f "$crate"
    done
}

# Keeps only what was built from downloaded packages, by the hashes in Cargo's messages. Cargo trusts modification
# times, so it could take anything built from the repository's files for the result of a patched tree.
cargo_keep_dependencies() {
    grep -F -e "\"manifest_path\":\"$cargo_home/" -e '"reason":"build-script-executed"' "$1/messages.json" |
        grep -Fv 'path+file://' | grep -oE -- '-[0-9a-f]{16}[./"]' | cut -c2-17 | sort -u >"$1/hashes"
    echo CACHEDIR.TAG >>"$1/hashes"
    (cd "$1/target" && find . ! -type d -print0 | grep -zFvf ../hashes | xargs -0 rm -f)
}

# Puts a `cargo` first on the project's PATH that gives a sandbox its own copy of the compiled dependencies.
cargo_add_wrapper() {
    mkdir -p "$RESOLVE_PROJECT_DIR/bin"
    quoted_root=$(printf %s "$2" | sed "s/'/'\\\\''/g")
    cat >"$RESOLVE_PROJECT_DIR/bin/cargo" <<END
#!/bin/sh
target='$quoted_root/target'
# The rename lets calls at the same time see a whole copy or none.
if [ -z "\${CARGO_TARGET_DIR:-}" ] && ! [ -e "\$target" ] && draft=\$(mktemp -d "\$target.XXXXXX"); then
    cp -R --preserve=mode,timestamps '$RESOLVE_PROJECT_DIR/target/.' "\$draft" && mv -T "\$draft" "\$target" || rm -rf "\$draft"
fi 2>/dev/null
exec '$1' "\$@"
END
    chmod +x "$RESOLVE_PROJECT_DIR/bin/cargo"
}

# Compiles the dependencies of `cargo test` with these flags. If that fails, the tests will say why.
precompile_crates() {
    cargo_save_downloads
    rm -f "$RESOLVE_PROJECT_DIR/bin/cargo"
    hash -r
    mkdir -p "$RESOLVE_PROJECT_DIR/target"
    echo 'Signature: 8a477f597d28d172789f06886806bc55' >"$RESOLVE_PROJECT_DIR/target/CACHEDIR.TAG"
    CARGO_TARGET_DIR=$RESOLVE_PROJECT_DIR/target cargo test --no-run --message-format=json-render-diagnostics "$@" \
        >>"$RESOLVE_PROJECT_DIR/messages.json" || true
    cargo_keep_dependencies "$RESOLVE_PROJECT_DIR"
    manifest=$(cargo locate-project --workspace --message-format=plain) || manifest=$PWD/Cargo.toml
    cargo_add_wrapper "$(command -v cargo)" "${manifest%/*}"
}

# Downloads the dependencies of the manifest that it is given. Exits with 65 if a crate or a version is not there.
fetch_crates() {
    crate=$(mktemp -d "$PWD/wanted.XXXXXX")
    mkdir "$crate/src" && : >"$crate/src/lib.rs" && printf '%s\n' "$1" >"$crate/Cargo.toml"
    cargo fetch --manifest-path "$crate/Cargo.toml" >/tmp/cargo.log 2>&1
    status=$?
    rm -rf "$crate"
    cat /tmp/cargo.log
    if grep -Eq 'no matching package|version for the requirement' /tmp/cargo.log && ! grep -q yanked /tmp/cargo.log; then return 65; fi
    return $status
}
