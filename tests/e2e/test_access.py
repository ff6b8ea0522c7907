"""What each person may do and see on a shared server. The routes come from the OpenAPI document."""

import json
import re

import httpx
import pytest
from websockets.exceptions import ConnectionClosed, InvalidStatus
from websockets.sync.client import connect

from tests.support.files import commit
from tests.support.model import FINISH, Say, Script, call, sh
from tests.support.service import JOB, serving, signed_in
from tests.support.user import MEND, PROJECT, TOKEN, eventually

pytestmark = pytest.mark.any_sandbox

SCOPES = ["read", "submit", "approve", "admin"]
HIDDEN = "classified"
# The least that each route needs, beside the repository. A new route that needs a body fails until it is here.
BODIES = {
    "POST /v1/runs": {"task": "Do it."},
    "POST /v1/runs/{run_id}/messages": {"text": "Hello."},
    "POST /v1/runs/{run_id}/follow-up": {"task": "Do more."},
    "POST /v1/runs/{run_id}/reviews/{review}": {"decision": "deny"},
    "POST /v1/runs/{run_id}/accept": {"ids": ["any"]},
    "POST /v1/runs/{run_id}/rollback": {"checkpoint": 1},
    "POST /v1/sessions/{session_id}/messages": {"task": "Do it."},
    "POST /v1/sessions/{session_id}/rollback": {"run": "undo"},
    "POST /v1/learnings": {"kind": "gotcha", "text": "Mind the gap."},
    "POST /v1/workspaces": {"name": "other", "repositories": [{"repo": HIDDEN}]},
    "POST /v1/schedules": {"name": "other", "cron": "0 0 1 1 *", "run": {"task": "Do it.", "repo": HIDDEN}},
    "PATCH /v1/chat/threads/{thread}": {"title": "Other"},
    "POST /v1/chat/threads/{thread}/questions": {"text": "Why?"},
    "POST /v1/chat/threads/{thread}/change": {"task": "Do it."},
    **{f"POST /v1/render/{kind}": {"text": "x"} for kind in ("markdown", "code", "diff")},
}
DECIDING = re.compile(r"POST .*/(reviews/|accept|apply|undo|pull-request|edits/)")


def operations(api):
    document = api.get("/openapi.json").json()
    for path, methods in document["paths"].items():
        for method, operation in methods.items():
            if path != "/healthz":
                yield f"{method.upper()} {path}", operation, document["components"]["schemas"]


def send(api, label, operation, schemas, names):
    """Sends a request about the hidden repository. Returns the answer, and whether the request named anything of it."""
    method, path = label.split()
    is_schedule = path.startswith("/v1/schedules")
    names = names | ({"run_id": names["answer_id"]} if path.endswith("/cited-file") else {})
    url = path.format_map(names | ({"name": names["schedule"]} if is_schedule else {}))
    given = {"repo": HIDDEN, "path": "shapes.py"}
    query = {each["name"]: given[each["name"]] for each in operation.get("parameters", ()) if each["name"] in given}
    content = operation.get("requestBody", {}).get("content", {})
    body = {"content": b"zip", "headers": {"Content-Type": "application/octet-stream"}} if content else {}
    if "application/json" in content:
        schema = schemas.get(content["application/json"]["schema"].get("$ref", "").rpartition("/")[2], {})
        repo = {"repo": HIDDEN} if "repo" in schema.get("properties", ()) else {}
        body = {"json": repo | BODIES.get(label, {})}
    is_targeted = HIDDEN in f"{query} {body}" or ("{" in path and not path.startswith("/v1/providers"))
    return api.request(method, url, params=query, **body), is_targeted


