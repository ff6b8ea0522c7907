"""Finds the folders of state, configuration and bundled data, and checks the folders that a user names."""

import os
from pathlib import Path

import platformdirs

from resolve.core.errors import UsageError

_PACKAGE = Path(__file__).resolve().parent.parent


def state_folder() -> Path:
    return _home_from_environment() or platformdirs.user_data_path("resolve").resolve()


def config_folder() -> Path:
    return _home_from_environment() or platformdirs.user_config_path("resolve")


def _home_from_environment() -> Path | None:
    home = os.environ.get("RESOLVE_HOME")
    return Path(home).expanduser().resolve() if home else None


def bundled(name: str) -> Path:
    """Returns a folder of the package's `data`. In a checkout, `roles` and `sandbox-images` are at the top."""
    installed = _PACKAGE / "data" / name
    return installed if installed.is_dir() else _PACKAGE.parent.parent / name


def existing_folder(given: str, flag: str = "--repo") -> Path:
    """Returns the real path of a folder that can be read. An error names the `flag` that gave it."""
    try:
        folder = Path(given).expanduser().resolve(strict=True)
        os.scandir(folder).close()
    except (OSError, RuntimeError) as error:
        reason = getattr(error, "strerror", error)
        raise UsageError(f"Cannot use the folder {given}: {reason}", f"Check {flag}.") from error
    return folder


def repository_around(folder: Path) -> Path | None:
    """Returns the root of the git repository that a folder is in, without running git."""
    return next((place for place in (folder, *folder.parents) if os.path.lexists(place / ".git")), None)


def holdout_folder(given: str, repo: Path) -> Path:
    """Returns the real path of the folder of held-out tests, which must not contain the repository."""
    folder = existing_folder(given, "--holdout")
    if repo.is_relative_to(folder):
        raise UsageError(
            "The folder of --holdout holds the repository itself", "Move the held-out tests to a folder of their own."
        )
    return folder
