"""`resolve init` shows how a repository is read, tries its set-up, and has a model repair it."""

import tomllib

import pytest

from tests.support.model import Script, call
from tests.support.user import PROJECT, PYTEST

pytestmark = pytest.mark.any_sandbox

WORKFLOW = """\
on: push
jobs:
  test:
    runs-on: ubuntu-latest
    services:
      cache:
        image: redis:7
    steps:
      - run: sudo apt-get install -y jq
      - run: pytest
      - run: twine upload dist/*
"""
NEEDS_A_VARIABLE = PROJECT | {"conftest.py": "import os\n\nos.environ['SHAPES_UNIT']\n"}
WITH_THE_VARIABLE = f"SHAPES_UNIT=cm {PYTEST}"


def proposal(**settings):
    return call("submit_settings", reason="A variable is missing.", **settings)


def repair(user, script, *options):
    with script:
        return user.resolve("init", "--with-model", "--json", *options, script=script)


def test_each_fact_is_shown_with_its_file_and_line(user):
    user.commit(PROJECT | {".github/workflows/ci.yml": WORKFLOW})
    shown = user.resolve("init").stdout
    rows = [line.split() for line in shown.splitlines()]
    assert ["service", "redis", "7", ".github/workflows/ci.yml:6"] in rows
    assert ["toolchain", "the", "sandbox's", "own", "python"] in rows
    assert ["package", "jq", ".github/workflows/ci.yml:9"] in rows
    assert not any(row[:1] == ["test"] and "twine" in row for row in rows)


def test_a_settings_file_is_written_once_and_changes_nothing(user):
    user.commit(PROJECT)
    first = user.resolve("init", "--json").json
    assert (first["written"], first["guards"]) == (True, [PYTEST])
    assert tomllib.loads((user.repo / "resolve.toml").read_text()) == {}
    (user.repo / "resolve.toml").write_text("max_rounds = 1\n")
    assert user.resolve("init", "--json").json["written"] is False
    assert (user.repo / "resolve.toml").read_text() == "max_rounds = 1\n"


def test_the_set_ups_own_helpers_are_shown_in_words(user):
    user.commit(PROJECT | {"requirements.txt": "iniconfig\n"})
    for text in (user.resolve("init").stdout, (user.repo / "resolve.toml").read_text()):
        assert "(add pytest)" in text
        assert "add_pytest" not in text
        assert "VIRTUAL_ENV" not in text


@pytest.mark.docker
def test_the_dockerfile_in_a_subfolders_settings_counts_from_that_folder(user):
    container = {"devcontainer.json": '{"build": {"dockerfile": "Dockerfile"}}', "Dockerfile": "FROM scratch\n"}
    user.commit({f"api/.devcontainer/{name}": text for name, text in container.items()})
    user.resolve("init", "--repo", "api")
    assert '# dockerfile = ".devcontainer/Dockerfile"' in (user.repo / "api/resolve.toml").read_text()


def test_a_check_runs_the_tests_and_leaves_no_run(user):
    user.commit(PROJECT)
    done = user.resolve("init", "--check")
    assert done.code == 0
    assert f"`{PYTEST}`: 1 passed, 1 failed, 0 skipped" in done.stdout
    assert user.resolve("runs", "list", "--json").json["runs"] == []
    assert not list((user.home / "work").iterdir())


@pytest.mark.parametrize(
    ("files", "cause"),
    [
        (NEEDS_A_VARIABLE, "SHAPES_UNIT"),
        (PROJECT | {"resolve.toml": "setup = 'echo error: no libfrob; exit 1'\n"}, "no libfrob"),
        ({"shapes.py": ""}, "No test was found"),
    ],
)
def test_a_check_says_why_the_tests_do_not_run(user, files, cause):
    user.commit(files)
    done = user.resolve("init", "--check", "--json")
    assert done.code == 1
    assert cause in done.json["check"]["problems"][0]


