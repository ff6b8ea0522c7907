import json

import pytest

from tests.support.files import contents, git, write
from tests.support.model import AGREE, FINISH, KEY, PLAN, Say, Script, call, sh
from tests.support.user import MEND, MENDED, PROJECT, PYTEST, QUICK, TASK, containers

pytestmark = pytest.mark.any_sandbox

VETO = call("submit_verdict", verdict="fail", reasons=["area(-1, 1) should be refused."])


@pytest.mark.docker
def test_three_roles_mend_a_bug_and_the_users_files_stay_as_they_were(user):
    user.fresh = True
    user.commit()
    before = contents(user.repo, with_git=True)
    script = Script(solver=[MEND + sh(PYTEST), FINISH])
    done = user.run(script, "--multi-agent", "--check", PYTEST, "--patch", user.root / "out.patch")
    result = done.json
    assert (done.code, result["status"], result["verdict"], result["proof"]) == (0, "done", "pass", "red_to_green")
    assert [request.role for request in script.requests] == ["planner", "solver", "solver", "evaluator"]
    assert [(file["path"], file["added"], file["removed"]) for file in result["files"]] == [("shapes.py", 1, 1)]
    [check] = result["checks"]
    assert (check["before"]["exit_code"], check["after"]["exit_code"]) == (1, 0)
    spent = {"model_calls": 4, "input_tokens": 400, "cached_tokens": 160, "output_tokens": 40, "cost_usd": None}
    assert result["usage"] == spent
    assert (user.patched(done) / "shapes.py").read_text() == MENDED
    assert b"+    return w * h" in (user.root / "out.patch").read_bytes()
    assert contents(user.repo, with_git=True) == before
    assert containers(result["run_id"]) == []
    assert not list(user.home.glob("work/*/trees"))
    assert not any(KEY.encode() in path.read_bytes() for path in user.home.rglob("*") if path.is_file())


def test_each_role_is_offered_its_own_tools_and_only_the_solvers_changes_count(user):
    user.commit()
    script = Script(
        planner=[call("write_file", path="plan.txt", content="x") + call("grep", pattern="def area"), PLAN],
        solver=[MEND, call("finish", summary="Trust me.")],
        evaluator=[sh("echo probe > probe.txt; grep 'w [*] h' shapes.py"), AGREE],
    )
    done = user.run(script, "--multi-agent", *QUICK)
    offered = {each.role: {tool["function"]["name"] for tool in each.body["tools"]} for each in script.requests}
    reading = {"read_file", "list_dir", "glob", "grep", "learning_write", "learning_list", "learning_delete"}
    assert offered == {
        "planner": reading | {"submit_plan"},
        "solver": reading | {"shell", "write_file", "edit_file", "finish", "give_up"},
        "evaluator": reading | {"shell", "submit_verdict"},
    }
    assert "no tool 'write_file'" in script.told("planner", 0)
    assert "shapes.py:1:def area" in script.told("planner", 0)
    assert script.told("evaluator", 0).strip() == "return w * h"
    assert "Trust me." not in script.of("evaluator")[-1].text
    assert [file["path"] for file in done.json["files"]] == ["shapes.py"]


def test_a_failing_check_goes_back_to_the_solver_who_then_mends_it(user):
    user.commit()
    script = Script(solver=[sh("echo '# mended' >> shapes.py"), FINISH, MEND, FINISH])
    assert user.run(script, "--multi-agent", "--check", PYTEST).ending == (0, "pass")
    assert "assert 5 == 6" in script.told("solver", 1)
    assert len(script.of("evaluator")) == 1


def test_rounds_are_bounded_and_no_claim_of_success_outweighs_a_failing_check(user):
    user.commit()
    script = Script(solver=[sh("echo '# more' >> shapes.py") + FINISH])
    assert user.run(script, "--multi-agent", *QUICK, "--max-rounds", "2").ending == (1, "fail")
    assert (len(script.of("solver")), script.of("evaluator")) == (2, [])


def test_a_veto_stands_when_the_solver_changes_nothing(user):
    user.commit()
    verdicts = iter([VETO, AGREE])
    script = Script(solver=[MEND, FINISH], evaluator=[lambda _: next(verdicts)])
    done = user.run(script, "--multi-agent", *QUICK, "--max-rounds", "9")
    assert done.ending == (1, "fail")
    assert "should be refused" in done.json["reasons"][0]
    assert "should be refused" in script.told("solver", 1)
    assert [request.role for request in script.requests][3:] == ["evaluator", "solver", "planner", "solver"]


