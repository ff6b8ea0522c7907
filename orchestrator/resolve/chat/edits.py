"""Applies a chat's edits and undoes them, on the user's files or in a workspace."""

import re
from pathlib import Path

from resolve.chat.files import VisibleFiles
from resolve.chat.records import Chat, ProposedEdit, chat_key
from resolve.chat.subjects import current_files
from resolve.core.delivery import FileUpdate, FileVersion
from resolve.core.errors import ConflictError
from resolve.core.masking import MASK, unmask
from resolve.core.text import encode_escaped
from resolve.delivery.job import UNDO_REMEDY, refusals_as_conflicts
from resolve.delivery.log import DeliveryRecord, has_contents, load_contents, store_contents
from resolve.runs.store import Runs
from resolve.sessions.workspaces import NamedWorkspaces


class ChatEdits:
    """The edits of one chat. The caller holds that chat's lock."""

    def __init__(self, runs: Runs, chat: Chat) -> None:
        self._runs = runs
        self._subject = chat.subject
        self._source = chat_key(chat.id)

    def store_versions(self, edit: ProposedEdit, files: VisibleFiles) -> None:
        """Stores the whole file before and after a new edit, so that the edit can be merged with later changes."""
        if not self._subject.workspace and not has_contents(self._runs.record_store, edit.id):
            store_contents(self._runs.record_store, edit.id, _as_updates(edit, files, is_undo=False))

    def is_on_files(self, edit: ProposedEdit) -> bool:
        """Tells whether the delivery log has the edit. After a crash, the edit's own state may not say so yet."""
        return self._find_delivery(edit) is not None

    def apply(self, edit: ProposedEdit) -> None:
        self._change(edit, is_undo=False)

    def undo(self, edit: ProposedEdit) -> None:
        self._change(edit, is_undo=True)

    def _change(self, edit: ProposedEdit, is_undo: bool) -> None:
        with current_files(self._runs, self._subject) as files:
            if edit.path not in files.paths and not (is_undo and self.is_on_files(edit)):
                raise ConflictError(f"{edit.path} is deleted, ignored or excluded, so it was not changed")
            if self._subject.workspace:
                self._change_workspace(self._subject.workspace, edit, files, is_undo)
            else:
                self._change_folder(Path(self._subject.repo), edit, files, is_undo)

    def _change_workspace(self, workspace_id: str, edit: ProposedEdit, files: VisibleFiles, is_undo: bool) -> None:
        text = _edited_text(edit, files, is_undo)
        if text is not None:
            NamedWorkspaces(self._runs).write_file(workspace_id, edit.path, files.digest(edit.path), text.encode())

    def _change_folder(self, folder: Path, edit: ProposedEdit, files: VisibleFiles, is_undo: bool) -> None:
        action = f"{'Undoing' if is_undo else 'Applying'} the edit {edit.id}"
        with refusals_as_conflicts(), self._runs.deliveries.job(self._source, action, [folder], is_undo) as job:
            delivery = self._find_delivery(edit)
            if delivery:
                job.revert(delivery)
            if is_undo:
                if not delivery:  # Release 0.1.0 applied it, or it came off just before a crash.
                    job.plan(folder).apply(_as_updates(edit, files, is_undo=True))
                job.commit(UNDO_REMEDY)
            else:
                updates = self._load_versions(edit, files)
                job.record(folder, job.plan(folder).apply(updates))
                job.commit("Ask again.", {"edit": edit.id})

    def _load_versions(self, edit: ProposedEdit, files: VisibleFiles) -> list[FileUpdate]:
        if has_contents(self._runs.record_store, edit.id):
            return load_contents(self._runs.record_store, edit.id)
        return _as_updates(edit, files, is_undo=False)

    def _find_delivery(self, edit: ProposedEdit) -> DeliveryRecord | None:
        deliveries = self._runs.deliveries.log(self._source).deliveries
        return next((delivery for delivery in deliveries if delivery.details["edit"] == edit.id), None)


def _as_updates(edit: ProposedEdit, files: VisibleFiles, is_undo: bool) -> list[FileUpdate]:
    """Returns the edit as whole versions of its file, which must be exactly as the edit found it or left it."""
    text = _edited_text(edit, files, is_undo)
    if text is None:
        return []
    path = encode_escaped(edit.path)
    before, after = FileVersion("file", files.text(edit.path).encode()), FileVersion("file", text.encode())
    return [FileUpdate(path, path, before, after)]


def _edited_text(edit: ProposedEdit, files: VisibleFiles, is_undo: bool) -> str | None:
    """Returns the file's text with the edit made or taken back, or None if it is that way already."""
    old, new = (edit.new, edit.old) if is_undo else (edit.old, edit.new)
    old_digest, new_digest = (edit.after, edit.before) if is_undo else (edit.before, edit.after)
    digest = files.digest(edit.path)
    if digest == new_digest:
        return None
    if digest != old_digest:
        since, remedy = ("applied", "Take your own changes back first.") if is_undo else ("proposed", "Ask again.")
        raise ConflictError(f"{edit.path} has changed since the edit was {since}, so it was left as it is", remedy)
    text = files.text(edit.path)
    real_values, end = {}, edit.offset
    for piece in re.split(f"({MASK.pattern})", old):  # The file is as expected, so it has each secret at its mask.
        start, end = end, end + edit.secret_lengths.get(piece, len(piece))
        real_values[piece] = text[start:end]
    return text[: edit.offset] + unmask(new, real_values) + text[end:]
