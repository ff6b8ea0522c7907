"""Runs that continue by themselves, and schedules on a real server."""

import pytest

from tests.support.model import FINISH, Script, call, refusal, sh
from tests.support.service import JOB, serving
from tests.support.user import MEND, PYTEST, QUICK, TASK, eventually

pytestmark = pytest.mark.any_sandbox

THREE = ["--no-guard", "--max-rounds", "1", *(word for name in "abc" for word in ("--check", f"test -f {name}"))]


def decisions(user, done):
    return [(each.decision, each.by) for each in user.events(done, "continuation")]


def test_a_run_continues_while_it_gains_and_stops_when_it_does_not(user):
    user.commit()
    user.configure('continue_prompt = "Onwards."')
    script = Script(solver=[step for name in "abc" for step in (sh(f"touch {name}"), FINISH)])
    done = user.run(script, *THREE, "--auto-continue", "5")
    assert (done.ending, decisions(user, done)) == ((0, "pass"), [("continue", "rule")] * 2)
    assert script.told("solver", 1).endswith("Onwards.")

    idle = Script(solver=[sh("touch a"), FINISH, sh("touch x"), FINISH])
    done = user.run(idle, *THREE, "--auto-continue", "5")
    assert (done.ending, [each[0] for each in decisions(user, done)]) == ((1, "fail"), ["continue", "stop"])


@pytest.mark.parametrize(
    ("setting", "flags", "ending", "reason"),
    [
        ('continue_if_passes = "test -f c"', [], (1, "fail"), "only while `test -f c` passes"),
        ('continue_if_fails = "test -f c"', ["--auto-continue", "1"], (1, "fail"), "had its 1 continuation"),
        ("", ["--max-steps", "3"], (3, "blocked"), "Failures fell from 3 to 2"),
    ],
)
def test_conditions_the_count_and_the_one_budget_end_it(user, setting, flags, ending, reason):
    user.commit()
    user.configure(f"auto_continue = 5\n{setting}")
    done = user.run(Script(solver=[step for name in "abc" for step in (sh(f"touch {name}"), FINISH)]), *THREE, *flags)
    assert (done.ending, reason in user.events(done, "continuation")[-1].reason) == (ending, True)


def test_a_judge_may_pause_for_a_person_and_cannot_go_on_for_ever_without_progress(user):
    user.commit()
    user.configure('[prices."openai/scripted"]\ninput = 1\noutput = 1')
    steps = [step for name in "axyz" for step in (sh(f"touch {name}"), FINISH)]

    def judge(request):
        return call("submit_decision", decision="continue" if "No progress" in request.text else "pause", reason="Hm.")

    with Script(solver=steps, other=[judge]) as script:
        parked = user.resolve("--json", *THREE, "--auto-continue", "9", "--judge", TASK, script=script)
        assert (parked.code, parked.json["reviews"][0]["reasons"]) == (3, ["The judge pauses the run: Hm."])
        user.resolve("runs", "approve")
        done = user.resolve("runs", "resume", "--json", script=script)
    assert decisions(user, done) == [("pause", "judge"), ("continue", "judge"), ("stop", "rule")]
    assert [bool(each.cost_usd) for each in user.events(done, "continuation")] == [True, True, False]


def test_an_outage_is_waited_out_and_a_refused_key_is_not(user):
    user.commit()
    user.configure('auto_retries = 1\nretry_wait = 0\nrecover_prompt = "Back again."')
    busy = refusal(503, "overloaded", "Busy", **{"retry-after-ms": "1"})
    done = user.run(Script(solver=[lambda request: MEND + FINISH if "Back again." in request.text else busy]), *QUICK)
    assert (done.ending, decisions(user, done)) == ((0, "pass"), [("continue", "rule")])
    script = Script(solver=[refusal(401, "invalid_api_key", "No")])
    assert (user.run(script, *QUICK).code, len(script.requests)) == (4, 1)


def test_a_server_fires_schedules_and_their_gates_decide(user):
    user.commit()
    assert user.resolve("schedules", "add", "shut", "--cron", "* * * * * *", "--gate", "test -f absent", TASK).code == 0
    with Script(solver=[MEND, FINISH]) as script, serving(user, script=script) as api:

        def firings(name, key="history"):
            return api.get(f"/v1/schedules/{name}/history").json()[key]

        new = {"name": "open", "cron": "* * * * * *", "gate": "test -f shapes.py", "needs_approval": True, "run": JOB}
        assert api.post("/v1/schedules", json=new | {"run": JOB | {"repo": "/"}}).status_code == 403
        assert api.post("/v1/schedules", json=new).status_code == 201
        refused = eventually(lambda: [each for each in firings("shut") if each["run_id"]])[0]
        assert api.post("/v1/schedules/shut/disable").json()["next_run"] is None
        assert (refused["status"], refused["reason"]) == ("skipped", "The gate `test -f absent` exited with 1.")
        assert "was skipped. The gate `test -f absent`" in user.resolve("runs", "show", refused["run_id"]).stdout

        run_id = eventually(lambda: firings("open", "under_way"))[0]["run_id"]
        assert (api.outcome(run_id)["status"], script.requests) == ("waiting", [])
        eventually(lambda: firings("open"))
        api.post("/v1/schedules/open/disable")
        api.post(f"/v1/runs/{run_id}/reviews/next", json={"decision": "approve"})
        assert api.outcome(run_id)["verdict"] == "pass"
    history = user.resolve("schedules", "history", "open", "--limit", "999", "--json").json["history"]
    assert [each["status"] for each in history] == ["skipped"] * (len(history) - 1) + ["success"]
    cleaned = user.resolve("clean", "--older-than", "0s", "--json").json
    assert any(each.endswith(refused["run_id"]) for each in cleaned["folders"])
    assert "open: off. A person switched it off." in user.resolve("schedules", "list").stdout


def test_work_that_was_given_up_on_is_measured_like_any_other(user):
    user.commit()
    tired = call("give_up", reason="Too much.")
    done = user.run(Script(solver=[sh("touch a"), tired, sh("touch x"), tired]), *THREE, "--auto-continue", "5")
    said = [(each.decision, each.failing) for each in user.events(done, "continuation")]
    assert (done.ending, said) == ((3, "blocked"), [("continue", 2), ("stop", 2)])


@pytest.mark.thorough
@pytest.mark.parametrize(
    ("module", "change", "decision"),
    [("n = 0\n", "echo '(' >>m.py", "stop"), ("(", "echo 'n = 1' >m.py", "continue")],
)
def test_tests_that_cannot_be_collected_are_not_one_failure(user, module, change, decision):
    tests = "".join(f"def test_{n}():\n    assert n >= {n}\n" for n in (1, 2, 3))
    user.commit({"m.py": module, "test_m.py": f"from m import n\n{tests}"})
    flags = "--no-guard", "--check", PYTEST, "--max-rounds", "1", "--auto-continue", "1"
    assert decisions(user, user.run(Script(solver=[sh(change), FINISH]), *flags))[0] == (decision, "rule")
