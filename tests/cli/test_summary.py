"""The summary that ends a run in the terminal."""

import pytest

from resolve.cli.views.summary import show_summary
from resolve.core.changes import FileChange
from resolve.core.result import Citation, Result


def test_a_warning_that_repeats_a_reason_is_shown_once(capsys):
    cause = "The set-up failed."
    warnings = (f"The project in api/ is not set up. {cause}", "A file was left out.")
    show_summary(Result(run_id="a", status="done", verdict="unverified", reasons=(cause,), warnings=warnings))
    shown = capsys.readouterr().out
    assert (shown.count(cause), "A file was left out." in shown) == (1, True)


def test_an_answer_is_shown_with_its_sources(capsys):
    good = Citation(text="a.py:1-2", path="a.py", start=1, end=2)
    bad = Citation(text="b.py:9", path="b.py", fault="b.py has 2 lines.")
    show_summary(Result(run_id="a", status="done", verdict="answered", summary="It adds.", citations=(good, bad, good)))
    sources = "Sources\n  a.py:1-2\n  b.py:9 is not a valid citation: b.py has 2 lines.\n"
    assert f"It adds.\n\n{sources}\n" in capsys.readouterr().out


@pytest.mark.parametrize(
    ("fields", "commands"),
    [
        ({}, ["runs diff a", "apply a", "continue --run a"]),
        ({"session": "s"}, ["runs diff a", "apply a", "continue --run a"]),
        ({"session": "s", "workspace": "w", "repo": "workspace:w"}, ["runs diff a", "apply a", "continue --run a"]),
        ({"applied": True}, ["runs diff a", "undo a", "continue --run a"]),
        ({"usage": {}}, ["runs diff a", "continue --run a"]),
        ({"verdict": "blocked", "resumable": True}, ["runs resume a", "runs diff a", "apply a"]),
    ],
    ids=["run", "conversation", "workspace", "applied", "verify", "out of budget"],
)
def test_every_kind_of_run_has_the_same_next_steps(capsys, fields, commands):
    change = {"files": [FileChange(path="a.py", change="modified", added=1, removed=0)], "patch": "p", "checkpoints": 1}
    passed = {"run_id": "a", "status": "done", "verdict": "pass", "repo": "/r", "usage": {"model_calls": 1}}
    show_summary(Result(**passed | change | fields))
    lines = capsys.readouterr().out.splitlines()
    assert [line.split(" resolve ")[1].split(' "')[0] for line in lines if " resolve " in line] == commands
