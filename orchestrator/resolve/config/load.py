"""Loads the configuration and resolves a run's options.

A flag comes first, then the environment, the repository's file, the user's file, and the default.
"""

import os
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any, Self

from pydantic import Field

from resolve.config.files import decode_text, parse_toml, read_toml, validate
from resolve.config.mcp_json import find_mcp_json
from resolve.config.mcp_json_trust import McpJsonGrant, trust_mcp_json, trusted_servers
from resolve.config.pasted_settings import refuse_pasted_settings
from resolve.config.paths import config_folder
from resolve.config.providers import ProviderName, ProviderTable, default_model, known_providers
from resolve.config.trust import Trust, load_trust, save_trust
from resolve.config.trust_rules import KEY_RULES, KeyRequest, KeyRule, needs_trust
from resolve.core.config_tables import Hook, Limits, Price
from resolve.core.enums import PullPolicy
from resolve.core.errors import UsageError
from resolve.core.mcp_settings import McpServer, ServerName
from resolve.core.option_table import OPTIONS
from resolve.core.options import ADDITIVE_KEYS, MCP_JSON, NEVER_TRUSTED, SETUP_KEYS, Options, Provenance, overlay
from resolve.core.record import Record
from resolve.core.server_settings import ServerSettings

COMMAND_LINE = "The command line"
WORKBENCH_DEFAULTS = {"ask": "medium"}


class UserConfig(Options):
    """Every key of a configuration file. Each needs a row in the option table."""

    limits: Limits = Limits()
    pull: PullPolicy = "missing"
    hooks: tuple[Hook, ...] = ()
    toolchains: tuple[str, ...] = ()
    providers: dict[ProviderName, ProviderTable] = Field(default_factory=dict)
    mcp_servers: dict[ServerName, McpServer] = Field(default_factory=dict)
    prices: dict[str, Price] = Field(default_factory=dict)
    server: ServerSettings = ServerSettings()


class KeyDestination(Record):
    """The address that the API key in a variable is sent to."""

    variable: str
    url: str


class TrustGrant(Record):
    """What trust lets a repository set, and where keys go as a result."""

    settings: dict[str, Any] = Field(default_factory=dict)
    keys: tuple[KeyDestination, ...] = ()
    mcp_json: McpJsonGrant | None = None


@dataclass(frozen=True)
class Configuration:
    """The user's `config.toml` and a repository's `resolve.toml` and `.mcp.json`, each read once."""

    user_config: UserConfig
    repo: Path = Path()
    repo_values: Mapping[str, Any] = field(default_factory=dict)
    trust: Trust | None = None  # None if there is no repository.
    declared_servers: Mapping[str, McpServer] | None = field(default_factory=dict)  # None if they are not trusted.

    @classmethod
    def load(
        cls, repo: Path | None = None, *, committed: bytes | None = None, defaults: Mapping[str, Any] | None = None
    ) -> Self:
        """Reads the files. `defaults` lie beneath the user's.

        `committed` is a commit's `resolve.toml`. With it, neither of the repository's files is read from the disk.
        """
        user_config = _load_user_config(defaults)
        if repo is None:
            return cls(user_config)
        path = repo / "resolve.toml"
        values = read_toml(path) if committed is None else parse_toml(decode_text(committed, str(path)), path)
        servers = trusted_servers(repo) if committed is None else {}
        return cls(user_config, repo, values, load_trust(repo, values), servers)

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
        return _finish_options(_apply_flags(config, provenance, flags, source), config)

    def given_options(self, flags: Mapping[str, Any], source: str = COMMAND_LINE) -> Options:
        """Returns the options with only those fields set that someone has set, and so with no default model."""
        return _apply_flags(*self._combine(flags), flags, source)

    @cached_property
    def _without_flags(self) -> tuple[UserConfig, Provenance]:
        return self._combine({})

    def _combine(self, flags: Mapping[str, Any]) -> tuple[UserConfig, Provenance]:
        if self.trust is None:
            return self.user_config, Provenance()
        config, provenance = _apply_repo_values(self.user_config, self.repo_values, self.trust, self.repo, flags)
        if self.declared_servers is None:
            return config, provenance.model_copy(update={"ignored": (*provenance.ignored, MCP_JSON)})
        return config.model_copy(update={"mcp_servers": {**self.declared_servers, **config.mcp_servers}}), provenance


