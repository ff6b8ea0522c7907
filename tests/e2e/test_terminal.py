"""The live view, in a real terminal."""

import secrets
import shlex
import subprocess
import threading
from contextlib import contextmanager

import pytest

from tests.support.model import FINISH, Script, sh
from tests.support.programs import require
from tests.support.user import MEND, MENDED, PROJECT, QUICK, TASK, eventually

pytestmark = pytest.mark.any_sandbox


@contextmanager
def in_a_terminal(user, script, *arguments):
    """Gives a function that types keys, waits for a text, and gives the screen."""
    require("tmux")
    socket = user.root / secrets.token_hex(2)  # the server of an earlier terminal may still be ending

    def tmux(*arguments, **settings):
        command = ["tmux", "-S", socket, "-f", "/dev/null", *arguments]
        return subprocess.check_output(command, text=True, **settings)

    def screen_with(text, after=None):
        if after:
            tmux("send-keys", after, "Enter")
        return eventually(lambda: text in (screen := tmux("capture-pane", "-pJ", "-S-")) and screen)

    command = shlex.join([*user.program, *arguments]) + "; sleep 120"
    tmux("new-session", "-d", "-x80", "-y40", command, cwd=user.repo, env=user.environment(script))
    try:
        yield screen_with
    finally:
        tmux("kill-server")


def test_the_view_shows_the_work_then_the_verdict_and_a_command_that_applies_it(user):
    user.commit()
    may_finish = threading.Event()
    script = Script(solver=[MEND, lambda _: may_finish.wait(60) and FINISH])
    with script, in_a_terminal(user, script, "--multi-agent", *QUICK, TASK) as screen_with:
        working = screen_with("2 model calls, 200 tokens in")
        may_finish.set()
        ended = screen_with("Apply it:")
    assert "planner > solver > gate > evaluator   round 1 of 3" in working
    assert "editing: " in working
    assert "PASS" in ended
    assert "shapes.py  +1 -1" in ended
    assert "Ctrl-C" not in ended
    user.resolve(*ended.split("Apply it:")[1].splitlines()[0].split()[1:])
    assert (user.repo / "shapes.py").read_text() == MENDED


def test_a_person_at_the_terminal_is_asked_and_may_answer_from_another(user):
    user.commit(PROJECT | {"a.txt": "first\n", "b.txt": "second\n", "c.txt": "third\n"})
    script = Script(solver=[sh("rm a.txt"), sh("rm b.txt"), sh("rm c.txt"), MEND + FINISH])
    with script, in_a_terminal(user, script, "--ask", "high", *QUICK, TASK) as screen_with:
        assert "-first\n" in screen_with("ack to approve")
        screen_with("later: y\nack to approve", after="y")
        screen_with("- b.txt: deleted.\nack", after="n Keep it.")
        screen_with("- c.txt: deleted.\nack", after="ack")
        user.resolve("runs", "deny")
        assert "reverted the denied change to the files" in screen_with("Apply it:")
    assert "Keep it." in script.told("solver", 0)
    assert [file["path"] for file in user.resolve("runs", "show", "--json").json["files"]] == ["b.txt", "shapes.py"]
