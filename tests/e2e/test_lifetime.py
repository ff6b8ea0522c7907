"""No container outlives its owner, and no owner's end loses work."""

import json
import signal
import subprocess

import pytest
from testcontainers.core.container import DockerContainer

from resolve.config.home import Home
from tests.support.files import write
from tests.support.model import FINISH, Script, sh
from tests.support.user import MEND, QUICK, SHAPES, TASK, containers, eventually


def sleeping_run(user, script):
    """A run that has made its edit and is in a long command."""
    process = user.start("--events", *QUICK, TASK, script=script)
    for line in process.stdout:
        if (event := json.loads(line)).get("tool") == "shell":
            return process, event["run_id"]
    raise AssertionError(process.stderr.read())


@pytest.mark.parametrize(("number", "code"), [(signal.SIGINT, 130), (signal.SIGTERM, 143), (signal.SIGKILL, -9)])
def test_a_signal_ends_its_own_run_only(user, number, code):
    user.commit()
    with Script(solver=[MEND, sh("sleep 600")]) as script:
        (doomed, doomed_id), (spared, spared_id) = sleeping_run(user, script), sleeping_run(user, script)
        try:
            doomed.send_signal(number)
            assert user.finish(doomed).code == code
            eventually(lambda: not containers(doomed_id), 30 if number == signal.SIGKILL else 0)
            result = user.resolve("runs", "show", doomed_id, "--json").json
            assert (result["status"], result["verdict"]) == ("interrupted", None)
            assert [file["path"] for file in result["files"]] == ["shapes.py"]

            assert user.resolve("clean", "--json").json["kept"] == [doomed_id]
            assert user.resolve("clean", "--all").code == 0
            assert [path.name for path in (user.home / "work").iterdir()] == [spared_id]
            assert b"+    return w * h" in user.resolve("runs", "diff", doomed_id).raw
            assert containers(spared_id)
            assert "still running" in user.resolve("runs", "rm", spared_id).stderr
        finally:
            spared.terminate()
            user.finish(spared)


def test_a_container_that_vanishes_is_replaced_from_the_last_checkpoint(user):
    user.commit()

    def remove_it(_):
        run_id = user.resolve("runs", "list", "--json").json["runs"][0]["run_id"]
        subprocess.run(["docker", "rm", "--force", *containers(run_id)], capture_output=True)
        return sh("grep -c 'w [*] h' shapes.py")

    script = Script(solver=[MEND, remove_it, sh("touch half-done; kill -9 -1; sleep 5"), sh("ls"), FINISH])
    done = user.run(script, *QUICK)
    assert done.ending == (0, "pass")
    assert script.told("solver", 1) == "1"
    assert "sandbox died" in script.told("solver", 2)
    assert script.told("solver", 3) == "shapes.py\ntests"


def test_a_sandbox_that_keeps_dying_is_an_error(user):
    user.commit()
    done = user.run(Script(solver=[sh("kill -9 -1; sleep 5")]))
    assert (done.code, done.json["status"]) == (4, "error")
    assert "keeps dying" in done.stderr


def test_clean_and_each_start_sweep_this_homes_strays_only(user, image):
    user.commit()

    def stray(home):
        labels = {"resolve.run": "0123456789ab", "resolve.home": Home(home).label}
        return DockerContainer(image, command="sleep 600", labels=labels, network_mode="none", init=True).start()

    def is_there(container):
        return container.get_wrapped_container().id[:12] in containers("0123456789ab")

    foreign, first = stray(user.root / "another-home"), stray(user.home)
    try:
        assert len(user.resolve("clean", "--dry-run", "--json").json["containers"]) == 1
        assert is_there(first)
        assert "1 container" in user.resolve("clean").stdout
        second = stray(user.home)
        user.run(Script(solver=[MEND, FINISH]), *QUICK)
        assert [is_there(each) for each in (foreign, first, second)] == [True, False, False]
    finally:
        foreign.stop()
    assert user.resolve("clean", "--older-than", "7d", "--json").json["folders"] == []
    assert user.resolve("clean", "--json").json["freed_bytes"] > 0
    assert b"w * h" in user.resolve("runs", "diff").raw


def test_a_baseline_whose_container_is_removed_is_run_again_and_is_no_proof(user):
    user.commit()
    write(user.repo, {"shapes.py": SHAPES.replace("return w + h", "return h + w")})
    process = user.start("verify", "--json", "--no-guard", "--check", "touch begun; sleep 2")
    mark, *_ = eventually(lambda: list(user.home.glob("work/*/trees/*/gate-*/begun")))
    subprocess.run(["docker", "rm", "--force", *containers(mark.parents[2].name)], capture_output=True)
    done = user.finish(process)
    assert (*done.ending, done.json["checks"][0]["before"]["exit_code"]) == (1, "unverified", 0)
