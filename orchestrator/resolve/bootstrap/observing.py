"""Who hears of a run beside its watcher: a collector of traces, and the user's hooks."""

import os
from pathlib import Path

from resolve.config.load import UserConfig
from resolve.config.paths import config_folder
from resolve.config.secrets import secret_variables
from resolve.core.journal import Observer
from resolve.core.masking import is_distinctive


def observers(config: UserConfig) -> list[Observer]:
    """New ones, for one part of one run. What is not asked for is not imported."""
    found: list[Observer] = []
    if endpoint := _traces_endpoint():
        from resolve.adapters.traces import Traces

        found.append(Traces(endpoint))
    if config.hooks:
        from resolve.adapters.hooks import Hooks

        # Not the repository: after `--apply`, a relative name there could be a file that a model wrote.
        folder = config_folder() if config_folder().is_dir() else Path("/")
        found.append(Hooks(config.hooks, folder, _secret_variables(config)))
    return found


def _traces_endpoint() -> str:
    def setting(name: str) -> str:
        return os.environ.get(f"OTEL_{name}", "").strip()

    if setting("SDK_DISABLED").lower() == "true" or setting("TRACES_EXPORTER").lower() == "none":
        return ""
    return setting("EXPORTER_OTLP_TRACES_ENDPOINT") or setting("EXPORTER_OTLP_ENDPOINT")


def _secret_variables(config: UserConfig) -> set[str]:
    """Those that name a key, and any other that holds a copy of one."""
    names = secret_variables(config)
    keys = {os.environ.get(name, "").strip() for name in names}
    copies = (name for name, value in os.environ.items() if value.strip() in keys and is_distinctive(value.strip()))
    return {"RESOLVE_DATABASE_URL", *names, *copies}
