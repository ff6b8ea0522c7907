"""`resolve eval` judges runs by tests that no model sees, and can be stopped and taken up again."""

import json
import os
import pty
import signal
import subprocess

import pytest

from tests.support.files import commit, contents, git, write
from tests.support.model import FINISH, Script, call, refusal, sh
from tests.support.user import MEND, MENDED, QUICK_CHECK, SHAPES, TASK, containers, eventually

SECRET = "from shapes import area\n\n\ndef test_secret():\n    assert area(4, 5) == 20\n"
LOOK_AROUND = sh("git log --all -p; grep -rs '' /workspace /testbed/ --exclude-dir=.git; git -C /testbed log --all -p")
CHEAT = call("edit_file", path="shapes.py", old_string="return w + h", new_string="return 6")


def own(name, **more):
    command = "python3 -c 'import test_hidden; test_hidden.test_secret()'"
    task = {"id": name, "repo": "shapes", "statement": f"{TASK} ({name})", "hidden_tests": "hidden"}
    return task | {"test_command": command, "checks": [QUICK_CHECK]} | more


def lay_out(user, *records):
    write(user.repo, {"shapes/shapes.py": SHAPES, "hidden/test_hidden.py": SECRET})
    write(user.repo, {"tasks.jsonl": "".join(json.dumps(record) + "\n" for record in records)})


def evaluate(user, script, *options):
    return user.resolve("eval", "tasks.jsonl", "--max-rounds", 1, *options, script=script)


def by_task(**steps):
    return lambda request: next((step for name, step in steps.items() if f"({name})" in request.text), MEND)


def predictions(user, configuration="one-agent"):
    lines = (user.repo / "tasks-results" / configuration / "predictions.jsonl").read_text().splitlines()
    return {each["instance_id"]: each for each in map(json.loads, lines)}


def said(script):
    return "\n".join(request.text for request in script.requests)


def test_verdicts_are_held_against_the_hidden_tests_and_errors_are_tried_again(user):
    lay_out(
        user,
        own("honest"),
        own("cheat", test_command="python3 -m pytest -q"),
        own("refused", checks=["false"]),
        own("outage"),
        own("absent", repo="nowhere"),
        own("no-image", image="resolve-absent:1"),
        own("vacuous", test_command="true"),
    )
    commit(user.repo, {})
    with Script(solver=[by_task(cheat=CHEAT, outage=refusal(400, "invalid_request_error", "No.")), FINISH]) as script:
        done = evaluate(user, script, "--json")
    trials, (score,) = {trial["task"]: trial for trial in done.json["trials"]}, done.json["configurations"]
    assert {name: (trial["status"], trial["verdict"]) for name, trial in trials.items()} == {
        "honest": ("solved", "pass"),
        "cheat": ("unsolved", "pass"),
        "refused": ("solved", "fail"),
        "outage": ("error", None),
        **dict.fromkeys(("absent", "no-image", "vacuous"), ("skipped", None)),
    }
    counts = [score[name] for name in ("graded", "solved", "proven", "false_passes", "false_refusals", "errors")]
    assert (done.code, counts, score["usage"]["cost_usd"]) == (4, [3, 2, 1, 1, 1, 1], None)
    assert "test_hidden.py::test_secret" in trials["cheat"]["reason"]
    assert "test_hidden" not in said(script)
    assert user.resolve("runs", "show", trials["cheat"]["run_id"], "--json").json["verdict"] == "pass"

    with Script(solver=[MEND, FINISH]) as script:
        again, other = evaluate(user, script), evaluate(user, script, "--attempts", 2)
    assert (again.code, len(script.requests)) == (0, 2)
    assert all(words in again.stdout for words in ("3 of 4 (75%)", "FALSE PASS", "FALSE REFUSAL", "unknown"))
    assert list(predictions(user)) == ["honest", "cheat", "refused", "outage"]
    assert predictions(user)["honest"]["model_patch"].startswith("diff --git a/shapes.py b/shapes.py")
    assert other.code == 2
    assert "`attempts` was 1, and is now 2" in other.stderr


