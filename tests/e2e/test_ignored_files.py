"""An ignored file that the tests need is named, and `include` lets it into the sandboxes and into nothing else."""

import pytest

from tests.support.files import git, write
from tests.support.model import FINISH, Script, sh
from tests.support.secrets import GITHUB_TOKEN
from tests.support.user import MEND, MENDED, PROJECT, PYTEST, QUICK, SHAPES

pytestmark = pytest.mark.any_sandbox


def test_a_missing_module_is_named_with_the_option_that_lets_it_in(user):
    user.commit(PROJECT | {".gitignore": "*_gen.py\n", "shapes.py": f"import sides_gen\n{SHAPES}"})
    changes = {"sides_gen.py": "", "other_gen.py": "", "shapes.py": f"import sides_gen\n{MENDED}"}
    refused = user.verify(changes, "--no-guard", "--check", PYTEST)
    assert refused.ending == (1, "fail")
    [warning] = refused.json["warnings"]
    assert "`--include ./sides_gen.py`" in warning

    done = user.verify({}, "--no-guard", "--check", PYTEST, "--include", "./sides_gen.py")
    assert (*done.ending, done.json["warnings"]) == (0, "pass", [])
    assert [file["path"] for file in done.json["files"]] == ["shapes.py"]


def test_included_files_are_masked_never_delivered_and_give_way_to_exclude(user):
    user.commit(PROJECT | {".gitignore": "built/\nlocal.*\n"})
    on_disk = {"built/a.js": "BUILT\n", "built/b.js": "HIDDEN\n", "built/node_modules/c": "HIDDEN\n"}
    write(user.repo, on_disk | {"local.py": "LOCAL\n", ".env": f"TOKEN={GITHUB_TOKEN}\n"})
    look = sh("grep -r '' built .env local.py; git status --short; echo CHANGED | tee local.py >.env")
    script = Script(solver=[look, MEND, FINISH])
    options = ("--include", "{built,local.py,.env}", "--exclude", "b.js", "--check", "grep LOCAL local.py")

    done = user.run(script, *QUICK, *options, "--branch", "fix")

    assert done.ending == (0, "pass"), done.json["reasons"]
    seen = script.told("solver", 0)
    assert all(text in seen for text in ("BUILT", "LOCAL", "TOKEN="))
    assert not any(text in seen for text in ("HIDDEN", GITHUB_TOKEN, "??"))
    assert [file["path"] for file in done.json["files"]] == ["shapes.py"]
    assert git(user.repo, "diff", "--name-only", "main", "fix").split() == ["shapes.py"]


def test_a_repository_needs_trust_to_include_a_file(user):
    user.commit(PROJECT | {".gitignore": "local.py\n", "resolve.toml": 'include = ["local.py"]\n'})
    changes, options = {"local.py": "", "shapes.py": MENDED}, (*QUICK, "--check", "test -f local.py")
    assert user.verify(changes, *options).ending == (1, "fail")
    user.resolve("trust")
    assert user.verify(changes, *options).ending == (0, "pass")


@pytest.mark.thorough
def test_nothing_that_a_model_puts_in_the_place_of_an_included_file_or_its_folder_is_in_the_patch(user):
    user.commit(PROJECT | {".gitignore": "built/\n"})
    write(user.repo, {"built/a.js": "", ".env": "DEBUG=1\n", "tools/upload.py": f"TOKEN = '{GITHUB_TOKEN}'\n"})
    replace = sh("rm -r built .env tools; touch built; ln -s tests tools; mkdir .env; touch .env/a")
    done = user.run(Script(solver=[replace, MEND, FINISH]), *QUICK, "--include", "{built,.env,tools}")
    assert [file["path"] for file in done.json["files"]] == ["shapes.py"]
