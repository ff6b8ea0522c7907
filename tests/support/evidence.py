"""Evidence about a patch from real checkpoints, with no sandbox: the checks' runs are made up, or there are none."""

import os
import tempfile
from pathlib import Path

from resolve.core.files import Files
from resolve.gate.diff import Diff
from resolve.gate.evidence import Evidence
from resolve.gate.test_files import classify
from resolve.gate.test_files.split import split_patch
from tests.support.checkpoints import Work
from tests.support.files import commit, write


def diff_of(scratch, base, patch):
    """Returns the diff of `patch`, laid over the files of `base`. A content of None deletes the file."""
    source = Path(tempfile.mkdtemp(dir=scratch))
    commit(source, base)
    work = Work(source, scratch)
    write(work.folder, {path: content for path, content in patch.items() if content is not None})
    for path in (path for path, content in patch.items() if content is None):
        os.remove(work.folder / path)
    old, new = Files(work.checkpoints, work.base), Files(work.checkpoints, work.head())
    test_files = classify.TestFiles(old, new, commands=[], reports=[], new_tests=set())
    changes = work.checkpoints.changed_files(old.checkpoint, new.checkpoint)
    return Diff(old, new, changes, test_files, split_patch(work.checkpoints, old, test_files, changes))


def evidence_of(scratch, base, patch, kind="fix", **more):
    return Evidence(kind=kind, diff=diff_of(scratch, base, patch), **more)
