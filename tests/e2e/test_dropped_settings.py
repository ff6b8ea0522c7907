"""A setting of resolve.toml that is dropped is in the result's warnings, whichever way the run came in."""

import json
import subprocess
import sys

import pytest

from tests.support.files import write
from tests.support.model import FINISH, Script
from tests.support.service import JOB, on_another_machine, serving
from tests.support.user import MEND, MENDED, PROJECT, QUICK, QUICK_CHECK, TASK, eventually

pytestmark = pytest.mark.any_sandbox

SETTINGS = 'solver_model = "openai/theirs"\nallow_test_changes = true\n'
WARNING = (
    "Ignoring `allow_test_changes`, `solver_model` in resolve.toml: these values are not trusted. "
    "`resolve trust` allows them."
)


@pytest.fixture
def script(user):
    user.commit(PROJECT | {"resolve.toml": SETTINGS})
    with Script(solver=[MEND, FINISH]) as script:
        yield script
    assert {request.body["model"] for request in script.requests} <= {"scripted"}


@pytest.mark.parametrize(
    "command", [(), ("sessions", "send"), ("--workspace", "w")], ids=["run", "session", "workspace"]
)
def test_on_the_command_line(user, script, command):
    user.resolve("workspaces", "new", "w")
    assert user.resolve(*command, "--json", *QUICK, TASK, script=script).json["warnings"] == [WARNING]


def test_in_a_verification(user, script):
    assert user.verify({"shapes.py": MENDED}, *QUICK).json["warnings"] == [WARNING]


def test_in_a_computed_answer(user, script):
    assert user.resolve("--json", "What is 6 * 7?").json["warnings"] == [WARNING]


def test_in_the_python_api(user, script):
    program = "import resolve; print(resolve.run('What is 6 * 7?').model_dump_json())"
    output = subprocess.check_output([sys.executable, "-c", program], cwd=user.repo, env=user.environment())
    assert json.loads(output)["warnings"] == [WARNING]


def test_in_a_submission_and_in_a_schedule(user, script):
    with serving(user, script=script) as api:
        assert api.outcome(api.submit())["warnings"] == [WARNING]
        api.post("/v1/schedules", json={"name": "often", "cron": "* * * * * *", "run": JOB}).raise_for_status()
        eventually(lambda: len(api.get("/v1/runs").json()["runs"]) > 1)
        api.post("/v1/schedules/often/disable")
        assert api.get("/v1/runs").json()["runs"][0]["warnings"] == [WARNING]


def test_in_an_upload_with_what_the_server_drops(user, script):
    write(user.repo, {"resolve.toml": 'solver_model = "openai/theirs"\nmax_steps = 100\n'})
    (machine := on_another_machine(user, "server")).configure("max_steps = 50")
    with serving(machine, script=script) as api:
        done = user.resolve("--server", api.base_url, "--json", *QUICK, TASK)
    assert done.json["warnings"] == [WARNING.replace("allow_test_changes", "max_steps")]


def test_in_a_run_that_is_resumed_after_trust_was_revoked(user, script):
    write(user.repo, {"resolve.toml": 'hooks = [{ command = "true" }]'})
    user.resolve("trust")
    assert user.resolve("--json", "--max-steps", "1", *QUICK, TASK, script=script).json["warnings"] == []
    user.resolve("trust", "--revoke")
    resumed = user.resolve("runs", "resume", "--json", "--max-steps", "9", script=script)
    assert resumed.json["warnings"] == [WARNING.replace("`allow_test_changes`, `solver_model`", "`hooks`")]


@pytest.mark.parametrize(("is_trusted", "verdict"), [(False, "fail"), (True, "unverified")])
def test_a_repositorys_guards_replace_the_detected_suite_only_with_trust(user, is_trusted, verdict):
    user.commit(PROJECT | {"resolve.toml": 'guards = ["true"]'})
    if is_trusted:
        user.resolve("trust")
    breaks_a_test = {"shapes.py": MENDED.replace("2 * (w + h)", "0")}
    assert user.verify(breaks_a_test, "--check", QUICK_CHECK).json["verdict"] == verdict
