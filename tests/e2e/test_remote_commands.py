"""`resolve runs`, `apply`, `undo` and the terminal workbench, against a real server with a home of its own."""

import asyncio
import json
import os
import pty
import re
import shlex
import signal
import subprocess
import threading

import pytest

from resolve.cli.place import connect
from tests.support.files import commit, git, write
from tests.support.model import FINISH, Script, sh
from tests.support.service import on_another_machine, serving
from tests.support.user import MEND, MENDED, PROJECT, QUICK, SHAPES, TASK, eventually
from tests.support.workbench import sit_down, workbench

pytestmark = pytest.mark.any_sandbox
WITH_OLD = PROJECT | {"old.txt": "Unused.\n"}
MINE = "\n\n# A note of mine.\n"


def paste(user, done, action, *more):
    """Runs the command that a message advises."""
    advised = re.search(rf"resolve {action} [^`,\n]*", done.stdout + done.stderr)
    assert advised, done.stdout + done.stderr
    return user.resolve(*shlex.split(advised[0])[1:], *more)


def token_of(machine, name, scope):
    return machine.resolve("tokens", "add", name, "--scope", scope, "--json").json["token"]


def test_the_advice_of_a_remote_run_leads_from_its_approval_to_the_users_files(user):
    user.commit(WITH_OLD)
    write(user.repo, {"draft.txt": "Not committed.\n"})
    machine = on_another_machine(user, "server")
    user.variables = {"RESOLVE_TOKEN": token_of(machine, "ada", "approve")}
    with Script(solver=[sh("rm old.txt"), MEND, FINISH]) as script, serving(machine, script=script) as api:
        there = ("--server", str(api.base_url))
        waiting = user.resolve(*there, "--ask", "high", "--max-steps", 2, *QUICK, TASK)
        assert waiting.code == 3, waiting.stderr
        doctor = user.resolve("doctor", *there)
        assert (doctor.code, "knows you as ada, with the scope approve" in doctor.stdout) == (0, True), doctor.stdout
        assert "-Unused." in paste(user, waiting, "runs show").stdout
        unacknowledged = user.resolve("runs", "approve", "last", *there)
        assert (unacknowledged.code, "started by ada" in unacknowledged.stderr) == (2, True)
        assert user.resolve("apply", "last", *there).code == 2
        assert user.resolve("runs", "say", "last", *there, "Be brief.").code == 0

        blocked = paste(user, paste(user, waiting, "runs approve"), "runs resume")
        assert (blocked.code, "BLOCKED" in blocked.stdout) == (3, True), blocked.stderr
        assert f"Add --server {api.base_url}" in user.resolve("runs", "resume").stderr
        passed = paste(user, blocked, "runs resume", "--max-steps", 9)
        assert passed.code == 0, passed.stderr

        write(user.repo, {"shapes.py": SHAPES + MINE, "draft.txt": "Changed since.\n"})
        assert paste(user, passed, "apply", "shapes.py").code == 0
        assert ((user.repo / "shapes.py").read_text(), (user.repo / "old.txt").exists()) == (MENDED + MINE, True)
        assert paste(user, passed, "apply").code == 0
        shown = paste(user, waiting, "runs show")
        assert ("By:   ada" in shown.stdout, (user.repo / "old.txt").exists()) == (True, False)
        assert paste(user, shown, "undo").code == 0
        assert ((user.repo / "shapes.py").read_text(), (user.repo / "old.txt").exists()) == (SHAPES + MINE, True)

        user.variables["RESOLVE_SERVER"] = str(api.base_url)
        for reading in (["diff"], ["transcript"], ["checkpoints"], ["export"], ["list"], ["list", "--json"]):
            assert user.resolve("runs", *reading).raw == machine.resolve("runs", *reading).raw != b""
        assert re.search(r"BY .*\n.* ada ", user.resolve("runs", "list", "--by", "ada").stdout)
        assert user.resolve("runs", "list", "--by", "bob", "--json").json["runs"] == []
        assert "--server" not in user.resolve("runs", "show").stdout
        assert "resolve runs list" in user.resolve("runs", "show", "0" * 12).stderr
        assert "works on this machine" in user.resolve("sessions", "list").stderr
        own = user.resolve("--local", "--json", "6 * 7").json["run_id"]
        assert user.resolve("runs", "show", own).code == 0
        assert paste(user, user.resolve("runs", "rollback", "last", "0"), "runs rollback").code == 0

        assert "needs the scope" in user.resolve("runs", "rm", "last").stderr
        del user.variables["RESOLVE_TOKEN"]
        (removed,) = user.resolve("runs", "rm", "last", "--json").json["removed"]
        assert api.get(f"/v1/runs/{removed}").status_code == 404
    assert [*(user.home / "runs").iterdir()] == [user.home / "runs" / own]


