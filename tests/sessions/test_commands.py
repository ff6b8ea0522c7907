"""A person's own commands and mentions of files, in a real sandbox and with a scripted model."""

import asyncio

import pytest

from resolve.app import App
from resolve.core import events
from resolve.core.errors import UsageError
from resolve.runs.executor import Watcher
from resolve.runs.start import resume_run
from resolve.sessions.commands import run_command
from resolve.sessions.options import folder_options
from resolve.sessions.records import Scope
from resolve.sessions.service import Sessions
from tests.support.model import FINISH, Script, call
from tests.support.secrets import GITHUB_TOKEN
from tests.support.user import MEND, PROJECT, QUICK_CHECK, TASK

pytestmark = pytest.mark.any_sandbox
FILES = {
    "docs/plan.md": "first aim\nsecond aim\nthird aim\n",
    "docs/long.txt": "a long story\n" * 20_000,
    "docs/later.txt": "said later\n",
    "private.txt": "nobody's business\n",
    "settings.ini": f"token = {GITHUB_TOKEN}\n",
}


class Conversation:
    def __init__(self, user, script):
        self.runs, self.user, self.script, self.pieces = App().runs, user, script, []
        self.sessions = Sessions(self.runs)
        self.id = self.sessions.store.last(Scope.of_folder(user.repo)).id

    def options(self, **flags):
        return folder_options(self.runs, self.user.repo, {"checks": [QUICK_CHECK], "detect_guard": False} | flags)

    def run(self, command, **flags):
        return asyncio.run(run_command(self.runs, self.id, command, self.options(**flags), self.pieces.append))

    def send(self, task, steering=None, **flags):
        """Returns all that the solver was sent in the message's last request."""
        run = self.runs.load(self.sessions.send(self.id, task, self.options(**flags)).run_id)
        if steering:
            self.runs.store.post(run.id, events.UserMessage(text=steering))
        executor = resume_run(self.runs, run, events.Resumed(options=run.options))
        assert asyncio.run(executor.execute(Watcher(lambda _: None, print, print))).status == "done"
        return self.script.of("solver")[-1].text

    @property
    def tasks(self):
        return [message.result.task for message in self.sessions.store.show(self.id).turns]


@pytest.fixture
def conversation(user, monkeypatch):
    user.commit(PROJECT | FILES)
    with Script(solver=[MEND, FINISH, call("give_up", reason="Enough.")]) as script:
        for name, value in user.environment(script).items():
            monkeypatch.setenv(name, value)
        yield Conversation(user, script)


def test_a_command_needs_no_model_and_the_next_message_tells_of_it(conversation, user):
    output = conversation.run("cat settings.ini; echo $((6 * 7)); exit 3")
    assert (output.exit_code, output.text().endswith("]\n42\n")) == (3, True)
    assert "".join(piece.text for piece in conversation.pieces) == output.text()
    assert all({piece.stream: piece.is_last for piece in conversation.pieces}.values())
    assert conversation.tasks == []

    assert "has not been verified" in conversation.run("echo made >by_hand.txt").text()
    changes = conversation.sessions.changes(conversation.id)
    assert ([file.path for file in changes.files], len(changes.doubts)) == (["by_hand.txt"], 1)
    assert not (user.repo / "by_hand.txt").exists()
    assert conversation.script.requests == []

    told = conversation.send(TASK)
    assert "]\n42\n" in told
    assert GITHUB_TOKEN not in told
    assert conversation.sessions.changes(conversation.id).doubts == changes.doubts
    assert "w * h" in conversation.run("cat shapes.py").text()
    assert conversation.tasks == ["!echo made >by_hand.txt", TASK]


def test_a_command_starts_in_the_users_folder_and_has_the_history(conversation, user):
    user.repo /= "docs"
    output = Conversation(user, conversation.script).run("pwd; git log --format=%s -- plan.md | wc -l")
    assert output.text().split() == ["/workspace/docs", "1"]


def test_a_cancelled_command_leaves_nothing(conversation):
    async def cancel_once_it_prints():
        def on_output(piece):
            if "begun" in piece.text:
                work.cancel()

        command = "touch half; echo begun; sleep 600"
        running = run_command(conversation.runs, conversation.id, command, conversation.options(), on_output)
        work = asyncio.create_task(running)
        await work

    with pytest.raises(asyncio.CancelledError):
        asyncio.run(cancel_once_it_prints())
    with pytest.raises(UsageError, match="no command"):
        conversation.run(" ")
    assert (conversation.tasks, conversation.run("test -e half").exit_code) == ([], 1)


def test_mentioned_files_are_sent_unless_they_are_hidden(conversation, user):
    conversation.run("cat private.txt")
    task = f"{TASK} See @docs/plan.md:2-3, @docs/long.txt, @private.txt, @settings.ini and @../outside.txt."
    (user.root / "outside.txt").write_text("beyond the repository\n")
    told = conversation.send(task, steering="And (@docs/later.txt).", exclude=["private.txt"])
    assert '<file path="docs/plan.md" lines="2-3">\nsecond aim\nthird aim\n</file>' in told
    assert "said later" in told
    assert 1000 < told.count("a long story") < 5000
    assert [text for text in ("nobody's business", "beyond the repository", GITHUB_TOKEN) if text in told] == []
