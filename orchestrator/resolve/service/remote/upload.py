"""Packs the user's tree and task into one submission."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from resolve.core import events
from resolve.core.errors import UsageError
from resolve.core.ports import Checkpoints, UsersTree
from resolve.core.sizes import in_units
from resolve.core.submission import MAX_BODY_BYTES, MAX_TASK_CHARACTERS, Submission, Upload
from resolve.service.preparation import read_files


def packed(
    start: events.RunStarted, given: Mapping[str, Any], home: Path, users_tree: UsersTree, checkpoints: Checkpoints
) -> tuple[events.Prepared, bytes]:
    """Gives the base as it was read, and the request's body. `given` are the options to send."""
    if len(start.task) > MAX_TASK_CHARACTERS:
        raise UsageError(f"A server takes a task of {MAX_TASK_CHARACTERS:,} characters at most", "Shorten it.")
    prepared, _ = read_files(start, [home], users_tree, checkpoints)
    holdout = checkpoints.parcel(prepared.holdout) if prepared.holdout else None
    upload = Upload(
        base=checkpoints.base_parcel(), holdout=holdout, left_out=prepared.left_out, project=prepared.project
    )
    if start.provenance and (start.provenance.ignored or start.provenance.untrusted):
        upload = upload.model_copy(update={"provenance": start.provenance})
    _require_fit((len(upload.base) + len(holdout or b"")) * 4 // 3)  # before Base64 makes copies
    submission = Submission(task=start.task, repo=start.repo, upload=upload, **given)
    _require_fit(len(body := submission.model_dump_json(exclude_unset=True).encode()))
    return prepared, body


def _require_fit(size: int) -> None:
    if size > MAX_BODY_BYTES:
        raise UsageError(
            f"A server takes {in_units(MAX_BODY_BYTES)}, and this tree comes to {in_units(size)} when packed",
            "Leave out what the task does not need, with --exclude GLOB or a .gitignore.",
        )
