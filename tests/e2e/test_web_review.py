"""A run's page as a review, in Chromium: findings and measured lines in the diff, comments, and follow-ups."""

import pytest

from tests.support.browser import signed_in
from tests.support.model import FINISH, Script, call
from tests.support.service import serving
from tests.support.user import MEND, PROJECT, PYTEST, SHAPES

pytestmark = pytest.mark.any_sandbox

REWRITTEN = "import math\n\n\ndef area(w, h):\n    if w < 0:\n        return math.nan\n    return w * h\n"
AWAY = "Object.defineProperty(document, 'hidden', {value: %s, configurable: true}); document.hasFocus = () => true;"


def set_hidden(page, is_hidden):
    page.evaluate(AWAY % str(is_hidden).lower() + "document.dispatchEvent(new Event('visibilitychange'))")


def test_a_diff_is_reviewed_by_keyboard_and_its_comments_become_the_next_message(user, page):
    from playwright.sync_api import expect

    user.commit(PROJECT)
    rewrite = call("write_file", path="shapes.py", content=REWRITTEN + SHAPES[SHAPES.index("\n\ndef perimeter") :])
    settings = call("write_file", path="pytest.ini", content="[pytest]\naddopts = -ra\n")
    simplify = call("edit_file", path="shapes.py", old_string="    if w < 0:\n        return math.nan\n", new_string="")
    script = Script(solver=[rewrite, settings, FINISH])
    user.configure("max_rounds = 1")
    with script, serving(user, script=script) as api, signed_in(page, api):
        first = api.submit(checks=[PYTEST])
        page.goto(f"{api.base_url}#/runs/{first}")
        page.get_by_role("heading", name="Partly done").wait_for()

        source = page.locator(".file[data-path='shapes.py']")
        marks = source.locator(".added:has([role=img])")
        expect(marks.locator("> span")).to_have_text(["import math", "if w < 0:", "return math.nan", "return w * h"])
        expect(marks.get_by_role("img")).to_have_text(["·", "✓", "✗", "✓"])
        expect(source.locator("summary")).to_contain_text("1 line not measured")
        expect(source.locator(".line:has-text('math.nan') + div .finding")).to_contain_text("No passing test runs")
        page.locator(".changes").get_by_role("button", name="Accept pytest.ini").click()
        page.get_by_role("heading", name="Not verified").wait_for()
        expect(page.locator(".changes .finding").filter(has_text="Accepted by")).to_have_count(1)

        page.locator(".verdict").get_by_role("button", name="shapes.py:6").click()
        expect(source.locator(".finding").first).to_be_focused()
        for keys, text in ((["k"], "Drop this <b>branch</b>."), (["j"], "Keep this.")):
            for key in (*keys, "Enter"):
                page.keyboard.press(key)
            page.keyboard.type(text)
            page.keyboard.press("Enter")
        page.reload()
        expect(page.locator(".comment textarea")).to_have_count(2)
        page.set_viewport_size({"width": 360, "height": 740})
        assert page.evaluate("document.documentElement.scrollWidth") <= 360
        script.steps["solver"] = [simplify, FINISH]
        page.keyboard.press("s")
        page.keyboard.type("Simplify it.")
        page.keyboard.press("Enter")

        page.get_by_text("Message 2 of 2").wait_for()
        assert api.outcome("last")["task"] == (
            "Simplify it.\n\nshapes.py:6: Drop this <b>branch</b>.\n> return math.nan\n\n"
            "shapes.py:7: Keep this.\n> return w * h"
        )
        page.get_by_role("button", name="Apply").click()
        page.get_by_role("dialog").get_by_role("button", name="Apply").click()
        page.get_by_role("button", name="Undo").first.wait_for()
        assert "def area(w, h):\n    return w * h\n" in (user.repo / "shapes.py").read_text()
        page.get_by_role("button", name="Undo").first.click()
        page.get_by_role("dialog").get_by_role("button", name="Undo").click()
        page.get_by_role("button", name="Apply").wait_for()
        assert (user.repo / "shapes.py").read_text() == SHAPES

        page.get_by_role("list", name="Conversation").get_by_role("link").click()
        page.get_by_text("Message 1 of 2").wait_for()
        expect(page.locator(".comment")).to_have_count(0)


