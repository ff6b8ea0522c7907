#!/bin/sh
# Runs Go with a build cache that starts with the compiled standard library.
# Go must be able to write to its cache and the image's is read-only, so the first call makes one of links to it.
cache=${GOCACHE:-${XDG_CACHE_HOME:-$HOME/.cache}/go-build}

seed() {
    mkdir -p "${cache%/*}" && draft=$(mktemp -d "$cache.XXXXXX") || return
    # Go drops entries that look old, unless it has trimmed the cache within a day.
    # The rename lets calls at the same time see a whole cache or none.
    cp -Rs /opt/go-cache/. "$draft" && date +%s >"$draft/trim.txt" && mv -T "$draft" "$cache" || rm -rf "$draft"
}

case $cache in /*) [ -e "$cache" ] || seed 2>/dev/null ;; esac
exec /usr/lib/go-1.23/bin/go "$@"
