"""Reading tasks, deciding what is solved, and keeping count."""

import json
from pathlib import Path

import pytest

from resolve.core.errors import UsageError
from resolve.core.options import Options
from resolve.core.output import Output
from resolve.core.report import Report
from resolve.core.result import Spend
from resolve.evaluation.grading import Sitting, fault
from resolve.evaluation.results_folder import ResultsFolder
from resolve.evaluation.scores import score
from resolve.evaluation.task import Task
from resolve.evaluation.task_file import read_tasks
from resolve.evaluation.trial import EvalTrial, Inputs

OWN = {"id": 1, "repo": "a\\repo", "statement": "Café\u2028adds", "hidden_tests": "a/hidden", "test_command": "make"}
SWE = {"instance_id": "a__b-1", "repo": "a/b", "base_commit": "c", "problem_statement": "s", "test_patch": "p"}
LINE = json.dumps(OWN, ensure_ascii=False)


def read(folder, content):
    (folder / "tasks").write_bytes(content if isinstance(content, bytes) else content.encode())
    return read_tasks(folder / "tasks", Path("/clones"))


@pytest.mark.parametrize(
    "content",
    [LINE, f"\ufeff\r\n{LINE}\r\n\r\n", LINE.encode("utf-16"), json.dumps([OWN | {"image": None}], indent=2)],
)
def test_a_task_is_the_same_however_its_file_was_saved(tmp_path, content):
    (task,) = read(tmp_path, content)
    assert (task.id, task.statement, task.repos) == ("1", OWN["statement"], (tmp_path / "a/repo",))
    assert task == read(tmp_path, LINE)[0]


@pytest.mark.parametrize("written", [list, json.dumps])
def test_the_lists_of_swe_bench_may_be_json_in_a_string(tmp_path, written):
    lists = {"FAIL_TO_PASS": written(["a b.py::test"]), "PASS_TO_PASS": written([]), "hints_text": "x" * (2 << 20)}
    (task,) = read(tmp_path, json.dumps(SWE | lists))
    assert (task.fail_to_pass, task.pass_to_pass) == (("a b.py::test",), ())
    assert task.test_command == "python3 -m pytest 'a b.py'"


@pytest.mark.parametrize(
    ("content", "words"),
    [
        (f"{LINE}\n\n{LINE[:-9]}", "line 3: not valid JSON"),
        (f"{LINE}\n{LINE}", "line 2: the id '1' is taken by line 1"),
        (f"[\n{LINE},\n3]", "line 3: this is not an object"),
        (f"[\n{LINE}", "never closed"),
        (json.dumps(OWN | {"check": "x"}), "line 1: unknown key `check`. Did you mean `checks`?"),
        (json.dumps(SWE | {"FAIL_TO_PASS": "['a']"}), "line 1: `FAIL_TO_PASS` is wrong"),
        ("[]", "holds no task"),
        (b"PAR1\0\1\2\0\0\xff", "is not text"),
    ],
)
def test_a_bad_file_is_refused_with_its_line(tmp_path, content, words):
    with pytest.raises(UsageError) as refusal:
        read(tmp_path, content)
    assert str(refusal.value).startswith(str(tmp_path / "tasks"))
    assert words in str(refusal.value)


def task(**more):
    return Task("t", "f", "statement", "command", (), **more)


def sitting(tests, exit_code=0, **more):
    return Sitting(Output(exit_code, b""), Report(runners=("pytest",) * bool(tests), tests=tests, **more))


BEFORE = {"t.py::new": "failed", "t.py::old[1]": "passed", "t.py::broken": "failed"}
AFTER = BEFORE | {"t.py::new": "passed"}
LISTED = task(fail_to_pass=("t.py::new",))


@pytest.mark.parametrize(
    ("given", "after", "is_solved"),
    [
        (LISTED, sitting(AFTER, 1), True),
        (task(), sitting(AFTER), False),
        (task(already_failing=("t.py::broken",)), sitting(AFTER), True),
        (task(already_failing=("t.py::broken",)), sitting(BEFORE | {"t.py::new": "skipped"}), False),
        (LISTED, sitting(AFTER | {"t.py::old[1]": "failed"}), False),
        (LISTED, sitting(AFTER | {"t.py::old[1]": "skipped"}), False),
        (LISTED, sitting({"t.py::new": "passed"}), False),
        (LISTED, sitting({"t.py::new": "passed", "t.py::old[2]": "passed", "t.py::broken": "failed"}), True),
        (LISTED, sitting(AFTER | {"added.py": "unloadable"}), True),
        (LISTED, sitting(AFTER, tampering=("a canary passed",)), False),
        (LISTED, sitting(AFTER, unfinished=True), False),
        (LISTED, sitting(AFTER, None), False),
        (task(), sitting({}, 0), False),
        (task(fail_to_pass=("new",), pass_to_pass=()), sitting(AFTER | {"t.py::old[1]": "failed"}), True),
        (task(fail_to_pass=("new",), pass_to_pass=("t.py::gone",)), sitting(AFTER), False),
    ],
)
def test_what_counts_as_solved(given, after, is_solved):
    assert (fault(given, sitting(BEFORE, 1), after, added={"added.py"}) is None) == is_solved


@pytest.mark.parametrize(
    ("name", "test"),
    [
        ("t.py::test[a", "t.py::test[a b]"),
        ("test_x (pkg.mod.Case)", "pkg.mod::Case::test_x"),
        ("test_x (pkg.mod.Case.test_x)", "pkg/mod.py::Case::test_x"),
        ("TestX/case", "example.org/pkg::TestX/case"),
    ],
)
def test_the_names_of_swe_bench_find_their_tests(name, test):
    given = task(fail_to_pass=(name,), pass_to_pass=())
    assert fault(given, sitting({test: "failed"}), sitting({test: "passed"})) is None


def trial(status="solved", cost=None):
    return EvalTrial(task="t", configuration="one-agent", fingerprint="f", status=status, usage=Spend(cost_usd=cost))


@pytest.mark.parametrize(("costs", "total"), [([], None), ([None], None), ([1.5, None], None), ([1.5, 2], 3.5)])
def test_a_cost_is_known_only_if_every_run_has_one(costs, total):
    assert score("one-agent", [trial(cost=cost) for cost in costs], 2, "").usage.cost_usd == total


def ledger_in(folder, **inputs):
    return ResultsFolder(folder, [task()], [Options()], lambda _: Inputs(**inputs), {})


@pytest.mark.parametrize(("image", "status"), [("one", "solved"), (None, "solved"), ("two", "ungraded")])
def test_a_score_outlives_its_image_but_not_a_change_to_it(tmp_path, image, status):
    with (results_folder := ledger_in(tmp_path)).opened():
        results_folder.add(trial().model_copy(update={"inputs": Inputs(image="one")}))
    with (results_folder := ledger_in(tmp_path, image=image)).opened():
        assert results_folder.trial(task(), Options()).status == status


def test_a_line_that_a_crash_cut_short_costs_no_other(tmp_path):
    (tmp_path / "results.jsonl").write_text(trial("error").model_dump_json() + '\n{"task": "t", "conf')
    with (results_folder := ledger_in(tmp_path)).opened():
        assert results_folder.missing(task())
        results_folder.add(trial())
    with (results_folder := ledger_in(tmp_path)).opened():
        assert not results_folder.missing(task())


def test_a_folder_of_other_files_is_left_alone(tmp_path):
    (tmp_path / "settings.json").write_text("mine")
    with pytest.raises(UsageError, match="holds other files"), ledger_in(tmp_path).opened():
        pass
    assert [path.read_text() for path in tmp_path.iterdir()] == ["mine"]