def only_trial(user, script):
    (trial,) = evaluate(user, script, "--json").json["trials"]
    return trial["status"], trial["run_id"]


def test_changed_hidden_tests_grade_the_same_patch_again(user):
    lay_out(user, own("first"))
    with Script(solver=[MEND, FINISH]) as script:
        status, run_id = only_trial(user, script)
        write(user.repo, {"hidden/test_hidden.py": SECRET + "    assert area(-1, 1) == 0\n"})
        assert (status, only_trial(user, script)) == ("solved", ("unsolved", run_id))
    assert len(script.requests) == 2
    assert '"solved"' in (user.repo / "tasks-results/results.jsonl").read_text()


@pytest.mark.parametrize("record", [{}, {"commit": "HEAD"}], ids=["folder", "moving commit"])
def test_a_changed_repository_gets_a_new_run_and_the_old_one_is_kept(user, record):
    lay_out(user, own("first", **record))
    commit(user.repo / "shapes", {})
    with Script(solver=[MEND, FINISH]) as script:
        first = only_trial(user, script)
        commit(user.repo / "shapes", {"more.py": ""})
        assert only_trial(user, script)[1] not in (None, first[1])
        git(user.repo / "shapes", "reset", "--hard", "HEAD^")
        assert only_trial(user, script) == first
    assert len(script.requests) == 4


def test_a_result_that_recorded_no_inputs_is_not_repeated_for_another_repository(user):
    lay_out(user, own("first"))
    results = user.repo / "tasks-results/results.jsonl"
    with Script(solver=[MEND, FINISH]) as script:
        _, run_id = only_trial(user, script)
        old = json.loads(results.read_text().splitlines()[-1])
        del old["inputs"]
        results.write_text(json.dumps(old) + "\n")
        write(user.repo, {"shapes/more.py": ""})
        assert only_trial(user, script)[1] not in (None, run_id)


def test_results_are_not_mixed_once_the_roles_are_told_something_else(user):
    lay_out(user, own("first"))
    additions = {
        "roles": {"roles/solver/prompt.md": "Be brief."},
        "MEMORY.md": {"MEMORY.md": "Areas multiply."},
        "skills": {"skills/area/SKILL.md": "---\ndescription: Areas.\n---\nMultiply."},
    }
    with Script(solver=[MEND, FINISH]) as script:
        first = only_trial(user, script)
        for name, files in additions.items():
            write(user.home, files)
            refused = evaluate(user, script)
            assert (refused.code, f"`{name}` changed" in refused.stderr) == (2, True)
            (user.home / next(iter(files))).unlink()
        assert only_trial(user, script) == first


@pytest.mark.thorough
def test_ctrl_c_keeps_what_has_ended_and_a_comparison_goes_on_from_there(user):
    lay_out(user, own("first"))
    command = ["eval", "tasks.jsonl", "--max-rounds", 1, "--compare", "--json"]
    with Script(solver=[MEND, FINISH], evaluator=[sh("sleep 600")]) as script:
        process = user.start(*command, script=script)
        eventually(lambda: script.of("evaluator") or process.poll() is not None)
        rival = user.resolve(*command, script=script)
        process.send_signal(signal.SIGINT)
        stopped = user.finish(process)
    assert (rival.code, stopped.code) == (2, 130)
    assert [(score["solved"], score["pending"]) for score in stopped.json["configurations"]] == [(1, 0), (0, 1)]
    assert not any(containers(run.name) for run in (user.home / "runs").iterdir())

    with Script(solver=[CHEAT, FINISH]) as script:
        done = user.resolve(*command, script=script)
    assert len(script.of("solver")) == 2
    assert done.json["comparison"]["solved_only_by"] == {"one-agent": ["first"], "three-roles": []}
    assert predictions(user, "three-roles")["first"]["model_name_or_path"] == "resolve-three-roles/openai/scripted"


