# Rust's settings, in a set-up and in a sandbox alike.
if [ -d /opt/resolve/home/.cargo/bin ]; then PATH=/opt/resolve/home/.cargo/bin:$PATH; fi
# conda-forge's Rust brings a C compiler under a long name. With no `cc`, that links, and compiles for build scripts.
if ! command -v cc >/dev/null; then
    export CARGO_TARGET_X86_64_UNKNOWN_LINUX_GNU_LINKER=x86_64-conda-linux-gnu-cc
    export CC_x86_64_unknown_linux_gnu=x86_64-conda-linux-gnu-cc AR_x86_64_unknown_linux_gnu=x86_64-conda-linux-gnu-ar
    export CARGO_TARGET_AARCH64_UNKNOWN_LINUX_GNU_LINKER=aarch64-conda-linux-gnu-cc
    export CC_aarch64_unknown_linux_gnu=aarch64-conda-linux-gnu-cc AR_aarch64_unknown_linux_gnu=aarch64-conda-linux-gnu-ar
fi
