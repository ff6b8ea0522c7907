"""The rules for what a repository's `resolve.toml` may set without the user's trust.

Each row of the option table names its rule.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any, get_args

from resolve.core.enums import AskLevel
from resolve.core.option_table import OPTIONS, TrustRule


@dataclass(frozen=True)
class KeyRequest:
    """A repository's wish to change a key from its `current` value to the `wanted` one. Both are JSON values.

    `settings` are all the settings that apply without the repository's file.
    """

    wanted: Any
    current: Any
    is_set_by_user: bool
    settings: Mapping[str, Any]


KeyRule = Callable[[KeyRequest], Any]
"""Returns the value that applies without trust: the wanted one, the current one, or something between them."""


def needs_trust(request: KeyRequest) -> Any:
    return request.current


def _any_value(request: KeyRequest) -> Any:
    return request.wanted


def _only(*allowed: object) -> KeyRule:
    return lambda request: request.wanted if request.wanted in allowed else request.current


def _only_lower(request: KeyRequest) -> Any:
    """Allows a tighter limit. A current value of None means that there is no limit."""
    return request.wanted if request.current is None else min(request.wanted, request.current)


def _fewer_retries(request: KeyRequest) -> Any:
    """Allows fewer retries than the user chose. The default may be none at all."""
    return _only_lower(request) if request.is_set_by_user else _only(0)(request)


def _up_to_the_users(request: KeyRequest) -> Any:
    """Allows any value in place of a default, but none above a value that the user chose."""
    return _only_lower(request) if request.is_set_by_user else request.wanted


def _unless_the_user_chose(request: KeyRequest) -> Any:
    return request.current if request.is_set_by_user else request.wanted


def _add_items(request: KeyRequest) -> Any:
    """Allows a list to gain items, and to lose none."""
    return [item for item in request.current if item not in request.wanted] + request.wanted


def _stricter_ask(request: KeyRequest) -> Any:
    return max(request.wanted, request.current, key=get_args(AskLevel).index)


def _rules_that_allow_nothing(request: KeyRequest) -> Any:
    return [rule for rule in request.wanted if rule["action"] != "allow"]


def _lower_limits(request: KeyRequest) -> Any:
    return {name: min(value, request.current[name]) for name, value in request.wanted.items()}


def _unless_setup_is_off(request: KeyRequest) -> Any:
    """Allows a step that has a network, unless the user has turned set-up off."""
    return request.current if request.settings["setup"] == "none" else request.wanted


def _setup(request: KeyRequest) -> Any:
    """Allows any set-up, unless the user's own file turns it off."""
    return request.current if request.current == "none" else request.wanted


_RULES: Mapping[TrustRule, KeyRule] = {
    "needs_trust": needs_trust,
    "lower": _only_lower,
    "lower_limits": _lower_limits,
    "fewer_retries": _fewer_retries,
    "up_to_the_users": _up_to_the_users,
    "unless_the_user_chose": _unless_the_user_chose,
    "stricter_ask": _stricter_ask,
    "turn_on": _only(True),
    "turn_off": _only(False),
    "stop_pulls": _only("never"),
    "add_items": _add_items,
    "add_patterns": _any_value,  # Such a key adds up, so the user's patterns stay.
    "add_strict_rules": _rules_that_allow_nothing,
    "strict_kind": _only("fix", "feature"),
    "fail_on_any": _only("any"),
    "setup": _setup,
    "unless_setup_is_off": _unless_setup_is_off,
    "any_value": _any_value,
}
KEY_RULES: Mapping[str, KeyRule] = {key: _RULES[option.trust] for key, option in OPTIONS.items()}
