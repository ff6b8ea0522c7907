"""A server's ceilings, daily budgets and cap on runs."""

from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.support.model import FINISH, Script, sh
from tests.support.service import JOB, serving, signed_in
from tests.support.user import MEND, PROJECT

pytestmark = pytest.mark.any_sandbox

# Each scripted call has 10 output tokens, and so costs a dollar.
PRICE = '[prices."openai/scripted"]\ninput = 0\noutput = 100000'


def test_no_way_of_starting_work_loosens_a_ceiling(user):
    user.commit()
    user.configure('ask = "high"\nmax_steps = 20')
    with serving(user, "--jobs", "0") as api:
        person, loose = signed_in(user, api, "person", "approve"), {"max_steps": 500}
        session = person.post("/v1/sessions", json={}).json()["id"]
        person.post("/v1/workspaces", json={"name": "own"}).raise_for_status()
        api.post("/v1/workspaces", json={"name": "loose", "settings": loose}).raise_for_status()
        stopped = person.submit(ask="medium", max_steps=5)
        person.post(f"/v1/runs/{stopped}/cancel").raise_for_status()
        schedule = {"name": "nightly", "cron": "0 0 1 1 *", "run": JOB | loose}
        for method, path, body in [
            ("POST", "/v1/runs", JOB | loose),
            ("POST", f"/v1/runs/{stopped}/resume", loose),
            ("POST", f"/v1/sessions/{session}/messages", JOB | loose),
            ("POST", "/v1/workspaces", {"name": "other", "settings": loose}),
            ("PATCH", "/v1/workspaces/own", {"settings": loose}),
            ("POST", "/v1/workspaces/own/messages", JOB | loose),
            ("POST", "/v1/workspaces/loose/messages", JOB),
            ("POST", "/v1/schedules", schedule),
            ("POST", "/v1/schedules", schedule | {"workspace": "own"}),
        ]:
            answer = person.request(method, path, json=body)
            assert (answer.status_code, "`max_steps`" in answer.text) == (403, True), (path, answer.text)
        assert api.submit(**loose)

        thread = person.post("/v1/chat/threads", json={"workspace": "loose"}).json()["id"]
        refused = person.post(f"/v1/chat/threads/{thread}/questions", json={"text": "Why?"})
        assert (refused.status_code, "workspace loose loosens `max_steps`" in refused.text) == (403, True)
        api.patch("/v1/workspaces/own", json={"settings": {"rules": [{"path": "**", "action": "allow"}]}})
        refused = person.post("/v1/workspaces/own/messages", json=JOB | {"rules": []})
        assert (refused.status_code, "`rules`" in refused.text) == (403, True)


def test_a_run_that_goes_on_takes_on_the_ceilings_that_came_after_it(user):
    user.commit(PROJECT | {"old.txt": "Unused.\n"})
    script = Script(solver=[sh("rm old.txt"), MEND, FINISH])
    with script, serving(user, script=script) as api:
        person = signed_in(user, api, "person", "submit")
        run_id = person.submit(max_steps=100)
        assert person.outcome(run_id)["status"] == "done"
        user.configure('ask = "high"\nmax_steps = 20\nmax_tokens = 9000\nrules = [{path = "db/", action = "stop"}]')
        person.post(f"/v1/runs/{run_id}/rollback", json={"checkpoint": 0, "resume": True}).raise_for_status()
        events = {event["type"]: event for event in person.events(run_id)}
        assert events["rolled_back"]["by"] == "person"
        options = events["resumed"]["options"]
        assert [options[key] for key in ("ask", "max_steps", "max_tokens")] == ["high", 20, 9000]
        assert [rule["path"] for rule in options["rules"]] == ["db/"]
        assert person.result(run_id)["status"] == "waiting"


def test_simultaneous_requests_to_two_servers_keep_to_the_cap(user, database_url):
    user.commit()
    user.variables["RESOLVE_DATABASE_URL"] = database_url
    user.configure("[server]\nmax_runs_per_person = 2")
    with serving(user) as first, serving(user) as second:
        busy = signed_in(user, first, "busy", "submit")
        urls = [server.base_url.join("/v1/runs") for server in (first, second)] * 4
        with ThreadPoolExecutor(len(urls)) as pool:
            answers = list(pool.map(lambda url: busy.post(url, json=JOB), urls))
        assert sorted(answer.status_code for answer in answers) == [202] * 2 + [429] * 6
        assert all("max_runs_per_person" in answer.text for answer in answers if answer.is_error)
        assert signed_in(user, first, "idle", "submit").submit()

        run_id = next(answer.json()["run_id"] for answer in answers if answer.is_success)
        busy.post(f"/v1/runs/{run_id}/cancel").raise_for_status()
        busy.submit()
        assert busy.post(f"/v1/runs/{run_id}/resume").status_code == 429


def test_a_daily_budget_stops_runs_and_outlasts_their_erasure(user):
    user.commit()
    user.configure(f"{PRICE}\n[server]\ndaily_budget = 5\ndaily_budget_per_person = 3")
    script = Script(solver=[sh("echo 1"), sh("echo 2"), sh("echo 3"), sh("echo 4"), MEND, FINISH])
    with script, serving(user, script=script) as api:
        first, second = (signed_in(user, api, name, "submit") for name in ("first", "second"))
        unpriced = first.post("/v1/runs", json=JOB | {"model": "openai/spare"})
        assert (unpriced.status_code, "price" in unpriced.text) == (400, True)

        result = first.outcome(first.submit(kind="fix"))
        assert (result["verdict"], result["usage"]["cost_usd"]) == ("blocked", 3)
        assert "daily_budget_per_person" in result["reasons"][0]
        assert first.post(f"/v1/runs/{result['run_id']}/resume").status_code == 403
        api.delete(f"/v1/runs/{result['run_id']}").raise_for_status()
        assert first.post("/v1/runs", json=JOB).status_code == 403

        result = second.outcome(second.submit(kind="fix"))
        assert (result["usage"]["cost_usd"], "`daily_budget`" in result["reasons"][0]) == (2, True)
        assert api.post("/v1/runs", json=JOB).status_code == 403
    assert len(script.requests) == 5
