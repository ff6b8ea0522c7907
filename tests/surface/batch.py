"""Runs many commands through the program's entry point in one process, since a start costs ten times a reading."""

import io
import json
import subprocess
import sys
from contextlib import redirect_stderr, redirect_stdout

from resolve.cli.main import main


def run_all(user, commands, script):
    """Returns how each command ended, in order."""
    from tests.support.user import Done  # which the other process has no path to

    process = subprocess.run(
        [sys.executable, "-P", __file__, json.dumps(commands)],
        cwd=user.repo,
        env=user.environment(script),
        stdin=subprocess.DEVNULL,
        capture_output=True,
        timeout=300,
    )
    assert process.returncode == 0, process.stderr.decode()
    return [Done(code, stdout.encode(), stderr) for code, stdout, stderr in json.loads(process.stdout)]


def _run(arguments):
    sys.argv[1:] = arguments
    stdout, stderr = (io.TextIOWrapper(io.BytesIO(), "utf-8", write_through=True) for _ in range(2))
    try:
        with redirect_stdout(stdout), redirect_stderr(stderr):
            main()
    except SystemExit as ending:
        return ending.code, stdout.buffer.getvalue().decode(), stderr.buffer.getvalue().decode()


if __name__ == "__main__":
    print(json.dumps([_run(arguments) for arguments in json.loads(sys.argv[1])]))