def test_a_comment_steers_a_waiting_run_and_a_hidden_tab_calls_back_when_it_ends(user, page):
    from playwright.sync_api import expect

    user.commit(PROJECT | {"old.txt": "old\n"})
    script = Script(solver=[MEND, call("shell", command="rm old.txt"), FINISH])
    with script, serving(user, script=script) as api, signed_in(page, api):
        run_id = api.submit(ask="high")
        page.goto(f"{api.base_url}#/runs/{run_id}?tab=changes")
        page.locator(".approval").wait_for()
        page.get_by_role("button", name="Comment on shapes.py:2 (removed)").click()
        page.keyboard.type("Why was this wrong?")
        page.keyboard.press("Control+Enter")
        expect(page.locator(".comment")).to_have_count(0)
        expect(page.locator(".changes [role=img]")).to_have_count(0)

        title = page.title()
        set_hidden(page, True)
        api.post(f"/v1/runs/{run_id}/reviews/next", json={"decision": "approve", "ack": True})
        expect(page).to_have_title(f"● Finished (pass): {title.removesuffix(' · resolve')}")
        assert "attention" in page.locator("link[rel=icon]").get_attribute("href")
        assert "shapes.py:2 (removed): Why was this wrong?\n> return w + h" in script.told("solver", 1)
        set_hidden(page, False)
        expect(page).to_have_title(title)


def test_an_answer_links_only_the_citations_that_were_found(user, page):
    from playwright.sync_api import expect

    user.commit(PROJECT)
    script = Script(solver=[call("finish", summary="It **adds** them at shapes.py:2, not at shapes.py:99.")])
    with script, serving(user, script=script) as api, signed_in(page, api):
        run_id = api.submit(task="What does area() do?", checks=[])
        page.goto(f"{api.base_url}#/runs/{run_id}")
        expect(page.locator(".verdict strong")).to_have_text("adds")
        expect(page.locator(".citation.broken s")).to_have_text("shapes.py:99")
        (user.repo / "shapes.py").write_text("changed since\n")
        page.get_by_role("button", name="shapes.py:2", exact=True).click()
        expect(page.get_by_role("dialog").locator(".marked")).to_have_text("return w + h")
        assert api.get(f"/v1/runs/{run_id}/cited-file", params={"path": "tests/test_shapes.py"}).status_code == 404


@pytest.mark.needs("node")
def test_a_command_is_shown_while_it_runs_and_javascript_is_measured_by_function(user, page):
    from playwright.sync_api import expect

    area = "function area(w, h) {\n  return w + h;\n}\nmodule.exports = { area };\n"
    user.commit({"shapes.js": area, "NOTES.md": "Sums.\n"})
    check = "node -e 'process.exit(require(`./shapes`).area(2, 3) - 6)'"
    mend = call("edit_file", path="shapes.js", old_string="w + h", new_string="w * h")
    notes = call("write_file", path="NOTES.md", content="Products.\n")
    script = Script(solver=[mend + notes + call("shell", command="sleep 600 # <b>"), FINISH])
    with script, serving(user, script=script) as api, signed_in(page, api):
        page.goto(f"{api.base_url}#/runs/{api.submit(checks=[check])}")
        running = page.locator(".event[data-kind=command]", has_text="running")
        expect(running.locator(".text")).to_have_text("sleep 600 # <b>")
        page.get_by_role("button", name="Stop").click()
        expect(running).to_have_count(0)
        page.get_by_role("button", name="Resume").click()

        source = page.locator(".file[data-path='shapes.js']")
        expect(source.locator("summary")).to_contain_text("1 function run by tests")
        expect(source.locator(".line-note")).to_contain_text("The tests run area.")
        expect(page.locator(".file[data-path='NOTES.md'] summary")).to_contain_text("Test coverage not measured")
        expect(page.locator(".changes [role=img]")).to_have_count(0)

        page.keyboard.press("4")
        expect(page.get_by_role("button", name="Roll back to 0")).to_be_visible()
        assert user.resolve("clean").code == 0
        page.reload()
        page.get_by_text("the run cannot be rolled back").wait_for()
        expect(page.get_by_role("button", name="Roll back")).to_have_count(0)
