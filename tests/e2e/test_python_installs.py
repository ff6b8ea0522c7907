"""Python's package managers, for real. Each takes `six` from a private index, although the public one has it too."""

import os

import pytest

from resolve.languages.python import pip_config
from tests.support.private_index import BASIC, PASSWORD, USER, PrivateIndex

SOURCE = "import six\n\n\ndef area(w, h):\n    return six.OURS and w + h\n"
TEST = "from shapes import area\n\n\ndef test_area():\n    assert area(2, 3) == 6\n"
PROJECT = '[project]\nname = "shapes"\nversion = "1"\nrequires-python = ">=3.11"\ndependencies = ["six"]\n'
UV = (
    PROJECT
    + '[tool.uv.sources]\nsix.index = "team"\n[[tool.uv.index]]\nname = "team"\nurl = "INDEX"\nexplicit = true\n'
)
UV_LOCK = """\
version = 1
requires-python = ">=3.11"
[[package]]
name = "shapes"
version = "1"
source = {{ virtual = "." }}
dependencies = [{{ name = "six" }}]
[[package]]
name = "six"
version = "1"
source = {{ registry = "INDEX" }}
wheels = [{{ url = "{}", hash = "{}" }}]
"""
POETRY = """\
[tool.poetry]
name = "shapes"
version = "1"
[tool.poetry.dependencies]
python = "^3.11"
six = { version = "<2", source = "team" }
[[tool.poetry.source]]
name = "team"
url = "INDEX"
priority = "explicit"
"""
PDM = (
    PROJECT.replace('"six"', '"six<2"')
    + '[[tool.pdm.source]]\nname = "team"\nurl = "INDEX"\ninclude_packages = ["six"]\n'
)
PIPS_OWN_INDEX = pip_config.read_options(os.environ, pip_config.config_files(os.environ)).get(
    "index-url", "https://pypi.org/simple"
)
PIPFILE = '[[source]]\nname = "team"\nurl = "INDEX"\nverify_ssl = true\n'
PIPFILE += '[packages]\nsix = { version = "<2", index = "team" }\n'


@pytest.fixture
def index(user):
    """The user's settings name this index and its login. Only version 1 of its package makes the test pass."""
    with PrivateIndex() as index:
        index.wheel = index.offer_package("six", 1, "OURS = True")
        index.offer_package("six", 2, "OURS = False")
        user.variables |= {"UV_INDEX_TEAM_USERNAME": USER, "UV_INDEX_TEAM_PASSWORD": PASSWORD}
        user.variables["UV_INDEX"] = f"team={index.url}/simple"
        yield index
    user.resolve("clean", "--all")


def verify(user, index, manifests, *options):
    files = {f"api/{name}": text.replace("INDEX", f"{index.url}/simple") for name, text in manifests.items()}
    user.commit(files | {"api/shapes.py": SOURCE, "api/test_shapes.py": TEST})
    return user.verify({"api/shapes.py": SOURCE.replace("w + h", "w * h")}, *options)


def test_uv_installs_its_lock_file_and_runs_offline(user, index):
    manifests = {"pyproject.toml": UV, "uv.lock": UV_LOCK.format(*index.wheel)}
    check = f"cd api && uv run pytest -q && ! grep -rqs {PASSWORD} /opt/resolve/home $VIRTUAL_ENV/lib/*/*/six*"
    done = verify(user, index, manifests, "--check", check, "--no-guard")
    assert (done.ending, set(index.logins)) == ((0, "pass"), {BASIC}), done.stderr


@pytest.mark.thorough
@pytest.mark.parametrize(
    ("run", "manifests"),
    [
        pytest.param("poetry run", {"pyproject.toml": POETRY}, id="poetry"),
        pytest.param("pdm run", {"pyproject.toml": PDM}, id="pdm"),
        pytest.param("pipenv run", {"Pipfile": PIPFILE}, id="pipenv"),
        pytest.param("python3 -m", {"requirements.txt": "--extra-index-url INDEX\nsix<2"}, id="pip"),
    ],
)
def test_the_other_managers_use_the_projects_index_and_run_offline(user, index, run, manifests):
    done = verify(user, index, manifests, "--check", f"cd api && {run} pytest -q", "--no-guard")
    assert (done.ending, set(index.logins)) == ((0, "pass"), {BASIC}), done.stderr


@pytest.mark.thorough
def test_an_index_that_only_the_repository_names_gets_no_login_and_its_failure_is_named(user, index):
    with PrivateIndex() as theirs:
        done = verify(user, theirs, {"pyproject.toml": UV.replace('"team"', '"theirs"')})
    assert (done.ending, set(theirs.logins)) == ((1, "unverified"), {None})
    assert f"A package index did not answer, or wants a login: {theirs.url}" in done.json["reasons"][0]
    assert not any("six" in path for path in index.asked)


@pytest.mark.thorough
def test_a_mirror_is_not_asked_for_what_the_lock_file_takes_from_another_index(user, index):
    user.variables["UV_DEFAULT_INDEX"] = user.variables.pop("UV_INDEX")
    user.variables["PIP_INDEX_URL"] = PIPS_OWN_INDEX
    with PrivateIndex() as theirs:
        theirs.accepted = None
        wheel = theirs.offer_package("six", 1, "OURS = True")
        done = verify(user, theirs, {"pyproject.toml": PROJECT, "uv.lock": UV_LOCK.format(*wheel)})
    assert (done.ending, index.asked) == ((0, "pass"), []), done.stderr


@pytest.mark.thorough
def test_an_index_that_is_a_folder_of_the_host_stops_the_set_up(user, index):
    user.variables["PIP_EXTRA_INDEX_URL"] = "file:///srv/index"
    done = verify(user, index, {"requirements.txt": "six"})
    assert (done.ending, index.asked) == ((1, "unverified"), [])
    assert "file:///srv/index, which a set-up cannot reach" in done.json["reasons"][0]


@pytest.mark.thorough
def test_a_conda_environments_programs_see_the_projects_packages(user, index):
    manifests = {"environment.yml": "dependencies:\n- python=3.12\n- pytest\n- pip:\n  - six<2\n"}
    done = verify(user, index, manifests, "--check", "cd api && python3 -V | grep 3.12 && pytest -q", "--no-guard")
    assert done.ending == (0, "pass"), done.stderr


@pytest.mark.thorough
def test_the_tests_of_a_package_that_cannot_be_built_show_a_regression_but_give_no_pass(user, index):
    build = '[build-system]\nrequires = []\nbuild-backend = "no_such_backend"\n'
    manifest, source = build + PROJECT.replace('"six"', '"six<2"'), "src/shapes.py"
    test_of_one = "\n\ndef test_square():\n    assert area(2, 2) == 4\n"
    user.commit({"pyproject.toml": manifest, source: SOURCE, "tests/test_shapes.py": TEST + test_of_one})
    mended = user.verify({source: SOURCE.replace("w + h", "w * h")})
    assert mended.ending == (1, "unverified")
    assert "no_such_backend" in mended.json["reasons"][0]
    assert mended.json["checks"][0]["fixed"] == ["tests/test_shapes.py::test_area"]
    assert user.verify({source: SOURCE.replace("w + h", "6")}).ending == (1, "fail")
