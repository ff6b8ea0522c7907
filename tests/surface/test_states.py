"""What each release stored opens whole, and its unfinished work goes on. See docs/reference/compatibility.md."""

import json
import secrets
import shlex
import sqlite3
from contextlib import closing
from typing import get_args

import psycopg
import pytest

from resolve.adapters.store.event_log import SqlStore
from resolve.adapters.store.index import SqlIndex
from resolve.adapters.store.postgres import PostgresDatabase
from resolve.adapters.store.sqlite import SqliteDatabase
from resolve.core import events
from resolve.core.enums import Status
from resolve.core.journal import Journal
from resolve.core.listing import RunFilter
from resolve.core.options import Options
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


@pytest.mark.parametrize("stored_state", [name for name in STORED if name.startswith("0.1.0/")], indirect=True)
def test_the_migration_from_the_first_release_gives_each_run_its_position_place_and_session(stored_state):
    user, answers, _ = stored_state
    listed, named = answers["runs list"]["runs"], named_runs(answers["runs list"])
    url = user.variables.get("RESOLVE_DATABASE_URL")
    # Random characters of four bytes, which PostgreSQL cannot compress into an index.
    long_repo = "/" + "".join(chr(0x20000 + secrets.randbelow(40_000)) for _ in range(1000))
    upload = f"""replace(body, '"origin":"folder"', '"origin":"upload"') WHERE run_id = '{named["team"]}'"""
    with closing(psycopg.connect(url) if url else sqlite3.connect(user.home / "resolve.db")) as old:
        schema = "resolve." if url else ""
        old.execute(f"UPDATE {schema}events SET body = {upload}")
        old.execute(f"UPDATE {schema}summaries SET repo = '{long_repo}' WHERE run_id = '{named['applied']}'")
        old.commit()

    store = SqlStore(PostgresDatabase(url) if url else SqliteDatabase(user.home / "resolve.db"))
    index = SqlIndex(store.database)

    def found(**selection):
        """Reads two runs a page, so that the cursors are tried too."""
        run_ids, cursor = [], str(1 << 40)
        while cursor:
            page, cursor = index.page(2, cursor, RunFilter(**selection))
            run_ids += [run.run_id for run in page]
        return run_ids

    assert found(statuses=get_args(Status)) == found(places=tuple(index.places())) == [run["run_id"] for run in listed]
    assert found(places=("upload:",)) == [named["team"]]
    moved = (named["team"], named["applied"])
    here = [run["run_id"] for run in listed if run["repo"] == str(user.repo) and run["run_id"] not in moved]
    assert found(places=(str(user.repo),)) == here != []
    sent = [run for run in listed if run["session"]]
    assert [run["run_id"] in store.runs_of_session(run["session"]) for run in sent] == [True, True]
    for run_id, repo in {"same": long_repo, "longer": long_repo + "/more"}.items():
        Journal.begin(store, run_id, events.RunStarted(task="Do it.", repo=repo, options=Options())).record()
    assert found(repo=long_repo) == found(places=(index.place_of("same"),)) == ["same", named["applied"]]


@pytest.mark.needs("bubblewrap")
def test_its_work_goes_on(stored_state):
    user, answers, logs = stored_state
    runs, script = named_runs(answers["runs list"]), Script(solver=[MEND, FINISH])

    def do(*arguments, code=0):
        done = user.resolve(*arguments, "--json", script=script)
        assert (done.code, "not trusted" in done.stderr) == (code, False), done.stderr
        return done.json

    def judgement(result):
        return result["verdict"], result["proof"], [finding["rule"] for finding in result["findings"]]

    # The check of some releases' runs is a `grep`, which turns green and runs no code.
    is_grep = "grep" in logs[runs["waiting"]][0]["options"]["checks"][0]
    expected = ("unverified", "red_to_green", ["code-not-run"]) if is_grep else ("pass", "red_to_green", [])
    first_requests = []
    with script:
        do("runs", "approve", runs["waiting"], "--ack")
        for name, files in {"waiting": {"shapes.py", "old.txt"}, "interrupted": {"shapes.py"}}.items():
            earlier = len(script.requests)
            result = do("runs", "resume", runs[name], code=int(is_grep))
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
