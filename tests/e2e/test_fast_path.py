"""What can be computed, by every way in."""

import json
import subprocess
import sys
from xml.etree import ElementTree

import pytest

from tests.support.files import write
from tests.support.model import Say, Script
from tests.support.service import serving

pytestmark = pytest.mark.any_sandbox
HEAVY = ("langgraph", "docker", "httpx", "pint", "dateutil")


def outcome(result):
    return result["verdict"], result["summary"], result["usage"]["model_calls"]


def test_it_needs_no_model_no_git_and_no_heavy_import(user):
    write(user.root, {f"broken/{name}.py": "raise AssertionError('imported')" for name in HEAVY})
    user.variables = {"PYTHONPATH": f"{user.root / 'broken'}:{user.environment().get('PYTHONPATH', '')}".rstrip(":")}
    done = user.resolve("--events", "--patch", "p", "--report", "r", "--junit", "j", "-", stdin=b"0.1 + 0.2\n")
    told = [json.loads(line) for line in done.stdout.splitlines()]
    assert [each["seq"] for each in told] == [1, 2, 3, 4]
    assert outcome(told[-1]["result"]) == ("answered", "0.1 + 0.2 = 0.3", 0)
    assert (user.repo / "p").read_text() == ""
    assert "0.3" in (user.repo / "r").read_text()
    assert ElementTree.parse(user.repo / "j").getroot().get("failures") == "0"

    program = "import resolve; print(resolve.run('255 in hex').summary)"
    called = subprocess.run([sys.executable, "-c", program], cwd=user.repo, env=user.environment(), capture_output=True)
    assert called.stdout == b"255 = 0xff\n", called.stderr
    user.variables = {}
    assert [each["task"] for each in user.resolve("runs", "list", "--json").json["runs"]] == ["255 in hex", "0.1 + 0.2"]
    assert user.resolve("runs", "resume", "last", "--json").ending == (0, "answered")


def test_it_steps_aside_for_options_that_ask_for_work_and_when_it_is_off(user):
    assert user.resolve("--json", "--kind", "question", "1 + 1").ending == (0, "answered")
    for options in (["--check", "true"], ["--kind", "fix"], ["--require-proof"], ["--holdout", user.home]):
        assert "No model is set" in user.resolve(*options, "1 + 1").stderr
    write(user.repo, {"resolve.toml": "fast_path = false"})
    assert "No model is set" in user.resolve("1 + 1").stderr


def test_a_server_with_no_model_answers_at_once(user):
    with serving(user) as api:
        job = {"json": {"task": "6 * 7", "repo": str(user.repo)}, "headers": {"Idempotency-Key": "once"}}
        first, again = (api.post("/v1/runs", **job).json() for _ in range(2))
        assert outcome(first) == ("answered", "6 * 7 = 42", 0)
        assert again == first == api.outcome(first["run_id"])
        sent = user.resolve("--json", "--server", api.base_url, "6 * 8")
        assert (sent.ending, sent.json["summary"]) == ((0, "answered"), "6 * 8 = 48")


def test_in_a_session_it_answers_a_question_but_not_a_reply(user):
    user.commit()
    with Script(solver=[Say("How many seconds?")]) as script:  # One more call asks for each message's kind.
        said = [
            user.resolve("sessions", "send", "--json", text, script=script).json
            for text in ("60 * 5", "Set the timeout.", "60 * 5")
        ]
    assert [outcome(each)[1:] for each in said] == [("60 * 5 = 300", 0), *[("How many seconds?", 2)] * 2]
