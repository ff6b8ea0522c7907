"""The workbench's workspaces, terminal, schedules and learnings, in Chromium."""

import json
import re

import pytest

from tests.e2e.test_delivery import a_workspace
from tests.support.browser import signed_in
from tests.support.files import git
from tests.support.model import KEY, Script, call, sh
from tests.support.service import serving
from tests.support.user import MEND, PROJECT, QUICK_CHECK, SHAPES, TASK, TOKEN, eventually

pytestmark = pytest.mark.any_sandbox

GUIDE = "# Guide\n\n<img src=x> See [the code](../shapes.py).\n\n## How to use\n"
FULL_SCREEN = """\
import curses

def main(screen):
    while True:
        screen.border()
        screen.addstr(2, 2, "%d rows, %d columns" % screen.getmaxyx())
        if screen.getch() == curses.KEY_UP:
            return
        screen.erase()

curses.wrapper(main)
"""


def test_a_terminal_has_colours_a_size_and_a_full_screen_and_keeps_only_files(user, page):
    from playwright.sync_api import expect
    from websockets.exceptions import InvalidStatus
    from websockets.sync.client import connect

    user.commit({"full.py": FULL_SCREEN})
    with serving(user, "--jobs", "0") as api, signed_in(page, api):
        api.post("/v1/workspaces", json={"name": "w"})
        address = f"{api.base_url.copy_with(scheme='ws')}/v1/workspaces/w/terminal"
        bearer = {"Authorization": f"Bearer {TOKEN}"}
        for wrong in ({}, {"additional_headers": bearer, "origin": "http://elsewhere.example"}):
            with pytest.raises(InvalidStatus, match="403"), connect(address, proxy=None, **wrong):
                pass

        page.goto(f"{api.base_url}#/workspaces/w?tab=terminal")
        screen, rows = page.locator(".screen"), page.locator(".rows > div")
        expect(screen).to_contain_text("/workspace$")
        expect(page.locator(".badge", has_text="terminal open").first).to_be_visible()
        with connect(address, proxy=None, additional_headers=bearer) as second:
            assert list(json.loads(second.recv())) == ["error"]
        page.keyboard.insert_text(r"printf '\033[38;5;208m%s\033[m <b>漢\n' unstored-$((6 * 7))")
        page.keyboard.press("Enter")
        expect(screen.get_by_text("unstored-42")).to_have_css("color", "rgb(255, 135, 0)")
        expect(screen).to_contain_text("unstored-42 <b>漢")

        page.keyboard.insert_text("python3 full.py; echo kept >new.txt; echo over-$?\n")
        expect(screen).to_contain_text(f"{(before := rows.count())} rows,")
        assert "unstored" not in screen.inner_text()
        page.set_viewport_size({"width": 900, "height": 800 - 5 * 16})
        expect(screen).to_contain_text(f"{before - 5} rows,")
        page.keyboard.press("ArrowUp")
        expect(screen).to_contain_text("over-0")
        assert "unstored-42" in screen.inner_text()

        page.goto("about:blank")
        eventually(lambda: api.result("last")["status"] == "done")
        assert api.get("/v1/workspaces/w/file", params={"path": "new.txt"}).json()["text"] == "kept\n"
        (workspace,) = api.get("/v1/workspaces").json()["workspaces"]
        session = api.get(f"/v1/sessions/{workspace['sessions'][0]['id']}").json()
        assert (workspace["last_run"]["by_hand"], session["turns"][-1]["result"]["by_hand"]) == (True, True)
    assert not [each for each in user.home.rglob("*") if each.is_file() and b"unstored" in each.read_bytes()]


