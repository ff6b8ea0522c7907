"""Settles a run's options: flag, then environment, the repository's file, the user's file, default."""

import os
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any, Literal, Self

from pydantic import Field

from resolve.config.files import as_text, parse_toml, read_toml, validated
from resolve.config.key_rules import KEY_RULES, KeyRequest, KeyRule, needs_trust
from resolve.config.paths import config_folder
from resolve.config.providers import ProviderName, ProviderTable, default_model, known_providers
from resolve.config.trust import Trust, record_trust, trust_in
from resolve.core.errors import UsageError
from resolve.core.mcp_server import McpServer, ServerName
from resolve.core.options import ADDING_UP, NEVER_TRUSTED, SETUP_KEYS, Options, Provenance, overlaid
from resolve.core.record import Record
from resolve.core.settings import Hook, Limits, Price

COMMAND_LINE = "The command line"
WORKBENCH_DEFAULTS = {"ask": "medium"}


class UserConfig(Options):
    """Every key of a configuration file. Each needs an entry in `KEY_RULES`."""

    limits: Limits = Limits()
    pull: Literal["missing", "never"] = "missing"
    hooks: tuple[Hook, ...] = ()
    toolchains: tuple[str, ...] = ()
    providers: dict[ProviderName, ProviderTable] = Field(default_factory=dict)
    mcp_servers: dict[ServerName, McpServer] = Field(default_factory=dict)
    prices: dict[str, Price] = Field(default_factory=dict)


class KeySent(Record):
    variable: str
    url: str


class Grant(Record):
    """What trust lets a repository set, and where keys go as a result."""

    settings: dict[str, Any] = Field(default_factory=dict)
    keys: tuple[KeySent, ...] = ()


@dataclass(frozen=True)
class Configuration:
    """The user's `config.toml` and a repository's `resolve.toml`, each read once."""

    user_config: UserConfig
    repo: Path = Path()
    repo_values: Mapping[str, Any] = field(default_factory=dict)
    trust: Trust | None = None  # None if there is no repository.

    @classmethod
    def load(
        cls, repo: Path | None = None, *, committed: bytes | None = None, defaults: Mapping[str, Any] | None = None
    ) -> Self:
        """Reads both files. `committed` replaces the repository's, and `defaults` lie beneath the user's."""
        user_config = _users_config(defaults)
        if repo is None:
            return cls(user_config)
        path = repo / "resolve.toml"
        values = read_toml(path) if committed is None else parse_toml(as_text(committed, str(path)), path)
        return cls(user_config, repo, values, trust_in(repo, values))

    @property
    def settings(self) -> UserConfig:
        """The user's settings, overridden by as many of the repository's as may be obeyed."""
        return self._without_flags[0]

    @property
    def warning(self) -> str | None:
        """A message that names the repository's settings that are ignored, if any are."""
        return self._without_flags[1].warning

    @property
    def ignored_tables(self) -> set[str]:
        """The ignored keys that are not options. A run stores none of these, so it reads them again when resumed."""
        return set(self._without_flags[1].ignored) - Options.model_fields.keys()

    def options(self, flags: Mapping[str, Any], source: str = COMMAND_LINE) -> Options:
        """Returns the options of a run. An error in `flags` names `source`."""
        config, provenance = self._combine(flags)
        return _completed(_with_flags(config, provenance, flags, source), config)

    def given_options(self, flags: Mapping[str, Any], source: str = COMMAND_LINE) -> Options:
        """Returns the options with only those fields set that someone has set, and so with no default model."""
        return _with_flags(*self._combine(flags), flags, source)

    @cached_property
    def _without_flags(self) -> tuple[UserConfig, Provenance]:
        return self._combine({})

    def _combine(self, flags: Mapping[str, Any]) -> tuple[UserConfig, Provenance]:
        if self.trust is None:
            return self.user_config, Provenance()
        return _under_repository(self.user_config, self.repo_values, self.trust, self.repo, flags)


def load_config(repo: Path | None = None) -> UserConfig:
    return Configuration.load(repo).settings


def resolve_options(repo: Path | None, flags: Mapping[str, Any], source: str = COMMAND_LINE) -> Options:
    return Configuration.load(repo).options(flags, source)


def resolve_upload_options(given: Mapping[str, Any], sent: Provenance, source: str) -> Options:
    """Return the options of an uploaded tree. What its untrusted file set must not loosen this server's settings."""
    values = {key: value for key, value in given.items() if key in sent.untrusted and key not in ADDING_UP}
    flags = {key: value for key, value in given.items() if key not in values}
    config, provenance = _under_repository(_users_config(), values, Trust(), Path(), flags)
    ignored = {*provenance.ignored, *KEY_RULES.keys() & sent.ignored}
    provenance = provenance.model_copy(update={"ignored": tuple(sorted(ignored))})
    return _completed(_with_flags(config, provenance, flags, source), config)


