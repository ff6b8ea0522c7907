"""Turns what a step did to the files into events, and reverts a step that the user denied."""

import asyncio

from resolve.core import events
from resolve.core.changes import LeftOut, lost_among
from resolve.core.conversation import Conversation
from resolve.core.ports import CheckpointReader, SandboxCopy
from resolve.core.sizes import MAX_FILE_BYTES, PATCH_QUOTA, format_size
from resolve.core.text import join_names

_LIMITS = f". A file may have {format_size(MAX_FILE_BYTES)}, and a patch may add {PATCH_QUOTA}"
_REMEDY = (
    ". The patch cannot pass while the workspace holds anything that is too large, special or unreadable. "
    "Before you finish, make it fit, or remove it if the change does not need it"
)


async def snapshot_edits(
    sandbox_copy: SandboxCopy, checkpoints: CheckpointReader, conversation: Conversation, written: str | None = None
) -> tuple[list[events.Event], str]:
    """Takes a checkpoint, and returns the events for what has changed since the conversation's last one.

    Also returns a warning for the model about new files that the patch will not hold.
    """
    snapshot = await sandbox_copy.checkpoint(written)
    edits: list[events.Event] = []
    if snapshot.checkpoint != conversation.checkpoint:
        edits += await _checkpoint_events(checkpoints, conversation.checkpoint, snapshot.checkpoint)
    newly_left_out = tuple(file for file in snapshot.left_out if file != conversation.left_out.get(file.path))
    if newly_left_out or snapshot.cleared:
        edits.append(events.FilesLeftOut(files=newly_left_out, cleared=snapshot.cleared))
    return edits, _left_out_warning(newly_left_out)


def _left_out_warning(files: tuple[LeftOut, ...]) -> str:
    unexpected = [f"{file.path} ({file.why})" for file in files if file.why != "cache"]
    if not unexpected:
        return ""
    limits = _LIMITS if any(file.why == "too large" for file in files) else ""
    remedy = _REMEDY if lost_among(files) else ""
    return f"\n[Left out of the patch: {join_names(unexpected)}{limits}{remedy}]"


async def denial_events(checkpoints: CheckpointReader, conversation: Conversation) -> list[events.Event]:
    """Returns the events that follow the user's denial of a step, or none if nothing was denied.

    They restore the files, drop the rest of the reply's calls, and tell the model why.
    """
    if not conversation.denied:
        return []
    request, comment = conversation.denied
    if request.about == "edit":
        label = "reverted the denied change to"
        restored = await _checkpoint_events(checkpoints, conversation.checkpoint, request.before, label)
        subject = "your last change, and the files are as they were before it"
    else:
        restored = []
        subject = f"`{request.command}`"
    output = "Error: This call was not run; see the message below."
    dropped = [events.ToolResult(call_id=call_id, output=output, is_error=True) for call_id in conversation.unanswered]
    advice = f"They say: {comment}" if comment else "Find another way, or end your turn."
    text = f"The user was asked, and denied {subject}. Why they were asked: {' '.join(request.reasons[:10])}\n{advice}"
    return [*restored, *dropped, events.Message(speaker="user", text=text)]


async def _checkpoint_events(checkpoints: CheckpointReader, old: str, new: str, label: str = "") -> list[events.Event]:
    changes = await asyncio.to_thread(checkpoints.changes, old, new)
    edits = (
        events.FileEdit(path=file.path, diff=diff, checkpoint=new, added=file.added, removed=file.removed)
        for file, diff in changes
    )
    return [events.Checkpoint(checkpoint=new, label=label), *edits]
