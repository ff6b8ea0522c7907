"""A person accepts sign-offs: at a shell, over HTTP, with a click, and in the terminal workbench."""

import asyncio

import pytest

from tests.support.browser import signed_in
from tests.support.model import FINISH, Script, call
from tests.support.service import serving
from tests.support.user import MEND, MENDED, PROJECT, SHAPES, TASK
from tests.support.workbench import sit_down, workbench

pytestmark = pytest.mark.any_sandbox

TESTS = "tests/test_shapes.py"
SIGN_OFF = f"{TESTS}::test_area"
BASE = PROJECT | {TESTS: PROJECT[TESTS].replace("== 6", "== 5")}


def test_a_changed_test_is_accepted_with_a_click(user, page):
    user.commit(BASE)
    done = user.verify({"shapes.py": MENDED, TESTS: PROJECT[TESTS]}, "--fail-on", "fail")
    run_id = done.json["run_id"]
    assert done.ending == (0, "partial")
    shown = user.resolve("runs", "show").stdout
    assert f"resolve runs accept {run_id} {SIGN_OFF}\n" in shown
    assert "--accept" not in shown
    refused = user.resolve("runs", "accept", "last", "test_area")
    assert (refused.code, SIGN_OFF in refused.stderr) == (2, True)
    with serving(user, "--jobs", "0") as api, signed_in(page, api, f"/runs/{run_id}"):
        stale = api.post(f"/v1/runs/{run_id}/accept", json={"ids": [SIGN_OFF], "checkpoint": "other"})
        assert stale.status_code == 409
        page.get_by_role("button", name=f"Accept {SIGN_OFF}", exact=True).click()
        page.get_by_role("heading", name="Passed").wait_for()
        assert page.locator(".finding .badge").first.inner_text() == "accepted"
    assert user.resolve("runs", "accept", "last", SIGN_OFF, "--json").ending == (0, "pass")


def test_a_changed_test_is_accepted_in_the_terminal_workbench(user, monkeypatch):
    user.commit(BASE)
    steps = [MEND, call("edit_file", path=TESTS, old_string="== 5", new_string="== 6"), FINISH]

    async def sign_off(app):
        async with workbench(app, user.repo, detect_guard=True, checks=[], ask="never", max_rounds=1) as person:
            await person.sends(TASK, "PARTIAL", "[sign-off]", "/signoff lets you accept 1 sign-off.")
            await person.sends("/signoff", "Accept with /signoff ID")
            await person.until(lambda: person.app.prompt.text == f"/signoff {SIGN_OFF}")
            await person.sends("", "The verdict is pass.")

    with Script(solver=steps, evaluator=[call("submit_verdict", verdict="pass", reasons=[])]) as script:
        asyncio.run(sign_off(sit_down(user, script, monkeypatch)))
    assert (user.repo / "shapes.py").read_text() == SHAPES
