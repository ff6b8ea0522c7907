"""Each mistake gets one line with its cause and its remedy, and the right exit code."""

import socket
import subprocess

import pytest

from tests.support.files import write
from tests.support.model import FINISH, Raw, Script
from tests.support.user import MEND, QUICK, QUICK_CHECK, TASK


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        ([""], "The task is empty"),
        (["-"], "The task is empty"),
        (["mend", "it"], "quotes"),
        (["--task-file", "absent.md"], "absent.md"),
        (["--repo", "absent", TASK], "absent"),
        (["--patch", "absent/out.patch", TASK], "--patch"),
        (["--max-rounds", "0", TASK], "--max-rounds"),
        (["--check", " ", TASK], "checks"),
        (["--multi-agnet", TASK], "Did you mean --multi-agent?"),
        (["--model", "gpt-5", TASK], "openai/gpt-5"),
        (["--branch", "main", TASK], "already exists"),
        (["--branch", "a..b", TASK], "not a valid branch"),
        (["doctr"], "`resolve doctor`"),
        (["rusn", "list"], "`resolve runs list`"),
        (["status"], "`resolve runs list`"),
        (["login"], "OPENAI_API_KEY"),
        (["unit", "tests", "fail"], "`resolve 'unit tests fail'`"),
        (["frobnicate", "--quiet"], "`resolve run`"),
        (["."], "--repo ."),
        (["help", "me", "mend", "it"], "quotes"),
        (["runs", "show", "nope"], "no run"),
        (["runs", "lst"], "lst"),
        (["clean", "--older-than", "soon"], "7d"),
    ],
)
def test_wrong_usage_costs_nothing(user, arguments, said):
    user.commit()
    with Script() as script:
        done = user.resolve(*arguments, script=script)
    [line] = done.stderr.splitlines()
    assert (done.code, done.stdout, script.requests) == (2, "", [])
    assert said in line
    assert not list(user.home.glob("runs/*"))


@pytest.mark.parametrize(
    ("where", "text", "said"),
    [
        ("home/config.toml", "max_round = 2", "unknown key `max_round`. Did you mean `max_rounds`?"),
        ("home/config.toml", "[limits]\nmemory = 1", "Did you mean `limits.memory_mb`?"),
        ("home/config.toml", "\nmodel = openai/x", "line 2"),
        ("project/resolve.toml", 'checks = "pytest"', "`checks` is wrong"),
        ("home/roles/solver/role.toml", 'tools = ["teleport"]', "no tool `teleport`"),
    ],
)
def test_a_wrong_file_is_named(user, where, text, said):
    write(user.root, {where: text})
    done = user.run(Script())
    assert (done.code, done.json["status"]) == (2, "error")
    assert where in done.stderr
    assert said in done.stderr


def test_no_model_and_no_key(user):
    assert "--model" in user.resolve(TASK).stderr
    done = user.resolve("--model", "openai/x", TASK)
    assert (done.code, "OPENAI_API_KEY" in done.stderr) == (2, True)


def test_failures_outside_exit_4_and_doctor_gives_the_same_remedy(user):
    user.commit()
    with socket.socket() as unused:  # bound, so it is ours, and not listening
        unused.bind(("127.0.0.1", 0))
        cases = {
            "Start Docker": {"DOCKER_HOST": f"unix://{user.root}/absent.sock"},
            "Check OPENAI_API_KEY": {"OPENAI_API_KEY": "sk-a-wrong-key-0000"},
            "cannot be reached": {"OPENAI_BASE_URL": f"http://127.0.0.1:{unused.getsockname()[1]}/v1"},
        }
        for remedy, user.variables in cases.items():
            with Script() as script:
                done = user.resolve("--json", "--quiet", TASK, script=script)
                doctor = user.resolve("doctor", script=script)
            [line] = done.stderr.splitlines()
            assert (done.code, done.json["status"], done.json["verdict"], doctor.code) == (4, "error", None, 4)
            assert remedy in line
            assert remedy in doctor.stdout
    assert not any(b"sk-a-wrong-key" in path.read_bytes() for path in user.home.rglob("*") if path.is_file())


def test_a_missing_image_costs_no_model_call(user):
    script = Script()
    done = user.run(script, "--image", "resolve-tests-absent:1")
    assert (done.code, script.requests) == (4, [])
    assert "docker pull resolve-tests-absent:1" in done.stderr


@pytest.mark.any_sandbox
def test_a_failing_server_loses_no_work(user):
    user.commit()
    done = user.run(Script(solver=[MEND, Raw(400, b"<html>no</html>")]))
    assert (done.code, [file["path"] for file in done.json["files"]]) == (4, ["shapes.py"])
    assert user.patched(done).exists()


def test_doctor_is_content_with_a_sound_machine(user, image):
    with Script() as script:
        done = user.resolve("doctor", "--json", script=script)
    assert (done.code, done.json["ok"]) == (0, True)
    assert {"engine", "image", "model"} <= {check["name"] for check in done.json["checks"]}
    assert "runs are in SQLite" in done.stdout
    assert user.resolve("images", "list", "--json").json["default"] == image


@pytest.mark.any_sandbox
def test_options_settle_in_the_contracts_order_however_the_files_were_saved(user):
    user.commit()
    users = f'model = "openai/users"\r\ndetect_guard = false\r\nchecks = ["{QUICK_CHECK}"]\r\n'
    users += (user.home / "config.toml").read_text().replace("\n", "\r\n")
    write(user.home, {"config.toml": users.encode("utf-16"), "roles/solver/prompt.md": "\ufeffBe brief."})
    write(user.repo, {"resolve.toml": '\ufeffmodel = "openai/repos"\nmulti_agent = true\nplanner_model = "openai/p"'})
    write(user.root, {"task.txt": "Mend the façade.\r\n".encode("cp1252")})
    with Script(solver=[MEND, FINISH]) as script:
        done = user.resolve("--task-file", user.root / "task.txt", "--evaluator-model", "openai/e", script=script)
    assert done.code == 0
    assert [request.body["model"] for request in script.requests] == ["scripted", "scripted", "scripted", "e"]
    prompt, brief = (each["content"] for each in script.of("solver")[0].messages)
    assert prompt.startswith("Be brief.\n")
    assert brief.startswith("<task>\nMend the façade.\n</task>")


@pytest.mark.any_sandbox
def test_stdin_is_read_only_when_asked(user):
    user.commit()
    user.variables = {"TERM": "dumb"}
    with Script(solver=[MEND, FINISH]) as script:
        process = user.start(*QUICK, TASK, script=script, stdin=subprocess.PIPE)
        assert process.wait(120) == 0
        user.finish(process)
        assert user.resolve(*QUICK, "-", script=script, stdin=b"From a pipe.").code == 0
    assert "From a pipe." in script.requests[-1].text
