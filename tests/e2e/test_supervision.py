"""Approvals, rules, steering and rollback, from the command line and over HTTP."""

import json
from itertools import count
from threading import Event

import pytest

from tests.support.model import AGREE, FINISH, PLAN, Say, Script, call, sh
from tests.support.service import serving
from tests.support.user import MEND, PROJECT, QUICK, QUICK_CHECK, TASK

pytestmark = pytest.mark.any_sandbox


def resume(user, script):
    return user.resolve("runs", "resume", "--json", script=script)


def paths(result):
    return sorted(each["path"] for each in result["files"])


def test_a_denial_restores_the_files_and_an_approval_of_a_high_risk_needs_an_ack(user):
    user.commit(PROJECT | {"old.txt": "old\n", "older.txt": ""})
    steps = [sh("rm old.txt") + sh("touch after"), sh("cat old.txt") + MEND, sh("rm older.txt"), FINISH]
    with Script(solver=steps) as script:
        parked = user.resolve("--json", "--ask", "high", *QUICK, TASK, script=script)
        assert (parked.code, parked.json["status"], parked.json["reviews"][0]["risk"]) == (3, "waiting", "high")
        assert "-old\n" in user.resolve("runs", "show").stdout
        assert (resume(user, script).code, len(script.requests)) == (3, 1)
        assert user.resolve("runs", "deny", "last", "Billing reads it.", "--json").json["reviews"] == []
        assert user.resolve("runs", "approve").code == 2

        assert resume(user, script).code == 3
        assert "Billing reads it." in script.told("solver", 0)
        assert script.told("solver", 1).startswith("old\n")
        assert "--ack" in user.resolve("runs", "approve").stderr
        assert user.resolve("runs", "approve", "--ack").code == 0
        done = resume(user, script)
    assert (done.ending, paths(done.json), len(script.requests)) == ((0, "pass"), ["older.txt", "shapes.py"], 4)


def test_small_steps_add_up_and_a_server_carries_on(user):
    user.commit()
    steps = [sh("seq 30 >>data.txt"), sh("seq 30 >>data.txt"), sh("seq 30 >>data.txt") + MEND, FINISH]
    with Script(solver=steps) as script, serving(user, script=script) as api:
        run = f"/v1/runs/{(run_id := api.submit(ask='medium'))}"
        card = api.outcome(run_id)
        assert (card["status"], card["phase"], card["checkpoints"], len(script.requests)) == (
            "waiting",
            "editing",
            2,
            2,
        )
        (request,) = api.get(f"{run}/reviews").json()["reviews"]
        assert request["diff"].count("\n+") == 31
        assert api.post(f"{run}/messages", json={"text": "Mind the tests."}).status_code == 202
        assert api.post(f"{run}/reviews/{request['review']}", json={"decision": "approve"}).status_code == 200
        assert api.post(f"{run}/reviews/{request['review']}", json={"decision": "deny"}).status_code == 409
        assert api.outcome(run_id)["verdict"] == "pass"
        assert "Mind the tests." in script.told("solver", 1)
        assert api.post(f"{run}/messages", json={"text": "Too late."}).status_code == 409

        assert paths(api.post(f"{run}/rollback", json={"checkpoint": 1}).json()) == ["data.txt"]
        assert api.post(f"{run}/rollback", json={"checkpoint": 2, "resume": True}).status_code == 200
        assert api.outcome(run_id)["status"] == "waiting"


def test_steps_side_by_side_each_reach_the_end_of_their_step_before_the_run_waits(user):
    user.commit(PROJECT | {"old.txt": ""})
    goals = [{"goal": name, "files": [name], "after": []} for name in ("old.txt", "shapes.py")]

    def first(request):
        return sh("rm old.txt") if "only step 1" in request.text else sh("sleep 1; sed -i 's/w + h$/w * h/' shapes.py")

    with Script(planner=[call("submit_plan", steps=goals)], solver=[first, FINISH]) as script:
        assert user.resolve("--multi-agent", "--ask", "high", *QUICK, TASK, script=script).code == 3
        user.resolve("runs", "approve", "--ack")
        done = resume(user, script)
    assert (done.ending, paths(done.json)) == ((0, "pass"), ["old.txt", "shapes.py"])


