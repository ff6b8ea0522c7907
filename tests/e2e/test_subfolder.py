"""A run that starts in a subfolder has the whole repository, and what the user gave there keeps its meaning."""

import asyncio
import shutil

import pytest
from mcp import Client, StdioServerParameters

from resolve.core.sizes import MAX_FILE_BYTES
from tests.support.files import commit, contents, git, write
from tests.support.model import FINISH, Script, call, sh
from tests.support.service import serving
from tests.support.user import MENDED, PYTEST, QUICK, QUICK_CHECK, SHAPES, TASK, TEST_AREA, TEST_PERIMETER

pytestmark = pytest.mark.any_sandbox

FILES = {"backend/shapes.py": SHAPES, "common/units.txt": "cm\n"}
MEND = call("edit_file", path="backend/shapes.py", old_string="return w + h", new_string="return w * h")
EDIT_OUTSIDE = call("write_file", path="common/units.txt", content="mm\n")
SEE_ALL = sh("grep -r '' . --exclude-dir=.git; git cat-file --batch-all-objects --batch | grep -a HIDDEN")


def start_in_backend(user, files=None):
    top = user.repo
    user.commit(FILES | (files or {}))
    user.repo = top / "backend"
    return top


def test_the_patch_may_reach_the_whole_repository_and_is_delivered_there(user):
    top = start_in_backend(user, {"AGENTS.md": "Rule of the top.", "backend/AGENTS.md": "Rule of the backend."})
    before, script = contents(top), Script(solver=[MEND, EDIT_OUTSIDE, FINISH])
    after = before | contents_after(user, top)

    done = user.run(script, *QUICK, "--check", "test -f ../common/units.txt", "--apply", "--branch", "fix")

    assert done.ending == (0, "pass"), done.json["reasons"]
    assert (done.json["repo"], done.json["workdir"], done.json["warnings"]) == (str(user.repo), "backend", [])
    assert {file["path"] for file in done.json["files"]} == set(FILES)
    first_request = script.of("solver")[0].text
    assert all(text in first_request for text in ("task in backend/", "Rule of the top.", "Rule of the backend."))
    assert contents(top) == after
    assert git(top, "diff", "--name-only", "main", "fix").split() == list(FILES)

    assert user.resolve("undo").code == 0
    assert contents(top) == before
    git(top, "apply", "--check", done.json["patch"])
    for name in ("shapes.py", "common/units.txt"):
        assert user.resolve("apply", "last", name).code == 0
    assert contents(top) == after
    assert user.resolve("undo", "last").code == 0
    assert contents(top) == before

    other = user.root / "other"
    for given in (other, other / "backend"):
        shutil.rmtree(other, ignore_errors=True)
        shutil.copytree(top, other)
        user.resolve("apply", "last", "--repo", given)
        assert contents(other) == after
        assert user.resolve("undo", "last", "--repo", given).code == 0


def contents_after(user, top):
    expected = user.root / "expected"
    shutil.copytree(top, expected)
    write(expected, {"backend/shapes.py": MENDED, "common/units.txt": "mm\n"})
    return contents(expected)


def test_a_patch_that_moves_the_starting_folder_can_be_undone(user):
    top = start_in_backend(user, {"backend/backend/__init__.py": "inner\n"})
    before = contents(top)
    user.run(Script(solver=[sh("mv backend server"), FINISH]), *QUICK)
    user.repo = top
    for applying, undoing in (((), ("last",)), (("--repo", top / "backend"), ())):
        assert user.resolve("apply", "last", *applying).code == 0
        assert (top / "server/shapes.py").exists()
        assert user.resolve("undo", *undoing).code == 0
        assert contents(top) == before


def test_what_was_excluded_in_the_folder_above_it_or_beside_it_stays_out(user):
    hidden = ["backend/data/a", "backend/b.csv", "backend/src/inner", "common/c.csv", "common/d", "vault/e", "exam/f"]
    hidden += ["[web]/src/private/g", "[web]/exam/h", "tools/i", "ops/keys/j"]
    user.configure('exclude = ["ops/keys"]\n')
    settings = {
        "resolve.toml": 'exclude = ["/vault"]\nholdout = "exam"\n',
        "backend/resolve.toml": 'exclude = ["data/a"]\n',
        "[web]/resolve.toml": 'exclude = ["private", "seen"]\nholdout = "exam"\n',
        "tools/resolve.toml": 'exclude = ["i"]\n',
        "tools/.gitignore": "resolve.toml\n",
    }
    start_in_backend(user, dict.fromkeys(hidden, "HIDDEN\n") | settings | {"backend/vault/seen": "SHOWN\n"})
    script = Script(solver=[SEE_ALL, MEND, FINISH])
    done = user.run(script, *QUICK, "--exclude", "{*.csv,inner}", "--exclude", "../common/d")
    assert done.ending == (0, "pass")
    assert "SHOWN" in script.told("solver", 0)
    assert "units.txt:cm" in script.told("solver", 0)
    assert "HIDDEN" not in script.told("solver", 0)


