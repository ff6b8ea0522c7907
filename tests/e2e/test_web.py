"""The web workbench, in Chromium."""

import json

import pytest

from resolve.api.routes.tables import build_tables
from tests.support.browser import signed_in
from tests.support.model import Script, call, sh
from tests.support.service import serving
from tests.support.user import MEND, PROJECT, QUICK_CHECK, TASK, TOKEN

pytestmark = pytest.mark.any_sandbox

HOSTILE = "<img src=x onerror=alert(1)>"
SUMMARY = f"**Mended.** {HOSTILE} ![a picture](/picture.png) [a link](javascript:alert(1))"


def test_a_run_is_started_approved_judged_and_rolled_back_and_text_stays_text(user, page):
    user.commit(PROJECT | {"old.html": f"{HOSTILE}\u202e\n"})
    steps = [MEND, sh("rm old.html"), call("finish", summary=SUMMARY)]
    with Script(solver=steps) as script, serving(user, script=script) as api, signed_in(page, api):
        page.get_by_text("No runs yet").wait_for()
        assert TOKEN not in page.url
        page.keyboard.press("n")
        page.get_by_label("Task", exact=True).fill(f"{TASK} {HOSTILE}")
        page.get_by_label("Checks").fill(QUICK_CHECK)
        page.get_by_text("More options").click()
        page.get_by_label("Also run the repository").uncheck()
        page.keyboard.press("Control+Enter")

        assert page.locator(".approval .removed").inner_text() == f"{HOSTILE}\u2039U+202E\u203a"
        assert page.get_by_role("button", name="Approve").is_disabled()
        page.get_by_label("Steer").fill("Mind the tests.")
        page.keyboard.press("Enter")
        page.get_by_text("The agent will read your message").wait_for()
        page.get_by_label("I accept the risk").check()
        page.get_by_role("button", name="Approve", exact=True).click()

        page.get_by_role("heading", name="Passed").wait_for()
        assert "Mind the tests." in script.told("solver", 1)
        assert page.locator("h1").inner_text() == f"{TASK} {HOSTILE}"
        assert page.locator(".verdict strong").inner_text() == "Mended."
        assert HOSTILE in page.locator(".verdict .markdown").inner_text()
        assert page.locator("main img, .markdown a").count() == 0
        page.locator(".changes .added").wait_for()
        page.keyboard.press("1")
        page.locator(".event[data-kind=summary]").wait_for()
        assert page.locator(".event[data-kind=task] .text").inner_text().strip() == f"{TASK} {HOSTILE}"
        assert page.locator(".event[data-kind=edit] .note").first.inner_text() == "+1 -1"

        page.get_by_role("tab", name="Checkpoints").click()
        page.get_by_role("button", name="Roll back to 1").click()
        page.get_by_role("button", name="Resume").wait_for()
        page.keyboard.press("2")
        assert page.locator(".changes .added > span").inner_text().strip() == "return w * h"
        assert page.locator(".changed-files code").all_inner_texts() == ["shapes.py"]

        # The stream ended and was opened again at each rest, and the console still has every event once.
        stored = [each["seq"] for each in api.events("last")]
        page.set_viewport_size({"width": 400, "height": 4000})
        page.keyboard.press("v")
        page.get_by_text(f"#{stored[-1]}", exact=True).wait_for()
        assert page.locator(".event .note").all_inner_texts() == [f"#{seq}" for seq in stored]
        assert page.evaluate("document.documentElement.scrollWidth") <= 400
        for query, expected in (("limit=2", stored[-2:]), ("before=4", [1, 2, 3]), ("before=1", [])):
            assert [each["seq"] for each in api.get(f"/v1/runs/last/log?{query}").json()["events"]] == expected


def test_events_are_described_only_on_request(user):
    user.commit()
    with serving(user, "--jobs", "0") as api:
        run_id = api.submit()
        api.post(f"/v1/runs/{run_id}/cancel")
        plain, described = (api.get(f"/v1/runs/{run_id}/log{query}").json() for query in ("", "?describe=true"))
        stream = api.get(f"/v1/runs/{run_id}/events?describe=true").text
    descriptions = described.pop("descriptions")
    assert described == plain
    assert [(description["kind"], description["text"]) for description in descriptions["1"]] == [("task", TASK)]
    streamed = [json.loads(line.removeprefix("data: ")) for line in stream.split("\n") if line.startswith("data: ")]
    assert streamed == [{"event": event, "descriptions": descriptions[str(event["seq"])]} for event in plain["events"]]


def test_a_new_role_needs_no_change_of_a_page(user, page):
    tables = build_tables().model_dump(mode="json")
    tables["roles"].append({"name": "critic", "takes_part": "multi_agent", "model_key": "critic_model"})
    page.route("**/v1/tables", lambda route: route.fulfill(json=tables))
    user.commit()
    with serving(user, "--jobs", "0") as api, signed_in(page, api):
        page.goto(f"{api.base_url}#/runs/{api.submit()}?tab=transcripts")
        page.get_by_role("tab", name="Critic").wait_for()
        api.post("/v1/workspaces", json={"name": "w"})
        page.goto(f"{api.base_url}#/workspaces/w?tab=settings")
        page.get_by_text("Roles", exact=True).click()
        page.get_by_label("The critic's model: provider").wait_for()
