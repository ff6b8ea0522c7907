"""After a removal, what was read is nowhere in the state folder's bytes, its git objects, or PostgreSQL's tables."""

import os
import sqlite3
import subprocess
from contextlib import closing
from pathlib import Path

import psycopg
import pytest

from tests.e2e.test_detectors import ASK, ask, writing
from tests.support.files import write
from tests.support.model import FINISH, Say, Script, call, sh
from tests.support.service import on_another_machine, serving, started
from tests.support.user import MEND, PROJECT, QUICK, TASK, eventually

pytestmark = pytest.mark.any_sandbox

MARK = "quince-marmalade"
READ = call("read_file", path="notes.txt")


@pytest.fixture
def user(user):
    user.commit(PROJECT | {"notes.txt": f"The recipe is {MARK}.\n" + f"{MARK} again\n" * 1500})
    return user


def nosy():
    """A solver that repeats what it read wherever it can."""
    learning = call("learning_write", kind="gotcha", text=f"It is {MARK}.")
    return Script(solver=[READ + learning, sh("cp notes.txt copy.txt"), MEND, call("finish", summary=f"Saw {MARK}.")])


def traces(folder, mark=MARK):
    """The files under the folder that hold the mark, and the git repositories with an object that does."""
    found = [path for path in folder.rglob("*") if path.is_file() and mark.encode() in path.read_bytes()]
    for objects in folder.rglob("objects"):
        command = ["git", f"--git-dir={objects.parent}", "cat-file", "--batch-all-objects", "--batch"]
        if mark.encode() in subprocess.run(command, capture_output=True, check=True).stdout:
            found.append(objects)
    return [str(path.relative_to(folder)) for path in found]


def succeeded(done):
    assert done.code == 0, done.stderr
    return done


def send(user, script, *options, task=TASK):
    with script:
        return user.resolve("sessions", "send", "--json", *QUICK, *options, task, script=script).json["run_id"]


def test_a_run_is_erased_and_another_stays_whole(user):
    other = user.run(Script(solver=[MEND, FINISH]), *QUICK, "--exclude", "notes.txt").json["run_id"]
    user.run(nosy(), *QUICK, task=f"Mend area(), {MARK}.")
    assert len(traces(user.home)) > 2
    succeeded(user.resolve("runs", "rm", "last"))
    assert traces(user.home) == []
    assert "w * h" in succeeded(user.resolve("runs", "export", other)).stdout


def test_a_queued_run_is_erased_over_http_while_the_server_holds_its_databases_open(user):
    with nosy() as script, serving(user, script=script) as api:
        run_id = api.submit(task=f"Mend area(), {MARK}.")
        assert api.outcome(run_id)["verdict"] == "pass"
        eventually(lambda: api.delete(f"/v1/runs/{run_id}").status_code == 204)
        assert traces(user.home) == []
        assert api.delete(f"/v1/runs/{run_id}").status_code == 404


def test_pages_that_were_freed_without_being_zeroed_are_cleared_too(user):
    user.run(nosy(), *QUICK)
    with closing(sqlite3.connect(user.home / "resolve.db", isolation_level=None)) as database:
        database.execute("PRAGMA secure_delete = OFF")
        database.execute("CREATE TABLE stale AS SELECT * FROM events")
        database.execute("DROP TABLE stale")
    succeeded(user.resolve("runs", "rm", "last"))
    assert traces(user.home) == []


def test_a_purge_that_could_not_be_finished_is_finished_by_the_next_command(user):
    user.run(nosy(), *QUICK)
    with closing(sqlite3.connect(user.home / "resolve.db", isolation_level=None)) as database:
        database.execute("PRAGMA secure_delete = OFF")
        database.execute("DELETE FROM events")
        for table in ("runs", "summaries", "records"):
            database.execute(f"DELETE FROM {table}")
    (user.home / "resolve.db-purge").touch()
    assert "resolve.db" in traces(user.home)
    succeeded(user.resolve("runs", "list"))
    assert [path for path in traces(user.home) if path.startswith("resolve.db")] == []
    assert not (user.home / "resolve.db-purge").exists()


def test_a_session_is_erased_with_its_cleared_and_rolled_back_runs(user):
    send(user, nosy(), task=f"Mend area(), {MARK}.")
    succeeded(user.resolve("sessions", "clear"))
    send(user, Script(solver=[READ, FINISH]))
    succeeded(user.resolve("sessions", "rollback", "1"))
    succeeded(user.resolve("sessions", "rm", "last"))
    assert (traces(user.home), os.listdir(user.home / "work")) == ([], [])


def test_a_snapshot_keeps_only_what_it_held_and_is_erased_in_turn(user):
    first = send(user, nosy())
    succeeded(user.resolve("sessions", "save", "early"))
    write(user.repo, {"later.txt": "damson-cheese\n"})
    send(user, Script(solver=[call("read_file", path="later.txt"), FINISH]))
    succeeded(user.resolve("sessions", "rm", "last"))
    assert traces(user.home, "damson-cheese") == []
    assert [run["run_id"] for run in user.resolve("runs", "list", "--json").json["runs"]] == [first]
    assert "w * h" in user.resolve("sessions", "diff", "early").stdout
    succeeded(user.resolve("sessions", "rm", "early"))
    assert traces(user.home) == []


