"""Matches paths against patterns with `*`, `?`, `[…]`, `**` and `{a,b}`, and moves patterns between folders."""

import glob
import posixpath
import re
from collections.abc import Iterable
from fnmatch import fnmatchcase

_CHOICE = re.compile(r"\{([^{},]*,[^{}]*)\}")
_MAX_CHOICES = 256
_MAX_EXPANSION_CHARACTERS = 1 << 24  # This counts the partly expanded patterns too.
# This is twice the longest file name. The time that `fnmatch` takes to compile a part can grow with its square.
_MAX_PART = 512


class Glob:
    """A compiled pattern. As in `.gitignore`, a pattern with no slash matches a name at any depth.

    A part also matches the name that is spelled like it, such as `[id]` in many web projects. Only 256 of the patterns
    that its braces expand to are used.
    """

    def __init__(self, pattern: str) -> None:
        choices, _ = _expand_braces(pattern)
        self._choices = [_split_parts(choice) for choice in choices]

    def matches(self, path: str) -> bool:
        names = path.split("/")
        return any(_matches_path(parts, names) for parts in self._choices)


def excluded_part(globs: list[Glob], path: str) -> str | None:
    """Returns the outermost folder of `path` (with its slash), or else `path` itself, that one of the globs matches."""
    names = path.split("/") if globs else []
    for depth in range(1, len(names) + 1):
        part = "/".join(names[:depth])
        if any(each.matches(part) for each in globs):
            return f"{part}/" if depth < len(names) else part
    return None


def from_top(patterns: Iterable[str], workdir: str, *, everywhere: bool = True) -> list[str]:
    """Rewrites patterns that were given in `workdir` for paths from the top. They may lead out of it with `../`.

    With `everywhere`, a pattern for any depth also matches outside that folder, unless it matches the folder itself.
    """
    if not workdir:
        return list(patterns)
    folder = literal_pattern(workdir)
    moved = []
    for choice in _choices_of(patterns):
        parts = _split_parts(choice)
        joined = posixpath.normpath(posixpath.join(folder, *parts))
        if joined.partition("/")[0] != "..":
            moved.append(f"/{joined}")
        if everywhere and parts[:1] == ["**"] and not excluded_part([Glob(choice)], workdir):
            moved.append(choice)
    return moved


def by_way_of(path: str, patterns: Iterable[str]) -> list[str]:
    """Rewrites a folder's patterns as they would be given in another, from which `path` leads to it."""
    return ["/".join([literal_pattern(path), *_split_parts(choice)]) for choice in _choices_of(patterns)]


def literal_pattern(path: str) -> str:
    """Returns a pattern that matches the path, whatever characters it has."""
    # Braces with no comma between them are no choice, and a byte that is not UTF-8 cannot be stored.
    return re.sub("[\udc80-\udcff]+", "*", glob.escape(path).replace(",", "?"))


def _choices_of(patterns: Iterable[str]) -> list[str]:
    return [choice for pattern in patterns for choice in _expand_braces(pattern.rstrip("/"))[0]]


def validate_pattern(pattern: str) -> str:
    """Returns the pattern of a safeguard, or raises a `ValueError` if `Glob` would ignore part of it."""
    choices, is_complete = _expand_braces(pattern)
    if not is_complete or any(len(part) > _MAX_PART for choice in choices for part in choice.split("/")):
        raise ValueError(f"a pattern may have {_MAX_CHOICES} choices, and {_MAX_PART} characters between slashes")
    return pattern


def _expand_braces(pattern: str) -> tuple[list[str], bool]:
    """Returns the patterns that the braces expand to, within the limits, and whether those are all of them."""
    expanded: list[str] = []
    pending = [pattern]
    seen: set[str] = set()
    remaining = _MAX_EXPANSION_CHARACTERS
    while pending and len(expanded) <= _MAX_CHOICES and remaining > 0:
        current = pending.pop()
        if current in seen:  # Inner braces are expanded first, which produces choice outer choice many times.
            continue
        seen.add(current)
        if braces := _CHOICE.search(current):
            # Two more than the limit show that it is exceeded, even if one of them is empty.
            choices = list(dict.fromkeys(braces[1].split(",")))[: _MAX_CHOICES + 2]
            variants = [current[: braces.start()] + choice + current[braces.end() :] for choice in choices]
            pending += variants
            remaining -= sum(map(len, variants))
        elif current or not pattern:  # An empty pattern matches everything, but an empty choice must not.
            expanded.append(current)
    return expanded[:_MAX_CHOICES], not pending and len(expanded) <= _MAX_CHOICES


def _split_parts(pattern: str) -> list[str]:
    anchored = pattern if "/" in pattern else f"**/{pattern}"
    return [part for part in anchored.split("/") if part not in ("", ".")]


def _matches_path(parts: list[str], names: list[str]) -> bool:
    reached = {0}  # The numbers of names that the parts so far can match.
    for part in parts:
        if part == "**":
            reached = set(range(min(reached), len(names) + 1))
        else:
            reached = {count + 1 for count in reached if count < len(names) and _matches_name(names[count], part)}
        if not reached:
            return False
    return len(names) in reached


def _matches_name(name: str, part: str) -> bool:
    return name == part or (len(part) <= _MAX_PART and fnmatchcase(name, part.replace("[^", "[!")))
