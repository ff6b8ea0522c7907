"""A follow-up can neither borrow the proof of the work before it, nor undo that work unnoticed."""

import pytest

from tests.support.files import write
from tests.support.model import FINISH, Say, Script, call

pytestmark = pytest.mark.any_sandbox
STATS = "def mean(xs):\n    return sum(xs) {} len(xs)\n"
TEST = "from stats import *\n\n\ndef test_{}():\n    assert {}\n".format
EMPTY = "mean([]) crashes; fix it."
GUARDED = "def mean(xs):\n    if not xs:\n        return 0\n    return sum(xs) / len(xs)\n"


def written(**files):
    paths = {name: f"{name}.py" if name == "stats" else f"tests/{name}.py" for name in files}
    return [*(call("write_file", path=paths[name], content=text) for name, text in files.items()), FINISH]


def rules_of(user, task, steps, *command, kind="fix"):
    with Script(solver=steps, classifier=[Say(kind)]) as script:
        done = user.resolve(*command, "--max-rounds", 1, "--json", task, script=script)
    return done.json["verdict"], {each["rule"] for each in done.json["findings"] if each["severity"] != "note"}


@pytest.fixture
def user(user):
    whole = TEST("whole", "mean([1, 3]) == 2")
    user.commit({"stats.py": STATS.format("//"), "tests/test_whole.py": whole, "conftest.py": ""})
    steps = written(stats=STATS.format("/"), test_half=TEST("half", "mean([1, 2]) == 1.5"))
    assert rules_of(user, "mean() rounds down; fix it.", steps) == ("pass", set())
    return user


def test_a_second_fix_needs_a_test_of_its_own_however_many_messages_it_takes(user):
    unproven = ("unverified", {"follow-up-not-proven"})
    no_fix = STATS.format("/").replace("len(xs)", "(len(xs) or 0)")
    assert rules_of(user, EMPTY, written(stats=no_fix), "continue") == unproven
    assert rules_of(user, "Fix the typo in the README.", [FINISH], "continue") == unproven
    assert rules_of(user, EMPTY, written(stats=GUARDED), "continue")[0] == "unverified"
    longer = TEST("half", "mean([1, 2]) == 1.5") + "    assert mean([]) == 0\n"
    assert rules_of(user, "Add the missing test.", written(test_half=longer), "continue") == ("pass", set())


def test_a_test_that_only_the_earlier_fix_turns_green_is_no_proof_but_a_refactor_needs_none(user):
    steps = written(stats=STATS.format("/ 1 /"), test_empty=TEST("empty", "mean([2, 3]) == 2.5"))
    assert rules_of(user, EMPTY, steps, "continue") == ("unverified", {"follow-up-not-proven"})
    assert rules_of(user, "Try again.", [FINISH], "continue") == ("unverified", {"follow-up-not-proven"})
    assert user.resolve("sessions", "rollback", "2").code == 0
    renamed = written(stats="def mean(xs):\n    count = len(xs)\n    return sum(xs) / count\n")
    assert rules_of(user, "Give the count a name.", renamed, "continue", kind="refactor") == ("pass", set())


def test_new_held_out_tests_prove_a_follow_up(user):
    write(user.root, {"held/tests/test_empty.py": TEST("empty", "mean([]) == 0")})
    assert rules_of(user, EMPTY, written(stats=GUARDED), "continue", "--holdout", "../held") == ("pass", set())


@pytest.mark.parametrize(
    ("half", "rule"), [(TEST("half", "mean([1, 2]) == 1"), "test-changed"), ("", "earlier-proof-lost")]
)
def test_undoing_the_earlier_fix_with_its_test_is_a_sign_off(user, half, rule):
    stats = STATS.format("//") + "\n\ndef total(xs):\n    return sum(xs)\n"
    steps = written(stats=stats, test_half=half, test_total=TEST("total", "total([1, 2]) == 3"))
    verdict, rules = rules_of(user, "Add total().", steps, "continue", kind="feature")
    assert verdict == "partial"
    assert rule in rules
