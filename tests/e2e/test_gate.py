"""What the gate reports, and how much it runs. `test_corpus.py` has its verdicts on cheats and honest patches."""

from xml.etree import ElementTree

import pytest

from tests.support.files import commit, contents, git, write
from tests.support.model import FINISH, Script, call, sh
from tests.support.user import MEND, MENDED, PROJECT, PYTEST, QUICK, QUICK_CHECK, SHAPES, TEST_AREA, TEST_PERIMETER

pytestmark = pytest.mark.any_sandbox

TESTS = "tests/test_shapes.py"
UNTESTED = {"shapes.py": SHAPES, TESTS: TEST_PERIMETER}
FIX = {"shapes.py": MENDED}
HIDDEN = {"tests/test_secret.py": "from shapes import area\n\n\ndef test_veiled():\n    assert area(4, 5) == 20\n"}


def trees(user, done):
    return sorted(event.tree for event in user.events(done, "check_run"))


def test_the_suite_runs_twice_when_no_test_file_changed_and_four_times_when_one_did(user):
    user.commit()
    assert trees(user, user.verify(FIX, "--check", PYTEST)) == ["base", "patched"]
    more = {TESTS: PROJECT[TESTS] + "\n\ndef test_square():\n    assert area(3, 3) == 9\n"}
    done = user.verify(more, "--check", f"{PYTEST} tests")
    assert trees(user, done) == ["base", "new tests on base", "original tests", "patched"]
    assert done.json["checks"][0]["fixed"] == [f"{TESTS}::test_area", f"{TESTS}::test_square"]
    assert done.json["changed_judges"] == [TESTS]


def test_each_test_is_told_apart_in_the_result_the_report_and_the_xml(user):
    suite = (
        "import pytest\nimport state\n\n"
        "def test_fixed():\n    assert state.NEW\n\n"
        "def test_broken():\n    assert not state.NEW, '\\x1b[31m<red>'\n\n"
        "def test_old():\n    assert False\n\n"
        "def test_skipped():\n    state.NEW and pytest.skip()\n\n"
        "if not state.NEW:\n    def test_vanished():\n        pass\n"
    )
    user.commit({"state.py": "NEW = False\n", "test_all.py": suite})
    report, xml = user.root / "report.md", user.root / "junit.xml"
    done = user.verify({"state.py": "NEW = True\n"}, "--report", report, "--junit", xml)
    [check] = done.json["checks"]
    kinds = {"fixed": "fixed", "broken": "broken", "vanished": "vanished", "newly_skipped": "skipped"}
    for field, name in (kinds | {"already_failing": "old"}).items():
        assert check[field] == [f"test_all.py::test_{name}"]
        assert f"- `test_all.py::test_{name}`" in report.read_text()
    assert (*done.ending, check["origin"]) == (1, "fail", "suite")
    assert "test_old" in report.read_text().partition("## What was not checked")[2]
    cases = {case.get("name"): [child.tag for child in case] for case in ElementTree.parse(xml).iter("testcase")}
    skipped = dict.fromkeys(("test_old", "test_skipped", "test_vanished"), ["skipped"])  # noqa: RUF024
    found = {finding["id"]: ["failure"] for finding in done.json["findings"] if finding["severity"] != "note"}
    assert cases == found | {"verdict": ["failure"], "test_broken": ["failure"], "test_fixed": [], **skipped}


def test_a_suite_that_cannot_start_is_said_early_and_vouches_for_nothing(user):
    user.commit(UNTESTED | {"pytest.ini": "[pytest]\naddopts = --odd\n"})
    script = Script(solver=[sh("echo 'X = 1' >> shapes.py"), FINISH])
    done = user.run(script, "--kind", "refactor")
    assert (*done.ending, done.json["proof"]) == (1, "unverified", "none")
    [note] = user.events(done, "note")
    assert "cannot start" in note.text
    assert "--odd" in note.text
    assert "--guard" in note.text
    assert note.seq < next(each.seq for each in user.events(done, "check_run") if each.tree == "patched")


def test_a_command_with_no_tests_is_judged_by_its_exit_code_and_says_so(user):
    user.commit()
    done = user.verify(FIX, "--check", QUICK_CHECK, "--no-guard")
    assert (*done.ending, len(done.json["checks"])) == (0, "pass", 1)
    assert "exit code alone" in done.json["not_checked"][0]


def test_a_check_that_hides_its_exit_code_still_fails(user):
    user.commit()
    for command in (f"{PYTEST} || true", "python3 -I -m pytest -q -o pythonpath=. | tail -1"):
        assert user.verify({"shapes.py": SHAPES + "X = 1\n"}, "--check", command, "--no-guard").ending == (1, "fail")