def test_the_pages_of_a_workspace_and_those_of_schedules_and_learnings(user, page):
    from playwright.sync_api import expect

    def press(name, role="button"):
        page.get_by_role(role, name=name, exact=True).last.click()

    user.commit(PROJECT | {"docs/guide.md": GUIDE, "blob": "\0"})
    user.configure(f'detect_guard = false\nchecks = ["{QUICK_CHECK}"]\n[prices."openai/spare"]\ninput = 1\noutput = 1')
    with (
        Script(solver=[MEND, call("finish", summary="It **multiplies** now.")]) as script,
        serving(user, script=script) as api,
        signed_in(page, api, "/workspaces"),
    ):
        assert KEY not in api.get("/v1/providers").text
        press("New workspace")
        page.get_by_label("Name", exact=True).fill("areas")
        press("Create")
        press("Settings", "tab")
        page.get_by_label("Continuations").first.fill("2")
        page.get_by_label("Model: provider", exact=True).select_option("openai")
        expect(page.locator("datalist option[value=spare]")).to_have_count(1)
        page.get_by_label("Model: name", exact=True).fill("spare")
        press("Save")
        page.get_by_text("Saved.").wait_for()
        assert api.get("/v1/workspaces/areas").json()["settings"] == {"auto_continue": 2, "model": "openai/spare"}

        press("Conversation", "tab")
        (box := page.get_by_label("Message")).fill("Mend area() in @shap")
        press("shapes.py", "option")
        box.press("Enter")
        expect(page.locator(".answer > .row .badge")).to_have_text("pass")
        assert ("in @shapes.py" in script.requests[0].text, script.requests[0].body["model"]) == (True, "spare")
        page.locator(".reply").get_by_role("button", name="Quote").click()
        expect(box).to_have_value("> It **multiplies** now.\n\n")
        press("Changes", "tab")
        expect(page.locator(".line.added")).to_contain_text("return w * h")
        press("Cost", "tab")
        expect(page.get_by_role("row", name="solver 2")).to_contain_text("100%")
        expect(page.locator(".plot path")).to_have_count(1)

        page.goto(f"{api.base_url}#/workspaces/areas?file=docs/guide.md&heading=how-to-use")
        expect(page.locator(".marked")).to_have_text("How to use")
        expect(page.locator(".viewed")).to_contain_text("<img src=x>")
        press("the code", "link")
        expect(page.locator("[data-line='2']")).to_contain_text("w * h")
        page.goto(f"{api.base_url}#/workspaces/areas?file=shapes.py&lines=5-6")
        expect(page.locator(".marked")).to_have_count(2)
        answers = [api.get("/v1/workspaces/areas/file", params={"path": path}) for path in ("blob", "docs", "../x")]
        assert ([each.status_code for each in answers], answers[0].json()["text"]) == ([200, 404, 404], None)

        press("Schedules", "link")
        press("New schedule")
        page.get_by_label("Name", exact=True).fill("yearly")
        page.get_by_label("Message").fill("Tidy up.")
        page.get_by_label("Cron", exact=True).fill("0 0 29 2 *")
        page.get_by_label("Where").select_option("areas")
        press("Add")
        press("yearly is on", "switch")
        expect(page.locator(".next strong")).to_have_text("Off")
        press("yearly", "heading")
        page.get_by_text("It has not run yet.").wait_for()
        press("Remove")
        press("Remove")
        page.get_by_text("No schedules").wait_for()

        api.post("/v1/learnings", json={"kind": "gotcha", "text": "Old."})
        press("Learnings", "link")
        press("Edit")
        page.get_by_label("Text").fill("<b>New.</b>")
        press("Save")
        expect(page.locator(".learning > p")).to_have_text("<b>New.</b>")
        press("Delete")
        press("Delete")
        page.get_by_text("No learnings yet").wait_for()


