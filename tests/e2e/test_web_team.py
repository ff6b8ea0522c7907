"""The web workbench on a shared server, in Chromium: a page offers only what its person and its server can do."""

import pytest

from tests.support import service
from tests.support.browser import signed_in
from tests.support.files import commit, git
from tests.support.model import FINISH, Script, sh
from tests.support.service import serving
from tests.support.user import MEND, MENDED, PROJECT, QUICK_CHECK, TASK, eventually

pytestmark = pytest.mark.any_sandbox

QUICK_SETTINGS = f'detect_guard = false\nchecks = ["{QUICK_CHECK}"]'
PROXY = """
[server.sign_in_proxy]
header = "X-Forwarded-Email"
people = {"ann@example.com" = {scope = "submit"}, "lead@example.com" = {scope = "approve"}}
"""
LIMITS = """
ask = "high"
max_cost = 2
multi_agent = true
exclude = ["secret"]
[server]
git_urls = ["file:///forge/team/**", "file:///forge/secret/app", "file:///forge/shared/app"]
daily_budget_per_person = 5
"""


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


def buttons(page, selector="main"):
    return page.locator(f"{selector} button:visible:not([role=tab], .event)").all_inner_texts()


def test_forms_offer_a_confined_person_their_repositories_within_the_ceilings(user, page):
    from playwright.sync_api import expect

    for name in ("api", "secret", "web"):
        (user.repo / name).mkdir()
        commit(user.repo / name, PROJECT)
    (user.home / "config.toml").write_text(LIMITS)
    user.variables["DOCKER_HOST"] = f"unix://{user.root}/no-engine"
    granted = ("api", "web", "file:///forge/team/ann/*", "file:///forge/shared/*", "file:///elsewhere/*")
    with serving(user, "--jobs", "0") as api:
        ann = service.signed_in(user, api, "ann", "submit", *(f"--repo={repo}" for repo in granted))
        told, everything = ann.get("/v1/server"), api.get("/v1/server").json()
        assert "secret" not in told.text
        assert told.json()["git_urls"] == ["file:///forge/team/ann/*", "file:///forge/shared/app"]
        assert told.json()["limits"]["ceilings"].items() >= {"ask": "high", "max_cost": 2, "multi_agent": True}.items()
        assert [each["name"] for each in everything["repositories"]] == ["api", "secret", "web"]
        assert (everything["limits"]["ceilings"], everything["limits"]["daily_budget_per_person"]) == ({}, None)
        others_run = api.submit(repo="api")
        api.post("/v1/workspaces", json={"name": "w", "repositories": [{"repo": "api"}], "settings": {"ask": "never"}})

        with signed_in(page, api, token=ann.headers["Authorization"].removeprefix("Bearer ")):
            page.get_by_text("No worker is running").wait_for()
            button(page, "New run").click()
            repository = page.get_by_label("Repository", exact=True)
            choices = ["api", "web", "file:///forge/shared/app", "A git URL or another folder…"]
            expect(repository.locator("option")).to_have_text(choices)
            expect(page.get_by_label("Ask for approval at").locator("option")).to_have_text(
                ["Medium risk", "High risk"]
            )
            expect(page.get_by_label("Use a planner")).to_be_disabled()
            repository.select_option(label=choices[-1])
            page.get_by_text("A URL must match file:///forge/team/ann/*").wait_for()
            repository.select_option("web")
            page.get_by_label("Task", exact=True).fill("Mend the page.")
            button(page, "Start").click()
            button(page, "Stop").wait_for()
            assert api.result("last")["repo"] == str(user.repo / "web")

            page.goto(f"{api.base_url}#/runs/{others_run}")
            page.get_by_text("by admin").wait_for()
            assert buttons(page) == []
            page.get_by_role("link", name="Runs").first.click()
            expect(page.locator(".run .person")).to_have_text(["by ann", "by admin"])
            page.get_by_label("Started by").select_option("admin")
            expect(page.locator(".run .person")).to_have_text(["by admin"])

            button(page, "Chat").click()
            with page.expect_response(lambda response: response.url.endswith("web") and response.ok):
                page.locator(".chat").get_by_label("Repository").select_option(label="web")
            button(page, "Close the chat").click()

            page.goto(f"{api.base_url}#/workspaces/w?tab=terminal")
            page.get_by_label("Message").fill(TASK)
            assert "Terminal" not in page.get_by_role("tab").all_inner_texts()
            button(page, "Send").click()
            page.get_by_text("No worker is running").wait_for()

            page.goto(f"{api.base_url}#/schedules")
            button(page, "New schedule").click()
            page.get_by_label("Name", exact=True).fill("nightly")
            page.get_by_label("Message").fill("Tidy up.")
            repository.select_option("web")
            button(page, "Add").click()
            page.get_by_role("switch").wait_for()
            assert api.get("/v1/schedules").json()["schedules"][0]["repo"] == str(user.repo / "web")

            button(page, "ann").click()
            expect(page.get_by_role("dialog")).to_contain_text("$0.00 of $5.00")
            page.refusals.add(401)
            button(page, "Sign out").click()
            page.get_by_label("Token").fill("wrong")
            page.keyboard.press("Enter")
            page.get_by_text("The server refused that token.").wait_for()