@pytest.mark.parametrize("last_after", [[], [0, 1]])
def test_what_several_solvers_do_to_one_file_adds_up(user, last_after):
    user.commit(PROJECT | {"data.txt": "line\n" * 20})
    goals = [{"goal": name, "files": [name], "after": last_after if name == "c" else []} for name in "abc"]
    edits = {
        1: "seq 30 >>data.txt",
        2: "sed -i 's/w + h$/w * h/' shapes.py",
        3: "seq 30 | sed -i '1r /dev/stdin' data.txt",
    }

    def edit(request):
        return sh(next(command for step, command in edits.items() if f"only step {step}" in request.text))

    with Script(planner=[call("submit_plan", steps=goals)], solver=[edit, FINISH]) as script:
        parked = user.resolve("--json", "--multi-agent", "--ask", "medium", *QUICK, TASK, script=script)
        assert [each["reasons"] for each in parked.json["reviews"]] == [["data.txt: 60 lines changed."]]
        user.resolve("runs", "approve")
        assert resume(user, script).ending == (0, "pass")


def test_rules_allow_ask_and_stop(user):
    rules = [("path", "notes/", "allow"), ("command", "curl *", "ask"), ("path", "*.lock", "stop")]
    user.configure(f"rules = [{', '.join(f'{{{key} = {text!r}, action = {act!r}}}' for key, text, act in rules)}]")
    user.commit(PROJECT | {"notes/a": "a", "resolve.toml": 'rules = [{path = "*", action = "allow"}]'})
    steps = [sh("rm notes/a"), sh("touch ran; curl  x"), sh("touch ran; curl y"), MEND + sh("touch a.lock") + FINISH]
    with Script(solver=steps) as script:
        parked = user.resolve("--json", "--ask", "medium", *QUICK, TASK, script=script)
        assert "Ignoring `rules`" in parked.stderr
        assert (parked.json["reviews"][0]["command"], paths(parked.json)) == ("touch ran; curl  x", ["notes/a"])
        user.resolve("runs", "deny")
        assert paths(resume(user, script).json) == ["notes/a"]
        user.resolve("runs", "approve")
        done = resume(user, script)
    assert (done.ending, paths(done.json)) == ((3, "blocked"), ["notes/a", "ran", "shapes.py"])
    assert "a change to `*.lock`: a.lock" in done.json["reasons"][0]


def test_a_plan_is_sent_back_edited_or_refused(user):
    user.commit()
    with Script(planner=[PLAN], solver=[MEND, FINISH]) as script:
        assert user.resolve("--review-plan", *QUICK, TASK, script=script).code == 3
        user.resolve("runs", "deny", "last", "Smaller, please.")
        plan = resume(user, script).json["reviews"][0]["plan"]
        assert ("Smaller, please." in script.told("planner", 0), script.of("solver")) == (True, [])
        (mine := user.root / "plan.json").write_text(json.dumps(plan | {"steps": [{"goal": "My own way"}]}))
        user.resolve("runs", "approve", "--plan", mine)
        done = resume(user, script)
        assert (done.ending, done.json["plan"]) == ((0, "pass"), [{"goal": "My own way", "state": "done"}])
        assert "My own way" in script.of("solver")[0].text

        user.resolve("--review-plan", *QUICK, TASK, script=script)
        user.resolve("runs", "deny")
        assert resume(user, script).json["reasons"] == ["The user refused the plan."]


def test_a_message_is_heard_however_late_it_comes(user):
    user.commit()

    def saying(text, reply):
        return lambda _: user.resolve("runs", "say", "last", text) and reply

    solver = [MEND, saying("Add a.", FINISH), sh("touch a"), FINISH, sh("touch b"), FINISH]
    agree = call("submit_verdict", verdict="pass", reasons=[])
    told = iter([saying("Add b.", agree)])
    script = Script(solver=solver, evaluator=[lambda request: next(told, lambda _: agree)(request)])
    done = user.run(script, "--multi-agent", "--max-rounds", "1", *QUICK)
    assert (done.ending, paths(done.json)) == ((0, "pass"), ["a", "b", "shapes.py"])
    assert "Add a." in script.told("solver", 1)
    assert "Add b." in script.told("solver", 3)


