"""Chooses the command that runs a Makefile's tests."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from resolve.languages.commands.make_goals import MakeRules

if TYPE_CHECKING:
    from resolve.core.files import Files

_TARGETS = ("test", "check", "tests")
TEST_TARGET = re.compile(rf"(?m)^({'|'.join(_TARGETS)})\s*:(?!=)")
_BUILT_IN_VALUES = {"AR": "ar", **dict.fromkeys(("CC", "CXX", "LD", "LINK.c", "LINK.cc", "LINK.cpp", "LINK.o"), "cc")}
_BUILDS = re.compile(r"\s-[oc]\s|^(ar|ranlib|mkdir)\s")
_RUNS_MORE = re.compile(r"[;&|]|^\./")


def make_command(files: Files) -> str:
    """Returns the command for the `Makefile` at the top of `files`.

    A target such as `test` may only compile a program of that name, and would then succeed with no test run.
    """
    rules = MakeRules(files, "Makefile", "", _BUILT_IN_VALUES, {})
    found = TEST_TARGET.findall(files.text("Makefile"))
    recipes = {
        target: [rules.shell_text(text, goal) for goal, _, text in rules.recipes([target])]
        for target in _TARGETS
        if target in found
    }
    first, lines = next(iter(recipes.items()))
    if not all(_BUILDS.search(line) and not _RUNS_MORE.search(line) for line in lines):
        return f"make {first}"
    for target, other_lines in recipes.items():
        goes_on = lines and set(lines) < set(other_lines)
        if target != first and (goes_on or any(f"/{first}" in line for line in other_lines)):
            return f"make {target}"
    has_implicit_rule = not files.paths.isdisjoint(f"{first}{ending}" for ending in (".c", ".cc", ".cpp"))
    is_program = any(f" -o {first} " in f"{line} " for line in lines) or (has_implicit_rule and not lines)
    return f"make {first} && ./{first}" if is_program else f"make {first}"
