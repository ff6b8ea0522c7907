"""Settles a run's options: flag, then environment, the repository's file, the user's file, default."""

import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any, Literal

from pydantic import Field

from resolve.bootstrap.places import config_folder
from resolve.bootstrap.providers import ProviderName, ProviderTable, default_model, known_providers
from resolve.bootstrap.trust import is_trusted, record_trust
from resolve.bootstrap.user_files import as_text, parse_toml, read_toml, validated
from resolve.core.errors import UsageError
from resolve.core.hook import Hook
from resolve.core.limits import Limits
from resolve.core.mcp_server import McpServer, ServerName
from resolve.core.options import ADDING_UP, Options
from resolve.core.price import Price
from resolve.core.record import Record


class UserConfig(Options):
    """A key that is added here is privileged: a repository's file sets it only with the user's trust."""

    limits: Limits = Limits()
    pull: Literal["missing", "never"] = "missing"
    hooks: tuple[Hook, ...] = ()
    toolchains: tuple[str, ...] = ()
    providers: dict[ProviderName, ProviderTable] = Field(default_factory=dict)
    mcp_servers: dict[ServerName, McpServer] = Field(default_factory=dict)
    prices: dict[str, Price] = Field(default_factory=dict)


_PRIVILEGED = UserConfig.model_fields.keys() - Options.model_fields.keys() | {"holdout", "sandbox", "install_changes"}
_PRIVILEGED -= {"pull"}  # A repository can only turn pulls off, which needs no trust.


class KeySent(Record):
    variable: str
    url: str


class Grant(Record):
    """What trust lets a repository set, and where keys go as a result."""

    settings: dict[str, Any] = Field(default_factory=dict)
    keys: tuple[KeySent, ...] = ()


def load_config(repo: Path | None = None, commit: str | None = None) -> UserConfig:
    """The user's file, under as much of the repository's as may be obeyed.

    With `commit`, the repository's file is read from there: the change that is judged cannot set its own terms.
    """
    path = config_folder() / "config.toml"
    config = validated(UserConfig, read_toml(path), path)
    if repo is None:
        return config
    plain, privileged = _repository_values(repo, commit)
    return _beneath(config, plain | privileged if is_trusted(repo, privileged) else plain, repo)


def settle_options(
    repo: Path | None, flags: Mapping[str, Any], commit: str | None = None, source: str = "The command line"
) -> Options:
    config = load_config(repo, commit)
    settled = given_options(config, flags)
    if "model" not in settled:
        settled["model"] = default_model(known_providers(config.providers))
    options = validated(Options, settled, source)
    for key in ("continue_if_passes", "continue_if_fails"):
        if getattr(options, key) not in (None, *options.checks, *options.guards):
            raise UsageError(f"`{key}` names no check or guard", "Give it word for word as a --check or --guard too.")
    return options


def given_options(config: UserConfig, flags: Mapping[str, Any]) -> dict[str, Any]:
    """Those that someone has set, with no default."""
    environment = {"model": model} if (model := os.environ.get("RESOLVE_MODEL", "").strip()) else {}
    settled = config.model_dump(exclude_unset=True, include=set(Options.model_fields)) | environment | dict(flags)
    for key in ADDING_UP:
        if (more := flags.get(key)) is not None and not isinstance(more, str):  # refused, not taken letter by letter
            settled[key] = [*getattr(config, key), *more]
    if settled.get("review_plan"):
        settled["multi_agent"] = True
    if flags.get("detect_guard") is False and "guards" not in flags:
        settled["guards"] = ()
    return settled


def trust_warning(repo: Path, commit: str | None = None) -> str | None:
    """Names what `load_config` ignores."""
    _, privileged = _repository_values(repo, commit)
    if not privileged or is_trusted(repo, privileged):
        return None
    keys = ", ".join(f"`{key}`" for key in sorted(privileged))
    return f"Ignoring {keys} in {repo / 'resolve.toml'}: these values are not trusted. `resolve trust` allows them."


def grant_trust(repo: Path) -> Grant:
    """Values that are wrong are refused, and nothing is recorded."""
    plain, privileged = _repository_values(repo, None)
    providers = known_providers(_beneath(load_config(), plain | privileged, repo).providers)
    record_trust(repo, privileged)
    touched = (providers[name] for name in privileged.get("providers", ()))
    keys = tuple(KeySent(variable=each.key_env, url=each.url) for each in touched if each.key_env)
    return Grant(settings=privileged, keys=keys)


def _repository_values(repo: Path, commit: str | None) -> tuple[dict[str, Any], dict[str, Any]]:
    """Those that any repository may set, and the privileged ones."""
    path = repo / "resolve.toml"
    if commit:
        from resolve.adapters.git.history import committed_file

        values = parse_toml(as_text(committed_file(repo, commit, path.name) or b"", str(path)), path)
    else:
        values = read_toml(path)
    privileged = {key: values.pop(key) for key in list(values) if key in _PRIVILEGED or _loosens(key, values[key])}
    return values, privileged


def _loosens(key: str, value: Any) -> bool:
    """Whether it could let through what the user wants to be asked about."""
    if key == "rules" and isinstance(value, list):
        return any(isinstance(rule, dict) and rule.get("action") == "allow" for rule in value)
    return (key, value) in (("ask", "never"), ("ask", "high"), ("review_plan", False))


def _beneath(users: UserConfig, values: Mapping[str, Any], repo: Path) -> UserConfig:
    path = repo / "resolve.toml"
    own = validated(UserConfig, values, path)
    merged = _merged(users.model_dump(exclude_unset=True), own.model_dump(exclude_unset=True))
    merged |= {key: (*getattr(users, key), *getattr(own, key)) for key in ADDING_UP if key in merged}
    merged["hooks"] = (*users.hooks, *own.hooks)
    merged["mcp_servers"] = users.mcp_servers | own.mcp_servers  # whole, or the user's headers would follow a new URL
    if users.pull == "never":
        merged["pull"] = "never"
    if own.holdout:
        merged["holdout"] = str(repo / os.path.expanduser(own.holdout))
    return validated(UserConfig, merged, path)


def _merged(lower: Mapping[str, Any], upper: Mapping[str, Any]) -> dict[str, Any]:
    """Tables are merged key by key."""
    tables = (key for key in upper if isinstance(upper[key], dict) and isinstance(lower.get(key), dict))
    return {**lower, **upper, **{key: _merged(lower[key], upper[key]) for key in tables}}
