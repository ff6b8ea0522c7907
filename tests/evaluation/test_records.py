"""Reading a file of tasks."""

import json
from pathlib import Path

import pytest

from resolve.core.errors import UsageError
from resolve.evaluation.tasks import read_tasks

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