def test_a_models_settings_are_kept_only_once_tests_pass_with_them(user):
    settings = "# Ours.\n[limits]\nprocesses = 200\n"
    user.commit(NEEDS_A_VARIABLE | {"resolve.toml": settings})
    proposals = iter([proposal(guards=["true"]), proposal(guards=[WITH_THE_VARIABLE])])
    script = Script(other=[lambda _: next(proposals)])
    done = repair(user, script, "--yes")
    assert (done.code, done.json["check"]["tests"][0]["passed"]) == (0, 1)
    first, second = (request.messages[-1]["content"] for request in script.requests)
    assert "KeyError: 'SHAPES_UNIT'" in first
    assert "reported no passing test" in second
    assert WITH_THE_VARIABLE in done.stderr
    written = (user.repo / "resolve.toml").read_text()
    assert tomllib.loads(written) == {"guards": [WITH_THE_VARIABLE], "limits": {"processes": 200}}
    assert "# Ours." in written


@pytest.mark.thorough
def test_a_repair_may_not_drop_a_test_that_passed_and_keeps_the_users_own_set_up(user):
    files = {f"api/{name}": text for name, text in NEEDS_A_VARIABLE.items()} | {
        "api/requirements.txt": "",
        "web/requirements.txt": "",
        "web/test_web.py": "def test_web():\n    pass\n",
    }
    user.commit(files | {"resolve.toml": 'setup = "none"\n'})
    guards = [f"cd api && {WITH_THE_VARIABLE}", f"{PYTEST} web"]
    proposals = iter([proposal(guards=guards[:1]), proposal(guards=guards)])
    script = Script(other=[lambda _: next(proposals)])
    assert repair(user, script, "--yes").code == 0
    assert "do not run or pass with them: test_web." in script.requests[1].messages[-1]["content"]
    assert tomllib.loads((user.repo / "resolve.toml").read_text()) == {"setup": "none", "guards": guards}


def test_a_check_tries_the_flags_that_its_remedies_name(user):
    user.commit(NEEDS_A_VARIABLE)
    assert user.resolve("init", "--guard", WITH_THE_VARIABLE).code == 2
    assert user.resolve("init", "--check", "--guard", WITH_THE_VARIABLE).code == 0


@pytest.mark.thorough
def test_a_set_up_serves_every_folder_of_its_repository(user):
    user.commit({f"api/{name}": text for name, text in (PROJECT | {"requirements.txt": "iniconfig\n"}).items()})
    first, second = (user.resolve("init", "--check", "--repo", folder) for folder in (".", "api"))
    assert "Setting up api, once: pip install -r requirements.txt, (add pytest)" in first.stderr
    assert (second.code, "Setting up" in second.stderr) == (0, False)


def test_a_repairing_model_sees_nothing_of_the_held_out_files(user):
    hidden = {
        "hidden/sealed/test_sealed.py": "sealed\n",
        "hidden/sealed/pyproject.toml": "[project]\nname = 'sealed'\n",
    }
    user.commit(NEEDS_A_VARIABLE | hidden | {"resolve.toml": "holdout = 'hidden'\n"})
    assert user.resolve("trust").code == 0
    script = Script(other=[call("no_such_tool")])
    assert repair(user, script, "--yes").code == 1
    sent = str([request.messages for request in script.requests])
    assert "SHAPES_UNIT" in sent
    assert "sealed" not in sent


def test_a_repair_that_never_works_changes_no_setting(user):
    user.commit(NEEDS_A_VARIABLE | {"resolve.toml": ""})
    script = Script(other=[proposal(guards=["true"])])
    assert repair(user, script, "--yes").code == 1
    assert (len(script.requests), (user.repo / "resolve.toml").read_text()) == (3, "")


def test_no_model_is_asked_if_the_tests_run_or_nobody_can_read_its_commands(user):
    user.commit(PROJECT)
    for options, code in [(("--yes",), 0), ((), 2)]:
        script = Script(other=[proposal()])
        assert (repair(user, script, *options).code, script.requests) == (code, [])
