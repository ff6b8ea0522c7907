"""The rules describe themselves for the manual's list of them."""

from resolve.gate.rules.registry import ALL_RULES


def test_every_rule_says_when_it_applies():
    assert [rule.name for rule in ALL_RULES.values() if not rule.summary.endswith(".")] == []
