"""What a person leaves in a workspace's terminal outside the checkpoints comes back in the next one."""

import json
import re
from contextlib import contextmanager

import pytest
from websockets.sync.client import connect

from tests.e2e.test_terminal import in_a_terminal
from tests.support.model import FINISH, Script, sh
from tests.support.service import on_another_machine, serving
from tests.support.user import MEND, PROJECT, QUICK, TASK, TOKEN, eventually

pytestmark = pytest.mark.any_sandbox

DOCKER = pytest.mark.docker
STASH = "echo '# an hour of work' >>shapes.py; git stash"


@pytest.fixture
def user(user):
    user.commit(PROJECT | {".gitignore": "*.log\nout/\n", "private.txt": "confidential\n"})
    return user


def new_workspace(user):
    made = user.resolve("workspaces", "new", "w", *QUICK)
    assert made.code == 0, made.stderr


@contextmanager
def terminal_after(user, command):
    with in_a_terminal(user, None, "workspaces", "shell", "w") as screen_with:
        screen_with("sandbox:/workspace$")
        screen_with("ended-42", after=f"export GIT_PAGER=cat; {command}; echo ended-$((6 * 7))")
        yield screen_with


def typed(user, command):
    """Runs the command in a new terminal, leaves it, and returns what the screen showed after the command."""
    with terminal_after(user, command) as screen_with:
        screen_with("exit\n", after="exit")
        eventually(lambda: re.search("Kept your changes|No file was changed", screen_with("")))
        return screen_with("").partition("$((6 * 7))")[2]


def diff(user):
    return user.resolve("workspaces", "diff", "w").stdout


@pytest.mark.parametrize(
    "mount", [None, *(pytest.param(kind, marks=pytest.mark.docker) for kind in ("bind", "volume"))]
)
def test_a_stash_comes_back(user, mount):
    user.variables |= {"RESOLVE_MOUNT": mount} if mount else {}
    new_workspace(user)
    typed(user, STASH)
    assert diff(user) == ""
    typed(user, "git stash pop")
    assert "+# an hour of work" in diff(user)


def test_stashes_and_branches_outlast_runs_that_change_the_same_file(user):
    new_workspace(user)
    typed(user, f"git switch -c idea; echo a >idea.txt; git add .; git commit -m Idea; git switch main; {STASH}")
    for edit in (MEND, sh("sed -i '1i # a heading' shapes.py")):
        user.run(Script(solver=[edit, FINISH]), "--workspace", "w", "--max-rounds", "1", task=TASK)
        typed(user, "git tag -f seen")
    shown = typed(user, "git fsck >&- && echo sound-$?; git stash pop; git cherry-pick -n idea")
    assert "sound-0" in shown
    for line in ("+# an hour of work", "+    return w * h", "+# a heading", "+++ b/idea.txt"):
        assert line in diff(user)


def test_the_branch_and_the_index_are_as_they_were_left(user):
    new_workspace(user)
    typed(user, "git switch -c idea; git commit --allow-empty -m Mine; echo a >a; git add a; echo b >a")
    shown = typed(user, "git status -sb; git log -1 --format=last-%s")
    assert ["## idea" in shown, "AM a" in shown, "last-Mine" in shown] == [True] * 3


def test_ignored_files_come_back_until_they_are_deleted(user):
    new_workspace(user)
    assert "Not kept" not in typed(user, "mkdir out; echo one >out/a; echo two >'./-my notes.log'")
    assert "one-two" in typed(user, "echo $(cat out/a)-$(cat ./-my*); rm -r out ./-my*")
    assert "left-0" in typed(user, "echo left-$(ls | grep -c -e out -e log)")


def test_a_nested_repository_keeps_its_history(user):
    new_workspace(user)
    typed(user, "git init lib; git -C lib -c user.name=A -c user.email=a@b commit --allow-empty -m Mine")
    assert "last-Mine" in typed(user, "git -C lib log --format=last-%s")


def test_a_model_cannot_get_an_ignored_file_by_editing_the_ignore_rules(user):
    new_workspace(user)
    typed(user, "mkdir out; echo one >out/a; echo two >notes.log")
    user.run(Script(solver=[sh("echo >.gitignore"), MEND, FINISH]), "--workspace", "w")
    typed(user, "true")
    assert ["out/a" in diff(user), "notes.log" in diff(user)] == [False, False]
    assert "one-two" in typed(user, "cd .git/set-aside; echo $(cat out/a)-$(cat notes.log)")


def test_no_model_gets_what_a_terminal_saved(user):
    new_workspace(user)
    typed(user, "echo more >>private.txt; git stash; echo confidential >notes.log")
    search = "git cat-file --batch-all-objects --batch | grep -ac confidential; grep -r confidential . | wc -l"
    script = Script(solver=[sh(f"echo found $({search})"), MEND, FINISH])
    user.run(script, "--workspace", "w", "--exclude", "private.txt")
    assert "found 0 0" in script.requests[-1].text


def test_hooks_and_filters_of_a_terminal_never_run_on_the_host(user):
    new_workspace(user)
    mark = user.root / "ran"
    typed(user, f"git config core.fsmonitor 'touch {mark} 2>&-; false'; {STASH}")
    typed(user, "git stash pop")
    assert ("+# an hour of work" in diff(user), mark.exists()) == (True, False)


def test_a_stash_survives_a_hang_up(user):
    new_workspace(user)
    with terminal_after(user, STASH):
        pass
    eventually(lambda: user.resolve("runs", "list", "--json").json["runs"] == [])
    typed(user, "git stash pop")
    assert "+# an hour of work" in diff(user)


def test_a_stash_in_the_web_terminal_comes_back_on_another_machine(user, database_url):
    user.variables["RESOLVE_DATABASE_URL"] = database_url
    new_workspace(user)
    with serving(user, "--jobs", "0") as api:
        address = f"{api.base_url.copy_with(scheme='ws')}/v1/workspaces/w/terminal"
        with connect(address, proxy=None, additional_headers={"Authorization": f"Bearer {TOKEN}"}) as socket:
            socket.send(json.dumps({"keys": f"{STASH}; echo new >new.txt; exit\n"}))
            assert "ended" in [json.loads(message) for message in socket][-1]
    typed(on_another_machine(user, "other"), "git stash pop")
    assert "+# an hour of work" in diff(user)
