"""A fork behaves as a process that `subprocess` starts does."""

import os
import signal
import subprocess
import sys

import pytest

from tests.support.forks import PROGRAM, Fork

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="forks need Linux")


def start(tmp_path, *arguments, kind=Fork):
    environment = os.environ | {"RESOLVE_HOME": str(tmp_path)}
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    return kind([*PROGRAM, *arguments], cwd=tmp_path, env=environment, **pipes)


@pytest.mark.parametrize("argument", ["--version", "--no-such-flag"])
def test_a_fork_ends_as_a_new_process_does_although_its_input_is_not_read(tmp_path, argument):
    endings = []
    for kind in (Fork, subprocess.Popen):
        with start(tmp_path, argument, kind=kind) as process:
            endings.append((process.communicate(b"x" * 1_000_000, timeout=60), process.returncode))
    assert endings[0] == endings[1]


def test_waiting_for_a_fork_times_out(tmp_path):
    with start(tmp_path, "-") as process:
        process.send_signal(signal.SIGSTOP)
        with pytest.raises(subprocess.TimeoutExpired):
            process.communicate(timeout=0.05)
        process.kill()


def test_a_killed_fork_gives_the_signal_as_its_code(tmp_path):
    with start(tmp_path, "-") as process:
        process.kill()
        assert process.wait(60) == -signal.SIGKILL