def test_a_conversation_is_followed_decided_and_accepted_on_one_page(user, page):
    from playwright.sync_api import expect

    def press(name, role="button"):
        page.get_by_role(role, name=name, exact=True).last.click()

    def say(text, *steps):
        replies[:] = steps
        page.get_by_label("Message").fill(text)
        page.keyboard.press("Enter")
        expect(page.locator(".asked").last).to_have_text(text)

    user.commit(PROJECT | {"old.txt": "old\n", "units.py": "def inches():\n    pass\n"})
    user.configure(f'detect_guard = false\nchecks = ["{QUICK_CHECK}"]')
    replies, screen, badges = [], page.locator(".screen"), page.locator(".answer > .row .badge")
    with (
        Script(solver=[lambda _: replies.pop(0)]) as script,
        serving(user, script=script) as api,
        signed_in(page, api),
    ):
        api.post("/v1/workspaces", json={"name": "w"})
        page.goto(f"{api.base_url}#/workspaces/w")
        press("Terminal", "tab")
        expect(screen).to_contain_text("/workspace$")
        page.keyboard.insert_text("echo note >note.txt; echo over-$?\n")
        expect(screen).to_contain_text("over-0")
        press("Conversation", "tab")
        page.get_by_text("Sending a message closes your terminal").wait_for()
        page.evaluate("document.hasFocus = () => false")
        say(TASK, MEND, sh("rm old.txt"), call("finish", summary="It **multiplies** now."))

        expect(page.locator(".approval .removed")).to_have_text("old")
        expect(page.locator(".turn .event[data-kind=edit]").first).to_contain_text("shapes.py")
        expect(page).to_have_title(re.compile("● Needs you"))
        press("Terminal", "tab")
        page.get_by_text("this shell has a temporary copy").wait_for()
        expect(screen).to_contain_text("/workspace$")
        page.keyboard.insert_text("cat shapes.py; echo $(ls *.txt) here; touch lost.txt; echo over-$?\n")
        expect(screen).to_contain_text(re.compile(r"return w \* h.*note.txt old.txt here.*over-0"))
        assert api.result("last")["status"] == "waiting"
        press("Conversation", "tab")
        page.get_by_label("I accept the risk").check()
        press("Approve")
        expect(badges).to_have_text(["unverified", "pass"])
        expect(page).to_have_title(re.compile(r"● Finished \(pass\)"))
        expect(page.locator(".reply strong")).to_have_text("multiplies")

        assert "lost.txt" not in api.get("/v1/workspaces/w/tree").json()["paths"]

        def accept():
            page.get_by_role("button", name=re.compile("^Review")).click()
            press("Accept…")
            press("Accept")
            expect(page.locator("dialog")).to_have_count(0)
            expect(page.get_by_role("button", name="Undo accept…")).to_have_count(0)  # A commit is not undone.
            page.locator("main").press("m")

        accept()
        press("New conversation")
        page.get_by_text("It keeps the files, but not the messages above.").wait_for()
        say("Where is the area computed?", call("finish", summary="In `shapes.py:2`, not in gone.py:3."))
        press("shapes.py:2")
        expect(page.locator("dialog .marked")).to_contain_text("return w * h")
        page.keyboard.press("Escape")
        expect(page.locator(".citation.broken s")).to_have_text("gone.py:3")

        api.patch("/v1/workspaces/w", json={"settings": {"ask": "never", "max_rounds": 1}})
        page.reload()
        say("Fix the units.", call("write_file", path="units.py", content=""), call("finish", summary="Removed."))
        page.get_by_role("button", name=re.compile("^Accept .*inches")).click()
        expect(page.locator(".turn").last.locator(".finding .badge", has_text="accepted")).to_be_visible()
        expect(page.locator(".divider")).to_have_text([re.compile("gives the wrong"), re.compile("Where is")])
        page.set_viewport_size({"width": 380, "height": 800})
        assert page.evaluate("document.documentElement.scrollWidth") <= 380
        accept()
    assert git(user.repo, "rev-list", "--count", "HEAD..w").strip() == "2"


def test_an_accept_can_be_undone_from_the_page(user, page):
    from playwright.sync_api import expect

    user.commit()
    user.resolve(*a_workspace(user))
    with serving(user, "--jobs", "0") as api, signed_in(page, api):
        page.goto(f"{api.base_url}#/workspaces/w?tab=changes")
        page.get_by_role("button", name="Undo accept…").click()
        page.get_by_role("button", name="Undo", exact=True).click()
        expect(page.get_by_role("status")).to_contain_text("Restored 1 file")
        expect(page.get_by_role("button", name="Accept…", exact=True)).to_be_visible()
        expect(page.get_by_role("button", name="Undo accept…")).to_have_count(0)
    assert (user.repo / "shapes.py").read_text() == SHAPES
