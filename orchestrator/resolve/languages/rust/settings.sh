# Rust's settings, in a set-up and in a sandbox alike.
if [ -d /opt/resolve/home/.cargo/bin ]; then PATH=/opt/resolve/home/.cargo/bin:$PATH; fi
# conda-forge's Rust brings a C compiler under a long name. It links, and compiles for build scripts, if there is no `cc`.
if ! command -v cc >/dev/null; then
    for rust_cc in /opt/toolchains/rust*/bin/*-conda-linux-gnu-cc; do
        if [ -x "$rust_cc" ]; then
            export CARGO_TARGET_X86_64_UNKNOWN_LINUX_GNU_LINKER="$rust_cc" HOST_CC="$rust_cc"
            export CARGO_TARGET_AARCH64_UNKNOWN_LINUX_GNU_LINKER="$rust_cc" HOST_AR="${rust_cc%cc}ar"
        fi
    done
    unset rust_cc
fi
