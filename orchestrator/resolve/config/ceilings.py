"""Keeps a request within a server's own settings. A request may tighten them, and may not loosen them."""

import json
from collections.abc import Mapping
from fnmatch import fnmatchcase
from typing import Any

from resolve.config.load import Configuration
from resolve.config.trust_rules import KEY_RULES, KeyRequest
from resolve.core.errors import ForbiddenError
from resolve.core.option_table import RUN_OPTIONS
from resolve.core.options import ADDITIVE_KEYS, ROLE_MODELS
from resolve.core.people import Person

# These limit a request even at their defaults. Any other key does so only if the operator has set it.
_ALWAYS = frozenset({"ask", "rules", "max_steps", "max_tokens", "max_cost", "timeout"})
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
    _require_allowed_models(flags, operators.server.allowed_models)
    for key in _ACCEPT_SIGN_OFFS:
        if flags.get(key) and not person.has_scope("approve"):
            raise ForbiddenError(f"`{key}` accepts sign-offs, which needs the scope `approve`", "Leave it out.")
    ceilings = configuration.given_options({}).model_dump(mode="json")
    requested = configuration.given_options(flags, source).model_dump(mode="json")
    for key in RUN_OPTIONS:
        ceiling, wanted = ceilings[key], requested[key]
        is_set = key in operators.model_fields_set
        if wanted == ceiling or key in _MODELS or not (is_set or key in _ALWAYS):
            continue
        if key in ADDITIVE_KEYS:
            wanted = wanted[len(ceiling) :]
        if KEY_RULES[key](KeyRequest(wanted, ceiling, is_set, requested)) != wanted:
            cause = f"The request loosens `{key}`, which this server sets to {json.dumps(ceiling, ensure_ascii=False)}"
            raise ForbiddenError(cause, "Leave it out, or make it stricter. Only an admin may loosen it.")


def _require_allowed_models(flags: Mapping[str, Any], allowed: tuple[str, ...] | None) -> None:
    for key in _MODELS:
        name = flags.get(key)
        if name and not is_model_allowed(name, allowed):
            remedy = f"Choose one of {', '.join(allowed)}." if allowed else "Leave it out."
            raise ForbiddenError(f"`{key}` is {name[:100]!r}, which is not in the server's `allowed_models`", remedy)


def is_model_allowed(name: str, allowed: tuple[str, ...] | None) -> bool:
    return allowed is None or any(fnmatchcase(name, pattern) for pattern in allowed)
