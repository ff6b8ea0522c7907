"""Applies a chat's edits and undoes them, on the user's files or in a workspace."""

import re
from dataclasses import dataclass
from pathlib import Path

from resolve.chat.records import Chat, Edit
from resolve.chat.subjects import Subjects, scratch
from resolve.chat.tree import Tree
from resolve.cleanup.erase import chat_lock
from resolve.core.delivery import FileUpdate, FileVersion
from resolve.core.errors import ConflictError
from resolve.core.masking import MASK, unmasked
from resolve.core.text import encode_escaped
from resolve.delivery.job import UNDO_REMEDY, DeliveryJob, refusals_as_conflicts
from resolve.delivery.log import DeliveryRecord, has_contents, load_contents, store_contents
from resolve.runs.store import Runs


@dataclass(frozen=True)
class ChatEdits:
    """For the holder of the thread `chat`."""

    runs: Runs
    subjects: Subjects
    chat: Chat

    def remember(self, edit: Edit, tree: Tree) -> None:
        """Store the whole file as the edit found it in `tree`, so that the edit can be merged with later changes."""
        if not self.chat.subject.workspace and not has_contents(self.runs.record_store, edit.id):
            store_contents(self.runs.record_store, edit.id, _updates(edit, tree, backwards=False))

    def is_on_files(self, edit: Edit) -> bool:
        """After a crash, this may be so although the edit's own state does not say it yet."""
        return self._delivery_of(edit) is not None

    def apply(self, edit: Edit) -> None:
        self._change(edit, backwards=False)

    def undo(self, edit: Edit) -> None:
        self._change(edit, backwards=True)

    def _change(self, edit: Edit, backwards: bool) -> None:
        subject = self.chat.subject
        with scratch(self.runs) as key:
            tree = self.subjects.tree(subject, self.subjects.options(subject, {}), key)
            if edit.path not in tree.paths and not (backwards and self.is_on_files(edit)):
                raise ConflictError(f"{edit.path} is gone, ignored or excluded, so it was not touched")
            if not subject.workspace:
                self._deliver(edit, tree, backwards)
            elif (text := _rewritten(edit, tree, backwards)) is not None:
                self.subjects.workspaces.edit_by_hand(
                    subject.workspace, edit.path, tree.digest(edit.path), text.encode()
                )

    def _deliver(self, edit: Edit, tree: Tree, backwards: bool) -> None:
        folder, action = Path(self.chat.subject.repo), f"{'undo' if backwards else 'apply'} of the edit {edit.id}"
        with (
            refusals_as_conflicts(),
            self.runs.deliveries.job(chat_lock(self.chat.id), action, [folder], backwards) as job,
        ):
            if delivery := self._delivery_of(edit):
                job.revert(delivery)
            if backwards:
                if not delivery:  # release 0.1.0 applied it, or it came off just before a crash
                    job.plan(folder).apply(_updates(edit, tree, backwards=True))
                job.commit(UNDO_REMEDY)
            else:
                self._put_on(job, folder, edit, tree)

    def _put_on(self, job: DeliveryJob, folder: Path, edit: Edit, tree: Tree) -> None:
        is_stored = has_contents(self.runs.record_store, edit.id)
        updates = load_contents(self.runs.record_store, edit.id) if is_stored else _updates(edit, tree, backwards=False)
        job.record(folder, job.plan(folder).apply(updates))
        job.commit("Ask again.", {"edit": edit.id})

    def _delivery_of(self, edit: Edit) -> DeliveryRecord | None:
        deliveries = self.runs.deliveries.log(chat_lock(self.chat.id)).deliveries
        return next((delivery for delivery in deliveries if delivery.details["edit"] == edit.id), None)


def _updates(edit: Edit, tree: Tree, backwards: bool) -> list[FileUpdate]:
    """The edit as whole versions. The file in `tree` must be just as the edit found it, or left it."""
    if (text := _rewritten(edit, tree, backwards)) is None:
        return []
    before, after = (FileVersion("file", version.encode()) for version in (tree.text(edit.path), text))
    return [FileUpdate(path := encode_escaped(edit.path), path, before, after)]


def _rewritten(edit: Edit, tree: Tree, backwards: bool) -> str | None:
    """The file's text with the edit made, or taken back. None if it is so already."""
    had, wanted = (edit.new, edit.old) if backwards else (edit.old, edit.new)
    digest, goal = (edit.after, edit.before) if backwards else (edit.before, edit.after)
    if (now := tree.digest(edit.path)) == goal:
        return None
    if now != digest:
        since, remedy = ("applied", "Take your own changes back first.") if backwards else ("proposed", "Ask again.")
        raise ConflictError(f"{edit.path} has changed since the edit was {since}, so it was not touched", remedy)
    text = tree.text(edit.path)
    hidden, end = {}, edit.offset
    for piece in re.split(f"({MASK.pattern})", had):  # The file is as expected, so it has each secret at its mask.
        start, end = end, end + edit.secret_lengths.get(piece, len(piece))
        hidden[piece] = text[start:end]
    return text[: edit.offset] + unmasked(wanted, hidden) + text[end:]
