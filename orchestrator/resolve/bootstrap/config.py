"""Settles a run's options: flag, then environment, the repository's file, the user's file, default."""

import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from resolve.bootstrap.places import config_folder
from resolve.bootstrap.user_files import read_toml, validated
from resolve.core.errors import UsageError
from resolve.core.limits import Limits
from resolve.core.options import Options


class UserConfig(Options):
    """The keys beyond a run's options widen the sandbox, so a repository cannot set them."""

    limits: Limits = Limits()


def user_config() -> UserConfig:
    path = config_folder() / "config.toml"
    return validated(UserConfig, read_toml(path), path)


def settle_options(repo: Path, flags: Mapping[str, Any]) -> Options:
    users = user_config().model_dump(exclude_unset=True, include=set(Options.model_fields))
    environment = {"model": model} if (model := os.environ.get("RESOLVE_MODEL", "").strip()) else {}
    settled = users | _repository_options(repo / "resolve.toml") | environment | dict(flags)
    return validated(Options, settled, "The command line")


def _repository_options(path: Path) -> dict[str, Any]:
    values = read_toml(path)
    if reserved := sorted(values.keys() & (UserConfig.model_fields.keys() - Options.model_fields.keys())):
        raise UsageError(f"{path}: a repository cannot set `{reserved[0]}`", "Move it to your own config.toml.")
    return validated(Options, values, path).model_dump(exclude_unset=True)
