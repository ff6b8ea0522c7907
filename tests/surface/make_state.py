"""Has this version of resolve store one of everything, and keeps that under `states/VERSION`.

    python -m tests.surface.make_state

It needs Linux with bubblewrap, Docker and PostgreSQL. Only the model is scripted.
"""

import json
import shlex
import shutil
import sys
import tempfile
import threading
from datetime import UTC, datetime, timedelta
from importlib.metadata import version
from pathlib import Path

import psycopg

from tests.support.files import write
from tests.support.model import FINISH, Say, Script, call, refusal, sh
from tests.support.postgres import running_postgres
from tests.support.service import serving
from tests.support.toolchain import python_toolchains
from tests.support.user import MEND, PROJECT, PYTEST, QUICK, QUICK_CHECK, SHAPES, User, eventually
from tests.surface.state import STATES, keep, named_runs

CONFIG = """\
sandbox = "bwrap"
exclude = ["*.secret"]
rules = [{ path = "migrations/", action = "ask" }]
hooks = [{ command = "true", on = ["waiting"] }]

[providers.local]
base_url = "http://localhost:8000/v1"

[prices."openai/scripted"]
input = 1
output = 2
"""
OWN_FILES = {
    "home/MEMORY.md": "- Keep lines short.\n",
    "home/skills/tidy/SKILL.md": "---\nname: tidy\ndescription: Keeps imports sorted.\n---\nSort them.\n",
    "home/roles/solver/prompt.md": "Solve the task.\n",
    "issue.md": "Write notes <notes>\n\nThe project has none.\n",
    "evaluation/shapes/shapes.py": SHAPES,
    "evaluation/hidden/check.sh": QUICK_CHECK,
    "evaluation/tasks.jsonl": json.dumps(
        {
            "id": "area",
            "repo": "shapes",
            "statement": "Mend area() <mend>",
            "hidden_tests": "hidden",
            "test_command": "sh check.sh",
            "checks": [QUICK_CHECK],
        }
    ),
}
EVALUATE = "eval ../evaluation/tasks.jsonl --out ../evaluation/results --max-rounds 1"
FIBONACCI = "What is the {}th Fibonacci number?".format
DETECTOR = call(
    "submit_detector",
    name="fibonacci",
    keywords=["Fibonacci"],
    code=r"""import re
def detect(text):
    if found := re.fullmatch(r"What is the (\d+)th Fibonacci number\?", text):
        return str(round(((1 + 5**0.5) / 2) ** int(found[1]) / 5**0.5))
""",
    examples=[{"text": FIBONACCI(n), "answer": answer} for n, answer in ((5, "5"), (6, "8"), (7, "13"))],
)
NOTES = call("write_file", path="NOTES.md", content="Größe ist 面积.\n")
WRITTEN = ("--no-guard", "--check", "test -f NOTES.md")
LOOK = call("read_file", path="shapes.py") + call("list_dir") + sh("seq 600; mkdir __pycache__; touch __pycache__/a")
LEARN = call("learning_write", kind="gotcha", text="area() takes the width first.")


class Model:
    """Gives the solver, and any chat, the replies that were lined up. With none left, it never answers."""

    def __init__(self):
        self.replies, self.stalled = [], threading.Event()
        self.script = Script(solver=[self._next], other=[self._next])

    def _next(self, _request):
        if not self.replies:
            self.stalled.set()
            threading.Event().wait()
        return self.replies.pop(0)


