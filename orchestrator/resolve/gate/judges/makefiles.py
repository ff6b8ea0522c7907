"""Reads a Makefile well enough to see which recipes a goal leads to."""

import re
from collections import defaultdict
from collections.abc import Iterator, Set

from resolve.languages.paths import sounds_like_a_check

_RULE = re.compile(r"(?m)^([^\s#:=][^:=\n]*)::?(?!=)([^;\n]*);?(.*(?:\n(?:\t.*|#.*|(?=\n)))*)")
_VARIABLE = re.compile(r"(?m)^(?:export\s+)?(\w+)\s*[:?+]?=\s*(.*)")
_REFERENCE = re.compile(r"\$[({](\w+)[)}]")
_MAX_WRITTEN, _MAX_FILLED = 1000, 10_000


class Makefile:
    def __init__(self, text: str) -> None:
        rules = _RULE.findall(_with_variables(text.replace("\\\n", " ")))
        self._rules = [(needs.split(), recipe) for _, needs, recipe in rules]
        self._making: defaultdict[str, list[int]] = defaultdict(list)
        self._defaults = {targets.split()[0] for targets, _, _ in rules if targets[0] != "."}
        for number, (targets, _, _) in enumerate(rules):
            for target in targets.split():
                self._making[target].append(number)

    def checking_recipes(self, goals: Set[str]) -> Iterator[str]:
        """As shell text: those of the goals, and of each check among what they need."""
        pending = list(goals or self._defaults)
        reached, met, checking = set(pending), set[int](), set[int]()
        for target in pending:
            numbers = self._making[target]
            if target in goals or sounds_like_a_check(target):
                checking.update(numbers)
            needs = {need for number in numbers if number not in met for need in self._rules[number][0]} - reached
            met.update(numbers)
            reached |= needs
            pending += needs
        for number in sorted(checking):
            yield re.sub(r"(?m)^\s*[@+-]*", "", self._rules[number][1]).replace("$$", "$")


def _with_variables(text: str) -> str:
    """Plain ones, three deep. Each value is capped at every depth, since one may name itself many times."""
    values = written = {name: value[:_MAX_WRITTEN] for name, value in _VARIABLE.findall(text)} | {"MAKE": "make"}
    for _ in range(2):
        values = {name: _filled(value, values)[:_MAX_FILLED] for name, value in written.items()}
    return _filled(text, values)


def _filled(text: str, values: dict[str, str]) -> str:
    return _REFERENCE.sub(lambda found: values.get(found[1], ""), text)
