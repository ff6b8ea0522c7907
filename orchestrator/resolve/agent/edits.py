"""Turns what a step did to the files into events."""

import asyncio

from resolve.core import events
from resolve.core.conversation import Conversation
from resolve.core.lost_work import lost_among
from resolve.core.ports import Checkpoints, SandboxCopy
from resolve.core.sizes import ADDED_BY_A_PATCH, MAX_FILE_BYTES, in_units
from resolve.core.text import join_names

_LIMITS = f". A file may have {in_units(MAX_FILE_BYTES)}, and a patch may add {ADDED_BY_A_PATCH}"
_REMEDY = (
    ". The patch cannot pass while the workspace holds anything that is too large, special or unreadable. "
    "Before you finish, make it fit, or remove it if the change does not need it"
)


async def record_edits(
    workspace: SandboxCopy, checkpoints: Checkpoints, conversation: Conversation, written: str | None = None
) -> tuple[list[events.Event], str]:
    """The events, and a warning for the model about new files that the patch will not hold."""
    snapshot = await workspace.checkpoint(written)
    facts: list[events.Event] = []
    if snapshot.checkpoint != conversation.checkpoint:
        facts += await _moved(checkpoints, conversation.checkpoint, snapshot.checkpoint)
    fresh = tuple(each for each in snapshot.left_out if each != conversation.left_out.get(each.path))
    if fresh or snapshot.cleared:
        facts.append(events.FilesLeftOut(files=fresh, cleared=snapshot.cleared))
    surprising = [f"{each.path} ({each.why})" for each in fresh if each.why != "cache"]
    limits = _LIMITS if any(each.why == "too large" for each in fresh) else ""
    remedy = _REMEDY if lost_among(fresh) else ""
    return facts, f"\n[Left out of the patch: {join_names(surprising)}{limits}{remedy}]" if surprising else ""


async def denial(checkpoints: Checkpoints, conversation: Conversation) -> list[events.Event]:
    """Restores the files, drops the rest of the reply's calls, and tells the model why."""
    if not conversation.denied:
        return []
    request, comment = conversation.denied
    is_edit = request.about == "edit"
    restored = (
        await _moved(checkpoints, conversation.checkpoint, request.before, "a denial restored") if is_edit else []
    )
    dropped = "Error: This call was not run; see the message below."
    unrun = [events.ToolResult(call_id=each, output=dropped, is_error=True) for each in conversation.unanswered]
    what = "your last change, and the files are as they were before it" if is_edit else f"`{request.command}`"
    words = f"They say: {comment}" if comment else "Find another way, or end your turn."
    told = f"The user was asked, and denied {what}. Why they were asked: {' '.join(request.reasons[:10])}\n{words}"
    return [*restored, *unrun, events.Message(speaker="user", text=told)]


async def _moved(checkpoints: Checkpoints, old: str, new: str, label: str = "") -> list[events.Event]:
    changes = await asyncio.to_thread(checkpoints.changes, old, new)
    edits = (
        events.FileEdit(path=file.path, diff=diff, checkpoint=new, added=file.added, removed=file.removed)
        for file, diff in changes
    )
    return [events.Checkpoint(checkpoint=new, label=label), *edits]
