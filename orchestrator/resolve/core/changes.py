"""How two checkpoints differ."""

from dataclasses import dataclass
from typing import Literal

from resolve.core.enums import Risk
from resolve.core.record import Record

Change = Literal["added", "modified", "deleted", "renamed"]
Reason = Literal[
    "cache", "ignored", "credential", "excluded", "too large", "special file", "unreadable", "not checked out"
]


class FileChange(Record):
    """A changed file. Only the compass can rate its `risk` low; `concerns` say why it is higher.

    It is `collateral` if a plan named files, and not this one.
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
    """A checkpoint's id names its content: equal trees have equal ids.

    `cleared` are paths that the workspace's last snapshot could not keep, and that were since removed or made to fit.
    """

    checkpoint: str
    left_out: tuple[LeftOut, ...] = ()
    cleared: tuple[str, ...] = ()
