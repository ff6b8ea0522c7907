"""The manual's list of rules is generated from the rules themselves."""

import os
from pathlib import Path
from typing import get_args

from resolve.core.findings import Severity
from resolve.gate.rules.registry import ALL_RULES

PAGE = Path(__file__).parents[2] / "docs/reference/rules.md"
RECORD = "RESOLVE_TEST_RECORD=1 pytest tests/gate/test_rule_table.py"
HEADINGS = {
    "fail": "Rules that give `fail`",
    "sign_off": "Sign-offs, which give `partial` until they are accepted",
    "unverified": "Rules that give `unverified`",
    "note": "Notes",
}


def section(severity):
    rules = sorted((rule for rule in ALL_RULES.values() if rule.severity == severity), key=lambda rule: rule.name)
    rows = [f"| `{rule.name}`{' †' * rule.is_about_tests} | {rule.summary} |" for rule in rules]
    return "\n".join([f"## {HEADINGS[severity]}", "", "| Rule | Applies when |", "|---|---|", *rows, ""])


def test_every_rule_says_when_it_applies():
    assert [rule.name for rule in ALL_RULES.values() if not rule.summary.endswith(".")] == []


def test_the_manual_lists_every_rule():
    introduction = PAGE.read_text().partition("\n## ")[0]
    page = "\n".join([introduction, *map(section, get_args(Severity))])
    if os.environ.get("RESOLVE_TEST_RECORD"):
        PAGE.write_text(page)
    assert PAGE.read_text() == page, f"Bring the page up to date with: {RECORD}"
