"""The project that a user means by a folder."""

import os
from pathlib import Path

from resolve.adapters.git.project import project_in
from resolve.core.errors import UsageError
from resolve.core.learning import ProjectIdentity


def project_of(folder: Path) -> ProjectIdentity:
    if not os.path.isdir(folder):
        raise UsageError(f"{folder} is not a folder", "Give the project's folder.")
    return project_in(folder)
