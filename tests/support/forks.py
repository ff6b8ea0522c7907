"""Starts `resolve` without paying for its imports each time. Linux only.

A server imports everything once, and forks for each start. The fork is a real child of the test's process, with its
own arguments, folder, environment, standard streams, signals and exit code.
"""

import atexit
import ctypes
import functools
import gc
import importlib
import marshal
import os
import pkgutil
import runpy
import socket
import subprocess
import sys
import threading

PROGRAM = [sys.executable, "-m", "resolve"]
# The interpreter reads these as it starts, so a fork cannot be given other values.
_READ_AT_START = ("PYTHON", "LANG", "LC_", "TZ", "LD_")
# Libraries that nothing imports until they are used.
_LATE = ("anyio._backends._asyncio", "httpcore", "genai_prices.data", "langchain_core.tracers.context")
_PR_SET_CHILD_SUBREAPER = 36
_turn = threading.Lock()


def can_fork(program, environment):
    return sys.platform == "linux" and program == PROGRAM and _at_start(environment) == _at_start(os.environ)


class Fork(subprocess.Popen):
    """Takes `cwd`, `env` and the three streams, and no other setting."""

    def _execute_child(self, args, _program, _hook, _close, _pass, cwd, env, _info, _flags, _shell, *rest):
        pipes = rest[:6]
        streams = [number if given < 0 else given for number, given in enumerate((pipes[0], pipes[3], pipes[5]))]
        with _turn:
            line = _server()
            # The fork is orphaned at once, and so becomes ours.
            _adopt_orphans(True)
            try:
                socket.send_fds(line, [marshal.dumps((args[len(PROGRAM) :], str(cwd), env))], streams)
                self.pid = int(line.recv(32))
            finally:
                _adopt_orphans(False)
        self._child_created = True
        self._close_pipe_fds(*pipes)


def _at_start(environment):
    names = {name for name in environment if name.startswith(_READ_AT_START)} - {"PYTHONDONTWRITEBYTECODE"}
    return {name: environment[name] for name in names}


def _adopt_orphans(wanted):
    assert ctypes.CDLL(None).prctl(_PR_SET_CHILD_SUBREAPER, *map(ctypes.c_ulong, (wanted, 0, 0, 0))) == 0


@functools.cache
def _server():
    """It ends with the line to it, and so with this process."""
    ours, theirs = socket.socketpair(type=socket.SOCK_SEQPACKET)
    with theirs:
        server = subprocess.Popen([sys.executable, "-P", __file__], env=_at_start(os.environ), stdin=theirs)
    atexit.register(server.wait)
    atexit.register(ours.close)
    return ours


def _import_all():
    import resolve
    from resolve.cli import startup
    from resolve.core.record import Record

    startup.trim()
    gc.disable()
    for module in pkgutil.walk_packages(resolve.__path__, "resolve."):
        if module.name != "resolve.__main__":
            importlib.import_module(module.name)
    for name in _LATE:
        importlib.import_module(name)
    records = [Record]
    for record in records:
        records += record.__subclasses__()
        record.model_rebuild()
    assert threading.active_count() == 1, "a fork would lose the other threads"
    gc.freeze()  # or each fork's collector would copy every page
    gc.enable()


def _serve(line):
    """Returns only in a fork, with what it was asked for."""
    while True:
        request, streams, *_ = socket.recv_fds(line, 1 << 18, 3)
        if not request:
            os._exit(0)
        reading, writing = os.pipe()
        if not (between := os.fork()):
            if pid := os.fork():
                os.write(writing, b"%d" % pid)
                os._exit(0)
            return streams, *marshal.loads(request)
        os.waitpid(between, 0)
        line.send(os.read(reading, 32))
        for each in (reading, writing, *streams):
            os.close(each)


def _become(streams, arguments, folder, environment):
    for number, stream in enumerate(streams):
        os.dup2(stream, number)
    # A stream remembers whether it is a terminal, and whether it can seek.
    for number, name in enumerate(("stdin", "stdout", "stderr")):
        old, buffering = getattr(sys, name), 1 if name == "stderr" else -1
        new = open(number, old.mode, buffering, old.encoding, old.errors, "\n", closefd=False)  # noqa: SIM115
        setattr(sys, name, new)
        setattr(sys, f"__{name}__", new)
    os.closerange(3, max(streams) + 3)
    os.chdir(folder)
    os.environ.clear()
    os.environ.update(environment)
    sys.argv = ["resolve", *arguments]


if __name__ == "__main__":
    _import_all()
    _line = socket.socket(fileno=0)
    _request = _serve(_line)
    _line.detach()
    _become(*_request)
    if "TEST_FAULT" in os.environ:
        runpy.run_path(os.path.join(os.path.dirname(__file__), "faults.py"), run_name="__main__")
    importlib.import_module("resolve.__main__")