def test_a_rollback_takes_files_and_conversation_back_and_can_be_undone(user):
    user.commit()

    def second(request):
        return FINISH if "No junk." in request.text else sh("echo junk >>more.txt")

    with Script(solver=[MEND + sh("touch junk.txt"), second, Say("Forget this.") + FINISH]) as script:
        first = user.resolve("--json", "--no-guard", "--check", QUICK_CHECK, TASK, script=script).json
        points = user.resolve("runs", "checkpoints", "--json").json["checkpoints"]
        assert [each["files"] for each in points] == [[], ["shapes.py"], ["junk.txt"], ["more.txt"], []]

        back = user.resolve("runs", "rollback", "last", points[1]["checkpoint"][:8], "--json").json
        assert (back["verdict"], paths(back), back["usage"]) == (None, ["shapes.py"], first["usage"])
        again = user.resolve("runs", "rollback", "last", "undo", "--json").json
        assert (again["verdict"], paths(again), again["exit_code"]) == ("pass", paths(first), 0)
        assert user.resolve("runs", "rollback", "last", "99").code == 2

        user.resolve("runs", "rollback", "last", "1")
        user.resolve("runs", "say", "last", "No junk.")
        done = resume(user, script)
    assert (done.ending, paths(done.json)) == ((0, "pass"), ["shapes.py"])
    assert "junk" not in user.resolve("runs", "diff").stdout
    assert "more.txt" not in script.requests[-1].text
    assert user.resolve("runs", "checkpoints").stdout.count("(rolled back)") == 3


def test_a_change_that_waits_or_was_denied_never_reaches_the_users_tree(user):
    user.commit(PROJECT | {"old.txt": "old\n"})
    assert user.run(Script(solver=[MEND + sh("rm old.txt")]), "--ask", "high", *QUICK).code == 3
    user.resolve("runs", "cancel", "last")
    assert user.resolve("apply", "last").code == 2
    assert paths(user.resolve("runs", "deny", "--json").json) == ["shapes.py"]
    assert "old.txt" not in user.resolve("runs", "diff").stdout
    assert user.resolve("apply", "last", "--json").json["files"] == ["shapes.py"]


def test_words_outlive_a_rollback_and_come_with_an_approval(user):
    user.commit(PROJECT | {"old.txt": "old\n"})
    with Script(solver=[MEND, sh("rm old.txt"), FINISH]) as script, serving(user, script=script) as api:
        run = f"/v1/runs/{(run_id := api.submit(ask='high'))}"
        api.outcome(run_id)
        api.post(f"{run}/messages", json={"text": "Be brief."})
        for checkpoint in (1, "undo", 2):
            api.post(f"{run}/rollback", json={"checkpoint": checkpoint})
        api.post(f"{run}/reviews/next", json={"decision": "approve", "ack": True, "comment": "Only that one."})
        assert api.outcome(run_id)["verdict"] == "pass"
    assert [script.requests[-1].text.count(each) for each in ("Be brief.", "Only that one.")] == [1, 1]


@pytest.mark.parametrize("first", ["pass", "blocked"])
def test_the_evaluator_judges_the_same_patch_again_after_a_late_message(user, first):
    user.commit()

    def evaluator(request):
        if "Add b." not in request.text:
            user.resolve("runs", "say", "last", "Add b.")
        return call("submit_verdict", verdict="fail" if "Add b." in request.text else first, reasons=["No b."])

    done = user.run(Script(solver=[MEND, FINISH], evaluator=[evaluator]), "--multi-agent", "--max-rounds", "1", *QUICK)
    assert done.ending == (1, "fail")


def test_the_attempt_that_wins_has_heard_the_message(user):
    user.commit()
    places, judging, heard = count(), Event(), Event()

    def solver(request):
        if not request.position:
            return MEND + FINISH if next(places) == 0 else judging.wait(60) and sh("true")
        if "w * h" in str(request.messages[2]):
            return sh("touch b") + FINISH
        heard.set()
        return call("give_up", reason="No.")

    def evaluator(_):
        if not judging.is_set():
            user.resolve("runs", "say", "last", "Add b.")
            judging.set()
        return heard.wait(60) and AGREE

    done = user.run(Script(solver=[solver], evaluator=[evaluator]), "--multi-agent", "--attempts", "2", *QUICK)
    assert (done.ending, paths(done.json)) == ((0, "pass"), ["b", "shapes.py"])
