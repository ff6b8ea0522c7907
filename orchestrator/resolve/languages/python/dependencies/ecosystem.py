"""Fetches Python's dependencies as wheels, and compares lock files with their manifests."""

import json
import posixpath
import re
import shlex
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from pathlib import Path

from packaging.requirements import Requirement
from packaging.version import InvalidVersion

from resolve.core.files import Files
from resolve.languages.dependencies import (
    Dependency,
    DependencyChange,
    Ecosystem,
    Fault,
    Fetch,
    RunOffline,
    Usage,
    stale_lock,
)
from resolve.languages.project import Project
from resolve.languages.python.checks.calls import option_values
from resolve.languages.python.dependencies import imports, package
from resolve.languages.python.dependencies.declared import (
    BUILD,
    LISTS,
    LOCK_FILES,
    declared_in,
    lock_stamp,
    locked_versions,
    parse_dependency,
)
from resolve.languages.python.install.description import VARIABLES
from resolve.languages.python.install.folder import PythonFolder, tables_in
from resolve.languages.python.install.indexes import DEFAULT_INDEX_OPTIONS, read_indexes

_FOR_TESTS = re.compile(r"(?i)test|dev|base|common|main")
_SEVERAL_INDEXES = "There are several package indexes, and pip could take a private package's name from a public one."
_INSTALL = f"""[ ! -s {package.WHEELS}/install.txt ] ||
python3 -I -m pip install --no-index --no-deps --find-links {package.WHEELS} -r {package.WHEELS}/install.txt"""


class PythonEcosystem(Ecosystem):
    manifests = rf"pyproject\.toml|setup\.(cfg|py)|Pipfile(\.lock)?|(uv|poetry|pdm)\.lock|{LISTS}"
    dependency_keys = (
        r"(optional-|dev-)?dependencies|dependency-groups|requires|install_requires|options\.extras_require"
    )

    def belongs_to(self, project: Project, path: str) -> bool:
        return project.contains(path) if path.endswith(".txt") else super().belongs_to(project, path)

    def declared(self, files: Files, path: str) -> Iterable[Dependency]:
        return declared_in(files, path)

    def fetch(self, change: DependencyChange, wanted: Sequence[Dependency]) -> Fetch | str:
        folder = PythonFolder(change.base, change.project.root)
        commands = " ".join(step.command for step in change.project.installs)
        words = shlex.split(re.sub(r"\b(PDM_PYPI_URL|PIPENV_PYPI_MIRROR)=", "--index-url ", commands))
        indexes = read_indexes(folder, words, {})
        of_uv = [index for index in tables_in(folder.uv_settings.get("index")) if not index.get("default")]
        has_several = len(set(option_values(words, *DEFAULT_INDEX_OPTIONS))) > 1
        if indexes.extra or of_uv or has_several or folder.uv_settings.get("extra-index-url"):
            return _SEVERAL_INDEXES
        lists = list(_lists(change, wanted, commands))
        program = shlex.quote(Path(__file__).with_name("download.py").read_text())
        lines = [
            f'{{ [ -z "$extra_indexes" ] || {{ echo {shlex.quote("Error: " + _SEVERAL_INDEXES)}; false; }}; }}',
            *(["require_own_index"] if indexes.has_unknown or "require_own_index" in words else []),
            "make_venv_over_image",
            f"python3 -I -c {program} {package.WHEELS} {shlex.join([json.dumps(lists), *indexes.options()])}",
        ]
        return Fetch(" && ".join(lines), _INSTALL if any(each["is_installed"] for each in lists) else "", VARIABLES)

    def stale_locks(self, change: DependencyChange) -> Iterator[Fault]:
        old, new = (PythonFolder(files, change.project.root) for files in (change.base, change.head))
        for lock in (name for name in LOCK_FILES if old.has(name) and new.has(name)):
            was_unmet = {each.name for each in _unmet(old, lock, change.old)}
            stale = [each for each in _unmet(new, lock, change.changed) if each.name not in was_unmet]
            if not stale and (stamp := lock_stamp(new, lock)) and stamp == lock_stamp(old, lock):
                stale = list(_covered(new, lock, change.changed))
            tool = lock.removesuffix(".lock").replace("Pipfile", "pipenv")
            yield from (stale_lock(new.path(lock), each, change.head, f"{tool} lock") for each in stale)

    async def usage(self, change: DependencyChange, paths: Sequence[str], run: RunOffline) -> Usage:
        return await imports.usage(change, paths, run)

    def build_tools(self, change: DependencyChange) -> list[Dependency]:
        manifest = posixpath.join(change.project.root, "pyproject.toml")
        tools = [each for each in change.new if each.group == BUILD and each.path == manifest]
        has_backend = "build-backend" in change.head.text(manifest) and "setuptools" not in {
            each.name for each in tools
        }
        usual = () if has_backend else ("setuptools", "wheel")
        return [*tools, *(parse_dependency(name, manifest, BUILD) for name in usual)]

    async def package_faults(self, change: DependencyChange, paths: Sequence[str], run: RunOffline) -> list[Fault]:
        return await package.package_faults(change, paths, run)


def _lists(change: DependencyChange, wanted: Sequence[Dependency], commands: str) -> Iterator[dict[str, object]]:
    """Yields what `download.py` resolves together. A group that no test needs is only shown to resolve."""
    pins = [each.wanted for each in wanted if each.is_indirect]
    direct, added = [each for each in wanted if not each.is_indirect], {each.name for each in change.added}
    if pins and not direct:
        yield {"wanted": [], "kept": pins, "is_installed": True, "is_apart": False}
    # What the project always needs comes last, so that its versions win.
    for group, path in sorted({(each.group, each.path) for each in direct}, reverse=True):
        own = [each for each in direct if (each.group, each.path) == (group, path)]
        is_used = group != BUILD and bool(
            not group or _FOR_TESTS.search(group) or posixpath.basename(group) in commands
        )
        is_installed = is_used or (group != BUILD and any(each.name in added for each in own))
        beside = [
            each.wanted for each in change.new if each.is_plain and each.path == path and each.group in ("", group)
        ]
        others = [text for text in beside if text not in {each.wanted for each in own}]
        kept = [*others, *pins] if is_installed else []
        yield {
            "wanted": [each.wanted for each in own],
            "kept": kept,
            "is_installed": is_installed,
            "is_apart": group == BUILD,
        }


def _covered(folder: PythonFolder, lock: str, entries: Sequence[Dependency]) -> Iterator[Dependency]:
    """Yields the entries that the lock file must cover."""
    manifest = folder.path("Pipfile" if lock == "Pipfile.lock" else "pyproject.toml")
    for each in entries:
        if each.path == manifest and each.is_plain and each.group != BUILD and not (each.group and lock == "pdm.lock"):
            yield each


def _unmet(folder: PythonFolder, lock: str, entries: Sequence[Dependency]) -> Iterator[Dependency]:
    """Yields the entries that the lock file must cover, and that none of its versions fits."""
    locked = locked_versions(folder, lock)
    for each in _covered(folder, lock, entries):
        requirement = Requirement(each.wanted)
        versions = [str(entry.get("version")) for name, entry in locked if name == each.name]
        with suppress(InvalidVersion):
            if not requirement.marker and not any(requirement.specifier.contains(one, True) for one in versions):
                yield each
