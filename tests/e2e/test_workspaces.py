"""One workspace: from an issue, through a run and a terminal, to a branch; and over HTTP."""

import pytest

from tests.e2e.test_terminal import in_a_terminal
from tests.support.files import git
from tests.support.model import FINISH, Script, sh
from tests.support.service import JOB, serving
from tests.support.tracker import BODY, TITLE, Tracker
from tests.support.user import MEND, MENDED, QUICK, SHAPES, eventually

pytestmark = pytest.mark.any_sandbox


def test_a_run_sees_what_a_person_did_in_its_terminal_and_accept_doubts_it(user):
    user.commit()
    (user.root / "issue.md").write_text(f"# {TITLE}\n\n{BODY}")
    made = user.resolve("workspaces", "new", "w", "--issue", user.root / "issue.md", *QUICK, "--option", "attempts=1")
    assert made.code == 0, made.stderr
    with in_a_terminal(user, None, "workspaces", "shell", "w") as screen_with:
        screen_with("sandbox:/workspace$")
        screen_with("40 80", after="echo early >early.txt; stty size")
        assert eventually(lambda: "+early" in user.resolve("workspaces", "diff", "w").stdout)
        assert "still running" in user.resolve("workspaces", "update", "w").stderr
        screen_with("42", after="echo late-$((3 * 3)) >late.txt; echo $((6 * 7))")
    eventually(lambda: user.resolve("workspaces", "show", "w", "--json").json["last_run"]["status"] == "done")

    with Script(solver=[sh("cat late.txt"), MEND, FINISH]) as script:
        done = user.resolve("--workspace", "w", script=script)
    assert (done.code, "  resolve apply " in done.stdout) == (0, True)
    assert [words in script.requests[-1].text for words in (BODY, "late-9")] == [True, True]
    assert "changed by hand" in user.resolve("workspaces", "accept", "w", "--branch", "done").stderr
    assert (git(user.repo, "show", "done:shapes.py"), (user.repo / "shapes.py").read_text()) == (MENDED, SHAPES)


def test_over_http_it_is_held_to_what_the_server_may_reach(user):
    user.commit()
    script, url = Script(solver=[MEND, FINISH]), "/v1/workspaces"
    with (
        Tracker() as tracker,
        Tracker() as other,
        script,
        serving(user, "--issue-host", tracker.host, script=script) as api,
    ):
        for beyond in (
            {"issue_url": other.github},
            {"repositories": [{"repo": ".."}]},
            {"repositories": [{"repo": f"file://{user.repo}"}]},
            {"settings": {"install_changes": True}},
        ):
            assert api.post(url, json={"name": "w"} | beyond).status_code == 403
        assert api.post(url, json={"name": "w", "issue_url": tracker.gitlab}).json()["issue"]["title"] == TITLE
        settings = {key: JOB[key] for key in ("checks", "detect_guard")}
        assert api.patch(f"{url}/w", json={"settings": settings}).json()["settings"] == settings
        assert api.outcome(api.post(f"{url}/w/messages", json={}).json()["run_id"])["verdict"] == "pass"
        assert "+    return w * h" in api.get(f"{url}/w/patch").text
        session = api.post(f"{url}/w/sessions", json={}).json()["id"]
        assert api.get(f"/v1/sessions/{session}/changes").json()["files"][0]["path"] == "shapes.py"
        schedule = {"name": "job", "cron": "0 0 1 1 *", "workspace": "w", "run": {"task": "Tidy."}}
        assert api.post("/v1/schedules", json=schedule).json()["workspace"] == api.get(f"{url}/w").json()["id"]
        assert eventually(lambda: api.post(f"{url}/w/accept").is_success)
        assert (api.delete(f"{url}/w").status_code, api.get(url).json()) == (204, {"workspaces": []})
    assert (user.repo / "shapes.py").read_text() == MENDED
