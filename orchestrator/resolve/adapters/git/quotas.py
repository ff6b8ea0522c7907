"""Holds a listing to the limits on size, before any of it is copied."""

from collections import defaultdict
from collections.abc import Collection, Mapping

from resolve.adapters.git.trees import Tree
from resolve.adapters.git.walk import Listing
from resolve.core.errors import UsageError
from resolve.core.sizes import ADDED_BY_A_PATCH, MAX_FILE_BYTES, REPOSITORY, Quota, in_units
from resolve.core.text import decode_escaped, join_names, pluralize

_REMEDY = "Leave out what the task does not need, with --exclude GLOB or a .gitignore."


def refuse_oversized(listing: Listing) -> None:
    if huge := sorted(listing.oversized.items(), key=lambda each: -each[1]):
        named = join_names([f"{decode_escaped(path)} ({in_units(size)})" for path, size in huge])
        raise UsageError(f"A file may have {in_units(MAX_FILE_BYTES)}, and these have more: {named}", _REMEDY)
    if _share(REPOSITORY, sizes := listing.files) > 1:
        parts = _largest_first(REPOSITORY, sizes, ())[:5]
        named = ", ".join(f"{decode_escaped(name)} ({_amount(files)})" for name, files in parts)
        raise UsageError(
            f"A repository may have {REPOSITORY}, and this has {_amount(sizes)}. The largest parts: {named}", _REMEDY
        )


def excess(added: Mapping[bytes, int], stored: Tree) -> dict[bytes, Collection[bytes]]:
    """The largest new folders and files, each with its files, without which `added` fits. What is `stored` stays."""
    count, size = len(added), sum(added.values())
    parts: dict[bytes, Collection[bytes]] = {}
    if ADDED_BY_A_PATCH.share(count, size) <= 1:
        return parts
    fresh = {path: added[path] for path in added if not stored.get(path)}
    for name, files in _largest_first(ADDED_BY_A_PATCH, fresh, stored.folders):
        parts[name], count, size = files, count - len(files), size - sum(files.values())
        if ADDED_BY_A_PATCH.share(count, size) <= 1:
            break
    return parts


def _largest_first(
    quota: Quota, sizes: Mapping[bytes, int], opened: Collection[bytes]
) -> list[tuple[bytes, dict[bytes, int]]]:
    """Files are grouped by their outermost folder that is not one of `opened`."""
    parts: dict[bytes, dict[bytes, int]] = defaultdict(dict)
    for path, size in sizes.items():
        end = path.find(b"/")
        while end >= 0 and path[:end] in opened:
            end = path.find(b"/", end + 1)
        parts[path[: end + 1] or path][path] = size
    return sorted(parts.items(), key=lambda part: (-_share(quota, part[1]), part[0]))


def _share(quota: Quota, sizes: Mapping[bytes, int]) -> float:
    return quota.share(len(sizes), sum(sizes.values()))


def _amount(sizes: Mapping[bytes, int]) -> str:
    return f"{pluralize(len(sizes), 'file')}, {in_units(sum(sizes.values()))}"