def grant_trust(repo: Path) -> Grant:
    """Add to the folder's trust each value that needs it. If a value is wrong, nothing is recorded."""
    values, users = read_toml(repo / "resolve.toml"), _users_config()
    providers = known_providers(_beneath(users, values, repo).providers)
    # Set-up and guards apply without trust too, but then with no logins, and beside the detected suite.
    keys = {*SETUP_KEYS, "guards", *trust_in(repo, values).keys}
    for config in (users, _users_config(WORKBENCH_DEFAULTS)):
        keys.update(_under_repository(config, values, Trust(), repo, {})[1].ignored)
    keys.difference_update(NEVER_TRUSTED)
    granted = {key: value for key, value in values.items() if key in keys}
    record_trust(repo, granted)
    touched = (providers[name] for name in granted.get("providers", ()))
    sent = tuple(KeySent(variable=provider.key_env, url=provider.url) for provider in touched if provider.key_env)
    return Grant(settings=granted, keys=sent)


def _users_config(defaults: Mapping[str, Any] | None = None) -> UserConfig:
    path = config_folder() / "config.toml"
    return validated(UserConfig, {**(defaults or {}), **read_toml(path)}, path)


def _under_repository(
    users: UserConfig, values: Mapping[str, Any], trust: Trust, repo: Path, flags: Mapping[str, Any]
) -> tuple[UserConfig, Provenance]:
    """Lay a repository's values over the user's: the trusted ones whole, and the rest as `KEY_RULES` allows."""
    current = users.model_dump(mode="json")
    untrusted, ignored = {}, []
    for key in sorted(values.keys() - trust.keys):
        wanted, rule = _checked(key, values[key], repo)
        allowed = rule(KeyRequest(wanted, current[key], key in users.model_fields_set, {**current, **flags}))
        if allowed != wanted:
            ignored.append(key)
        if allowed != current[key]:
            untrusted[key] = allowed
    config = _beneath(users, {key: values[key] for key in trust.keys} | untrusted, repo)
    return config, Provenance(ignored=tuple(ignored), untrusted=tuple(untrusted), is_trusted=trust.covers_logins)


def _checked(key: str, value: Any, repo: Path) -> tuple[Any, KeyRule]:
    """Return an untrusted value in its JSON form, and its rule. A wrong value that is ignored anyway stops no run."""
    try:
        own = validated(UserConfig, {key: value}, repo / "resolve.toml")
    except UsageError:
        if key == "limits" or KEY_RULES.get(key) is needs_trust:
            return value, needs_trust
        raise
    return own.model_dump(mode="json", exclude_unset=True)[key], KEY_RULES[key]


def _with_flags(config: UserConfig, provenance: Provenance, flags: Mapping[str, Any], source: str) -> Options:
    environment = {"model": model} if (model := os.environ.get("RESOLVE_MODEL", "").strip()) else {}
    files = config.model_dump(exclude_unset=True, include=set(Options.model_fields))
    settled = overlaid(files | environment, flags)
    for key in ADDING_UP:
        if (more := flags.get(key)) is not None and not isinstance(more, str):  # refused, not taken letter by letter
            settled[key] = [*getattr(config, key), *more]
    if settled.get("review_plan"):
        settled["multi_agent"] = True
    if flags.get("detect_guard") is False and "guards" not in flags:
        settled["guards"] = ()
    untrusted = tuple(key for key in provenance.untrusted if key in settled and key not in flags)
    return validated(Options, settled, source).with_provenance(provenance.model_copy(update={"untrusted": untrusted}))


def _completed(options: Options, config: UserConfig) -> Options:
    for key in ("continue_if_passes", "continue_if_fails"):
        if getattr(options, key) not in (None, *options.checks, *options.guards):
            raise UsageError(f"`{key}` names no check or guard", "Give it word for word as a --check or --guard too.")
    if "model" in options.model_fields_set:
        return options
    return options.model_copy(update={"model": default_model(known_providers(config.providers))})


def _beneath(users: UserConfig, values: Mapping[str, Any], repo: Path) -> UserConfig:
    path = repo / "resolve.toml"
    own = validated(UserConfig, values, path)
    merged = _merged(users.model_dump(exclude_unset=True), own.model_dump(exclude_unset=True))
    merged |= {key: (*getattr(users, key), *getattr(own, key)) for key in ADDING_UP if key in merged}
    merged["hooks"] = (*users.hooks, *own.hooks)
    merged["mcp_servers"] = users.mcp_servers | own.mcp_servers  # whole, or the user's headers would follow a new URL
    if own.image and not own.dockerfile:  # The user's Dockerfile would otherwise win.
        merged.pop("dockerfile", None)
    if own.holdout:
        merged["holdout"] = str(repo / os.path.expanduser(own.holdout))
    return validated(UserConfig, merged, path)


def _merged(lower: Mapping[str, Any], upper: Mapping[str, Any]) -> dict[str, Any]:
    """Tables are merged key by key."""
    tables = (key for key in upper if isinstance(upper[key], dict) and isinstance(lower.get(key), dict))
    return {**lower, **upper, **{key: _merged(lower[key], upper[key]) for key in tables}}


def traces_endpoint() -> str:
    """Returns the address that OpenTelemetry's own variables send traces to. It is empty if tracing is off."""

    def setting(name: str) -> str:
        return os.environ.get(f"OTEL_{name}", "").strip()

    if setting("SDK_DISABLED").lower() == "true" or setting("TRACES_EXPORTER").lower() == "none":
        return ""
    return setting("EXPORTER_OTLP_TRACES_ENDPOINT") or setting("EXPORTER_OTLP_ENDPOINT")