def load_config(repo: Path | None = None) -> UserConfig:
    """Returns the user's settings, overridden by as many of the repository's as may be obeyed."""
    return Configuration.load(repo).settings


def resolve_options(repo: Path | None, flags: Mapping[str, Any], source: str = COMMAND_LINE) -> Options:
    return Configuration.load(repo).options(flags, source)


def resolve_upload_options(given: Mapping[str, Any], sent: Provenance, source: str) -> Options:
    """Returns the options of an uploaded tree. What its untrusted file set must not loosen this server's settings."""
    values = {key: value for key, value in given.items() if key in sent.untrusted and key not in ADDITIVE_KEYS}
    flags = {key: value for key, value in given.items() if key not in values}
    config, provenance = _apply_repo_values(_load_user_config(), values, Trust(), Path(), flags)
    ignored = {*provenance.ignored, *{*KEY_RULES, MCP_JSON}.intersection(sent.ignored)}
    provenance = provenance.model_copy(update={"ignored": tuple(sorted(ignored))})
    return _finish_options(_apply_flags(config, provenance, flags, source), config)


def grant_trust(repo: Path) -> TrustGrant:
    """Trusts the folder's `.mcp.json`, and each value of its `resolve.toml` that needs it.

    If one of those values is wrong, nothing is recorded.
    """
    values = read_toml(repo / "resolve.toml")
    user_config = _load_user_config()
    providers = known_providers(_merge_configs(user_config, values, repo).providers)
    # Set-up and guards apply without trust too, but then with no logins, and beside the detected suite.
    keys = {*SETUP_KEYS, "guards", *load_trust(repo, values).keys}
    for config in (user_config, _load_user_config(WORKBENCH_DEFAULTS)):
        _, provenance = _apply_repo_values(config, values, Trust(), repo, {})
        keys.update(provenance.ignored)
    keys.difference_update(NEVER_TRUSTED)
    granted = {key: value for key, value in values.items() if key in keys}
    save_trust(repo, granted)
    granted_providers = (providers[name] for name in granted.get("providers", ()))
    sent = tuple(
        KeyDestination(variable=provider.key_env, url=provider.url)
        for provider in granted_providers
        if provider.key_env
    )
    return TrustGrant(settings=granted, keys=sent, mcp_json=trust_mcp_json(repo))


def revoke_trust(repo: Path) -> None:
    for subject in (repo, repo / MCP_JSON, find_mcp_json(repo)):
        if subject:
            save_trust(subject, None)


def validate_settings(values: Mapping[str, Any], source: object) -> UserConfig:
    """Returns the values of a configuration file, or raises a `UsageError` that names `source`."""
    refuse_pasted_settings(values, source)
    return validate(UserConfig, values, source)


def _load_user_config(defaults: Mapping[str, Any] | None = None) -> UserConfig:
    path = config_folder() / "config.toml"
    return validate_settings({**(defaults or {}), **read_toml(path)}, path)


def _apply_repo_values(
    user_config: UserConfig, values: Mapping[str, Any], trust: Trust, repo: Path, flags: Mapping[str, Any]
) -> tuple[UserConfig, Provenance]:
    """Lays a repository's values over the user's: the trusted ones whole, and the rest as `KEY_RULES` allows."""
    current = user_config.model_dump(mode="json")
    untrusted, ignored = {}, []
    for key in sorted(values.keys() - trust.keys):
        wanted, rule = _parse_untrusted(key, values[key], repo)
        allowed = rule(KeyRequest(wanted, current[key], key in user_config.model_fields_set, {**current, **flags}))
        if allowed != wanted:
            ignored.append(key)
        if allowed != current[key]:
            untrusted[key] = allowed
    config = _merge_configs(user_config, {key: values[key] for key in trust.keys} | untrusted, repo)
    return config, Provenance(ignored=tuple(ignored), untrusted=tuple(untrusted), is_trusted=trust.covers_logins)