class Story:
    def __init__(self, user, model):
        self.user, self.model = user, model

    def do(self, *arguments, replies=(), code=0):
        self.model.replies = list(replies)
        done = self.user.resolve(*arguments, "--json", script=self.model.script)
        assert (done.code, self.model.replies) == (code, []), (arguments, done.stderr)
        return done.json

    def finished_runs(self):
        busy, full = refusal(429, "busy", "Busy.", retry_after_ms="1"), refusal(400, "context_length_exceeded", "Long.")
        replies = [busy, LOOK, LEARN, full, Say("Looked around."), NOTES, FINISH, MEND, FINISH]
        rounds = ("--max-rounds", "1", "--auto-continue", "1")
        self.do(
            "Mend it, and write notes <team>", "--multi-agent", "--check", PYTEST, *WRITTEN, *rounds, replies=replies
        )
        self.do("2 + 2")
        self.do(FIBONACCI(20), replies=[Say("It is 6765."), DETECTOR])
        self.do(*EVALUATE.split(), replies=[MEND, FINISH])

    def stopped_runs(self):
        self.do("Mend it <waiting>", *QUICK, "--ask", "high", replies=[MEND, sh("rm old.txt")], code=3)
        self.do("Mend it <error>", *QUICK, replies=[MEND, refusal(429, "insufficient_quota", "No credit.")], code=4)

        self.do("Mend it <cancelled>", *QUICK, "--ask", "high", replies=[MEND, sh("rm old.txt")], code=3)
        self.do("runs", "deny", "last", "Keep it.")
        self.do("runs", "say", "last", "Go on.")
        self.do("runs", "resume", "--max-steps", "3", replies=[NOTES], code=3)
        self.do("runs", "rollback", "last", "1")
        self.do("runs", "cancel")

        self.model.replies = [MEND]
        process = self.user.start("Mend it <interrupted>", *QUICK, script=self.model.script)
        assert self.model.stalled.wait(300)
        process.kill()
        self.user.finish(process)
        if url := self.user.variables.get("RESOLVE_DATABASE_URL"):
            with psycopg.connect(url) as database:  # so that its lease has run out by any clock
                database.execute("UPDATE resolve.leases SET until = '2000-01-01'")
        self.do("runs", "say", "last", "Mind the tests.")

    def conversations(self):
        self.do("sessions", "new", "first")
        self.do("sessions", "send", "Write notes <session>", *WRITTEN, replies=[NOTES, FINISH])
        self.do("sessions", "save", "../saved.zip")
        self.do("sessions", "open", "../saved.zip")
        self.do("workspaces", "new", "notes", "--issue", "../issue.md", *WRITTEN)
        self.do("--workspace", "notes", replies=[NOTES, FINISH])
        answer = Say("It adds: see shapes.py:2, not shapes.py:70.")
        self.do("chat", "--edit", "What is wrong in @shapes.py?", replies=[MEND, answer])
        self.do("learnings", "add", "Tests lie under tests/.")

    def follow_up(self):
        first = self.do("Mend it <followed>", *QUICK, replies=[MEND, FINISH])["run_id"]
        message = ("--kind", "docs", "--max-rounds", "1", "Write notes <later>")
        self.do("continue", "--run", first, *message, replies=[NOTES, FINISH])

    def signed_off_run(self):
        loosen = call("edit_file", path="tests/test_shapes.py", old_string="== 10", new_string=">= 10")
        partial = self.do("Mend it <signed>", *QUICK, "--max-rounds", "1", replies=[MEND + loosen, FINISH], code=1)
        self.do("runs", "accept", partial["run_id"], *(finding["id"] for finding in partial["findings"]))

    def service(self):
        self.do("tokens", "add", "pipeline", "--repo", ".")
        soon = (datetime.now(UTC) + timedelta(seconds=10)).isoformat(timespec="seconds")
        self.do("schedules", "add", "once", "--at", soon, "--tz", "UTC", "--gate", "true", *QUICK, "Mend it <fired>")
        self.do("schedules", "add", "nightly", "--cron", "0 2 * * *", "--tz", "Europe/Paris", "Tidy up")
        self.do("schedules", "disable", "nightly")
        self.model.replies = [MEND, FINISH]
        with serving(self.user, "--jobs", "1", script=self.model.script) as api:
            eventually(lambda: api.get("/v1/schedules/once/history").json()["history"], 300)
        with serving(self.user, "--jobs", "0", script=self.model.script) as api:
            api.submit(task="Mend it <queued>")

    def applied_run(self):
        self.do("Add a licence <applied>", "--no-guard", "--check", "test -f COPYING", replies=[sh(">COPYING"), FINISH])
        self.do("apply", "last")

    def answers(self):
        """What each command that only reads says now."""
        named = named_runs(self.do("runs", "list"))
        commands = ["runs list", *(f"runs diff {named[name]}" for name in ("team", "waiting", "interrupted"))]
        commands += [f"runs show {named['waiting']}", f"runs checkpoints {named['cancelled']}"]
        commands += [f"runs transcript {named['team']} solver", "sessions list"]
        for session in self.do("sessions", "list")["sessions"]:
            commands += [f"sessions show {session['id']}", f"sessions diff {session['id']}"]
        commands += ["workspaces show notes", "workspaces diff notes", "chat --show last", "learnings list"]
        commands += ["schedules list", "schedules history once", "codegen list", "skills show tidy", EVALUATE]
        commands += ["tokens list", f"runs show {named['signed']}", f"runs diff {named['later']}"]
        return {command: self.do(*shlex.split(command)) for command in commands}


def make(folder, toolchains, database_url=None):
    with tempfile.TemporaryDirectory() as root, (model := Model()).script:
        story = Story(user := User(Path(root).resolve()), model)
        user.variables = {"RESOLVE_DATABASE_URL": database_url} if database_url else {}
        user.commit(PROJECT | {"old.txt": "old\n", "resolve.toml": "[limits]\nprocesses = 512\n"})
        write(user.root, OWN_FILES)
        user.configure(f"toolchains = {json.dumps(toolchains)}\n{CONFIG}")
        story.do("trust")
        story.finished_runs()
        story.stopped_runs()
        story.follow_up()
        story.signed_off_run()
        story.conversations()
        story.applied_run()
        story.service()
        answers = story.answers()
        write(user.home, {"config.toml": CONFIG})
        if database_url:
            shutil.rmtree(user.home / "work")  # a cache, which another machine would not have
        keep(user, folder, answers)


def main():
    if (folder := STATES / version("resolve")).exists():
        sys.exit(f"{folder} is there already. The state of a released version is never made again.")
    with tempfile.TemporaryDirectory() as python, running_postgres() as postgres:
        toolchains = python_toolchains(Path(python))
        make(folder / "sqlite", toolchains)
        make(folder / "postgres", toolchains, postgres.new_database())


if __name__ == "__main__":
    main()