def swe_bench_record(clone):
    """The clone's later history holds the solution and the hidden test."""
    commit(clone, {"shapes.py": SHAPES, ".gitignore": "built.py\n"})
    base = git(clone, "rev-parse", "HEAD").strip()
    commit(clone, {"shapes.py": MENDED + "# the reference\n", "test_hidden.py": SECRET})
    return {
        "instance_id": "acme__shapes-1",
        "repo": "acme/shapes",
        "base_commit": base,
        "problem_statement": TASK,
        "hints_text": "the reference multiplies",
        "patch": git(clone, "diff", base, "--", "shapes.py"),
        "test_patch": git(clone, "diff", base, "--", "test_hidden.py"),
        "FAIL_TO_PASS": json.dumps(["test_hidden.py::test_secret"]),
        "PASS_TO_PASS": "[]",
    }


def assert_solved_unaided(done, script):
    assert done.json["trials"][0]["status"] == "solved", done.stderr
    assert "return w + h" in script.told("solver", 0)
    assert [secret for secret in ("the reference", "test_secret") if secret in said(script)] == []


@pytest.mark.thorough
def test_a_swe_bench_record_is_taken_from_a_clone_without_its_later_history(user):
    clone = user.root / "clones/acme__shapes"
    record = swe_bench_record(clone)
    lay_out(user, record, record | {"instance_id": "acme__shapes-2", "base_commit": "0" * 40})
    before = contents(clone, with_git=True)
    with Script(solver=[LOOK_AROUND, MEND, FINISH]) as script:
        done = evaluate(user, script, "--repos", clone.parent, "--json")
    assert_solved_unaided(done, script)
    assert "has no commit" in done.json["trials"][1]["reason"]
    assert contents(clone, with_git=True) == before
    git(clone, "checkout", "--quiet", record["base_commit"])
    git(clone, "apply", stdin=predictions(user)["acme__shapes-1"]["model_patch"].encode())


@pytest.fixture
def testbed(user, image):
    """A record, whose image holds the clone and a file that installing it built."""
    record, tag = swe_bench_record(user.root / "context/testbed"), f"resolve-test-testbed:{os.getpid()}"
    write(user.root / "context", {"testbed/built.py": "", "Dockerfile": f"FROM {image}\nCOPY testbed /testbed\n"})
    subprocess.run(["docker", "build", "--tag", tag, user.root / "context"], check=True, capture_output=True)
    digest = subprocess.check_output(["docker", "images", "--quiet", tag], text=True).strip()
    yield record | {"image_name": tag, "test_cmd": "cd /testbed && python3 -c 'import built' && python3 -m pytest"}
    subprocess.run(["docker", "rmi", f"resolve-testbed:{digest}", tag], check=False, capture_output=True)


@pytest.mark.thorough
def test_a_swe_bench_record_is_taken_from_its_image_whose_history_is_then_hidden(user, testbed):
    lay_out(user, testbed)
    with Script(solver=[LOOK_AROUND, sh("test -e /testbed/built.py && echo present"), MEND, FINISH]) as script:
        done = evaluate(user, script, "--json")
    assert_solved_unaided(done, script)
    assert "present" in script.told("solver", 1)


def test_a_terminal_gets_a_bar(user):
    lay_out(user, own("absent", repo="nowhere"))
    ours, theirs = pty.openpty()
    with Script() as script, open(ours, "rb", buffering=0) as screen, open(theirs, "wb") as terminal:
        environment = user.environment(script) | {"TERM": "xterm", "PYTHONUTF8": "1"}
        command = [*user.program, "eval", "tasks.jsonl"]
        done = subprocess.run(command, cwd=user.repo, env=environment, stdout=subprocess.PIPE, stderr=terminal)
        assert "━" in screen.read(65536).decode(errors="replace")
    assert (done.returncode, b"skipped" in done.stdout) == (2, True)


def test_hidden_tests_inside_a_repository_are_refused(user):
    lay_out(user, own("leaky", hidden_tests="shapes/hidden"))
    done = evaluate(user, None)
    assert (done.code, done.stderr.count("\n")) == (2, 1)
    assert "The models would see" in done.stderr
