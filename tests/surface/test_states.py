"""What each release stored opens whole, and its unfinished work goes on. See docs/compatibility.md."""

import json
import shlex
from typing import get_args

import pytest

from resolve.core.enums import Status
from tests.support.model import FINISH, Script
from tests.support.service import started
from tests.support.user import MEND, MENDED, User, eventually
from tests.surface.batch import run_all
from tests.surface.make_state import FIBONACCI
from tests.surface.state import STATES, named_runs, restore

STORED = sorted(f"{state.parent.name}/{state.name}" for state in STATES.glob("*/*"))


@pytest.fixture(params=STORED)
def stored_state(request, tmp_path):
    user = User(tmp_path)
    if request.param.endswith("postgres"):
        user.variables["RESOLVE_DATABASE_URL"] = request.getfixturevalue("database_url")
    return user, *restore(user, STATES / request.param)


def losses(old, new, place=""):
    """Returns the places where `new` does not hold all of `old`. Objects may have gained keys."""
    if isinstance(old, dict) and isinstance(new, dict):
        return [loss for key, value in old.items() for loss in losses(value, new.get(key, ...), f"{place}.{key}")]
    if isinstance(old, list) and isinstance(new, list) and len(old) == len(new):
        return [loss for at, item in enumerate(old) for loss in losses(item, new[at], f"{place}[{at}]")]
    return [] if old == new else [f"{place}: {old!r:.200} became {new!r:.200}"]


@pytest.mark.usefixtures("image")
def test_it_reads_as_it_did(stored_state):
    user, answers, logs = stored_state
    assert {run["status"] for run in answers["runs list"]["runs"]} >= set(get_args(Status)) - {"running"}
    commands = [[*shlex.split(command), "--json"] for command in answers]
    with Script() as script:
        outputs = run_all(user, commands + [["runs", "export", run_id, "--format", "jsonl"] for run_id in logs], script)
    assert ([done.stderr for done in outputs if done.code], script.requests) == ([], [])
    now = [done.json for done in outputs[: len(answers)]]
    now += [[json.loads(line) for line in done.raw.splitlines()] for done in outputs[len(answers) :]]
    assert losses(answers | logs, dict(zip(answers | logs, now, strict=True))) == []


@pytest.mark.needs("bubblewrap")
def test_its_work_goes_on(stored_state):
    user, answers, _ = stored_state
    runs, script = named_runs(answers["runs list"]), Script(solver=[MEND, FINISH])

    def do(*arguments, code=0):
        done = user.resolve(*arguments, "--json", script=script)
        assert (done.code, "not trusted" in done.stderr) == (code, False), done.stderr
        return done.json

    def judgement(result):
        return result["verdict"], result["proof"], [finding["rule"] for finding in result["findings"]]

    # The stored runs' check is a `grep`, which turns green and runs no code.
    expected = ("unverified", "red_to_green", ["code-not-run"])
    first_requests = []
    with script:
        do("runs", "approve", runs["waiting"], "--ack")
        for name, files in {"waiting": {"shapes.py", "old.txt"}, "interrupted": {"shapes.py"}}.items():
            earlier = len(script.requests)
            result = do("runs", "resume", runs[name], code=1)
            first_requests.append(script.requests[earlier])
            assert (judgement(result), {file["path"] for file in result["files"]}) == (expected, files)
        assert [request.position for request in first_requests] == [2, 1]  # nothing was asked again
        assert "Mind the tests." in first_requests[1].text
        assert do("2 + 2")["summary"] == "2 + 2 = 4"
        assert do(FIBONACCI(30))["summary"] == "832040"
        earlier = len(script.requests)
        with started(user, "worker", script=script):
            eventually(lambda: len(script.requests) > earlier, 120)
            eventually(lambda: do("runs", "show", runs["queued"])["verdict"], 120)
        assert judgement(do("runs", "show", runs["queued"])) == expected
        assert all(
            words in script.requests[earlier].text for words in ("Solve the task.", "Keep lines short.", "width")
        )

    assert do("undo", runs["applied"])["files"] == ["COPYING"]
    assert do("apply", runs["team"])["files"] == ["NOTES.md", "shapes.py"]
    assert (user.repo / "shapes.py").read_text() == MENDED
    notes = (user.repo / "NOTES.md").read_bytes()
    (user.repo / "NOTES.md").unlink()
    do("sessions", "accept", "../saved.zip")
    assert (user.repo / "NOTES.md").read_bytes() == notes
