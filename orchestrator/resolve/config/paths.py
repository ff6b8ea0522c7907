"""Where state and the user's configuration live."""

import os
from pathlib import Path

import platformdirs

from resolve.core.errors import UsageError


def state_folder() -> Path:
    return _chosen_home() or platformdirs.user_data_path("resolve").resolve()


def config_folder() -> Path:
    return _chosen_home() or platformdirs.user_config_path("resolve")


def _chosen_home() -> Path | None:
    chosen = os.environ.get("RESOLVE_HOME")
    return Path(chosen).expanduser().resolve() if chosen else None


_PACKAGE = Path(__file__).resolve().parent.parent


def bundled(name: str) -> Path:
    """A folder of the package's `data`. In a checkout, `roles` and `sandbox-images` lie at the top instead."""
    installed = _PACKAGE / "data" / name
    return installed if installed.is_dir() else _PACKAGE.parent.parent / name


def folder_of(given: str, flag: str = "--repo") -> Path:
    try:
        folder = Path(given).expanduser().resolve(strict=True)
        os.scandir(folder).close()
    except (OSError, RuntimeError) as error:
        why = getattr(error, "strerror", error)
        raise UsageError(f"Cannot use the folder {given}: {why}", f"Check {flag}.") from error
    return folder


def holdout_folder(given: str, repo: Path) -> Path:
    folder = folder_of(given, "--holdout")
    if repo.is_relative_to(folder):
        raise UsageError("The folder of --holdout holds the repository itself", "Keep the hidden tests apart.")
    return folder
