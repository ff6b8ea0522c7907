"""Briefs, steps side by side, attempts and the replan."""

import itertools
import threading

import pytest

from tests.support.model import AGREE, FINISH, PLAN, Script, call, sh
from tests.support.user import MEND, MENDED, PROJECT, PYTEST, QUICK_CHECK, containers

pytestmark = pytest.mark.any_sandbox

QUICKLY = ("--multi-agent", "--no-guard", "--check", QUICK_CHECK)


def plan(*steps, **more):
    return call("submit_plan", steps=[{"goal": f"Goal {n}.", **step} for n, step in enumerate(steps, 1)], **more)


def test_each_role_starts_with_what_the_last_one_knew(user):
    huge = "".join(f"def function_{n}():\n    return {'1 + ' * 40}{n}\n" for n in range(400))
    user.commit(PROJECT | {"huge.py": huge})
    script = Script(planner=[plan({"files": ["./shapes.py", "huge.py", "new.py"]})], solver=[MEND + FINISH])
    assert user.run(script, "--multi-agent").ending == (0, "pass")
    planner, solver, evaluator = (request.text for request in script.requests)
    assert "huge.py\nshapes.py\ntests/test_shapes.py" in planner
    assert f"Must get no worse: {PYTEST}" in planner
    assert "return w + h" in solver
    assert "function_50 101, function_51 103" in solver
    assert "1 + 50" not in solver
    assert "+    return w * h" in evaluator
    assert "tests/test_shapes.py::test_area" in evaluator


@pytest.mark.docker
def test_independent_steps_run_side_by_side_and_a_later_one_sees_both(user):
    user.commit()
    both = threading.Barrier(2, timeout=60)

    def work(request):
        if "Do only step 3" in request.text:
            return sh("cat a.txt b.txt > c.txt") + MEND + FINISH
        both.wait()
        name = "a" if "Do only step 1" in request.text else "b"
        return sh(f"ls *.txt > /tmp/seen; cat /tmp/seen > {name}.txt; echo {name} >> {name}.txt") + FINISH

    steps = plan({"files": ["a.txt"], "after": []}, {"files": ["b.txt"], "after": []}, {"after": [0, 1]})
    done = user.run(Script(planner=[steps], solver=[work]), *QUICKLY)
    assert done.ending == (0, "pass")
    assert (user.patched(done) / "c.txt").read_text() == "a\nb\n"


def test_a_conflict_goes_to_a_solver_and_its_markers_never_pass(user):
    user.commit(PROJECT | {"notes.txt": "one\n", "far.txt": "top\n1\n2\n3\n4\nend\n"})

    def work(request):
        if request.position:
            return call("write_file", path="notes.txt", content="both\n") + FINISH
        if "conflict in notes.txt." in request.text:
            return MEND + FINISH
        word, place = ("left", "top") if "Do only step 1" in request.text else ("right", "end")
        return sh(f"echo {word} > notes.txt; sed -i s/{place}/{word}/ far.txt") + FINISH

    script = Script(planner=[plan({"files": ["a"], "after": []}, {"files": ["b"], "after": []})], solver=[work])
    done = user.run(script, *QUICKLY)
    assert done.ending == (0, "pass")
    assert "left\n=======\nright" in script.of("solver")[2].text
    assert "conflict markers" in script.told("solver", 0)
    assert (user.patched(done) / "far.txt").read_text() == "left\n1\n2\n3\n4\nright\n"


@pytest.mark.docker
def test_the_first_attempt_that_passes_stops_the_rest(user):
    user.commit()
    replies = iter([sh("sleep 600", timeout=3600), sh("echo '# no' >> shapes.py") + FINISH, MEND + FINISH])
    script = Script(solver=[lambda _: next(replies)])
    done = user.run(script, *QUICKLY, "--attempts", "3")
    assert (*done.ending, len(script.of("evaluator"))) == (0, "pass", 1)
    assert (user.patched(done) / "shapes.py").read_text() == MENDED
    assert containers(done.json["run_id"]) == []


def test_the_evaluator_ranks_attempts_and_only_the_best_goes_on(user):
    user.commit()
    marks = iter(["bad", "half", "bad too"])

    def review(request):
        verdict = "pass" if "+# whole" in request.text else "partial" if "+# half" in request.text else "fail"
        return call("submit_verdict", verdict=verdict, reasons=[f"It is {verdict}."])

    first = lambda _: MEND + sh(f"echo '# {next(marks)}' >> shapes.py") + FINISH  # noqa: E731
    script = Script(solver=[first, sh("echo '# whole' >> shapes.py") + FINISH], evaluator=[review])
    done = user.run(script, *QUICKLY, "--attempts", "3")
    assert (*done.ending, len(script.of("solver"))) == (0, "pass", 4)
    assert (user.patched(done) / "shapes.py").read_text() == MENDED + "# half\n# whole\n"


def test_attempts_share_one_budget(user):
    user.commit()
    numbers = itertools.count()
    script = Script(solver=[lambda _: sh(f"echo {next(numbers)}")])
    assert user.run(script, "--no-guard", "--attempts", "3", "--max-steps", "7").ending == (3, "blocked")
    assert len(script.requests) == 7


def test_stalled_rounds_get_one_new_plan_which_cannot_change_the_kind(user):
    user.commit()
    second = call("submit_plan", steps=[{"goal": "Multiply instead."}], kind="refactor")
    script = Script(planner=[PLAN, second], solver=[sh("echo '# x' >> shapes.py") + FINISH, FINISH, MEND + FINISH])
    done = user.run(script, *QUICKLY, "--max-rounds", "9")
    assert (*done.ending, done.json["kind"]) == (0, "pass", "fix")
    assert "+# x" in script.told("planner", 0)
    assert "Multiply instead." in script.told("solver", 1)


def test_a_plan_out_of_order_and_a_veto_without_grounds_go_back(user):
    user.commit()
    bare = call("submit_verdict", verdict="fail", reasons=[])
    script = Script(planner=[plan({"after": [1]}, {}), PLAN], solver=[MEND + FINISH], evaluator=[bare, AGREE])
    assert user.run(script, *QUICKLY).ending == (0, "pass")
    assert "only earlier steps" in script.told("planner", 0)
    assert "a veto needs evidence" in script.told("evaluator", 0)
