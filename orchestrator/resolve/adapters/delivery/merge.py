"""Merges one file three ways: its content, its kind and its permissions."""

from dataclasses import dataclass, replace

from resolve.adapters.git.merge import TextConflict, merge_text
from resolve.core.delivery import FileVersion
from resolve.core.text import join_names


@dataclass(frozen=True)
class Conflict:
    reason: str


def merge_versions(
    base: FileVersion | None, users: FileVersion | None, wanted: FileVersion | None
) -> FileVersion | Conflict | None:
    """Returns the user's version with the change from `base` to `wanted` made in it. None means no file."""
    if users == wanted:
        return users
    if not users:
        return Conflict("you deleted it") if base else wanted
    if not base:
        return Conflict("you have a file of that name")
    if not wanted:
        return None if _has_same_content(users, base) else Conflict("you changed it, and it would be deleted")
    if base == wanted:
        return users
    if "link" in (base.kind, users.kind, wanted.kind):
        if _has_same_content(users, base):
            return replace(wanted, owner=users.owner)
        return Conflict("you changed it, and a link cannot be merged")
    content = merge_text(base.content, users.content, wanted.content)
    if isinstance(content, TextConflict):
        return Conflict(_describe_conflict(content))
    if wanted.kind in (base.kind, users.kind):
        return replace(users, content=content)
    return replace(users, content=content, kind=wanted.kind, permissions=_merge_permissions(base, users, wanted))


def _has_same_content(one: FileVersion, other: FileVersion) -> bool:
    return one.content == other.content and (one.kind == "link") == (other.kind == "link")


def _merge_permissions(base: FileVersion, users: FileVersion, wanted: FileVersion) -> int | None:
    """Returns the permissions of a file that becomes executable or ceases to be. Whoever may read it may run it."""
    if users.permissions in (None, base.permissions):
        return wanted.permissions
    assert users.permissions is not None
    if wanted.kind == "executable":
        return users.permissions | 0o100 | (users.permissions & 0o444) >> 2
    return users.permissions & ~0o111


def _describe_conflict(conflict: TextConflict) -> str:
    if not conflict.lines:
        return "you changed it, and a binary file cannot be merged"
    spans = [str(first) if first == last else f"{first}-{last}" for first, last in conflict.lines]
    is_one_line = len(spans) == 1 and spans[0].isdigit()
    return f"line {spans[0]}" if is_one_line else f"lines {join_names(spans)}"
