"""Finds the data folders that ship with the program."""

from pathlib import Path

_PACKAGE = Path(__file__).resolve().parent.parent


def bundled(name: str) -> Path:
    """A folder of the package's `data`. In a checkout, `roles` and `sandbox-images` lie at the top instead."""
    installed = _PACKAGE / "data" / name
    return installed if installed.is_dir() else _PACKAGE.parent.parent / name
