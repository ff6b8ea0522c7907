"""The tables of `rules.md`."""

from typing import get_args

from resolve.core.findings import Severity
from resolve.gate.rules.registry import ALL_RULES
from tests.reference.markdown import table

HEADINGS = {
    "fail": "Rules that give `fail`",
    "sign_off": "Sign-offs, which give `partial` until they are accepted",
    "unverified": "Rules that give `unverified`",
    "note": "Notes",
}


def section(severity):
    rules = sorted((rule for rule in ALL_RULES.values() if rule.severity == severity), key=lambda rule: rule.name)
    rows = [(f"`{rule.name}`{' †' * rule.is_about_tests}", rule.summary) for rule in rules]
    return f"## {HEADINGS[severity]}\n\n{table(('Rule', 'Applies when'), rows)}"


def rules_reference():
    return "\n\n".join(map(section, get_args(Severity)))
