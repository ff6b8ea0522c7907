"""Drives a real sandbox from plain, synchronous tests."""

import asyncio
import os
import shutil
import uuid
from contextlib import contextmanager
from pathlib import Path

from testcontainers.core.image import DockerImage

from resolve.adapters.bwrap.host_view import HostView
from resolve.adapters.bwrap.jail import Jail
from resolve.adapters.bwrap.sandboxes import BwrapSandboxes
from resolve.adapters.docker.sandboxes import DockerSandboxes
from resolve.config.paths import bundled
from resolve.core.config_tables import Limits
from resolve.core.tool import ToolError
from resolve.tools.registry import TOOLS
from tests.support.files import write


def docker_sandboxes(**limits):
    """With a home of their own, so that a sweep meets no other test's containers."""
    return DockerSandboxes(f"test-{uuid.uuid4().hex}", bundled("sandbox-images"), Limits(**limits))


def bwrap_sandboxes(view=None, **limits):
    return BwrapSandboxes(Jail(view or HostView(), Limits(**limits)), Path(os.devnull))


@contextmanager
def lifeline(folder):
    """Gives a function that says whether any process holds the FIFO `line` in `folder` open for writing."""
    os.mkfifo(folder / "line")
    (folder / "line").chmod(0o666)
    with open(os.open(folder / "line", os.O_RDONLY | os.O_NONBLOCK), "rb", buffering=0) as line:
        yield lambda: line.read(1) is None


@contextmanager
def built(folder, base, *instructions):
    """An image that is removed afterwards. The label keeps parallel tests from sharing its layers."""
    name = f"test-{uuid.uuid4().hex[:12]}"
    write(folder, {"Dockerfile": "\n".join([f"FROM {base}", f"LABEL test={name}", *instructions])})
    with DockerImage(path=folder, tag=name, rm=True):
        yield name


class Box:
    """A sandbox, and the folder that is its workspace."""

    def __init__(self, sandboxes, image, folder, writable=True, hosts=None):
        self.sandboxes, self.folder = sandboxes, folder
        self.image, self._writable, self._hosts = image, writable, hosts
        self._runner = asyncio.Runner(loop_factory=asyncio.new_event_loop)
        self.wait = self._runner.run

    def __enter__(self):
        self.put({})
        try:
            starting = self.sandboxes.start(self.image, self.folder, "run", "solver", self._writable, self._hosts)
            self.sandbox = self.wait(starting)
        except BaseException:
            self._runner.close()
            raise
        return self

    def __exit__(self, *error):
        with self._runner:
            self.wait(self.sandbox.close())

    def put(self, files):
        write(self.folder, files)
        for path in [self.folder, *self.folder.rglob("*")]:
            os.lchown(path, *self.sandboxes.owner)

    def get(self, name):
        return (self.folder / name).read_bytes()

    def empty(self):
        for path in self.folder.iterdir():
            shutil.rmtree(path) if path.is_dir() and not path.is_symlink() else path.unlink()

    def run(self, script, timeout=30, **options):
        return self.wait(self.sandbox.run(script, timeout, **options))

    def says(self, script):
        """The output of a script that must succeed."""
        output = self.run(script)
        assert output.exit_code == 0, output
        return output.data.decode()

    def event(self, tool, **arguments):
        event = self.wait(TOOLS[tool].use(self.sandbox, TOOLS[tool].arguments(**arguments)))
        event.model_dump_json()
        return event

    def use(self, tool, **arguments):
        return self.event(tool, **arguments).output

    def refusal(self, tool, **arguments):
        """What the model is told of its mistake."""
        try:
            output = self.use(tool, **arguments)
        except ToolError as error:
            return str(error)
        raise AssertionError(f"{tool} was not refused: {output}")


ODD_NAMES = [
    "two words.txt",
    " padded ",
    'it\'s "quoted"',
    "-rf",
    "-",
    "*",
    "[id].tsx",
    "{a,b}",
    "$(touch ran)",
    "`touch ran`;$HOME",
    "~",
    "back\\slash\\n",
    "100%s",
    "line\nfeed",
    "ends\n",
    "naïve 日本語 🙂",
    "a:1:b",
]
