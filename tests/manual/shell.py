"""A real `bash` for a user, in which `resolve` starts as quickly as it does in other tests."""

import marshal
import os
import signal
import socket
import subprocess
import sys
import tempfile
import threading
from contextlib import contextmanager
from pathlib import Path

from tests.support.forks import Fork, can_fork

# It hands its arguments, folder, environment and streams to this process, and exits as the real program did.
_STAND_IN = """#!{python} -IS
import marshal, os, socket, sys
line = socket.socket(socket.AF_UNIX)
line.connect({address!r})
socket.send_fds(line, [b"."], [0, 1, 2])
line.sendall(marshal.dumps((sys.argv[1:], os.getcwd(), dict(os.environ))))
line.shutdown(socket.SHUT_WR)
sys.exit(int(line.recv(8)))
"""


def bash(user, text, environment):
    """Gives what it printed. Each command must exit 0, and what is left in the background is interrupted."""
    with tempfile.TemporaryDirectory() as folder, _starting(user, Path(folder)), tempfile.TemporaryFile() as output:
        path = os.pathsep.join([folder, str(Path(sys.executable).parent), environment["PATH"]])
        done = subprocess.run(
            ["bash", "-c", f"set -euo pipefail; trap 'echo \"FAILED ($?): $BASH_COMMAND\"' ERR\n{text}"],
            cwd=user.repo,
            env=environment | {"PATH": path},
            stdin=subprocess.DEVNULL,
            stdout=output,
            stderr=output,
            timeout=300,
        )
        printed = os.pread(output.fileno(), 1 << 24, 0).decode()
    assert (done.returncode, "Traceback" in printed) == (0, False), printed
    return printed


@contextmanager
def _starting(user, folder):
    """Puts `resolve` in the folder, and starts the real one whenever that is called."""
    (folder / "resolve").write_text(_STAND_IN.format(python=sys.executable, address=(address := f"{folder}/line")))
    (folder / "resolve").chmod(0o755)
    started = []

    def accept():
        while True:
            line, _ = listener.accept()
            is_wanted, streams, *_ = socket.recv_fds(line, 1, 3)
            if not is_wanted:
                return line.close()
            started.append(process := _start(user, line, streams))
            threading.Thread(target=_report, args=(process, line)).start()

    with socket.create_server(address, family=socket.AF_UNIX) as listener:
        (accepting := threading.Thread(target=accept)).start()
        try:
            yield
        finally:
            with socket.socket(socket.AF_UNIX) as last:
                last.connect(address)
            accepting.join()
            for process in started:
                process.send_signal(signal.SIGINT)
                process.wait(60)


def _start(user, line, streams):
    with line.makefile("rb") as request:
        arguments, folder, environment = marshal.loads(request.read())
    for name in {name for name in environment if name.startswith("LC_")} - set(os.environ):
        del environment[name]  # the stand-in's own Python set it
    kind = Fork if not user.fresh and can_fork(user.program, environment) else subprocess.Popen
    stdin, stdout, stderr = streams
    process = kind([*user.program, *arguments], cwd=folder, env=environment, stdin=stdin, stdout=stdout, stderr=stderr)
    for each in streams:
        os.close(each)
    return process


def _report(process, line):
    with line:
        line.sendall(b"%d" % process.wait())
