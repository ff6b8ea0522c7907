"""Expands the names of tox's environments, and tells which of its conditions hold for one."""

import re
from fnmatch import fnmatchcase
from itertools import islice, product

MAX_NAMES = 1000
_MAX_ENTRY_LENGTH = 500
_NEWEST_MINOR_VERSION = 20
_CONDITIONAL_LINE = re.compile(r"([\w.*!{}, -]{1,300}):(?:\s+|$)(.*)")
_PYTHON_FACTOR = re.compile(r"(py|cpython|pypy|graalpy)?(?:([23])\.?(\d*))?(t?)")


def expand_names(text: str) -> list[str]:
    """Returns the names that text such as `py3{12-14}-{a,b}, lint` stands for."""
    names: list[str] = []
    entries = re.findall(r"(?:\{[^{}]*\}|[^\s,{}])+", text)
    for entry in (entry for entry in entries if len(entry) <= _MAX_ENTRY_LENGTH):
        parts = re.split(r"\{([^{}]*)\}", entry)
        choices = [_choices(part) if index % 2 else [part] for index, part in enumerate(parts)]
        names += map("".join, islice(product(*choices), MAX_NAMES - len(names)))
    return names


def number_range(start: int, stop: int | None) -> range:
    """Returns the numbers of a range with both its ends. An open one is of Python's versions, as `12` or `312`."""
    last = start - start % 100 + _NEWEST_MINOR_VERSION if stop is None else stop
    return range(min(start, last), max(start, last) + 1)[:MAX_NAMES]


def has_factor(name: str, factor: str) -> bool:
    return any(fnmatchcase(each, factor) for each in (*name.split("-"), "linux"))


def lines_for(name: str, value: str) -> list[str]:
    """Returns the lines of a setting that apply to an environment, without their conditions."""
    lines = []
    for line in filter(None, map(str.strip, value.split("\n"))):
        conditional = _CONDITIONAL_LINE.fullmatch(line)
        if not conditional or re.search(r"\w \w|\{\w+$", conditional[1]):
            lines.append(line)
        elif any(_holds(condition, name) for condition in expand_names(conditional[1])):
            lines.append(conditional[2])
    return list(filter(None, lines))


def python_of(name: str) -> str:
    """Returns the version in an environment's name, such as `3.13`, or "", or `other` for an unusual interpreter."""
    for factor in name.split("-"):
        found = _PYTHON_FACTOR.fullmatch(factor)
        if found and (found[1] or "." in factor):
            if found[1] in ("pypy", "graalpy") or found[2] == "2" or found[4]:
                return "other"
            if found[3]:
                return f"3.{found[3][:2]}"
    return ""


def _choices(text: str) -> list[str]:
    choices: list[str] = []
    for choice in map(str.strip, text.split(",")[:MAX_NAMES]):
        if found := re.fullmatch(r"(\d{1,4})-(\d{0,4})", choice):
            choices += map(str, number_range(int(found[1]), int(found[2]) if found[2] else None))
        else:
            choices.append(choice)
    return choices


def _holds(condition: str, name: str) -> bool:
    return all(has_factor(name, factor.lstrip("!")) != factor.startswith("!") for factor in condition.split("-"))
