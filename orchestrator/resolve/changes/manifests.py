"""Tells whether a change to a manifest changes what is installed, or leaves it unreadable."""

import posixpath
from collections.abc import Iterable, Iterator

from resolve.core.changes import FileChange
from resolve.core.files import Files
from resolve.languages.paths import is_manifest, is_test
from resolve.languages.registry import manifest_of

_TEST_PROJECT_FOLDERS = ("test", "tests", "e2e")


def changes_dependencies(file: FileChange, old: str | None, new: str | None) -> bool:
    """Tells whether the change may alter what is installed. A manifest whose text is None may hide anything."""
    manifest = manifest_of(file.path)
    if file.old_path or not (manifest and manifest.is_mixed):
        return is_manifest(file.path) or is_manifest(file.old_path or file.path)
    old = "" if file.change == "added" else old
    new = "" if file.change == "deleted" else new
    if old is None or new is None:
        return True
    before = manifest.dependencies(old)
    return before is None or before != manifest.dependencies(new)


def broken_manifests(base: Files, head: Files, changed: Iterable[str]) -> Iterator[str]:
    """Yields a sentence for each manifest that no installer could read now. No check shows it: nothing is installed.

    A new one in a folder may be a template, and is left alone.
    """
    for path in changed:
        manifest = manifest_of(path)
        if not manifest or is_fixture(path) or path not in head.paths:
            continue
        must_parse = not manifest.syntax_error(base.text(path)) if path in base.paths else "/" not in path
        error = manifest.syntax_error(head.text(path)) if must_parse else None
        if error:
            yield f"{path} cannot be parsed: {error}."


def is_fixture(path: str) -> bool:
    """Tells whether tests read the manifest as data. One right in the tests' folder says what they need."""
    folder = posixpath.dirname(path)
    return folder not in _TEST_PROJECT_FOLDERS and is_test(posixpath.join(folder, "file"))
