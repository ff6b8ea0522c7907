import pytest

from resolve.gate import suites
from resolve.languages.python.runners import Pytest
from resolve.languages.runner import Suite
from tests.languages.trees import files_of


@pytest.mark.parametrize(
    ("tree", "commands"),
    [
        ({"src/a.py": "", "tests/test_a.py": ""}, ["PYTHONPATH=src python3 -m pytest -q"]),
        ({"go.mod": "", "Cargo.toml": "[workspace]"}, ["go test ./...", "cargo test --workspace"]),
        ({"package.json": '{"scripts": {"test": "jest"}}'}, ["npm test"]),
        ({"package.json": "[", "a.test.js": "require('node:test')"}, ["node --test"]),
        ({"Makefile": "check:\n\ttrue\n"}, ["make check"]),
        (
            {
                "go.work": 'use ./a // ./c\nuse (\n\t"./b c"\n\t../d\n)\n',
                "a/go.mod": "",
                "b c/go.mod": "",
                "c/go.mod": "",
            },
            ["go test ./a/... './b c/...'"],
        ),
        ({"a.py": ""}, []),
    ],
)
def test_suites_are_detected(tree, commands):
    assert [suite.command for suite in suites.detect(files_of(tree))] == commands


@pytest.mark.parametrize(
    ("changed", "is_touched"),
    [
        (["a.py"], True),
        (["a.js", "a.py"], True),
        (["a.js", "schema.sql"], True),
        (["README.md"], True),
        (["a.js"], False),
        (["a.js", "a.go", "README.md"], False),
    ],
)
def test_only_source_in_other_languages_leaves_a_suite_untouched(changed, is_touched):
    assert suites.is_touched(Suite("pytest", Pytest()), changed) == is_touched
