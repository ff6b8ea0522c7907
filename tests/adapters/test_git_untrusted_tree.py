"""A snapshot reads only what moved, and still equals what reading everything would give."""

import os
import random
import shutil
import time
from contextlib import suppress
from pathlib import Path

import pytest

from tests.support.checkpoints import Work, reasons
from tests.support.files import contents, git, write
from tests.support.model import FINISH, Script, call, sh
from tests.support.user import MEND, QUICK, eventually

NAMES = ["a", "b", "a.b", "x.log", "pyvenv.cfg"]
BASE = {".gitignore": "*.log\n", "a/a": "1", "a/b/a": "2", "a/b/x.log": "3", "b/a": "4", "a.b": "5"}
KNOWN_FOLDERS = {"a", "a/b", "b"}
TICK = 0.025  # after this, a file's times are trusted


@pytest.fixture
def work(tmp_path):
    write(tmp_path / "repo", BASE)
    work = Work(tmp_path / "repo", tmp_path)
    time.sleep(TICK)
    work.head()
    return work


def expected(folder, prefix=""):
    """The files to keep and the reasons for the rest, by reading all that is there."""
    files, left_out = set(), {}
    for path in (child for child in folder.iterdir() if child.name != ".git"):
        name, is_folder = prefix + path.name, path.is_dir() and not path.is_symlink()
        if is_folder and name not in KNOWN_FOLDERS and os.path.lexists(path / "pyvenv.cfg"):
            left_out[f"{name}/"] = "cache"
        elif name.endswith(".log"):
            left_out[name + "/" * is_folder] = "ignored"
        elif is_folder:
            inner = expected(path, f"{name}/")
            files, left_out = files | inner[0], left_out | inner[1]
        else:
            files.add(name)
    return files, left_out


def change(folder, chance):
    """One change, at most. Links are relative and lead downwards, so nothing outside is touched."""
    there = [path for path in sorted(folder.rglob("*")) if not path.relative_to(folder).parts[0].startswith(".git")]
    new = folder.joinpath(*chance.choices(NAMES[:3], k=chance.randrange(3)), chance.choice(NAMES))
    old, other = chance.choices(there or [new], k=2)
    data = b"%d" % chance.randrange(10)

    def in_place():
        before = old.stat()
        old.write_bytes(data)
        os.utime(old, ns=(before.st_atime_ns, before.st_mtime_ns))

    def swap():
        old.rename(aside := folder / ".git/aside")
        try:
            other.rename(old)
        finally:
            aside.rename(old if not os.path.lexists(old) else other)

    def remove():
        shutil.rmtree(old) if old.is_dir() and not old.is_symlink() else old.unlink()

    def through_a_second_name():
        os.link(old, alias := folder / ".git/alias")
        alias.write_bytes(data)
        alias.unlink()

    changes = [
        *[lambda: write(new.parent, {new.name: data})] * 4,
        in_place,
        swap,
        remove,
        lambda: old.rename(new),
        lambda: old.is_file() and not old.is_symlink() and through_a_second_name(),
        lambda: old.is_file() and old.chmod(old.stat().st_mode ^ 0o100),
        lambda: (remove(), old.symlink_to(chance.choice(NAMES))),
        lambda: os.link(old, new, follow_symlinks=False),
    ]
    with suppress(OSError):
        chance.choice(changes)()


@pytest.mark.parametrize("seed", range(4))
def test_a_snapshot_equals_a_full_reading_after_any_changes(work, seed):
    chance, seen = random.Random(seed), set()
    for _ in range(40):
        for _ in range(chance.randint(1, 3)):
            change(work.folder, chance)
            if chance.random() < 0.3:  # whatever it is told was written, it loses nothing for later
                work.tree.snapshot("/".join(chance.choices(NAMES, k=chance.randint(1, 3))))
        time.sleep(TICK * (chance.random() < 0.7))
        snapshot, (names, left_out) = work.tree.snapshot(), expected(work.folder)
        on_disk = {name: content for name, content in contents(work.folder).items() if name in names}
        assert (stored(work, snapshot.checkpoint), reasons(snapshot)) == (on_disk, left_out)
        seen.add(snapshot.checkpoint)
    assert len(seen) > 15
    git(work.checkpoints.git.folder, "fsck", "--strict")


def stored(work, checkpoint):
    entries = {path.decode(): entry.mode for path, entry in work.checkpoints.entries(checkpoint).items()}
    texts = work.checkpoints.read_small([(checkpoint, path) for path in entries], 100)
    return {
        path: text.decode() if mode == b"120000" else (text, mode == b"100755")
        for (path, mode), text in zip(entries.items(), texts, strict=True)
    }


def test_told_what_was_written_it_looks_in_no_other_folder_until_later(work):
    write(work.folder, {"a/b/new/file": "", "b/a": "by another"})
    assert work.checkpoints.differing(work.base, work.tree.snapshot("a/b/new/file").checkpoint) == ["a/b/new/file"]
    assert work.checkpoints.differing(work.base, work.head()) == ["a/b/new/file", "b/a"]


@pytest.mark.parametrize(
    ("join", "written"),
    [
        (lambda top: (top / "a/door").symlink_to("../b/a"), "a/door"),
        (lambda top: (top / "a/door").symlink_to("../b"), "a/door/a"),
        (lambda top: os.link(top / "b/a", top / "a/door"), "a/door"),
        (lambda top: os.link(top / "b/a", top / "a/door.log"), "a/door.log"),
    ],
)
def test_a_write_that_reaches_another_path_is_seen_at_once(work, join, written):
    join(work.folder)
    time.sleep(TICK)
    work.head()
    Path(work.folder, written).write_text("new")
    assert work.checkpoints.read(work.tree.snapshot(written).checkpoint, "b/a") == b"new"


def test_half_of_a_move_is_not_stored(work):
    (work.folder / "a/b").rename(work.folder / "b/moved")
    write(work.folder, {"a/a": "new"})
    assert work.tree.snapshot("a/a") == work.tree.snapshot()


def test_a_snapshot_that_could_not_be_stored_is_made_up_for(work):
    write(work.folder, {"b/a": "new"})
    time.sleep(TICK)
    (objects := work.checkpoints.git.folder / "objects").rename(away := work.home / "away")
    with pytest.raises(FileNotFoundError):
        work.head()
    away.rename(objects)
    assert work.checkpoints.read(work.head(), "b/a") == b"new"


@pytest.mark.any_sandbox
def test_what_a_process_wrote_beside_a_file_tool_meets_the_rules_before_the_turn_ends(user):
    user.commit()
    user.configure('[[rules]]\npath = "tests/"\naction = "stop"')
    lurk = sh("(until [ -e go ]; do sleep 0.01; done; : >tests/late; : >.git/done) >/dev/null 2>&1 &")

    def once_it_wrote(_):
        eventually(lambda: list(user.home.glob("work/*/**/.git/done")))
        return MEND

    done = user.run(Script(solver=[lurk, call("write_file", path="go", content=""), once_it_wrote, FINISH]), *QUICK)
    assert done.ending == (3, "blocked")
    assert "tests/late" in " ".join(done.json["reasons"])
