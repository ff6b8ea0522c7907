"""Where state and the user's configuration live."""

import os
from pathlib import Path

import platformdirs


def state_folder() -> Path:
    return _chosen_home() or platformdirs.user_data_path("resolve").resolve()


def config_folder() -> Path:
    return _chosen_home() or platformdirs.user_config_path("resolve")


def _chosen_home() -> Path | None:
    chosen = os.environ.get("RESOLVE_HOME")
    return Path(chosen).expanduser().resolve() if chosen else None