@pytest.mark.parametrize(("settings", "path"), [("backend/resolve.toml", "./shapes.py"), ("resolve.toml", "backend/*")])
def test_a_rule_counts_from_the_folder_of_its_file(user, settings, path):
    start_in_backend(user, {settings: f'[[rules]]\npath = "{path}"\naction = "stop"\n'})
    assert user.run(Script(solver=[MEND, FINISH]), *QUICK).ending == (3, "blocked")


def test_held_out_tests_are_laid_over_the_starting_folder(user):
    start_in_backend(user, {"backend/tests/test_shapes.py": TEST_PERIMETER})
    write(user.root, {"exam/tests/test_area.py": "from shapes import area\n" + TEST_AREA})
    options = ("--no-guard", "--check", PYTEST, "--holdout", user.root / "exam")
    done = user.verify({"shapes.py": MENDED}, *options)
    assert (*done.ending, done.json["proof"]) == (0, "pass", "red_to_green")


def test_init_shows_what_a_run_reads_and_guards_that_work_from_its_folder(user):
    manifest = '[project]\nname = "shapes"\nversion = "1"\n'
    start_in_backend(user, {"backend/pyproject.toml": manifest, "backend/tests/test_shapes.py": TEST_PERIMETER})
    shown = user.resolve("init", "--json").json
    assert [project["root"] for project in shown["projects"]] == ["backend"]
    [guard] = shown["guards"]
    assert guard.startswith("cd .. && cd backend && ")


@pytest.mark.parametrize(
    "case", ["untracked", "ignored", "home", "too large", "broken settings", "excluded", "excluded by name"]
)
def test_the_folder_is_taken_alone_where_the_rest_is_not_its_to_take(user, case):
    top = user.repo
    more = {
        "ignored": {".gitignore": "backend\n"},
        "broken settings": {"resolve.toml": "exclude = ["},
        "excluded": {"resolve.toml": 'exclude = ["backend"]'},
        "excluded by name": {"backend/resolve.toml": 'exclude = ["backend"]', "backend/src/backend": "HIDDEN\n"},
    }
    commit(top, ({"common/units.txt": "cm\n"} if case == "untracked" else FILES) | more.get(case, {}))
    write(top, FILES)
    if case == "home":
        user.variables["HOME"] = str(top)
    if case == "too large":
        with (top / "large").open("wb") as file:
            file.truncate(MAX_FILE_BYTES + 1)
    user.repo = top / "backend"
    script = Script(
        solver=[
            sh("grep -r HIDDEN .; ls *.py; git log --format=%s; sed -i 's/return w + h/return w * h/' shapes.py"),
            FINISH,
        ]
    )
    done = user.run(script, *QUICK)
    assert (*done.ending, done.json["workdir"]) == (0, "pass", "")
    assert "shapes.py\nbase" in script.told("solver", 0)
    assert "HIDDEN" not in script.told("solver", 0)
    assert any("only backend" in warning for warning in done.json["warnings"]) == (case == "too large")


@pytest.mark.parametrize(
    ("root", "workdir", "is_too_large"), [(".", "", False), ("..", "backend", False), ("..", "", True)]
)
def test_a_server_takes_nothing_beyond_its_root(user, root, workdir, is_too_large):
    with (start_in_backend(user) / "large").open("wb") as file:
        file.truncate(MAX_FILE_BYTES + 1 if is_too_large else 0)
    mend = sh("find . -name shapes.py | xargs sed -i 's/return w + h/return w * h/'")
    with Script(solver=[SEE_ALL, mend, FINISH]) as script, serving(user, "--root", root, script=script) as api:
        request = {"task": TASK, "repo": str(user.repo), "checks": [QUICK_CHECK], "detect_guard": False}
        assert api.post("/v1/runs", json=request | {"include": [".env"]}).status_code == 403
        result = api.outcome(api.post("/v1/runs", json=request).json()["run_id"])
    assert (result["verdict"], result["workdir"]) == ("pass", workdir)
    assert ("units.txt" in script.told("solver", 0)) == bool(workdir)
    assert any("only backend" in warning for warning in result["warnings"]) == is_too_large


