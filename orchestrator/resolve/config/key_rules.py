"""What a repository's `resolve.toml` may set without the user's trust, key by key.

Two questions decide each key. Can a value widen the sandbox, spend more, send data elsewhere or lower the bar for a
pass? Then it needs trust. Can a value ask for more care than the user did? Then that value needs none.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

_ASK_STRICTEST_FIRST = ("medium", "high", "never")


@dataclass(frozen=True)
class KeyRequest:
    """The repository wants a value for a key that now has the `current` one. Both are JSON values.

    `is_users` tells whether the user chose the current value. `settings` are all that apply without the repository.
    """

    wanted: Any
    current: Any
    is_users: bool
    settings: Mapping[str, Any]


KeyRule = Callable[[KeyRequest], Any]
"""Returns the value that applies without trust: the wanted one, the current one, or something between them."""


def needs_trust(request: KeyRequest) -> Any:
    return request.current


def _any_value(request: KeyRequest) -> Any:
    return request.wanted


def _only(*careful: object) -> KeyRule:
    return lambda request: request.wanted if request.wanted in careful else request.current


def _only_lower(request: KeyRequest) -> Any:
    """Allow a tighter limit. A current value of None means that there is no limit."""
    return request.wanted if request.current is None else min(request.wanted, request.current)


def _fewer_retries(request: KeyRequest) -> Any:
    """Allow fewer retries than the user chose. The default may be none at all."""
    return _only_lower(request) if request.is_users else _only(0)(request)


def _up_to_the_users(request: KeyRequest) -> Any:
    """Allow any value in place of a default, but none above a value that the user chose."""
    return _only_lower(request) if request.is_users else request.wanted


def _unless_the_user_chose(request: KeyRequest) -> Any:
    return request.current if request.is_users else request.wanted


def _keeping_the_users(request: KeyRequest) -> Any:
    """Allow a list to gain items, and to lose none."""
    return [item for item in request.current if item not in request.wanted] + request.wanted


def _stricter_ask(request: KeyRequest) -> Any:
    return min(request.wanted, request.current, key=_ASK_STRICTEST_FIRST.index)


def _rules_that_allow_nothing(request: KeyRequest) -> Any:
    return [rule for rule in request.wanted if rule["action"] != "allow"]


def _lower_limits(request: KeyRequest) -> Any:
    return {name: min(value, request.current[name]) for name, value in request.wanted.items()}


def _unless_setup_is_off(request: KeyRequest) -> Any:
    """Allow a step that has a network, unless the user has turned set-up off."""
    return request.current if request.settings["setup"] == "none" else request.wanted


def _setup(request: KeyRequest) -> Any:
    return request.current if request.current == "none" else request.wanted


KEY_RULES: Mapping[str, KeyRule] = {
    # These send the source or a key elsewhere, or misstate a cost.
    "model": needs_trust,
    "planner_model": needs_trust,
    "solver_model": needs_trust,
    "evaluator_model": needs_trust,
    "fallback_model": needs_trust,
    "judge_model": needs_trust,
    "providers": needs_trust,
    "prices": needs_trust,
    # These run a program on the host, read its folders, or widen the sandbox.
    "hooks": needs_trust,
    "mcp_servers": needs_trust,
    "holdout": needs_trust,
    "toolchains": needs_trust,
    "sandbox": needs_trust,
    "limits": _lower_limits,
    "install_changes": _only(False),
    "pull": _only("never"),
    # A repository may choose its own set-up, which then gets none of the user's logins.
    "setup": _setup,
    "dockerfile": _unless_setup_is_off,
    "image": _any_value,
    # These are the budget, or go on spending with nobody there.
    "max_steps": _only_lower,
    "max_tokens": _only_lower,
    "max_cost": _only_lower,
    "timeout": _only_lower,
    "auto_continue": _only_lower,
    "auto_retries": _fewer_retries,
    "continue_if_passes": _unless_the_user_chose,
    "continue_if_fails": _unless_the_user_chose,
    # These spend calls and time within the budget, and the right value depends on the project.
    "attempts": _up_to_the_users,
    "max_rounds": _up_to_the_users,
    "check_timeout": _up_to_the_users,
    "suite_timeout": _up_to_the_users,
    "setup_timeout": _up_to_the_users,
    "retry_wait": _unless_the_user_chose,
    # These decide what waits for a person, and what a model may see and do.
    "ask": _stricter_ask,
    "review_plan": _only(True),
    "rules": _rules_that_allow_nothing,
    "core": _any_value,  # It adds to the user's patterns.
    "exclude": _any_value,  # It adds to the user's patterns.
    "tools_off": _keeping_the_users,
    "chat_edit": _only(False),
    "fast_path": _only(False),
    "detectors": _only(False),
    # These set the bar for a pass.
    "checks": _keeping_the_users,
    "guards": _keeping_the_users,
    "detect_guard": _only(True),
    "allow_test_changes": _only(False),
    "require_proof": _only(True),
    "kind": _only("fix", "feature"),
    "multi_agent": _only(True),
    "judge": _only(True),
    # These are text for the solver, as AGENTS.md is.
    "continue_prompt": _unless_the_user_chose,
    "recover_prompt": _unless_the_user_chose,
}