@pytest.mark.docker
def test_the_checks_see_the_patch_and_nothing_else_that_the_solver_left(user):
    user.commit(PROJECT | {".gitignore": "marker\n"})
    script = Script(solver=[sh("touch marker /tmp/marker; echo '# x' >> shapes.py"), FINISH])
    done = user.run(script, "--no-guard", "--check", "test -e marker || test -e /tmp/marker", "--max-rounds", "1")
    assert done.ending == (1, "fail")
    assert "Left out of the patch: marker (ignored)" in script.told("solver", 0)
    assert done.json["left_out"] == [{"path": "marker", "why": "ignored"}]


@pytest.mark.docker
def test_a_check_that_hangs_fails(user):
    user.commit()
    done = user.run(
        Script(solver=[MEND, FINISH]), "--no-guard", "--check", "sleep 600", "--check-timeout", "1", "--max-rounds", "1"
    )
    assert (*done.ending, done.json["checks"][0]["after"]["exit_code"]) == (1, "fail", None)


@pytest.mark.parametrize(
    ("steps", "options", "reason"),
    [
        ([MEND, call("give_up", reason="It needs a decision.")], [], "It needs a decision."),
        ([MEND, Say("I have mended it.")], [], "stuck"),
        ([MEND, sh("true")], ["--max-steps", "4"], "4 model calls"),
    ],
)
def test_a_blocked_run_keeps_its_work(user, steps, options, reason):
    user.commit()
    done = user.run(Script(solver=steps), *QUICK, "--apply", *options)
    assert done.ending == (3, "blocked")
    assert reason in done.json["reasons"][0]
    assert (user.patched(done) / "shapes.py").read_text() == MENDED
    assert git(user.repo, "status", "--porcelain") == ""


def test_an_evaluator_that_gives_no_verdict_gives_no_pass(user):
    user.commit()
    script = Script(solver=[MEND, FINISH], evaluator=[Say("pass")])
    assert user.run(script, "--multi-agent", *QUICK).ending == (3, "blocked")


def test_a_lone_solver_may_simply_answer(user):
    user.commit()
    done = user.run(Script(solver=[Say("It is in shapes.py.")]), task="Where is area()?")
    assert (*done.ending, done.json["summary"], done.json["patch"]) == (0, "answered", "It is in shapes.py.", None)


def test_prose_is_no_answer_to_a_failing_check(user):
    user.commit()
    assert user.run(Script(solver=[Say("All is well.")]), *QUICK).ending == (1, "fail")


def test_a_models_mistakes_go_back_to_it(user):
    user.commit()
    slips = {
        "Invalid JSON": Say(calls=[("shell", "{bad")]),
        "no tool 'teleport'": call("teleport"),
        "outside the workspace": call("read_file", path="../../etc/passwd"),
        "command: Field required": Say(calls=[("shell", "")]),
        "arguments: Input should be an object": Say(calls=[("shell", "[1]")]),
        "Reply with a tool call": Say(""),
        "smaller pieces": Say(calls=[("write_file", '{"path": "cut.py", "content": "x"}')], finish="length"),
        "Not finished": call("edit_file", path="shapes.py", old_string="absent", new_string="x") + FINISH,
        "shapes.py": Say(calls=[("list_dir", "")]),
    }
    script = Script(planner=[Say("Let me think."), PLAN], solver=[*slips.values(), FINISH + MEND + FINISH])
    done = user.run(script, "--multi-agent", *QUICK)
    for step, expected in enumerate(slips):
        assert expected in script.told("solver", step)
    assert (*done.ending, [file["path"] for file in done.json["files"]]) == (0, "pass", ["shapes.py"])


