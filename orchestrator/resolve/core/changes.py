"""Describes how two checkpoints differ, and which files they leave out."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Literal

from resolve.core.enums import Risk
from resolve.core.record import Record
from resolve.core.text import join_names

Change = Literal["added", "modified", "deleted", "renamed"]
Reason = Literal[
    "cache", "ignored", "credential", "excluded", "too large", "special file", "unreadable", "not checked out"
]


class FileChange(Record):
    """A changed file. Only the risk analyzer can rate its `risk` as low, and `concerns` say why it is higher.

    It is `collateral` if a plan named files, but not this one.
    """

    path: str
    added: int
    removed: int
    risk: Risk = "low"
    change: Change
    old_path: str | None = None
    binary: bool = False
    concerns: tuple[str, ...] = ()
    importers: int = 0
    collateral: bool = False


class LeftOut(Record):
    """A file or folder that is in no checkpoint, and so in no patch."""

    path: str
    why: Reason


@dataclass(frozen=True, slots=True)
class Snapshot:
    """The result of taking a checkpoint. The id names the content, so equal trees have equal ids.

    `cleared` holds paths that the previous snapshot left out, and that have since been removed or made to fit.
    """

    checkpoint: str
    left_out: tuple[LeftOut, ...] = ()
    cleared: tuple[str, ...] = ()


LOST_REASONS = ("too large", "special file", "unreadable", "not checked out")


def lost_among(left_out: Iterable[LeftOut]) -> tuple[LeftOut, ...]:
    return tuple(file for file in dict.fromkeys(left_out) if file.why in LOST_REASONS)


def covers(file: LeftOut, path: str) -> bool:
    """Tells whether `path` is that file, or lies in that folder."""
    return f"{path}/".startswith(file.path.removesuffix("/") + "/")


def describe_lost(lost: Sequence[LeftOut]) -> str:
    return join_names([f"{file.path} ({file.why})" for file in lost])
