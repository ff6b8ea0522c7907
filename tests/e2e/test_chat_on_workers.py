"""A server with the repositories but no key and no sandbox, and workers with those but no repository."""

import os
import threading
from concurrent.futures import ThreadPoolExecutor

import psycopg
import pytest
from prometheus_client.parser import text_string_to_metric_families

from tests.support.model import KEY, Say, Script, call, refusal
from tests.support.service import JOB, on_another_machine, serving, started
from tests.support.user import MEND, MENDED, eventually

pytestmark = pytest.mark.any_sandbox

PRICE = '[prices."openai/scripted"]\ninput = 1000\noutput = 0'  # A call costs ten cents.
READ = call("read_file", path="shapes.py")


@pytest.fixture(autouse=True)
def _shared(user, database_url):
    user.variables["RESOLVE_DATABASE_URL"] = database_url
    user.commit()


def metrics(api):
    families = text_string_to_metric_families(api.get("/metrics").text)
    return {" ".join([each.name, *each.labels.values()]): each.value for family in families for each in family.samples}


def wait_for_workers(api, count):
    eventually(lambda: metrics(api)["resolve_live_workers"] == count)


def new_thread(api):
    return f"/v1/chat/threads/{api.post('/v1/chat/threads', json={}).json()['id']}"


def leftovers(database_url):
    select = """SELECT run_id FROM resolve.parcels WHERE run_id LIKE 'call-%'
        UNION SELECT name FROM resolve.records WHERE kind = 'worker_call'"""
    with psycopg.connect(database_url) as connection:
        return connection.execute(select).fetchall()


def lapse(database_url, pattern):
    """Ends leases, in place of waiting for them. A live holder renews its own."""
    with psycopg.connect(database_url) as connection:
        connection.execute("UPDATE resolve.leases SET until = now() WHERE run_id LIKE %s", [pattern])


def test_a_worker_answers_within_the_limits_of_the_person_who_asks(user, database_url):
    user.configure(f'max_steps = 3\n{PRICE}\n[server]\ndaily_budget_per_person = 0.55\nallowed_models = ["openai/sc*"]')
    token = user.resolve("tokens", "add", "reviewer", "--json").json["token"]
    theirs, worker = {"Authorization": f"Bearer {token}"}, on_another_machine(user, "worker")
    user.variables = user.variables | {"DOCKER_HOST": f"unix://{user.root}/no-engine.sock"}

    def reply(request):
        question = request.messages[1]["content"]
        if "Refuse" in question.rpartition("</earlier>")[2]:
            return refusal(400, "bad", f"No, {KEY}.")
        if "Go on" in question:
            return READ if request.body.get("tools") else Say("Out of steps.")
        return Say("See shapes.py:2.") if request.position else call("grep", pattern="def area") + MEND

    with Script(other=[reply]) as script, serving(user) as api, started(worker, "worker", script=script):
        wait_for_workers(api, 1)
        providers = api.get("/v1/providers").json()
        assert providers["model"] == "openai/scripted"
        assert {row["name"]: row["has_key"] for row in providers["providers"]}.items() >= {
            ("openai", True),
            ("anthropic", False),
        }
        assert [row["name"] for row in api.get("/v1/providers", headers=theirs).json()["providers"]] == ["openai"]
        assert api.get("/v1/providers/openai/models").json()["models"] == ["openai/scripted", "openai/spare"]
        assert api.get("/v1/providers/openai/models", headers=theirs).json()["models"] == ["openai/scripted"]
        script.pages.clear()
        failures = [api.get("/v1/providers/openai/models", headers=headers) for headers in ({}, theirs)]
        assert [(each.status_code, "127.0.0.1" in each.text) for each in failures] == [(503, True), (503, False)]
        refused = api.post("/v1/runs", json=JOB | {"model": "anthropic/any"})
        assert (refused.status_code, "No worker can use" in refused.text) == (400, True)

        thread = new_thread(api)

        def ask(text, headers=theirs, **more):
            return api.post(f"{thread}/questions", json={"text": text, **more}, headers=headers)

        [turn] = ask(f"Mend @shapes.py with {KEY}.", headers={}, edit=True).json()["turns"]
        assert (turn["status"], turn["asked_by"], turn["question"]["files"]) == ("done", "admin", ["shapes.py"])
        assert turn["steps"][0]["output"] == "shapes.py:1:def area(w, h):"
        assert [(each["path"], each["start"]) for each in turn["citations"]] == [("shapes.py", 2)]
        assert api.post(f"/v1/chat/edits/{turn['edits'][0]['id']}/apply").json()["state"] == "applied"
        assert (user.repo / "shapes.py").read_text() == MENDED

        assert ask("And this?", files=["absent.py"]).status_code == 400
        failed = ask("Refuse.")
        assert (failed.status_code, KEY in failed.text) == (503, False)
        for _ in range(2):
            turn = ask("Go on.").json()["turns"][-1]
            assert (turn["answer"], turn["usage"]["model_calls"], turn["asked_by"]) == ("Out of steps.", 3, "reviewer")
        refused = ask("Go on.")
        assert (refused.status_code, "daily_budget_per_person" in refused.text) == (403, True)
        assert [turn["status"] for turn in api.get(thread).json()["turns"]] == ["done", "error", "done", "done"]

        with psycopg.connect(database_url) as connection:
            stored = str(connection.execute("SELECT body FROM resolve.records").fetchall())
        assert KEY not in stored
        assert (leftovers(database_url), os.listdir(user.home / "work")) == ([], [])
        api.delete(thread).raise_for_status()
        after = metrics(api)
        assert (after["resolve_chat_model_calls"], after["resolve_spend_model_calls_total openai/scripted"]) == (0, 8)
        assert after["resolve_spend_cost_usd_total openai/scripted"] == pytest.approx(0.8)
    assert not os.listdir(worker.home / "work")