def _parse_untrusted(key: str, value: Any, repo: Path) -> tuple[Any, KeyRule]:
    """Returns an untrusted value as JSON, and its rule. An invalid value that is ignored anyway stops no run."""
    try:
        repo_config = validate_settings({key: value}, repo / "resolve.toml")
    except UsageError:
        if key == "limits" or KEY_RULES.get(key) is needs_trust:
            return value, needs_trust
        raise
    return repo_config.model_dump(mode="json", exclude_unset=True)[key], KEY_RULES[key]


def _apply_flags(config: UserConfig, provenance: Provenance, flags: Mapping[str, Any], source: str) -> Options:
    """Lays the environment and then the flags over the files' settings."""
    model = os.environ.get("RESOLVE_MODEL", "").strip()
    environment = {"model": model} if model else {}
    refuse_pasted_settings(environment, "RESOLVE_MODEL")
    refuse_pasted_settings(flags, source)
    files = config.model_dump(exclude_unset=True, include=set(Options.model_fields))
    values = overlay(files | environment, flags)
    for key in ADDITIVE_KEYS:
        more = flags.get(key)
        if more is not None and not isinstance(more, str):  # A string is refused below, not taken letter by letter.
            values[key] = [*getattr(config, key), *more]
    if values.get("review_plan"):
        values["multi_agent"] = True
    if flags.get("detect_guard") is False and "guards" not in flags:
        values["guards"] = ()
    untrusted = tuple(key for key in provenance.untrusted if key in values and key not in flags)
    return validate(Options, values, source).with_provenance(provenance.model_copy(update={"untrusted": untrusted}))


def _finish_options(options: Options, config: UserConfig) -> Options:
    """Checks the options that refer to others, and fills in the default model."""
    for key in ("continue_if_passes", "continue_if_fails"):
        if getattr(options, key) not in (None, *options.checks, *options.guards):
            raise UsageError(f"`{key}` names no check or guard", "Give the same command as a --check or --guard too.")
    if "model" in options.model_fields_set:
        return options
    return options.model_copy(update={"model": default_model(known_providers(config.providers))})


def _merge_configs(user_config: UserConfig, values: Mapping[str, Any], repo: Path) -> UserConfig:
    """Lays values of a repository's file over the user's settings, with no regard to trust."""
    path = repo / "resolve.toml"
    repo_config = validate_settings(values, path)
    merged = _merge_tables(user_config.model_dump(exclude_unset=True), repo_config.model_dump(exclude_unset=True))
    for key in merged:
        if OPTIONS[key].adds_up:
            merged[key] = (*getattr(user_config, key), *getattr(repo_config, key))
    # A server is replaced whole, or the user's headers would be sent to the repository's URL.
    merged["mcp_servers"] = user_config.mcp_servers | repo_config.mcp_servers
    if repo_config.image and not repo_config.dockerfile:  # The user's Dockerfile would otherwise win.
        merged.pop("dockerfile", None)
    if repo_config.holdout:
        merged["holdout"] = str(repo / os.path.expanduser(repo_config.holdout))
    return validate(UserConfig, merged, path)


def _merge_tables(lower: Mapping[str, Any], upper: Mapping[str, Any]) -> dict[str, Any]:
    """Lays `upper` over `lower`. A table that both have is merged key by key."""
    tables = (key for key in upper if isinstance(upper[key], dict) and isinstance(lower.get(key), dict))
    return {**lower, **upper, **{key: _merge_tables(lower[key], upper[key]) for key in tables}}


def traces_endpoint() -> str:
    """Returns the address that OpenTelemetry's own variables send traces to. It is empty if tracing is off."""

    def setting(name: str) -> str:
        return os.environ.get(f"OTEL_{name}", "").strip()

    if setting("SDK_DISABLED").lower() == "true" or setting("TRACES_EXPORTER").lower() == "none":
        return ""
    return setting("EXPORTER_OTLP_TRACES_ENDPOINT") or setting("EXPORTER_OTLP_ENDPOINT")
