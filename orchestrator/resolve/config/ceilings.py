"""Keeps a request within a server's own settings. A request may tighten them, and may not loosen them."""

import json
from collections.abc import Mapping
from fnmatch import fnmatchcase
from pathlib import Path
from typing import Any

from resolve.config.load import Configuration
from resolve.config.trust_rules import KEY_RULES, KeyRequest
from resolve.core.errors import ForbiddenError
from resolve.core.option_table import RUN_OPTIONS
from resolve.core.options import ADDITIVE_KEYS, ROLE_MODELS, Options
from resolve.core.people import Person

_LIMITS = ("ask", "max_steps", "max_tokens", "max_cost", "timeout")
# These limit a request even at their defaults. Any other key does so only if the operator has set it.
# The rule of `dockerfile` allows any, unless the operator has turned set-up off.
_ALWAYS = frozenset({*_LIMITS, "rules", "dockerfile"})
_MODELS = ("model", "fallback_model", *ROLE_MODELS)
_ACCEPT_SIGN_OFFS = ("accept", "allow_test_changes")


def require_within_ceilings(person: Person, flags: Mapping[str, Any], source: str) -> None:
    """Raises `ForbiddenError` if the options that a person asks for loosen the server's. An admin may loosen them.

    Over what the operator has set, a request has the rights of a repository that is not trusted.
    """
    if person.is_admin:
        return
    configuration = Configuration.load()
    operators = configuration.user_config
    _require_allowed_models(flags, configuration, source)
    for key in _ACCEPT_SIGN_OFFS:
        if flags.get(key) and not person.has_scope("approve"):
            raise ForbiddenError(f"`{key}` accepts sign-offs, which needs the scope `approve`", "Leave it out.")
    guards_the_suite = "detect_guard" in operators.model_fields_set and operators.detect_guard and not operators.guards
    if flags.get("guards") and guards_the_suite:
        cause = f"{source} loosens `detect_guard`, because its `guards` would replace the detected test suite"
        raise ForbiddenError(cause, "Leave them out, or give them as `checks`.")
    ceilings = configuration.given_options({}).model_dump(mode="json")
    requested = configuration.given_options(flags, source).model_dump(mode="json")
    for key in RUN_OPTIONS:
        ceiling, wanted = ceilings[key], requested[key]
        is_set = key in operators.model_fields_set
        if wanted == ceiling or key in _MODELS or not (is_set or key in _ALWAYS):
            continue
        if key in ADDITIVE_KEYS:
            wanted = wanted[len(ceiling) :]
        if KEY_RULES[key](KeyRequest(wanted, ceiling, is_set, ceilings)) != wanted:
            cause = f"{source} loosens `{key}`, which this server sets to {json.dumps(ceiling, ensure_ascii=False)}"
            raise ForbiddenError(cause, "Leave it out, or make it stricter. Only an admin may loosen it.")


def within_ceilings(options: Options, repo: Path | None) -> Options:
    """Tightens a stored run's limits, models and rules to the server's, which may have changed since the run began.

    A key that the operator trusts `repo` to set stays as it is.
    """
    configuration = Configuration.load(repo)
    operators, trusted = configuration.user_config, configuration.trust.keys if configuration.trust else ()
    tightened: dict[str, Any] = {}
    for key in _LIMITS:
        ceiling, value = getattr(operators, key), getattr(options, key)
        if key not in trusted and ceiling is not None:
            tightened[key] = ceiling if value is None else KEY_RULES[key](KeyRequest(value, ceiling, True, {}))
    defaults = configuration.given_options({})
    for key in _MODELS:
        if key not in trusted and not _may_name_model(
            key, getattr(options, key), defaults, operators.server.allowed_models
        ):
            tightened[key] = getattr(defaults, key)
    tightened["rules"] = tuple(dict.fromkeys([*options.rules, *operators.rules]))
    tightened["core"] = tuple(dict.fromkeys([*options.core, *operators.core]))
    return options.model_copy(update=tightened)


def _require_allowed_models(flags: Mapping[str, Any], configuration: Configuration, source: str) -> None:
    allowed, defaults = configuration.user_config.server.allowed_models, configuration.given_options({})
    for key in _MODELS:
        if (name := flags.get(key)) and not _may_name_model(key, name, defaults, allowed):
            remedy = f"Choose one of {', '.join(allowed)}." if allowed else "Leave it out."
            cause = f"{source} sets `{key}` to {name[:100]!r}, which is not in the server's `allowed_models`"
            raise ForbiddenError(cause, remedy)


def _may_name_model(key: str, name: str | None, defaults: Options, allowed: tuple[str, ...] | None) -> bool:
    """Tells whether an option may have that model. The server's own defaults are always allowed."""
    return not name or name in (defaults.model, getattr(defaults, key)) or is_model_allowed(name, allowed)


def is_model_allowed(name: str, allowed: tuple[str, ...] | None) -> bool:
    return allowed is None or any(fnmatchcase(name, pattern) for pattern in allowed)
