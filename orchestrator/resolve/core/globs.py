"""Matches paths against patterns with `*`, `?`, `[…]`, `**` and `{a,b}`."""

import re
from fnmatch import fnmatchcase

_CHOICE = re.compile(r"\{([^{}]*,[^{}]*)\}")
_MOST_CHOICES = 256


class Glob:
    """As in `.gitignore`, a pattern with no slash matches a name at any depth.

    A part also matches the name that is spelled like it, as `[id]` is in many web projects.
    """

    def __init__(self, pattern: str) -> None:
        self._choices = [
            [part for part in (each if "/" in each else f"**/{each}").split("/") if part not in ("", ".")]
            for each in _expanded(pattern)
        ]

    def matches(self, path: str) -> bool:
        names = path.split("/")
        return any(_matches(parts, names) for parts in self._choices)


def excluded_part(globs: list[Glob], path: str) -> str | None:
    """The outermost folder of `path` (with its slash), or `path` itself, that one of them matches."""
    names = path.split("/") if globs else []
    for depth in range(1, len(names) + 1):
        if any(glob.matches(part := "/".join(names[:depth])) for glob in globs):
            return part + "/" * (depth < len(names))
    return None


def _expanded(pattern: str) -> list[str]:
    done: list[str] = []
    waiting = [pattern]
    while waiting and len(done) < _MOST_CHOICES:
        each = waiting.pop()
        if found := _CHOICE.search(each):
            waiting += [each[: found.start()] + choice + each[found.end() :] for choice in found[1].split(",")]
        else:
            done.append(each)
    return done


def _matches(parts: list[str], names: list[str]) -> bool:
    reached = {0}  # how many names the parts so far can account for
    for part in parts:
        if part == "**":
            reached = set(range(min(reached), len(names) + 1))
        else:
            reached = {count + 1 for count in reached if count < len(names) and _fits(names[count], part)}
        if not reached:
            return False
    return len(names) in reached


def _fits(name: str, part: str) -> bool:
    return name == part or fnmatchcase(name, part.replace("[^", "[!"))
