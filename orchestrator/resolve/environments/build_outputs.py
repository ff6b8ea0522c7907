"""Sorts what a set-up wrote into the repository. Nothing that it made from the source may stand in for the source."""

import re
from collections.abc import Collection, Iterable
from pathlib import PurePosixPath

from resolve.languages.registry import INSTALLERS

_KEPT_NAME = re.compile("|".join(pattern for installer in INSTALLERS for pattern in installer.kept_products))
_BUILD_FOLDERS = tuple(name for installer in INSTALLERS for name in installer.build_folders)


def sort_products(found: Iterable[str], source: Collection[str]) -> tuple[list[str], list[str]]:
    """Returns the outermost new paths among the files `found`: those to keep, and those that would go stale."""
    old_folders = {PurePosixPath(), *(folder for path in source for folder in PurePosixPath(path).parents)}
    kept: set[str] = set()
    new: set[str] = set()
    for path in map(PurePosixPath, found):
        outermost = next((folder for folder in reversed(path.parents) if folder not in old_folders), path)
        if str(outermost) in source or outermost in old_folders or re.search(r"[\n\\]", str(outermost)):
            continue
        new.add(str(outermost))
        if _is_dependency(outermost, path, source):
            kept.add(str(outermost))
    return sorted(kept), sorted(path for path in new - kept if PurePosixPath(path).name not in _BUILD_FOLDERS)


def _is_dependency(product: PurePosixPath, file_in_it: PurePosixPath, source: Collection[str]) -> bool:
    if any(installer.hides_source(product, source) for installer in INSTALLERS):
        return False
    if _KEPT_NAME.fullmatch(product.name):
        return True
    holds_packages = any(installer.marks_packages(file_in_it) for installer in INSTALLERS)
    return holds_packages and product.name not in (*_BUILD_FOLDERS, "dist")