def test_a_question_ends_clearly_when_time_is_up_or_either_side_dies(user, database_url):
    is_over, worker = threading.Event(), on_another_machine(user, "worker")

    def stall(_):
        is_over.wait(120)
        return Say("Too late.")

    def ask_until_stalled(api, thread):
        calls = len(script.requests)
        asking = pool.submit(api.post, f"{thread}/questions", json={"text": "Why?"})
        eventually(lambda: len(script.requests) == calls + 2)
        eventually(
            lambda: [each for each in api.get(thread).json()["turns"] if each["status"] == "running" and each["steps"]]
        )
        return asking

    with Script(other=[READ, stall]) as script, ThreadPoolExecutor() as pool, serving(user) as api:
        thread = new_thread(api)
        with started(worker, "worker", script=script) as doomed:
            wait_for_workers(api, 1)
            (user.repo / "resolve.toml").write_text("timeout = 1")
            assert api.post(f"{thread}/questions", json={"text": "Why?"}).json()["turns"][0]["status"] == "interrupted"
            (user.repo / "resolve.toml").unlink()

            with serving(on_another_machine(user, "server"), "--root", user.repo) as other:
                ask_until_stalled(other, abandoned := new_thread(other))
                other.server.kill()
                eventually(lambda: lapse(database_url, "c%") or not leftovers(database_url))
            eventually(lambda: not os.listdir(worker.home / "work"))
            assert api.get(abandoned).json()["turns"][0]["status"] == "interrupted"

            asking = ask_until_stalled(api, thread)
            assert api.delete(thread).status_code == 409
            doomed.kill()
        [copy] = os.listdir(worker.home / "work")
        lapse(database_url, copy)
        lapse(database_url, "worker-%")
        assert (asking.result().status_code, "The worker died" in asking.result().text) == (503, True)
        turn = api.get(thread).json()["turns"][-1]
        assert (turn["status"], len(turn["steps"])) == ("interrupted", 1)
        is_over.set()

        api.submit()
        unanswered = api.post(f"{thread}/questions", json={"text": "Anyone?"})
        assert (unanswered.status_code, "resolve worker" in unanswered.text) == (503, True)
        assert (len(api.get(thread).json()["turns"]), leftovers(database_url)) == (2, [])
        now = metrics(api)
        assert (now["resolve_live_workers"], now["resolve_queue_length"]) == (0, 1)
        assert now["resolve_queue_wait_seconds"] > 0
        with serving(worker):  # Any process on that machine removes the copy of the files.
            eventually(lambda: not os.listdir(worker.home / "work"))


def test_on_one_machine_a_worker_that_is_stopped_ends_its_question_and_is_no_longer_listed(user):
    del user.variables["RESOLVE_DATABASE_URL"]
    is_over = threading.Event()

    def reply(request):
        return Say("At once.") if "Quick" in request.text or is_over.wait(120) else Say("Never.")

    with Script(other=[reply]) as script, ThreadPoolExecutor() as pool, serving(user, "--jobs", "0") as api:
        with started(user, "worker", "--drain", "0", script=script) as worker:
            wait_for_workers(api, 1)
            asking = pool.submit(api.post, f"{new_thread(api)}/questions", json={"text": "Slow?"})
            eventually(lambda: script.requests)
            quick = api.post(f"{new_thread(api)}/questions", json={"text": "Quick?"})
            assert quick.json()["turns"][0]["answer"] == "At once."
            worker.terminate()
            assert asking.result().json()["turns"][0]["status"] == "interrupted"
            assert worker.wait(60) == 0
        is_over.set()
        assert (metrics(api)["resolve_live_workers"], api.get("/v1/providers").json()["model"]) == (0, None)
    assert not [*user.home.glob("runs/call-*"), *user.home.glob("runs/worker-*"), *user.home.glob("work/*")]
