"""What a chat is about: a folder of the user's, or a lasting workspace. Each is read anew whenever it is wanted."""

import os
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from resolve.chat.records import Subject
from resolve.chat.tree import Tree
from resolve.core.errors import UsageError
from resolve.core.options import Options
from resolve.filesystem import remove_folder
from resolve.runs.store import Runs, new_run_id
from resolve.sessions.named import NamedWorkspaces, Settle
from resolve.sessions.records import Workspace


@contextmanager
def scratch(runs: Runs) -> Iterator[str]:
    """The id of a work folder. It is owned as a run is, so cleaning spares it now, and takes it after a crash."""
    try:
        with runs.locks.lock(key := f"chat-{new_run_id()}"):
            runs.home.work(key).mkdir()
            try:
                yield key
            finally:
                remove_folder(runs.home.work(key))
    finally:
        remove_folder(runs.home.results(key))


@dataclass(frozen=True)
class Subjects:
    """All methods block. `key` is a `scratch`."""

    workspaces: NamedWorkspaces
    settle: Settle

    def folder(self, subject: Subject) -> Path | None:
        """The one whose configuration counts."""
        if subject.workspace:
            return self.workspaces.lasting(self.record(subject.workspace)).folder_if_here
        if not os.path.isdir(subject.repo):
            raise UsageError(f"The thread's folder is not here: {subject.repo}", "Begin a new thread.")
        return Path(subject.repo)

    def options(self, subject: Subject, flags: Mapping[str, Any]) -> Options:
        if subject.workspace:
            return self.workspaces.options(self.record(subject.workspace), flags, self.settle)
        return self.settle(self.folder(subject), flags)

    def tree(self, subject: Subject, options: Options, key: str) -> Tree:
        checkpoints, _ = self.workspaces.runs.open_files(key, Path(subject.repo), options)
        if subject.workspace:
            pack = self.workspaces.shown_parcel(self.record(subject.workspace), options)
            return Tree(checkpoints, checkpoints.unpack_base(pack)[0])
        outside = [self.workspaces.runs.home.root, *(Path(each).expanduser() for each in [options.holdout] if each)]
        return Tree(checkpoints, checkpoints.take_base(self.folder(subject) or Path(), outside)[0].checkpoint)

    def record(self, workspace: str) -> Workspace:
        return Workspace.read(self.workspaces.runs.record_store, workspace)