def send(user, solver, *options):
    with Script(solver=solver) as script:
        return user.resolve("sessions", "send", "--json", *QUICK, *options, TASK, script=script), script


def test_a_session_has_the_whole_repository_in_every_message_and_in_its_saved_file(user):
    hidden = dict.fromkeys(["vault/a", "backend/data/b"], "HIDDEN\n")
    top = start_in_backend(user, hidden | {"resolve.toml": 'exclude = ["/vault"]\n'})
    before = contents(top)
    done, script = send(user, [SEE_ALL, MEND, FINISH], "--exclude", "data/b")
    assert (*done.ending, done.json["workdir"]) == (0, "pass", "backend")
    assert "units.txt:cm" in script.told("solver", 0)
    assert "HIDDEN" not in script.told("solver", 0)

    refused, _ = send(user, [], "--exclude", "../*")
    assert refused.code == 2
    assert "the repository around backend" in refused.stdout + refused.stderr
    assert send(user, [EDIT_OUTSIDE, FINISH], "--max-rounds", "1")[0].json["workdir"] == "backend"
    after = before | contents_after(user, top)
    assert user.resolve("sessions", "accept").code == 0
    assert contents(top) == after
    assert user.resolve("undo").code == 0
    assert contents(top) == before

    saved = user.root / "saved.zip"
    assert user.resolve("sessions", "save", saved).code == 0
    for folder in ("", "common"):
        other = user.root / f"other-{folder}"
        shutil.copytree(top, other)
        assert user.resolve("sessions", "accept", saved, "--repo", other / folder).code == 0
        assert contents(other) == after


def test_a_session_takes_its_folder_alone_if_the_rest_is_too_large(user):
    with (start_in_backend(user) / "large").open("wb") as file:
        file.truncate(MAX_FILE_BYTES + 1)
    done, _ = send(user, [sh("sed -i 's/return w + h/return w * h/' shapes.py"), FINISH])
    assert (*done.ending, done.json["workdir"]) == (0, "pass", "")
    assert any("only backend" in warning for warning in done.json["warnings"])
    assert user.resolve("sessions", "accept").code == 0
    assert (user.repo / "shapes.py").read_text() == MENDED


def test_a_server_reaches_no_session_beyond_its_root(user):
    start_in_backend(user)
    send(user, [MEND, FINISH])
    [whole] = user.resolve("sessions", "list", "--json").json["sessions"]
    user.resolve("sessions", "save", user.root / "saved.zip")
    with Script(solver=[SEE_ALL, FINISH]) as script, serving(user, script=script) as api:
        assert api.get(f"/v1/sessions/{whole['id']}/file").status_code == 403
        saved, headers = (user.root / "saved.zip").read_bytes(), {"Content-Type": "application/octet-stream"}
        assert api.post("/v1/sessions/file", content=saved, headers=headers).status_code == 400
        url = f"/v1/sessions/{api.post('/v1/sessions', json={}).json()['id']}/messages"
        assert api.outcome(api.post(url, json={"task": TASK, "max_rounds": 1}).json()["run_id"])["workdir"] == ""
    assert "units.txt" not in script.told("solver", 0)


def test_an_mcp_server_takes_and_shows_nothing_beyond_its_root(user):
    start_in_backend(user)
    wider = user.verify({"shapes.py": MENDED}, *QUICK).json["run_id"]

    async def ask():
        command, *arguments = [*user.program, "mcp", "serve"]
        server = StdioServerParameters(command=command, args=arguments, env=user.environment(), cwd=user.repo)
        async with Client(server) as client:
            checks = {"checks": [QUICK_CHECK, "test ! -e ../common"], "detect_guard": False}
            return await client.call_tool("verify", checks), await client.call_tool("run_patch", {"run_id": wider})

    verified, patch = asyncio.run(ask())
    assert (verified.structured_content["verdict"], verified.structured_content["workdir"]) == ("pass", "")
    assert patch.is_error