def test_events_number_from_one_and_end_with_the_result(user):
    user.commit()
    steps = [call("read_file", path="shapes.py"), MEND, sh(r"printf '\377\376\000x'; mv tests t"), FINISH]
    with Script(solver=steps) as script:
        done = user.resolve("--multi-agent", "--events", *QUICK, TASK, script=script)
    events = [json.loads(line) for line in done.raw.splitlines()]
    assert [event["seq"] for event in events] == list(range(1, len(events) + 1))
    assert all({"run_id", "time", "role", "type"} <= event.keys() for event in events)
    assert (events[0]["type"], events[-1]["type"]) == ("run_started", "run_finished")
    assert events[-1]["result"] == user.resolve("runs", "show", "last", "--json").json

    def of(kind):
        return [event for event in events if event["type"] == kind]

    assert [event["phase"] for event in of("phase")] == ["planning", "editing", "testing", "reviewing"]
    assert [event["checkpoint"] for event in of("file_edit")] == [event["checkpoint"] for event in of("checkpoint")]
    assert "+    return w * h" in of("file_edit")[0]["diff"]
    assert [(event["exit_code"], event["output"]) for event in of("command_run")] == [(0, r"\xff\xfe\x00x")]
    assert all(map(of, ["plan", "file_read", "tool_call", "check_run", "usage", "message", "verdict"]))


def test_apply_and_branch_deliver_a_pass_from_a_dirty_tree(user):
    user.commit()
    write(user.repo, {"notes.txt": "mine\n", ".env": "PASSWORD=hunter2\n"})
    script = Script(solver=[sh("cat notes.txt .env") + MEND, FINISH])
    done = user.run(script, *QUICK, "--apply", "--branch", "fix/area")
    assert (*done.ending, done.json["applied"], done.json["branch"]) == (0, "pass", True, "fix/area")
    assert "mine" in script.told("solver", 0)
    assert "hunter2" not in script.told("solver", 0)
    assert ".env" in done.stderr
    assert (user.repo / "shapes.py").read_text() == git(user.repo, "show", "fix/area:shapes.py") == MENDED
    assert git(user.repo, "show", "--name-only", "--format=%s", "fix/area").split("\n") == [TASK, "", "shapes.py", ""]
    assert git(user.repo, "branch", "--show-current") == "main\n"


def test_apply_never_overwrites_what_the_user_did_meanwhile(user):
    user.commit()

    def meddle(_):
        write(user.repo, {"shapes.py": "mine\n"})
        return FINISH

    done = user.run(Script(solver=[MEND, meddle]), *QUICK, "--apply")
    assert (done.code, done.json["applied"], (user.repo / "shapes.py").read_text()) == (4, False, "mine\n")
    assert "shapes.py" in done.json["error"]
    assert b"w * h" in user.resolve("runs", "diff").raw


def test_a_plain_folder_that_holds_the_home_works(user):
    write(user.repo, PROJECT)
    user.variables["RESOLVE_HOME"] = str(user.repo / "state")
    script = Script(solver=[call("list_dir") + MEND, FINISH])
    done = user.run(script, *QUICK)
    assert done.ending == (0, "pass")
    assert "state" not in script.told("solver", 0)
    assert (user.patched(done) / "shapes.py").read_text() == MENDED


@pytest.mark.parametrize("switch", ["LANGSMITH_TRACING", "LANGCHAIN_TRACING"])
def test_an_ambient_tracing_setting_sends_nothing(user, switch):
    user.fresh = True  # a library may read the setting as it is imported
    user.commit()
    with Script(other=[Say("")]) as tracer:
        user.variables = {switch: "true", "LANGSMITH_ENDPOINT": tracer.url, "LANGSMITH_API_KEY": "x"}
        assert user.run(Script(solver=[MEND, FINISH]), *QUICK).ending == (0, "pass")
        assert tracer.connections == 0


def test_what_is_excluded_or_out_of_reach_is_said(user):
    user.commit(PROJECT | {"a/private/x.txt": "hush", "b.sql": "hush", "resolve.toml": "exclude = []"})
    user.configure('exclude = ["private/"]')
    fails_offline = sh("grep -r hush . --exclude-dir=.git; echo 'curl: Could not resolve host'; false")
    script = Script(solver=[fails_offline, MEND + sh("echo '# none yet' > requirements.txt") + FINISH])
    done = user.run(script, *QUICK, "--exclude", "*.sql", "--branch", "fix")
    assert done.ending == (0, "pass")
    assert done.json["left_out"] == [{"path": path, "why": "excluded"} for path in ("a/private/", "b.sql")]
    assert git(user.repo, "diff", "--name-only", "main", "fix").split() == ["requirements.txt", "shapes.py"]
    assert "hush" not in script.told("solver", 0)
    assert "the sandbox has none" in script.told("solver", 0)
    assert "needed the network" in done.stderr
    assert "the changed requirements.txt" in " ".join(done.json["not_checked"])