def test_someone_elses_run_goes_on_ones_own_checkout_and_its_holdout_is_never_served(user):
    user.commit()
    machine = on_another_machine(user, "server")
    machine.repo = user.root / "served"
    git(user.root, "clone", "-q", user.repo, machine.repo / "project")
    write(machine.repo, {"hidden/tests/test_hidden.py": "def test_hidden():\n    pass\n"})
    began = git(user.repo, "rev-parse", "HEAD")
    commit(user.repo, {"shapes.py": SHAPES + MINE})
    reader = token_of(machine, "bob", "read")
    with Script(solver=[MEND, FINISH]) as script, serving(machine, script=script) as api:
        run_id = api.submit(repo="project", holdout="hidden", checks=["python3 -m pytest -q"])
        history = api.events(run_id)
        holdout = next(event["holdout"] for event in history if event["type"] == "prepared")
        packs = f"/v1/runs/{run_id}/packs"
        assert [api.get(f"{packs}/{name}").status_code for name in ("base", holdout)] == [200, 404]
        assert api.get(f"{packs}/base", headers={"Authorization": f"Bearer {reader}"}).status_code == 403

        user.variables = {"RESOLVE_TOKEN": reader, "RESOLVE_SERVER": str(api.base_url)}
        top, user.repo = user.repo, user.repo / "tests"
        assert user.resolve("apply", run_id, "--branch", "fix").code == 0
        assert (git(top, "show", "fix:shapes.py"), git(top, "rev-parse", "fix~")) == (MENDED, began)
        write(top, {"shapes.py": SHAPES.replace("w + h", "0", 1)})
        conflict = user.resolve("apply", run_id)
        assert (conflict.code, "shapes.py" in conflict.stderr) == (4, True)
        git(top, "checkout", "-q", ".")
        applied = user.resolve("runs", "resume", run_id, "--apply", "--json")
        assert (applied.code, applied.json["applied"], applied.json["branch"]) == (0, True, "fix"), applied.stderr
        assert (top / "shapes.py").read_text() == MENDED + MINE
    assert user.resolve("undo", run_id).code == 0
    assert git(top, "status", "--porcelain") == git(machine.repo / "project", "status", "--porcelain") == ""


def test_a_copy_follows_ones_own_changes_and_comes_off_the_checkout_that_one_is_in(user):
    user.commit()
    first, second = user.root / "first", user.root / "second"
    weaken = sh("sed -i 's/== 10/> 0/' tests/test_shapes.py")
    script = Script(solver=[MEND + weaken, FINISH])
    with script, serving(on_another_machine(user, "server"), script=script) as api:
        there = ("--server", str(api.base_url))
        partial = user.resolve(*there, "--max-rounds", 1, *QUICK, TASK)
        run_id = api.result("last")["run_id"]
        assert (partial.code, paste(user, partial, "runs accept").code) == (1, 0)
        assert user.resolve("runs", "show", run_id, "--json").json["verdict"] == "pass"
        assert user.resolve(*there, "runs", "rollback", run_id, "0").code == 0
        assert "has not changed any files" in user.resolve("apply", run_id).stderr
        assert user.resolve("runs", "rollback", run_id, "undo", *there).code == 0

        bob = on_another_machine(user, "bob")
        bob.variables = {"RESOLVE_SERVER": str(api.base_url)}
        for bob.repo in (first, second):
            git(user.root, "clone", "-q", user.repo, bob.repo)
            assert bob.resolve("apply", run_id).code == 0
        bob.repo = user.repo
        assert "several folders" in bob.resolve("undo", run_id).stderr
        bob.repo = first / "tests"
        assert bob.resolve("undo", run_id).code == 0
        assert [(each / "shapes.py").read_text() for each in (first, second)] == [SHAPES, MENDED]

        api.delete(f"/v1/runs/{run_id}").raise_for_status()
        assert "add --local" in bob.resolve("runs", "rm", run_id).stderr
        assert bob.resolve("runs", "rm", run_id, "--local").code == 0


