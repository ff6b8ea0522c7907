"""Defines a rule, and the sets that rules add themselves to."""

import hashlib
import inspect
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from itertools import islice
from typing import Generic, TypeVar

from resolve.core.findings import Finding, Severity, worst_first
from resolve.core.text import MAX_SENTENCE_LENGTH, shorten
from resolve.gate.evidence import Evidence, ProofEvidence

_E = TypeVar("_E")
_MAX_FINDINGS_OF_A_RULE = 50


@dataclass(frozen=True)
class Problem:
    """What a rule found. A sign-off needs the `id` by which it is accepted, and no `remedy`."""

    message: str
    remedy: str = ""
    path: str | None = None
    line: int | None = None
    id: str = ""


@dataclass(frozen=True)
class Rule(Generic[_E]):
    """`--allow-test-changes` accepts the sign-offs of each rule that `is_about_tests`."""

    name: str
    severity: Severity
    find: Callable[[_E], Iterable[Problem]]
    is_about_tests: bool = False

    @property
    def summary(self) -> str:
        """The first paragraph of the function's docstring, on one line."""
        return " ".join((inspect.getdoc(self.find) or "").partition("\n\n")[0].split())

    def apply(self, evidence: _E) -> list[Finding]:
        """Returns the findings. Sign-offs are never cut short, since each has to be accepted."""
        most = None if self.severity == "sign_off" else _MAX_FINDINGS_OF_A_RULE
        return [self._finding(problem) for problem in islice(self.find(evidence), most)]

    def _finding(self, problem: Problem) -> Finding:
        message, remedy = shorten(problem.message, MAX_SENTENCE_LENGTH), problem.remedy
        if self.severity == "sign_off":
            remedy = f"{remedy} If this is intended, a person can accept it.".strip()
        digest = hashlib.sha256(message.encode(errors="replace")).hexdigest()[:8]
        return Finding(
            id=problem.id or f"{self.name}:{digest}",
            rule=self.name,
            severity=self.severity,
            path=problem.path,
            line=problem.line,
            message=message,
            remedy=shorten(remedy, MAX_SENTENCE_LENGTH),
        )


class RuleSet(Generic[_E]):
    """The rules that read one kind of evidence."""

    def __init__(self) -> None:
        self.rules: list[Rule[_E]] = []

    def add(
        self, name: str, severity: Severity, *, is_about_tests: bool = False
    ) -> Callable[[Callable[[_E], Iterable[Problem]]], Rule[_E]]:
        """Returns a decorator that makes a function into a rule of this set."""

        def decorate(find: Callable[[_E], Iterable[Problem]]) -> Rule[_E]:
            rule = Rule(name, severity, find, is_about_tests)
            self.rules = sorted([*self.rules, rule], key=lambda each: each.find.__module__)
            return rule

        return decorate

    def apply(self, evidence: _E) -> list[Finding]:
        """Returns what all the rules find. Findings that share an id become one."""
        by_id: dict[str, dict[str, Finding]] = {}
        for rule in self.rules:
            for finding in rule.apply(evidence):
                by_id.setdefault(finding.id, {}).setdefault(rule.name, finding)
        return [_merged(list(by_rule.values())) for by_rule in by_id.values()]


def _merged(findings: list[Finding]) -> Finding:
    """Returns the worst. If its id is a file's, it says what each rule found there, since one acceptance covers all."""
    worst = worst_first(findings)[0]
    if worst.id != worst.path:
        return worst
    message = " ".join(dict.fromkeys(finding.message for finding in findings))
    return worst.model_copy(update={"message": shorten(message, MAX_SENTENCE_LENGTH)})


PATCH_RULES = RuleSet[Evidence]()
"""Applied to every patch, once its checks have run."""
PROOF_RULES = RuleSet[ProofEvidence]()
"""Applied only if no rule of `PATCH_RULES` fails the patch, because their evidence takes further runs."""
