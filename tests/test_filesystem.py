"""Atomic writes, and telling a full disk from other failures."""

import errno
import os
import stat

import pytest

from resolve.adapters.git.command import GitError
from resolve.core.errors import StorageError
from resolve.filesystem import atomic_write, is_disk_full

NO_SPACE = os.strerror(errno.ENOSPC)


def test_a_replaced_file_keeps_its_permissions(tmp_path):
    file = tmp_path / "config.toml"
    file.write_bytes(b"old")
    file.chmod(0o640)
    atomic_write(file, b"new", mode=0o600, durable=True)
    assert (file.read_bytes(), stat.S_IMODE(file.stat().st_mode)) == (b"new", 0o640)


def test_a_new_file_gets_the_mode_that_was_asked_for(tmp_path):
    atomic_write(tmp_path / "new", b"", mode=0o600)
    assert stat.S_IMODE((tmp_path / "new").stat().st_mode) == 0o600


def test_a_failed_write_leaves_no_temporary_file(tmp_path):
    (tmp_path / "folder").mkdir()
    with pytest.raises(IsADirectoryError):
        atomic_write(tmp_path / "folder", b"data")
    assert os.listdir(tmp_path) == ["folder"]


@pytest.mark.parametrize("number", [errno.ENOSPC, errno.EDQUOT])
def test_a_full_disk_is_known_by_its_errno_wherever_it_arose(number):
    direct, wrapped = OSError(number, "in any words"), StorageError("Cannot write")
    wrapped.__cause__ = direct
    from_git = GitError("fast-import", f"fatal: write error: {os.strerror(number)}".encode())
    assert all(map(is_disk_full, [direct, wrapped, from_git]))


@pytest.mark.parametrize(
    "error",
    [OSError(errno.ENOENT, "No such file", NO_SPACE), StorageError(NO_SPACE), GitError("apply", b"corrupt patch")],
)
def test_other_errors_are_not_a_full_disk_whatever_they_say(error):
    assert not is_disk_full(error)
