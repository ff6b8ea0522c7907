"""A model writes a detector, which then answers in its place."""

import json

import pytest

from resolve.adapters.store.records import SqlRecordStore
from resolve.adapters.store.sqlite import SqliteDatabase
from tests.support.files import git
from tests.support.model import Say, Script, call, refusal, sh
from tests.support.user import containers

pytestmark = pytest.mark.any_sandbox
ASK = "What is the {}th Fibonacci number?".format
CODE = r"""
import os, re
assert os.getcwd() == "/workspace" and not os.listdir() and not os.access(".", os.W_OK)

def detect(text):
    if found := re.fullmatch(r"What is the (\d+)th Fibonacci number\?", text):
        a, b = 0, 1
        for _ in range(int(found[1])):
            a, b = b, a + b
        print("noise")
        return str(a)
"""
EXAMPLES = [{"text": ASK(n), "answer": answer} for n, answer in ((5, "5"), (6, "8"), (7, "13"))]


def writing(code=CODE):
    return call("submit_detector", name="fibonacci", keywords=["Fibonacci"], code=code, examples=EXAMPLES)


def ask(user, task, *options, other=None, first=()):
    script = Script(solver=[*first, Say("It is 6,765.")], other=[other or Say("NONE")])
    done = user.run(script, *options, task=task)
    assert done.ending == (0, "answered"), done.stderr
    return done, done.json["usage"]["model_calls"]


def kept(user):
    return user.resolve("codegen", "list", "--json").json["detectors"]


def test_the_next_such_question_costs_no_call(user):
    user.commit()
    first, calls = ask(user, ASK(20), other=writing())
    assert calls == 2
    assert [(each["name"], each["run_id"]) for each in kept(user)] == [("fibonacci", first.json["run_id"])]
    for form in ("markdown", "atif"):
        assert "6,765" in user.resolve("runs", "export", "--format", form).stdout

    second, calls = ask(user, ASK(30))
    assert (second.json["summary"], calls) == ("832040", 0)
    assert "fibonacci" in second.json["reasons"][0]
    assert not containers(second.json["run_id"])

    assert "no detector 'other'" in user.resolve("codegen", "delete", "fibonacci", "other").stderr
    assert user.resolve("codegen", "delete", "--json", "fibonacci").json == {"removed": ["fibonacci"]}


def calls_in_a_clone_and_in_another_project(user):
    for name in ("clone", "other"):
        git(user.root, "clone", user.repo, name)
    git(user.root / "other", "remote", "set-url", "origin", "https://forge.example/other/app")
    return [ask(user, ASK(30), "--max-steps", "1", "--repo", user.root / name)[1] for name in ("clone", "other")]


def test_a_detector_answers_only_in_its_own_project(user):
    user.commit()
    ask(user, ASK(20), other=writing())
    assert calls_in_a_clone_and_in_another_project(user) == [0, 1]


def test_one_that_was_stored_without_a_project_answers_only_where_its_run_was(user):
    user.commit()
    run_id = ask(user, ASK(20))[0].json["run_id"]
    record = {"name": "old", "keywords": ["fibonacci"], "code": CODE, "examples": EXAMPLES, "question": ASK(20)}
    record_store = SqlRecordStore(SqliteDatabase(user.home / "resolve.db"))
    record_store.put("detector", "old", json.dumps(record | {"run_id": run_id, "created": 0}), 0)
    assert calls_in_a_clone_and_in_another_project(user) == [0, 1]

    record_store.put(
        "detector",
        "old",
        json.dumps(record | {"run_id": "removed", "created": 0}),
        record_store.get("detector", "old").version,
    )
    assert ask(user, ASK(30), "--max-steps", "1")[1] == 1
    assert [(detector["name"], detector["project"]) for detector in kept(user)] == [("old", None)]


def test_nothing_is_kept_or_changed_when_writing_one_fails_or_is_not_due(user):
    user.commit()
    greedy, _ = ask(user, ASK(20), other=writing(CODE.replace("fullmatch", "search")))
    assert "fibonacci is not kept: it takes the task" in greedy.stderr
    assert "No detector was written" in ask(user, ASK(20), other=refusal(500, "down", "Down."))[0].stderr
    assert ask(user, ASK(20), "--max-steps", "1", other=writing())[1] == 1
    assert ask(user, ASK(20), other=writing(), first=[sh("ls")])[1] == 2
    assert kept(user) == []


def test_a_broken_one_is_named_and_a_coding_task_never_meets_it(user):
    user.commit()
    assert kept(user) == []
    record_store = SqlRecordStore(SqliteDatabase(user.home / "resolve.db"))
    record = {"keywords": ["fibonacci"], "examples": EXAMPLES, "question": "", "run_id": "0", "created": 0}
    record["project"] = {"place": str(user.repo.resolve())}
    record_store.put("detector", "raising", json.dumps(record | {"name": "raising", "code": "1 / 0"}), 0)
    record_store.put("detector", "garbled", "{", 0)

    said = ask(user, ASK(20))[0].stderr
    assert "raising is broken: it failed with ZeroDivisionError" in said
    assert "garbled is broken" in said
    coding = user.run(Script(solver=[Say("It is 6,765.")]), "--max-rounds", "1", task="Fix the 20th Fibonacci number.")
    assert (coding.ending, coding.json["usage"]["model_calls"]) == ((1, "unverified"), 1)
    assert "detector" not in coding.stderr
    assert user.resolve("codegen", "clear", "--json").json == {"removed": ["garbled", "raising"]}
