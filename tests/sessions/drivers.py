"""Drive sessions on real git and real stores. They write a run's work to its log, as its solver would."""

from resolve.app import App
from resolve.cleanup.clean import clean
from resolve.core import events
from resolve.core.options import Options
from resolve.runs.finalize import RunFinalizer
from resolve.sessions.files import WorkspaceFiles
from resolve.sessions.records import TERMINAL_TASK, Scope
from resolve.sessions.service import Sessions
from resolve.sessions.terminal import close_terminal_run
from resolve.sessions.workspaces import NamedWorkspaces
from tests.support.files import commit
from tests.support.sandbox import bwrap_sandboxes

POEM = "".join(f"line {number}\n" for number in range(9))


def poem(**lines):
    return "".join(lines.get(f"l{number}", f"line {number}") + "\n" for number in range(9))


class SessionDriver:
    """A session on a folder with a poem, in a home of its own."""

    def __init__(self, root, monkeypatch, name="here", repo=None):
        monkeypatch.setenv("RESOLVE_HOME", str(root / f"home-{name}"))
        self.runs, self.repo = App().runs, repo or root / name
        self.sessions = Sessions(self.runs)
        if not repo:
            self.repo.mkdir()
            commit(self.repo, {"poem.txt": POEM, "other.txt": "other\n"})
        self.id = self.sessions.store.last(self.scope).id

    @property
    def scope(self):
        return Scope.of_folder(self.repo)

    def send(self, task, files=None, verdict="pass", **options):
        message = self.sessions.send(self.id, task, Options(**options))
        self.work(message.run_id, files or {}, verdict)
        return message

    def work(self, run_id, files, verdict="pass"):
        """Records that the run wrote those files. With no verdict, the log is left as a kill leaves it."""
        with self.runs.writing(run_id) as (journal, _):
            run, contents = journal.run, {path: text.encode() for path, text in files.items()}
            head = self.runs.checkpoints(run_id).compose(run.head, run.head, [], contents)
            usage = events.Usage(model="m", input_tokens=10, cost_usd=0.5)
            journal.record(events.Resumed(options=run.options), usage, events.Checkpoint(checkpoint=head))
            if verdict:
                journal.record(events.VerdictGiven(checkpoint=head, verdict=verdict, reasons=()))
                finalizer = RunFinalizer(self.runs, journal)
                finalizer.set_status("done")
                finalizer.record()

    def ask(self, run_id, files):
        """Makes an edit that waits for a person."""
        before = self.runs.load(run_id).head
        self.work(run_id, files, None)
        with self.runs.writing(run_id) as (journal, _):
            about = {"about": "edit", "risk": "high", "reasons": (), "before": before, "checkpoint": journal.run.head}
            journal.record(events.ReviewRequest(review="r", **about), role="solver", conversation="c")
            finalizer = RunFinalizer(self.runs, journal)
            finalizer.set_status("waiting")
            finalizer.record()

    def seen(self, message, path):
        """Returns a file as that run found it."""
        data = self.runs.checkpoints(message.run_id).read(self.runs.load(message.run_id).base, path)
        return data and data.decode()

    def read(self, path):
        return (self.repo / path).read_text()

    @property
    def changed(self):
        return sorted(file.path for file in self.sessions.changes(self.id).files)

    @property
    def tasks(self):
        return [message.result.task for message in self.sessions.store.show(self.id).turns]

    def clean(self, **settings):
        clean(self.runs, bwrap_sandboxes(), older_than=0, **settings)


class WorkspaceDriver(SessionDriver):
    """The named workspace `w`, once `make` has created it."""

    def __init__(self, root):
        self.runs, self.repo = App().runs, root / "poems"
        self.workspaces = NamedWorkspaces(self.runs)
        self.sessions = self.workspaces.sessions
        commit(self.repo, {"poem.txt": POEM, "other.txt": "other\n", ".gitignore": "*.log\n"})

    def make(self, *places, **settings):
        self.workspaces.create("w", [(str(place), None) for place in places or [self.repo]], None, settings)
        self.id = self.workspaces.last_session(self.record)
        return self

    @property
    def record(self):
        return self.workspaces.find("w")

    def text(self, path="poem.txt"):
        workspace = WorkspaceFiles(self.runs, self.record)
        data = workspace.checkpoints.read(workspace.preview(workspace.state).head, path)
        return data and data.decode()

    def edit(self, how, **lines):
        """Changes those lines of the poem, in a terminal, from a chat, or on the base branch."""

        def changed(text):
            return "".join(f"{lines.get(f'l{number}', line)}\n" for number, line in enumerate(text.splitlines()))

        if how == "update":
            commit(self.repo, {"poem.txt": changed(self.read("poem.txt"))})
            return self.workspaces.update(self.record)
        if how == "chat":
            workspace = WorkspaceFiles(self.runs, self.record)
            digest = workspace.checkpoints.digest(workspace.preview(workspace.state).head, ["poem.txt"])
            return self.workspaces.write_file(self.record.id, "poem.txt", digest, changed(self.text()).encode())
        text = changed(self.text())
        message = self.sessions.send(self.id, TERMINAL_TASK, Options(), by_hand=True)
        self.work(message.run_id, {"poem.txt": text}, "unverified")
        close_terminal_run(self.runs, self.id)
        return message
