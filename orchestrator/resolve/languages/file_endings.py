"""The endings of source files, beyond those that the language folders give."""

import re

# Languages that have no folder here. Shell is not among them: the gate follows a script that a check calls.
_BY_FAMILY = {
    "kin of C": ".cu .cuh .m .mm",
    "JVM": ".java .kt .kts .scala .sc .groovy .clj .cljs .cljc",
    ".NET": ".cs .fs .fsi .fsx .vb",
    "scripting": ".rb .php .pl .pm .raku .lua .tcl .r .jl .pyx .pxd .pyw",
    "web": ".vue .svelte .astro .coffee .elm .res .purs .dart",
    "functional": ".hs .lhs .ml .mli .ex .exs .erl .hrl .gleam .lisp .el .scm .rkt .lean",
    "systems": ".swift .zig .nim .cr .d .v .sv .vhd .odin .adb .ads .pas .asm .s .f .f90 .f95 .cob .sol",
}
OTHER_SOURCE_ENDINGS = tuple(ending for endings in _BY_FAMILY.values() for ending in endings.split())
_COMPILED_SOURCE = re.compile(
    r"(?i).*(\.(c|h|cc|hh|[ch]pp|[ch]xx|inc|inl|s|cu|cuh|pyx|pxd|pxi|rs|zig|f|f90|pyf)(\.in)?|CMakeLists\.txt|meson\.build)"
)
_SHELL_ENDINGS = (".sh", ".bash", ".zsh")


def is_shell_script(path: str) -> bool:
    return path.endswith(_SHELL_ENDINGS)


def is_compiled_source(path: str) -> bool:
    """Tells whether an install may compile the file into a library."""
    return bool(_COMPILED_SOURCE.fullmatch(path))
