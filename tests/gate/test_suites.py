import pytest

from resolve.gate.suites import RepositorySuites
from resolve.projects.reading import read_repository
from tests.languages.trees import files_of

LIBRARY = '[project]\nname = "{}"\nversion = "1"\n'
TWO_PROJECTS = {
    "a/pyproject.toml": LIBRARY.format("a"),
    "a/tests/test_a.py": "open('../common/rates.txt')",
    "b/pyproject.toml": LIBRARY.format("b"),
    "b/tests/test_b.py": "",
}


def suites_in(tree):
    files = files_of(tree)
    return RepositorySuites(files, read_repository(files))


@pytest.mark.parametrize(
    ("tree", "commands"),
    [
        ({"src/a.py": "", "tests/test_a.py": ""}, ["PYTHONPATH=src python3 -m pytest -q"]),
        ({"go.mod": "", "a.go": "", "Cargo.toml": "[workspace]"}, ["go test ./...", "cargo test --workspace"]),
        ({"package.json": '{"scripts": {"test": "jest"}}'}, ["npm test"]),
        ({"package.json": "[", "a.test.js": "require('node:test')"}, ["node --test"]),
        ({"Makefile": "check:\n\ttrue\n"}, ["make check"]),
        ({"a.py": ""}, []),
    ],
)
def test_suites_are_detected(tree, commands):
    assert [suite.command for suite in suites_in(tree).all] == commands


@pytest.mark.parametrize(
    ("changed", "folders"),
    [
        (["b/b.py"], ["b"]),
        (["b/b.py", "CHANGELOG.md", "notes/plan.md"], ["b"]),
        (["b/b.py", "common/rates.txt"], ["a", "b"]),
        (["README.md"], ["a", "b"]),
    ],
)
def test_documents_beside_a_change_choose_no_suite_unless_code_names_them(changed, folders):
    assert [check.folder for check in suites_in(TWO_PROJECTS).choose(changed).checks] == folders


def test_only_the_suite_of_the_starting_folder_is_run_before_there_is_a_patch():
    suites = suites_in(TWO_PROJECTS)
    assert ([check.folder for check in suites.expected("b/tests")], suites.expected("")) == (["b"], [])


@pytest.mark.parametrize(
    ("other", "changed", "is_run"),
    [
        ({"b/tests/test_b.py": "sys.path.insert(0, '../a')"}, "a/prices.py", True),
        ({"b/tests/test_b.py": "from prices.vat import rate"}, "a/src/prices/vat.py", True),
        ({"b/tests/test_b.py": "import prices"}, "prices.py", True),
        ({"b/b.py": "open(os.path.join(DATA, 'schema.json'))"}, "a/api/schema.json", True),
        ({"b/tests/test_b.py": "# Checks a list of prices."}, "a/prices.py", False),
        ({"b/tests/test_b.py": "import prices_v2"}, "a/prices.py", False),
    ],
)
def test_a_project_that_refers_to_the_changed_code_is_run_but_need_not_work(other, changed, is_run):
    top = {"pyproject.toml": LIBRARY.format("top")}
    choice = suites_in(TWO_PROJECTS | top | other).choose([changed])
    assert ("b" in [check.folder for check in choice.checks]) == is_run
    assert "b" not in [project.root for project in choice.touched]


def test_a_project_that_is_a_folder_of_tests_is_run_for_any_change():
    tree = TWO_PROJECTS | {"e2e/requirements.txt": "pytest\n", "e2e/test_all.py": ""}
    assert [check.folder for check in suites_in(tree).choose(["b/b.py"]).checks] == ["b", "e2e"]


@pytest.mark.parametrize(
    ("root", "is_owed"),
    [("apps/mail-templates", True), ("examples/shop", True), ("fixtures/shop", False), ("{{name}}", False)],
)
def test_a_change_to_a_left_out_project_with_tests_of_its_own_is_not_covered(root, is_owed):
    tree = TWO_PROJECTS | {f"{root}/pyproject.toml": LIBRARY.format("c"), f"{root}/tests/test_c.py": ""}
    suites = suites_in(tree)
    assert suites.choose([f"{root}/c.py"]).unread == [root] * is_owed
    assert suites.choose(["b/b.py", f"{root}/README.md"]).unread == []
