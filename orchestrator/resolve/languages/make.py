"""Reads a Makefile well enough to see which recipes a goal leads to, and which part sets up checks."""

import re
from collections import defaultdict
from collections.abc import Iterator, Set

from resolve.languages.paths import is_source, sounds_like_a_check

_RULE = re.compile(r"(?m)^([^\s#:=][^:=\n]*)::?(?!=)([^;\n]*);?(.*(?:\n(?:\t.*|#.*|(?=\n)))*)")
_VARIABLE = re.compile(r"(?m)^(?:export\s+)?(\w+)\s*[:?+]?=\s*(.*)")
_REFERENCE = re.compile(r"\$[({](\w+)[)}]")
_SOURCE_NAME = re.compile(r"(?<!\S)(?!\S*(?i:test|check))[\w./-]+\.(?:c|cc|cpp|h|hpp|o|s)(?!\S)")
_OBJECT_RULE = re.compile(r"(?m)^(?!\S*(?i:test|check))[\w./-]+\.o\s*:.*\n(?:\t.*\n?)*")
_MAX_WRITTEN_VALUE = 1000
_MAX_EXPANDED_VALUE = 10_000


class Makefile:
    def __init__(self, text: str) -> None:
        rules = _RULE.findall(_expand_variables(text.replace("\\\n", " ")))
        self._prerequisites = [prerequisites.split() for _, prerequisites, _ in rules]
        self._recipes = [recipe for _, _, recipe in rules]
        self._default_goals = {targets.split()[0] for targets, _, _ in rules if targets[0] != "."}
        self._rules_of: defaultdict[str, list[int]] = defaultdict(list)
        for rule, (targets, _, _) in enumerate(rules):
            for target in targets.split():
                self._rules_of[target].append(rule)

    def check_recipes(self, goals: Set[str]) -> Iterator[str]:
        """Yields, as shell text, the recipes of the goals and of each check among their prerequisites."""
        pending = list(goals or self._default_goals)
        reached_targets, visited_rules, check_rules = set(pending), set[int](), set[int]()
        for target in pending:  # grows by the prerequisites
            rules = self._rules_of[target]
            if target in goals or sounds_like_a_check(target):
                check_rules.update(rules)
            prerequisites = {name for rule in rules if rule not in visited_rules for name in self._prerequisites[rule]}
            visited_rules.update(rules)
            pending += prerequisites - reached_targets
            reached_targets |= prerequisites
        for rule in sorted(check_rules):
            yield re.sub(r"(?m)^\s*[@+-]*", "", self._recipes[rule]).replace("$$", "$")


def check_settings(text: str) -> list[list[str]]:
    """Returns the part that may set up checks: all but comments and the names of the sources that it builds."""
    rest = _SOURCE_NAME.sub("", _OBJECT_RULE.sub("", text.replace("\\\n", " ")))
    return [line.split() for line in rest.splitlines() if line.strip() and not line.startswith("#")]


def changes_checks(old: str, new: str) -> bool:
    """Tells whether a target such as `test` or `lint` loses a prerequisite, or has a command changed or removed."""
    before, after = _steps_of_checks(old), _steps_of_checks(new)
    return not before <= after


def _steps_of_checks(text: str) -> set[tuple[str, ...]]:
    """Returns each such target with each of its steps. The names of source files are left out."""
    steps = set()
    for targets, prerequisites, recipe in _RULE.findall(_expand_variables(text.replace("\\\n", " "))):
        for target in filter(sounds_like_a_check, targets.split()):
            for step in (*prerequisites.split(), *recipe.split("\n")):
                words = [word for word in step.lstrip("\t @").split() if not (is_source(word) or word.endswith(".o"))]
                if words and not words[0].startswith("#"):
                    steps.add((target, *words))
    return steps


def _expand_variables(text: str) -> str:
    """Expands plain variables, three deep. Each value is capped at every depth: one may name itself many times."""
    written = {name: value[:_MAX_WRITTEN_VALUE] for name, value in _VARIABLE.findall(text)} | {"MAKE": "make"}
    values = written
    for _ in range(2):
        values = {name: _substitute(value, values)[:_MAX_EXPANDED_VALUE] for name, value in written.items()}
    return _substitute(text, values)


def _substitute(text: str, values: dict[str, str]) -> str:
    return _REFERENCE.sub(lambda reference: values.get(reference[1], ""), text)
