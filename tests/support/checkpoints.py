"""A run's files with no model and no container: a test changes the checked-out folder itself."""

import os
import tempfile
from functools import cached_property
from pathlib import Path

from resolve.adapters.delivery.user_files import JournaledFiles
from resolve.adapters.git.checkpoints import GitCheckpoints
from resolve.adapters.git.user_repository import GitUserRepository
from resolve.adapters.store.records import SqlRecordStore
from resolve.adapters.store.sqlite import SqliteDatabase
from resolve.core.delivery import StoredPatch
from resolve.core.ports import BranchStart
from resolve.delivery.branch import commit_to_branch
from resolve.delivery.job import Deliveries
from tests.support.files import GIT_ENVIRONMENT

ODD_NAMES = [
    "a b",
    " lead",
    "trail ",
    "-rf",
    ":(top)x",
    "*",
    "tab\there",
    "new\nline",
    "return\r",
    'quo"te',
    '"quoted"',
    "back\\slash",
    "é/日本語",
    os.fsdecode(b"latin\xe9/\xff"),
    "x b/x b",
    "dev/null",
]


class Work:
    """The base of `source`, checked out in `folder`. Its own files go under `scratch`."""

    def __init__(self, source, scratch, outside=()):
        self.source, self.home = source, Path(tempfile.mkdtemp(dir=scratch))
        self.checkpoints = GitCheckpoints(self.home)
        self.user_repository = GitUserRepository(source, self.checkpoints)
        taken, self.prefix = self.checkpoints.store_base(source, outside)
        self.base, self.left_out = taken.checkpoint, reasons(taken)
        self.start = BranchStart(base=self.base, prefix=self.prefix, commit=self.user_repository.head())
        self.folder = self.home / "tree"
        self.tree = self.checkpoints.check_out(self.base, self.folder, (os.getuid(), os.getgid()))

    def head(self):
        return self.tree.snapshot().checkpoint

    def paths(self):
        return self.checkpoints.paths(self.head())

    def patch(self):
        return self.checkpoints.patch(self.base, self.head(), self.prefix)

    def restore(self, checkpoint):
        """As a resumed run would, knowing only what is on the disk."""
        folder = Path(tempfile.mkdtemp(dir=self.home), "tree")
        GitCheckpoints(self.home).check_out(checkpoint, folder, (os.getuid(), os.getgid()))
        return folder

    @cached_property
    def deliveries(self):
        return Deliveries(
            SqlRecordStore(SqliteDatabase(self.home / "resolve.db")), JournaledFiles(self.home / "deliveries")
        )

    def apply(self, patch=None):
        stored = StoredPatch(patch or self.patch(), self.prefix, self.home)
        with self.deliveries.job("work", "Applying", [self.source]) as job:
            plan = job.plan(self.source)
            job.record(self.source, plan.apply(plan.updates_in(stored)))
            job.commit("")

    def undo(self):
        with self.deliveries.job("work", "Undoing", [self.source], is_undo=True) as job:
            for delivery in reversed(job.log.deliveries):
                job.revert(delivery)
            job.commit("")

    def commit(self, branch="fix"):
        """Returns the warnings."""
        self.user_repository.check_branch(branch)
        return commit_to_branch(self.user_repository, self.checkpoints, branch, self.start, self.head(), "Fix it\n")


def reasons(snapshot):
    return {file.path: file.why for file in snapshot.left_out}


def forget_git_settings(monkeypatch, home):
    """Whoever runs the tests may have ignore rules and line-end settings of their own."""
    for name, value in (GIT_ENVIRONMENT | {"XDG_CONFIG_HOME": str(home)}).items():
        monkeypatch.setenv(name, value)


def script(path, body):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(f"#!/bin/sh\n{body}\n")
    path.chmod(0o755)
