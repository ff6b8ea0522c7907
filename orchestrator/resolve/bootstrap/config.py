"""Settles a run's options: flag, then environment, the repository's file, the user's file, default."""

import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from pydantic import Field

from resolve.adapters.git.history import committed_file
from resolve.bootstrap.places import config_folder
from resolve.bootstrap.providers import ProviderName, ProviderTable, default_model, known_providers
from resolve.bootstrap.user_files import as_text, parse_toml, read_toml, validated
from resolve.core.errors import UsageError
from resolve.core.limits import Limits
from resolve.core.options import Options
from resolve.core.price import Price


class UserConfig(Options):
    """A repository cannot set these keys: they widen the sandbox, direct an API key or weigh the budget."""

    limits: Limits = Limits()
    providers: dict[ProviderName, ProviderTable] = Field(default_factory=dict)
    prices: dict[str, Price] = Field(default_factory=dict)


def user_config() -> UserConfig:
    path = config_folder() / "config.toml"
    return validated(UserConfig, read_toml(path), path)


def settle_options(repo: Path, flags: Mapping[str, Any], commit: str | None = None) -> Options:
    """With `commit`, the repository's file is read from there: the change that is judged cannot set its own terms."""
    config = user_config()
    users = config.model_dump(exclude_unset=True, include=set(Options.model_fields))
    environment = {"model": model} if (model := os.environ.get("RESOLVE_MODEL", "").strip()) else {}
    layers = [users, _repository_options(repo, commit), environment, dict(flags)]
    settled = {key: value for layer in layers for key, value in layer.items()}
    settled["exclude"] = [each for layer in layers for each in layer.get("exclude", ())]  # none can let a file back in
    if "model" not in settled:
        settled["model"] = default_model(known_providers(config.providers))
    if flags.get("detect_guard") is False and "guards" not in flags:
        settled["guards"] = ()
    return validated(Options, settled, "The command line")


def _repository_options(repo: Path, commit: str | None) -> dict[str, Any]:
    path = repo / "resolve.toml"
    if commit:
        values = parse_toml(as_text(committed_file(repo, commit, path.name) or b"", str(path)), path)
    else:
        values = read_toml(path)
    reserved = UserConfig.model_fields.keys() - Options.model_fields.keys() | {"holdout"}
    if given := sorted(values.keys() & reserved):
        raise UsageError(f"{path}: a repository cannot set `{given[0]}`", "Move it to your own config.toml.")
    return validated(Options, values, path).model_dump(exclude_unset=True)