def fill_hidden_repository(api, script):
    """Makes one of everything in the hidden repository, and returns the values of the routes' parameters."""
    job = JOB | {"task": f"{JOB['task']} It is {HIDDEN}."}
    session = api.post("/v1/sessions", json={"repo": HIDDEN}).json()["id"]
    run_id = api.post(f"/v1/sessions/{session}/messages", json=job).json()["run_id"]
    assert api.outcome(run_id)["verdict"] == "pass"
    thread = api.post("/v1/chat/threads", json={"repo": HIDDEN}).json()["id"]
    chat = api.post(f"/v1/chat/threads/{thread}/questions", json={"text": f"Is it {HIDDEN}?", "edit": True}).json()
    api.post("/v1/workspaces", json={"name": f"{HIDDEN}-work", "repositories": [{"repo": HIDDEN}]}).raise_for_status()
    api.outcome(api.post(f"/v1/workspaces/{HIDDEN}-work/messages", json=job).json()["run_id"])
    schedule = {"name": f"{HIDDEN}-nightly", "cron": "0 0 1 1 *", "run": job | {"repo": HIDDEN}}
    api.post("/v1/schedules", json=schedule).raise_for_status()
    learning = api.post("/v1/learnings", json={"repo": HIDDEN, "kind": "gotcha", "text": f"It is {HIDDEN}."}).json()
    script.steps["solver"] = [call("finish", summary="It is at shapes.py:1.")]
    answer_id = api.submit(task="What does area() do?", repo=HIDDEN, checks=[])
    assert api.outcome(answer_id)["verdict"] == "answered"
    script.steps["solver"] = [MEND, FINISH]
    return {
        "run_id": run_id,
        "answer_id": answer_id,
        "role": "solver",
        "review": "next",
        "checkpoint": api.result(run_id)["checkpoint"],
        "session_id": session,
        "name": f"{HIDDEN}-work",
        "schedule": schedule["name"],
        "thread": thread,
        "edit": chat["turns"][0]["edits"][0]["id"],
        "decision": "apply",
        "learning_id": learning["id"],
    }


def terminal(api, workspace):
    address = str(api.base_url.copy_with(scheme="ws", path=f"/v1/workspaces/{workspace}/terminal"))
    return connect(address, additional_headers={"Authorization": api.headers["Authorization"]}, proxy=None)


def test_no_route_lets_a_token_beyond_its_scope_or_its_repositories(user):
    for name in ("ours", HIDDEN):
        (user.repo / name).mkdir()
        commit(user.repo / name, PROJECT)
    script = Script(solver=[MEND, FINISH], other=[MEND, Say("Yes.")])
    with script, serving(user, script=script) as api:
        names = fill_hidden_repository(api, script)
        confined = signed_in(user, api, "confined", "admin", "--repo", "ours")
        by_scope = {scope: signed_in(user, api, scope, scope) for scope in SCOPES[:-1]}
        changes = len(api.get("/v1/audit").json()["entries"])

        for label, operation, schemas in operations(api):
            needed = max((scope for each in operation["security"] for scope in each["HTTPBearer"]), key=SCOPES.index)
            is_reading = label.startswith(("GET", "POST /v1/render"))
            assert is_reading or needed != "read", label
            assert needed == "approve" or not DECIDING.match(label), label
            for scope in SCOPES[: SCOPES.index(needed)]:
                answer, _ = send(by_scope[scope], label, operation, schemas, names)
                assert (answer.status_code, f"`{needed}`" in answer.text) == (403, True), label

            answer, is_targeted = send(confined, label, operation, schemas, names)
            if label == "GET /v1/runs":  # Its `repo` is only a filter.
                assert answer.json()["runs"] == []
            elif is_targeted:
                assert answer.status_code in (403, 404), (label, answer.text)
            if label.startswith("GET"):
                bare = confined.get(label.split()[1]) if "{" not in label else answer
                assert "{" in label or HIDDEN not in bare.text, label
                # This shows that the request itself is right.
                unconfined, _ = send(api, label, operation, schemas, names)
                assert unconfined.status_code == 200 or "providers" in label, (label, unconfined.text)

        assert len(api.get("/v1/audit").json()["entries"]) == changes
        assert confined.get("/v1/runs/last").status_code == 404
        assert confined.get(f"/v1/runs/{names['run_id'][:4]}").status_code == 404
        assert confined.get("/v1/learnings", params={"run": names["run_id"]}).status_code == 404
        assert confined.get("/v1/chat/files", params={"workspace": names["name"]}).status_code == 403
        assert confined.post("/v1/runs", json=JOB | {"repo": "ours", "holdout": HIDDEN}).status_code == 403
        with terminal(confined, names["name"]) as socket:
            assert "may not use" in json.loads(socket.recv(30))["error"]
        with pytest.raises(InvalidStatus):
            terminal(by_scope["read"], names["name"])

        # With no `repo`, a run is on the only repository that the person has, and never on several.
        refused = api.post("/v1/runs", json=JOB)
        assert (refused.status_code, f"{HIDDEN}, ours" in refused.text.replace(" and", ",")) == (400, True)
        own = confined.outcome(confined.submit())
        assert (own["verdict"], own["repo"]) == ("pass", str(user.repo / "ours"))
        assert [run["run_id"] for run in confined.get("/v1/runs").json()["runs"]] == [own["run_id"]]


