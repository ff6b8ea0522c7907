"""Runs a real `bash` for a user, in which `resolve` starts as quickly as it does in other tests."""

import marshal
import os
import signal
import socket
import subprocess
import sys
import tempfile
import threading
import traceback
from contextlib import contextmanager
from pathlib import Path

from tests.support.forks import Fork, can_fork

# It hands its arguments, folder, environment and streams to this process, and exits as the real program did.
_STAND_IN = """#!{python} -IS
import marshal, os, socket, sys
connection = socket.socket(socket.AF_UNIX)
connection.connect({address!r})
socket.send_fds(connection, [b"."], [0, 1, 2])
connection.sendall(marshal.dumps((sys.argv[1:], os.getcwd(), dict(os.environ))))
connection.shutdown(socket.SHUT_WR)
sys.exit(int(connection.recv(8)))
"""


def bash(user, text, environment):
    """Runs the text, and returns its output. Each command must exit 0; those in the background are interrupted."""
    with (
        tempfile.TemporaryDirectory() as folder,
        _fake_resolve_command(user, Path(folder)),
        tempfile.TemporaryFile() as output,
    ):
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
def _fake_resolve_command(user, folder):
    """Puts `resolve` in the folder, and starts the real one whenever that is called."""
    address = f"{folder}/socket"
    (folder / "resolve").write_text(_STAND_IN.format(python=sys.executable, address=address))
    (folder / "resolve").chmod(0o755)
    started = []

    def accept():
        while True:
            connection, _ = listener.accept()
            is_wanted, streams, *_ = socket.recv_fds(connection, 1, 3)
            if not is_wanted:
                return connection.close()
            try:
                process = _start(user, connection, streams)
            except Exception:  # Otherwise the shell would wait for an exit code until its time ran out.
                os.write(streams[2], traceback.format_exc().encode())
                connection.close()
                continue
            started.append(process)
            threading.Thread(target=_report_exit_code, args=(process, connection)).start()

    with socket.create_server(address, family=socket.AF_UNIX) as listener:
        accepting = threading.Thread(target=accept)
        accepting.start()
        try:
            yield
        finally:
            with socket.socket(socket.AF_UNIX) as last:
                last.connect(address)
            accepting.join()
            for process in started:
                process.send_signal(signal.SIGINT)
                process.wait(60)


def _start(user, connection, streams):
    with connection.makefile("rb") as request:
        arguments, folder, environment = marshal.loads(request.read())
    for name in {name for name in environment if name.startswith("LC_")} - set(os.environ):
        del environment[name]  # the stand-in's own Python set it
    kind = Fork if not user.fresh and can_fork(user.program, environment) else subprocess.Popen
    stdin, stdout, stderr = streams
    process = kind([*user.program, *arguments], cwd=folder, env=environment, stdin=stdin, stdout=stdout, stderr=stderr)
    for stream in streams:
        os.close(stream)
    return process


def _report_exit_code(process, connection):
    with connection:
        connection.sendall(b"%d" % process.wait())
