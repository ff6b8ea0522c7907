"""Reads what a chat is about, which is a folder of the user's or a named workspace. It is read again for each use."""

import os
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from resolve.chat.files import VisibleFiles
from resolve.chat.records import ChatSubject, chat_key
from resolve.config.load import resolve_options
from resolve.core.errors import UsageError
from resolve.core.options import Options
from resolve.filesystem import remove_folder
from resolve.runs.store import Runs, new_run_id
from resolve.sessions.files import WorkspaceFiles
from resolve.sessions.options import workspace_options
from resolve.sessions.records import WorkspaceRecord
from resolve.sessions.workspaces import NamedWorkspaces


def subject_of_workspace(workspace: WorkspaceRecord) -> ChatSubject:
    return ChatSubject(repo=workspace.repo, workspace=workspace.id)


def subject_folder(runs: Runs, subject: ChatSubject) -> Path | None:
    """Returns the folder whose configuration counts. A workspace may have none."""
    if subject.workspace:
        return WorkspaceFiles.load(runs, subject.workspace).local_folder
    return _require_folder(subject)


def subject_options(runs: Runs, subject: ChatSubject, flags: Mapping[str, Any]) -> Options:
    if subject.workspace:
        return workspace_options(runs, WorkspaceRecord.read(runs.record_store, subject.workspace), flags)
    return resolve_options(_require_folder(subject), flags)


def read_subject(runs: Runs, subject: ChatSubject, options: Options, key: str) -> VisibleFiles:
    """Takes a checkpoint of the subject's files in the work folder `key`."""
    if subject.workspace:
        checkpoints = runs.backends.checkpoints(runs.home.work(key), options.exclude)
        pack = NamedWorkspaces(runs).pack_head(WorkspaceRecord.read(runs.record_store, subject.workspace), options)
        head, _ = checkpoints.unpack_base(pack)
        return VisibleFiles(checkpoints, head)
    folder = _require_folder(subject)
    checkpoints, _ = runs.open_files(key, folder, options)
    hidden_folders = [runs.home.root]
    if options.holdout:
        hidden_folders.append(Path(options.holdout).expanduser())
    snapshot, _ = checkpoints.store_base(folder, hidden_folders)
    return VisibleFiles(checkpoints, snapshot.checkpoint)


@contextmanager
def current_files(runs: Runs, subject: ChatSubject) -> Iterator[VisibleFiles]:
    """Yields the subject's files as a question with no flags would see them now."""
    with temporary_work_folder(runs) as key:
        yield read_subject(runs, subject, subject_options(runs, subject, {}), key)


@contextmanager
def temporary_work_folder(runs: Runs) -> Iterator[str]:
    """Yields the key of a new work folder. It is locked, so cleaning keeps it now and removes it after a crash."""
    key = chat_key(new_run_id())
    try:
        with runs.locks.lock(key):
            runs.home.work(key).mkdir()
            try:
                yield key
            finally:
                remove_folder(runs.home.work(key))
    finally:
        remove_folder(runs.home.results(key))


def _require_folder(subject: ChatSubject) -> Path:
    if not os.path.isdir(subject.repo):
        raise UsageError(f"The thread's folder does not exist on this machine: {subject.repo}", "Start a new thread.")
    return Path(subject.repo)