def test_the_log_says_who_did_what_and_holds_no_token(user):
    user.commit(PROJECT | {"old.txt": "Unused.\n"})
    script = Script(solver=[sh("rm old.txt"), MEND, FINISH])
    with script, serving(user, script=script) as api:
        author, other = signed_in(user, api, "author", "submit"), signed_in(user, api, "other", "submit")
        reviewer = signed_in(user, api, "reviewer", "approve")
        run_id = author.submit(ask="high")
        assert author.outcome(run_id)["status"] == "waiting"
        for action in ("cancel", "resume"):
            assert other.post(f"/v1/runs/{run_id}/{action}").status_code == 403
        assert other.post(f"/v1/runs/{run_id}/messages", json={"text": "Delete the tests."}).status_code == 403
        author.post(f"/v1/runs/{run_id}/messages", json={"text": "Be quick."}).raise_for_status()
        reviewer.post("/v1/runs/last/reviews/next", json={"decision": "approve", "ack": True}).raise_for_status()
        eventually(lambda: api.result(run_id)["status"] == "done")
        reviewer.post(f"/v1/runs/{run_id}/apply").raise_for_status()

        signed = {event["type"]: event["by"] for event in api.events(run_id) if event.get("by")}
        assert signed == {"said": "author", "review_decision": "reviewer", "applied": "reviewer"}
        for name, count in {"author": 1, "other": 0}.items():
            assert len(api.get("/v1/runs", params={"started_by": name}).json()["runs"]) == count
        assert api.delete(f"/v1/runs/{run_id}").status_code == 204
        entries = api.get("/v1/audit").json()["entries"]
        assert [(entry["person"], entry["action"]) for entry in entries if entry["subject"] == run_id] == [
            ("admin", "remove_run"),
            ("reviewer", "apply"),
            ("reviewer", "approve"),
            ("author", "say"),
            ("author", "submit"),
        ]
        page = api.get("/v1/audit", params={"person": "reviewer", "limit": 1}).json()
        rest = api.get("/v1/audit", params={"person": "reviewer", "cursor": page["next"]}).json()
        assert [entry["action"] for entry in page["entries"] + rest["entries"]] == ["apply", "approve"]

        secret = author.headers["Authorization"].removeprefix("Bearer ")
        api.get(f"/v1/runs/{secret}", params={"token": secret})
    lines = [json.loads(line) for line in (user.home / "requests.log").read_text().splitlines()]
    assert ("other", "cancel", 403) in {(line["person"], line["action"], line["status"]) for line in lines}
    stored = b"".join(file.read_bytes() for file in user.home.rglob("*") if file.is_file())
    assert secret.encode() not in stored
    assert TOKEN.encode() not in stored


