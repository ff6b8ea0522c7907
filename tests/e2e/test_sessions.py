"""One session, from the command line and over HTTP."""

import pytest

from tests.support.files import write
from tests.support.model import FINISH, Script, call
from tests.support.service import JOB, serving
from tests.support.user import MEND, MENDED, QUICK, SHAPES, TASK

pytestmark = pytest.mark.any_sandbox


def test_a_message_from_the_command_line_goes_on_over_http_and_is_accepted(user):
    user.commit()
    with Script(solver=[MEND, FINISH]) as script:
        assert user.resolve("sessions", "send", "--json", *QUICK, TASK, script=script).ending == (0, "pass")
    (listed,) = user.resolve("--json", "--resume", "list").json["sessions"]
    assert (listed["index"], listed["title"]) == (0, TASK)
    assert (user.repo / "shapes.py").read_text() == SHAPES

    write(user.repo, {"AGENTS.md": "Write short notes."})
    note, url = call("write_file", path="NOTES", content="Mended.\n"), f"/v1/sessions/{listed['id']}"
    with Script(solver=[note, FINISH]) as script, serving(user, script=script) as api:
        sent = api.post(f"{url}/messages", json=JOB | {"task": "Leave a note.", "max_rounds": 1})
        assert sent.status_code == 202, sent.text
        assert api.outcome(run_id := sent.json()["run_id"])["verdict"] == "unverified"
        assert [message["result"]["verdict"] for message in api.get(url).json()["turns"]] == ["pass", "unverified"]
        assert api.get(f"{url}/runs/{run_id}/events?limit=1").json()["events"][0]["session"] == listed["id"]
        assert "Message 2 of 2" in api.get(f"{url}/export").text

        headers = {"Content-Type": "application/octet-stream"}
        copy = api.post("/v1/sessions/file", content=api.get(f"{url}/file").content, headers=headers).json()
        assert api.get(f"/v1/sessions/{copy['id']}/patch").content == api.get(f"{url}/patch").content
        assert api.delete(f"/v1/sessions/{copy['id']}").status_code == 204
    for words in ("Write short notes.", TASK, "return w * h", "Outcome of that message: pass."):
        assert words in script.requests[0].text

    assert f"Run {run_id} is `unverified`, not a `pass`" in user.resolve("sessions", "accept").stderr
    assert [(user.repo / name).read_text() for name in ("shapes.py", "NOTES")] == [MENDED, "Mended.\n"]


def test_a_client_is_held_to_what_the_server_allows(user):
    user.commit()
    with serving(user) as api:
        url = f"/v1/sessions/{api.post('/v1/sessions', json={}).json()['id']}"
        assert api.post("/v1/sessions", json={"repo": str(user.root)}).status_code == 403
        assert api.post(f"{url}/save", json={"name": str(user.root / "file")}).status_code == 400
        assert api.post(f"{url}/messages", json=JOB | {"install_changes": True}).status_code == 403
        assert "/v1/sessions/{session_id}/accept" in api.get("/openapi.json").json()["paths"]
