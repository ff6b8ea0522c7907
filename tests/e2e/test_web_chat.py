"""The chat panel, in Chromium."""

import pytest

from tests.support.browser import signed_in
from tests.support.model import FINISH, Say, Script
from tests.support.service import serving
from tests.support.user import MEND, MENDED, PROJECT, QUICK_CHECK, SHAPES

pytestmark = pytest.mark.any_sandbox
ANSWER = Say("It adds, at `shapes.py:2`; see NOTES.md#areas and gone.py:3. <img src=x>")


def test_a_citation_an_edit_and_a_drifted_edit(user, page):
    user.commit(PROJECT | {"NOTES.md": "# Notes\n\n## Areas\n\nThey are **products**.\n"})
    file, keys, script = user.repo / "shapes.py", page.keyboard, Script(other=[MEND, ANSWER])
    with script, serving(user, "--jobs", "0", script=script) as api, signed_in(page, api):
        page.get_by_role("button", name="Chat").wait_for()
        page.get_by_role("heading", name="Runs", exact=True).select_text()
        keys.press("c")
        page.get_by_text("Ask about these files").wait_for()
        page.get_by_label("Allow edits").check()
        asked = []
        page.on("request", lambda request: asked.append(request.url))
        for text, path in (("@not", "NOTES.md"), ("Mend", None), ("Mend @shp", "shapes.py")):
            page.get_by_label("Question").fill(text)
            if path:
                page.get_by_role("option", name=path, exact=True).wait_for()
        keys.press("Enter")
        keys.press("Enter")
        assert sum("/v1/chat/files" in each for each in asked) == 1

        page.locator(".chat-edit:focus").wait_for()
        assert '<file path="shapes.py">' in script.requests[0].text
        assert "<quote>\nRuns\n</quote>" in script.requests[0].text
        assert "gone.py:3 (not found). <img src=x>" in page.locator(".chat .markdown").inner_text()
        page.refusals.add(409)
        file.write_text(mine := SHAPES.replace("return w + h", "return h + w"))
        keys.press("Enter")
        page.get_by_text("no file was changed: shapes.py (line 2)").wait_for()
        assert file.read_text() == mine
        file.write_text(SHAPES)
        keys.press("Enter")
        page.get_by_role("button", name="Undo").wait_for()
        assert file.read_text() == MENDED

        page.get_by_role("button", name="shapes.py:2").click()
        assert page.locator("dialog .marked").inner_text().strip() == "return w * h"
        keys.press("Escape")
        page.get_by_role("button", name="NOTES.md#areas").click()
        assert page.locator("dialog .marked strong").inner_text() == "products"
        keys.press("Escape")

        page.get_by_label("Question").fill("A draft")
        with page.expect_popup() as opening:
            page.get_by_role("button", name="Pop out").click()
        assert opening.value.get_by_label("Question").input_value() == "A draft"
        opening.value.get_by_role("button", name="Undo").click()
        assert opening.value.get_by_label("Allow edits").is_checked()
        opening.value.get_by_role("button", name="Apply again").wait_for()
        assert file.read_text() == SHAPES


def test_a_chat_becomes_a_change_and_the_workspace_counts_all_that_was_spent(user, page):
    from playwright.sync_api import expect

    def cost():
        total = api.get("/v1/workspaces/w").json()["cost"]
        roles = api.get("/v1/workspaces/w/costs").json()["curve"][-1]["roles"]
        assert sum(each["cost_usd"] for each in roles.values()) == pytest.approx(total["cost_usd"])
        return {role: each["model_calls"] for role, each in roles.items()}

    user.commit()
    user.configure(f'detect_guard = false\nchecks = ["{QUICK_CHECK}"]')
    user.configure('[prices."openai/scripted"]\ninput = 100\noutput = 100')
    replies = [MEND, FINISH]
    script = Script(other=[Say("It adds where it should multiply.")], solver=[lambda _: replies.pop(0)])
    with script, serving(user, script=script) as api, signed_in(page, api):
        api.post("/v1/workspaces", json={"name": "w", "settings": {"kind": "fix"}})
        page.goto(f"{api.base_url}#/workspaces/w?tab=cost")
        page.get_by_text("Nothing spent yet").wait_for()
        page.get_by_role("button", name="Chat").click()
        page.get_by_label("Question").fill("Why is the area wrong?")
        page.keyboard.press("Enter")
        expect(page.get_by_role("row", name="chat 1")).to_contain_text("100%")
        page.get_by_role("button", name="Make a change…").click()
        page.keyboard.press("Control+Enter")
        expect(page.locator(".answer > .row .badge")).to_have_text("pass")
        assert "It adds where it should multiply." in script.of("solver")[0].text
        assert cost() == {"chat": 1, "solver": 2}

        run = api.result("last")
        api.post(f"/v1/sessions/{run['session']}/rollback", json={"run": run["run_id"]}).raise_for_status()
        expect(page.locator(".turn")).to_have_count(0)
        assert cost() == {"chat": 1, "solver": 2}
        (thread,) = api.get("/v1/chat/threads", params={"workspace": "w"}).json()["threads"]
        for path in (f"chat/threads/{thread['id']}", f"runs/{run['run_id']}", f"sessions/{run['session']}"):
            api.delete(f"/v1/{path}").raise_for_status()
            assert sum(cost().values()) == 3
        assert cost() == {"chat": 1, "deleted": 2}
