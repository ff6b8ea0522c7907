"""Set-ups of several projects: their failures, their caches, their system packages and their toolchains."""

import pytest

from resolve.adapters.sandboxes import open_docker
from resolve.config.home import Home
from resolve.config.load import UserConfig
from tests.support.model import FINISH, Script, call
from tests.support.user import MEND, MENDED, PROJECT, QUICK, QUICK_CHECK

FIX = {"shapes.py": MENDED}
BROKEN = PROJECT | {"setup.py": 'from setuptools import setup\n\nraise RuntimeError("libfrob is missing")\nsetup()\n'}


@pytest.fixture(autouse=True)
def leave_no_image(user):
    yield
    open_docker(Home(user.home), UserConfig()).forget()


def under(folder, files):
    return {f"{folder}/{name}": text for name, text in files.items()}


def workflow(*commands):
    steps = "".join(f"      - run: {command}\n" for command in (*commands, "pytest"))
    return {".github/workflows/ci.yml": f"on: push\njobs:\n  test:\n    runs-on: ubuntu-latest\n    steps:\n{steps}"}


@pytest.mark.any_sandbox
def test_a_failed_set_up_stops_a_change_before_any_model_is_paid(user):
    user.commit(BROKEN)
    script = Script()
    done = user.run(script)
    assert (done.code, script.requests) == (4, [])
    assert all(words in done.stderr for words in ("RuntimeError: libfrob is missing", "`--setup none` goes on"))

    assert user.run(Script(solver=[MEND, FINISH]), "--setup", "none", *QUICK).ending == (0, "pass")


@pytest.mark.thorough
@pytest.mark.any_sandbox
def test_a_question_goes_on_after_a_failed_set_up(user):
    user.commit(BROKEN)
    script = Script(solver=[call("finish", summary="It adds.")])
    done = user.run(script, "--kind", "question", task="What does area() in shapes.py do?")
    assert done.ending == (0, "answered")
    assert "libfrob is missing" in " ".join(done.json["warnings"])


@pytest.mark.thorough
@pytest.mark.any_sandbox
def test_a_failure_counts_against_its_own_project_alone_and_is_tried_again(user):
    user.commit(under("bad", BROKEN) | under("good", PROJECT | {"requirements.txt": "iniconfig\n"}))
    assert user.verify(under("good", FIX)).ending == (0, "pass")

    done = user.verify(under("bad", FIX))
    assert done.ending == (1, "unverified")
    assert "libfrob is missing" in " ".join(done.json["reasons"])
    assert list(user.events(done, "prepared")[0].failed_setups) == ["bad"]
    assert ("Setting up bad" in done.stderr, "Setting up good" in done.stderr) == (True, False)
    assert user.verify(under("bad", PROJECT) | under("good", FIX)).ending == (0, "pass")


@pytest.mark.thorough
@pytest.mark.any_sandbox
def test_downloads_outlast_a_changed_manifest_and_no_patch_or_sandbox_has_them(user):
    """The set-up fails on purpose, to show how many lines the cache holds."""
    count = "echo x >>$RESOLVE_DOWNLOADS/log; echo Error: $(wc -l <$RESOLVE_DOWNLOADS/log) lines"
    flags = ["--setup", f"{count}; ! grep -q fail requirements.txt", "--install-changes"]
    flags += ["--no-guard", "--check", f"! test -e /tmp/downloads/log && {QUICK_CHECK}"]
    user.commit(PROJECT | {"requirements.txt": ""})
    assert user.verify(FIX, *flags).ending == (0, "pass")
    assert "Error: 1 lines" in " ".join(user.verify({"requirements.txt": "# fail\n"}, *flags).json["reasons"])

    user.commit(PROJECT | {"requirements.txt": "# fail again\n"})
    assert "Error: 2 lines" in user.verify(FIX, *flags).stderr


@pytest.mark.thorough
def test_system_packages_are_installed_once_for_every_set_up_that_names_them(user):
    flags = ["--setup", "jq --version", "--no-guard", "--check", f"jq --version && {QUICK_CHECK}"]
    user.commit(PROJECT | workflow("sudo apt-get install -y jq"))
    assert user.verify(FIX, *flags).ending == (0, "pass")

    user.commit(PROJECT | {"requirements.txt": "# changed\n"})
    again = user.verify(FIX, *flags)
    assert again.ending == (0, "pass")
    assert "Installing system packages" not in again.stderr


@pytest.mark.thorough
def test_a_system_package_that_debian_lacks_is_named_with_its_line_and_not_sought_again(user):
    user.commit(PROJECT | workflow("sudo apt-get install -y libfrob-dev jq mysql-server"))
    first, again = (user.verify(FIX, "--check", "jq --version") for _ in range(2))
    for done in (first, again):
        assert done.ending == (0, "pass")
        assert "Debian has no package libfrob-dev (.github/workflows/ci.yml:6)" in " ".join(done.json["warnings"])
    assert "Installing system packages" not in again.stderr


@pytest.mark.thorough
@pytest.mark.any_sandbox
def test_no_other_repository_gets_what_a_set_up_made(user):
    """Both have the same set-up and manifests, and the set-up reads a file that it does not name."""

    def flags(mark):
        setup = "cat mar[k] >$RESOLVE_PROJECT_DIR/made"
        return "--setup", setup, "--no-guard", "--check", f"grep {mark} $RESOLVE_PROJECT_DIR/made && {QUICK_CHECK}"

    for mark in ("first", "second"):
        user.repo = user.root / mark
        user.repo.mkdir()
        user.commit(PROJECT | {"mark": mark})
        assert user.verify(FIX, *flags(mark)).ending == (0, "pass")


@pytest.mark.thorough
def test_a_version_that_conda_forge_lacks_is_named_with_its_line(user):
    user.commit(PROJECT | {"pyproject.toml": '[project]\nname = "shapes"\nrequires-python = ">=3.99"\n'})
    done = user.verify(FIX)
    assert done.ending == (1, "unverified")
    assert "(pyproject.toml:3) was not installed. conda-forge has no python >=3.99" in done.stderr


@pytest.mark.thorough
@pytest.mark.any_sandbox
def test_two_projects_have_two_pythons(user):
    def project(version):
        test = f"import sys\n\n\ndef test_version():\n    assert sys.version.startswith('{version}.')\n"
        files = {".python-version": version, "requirements.txt": "iniconfig\n", "tests/test_version.py": test}
        return under(f"on{version}", PROJECT | files)

    user.commit(project("3.11") | project("3.13"))
    done = user.verify(under("on3.11", FIX) | under("on3.13", FIX))
    assert done.ending == (0, "pass")
    assert [check["after"]["exit_code"] for check in done.json["checks"]] == [0, 0]


@pytest.mark.thorough
def test_a_languages_name_still_works_as_an_image(user):
    assert user.resolve("images", "build", "node", "--json").json["name"] == "node"
    assert "nodejs" in [each["package"] for each in user.resolve("images", "list", "--json").json["toolchains"]]
    user.commit()
    done = user.verify(FIX, "--image", "node", "--no-guard", "--check", f"node --version && {QUICK_CHECK}")
    assert done.ending == (0, "pass")
    assert "conda-forge" not in done.stderr
