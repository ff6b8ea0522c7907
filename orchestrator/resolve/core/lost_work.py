"""Finds the work that a checkpoint cannot hold. Unlike a cache or an ignored file, nobody chose to leave it out."""

from collections.abc import Iterable, Sequence

from resolve.core.changes import LeftOut
from resolve.core.evidence import GateResult
from resolve.core.text import join_names

LOST_REASONS = ("too large", "special file", "unreadable", "not checked out")


def lost_among(left_out: Iterable[LeftOut]) -> tuple[LeftOut, ...]:
    return tuple(file for file in dict.fromkeys(left_out) if file.why in LOST_REASONS)


def covers(file: LeftOut, path: str) -> bool:
    """Tells whether `path` is that file, or lies in that folder."""
    return f"{path}/".startswith(file.path.removesuffix("/") + "/")


def describe_lost(lost: Sequence[LeftOut]) -> str:
    return join_names([f"{file.path} ({file.why})" for file in lost])


def with_lost_work(result: GateResult, left_out: Iterable[LeftOut]) -> GateResult:
    """Lowers a success to `unverified` if some of the work is not in the patch, and names that work."""
    lost = lost_among(left_out)
    if not lost:
        return result
    reason = f"The patch lacks part of the work, and the checks ran without it: {describe_lost(lost)}."
    verdict = "unverified" if result.verdict in ("pass", "answered") else result.verdict
    return result.model_copy(update={"verdict": verdict, "reasons": (reason, *result.reasons)})
