"""Loads every module of rules, so that the sets of `rule` are complete when they are imported from here."""

import importlib
import pkgutil
from typing import Any

from resolve.gate import rules
from resolve.gate.rules import rule
from resolve.gate.rules.rule import PATCH_RULES, PROOF_RULES, Rule, RuleSet

__all__ = ["ALL_RULES", "PATCH_RULES", "PROOF_RULES"]

_MODULES = [
    importlib.import_module(f"{rules.__name__}.{module.name}")
    for module in pkgutil.iter_modules(rules.__path__)
    if module.name != "registry"
]

ALL_RULES: dict[str, Rule[Any]] = {
    each.name: each
    for module in (rule, *_MODULES)
    for rule_set in vars(module).values()
    if isinstance(rule_set, RuleSet)
    for each in rule_set.rules
}