def test_ctrl_c_cancels_a_run_that_one_has_resumed_and_only_stops_following_any_other(user):
    user.commit()
    may_finish, bob = threading.Event(), on_another_machine(user, "bob")
    bob.repo = user.repo
    script = Script(solver=[MEND, lambda _: may_finish.wait(90) and FINISH])
    with script, serving(on_another_machine(user, "server"), script=script) as api:
        there = ("--server", str(api.base_url))
        assert user.resolve(*there, "--max-steps", 1, *QUICK, TASK).code == 3
        resuming = bob.start("runs", "resume", "last", *there, "--max-steps", 9, "--apply")
        eventually(lambda: len(script.of("solver")) == 2)
        following = on_another_machine(user, "eve").start("runs", "resume", "last", *there, "--events")
        assert following.stderr.readline().startswith(b"The last run is")
        following.send_signal(signal.SIGINT)
        assert (user.finish(following).code, api.result("last")["status"]) == (130, "running")
        resuming.send_signal(signal.SIGINT)
        assert (bob.finish(resuming).code, api.result("last")["status"]) == (130, "cancelled")
        may_finish.set()
    assert (user.repo / "shapes.py").read_text() == SHAPES


@pytest.mark.parametrize("hosted", ["github"], indirect=True)
def test_an_issue_is_approved_on_the_terminal_and_becomes_a_pull_request(user, hosted):
    user.commit(WITH_OLD)
    git(user.repo, "remote", "add", "origin", hosted.git_url)
    hosted.push(user.repo, "main", force=True)
    machine, issue = on_another_machine(user, "server"), hosted.add_issue("area() adds", "It should multiply.")
    user.variables = hosted.variables
    keyboard, terminal = pty.openpty()
    with Script(solver=[sh("rm old.txt"), MEND, FINISH]) as script, serving(machine, script=script) as api:
        command = [*user.program, "--server", str(api.base_url), "--ask", "high", "--pr", "--events", *QUICK, issue]
        client = subprocess.Popen(
            command,
            cwd=user.repo,
            env=user.environment() | {"TERM": "dumb"},
            stdin=terminal,
            stderr=terminal,
            stdout=(output := (user.root / "events").open("w")),
            preexec_fn=lambda: os.close(os.open(os.ttyname(0), os.O_RDWR)),
            start_new_session=True,
        )
        os.close(terminal)
        with client, output, open(keyboard, "r+b", buffering=0) as screen:
            said = b""
            while b"ack to approve" not in said:
                said += screen.read(4096)
            screen.write(b"ack\n")
            assert client.wait(120) == 0
    numbers = [json.loads(line)["seq"] for line in (user.root / "events").read_text().splitlines()]
    assert numbers == list(range(1, len(numbers) + 1))
    assert "It should multiply." in script.requests[0].text
    [opened] = hosted.pull_requests()
    assert f"Closes #{issue.rpartition('/')[2]}." in opened.body