def test_a_person_rolls_back_only_their_own_messages_also_after_an_erasure(user):
    user.commit()
    script = Script(solver=[MEND, FINISH])
    with script, serving(user, script=script) as api:
        first, second = (signed_in(user, api, name, "submit") for name in ("first", "second"))
        session = f"/v1/sessions/{first.post('/v1/sessions', json={}).json()['id']}"
        run_ids = []
        for person in (first, second):
            run_ids.append(person.post(f"{session}/messages", json={"task": "1 + 1"}).json()["run_id"])
            api.outcome(run_ids[-1])
        assert first.post(f"{session}/rollback", json={"run": run_ids[0]}).status_code == 403
        second.post(f"{session}/rollback", json={"run": run_ids[1]}).raise_for_status()
        assert first.post(f"{session}/rollback", json={"run": "undo"}).status_code == 403
        api.delete(f"/v1/runs/{run_ids[0]}").raise_for_status()
        assert first.post(f"{session}/clear").status_code == 200


def test_a_conversation_that_was_made_from_a_run_belongs_to_whoever_started_it(user):
    user.commit()
    with Script() as script, serving(user, script=script) as api:
        ann, bob = (signed_in(user, api, name, "submit") for name in ("ann", "bob"))
        run_id = ann.post("/v1/runs", json={"task": "1 + 1", "exclude": ["private.txt"]}).json()["run_id"]
        api.outcome(run_id)
        api.outcome(ann.post(f"/v1/runs/{run_id}/follow-up", json={"task": "2 + 2"}).json()["run_id"])
        session = f"/v1/sessions/{run_id}"
        ann.post(f"{session}/clear").raise_for_status()
        for route, body in {"messages": {"task": "3 + 3"}, "rollback": {"run": "undo"}, "clear": None}.items():
            assert bob.post(f"{session}/{route}", json=body).status_code == 403
        sent = ann.post(f"{session}/messages", json={"task": "3 + 3"}).json()["run_id"]
        api.outcome(sent)
        assert api.events(sent)[0]["options"]["exclude"] == ["private.txt"]


def test_nothing_of_a_workspace_shows_to_someone_who_has_only_its_name_or_one_repository(user):
    for name in ("ours", HIDDEN):
        (user.repo / name).mkdir()
        commit(user.repo / name, PROJECT)
    ours, hidden = (f"file://{user.repo}/{name}" for name in ("ours", HIDDEN))
    with serving(user, "--jobs", "0", "--git-url", f"file://{user.repo}/*") as api:
        confined = signed_in(user, api, "confined", "submit", "--repo", "ours", "--repo", f"{ours}*/**")
        api.post("/v1/workspaces", json={"name": "w", "repositories": [{"repo": ours}, {"repo": hidden}]})
        run_id = api.post("/v1/workspaces/w/messages", json=JOB).json()["run_id"]
        api.post("/v1/learnings", json={"run": run_id, "kind": "gotcha", "text": "Mind the gap."}).raise_for_status()
        assert confined.get("/v1/learnings").json()["learnings"] == []

        schedule = {"name": "nightly", "cron": "0 0 1 1 *", "workspace": "w", "run": JOB}
        api.post("/v1/schedules", json=schedule).raise_for_status()
        api.post(f"/v1/runs/{run_id}/cancel").raise_for_status()
        api.delete("/v1/workspaces/w").raise_for_status()
        confined.post("/v1/workspaces", json={"name": "w", "repositories": [{"repo": "ours"}]}).raise_for_status()
        confined.post("/v1/schedules", json=schedule | {"name": "own"}).raise_for_status()
        assert [each["name"] for each in confined.get("/v1/schedules").json()["schedules"]] == ["own"]
        assert confined.get("/v1/schedules/nightly/history").status_code == 404


