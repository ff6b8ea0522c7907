"""`resolve hook`, driven as Claude Code and Codex drive it."""

import json
import os
import subprocess
import sys

import pytest

from resolve.stop_hook.decide import MAX_BLOCKS_PER_TURN
from tests.support.files import git, write
from tests.support.model import KEY
from tests.support.user import MENDED, PROJECT, QUICK_CHECK, SHAPES

pytestmark = pytest.mark.any_sandbox

QUICK_SETTINGS = f"detect_guard = false\nchecks = [{json.dumps(QUICK_CHECK)}]\n"


def event(user, name, **more):
    return json.dumps({"session_id": "../a\0", "cwd": str(user.repo), "hook_event_name": name} | more).encode()


def hook(user, name, **more):
    done = user.resolve("hook", stdin=event(user, name, **more))
    assert done.code == 0, done.stderr
    return done.json


def test_the_agent_is_sent_back_once_with_what_it_broke_and_no_more(user):
    user.variables["OPENAI_API_KEY"] = KEY
    user.commit(PROJECT | {"shapes.py": MENDED})
    users_work = MENDED.replace("2 * (w + h)", "0")
    write(user.repo, {"shapes.py": users_work})
    assert hook(user, "SessionStart") == hook(user, "Stop") == {}

    write(user.repo, {"shapes.py": users_work.replace("w * h", repr(KEY)), "resolve.toml": "detect_guard = false\n"})
    assert hook(user, "SessionStart", source="compact") == {}
    answer = hook(user, "Stop", cwd=str(user.repo / "tests"))
    assert answer["decision"] == "block"
    assert "assert area(2, 3) == 6" in answer["reason"]
    assert [word for word in ("test_perimeter", KEY, " --") if word in answer["reason"]] == []

    git(user.repo, "add", "--all")
    git(user.repo, "commit", "-qm", "work")
    assert list(hook(user, "Stop", stop_hook_active=True)) == ["systemMessage"]
    assert hook(user, "Stop") == {}


def test_held_out_tests_are_not_named(user):
    write(user.root / "held", {"tests/test_hidden.py": "def test_unseen():\n    assert False\n"})
    user.commit()
    write(user.repo, {"resolve.toml": 'holdout = "../held"\n'})
    user.resolve("trust")
    hook(user, "SessionStart")
    write(user.repo, {"shapes.py": MENDED})
    answer = hook(user, "Stop")
    assert "Held-out tests fail" in answer["reason"]
    assert [name for name in ("test_hidden", "test_unseen") if name in json.dumps(answer)] == []


def test_blocks_are_capped_in_a_turn_and_a_pass_is_reported(user):
    write(user.repo, {"shapes.py": SHAPES, "resolve.toml": QUICK_SETTINGS})
    git(user.repo, "init", "-q")
    hook(user, "SessionStart")

    def stop_after_edit(number, is_retry):
        write(user.repo, {"shapes.py": SHAPES.replace("return w + h", f"return -{number}")})
        return hook(user, "Stop", stop_hook_active=is_retry).get("decision")

    decisions = [stop_after_edit(number, number > 0) for number in range(MAX_BLOCKS_PER_TURN + 1)]
    assert decisions == ["block"] * MAX_BLOCKS_PER_TURN + [None]
    assert stop_after_edit(9, is_retry=False) == "block"
    write(user.repo, {"shapes.py": MENDED})
    assert hook(user, "Stop", stop_hook_active=True)["systemMessage"].startswith("resolve: The verdict is pass.")


def test_a_sign_off_is_for_the_person(user):
    user.commit({"shapes.py": SHAPES, "resolve.toml": QUICK_SETTINGS})
    write(user.repo, {"shapes.py": MENDED.partition("\n\n")[0] + "\n"})
    answer = hook(user, "Stop")
    assert list(answer) == ["systemMessage"]
    run_id = user.resolve("runs", "show", "--json").json["run_id"]
    assert f"resolve runs accept {run_id}" in answer["systemMessage"]
    assert "shapes.py::perimeter" in answer["systemMessage"]


def test_errors_go_to_the_person_and_old_sessions_are_removed(user):
    assert "not in a git repository" in hook(user, "SessionStart", session_id="old")["systemMessage"]
    assert hook(user, "Stop", session_id="old") == {}
    (old,) = (user.home / "hooks").iterdir()
    os.utime(old, (0, 0))
    user.commit({"resolve.toml": "nonsense"})
    hook(user, "SessionStart")
    write(user.repo, {"shapes.py": SHAPES})
    assert "not valid TOML" in hook(user, "Stop")["systemMessage"]
    assert not old.exists()


def test_the_installed_command_runs_and_an_unchanged_tree_needs_no_gate(user):
    user.commit()
    user.variables |= {"HOME": str(user.root), "CODEX_HOME": str(user.root)}
    files = user.resolve("hook", "install", "--json").json["files"]
    assert [file["path"] for file in files] == [f"{user.repo}/.claude/settings.json", f"{user.repo}/.codex/hooks.json"]
    (entry,) = json.loads((user.repo / ".claude/settings.json").read_text())["hooks"]["Stop"][0]["hooks"]
    hook(user, "SessionStart")
    path = ":".join(folder for folder in os.environ["PATH"].split(":") if not folder.startswith(sys.prefix))
    environment = user.environment() | {"PATH": path, "PYTHONPROFILEIMPORTTIME": "1"}
    done = subprocess.run(
        ["sh", "-c", entry["command"]], input=event(user, "Stop"), env=environment, capture_output=True
    )
    assert (done.returncode, done.stdout) == (0, b"{}\n")
    assert b"resolve.stop_hook" in done.stderr
    assert [name for name in (b"pydantic", b"docker", b"asyncio", b"langgraph") if name in done.stderr] == []