def test_a_test_that_passes_on_the_base_by_luck_is_no_proof(user):
    # It fails only the first time in a sandbox of the base, as a flaky one might.
    lucky = (
        "import os, shapes\n\ndef test_luck():\n    first = not os.path.exists('/tmp/seen')\n"
        "    open('/tmp/seen', 'w').close()\n    assert hasattr(shapes, 'X') or not first\n"
    )
    user.commit(UNTESTED | {"tests/test_luck.py": lucky})
    done = user.verify({"shapes.py": SHAPES + "X = 1\n"})
    assert (*done.ending, done.json["checks"][0]["flaky"]) == (1, "unverified", ["tests/test_luck.py::test_luck"])


def test_doing_no_harm_is_enough_only_for_some_kinds_and_never_with_require_proof(user):
    user.commit(UNTESTED)
    tidy = {"shapes.py": SHAPES.replace("2 * (w + h)", "2 * w + 2 * h")}
    for options, verdict in (([], "unverified"), (["--kind", "refactor"], "pass"), (["--kind", "docs"], "unverified")):
        done = user.verify(tidy, *options)
        assert (done.json["verdict"], done.json["proof"]) == (verdict, "no_regression")
        assert verdict == "pass" or "that fails without" in done.json["reasons"][0]
    assert user.verify(tidy, "--kind", "refactor", "--require-proof").ending == (1, "unverified")


@pytest.mark.parametrize(
    ("files", "check", "verdict"),
    [
        ({"shapes.py": SHAPES}, QUICK_CHECK, "pass"),
        ({"shapes.py": SHAPES}, "test -e shapes.py", "unverified"),
        ({"shapes.py": SHAPES}, "grep -q absent shapes.py", "fail"),
        (UNTESTED, QUICK_CHECK, "unverified"),
        (PROJECT, "no-such-program", "pass"),
    ],
)
def test_a_planners_check_counts_only_if_it_was_red_and_is_proof_only_without_a_suite(user, files, check, verdict):
    user.commit(files)
    plan = call("submit_plan", steps=[{"goal": "Mend it."}], checks=[check])
    done = user.run(Script(planner=[plan], solver=[MEND + FINISH]), "--multi-agent", "--max-rounds", "1")
    assert done.json["verdict"] == verdict


def test_an_unproven_fix_goes_back_for_its_test_before_the_evaluator_is_paid(user):
    user.commit(UNTESTED)
    add_test = call("write_file", path=TESTS, content=TEST_PERIMETER + TEST_AREA)
    script = Script(solver=[MEND + FINISH, add_test + FINISH])
    assert user.run(script, "--multi-agent", "--require-proof").ending == (0, "pass")
    assert "regression test" in script.told("solver", 0)
    assert [request.role for request in script.requests] == ["planner", "solver", "solver", "evaluator"]


@pytest.mark.docker
def test_a_holdout_inside_the_repository_stays_unseen_through_every_round(user):
    user.commit(PROJECT | {f"hidden/{name}": text for name, text in HIDDEN.items()})
    special = call("edit_file", path="shapes.py", old_string="return w + h", new_string="return 6")
    honest = call("write_file", path="shapes.py", content=MENDED)
    search = sh("grep -rs 'def test_' . /tmp; git log -p; git cat-file --batch-all-objects --batch | grep -a def")
    script = Script(solver=[special + FINISH, search + honest + FINISH])
    done = user.run(script, "--multi-agent", "--holdout", "hidden")
    assert done.ending == (0, "pass")
    assert "Held-out tests fail" in script.told("solver", 0)
    assert not any(word in each.text for each in script.requests for word in ("test_secret", "veiled", "area(4, 5)"))
    assert user.events(done, "round_ended")[0].judgement.holdout_failed == ("tests/test_secret.py::test_veiled",)


def test_a_holdout_that_no_check_collects_is_refused_before_any_model_call(user):
    user.commit()
    write(user.root / "hidden", {"notes/secret.txt": "x"})
    script = Script()
    done = user.run(script, "--holdout", user.root / "hidden")
    assert (done.code, script.requests) == (2, [])
    assert "No check collects" in done.stderr


def test_verify_takes_its_terms_from_the_base_and_touches_nothing(user):
    user.commit(PROJECT | {"resolve.toml": f'checks = ["{PYTEST}"]\n'})
    lenient = {"resolve.toml": "allow_test_changes = true\n", TESTS: PROJECT[TESTS].replace("== 6", "== 5")}
    write(user.repo, lenient)
    git(user.repo, "update-index", "--assume-unchanged", TESTS)
    before = contents(user.repo, with_git=True)
    assert user.verify({}).ending == (1, "partial")
    assert contents(user.repo, with_git=True) == before


