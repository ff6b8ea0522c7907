"""Random trees, patches and edits of the user's, against `git merge-file`."""

import random
import subprocess

import pytest

from resolve.core.errors import DeliveryError
from tests.support.checkpoints import Work
from tests.support.files import contents, state_of, write

NAMES = ["a", "b", "d/a", "d/e/a", "f/a"]
LINES = [b"x\n", b"x\n", b"y\n", b"z\r\n", b"\n", b"caf\xe9\n", b"def f():\n", b"    return 1\n"]
CONFLICT = "conflict"


def some_lines(chance, most):
    return chance.choices(LINES, k=chance.randint(0, most))


def edited(chance, files, how_often):
    """Each file is (content, is_executable). Few distinct lines make many places that look alike."""
    files = dict(files)
    for name in (name for name in NAMES if chance.random() < how_often):
        content, is_executable = files.get(name, (None, False))
        action = chance.random()
        if content is None:
            files[name] = name.encode() + b"".join(some_lines(chance, 2)), chance.random() < 0.3
        elif action < 0.15:
            del files[name]
        elif action < 0.3:
            files[name] = content, not is_executable
        else:
            lines = content.splitlines(keepends=True)
            start = chance.randint(0, len(lines))
            lines[start : start + chance.randint(0, 2)] = some_lines(chance, 3)
            files[name] = b"".join(lines), is_executable
    return files


def lay_out(folder, old, new, permissions):
    for name in old.keys() - new.keys():
        (folder / name).unlink()
    for name in (name for name in new if new[name] != old.get(name)):
        write(folder, {name: new[name][0]})
        (folder / name).chmod(permissions | 0o100 * new[name][1])


def merged_by_git(scratch, base, users, patched):
    if base == patched or users == patched:
        return users
    if base == users:
        return patched
    if base and users and not patched and base[0] == users[0]:
        return None
    if not (base and users and patched):
        return CONFLICT
    write(scratch, {"users": users[0], "base": base[0], "patched": patched[0]})
    done = subprocess.run(["git", "merge-file", "-p", "users", "base", "patched"], cwd=scratch, capture_output=True)
    return CONFLICT if done.returncode else (done.stdout, users[1] if base[1] == patched[1] else patched[1])


def outcome_of(seed, folder):
    chance, repo = random.Random(seed), folder / "repo"
    repo.mkdir(parents=True)
    # The lines of its own keep git from taking one file for the renaming of another.
    base = {
        name: (b"".join(some_lines(chance, 25)) + (name.encode() * 40 + b"\n") * 9, chance.random() < 0.3)
        for name in NAMES
        if chance.random() < 0.8
    }
    lay_out(repo, {}, base, chance.choice([0o600, 0o640, 0o664]))
    work, patched, users = Work(repo, folder), edited(chance, base, 0.6), edited(chance, base, 0.4)
    lay_out(work.folder, base, patched, 0o644)
    lay_out(repo, base, users, chance.choice([0o600, 0o644]))
    before = state_of(repo)
    expected = {name: merged_by_git(folder, base.get(name), users.get(name), patched.get(name)) for name in NAMES}
    if conflicts := [name for name in NAMES if expected[name] == CONFLICT]:
        with pytest.raises(DeliveryError) as refusal:
            work.apply()
        assert [name for name in NAMES if f" {name} (" in str(refusal.value)] == conflicts, seed
        assert state_of(repo) == before, seed
        return "conflict"
    work.apply()
    assert contents(repo) == {name: file for name, file in expected.items() if file}, seed
    work.undo()
    assert state_of(repo) == before, seed
    is_merged = any(file not in (None, users.get(name), patched.get(name)) for name, file in expected.items())
    return "merged" if is_merged else "copied"


def test_a_delivery_gives_what_git_merges_or_a_conflict_and_its_undo_the_same_bytes_and_modes(tmp_path):
    outcomes = [outcome_of(seed, tmp_path / str(seed)) for seed in range(100)]
    assert min(map(outcomes.count, ("conflict", "merged", "copied"))) >= 10
