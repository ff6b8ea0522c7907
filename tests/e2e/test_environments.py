"""Online set-up and offline work, with real installers and an index of the test's own."""

import subprocess

import pytest

from resolve.adapters.sandboxes import open_docker
from resolve.config.home import Home
from resolve.config.load import UserConfig
from tests.support.files import contents
from tests.support.model import FINISH, KEY, Script, call, sh
from tests.support.packages import LOGIN, PYTHON_FIX, PYTHON_PROJECT, Index, go_sums
from tests.support.user import MENDED, PROJECT, PYTEST, QUICK, QUICK_CHECK

FIX = {"shapes.py": MENDED}
NEW_DEPENDENCY = {"requirements.txt": "double\n", "shapes.py": "import double\n" + MENDED}


@pytest.fixture
def index(user):
    with Index() as index:
        user.variables |= index.variables
        yield index
        index.shutdown()
    open_docker(Home(user.home), UserConfig()).forget()


def notes(user, done):
    return " ".join(each.text for each in user.events(done, "note"))


def test_a_python_project_is_set_up_once_and_its_tests_see_the_patch(user, index):
    user.commit(PYTHON_PROJECT)
    before, ((path, text),) = contents(user.repo), PYTHON_FIX.items()
    script = Script(solver=[sh("git status --short; pytest -q"), call("write_file", path=path, content=text), FINISH])
    first = user.run(script)
    assert first.ending == (0, "pass")
    assert [each["path"] for each in first.json["files"]] == [path]
    assert "1 failed" in script.told("solver", 0)
    assert "_version" not in script.told("solver", 0)
    assert contents(user.repo) == before

    index.asked.clear()
    second = user.verify(PYTHON_FIX, "--check", f"pytest -q && ! grep -rqs {LOGIN} /etc /opt/resolve /root")
    assert (second.ending, index.asked, notes(user, second)) == ((0, "pass"), [], "")
    image = user.events(second, "prepared")[0].image
    assert LOGIN not in subprocess.check_output(["docker", "inspect", image], text=True)
    assert user.resolve("clean", "--all", "--json").json["images"] == [image]


@pytest.mark.thorough
def test_a_dockerfiles_copy_of_the_project_gives_way_to_the_workspace(user, index, image):
    user.commit(PROJECT | {"Dockerfile": f"FROM {image}\nWORKDIR /app\nCOPY . .\n"})
    done = user.verify(FIX, "--dockerfile", "Dockerfile", "--no-guard", "--check", f"cd /app && {QUICK_CHECK}")
    assert done.ending == (0, "pass")


def test_a_failed_setup_shows_its_log_and_costs_no_call(user, index):
    user.commit()
    script = Script()
    done = user.run(script, "--setup", "env | grep -e KEY -e INDEX_URL; echo the last words; exit 7")
    assert (done.code, script.requests) == (4, [])
    assert all(words in done.stderr for words in ("exit code 7", "\n  the last words", "http://***@127.0.0.1"))
    assert KEY not in done.stderr


@pytest.mark.any_sandbox
def test_a_detected_setup_that_fails_withholds_the_pass_and_says_why(user, index):
    user.commit(PROJECT | {"requirements.txt": "absent\n"})
    done = user.verify(FIX, *QUICK)
    assert done.ending == (1, "unverified")
    assert "No matching distribution found for absent" in done.json["reasons"][0]


@pytest.mark.any_sandbox
def test_a_dependency_with_an_address_is_not_installed_unasked(user, index):
    user.commit()
    by_address = f"double @ http://127.0.0.1:{index.server_port}/double-1-py3-none-any.whl"
    unasked = user.verify(NEW_DEPENDENCY | {"requirements.txt": by_address})
    assert (unasked.ending, index.asked) == ((1, "partial"), [])
    assert {"new-dependency", "dependency-not-fetched"} <= {finding["rule"] for finding in unasked.json["findings"]}
    assert "Nothing was installed from the changed requirements.txt" in " ".join(unasked.json["not_checked"])


@pytest.mark.thorough
def test_a_patchs_manifests_are_installed_when_asked(user, index):
    user.commit(PROJECT | {"requirements.txt": ""})
    steps = [call("write_file", path="requirements.txt", content="absent"), FINISH]
    steps += [
        *(call("write_file", path=path, content=text) for path, text in NEW_DEPENDENCY.items()),
        sh(PYTEST),
        FINISH,
    ]
    script = Script(solver=steps)
    assert user.run(script, "--install-changes", "--setup", "pip install -r requirements.txt").ending == (0, "pass")
    assert "No matching distribution found for absent" in script.told("solver", 1)
    assert "2 passed" in script.told("solver", 4)


@pytest.mark.any_sandbox
def test_a_library_compiled_before_the_change_cannot_vouch_for_it(user, index):
    user.commit(PROJECT | {"fast.c": "int a;"})
    done = user.verify(FIX | {"fast.c": "broken"}, "--setup", "touch fast.so", *QUICK)
    assert done.ending == (1, "unverified")
    assert "compiled before the change to fast.c" in done.json["reasons"][0]


@pytest.mark.needs("bubblewrap")
def test_bubblewrap_keeps_a_setup_in_a_folder_and_a_plain_install_leaves_no_stale_copy(user, index):
    user.commit(PYTHON_PROJECT)
    flags = ["--sandbox", "bwrap", "--setup", "pip install . && echo stale >bundle.py", "--no-guard"]
    flags += ["--check", "python3 -c 'import shapes; assert shapes.perimeter(2, 3) == 10'"]
    done = user.verify(PYTHON_FIX, *flags)
    assert done.ending == (0, "pass")
    assert "go out of date: bundle.py." in notes(user, done)
    index.asked.clear()
    assert (user.verify(PYTHON_FIX, *flags).ending, index.asked) == ((0, "pass"), [])


@pytest.mark.thorough
def test_a_go_module_finds_its_dependencies(user, index):
    del user.variables["PIP_INDEX_URL"]  # The toolchain's installer comes from the usual index.
    name = "example.org/double v1.0.0"
    source = 'package main\n\nimport "example.org/double"\n\nfunc main() { print(double.Of(2) + 3) }\n'
    user.commit({"go.mod": f"module shapes\n\ngo 1.21\n\nrequire {name}\n", "go.sum": go_sums(), "main.go": source})
    fix = {"main.go": source.replace("(2) + 3", "(2 + 3)")}
    assert user.verify(fix, "--no-guard", "--check", "go run . 2>&1 | grep -x 10").ending == (0, "pass")


def test_init_writes_what_it_found_and_never_overwrites(user):
    user.commit(PYTHON_PROJECT)
    found = user.resolve("init", "--json").json
    assert (found["setup"], found["guards"]) == (["pip install -e .", "(add pytest)"], ["python3 -m pytest -q"])
    assert "#   pip install -e .\n" in (written := (user.repo / "resolve.toml").read_text())
    assert "already exists" in user.resolve("init").stdout
    assert (user.repo / "resolve.toml").read_text() == written