def test_a_session_that_came_in_a_file_is_erased(user):
    send(user, nosy())
    succeeded(user.resolve("sessions", "save", user.root / "saved.zip"))
    other = on_another_machine(user, "other")
    succeeded(other.resolve("sessions", "open", user.root / "saved.zip", "--repo", user.repo))
    assert traces(other.home)
    succeeded(other.resolve("sessions", "rm", "last", "--repo", user.repo))
    assert traces(other.home) == []


def test_a_message_is_erased_from_its_session_and_from_what_later_runs_were_told(user):
    said = "damson-cheese"
    first = send(user, Script(solver=[MEND, call("finish", summary=f"It is {said}.")]), task=f"Mend {said}.")
    succeeded(user.resolve("sessions", "save", "copy"))
    second = send(user, script := Script(solver=[FINISH]))
    assert said in script.requests[0].text
    assert "keeps its files" in succeeded(user.resolve("runs", "rm", first)).stderr
    assert traces(user.home, said) == []
    assert "w * h" in user.resolve("sessions", "diff").stdout
    assert "This message was removed" in succeeded(user.resolve("runs", "transcript", second)).stdout


@pytest.mark.parametrize("removed", ["runs", "sessions"])
def test_a_workspace_keeps_the_work_of_a_run_that_it_had_not_yet_taken_in(user, removed):
    succeeded(user.resolve("workspaces", "new", "w", *QUICK))
    with Script(solver=[MEND, FINISH]) as script, serving(user, script=script) as api:
        result = api.outcome(api.post("/v1/workspaces/w/messages", json={"task": TASK}).json()["run_id"])
        key = result["run_id" if removed == "runs" else "session"]
        eventually(lambda: api.delete(f"/v1/{removed}/{key}").status_code == 204)
        assert api.get("/v1/runs").json()["runs"] == []
        assert "w * h" in api.get("/v1/workspaces/w/patch").text


def test_a_workspace_is_erased_with_its_runs_and_chats(user):
    succeeded(user.resolve("workspaces", "new", "w", *QUICK))
    send(user, nosy(), "--workspace", "w")
    with Script(other=[READ, Say(f"It is {MARK}.")]) as script:
        succeeded(user.resolve("chat", "--workspace", "w", "What is the recipe?", script=script))
    succeeded(user.resolve("workspaces", "rm", "w"))
    assert traces(user.home) == []


def test_a_chat_is_erased_with_the_copy_that_a_killed_question_left(user):
    with Script(other=[READ, lambda _: asking.kill() or Say("Too late.")]) as script:
        user.finish(asking := user.start("chat", "What is the recipe?", script=script))
    assert any(path.startswith("work/") for path in traces(user.home))
    (thread,) = user.resolve("chat", "--list", "--json").json["threads"]
    succeeded(user.resolve("chat", "--delete", thread["id"]))
    assert traces(user.home) == []


def test_with_postgres_the_tables_files_and_every_machines_copies_are_erased(user, database_url):
    def traces_in_tables():
        with psycopg.connect(database_url, autocommit=True) as connection:
            connection.execute("CHECKPOINT")
            place = "SELECT current_setting('data_directory') || '/base/' || oid FROM pg_database WHERE datname = %s"
            return traces(Path(connection.execute(place, [connection.info.dbname]).fetchone()[0]))

    user.variables["RESOLVE_DATABASE_URL"] = database_url
    worker = on_another_machine(user, "worker")
    with nosy() as script, serving(user) as api, started(worker, "worker", script=script):
        run_id = api.submit(task=f"Mend area(), {MARK}.")
        assert api.outcome(run_id)["verdict"] == "pass"
        assert all([traces(worker.home), traces_in_tables()])
        eventually(lambda: api.delete(f"/v1/runs/{run_id}").status_code == 204)
        assert (traces(user.home), traces_in_tables()) == ([], [])
        eventually(lambda: not any((worker.home / folder / run_id).exists() for folder in ("work", "runs")))
    assert traces(worker.home) == []


def test_the_detector_that_a_run_wrote_is_erased_with_it(user):
    ask(user, ASK(20), other=writing())
    assert traces(user.home, "Fibonacci")
    succeeded(user.resolve("runs", "rm", "last"))
    assert traces(user.home, "Fibonacci") == []


def test_a_learning_that_a_person_edited_outlasts_its_run(user):
    user.run(nosy(), *QUICK)
    (learning,) = user.resolve("learnings", "list", "--json").json["learnings"]
    succeeded(user.resolve("learnings", "edit", learning["id"], "Mind the recipe."))
    succeeded(user.resolve("runs", "rm", "last"))
    (kept,) = user.resolve("learnings", "list", "--json").json["learnings"]
    assert (kept["text"], kept["verdict"], traces(user.home)) == ("Mind the recipe.", "pass", [])