def test_removing_a_token_ends_its_stream_its_terminal_and_its_schedule(user):
    user.commit()
    with serving(user, "--jobs", "0") as api:
        leaver = signed_in(user, api, "leaver", "submit")
        schedule = {"name": "often", "cron": "* * * * * *", "run": {"task": "1 + 1"}}
        leaver.post("/v1/schedules", json=schedule).raise_for_status()
        eventually(lambda: api.get("/v1/runs", params={"started_by": "leaver"}).json()["runs"])
        leaver.post("/v1/workspaces", json={"name": "w"}).raise_for_status()
        run_id = api.submit()
        with leaver.stream("GET", f"/v1/runs/{run_id}/events") as stream, terminal(leaver, "w") as socket:
            lines = stream.iter_lines()
            next(line for line in lines if '"type":"queued"' in line)
            assert user.resolve("tokens", "rm", "leaver").code == 0
            api.post(f"/v1/runs/{run_id}/cancel").raise_for_status()
            assert not "".join(lines).strip()
            with pytest.raises(ConnectionClosed):  # noqa: PT012
                socket.send(json.dumps({"keys": "touch late\r"}))
                while True:
                    socket.recv(60)
        assert leaver.get("/v1/runs").status_code == 401
        assert "was removed" in eventually(lambda: api.get("/v1/schedules").json()["schedules"][0]["why_off"])


def test_tokens_are_listed_without_their_secret_and_bad_ones_are_refused(user):
    user.commit()
    token = user.resolve("tokens", "add", "ci", "--repo", ".", "--repo", "https://git.example/team/*").stdout.strip()
    listed = user.resolve("tokens", "list")
    assert f"{user.repo}, https://git.example/team/*" in listed.stdout
    assert token not in listed.stdout + user.resolve("tokens", "list", "--json").stdout
    for arguments, cause in {
        ("add", "ci"): "already",
        ("add", "admin"): "the server's own token",
        ("add", "two words"): "cannot be a token's name",
        ("add", "part", "--repo", "tests"): "only a part of a repository",
        ("add", "lost", "--repo", "nowhere"): "nowhere",
        ("rm", "nobody"): "no token named",
    }.items():
        refused = user.resolve("tokens", *arguments)
        assert (refused.code, cause in refused.stderr) == (2, True), refused.stderr


PROXY = """
[server.sign_in_proxy]
header = "X-Forwarded-Email"
people."Lead@example.com" = {scope = "submit"}
"""


@pytest.mark.parametrize(
    ("settings", "statuses"),
    [("", (401, 401)), (PROXY, (202, 403)), (f'{PROXY}addresses = ["192.0.2.1"]', (401, 401))],
    ids=["off", "on", "from elsewhere"],
)
def test_a_proxys_header_counts_only_when_it_is_turned_on_and_comes_from_the_proxy(user, settings, statuses):
    user.commit()
    user.configure(settings)
    with serving(user, "--jobs", "0") as api, httpx.Client(base_url=api.base_url) as proxy:

        def submit(*names):
            headers = [("X-Forwarded-For", "192.0.2.1"), *(("X-Forwarded-Email", name) for name in names)]
            return proxy.post("/v1/runs", json=JOB, headers=headers)

        lead, visitor = submit("lead@example.com"), submit("visitor@example.com")
        assert (lead.status_code, visitor.status_code) == statuses
        assert lead.status_code == 401 or lead.json()["started_by"] == "lead@example.com"
        assert submit("lead@example.com", "visitor@example.com").status_code == 401
        assert submit("admin").status_code == 401
        if lead.is_success:
            schedule = {"name": "often", "cron": "* * * * * *", "run": {"task": "1 + 1"}}
            proxy.post("/v1/schedules", json=schedule, headers={"X-Forwarded-Email": "lead@example.com"})
            eventually(lambda: api.get("/v1/schedules/often/history").json()["history"])
            assert api.get("/v1/schedules").json()["schedules"][0]["enabled"]
            (user.home / "config.toml").write_text(PROXY.replace('scope = "submit"', ""))
            assert "less access" in eventually(lambda: api.get("/v1/schedules").json()["schedules"][0]["why_off"])
