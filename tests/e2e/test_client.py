"""`resolve --server` against a real server, and the Python API."""

import json
import re
import signal
import subprocess
import sys
import threading
from pathlib import Path

import pytest

from tests.support.files import commit, git, write
from tests.support.model import FINISH, Script, sh
from tests.support.service import on_another_machine, serving
from tests.support.user import MEND, MENDED, PROJECT, QUICK, QUICK_CHECK, SHAPES, TASK, eventually

pytestmark = pytest.mark.any_sandbox


def test_a_subfolder_is_sent_and_its_patch_comes_home_through_a_restart(user):
    commit(user.repo, {f"lib/{name}": text for name, text in PROJECT.items()} | {".gitignore": "*.log\n"})
    write(user.repo, {"lib/.env": "KEY=1", "lib/old.log": "", "lib/private.txt": "", "lib/draft.txt": "new"})
    asked, is_back = threading.Event(), threading.Event()

    def stall(_):
        asked.set()
        is_back.wait(60)
        return MEND

    machine, patch, junit = on_another_machine(user, "server"), user.root / "out.patch", user.root / "out.xml"
    flags = ["--repo", "lib", "--exclude", "private.txt", "--apply", "--branch", "fix", "--patch", patch]
    with Script(solver=[sh("ls -A; touch new.log"), stall, FINISH]) as script:
        with serving(machine, "--drain", "0", script=script) as api:
            client = user.start("--server", api.base_url, "--events", "--junit", junit, *flags, *QUICK, TASK)
            assert asked.wait(60)
        is_back.set()
        with serving(machine, "--port", api.base_url.port, script=script):
            done = user.finish(client)
    events = [json.loads(line) for line in done.stdout.splitlines()]
    result = events[-1]["result"]
    assert (done.code, result["verdict"], result["applied"], result["branch"]) == (0, "pass", True, "fix"), done.stderr
    assert [each["seq"] for each in events] == list(range(1, len(events) + 1))
    (listing,) = (each["output"] for each in events if each["type"] == "command_run")
    assert "draft.txt" in listing
    assert not re.search(r"\.env|old\.log|private", listing)
    assert (user.repo / "lib/shapes.py").read_text() == git(user.repo, "show", "fix:lib/shapes.py") == MENDED
    assert git(user.repo, "merge-base", "fix", "main") == git(user.repo, "rev-parse", "main")
    assert [each["path"] for each in result["files"]] == ["shapes.py"]
    assert patch.read_bytes() == Path(result["patch"]).read_bytes() == user.resolve("runs", "diff").raw
    assert user.resolve("runs", "list", "--json").json["runs"] == [result]
    assert "<testsuite" in junit.read_text()
    assert not list((user.home / "work").iterdir())


def test_a_holdout_that_is_sent_counts(user):
    user.commit()
    write(hidden := user.root / "hidden", {"tests/test_hidden.py": "def test_never():\n    assert False\n"})
    flags = ["--holdout", hidden, "--no-guard", "--check", "python3 -m pytest -q", "--max-rounds", 1, "--apply"]
    with Script(solver=[MEND, FINISH]) as script, serving(on_another_machine(user, "server"), script=script) as api:
        done = user.resolve("--server", api.base_url, "--json", *flags, TASK)
    assert (done.code, done.json["holdout_failed"]) == (1, ["tests/test_hidden.py::test_never"])
    assert (user.repo / "shapes.py").read_text() == SHAPES


def test_with_the_servers_own_home_its_token_serves_and_ctrl_c_cancels(user):
    user.commit()
    user.variables["RESOLVE_TOKEN"] = ""
    with Script(solver=[MEND, sh("sleep 600")]) as script, serving(user, script=script) as api:
        refused = user.resolve("--server", api.base_url, "--model", "nobody/x", TASK)
        client = user.start("--server", api.base_url, "--json", *QUICK, TASK)
        eventually(lambda: len(script.requests) == 2)
        client.send_signal(signal.SIGINT)
        done = user.finish(client)
    assert (refused.code, refused.stderr.count("\n"), "no known provider" in refused.stderr) == (2, 1, True)
    assert (done.code, done.json["status"], done.json["resumable"]) == (130, "cancelled", True)
    assert user.resolve("runs", "list", "--json").json["runs"] == [done.json]


def python(user, script, code):
    command = [sys.executable, "-c", code]
    done = subprocess.run(command, cwd=user.repo, env=user.environment(script), capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (0, "")
    return done.stdout


def test_a_failing_listener_interrupts(user):
    user.commit()
    user.configure(f"detect_guard = false\nchecks = [{json.dumps(QUICK_CHECK)}]")
    stopping = """import resolve
try:
    resolve.run("Stop early.", on_event=lambda event: event.type == "file_edit" and 1 / 0)
except ZeroDivisionError:
    print("raised")
"""
    with Script(solver=[MEND, FINISH]) as script:
        assert python(user, script, stopping) == "raised\n"
    runs = user.resolve("runs", "list", "--json").json["runs"]
    assert [(each["status"], each["resumable"]) for each in runs] == [("interrupted", True)]
