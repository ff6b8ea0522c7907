"""A user at a shell, with a home and a project of their own."""

import json
import os
import shutil
import subprocess
import time
from dataclasses import dataclass

from resolve.adapters.store.event_log import SqlStore
from resolve.adapters.store.sqlite import SqliteDatabase
from tests.support.files import GIT_ENVIRONMENT, commit, git, write
from tests.support.forks import PROGRAM, Fork, can_fork
from tests.support.model import KEY, call

TOKEN = "token-of-the-tests"
TASK = "area() gives the wrong answer; mend it."
PYTEST = "python3 -m pytest -q"
SHAPES = "def area(w, h):\n    return w + h\n\n\ndef perimeter(w, h):\n    return 2 * (w + h)\n"
TEST_PERIMETER = "from shapes import area, perimeter\n\n\ndef test_perimeter():\n    assert perimeter(2, 3) == 10\n"
TEST_AREA = "\n\ndef test_area():\n    assert area(2, 3) == 6\n"
PROJECT = {"shapes.py": SHAPES, "tests/test_shapes.py": TEST_PERIMETER + TEST_AREA}
MEND = call("edit_file", path="shapes.py", old_string="return w + h", new_string="return w * h")
MENDED = SHAPES.replace("return w + h", "return w * h")
# Tells the bug from the fix without starting pytest, for tests that are about something else.
QUICK_CHECK = "python3 -Bc 'from shapes import *; assert area(2, 3) == 6'"
# Without `--no-guard`, the project's own suite would be detected and run five times beside it.
QUICK = ("--no-guard", "--check", QUICK_CHECK)


@dataclass
class Done:
    code: int
    raw: bytes
    stderr: str

    @property
    def stdout(self):
        return self.raw.decode()

    @property
    def json(self):
        assert self.raw, self.stderr
        return json.loads(self.raw)

    @property
    def ending(self):
        return self.code, self.json["verdict"]


class User:
    def __init__(self, root):
        self.root, self.repo, self.home = root, root / "project", root / "home"
        self.repo.mkdir()
        self.home.mkdir()
        self.variables = {}
        self.program = list(PROGRAM)
        self.fresh = bool(os.environ.get("RESOLVE_TEST_FRESH"))  # a new interpreter for each start, and not a fork

    def commit(self, files=PROJECT):
        commit(self.repo, files)

    def configure(self, text):
        """Adds to `config.toml`."""
        with (self.home / "config.toml").open("a") as file:
            print(text, file=file)

    def environment(self, script=None):
        dropped = ("RESOLVE_", "OPENAI_", "ANTHROPIC_", "AZURE_", "OTEL_", "PYTHONDONTWRITEBYTECODE")
        kept = {
            name: value for name, value in os.environ.items() if not (name.startswith(dropped) or "API_KEY" in name)
        }
        own = {"RESOLVE_HOME": str(self.home), "RESOLVE_TOKEN": TOKEN, "RESOLVE_PULL": "never", **GIT_ENVIRONMENT}
        if script:
            own |= {"RESOLVE_MODEL": "openai/scripted", "OPENAI_BASE_URL": script.url, "OPENAI_API_KEY": KEY}
        return kept | own | self.variables

    def start(self, *arguments, script=None, stdin=subprocess.DEVNULL):
        command, pipe = [*self.program, *map(str, arguments)], subprocess.PIPE
        environment = self.environment(script)
        kind = Fork if not self.fresh and can_fork(self.program, environment) else subprocess.Popen
        return kind(command, cwd=self.repo, env=environment, stdin=stdin, stdout=pipe, stderr=pipe)

    def finish(self, process, stdin=None):
        with process:
            try:
                stdout, stderr = process.communicate(stdin, timeout=300)
            finally:
                process.kill()
        assert b"Traceback" not in stderr, stderr.decode()
        return Done(process.returncode, stdout, stderr.decode())

    def resolve(self, *arguments, script=None, stdin=b""):
        return self.finish(self.start(*arguments, script=script, stdin=subprocess.PIPE), stdin)

    def run(self, script, *options, task=TASK):
        """One run with `--json`, against the script."""
        with script:
            return self.resolve("--json", *options, task, script=script)

    def verify(self, changes, *options):
        write(self.repo, changes)
        return self.resolve("verify", "--json", *options)

    def events(self, done, kind):
        """The stored events of that type."""
        return [
            each
            for each in SqlStore(SqliteDatabase(self.home / "resolve.db")).events(done.json["run_id"])
            if each.type == kind
        ]

    def patched(self, done):
        """A copy of the project, with the run's patch put on it by plain git."""
        copy = self.root / f"patched-{done.json['run_id']}"
        shutil.copytree(self.repo, copy, symlinks=True)
        git(copy, "apply", done.json["patch"])
        return copy


def containers(run_id):
    listing = ["docker", "ps", "--all", "--quiet", "--filter", f"label=resolve.run={run_id}"]
    return subprocess.check_output(listing, text=True).split()


def eventually(probe, seconds=60):
    deadline = time.monotonic() + seconds
    while not (value := probe()):
        assert time.monotonic() < deadline, "it never came about"
        time.sleep(0.05)
    return value
