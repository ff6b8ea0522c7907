"""`resolve runs` and `resolve serve`, during a run and after it."""

import re
import sqlite3
from contextlib import closing

import pytest

from tests.support.model import FINISH, Say, Script, sh
from tests.support.service import serving
from tests.support.user import MEND, QUICK, TOKEN

pytestmark = pytest.mark.any_sandbox


def test_a_run_can_be_read_while_it_works_and_afterwards(user):
    user.commit()
    seen = {}

    def look(_):
        seen["list"] = api.get("/v1/runs").json()["runs"]
        seen["result"] = api.get("/v1/runs/last").json()
        seen["patch"] = api.get("/v1/runs/last/patch").content
        seen["transcript"] = api.get("/v1/runs/last/transcripts/solver").json()["messages"]
        seen["diff"] = user.resolve("runs", "diff", "last").raw
        return FINISH

    with serving(user) as api:
        script = Script(solver=[MEND + sh("echo $((6 * 7))"), look])
        result = user.run(script, "--multi-agent", *QUICK).json
        run = f"/v1/runs/{result['run_id']}"
        assert [(each["status"], each["phase"]) for each in seen["list"]] == [("running", "editing")]
        assert seen["result"]["files"] == result["files"]
        assert seen["transcript"] == script.of("solver")[-1].messages
        assert seen["patch"] == seen["diff"] == api.get(f"{run}/patch").content
        assert b"+    return w * h" in seen["patch"]
        assert api.get(run).json() == result
        assert api.get(f"{run}/transcripts/nobody").status_code == 404

    prefix = result["run_id"][:5]
    assert user.resolve("runs", "list", "--json").json == {"runs": [result], "next": None}
    assert re.search(rf"{result['run_id']} .* pass ", user.resolve("runs", "list").stdout)
    assert f"resolve apply {result['run_id']}" in user.resolve("runs", "show", prefix).stdout
    assert "--- result ---\n42" in user.resolve("runs", "transcript", prefix, "solver").stdout
    assert "42" not in user.resolve("runs", "transcript", prefix, "planner").stdout
    assert user.resolve("runs", "rm", prefix, "--json").json == {"removed": [result["run_id"]]}
    assert user.resolve("runs", "list", "--json").json["runs"] == []
    assert not [*user.home.glob("runs/*"), *user.home.glob("work/*")]


def test_the_table_and_the_json_agree_on_runs_that_died_or_are_damaged(user):
    spoilings = {
        "json_set(result, '$.status', 'running', '$.verdict', NULL)": "interrupted",
        "json_set(result, '$.status', 'running', '$.verdict', NULL, '$.worker', 'w')": "queued",
        "json_set(result, '$.files', 7)": "error",
        "json_set(result, '$.started', 'noon')": "error",
        "'[]'": "error",
        "'{'": "error",
    }
    for number, spoilt in enumerate(spoilings, 1):
        user.resolve("6 * 7")
        with closing(sqlite3.connect(user.home / "resolve.db")) as db, db:
            db.execute(f"UPDATE runs SET result = {spoilt} WHERE number = {number}")
    rows = user.resolve("runs", "list").stdout.splitlines()[1:]
    results = user.resolve("runs", "list", "--json").json["runs"]
    assert [row[32:45].strip() for row in rows] == [each["status"] for each in results] == [*spoilings.values()][::-1]
    assert "No run matches" in user.resolve("runs", "list", "--verdict", "fail").stderr


def test_all_but_liveness_needs_the_token(user):
    with serving(user) as api:
        paths = [re.sub(r"\{\w+\}", "x", path) for path in api.get("/openapi.json").json()["paths"]]
        for header in ("", "Bearer wrong", f"Basic {TOKEN}", b"Bearer \xe9"):
            codes = {path: api.get(path, headers={"Authorization": header}).status_code for path in paths}
            assert codes == dict.fromkeys(paths, 401) | {"/healthz": 200}
        assert api.get("/openapi.json", headers={"Authorization": ""}).status_code == 401
        assert api.get("/v1/runs/nope").status_code == 404
        assert api.get("/v1/runs?cursor=x").status_code == 400
        taken = user.resolve("serve", "--port", api.base_url.port)
        assert (taken.code, "--port" in taken.stderr) == (2, True)


def test_what_a_model_says_cannot_drive_the_terminal(user):
    user.commit()
    with Script(solver=[Say("\x1b]0;title\x07 [bold]loud[/bold] \ud83d")]) as script:
        outputs = [user.resolve("What?\x1b[2J", script=script)]
    outputs += [user.resolve("runs", action) for action in ("list", "show", "transcript")]
    assert not any("\x1b" in done.stdout + done.stderr for done in outputs)
    assert r"\x1b]0;title\x07 [bold]loud[/bold]" in outputs[0].stdout