@pytest.mark.parametrize("hosted", ["github"], indirect=True)
def test_behind_a_proxy_people_start_approve_and_deliver_a_run_by_their_scopes(user, page, hosted):
    from playwright.sync_api import expect

    def visit(name, path):
        page.goto("about:blank")
        page.set_extra_http_headers({"X-Forwarded-Email": f"{name}@example.com"})
        page.goto(f"{api.base_url}#{path}")
        button(page, f"{name}@example.com").wait_for()

    user.commit(PROJECT | {"old.txt": "old\n"})
    git(user.repo, "remote", "add", "origin", hosted.git_url)
    hosted.push(user.repo, "main", force=True)
    user.variables |= hosted.variables
    user.configure(f'ask = "medium"\n{QUICK_SETTINGS}{PROXY}')
    with Script(solver=[MEND, sh("rm old.txt"), FINISH]) as script, serving(user, script=script) as api:
        visit("ann", "/runs")
        button(page, "New run").click()
        page.get_by_label("Task", exact=True).fill(TASK)
        button(page, "Start").click()
        page.get_by_text("This waits for someone with the scope").wait_for()
        assert buttons(page) == ["Stop", "Send"]

        visit("lead", "/runs/last")
        page.get_by_label("I accept the risk").check()
        button(page, "Approve").click()
        button(page, "Apply patch").wait_for()
        page.get_by_role("tab", name="Timeline").click()
        page.get_by_text("Approved by lead@example.com").wait_for()
        button(page, "Open pull request").click()
        page.get_by_label("Branch").fill("mend")
        button(page, "Open").click()
        link = page.get_by_role("link", name="Pull request").get_attribute("href")
        assert [(each.url, each.head_branch) for each in hosted.pull_requests()] == [(link, "mend")]
        page.get_by_text("lead@example.com pushed to").wait_for()

        first = api.result("last")["run_id"]
        script.steps["solver"] = [sh("sed -i 's/w \\* h/h * w/' shapes.py"), FINISH]
        page.get_by_label("Follow up").fill("Swap the factors.")
        button(page, "Send").click()
        button(page, "Update pull request").click()
        button(page, "Update").click()
        expect(page.get_by_role("link", name="Pull request")).to_have_attribute("href", link)
        assert len(hosted.pull_requests()) == 1

        visit("guest", f"/runs/{first}")
        with page.expect_download() as saving:
            button(page, "Download patch").click()
        assert buttons(page, ".title") == ["Download patch"]
        page.locator(".changes .added").wait_for()
        assert page.locator(".add-comment, .steering").count() == 0
        git(user.repo, "apply", saving.value.path())
        assert (user.repo / "shapes.py").read_text() == MENDED
        for name in ("Runs", "Workspaces", "Schedules", "Learnings"):
            page.get_by_role("link", name=name).first.click()
            expect(page.locator("h1")).to_have_text(name)
            assert buttons(page, ".heading") == []

        page.refusals.add(401)
        page.set_extra_http_headers({})
        page.get_by_role("link", name="Runs").first.click()
        button(page, "Sign in again").wait_for()
        assert page.get_by_label("Token").count() == 0
        page.goto("about:blank")


def test_nothing_is_offered_that_would_write_to_a_read_only_folder(user, page):
    def as_read_only(route):
        """Permissions do not bind root, so the folder is only said to be read-only."""
        told = api.get("/v1/server").json()
        route.fulfill(json=told | {"repositories": [each | {"is_writable": False} for each in told["repositories"]]})

    user.commit()
    user.configure(QUICK_SETTINGS)
    page.route("**/v1/server", as_read_only)
    script = Script(solver=[MEND, FINISH])
    with script, serving(user, script=script) as api, signed_in(page, api):
        assert eventually(lambda: api.get("/v1/server").json()["workers"]) == 1
        api.post("/v1/workspaces", json={"name": "w"})
        api.post("/v1/workspaces/w/messages", json={"task": TASK})
        assert api.outcome("last")["verdict"] == "pass"
        button(page, "Chat").click()
        page.get_by_text("Ask about these files").wait_for()
        assert page.get_by_label("Allow edits").count() == 0
        button(page, "Close the chat").click()

        page.goto(f"{api.base_url}#/workspaces/w?tab=changes")
        with page.expect_download() as saving:
            button(page, "Download patch").click()
        assert buttons(page) == ["Update from the base", "Download patch"]
        assert saving.value.path().read_bytes() == api.get("/v1/workspaces/w/patch").content