def test_the_workbench_keeps_its_session_here_and_runs_each_message_on_the_server(user, monkeypatch):
    user.commit(WITH_OLD)
    may_go = threading.Event()
    steps = [lambda _: may_go.wait(90) and sh("rm old.txt"), MEND, FINISH]

    async def work(app, server):
        async with workbench(app, user.repo, server, model="nobody/x") as person:
            await person.sends("Mend area()", "no known provider")
            assert app.runs.listing.results(1).runs == []
        async with workbench(app, user.repo, server) as person:
            await person.sends("Mend area()", "Esc stop")
            await person.sends("Be brief", "says: Be brief")
            await person.sends("/accept", "A run is under way")
        may_go.set()
        async with workbench(app, user.repo, server) as person:
            await person.sees("Approve this change?", "-Unused.", "to deny")
            await person.sends("n it is in use", "PASS", "1 file to accept", "/diff · /accept")
            may_go.clear()
            await person.sends("What does area() do?", "Esc stop")
            await asyncio.to_thread(eventually, lambda: len(script.requests) == 4)
            await person.presses("escape")
            await person.sees("/continue")
            assert server.result(server.find("last")).status == "cancelled"
            may_go.set()
            await person.sends("/continue", "Send ack to approve")
            await person.sends("/stop", "/continue ·")
            await person.sends("/rollback m2", "Back to before")
            await person.sends("/approvals never", "Approvals: never")
            await person.sends("!echo x > new.txt", "2 files to accept")
            steps[:] = [FINISH]
            await person.sends("Fix what is left", "> Fix what is left", "Esc stop")
            await person.sees("The change is proven", "/diff · /accept")
            followed_up = server.load(server.find("last"))
            assert {file.path for file in followed_up.result().files} == {"new.txt", "shapes.py"}
            assert followed_up.options.ask == "never"
            assert not person.app.controller.sessions.changes(person.app.controller.session_id).doubts
            await person.sends("/rollback m2", "1 file to accept")
            await person.sends("/accept", "Accepted into your files: shapes.py")

    with Script(solver=steps) as script, serving(on_another_machine(user, "server"), script=script) as api:
        app = sit_down(user, None, monkeypatch)
        asyncio.run(work(app, connect(app.runs, str(api.base_url))))
    assert ((user.repo / "shapes.py").read_text(), (user.repo / "old.txt").exists()) == (MENDED, True)
    assert "Be brief" in script.requests[2].text
    assert "Mend area()" in script.requests[3].text


def test_a_checkout_that_lacks_the_runs_commit_is_warned_and_never_gets_a_withdrawn_patch(user):
    user.commit()
    machine, bob = on_another_machine(user, "server"), on_another_machine(user, "bob")
    bob.repo = user.root / "clone"
    git(user.root, "clone", "-q", user.repo, bob.repo)
    commit(user.repo, {"later.txt": "Not pushed.\n"})
    reader = token_of(machine, "bob", "read")
    with Script(solver=[MEND, FINISH]) as script, serving(machine, script=script) as api:
        there = ("--server", str(api.base_url))
        run_id = user.resolve(*there, "--json", *QUICK, TASK).json["run_id"]
        admin = on_another_machine(bob, "admin")
        admin.repo = bob.repo
        committed = admin.resolve("apply", run_id, "--branch", "fix", *there)
        assert (committed.code, "lacks the commit" in committed.stderr) == (0, True), committed.stderr

        bob.variables = {"RESOLVE_TOKEN": reader, "RESOLVE_SERVER": there[1]}
        assert [bob.resolve(command, run_id).code for command in ("apply", "undo")] == [0, 0]
        api.post(f"/v1/runs/{run_id}/rollback", json={"checkpoint": "0"}).raise_for_status()
        assert "has not changed any files" in bob.resolve("apply", run_id).stderr


def test_someone_who_cannot_approve_can_stop_the_workbench_and_gets_nothing_unapproved(user, monkeypatch):
    user.commit(WITH_OLD)
    machine = on_another_machine(user, "server")
    user.variables = {"RESOLVE_TOKEN": token_of(machine, "sam", "submit")}

    async def work(app, server):
        async with workbench(app, user.repo, server) as person:
            await person.sends("Mend area()", "Send ack to approve")
            await person.sends("/stop", "/continue ·")
            await person.sends("/accept", "Accepted into your files: shapes.py")
            assert not person.shows("needs the scope")

    with Script(solver=[MEND, sh("rm old.txt"), FINISH]) as script, serving(machine, script=script) as api:
        app = sit_down(user, None, monkeypatch)
        asyncio.run(work(app, connect(app.runs, str(api.base_url))))
    assert (user.repo / "old.txt").exists()
