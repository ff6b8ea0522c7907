"""Tells from a project's dependencies which servers it can talk to."""

import posixpath
import re

from resolve.core.files import Files
from resolve.languages.paths import is_manifest
from resolve.languages.project import Project
from resolve.languages.registry import LANGUAGES

_SERVER_NAMES = {"postgresql": "postgres|libpq", "mysql": "mysql|mariadb", "redis": "redis(?!trib)|valkey"}
_LOCK_FILE = re.compile(r".*([.-]lock(\.\w+)?|\.sum)")
_MAX_MANIFESTS = 30


def kinds_with_a_driver(project: Project, files: Files) -> set[str]:
    """Returns the kinds of service for which the project's manifests name a client."""
    beside = (path for path in files.paths_under(project.root) if posixpath.dirname(path) == project.root)
    paths = sorted(path for path in {*beside, *project.inputs} if is_manifest(path) and not _LOCK_FILE.fullmatch(path))
    lines = (line for path in paths[:_MAX_MANIFESTS] for line in files.text(path).split("\n"))
    text = "\n".join(line for line in lines if not line.lstrip().startswith("#") and "// indirect" not in line)
    drivers = [*_SERVER_NAMES.items(), *(each for language in LANGUAGES for each in language.ci_terms.drivers.items())]
    return {kind for kind, driver in drivers if re.search(driver, text, re.IGNORECASE)}