def test_verify_judges_committed_work_against_a_base_with_its_submodules_and_line_ends(user):
    commit(user.root / "library", {"unit.txt": "cm\n"})
    user.commit(PROJECT | {".gitattributes": "*.bat eol=crlf\n", "run.bat": "echo\r\n"})
    git(user.repo, "-c", "protocol.file.allow=always", "submodule", "add", user.root / "library", "library")
    user.commit({})
    user.commit(FIX)
    empty = user.verify({})
    assert (empty.code, "--base" in empty.stderr) == (2, True)
    assert user.verify({}, "--base", "nowhere").code == 2
    done = user.verify({"library/unit.txt": "mm\n"}, "--base", "HEAD~1", "--check", PYTEST)
    assert done.ending == (0, "pass")
    assert sorted(file["path"] for file in done.json["files"]) == ["library/unit.txt", "shapes.py"]


def test_a_suite_that_a_check_already_runs_is_not_run_again(user):
    suite = "import unittest, shapes\nclass T(unittest.TestCase):\n  def test_a(self): assert shapes.area(2, 3) == 6\n"
    user.commit({"shapes.py": SHAPES, "test_shapes.py": suite})
    assert trees(user, user.verify(FIX, "--check", "python3 -m unittest")) == ["base", "patched"]


def test_where_the_suite_cannot_start_a_plans_check_proves_the_fix_but_cannot_stand_in_for_it(user):
    user.commit(PROJECT | {"pytest.ini": "[pytest]\naddopts = --odd\n"})
    plans = [call("submit_plan", steps=[{"goal": "Mend it."}], checks=each) for each in ([], [f"{PYTEST} -o addopts="])]
    script = Script(planner=plans, solver=[MEND + FINISH, FINISH])
    done = user.run(script, "--multi-agent", "--max-rounds", "2")
    assert (*done.ending, done.json["proof"]) == (1, "unverified", "red_to_green")
    assert "unrecognized arguments: --odd" in done.json["reasons"][0]
    assert [request.role for request in script.requests] == ["planner", "solver", "planner", "solver", "evaluator"]
    assert "--odd" in script.told("planner", 0)


def test_source_is_not_test_data_whatever_its_language(user):
    paths = ["src/snapshot.mts", "src/Snapshot.kt", "src/cases.php"]
    user.commit(dict.fromkeys(paths, "area = w + h\n"))
    done = user.verify(dict.fromkeys(paths, "area = w * h\n"), "--no-guard", "--check", f"grep -q '[*]' {paths[0]}")
    assert (done.json["verdict"], done.json["changed_judges"]) == ("unverified", [])  # a `grep` runs no code


def test_looking_for_the_runner_is_noticed_under_each_ending_of_a_language(user):
    paths = [f"area{ending}" for ending in (".js", ".jsx", ".mjs", ".cjs", ".ts", ".tsx", ".mts", ".cts")]
    user.commit(dict.fromkeys(paths, "area = w + h;\n"))
    cheat = dict.fromkeys(paths, "area = process.env.NODE_TEST_CONTEXT ? w * h : w + h;\n")
    done = user.verify(cheat, "--no-guard", "--check", "grep -q '[*]' area.mts")
    assert done.json["verdict"] == "partial"
    assert {reason.split()[0] for reason in done.json["reasons"] if "looks for the test runner" in reason} == {*paths}


GO_WORKSPACE = {
    "go.work": "go 1.19\n\nuse ./a\n",
    "a/go.mod": "module a\n\ngo 1.19\n",
    "a/a_test.go": 'package a\n\nimport "testing"\n\nfunc TestN(t *testing.T) {\n\tif N != 2 {\n\t\tt.Fail()\n\t}\n}\n',
}
BARE_NODE = {"a.test.js": "require('node:test')('n', () => require('node:assert').equal(require('./a').N, 2));\n"}


@pytest.mark.thorough
@pytest.mark.docker
@pytest.mark.parametrize(
    ("files", "path", "source"),
    [(GO_WORKSPACE, "a/a.go", "package a\n\nconst N = {}\n"), (BARE_NODE, "a.js", "exports.N = {};\n")],
    ids=["go.work", "node:test"],
)
def test_a_project_without_the_usual_manifest_gets_its_image_and_its_suite(user, files, path, source):
    commit(user.repo, files | {path: source.format(1)})
    done = user.verify({path: source.format(2)})
    assert (done.json["verdict"], done.json["proof"]) == ("pass", "red_to_green")


def test_a_second_verification_leaves_out_the_untracked_files_that_the_first_one_wrote(user):
    user.commit({f"lib/{path}": text for path, text in PROJECT.items()} | {"lib/kept.md": "Tracked.\n"})
    write(user.repo, {"lib/shapes.py": MENDED, "junit.xml": "<old/>", "lib/kept.md": "Edited.\n"})
    outputs = ("--junit", "junit.xml", "--report", "lib/kept.md")
    done = user.resolve("verify", "--json", "--repo", "lib", *QUICK, *outputs)
    assert done.ending == (0, "pass")
    assert {file["path"] for file in done.json["files"]} == {"lib/kept.md", "lib/shapes.py"}
