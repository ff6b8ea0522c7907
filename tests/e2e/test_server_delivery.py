"""From a server to a forge: runs on private git URLs and on the server's folders, and their pull requests."""

import pytest

from tests.support import programs
from tests.support.files import commit, contents, git
from tests.support.model import FINISH, Script, call, sh
from tests.support.service import JOB, serving
from tests.support.user import MEND, MENDED, PROJECT

pytestmark = pytest.mark.any_sandbox
OTHER_MEND = call("edit_file", path="shapes.py", old_string="return w + h", new_string="return h * w")


@pytest.fixture
def team(user, hosted):
    """The forge, which has the user's `main`."""
    user.commit(PROJECT)
    git(user.repo, "remote", "add", "origin", hosted.git_url)
    hosted.push(user.repo, "main", force=True)
    user.variables |= hosted.variables
    return hosted


def finished(api, **changes):
    run_id = api.submit(**changes)
    assert api.outcome(run_id)["verdict"]
    return f"/v1/runs/{run_id}"


def test_a_run_on_a_private_url_becomes_a_pull_request_on_its_ref(user, team):
    commit(user.repo, {"NEWS": "1.0\n"})
    team.push(user.repo, "HEAD:refs/heads/release")
    mends = [MEND, OTHER_MEND]
    token = user.resolve("tokens", "add", "lead", "--scope", "approve", "--json").json["token"]
    script = Script(solver=[lambda _: mends.pop(0), FINISH])
    with script, serving(user, "--git-url", f"{team.site}/**", script=script) as api:
        api.headers["Authorization"] = f"Bearer {token}"
        assert (
            api.post("/v1/workspaces", json={"name": "private", "repositories": [{"repo": team.url}]}).status_code
            == 201
        )
        run = finished(api, repo=team.url, ref="release")
        offered = api.get(f"{run}/delivery").json()
        assert (offered["can_open_pull_request"], offered["can_apply"]) == (True, False)
        assert (
            f"open a pull request, or run `resolve apply {run[9:]} --server {api.base_url}`" in offered["why_not_apply"]
        )
        refused = [
            api.post(f"{run}/pull-request", json={"branch": name}) for name in ("main", "release", "a..b", "a\0")
        ]
        assert [answer.status_code for answer in refused] == [400, 400, 400, 422]

        first = api.post(f"{run}/pull-request").json()
        assert api.get(run).json()["pull_request"] == first["pull_request"]
        second = api.post(f"{finished(api, repo=team.url, ref='release')}/pull-request", json={"draft": True}).json()
    [opened] = team.pull_requests()
    assert (opened.url, opened.base_branch, opened.is_draft) == (second["pull_request"], "release", True)
    assert (first["pull_request"], first["branch"]) == (opened.url, opened.head_branch)
    clone = team.clone(user.root / "reader")
    assert git(clone, "diff", "--name-only", "origin/release", f"origin/{opened.head_branch}") == "shapes.py\n"
    assert "h * w" in git(clone, "show", f"origin/{opened.head_branch}:shapes.py")
    stored = [path.read_bytes() for path in user.home.rglob("*") if path.is_file()]
    assert any(b'"by":"lead"' in data for data in stored)
    assert not any(team.token.encode() in data for data in [*stored, api.server.said.encode()])


@pytest.mark.parametrize("hosted", ["github"], indirect=True)
def test_a_pull_request_for_a_folder_writes_nothing_there_and_keeps_the_safeguards(user, team):
    def everything():
        return contents(user.repo), sorted(user.repo.rglob("*"))

    before = everything()
    edits = [MEND, sh("echo 'x = 1' >>shapes.py")]
    script = Script(solver=[lambda _: edits.pop(0), FINISH])
    with script, serving(user, script=script) as api:
        passed = finished(api)
        assert api.get(f"{passed}/delivery").json() == {
            "can_apply": True,
            "can_undo": False,
            "can_open_pull_request": True,
            "why_not_apply": None,
            "why_not_pull_request": None,
        }
        opened = api.post(f"{passed}/pull-request", json={"branch": "mend"}).json()
        assert (opened["branch"], opened["warnings"]) == ("mend", [])
        failed = finished(api, max_rounds=1)
        assert api.post(f"{failed}/pull-request").status_code == 409
        assert everything() == before
        git(user.repo, "remote", "remove", "origin")
        assert "needs a remote" in api.get(f"{passed}/delivery").json()["why_not_pull_request"]
        assert api.post(f"{passed}/pull-request").status_code == 409
    assert [each.url for each in team.pull_requests()] == [opened["pull_request"]]
    assert git(team.clone(user.root / "reader"), "show", "origin/mend:shapes.py") == MENDED


@pytest.mark.parametrize("hosted", ["github"], indirect=True)
def test_a_token_for_another_site_fetches_nothing(user, team):
    user.variables |= {"GITHUB_SERVER_URL": team.site.replace("127.0.0.1", "localhost")}
    with serving(user, "--git-url", f"{team.site}/**", "--jobs", "0") as api:
        answer = api.post("/v1/runs", json={"task": "Mend area()", "repo": team.git_url})
    assert (answer.status_code, "needs a token for that forge" in answer.text) == (400, True)


def test_a_workspace_is_not_accepted_into_a_read_only_folder_and_says_why(user):
    user.commit()
    with Script(solver=[MEND, FINISH]) as script, serving(user, script=script) as api:
        api.post("/v1/workspaces", json={"name": "work"}).raise_for_status()
        api.post("/v1/workspaces/work/messages", json=JOB | {"ask": "never"}).raise_for_status()
        assert api.outcome("last")["verdict"] == "pass"
    mount = ("--dev-bind", "/", "/", "--ro-bind", str(user.repo), str(user.repo))
    user.program = [programs.require("bubblewrap"), *mount, *user.program]
    for flags in ((), ("--branch", "mend")):
        said = user.resolve("workspaces", "accept", "work", *flags).stderr
        assert f"{user.repo} is read-only, so its files cannot be changed. Download the patch" in said
