# Downloads what a CMake project's FetchContent asks for, by configuring it with these flags. Then it puts a `cmake`
# first on the project's PATH that uses those sources, and so needs no network.
fetch_cmake_content() {
    fetched=$RESOLVE_PROJECT_DIR/fetched
    build=$(mktemp -d)
    cmake -S . -B "$build" "-DFETCHCONTENT_BASE_DIR=$fetched" "$@" || return
    rm -rf "$build" "$fetched"/*-build "$fetched"/*-subbuild
    for source in "$fetched"/*-src; do
        [ -d "$source" ] || continue
        name=$(basename "$source" -src | tr '[:lower:]' '[:upper:]')
        echo "set([[FETCHCONTENT_SOURCE_DIR_$name]] [[$source]] CACHE PATH \"\")"
    done >"$fetched.cmake"
    real_cmake=$(command -v cmake)
    mkdir -p "$RESOLVE_PROJECT_DIR/bin"
    cat >"$RESOLVE_PROJECT_DIR/bin/cmake" <<END
#!/bin/sh
CMAKE_TOOLCHAIN_FILE=\${CMAKE_TOOLCHAIN_FILE:-'$fetched.cmake'} exec '$real_cmake' "\$@"
END
    chmod +x "$RESOLVE_PROJECT_DIR/bin/cmake"
}
