"""Matches paths against patterns with `*`, `?`, `[…]`, `**` and `{a,b}`."""

import re
from fnmatch import fnmatchcase

_CHOICE = re.compile(r"\{([^{},]*,[^{}]*)\}")
_MAX_CHOICES, _MAX_SPELT = 256, 1 << 24  # characters, on the way to them
_MAX_PART = 512  # twice a name; the time that `fnmatch` takes to read one can grow with its square


class Glob:
    """As in `.gitignore`, a pattern with no slash matches a name at any depth.

    A part also matches the name that is spelled like it, as `[id]` is in many web projects.
    Of the patterns that its braces spell, 256 count.
    """

    def __init__(self, pattern: str) -> None:
        self._choices = [
            [part for part in (each if "/" in each else f"**/{each}").split("/") if part not in ("", ".")]
            for each in _expanded(pattern)[0]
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


def whole(pattern: str) -> str:
    """For a safeguard, of which no part may be passed over."""
    choices, is_all = _expanded(pattern)
    if not is_all or any(len(part) > _MAX_PART for each in choices for part in each.split("/")):
        raise ValueError(f"a pattern may have {_MAX_CHOICES} choices, and {_MAX_PART} characters between slashes")
    return pattern


def _expanded(pattern: str) -> tuple[list[str], bool]:
    """And whether those are all."""
    done: list[str] = []
    waiting, seen, room = [pattern], set[str](), _MAX_SPELT
    while waiting and len(done) <= _MAX_CHOICES and room > 0:
        if (each := waiting.pop()) in seen:  # inner braces go first, which spells each outer choice many times
            continue
        seen.add(each)
        if found := _CHOICE.search(each):
            choices = list(dict.fromkeys(found[1].split(",")))[: _MAX_CHOICES + 2]  # one too many, beside an empty one
            waiting += (spelt := [each[: found.start()] + choice + each[found.end() :] for choice in choices])
            room -= sum(map(len, spelt))
        elif each or not pattern:  # an empty pattern matches all, which an empty choice must not
            done.append(each)
    return done[:_MAX_CHOICES], not waiting and len(done) <= _MAX_CHOICES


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
    return name == part or (len(part) <= _MAX_PART and fnmatchcase(name, part.replace("[^", "[!")))
