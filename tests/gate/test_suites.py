import pytest

from resolve.gate.suites import RepositorySuites
from tests.languages.trees import files_of

LIBRARY = '[project]\nname = "{}"\nversion = "1"\n'
TWO_PROJECTS = {
    "a/pyproject.toml": LIBRARY.format("a"),
    "a/tests/test_a.py": "open('../common/rates.txt')",
    "b/pyproject.toml": LIBRARY.format("b"),
    "b/tests/test_b.py": "",
}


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
    assert [suite.command for suite in RepositorySuites(files_of(tree)).all] == commands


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
    assert [check.folder for check in RepositorySuites(files_of(TWO_PROJECTS)).choose(changed).checks] == folders


def test_only_the_suite_of_the_starting_folder_is_run_before_there_is_a_patch():
    suites = RepositorySuites(files_of(TWO_PROJECTS))
    assert ([check.folder for check in suites.expected("b/tests")], suites.expected("")) == (["b"], [])
