"""Tells which files pytest takes for tests."""

from __future__ import annotations

import posixpath
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from resolve.core.files import Files

PLAIN_PYTEST = "python3 -m pytest -q"


def is_pytest_file(path: str) -> bool:
    """Tells whether pytest collects the file unless it is told otherwise."""
    name = posixpath.basename(path)
    return name.endswith(".py") and (name.startswith("test_") or name.endswith("_test.py"))


def single_test_modules(files: Files) -> list[str]:
    """Returns the test modules at the top that pytest collects only if it is given their names."""
    return sorted({"test.py", "tests.py"} & files.paths)
