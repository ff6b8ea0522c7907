"""Lists the files on the user's disk that a run does not take, because git ignores them or they hold credentials."""

import os
from collections.abc import Callable, Collection
from itertools import count
from pathlib import Path

from resolve.adapters.git.command import Git
from resolve.adapters.git.ignore import CACHE_MARKERS, is_cache
from resolve.adapters.git.untrusted_tree import FileListing, walk
from resolve.adapters.git.user_tree import SourceTree, git_dirs, prefixes_within
from resolve.core.text import decode_escaped


def list_ignored(
    root: Path, scratch: Git, outside: Collection[Path], is_wanted: Callable[[str], object], max_entries: int | None
) -> FileListing:
    """Lists those of the files that are wanted. It enters no cache, and looks at no more than `max_entries` names."""
    taken = SourceTree(root, scratch).listing(outside).files
    skipped = prefixes_within(root, [*(folder.resolve() for folder in outside), *git_dirs(Git.users(root))])
    seen = count()

    def decide(path: bytes, is_folder: bool) -> bool:
        if path in taken or (max_entries and next(seen) >= max_entries) or is_cache(path, is_folder):
            return False
        if not is_folder:
            return bool(is_wanted(decode_escaped(path)))
        markers = (os.path.join(bytes(root), path, marker) for marker in CACHE_MARKERS)
        return not (path + b"/").startswith(skipped) and not any(map(os.path.lexists, markers))

    return walk(root, decide)
