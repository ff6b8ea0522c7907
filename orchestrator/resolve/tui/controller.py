"""The open session, and what messages and commands do to it. This module does not use Textual.

Whatever a person asks for is done in order on one thread, so the screen never waits for it.
"""

import os
import threading
from collections.abc import Callable, Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, suppress
from functools import partial
from itertools import islice
from pathlib import Path
from typing import Any

from resolve.app import App
from resolve.cleanup.erase import erase_session
from resolve.config.load import WORKBENCH_DEFAULTS, Configuration
from resolve.core.errors import ConflictError, ResolveError, UsageError
from resolve.core.events import Event
from resolve.core.messages import Picture
from resolve.core.options import Options
from resolve.core.text import pluralize
from resolve.languages.registry import UNSEARCHED_FOLDERS
from resolve.reports.formatting import Styled
from resolve.runs.advice import Advice
from resolve.runs.client import LocalClient, is_only_here
from resolve.runs.remote.client import ServerClient
from resolve.runs.remote.upload import INCLUDE_WARNING
from resolve.sessions.follow_up import with_new_flags
from resolve.sessions.locks import reserve_run
from resolve.sessions.options import folder_options, with_real_holdout
from resolve.sessions.records import Scope, SessionMessage
from resolve.sessions.remote import given_options, send_to_server
from resolve.sessions.results import SessionDetail
from resolve.sessions.service import Sessions
from resolve.tui.cards import error_card, response_card
from resolve.tui.claim import ConversationClaim
from resolve.tui.excerpts import read_excerpts
from resolve.tui.follower import RunFollower
from resolve.tui.kept import flags_of_work, kept_rows
from resolve.tui.pictures import Attachments
from resolve.tui.remote_follower import RemoteFollower
from resolve.tui.screen import Screen
from resolve.tui.shell import ShellCommand
from resolve.tui.state import WorkbenchState

EVENTS_PER_PAGE = 1000
_MAX_PATHS = 20_000
_CLOSE_TIMEOUT_SECONDS = 10
_WELCOME = [
    ("The work is done in a copy. Your files change only when you /accept.", "dim"),
    ("", ""),
    ("/         lists the commands", "dim"),
    ("@file     sends a file with your message", "dim"),
    ("!command  runs a command in the sandbox, with no model", "dim"),
]
_IN_ANOTHER_TERMINAL = "This conversation is in use in another terminal"


class SessionController:
    """Holds the open session of the folder `repo`. `flags` override the configuration for each message.

    With a `server`, that executes each message's run.
    """

    def __init__(
        self, app: App, repo: Path, flags: Mapping[str, Any], screen: Screen, server: ServerClient | None = None
    ) -> None:
        self.server = server
        self.app, self.runs, self.sessions = app, app.runs, Sessions(app.runs)
        self.repo, self.scope = repo, Scope.of_folder(repo)
        self._own_flags = dict(flags)
        self._kept_flags: dict[str, Any] = {}  # Those that the open session's unaccepted work was given.
        self.screen = screen
        self.state = WorkbenchState(Options(), place=repo.name, server=server.server if server else None)
        self.session_id = ""
        self.removal_to_confirm = ""  # The id of the session that `/rm` has just warned about.
        self.rolled_back_within_run = False
        self.follower: RunFollower | None = None
        self.paths: list[str] = []
        self.attachments = Attachments()
        self.claim = ConversationClaim(self.sessions)
        self._shell: ShellCommand | None = None
        self._spare_session = ""  # The one that was started because the last was in use.
        self._unshown: list[tuple[SessionMessage, int]] = []  # Each message, and how many of its events are not shown.
        self._command_pool, self._file_pool = ThreadPoolExecutor(1), ThreadPoolExecutor(1)
        self._is_refresh_queued = threading.Event()
        self.runs.deliveries.notify = partial(self.tell, style="yellow")

    @property
    def flags(self) -> dict[str, Any]:
        """The flags of the next message."""
        return with_new_flags(self._kept_flags, self._own_flags)

    def enqueue(self, work: Callable[[], object], busy: str = "") -> None:
        """Does `work` after what is queued already, and shows `busy` meanwhile. An error is shown as a card."""

        def run() -> None:
            self.state.busy = busy
            try:
                with self._advice().in_errors():
                    work()
            except Exception as error:
                self.screen.add(error_card(error))
            self.state.busy = ""

        with suppress(RuntimeError):  # The workbench is closing.
            self._command_pool.submit(run)

    def tell(self, text: str, style: str = "", body: list[Styled] | None = None) -> None:
        self.screen.add(response_card(text, style, body or ()))

    def start(self, session: SessionDetail, was_chosen: bool = False) -> None:
        """Shows the first session, and whatever is wrong with the configuration.

        If another terminal has the session, a new one is started, unless the person asked for this one.
        """
        if was_chosen or self._take(session.id):
            self.show(session)
        else:
            self.show(self.sessions.store.create(self.scope))
            self._spare_session = self.session_id
            self.tell("Your last conversation is in use in another terminal, so this is a new one.", "dim")
        try:
            warning = Configuration.load(self.repo, defaults=WORKBENCH_DEFAULTS).warning
        except UsageError as error:
            warning = str(error)
        if warning:
            self.tell(warning, "yellow")
        options = self.resolve_options()
        if self.server:
            self.tell(f"Messages run on {self.server.server}, which receives this folder's files.", "dim")
            if options.include:
                self.tell(INCLUDE_WARNING, "yellow")

    def resolve_options(self, **flags: Any) -> Options:
        """Returns the options of the next message. New `flags` are kept only if they can be used."""
        given = with_new_flags(self._kept_flags, self._own_flags | flags)
        if self.server:
            options = given_options(self.repo, given, WORKBENCH_DEFAULTS)
        else:
            options = folder_options(self.runs, self.repo, given, WORKBENCH_DEFAULTS)
        self._own_flags, self.state.options = self._own_flags | flags, options
        return options

    def show(self, session: SessionDetail) -> None:
        """Shows a session in place of the open one. Only its newest events are read."""
        self._stop_following()
        last = session.turns[-1] if session.turns else None
        is_another = session.id != self.session_id
        self.session_id, self.follower, self.rolled_back_within_run = session.id, None, False
        self.state.place = " · ".join(filter(None, [self.repo.name, session.name]))
        self.state.result = last.result if last else None
        self.state.files = ()
        self._unshown = [(message, message.events) for message in session.turns]
        self.state.is_watching = not self._take(session.id)
        excerpts = [read_excerpts(self.runs, last.result)] if last and not last.is_foreign else []
        self.screen.reset([message.result.task for message in session.turns], [*excerpts, *self._next_page()])
        self.refresh_files()
        if self.state.is_watching:
            self.tell(f"{_IN_ANOTHER_TERMINAL}, so you can only watch it here.", "yellow")
        if is_another:
            self._keep_flags_of_work(session)
        if not last:
            self.tell("Say what to change, or ask about the code.", "bold", _WELCOME)
        elif last.run_id == self.sessions.current_run(session.id) and self.runs.store.length(last.run_id):
            follower = self._follow(last.run_id, last.events)
            is_unfinished, elsewhere = last.result.status != "done", self.runs.start_of(last.run_id).server
            if is_unfinished and elsewhere and not follower.client.server:
                self.tell(f"The last run is on a server. To follow it, use: resolve --server {elsewhere}", "yellow")
            elif last.result.is_under_way or last.result.reviews or (is_unfinished and elsewhere):
                follower.start(None)

    def show_earlier(self) -> None:
        if page := self._next_page():
            self.screen.add_earlier(page)

    def send(self, text: str) -> None:
        """Sends text to the run that is under way, or else as a new message. Refused text goes back to the input."""
        try:
            self.require_control()
            pictures = self.attachments.named_in(text)
            if pictures and self.state.doing:
                raise ConflictError("A picture cannot be added to a run that is under way", "Send it afterwards.")
            if not self._steer(text):
                self._start_run(text, pictures)
        except ResolveError:
            self.screen.draft(text)
            raise

    def run_shell(self, command: str) -> None:
        """Starts a person's own command in a sandbox on this machine. It needs no model."""
        try:
            self.require_idle()
        except ResolveError:
            self.screen.draft(f"!{command}")
            raise
        options = with_real_holdout(Configuration.load(self.repo, defaults=WORKBENCH_DEFAULTS).options(self.flags))
        self._shell = ShellCommand(
            self.runs,
            self.session_id,
            command,
            options,
            state=self.state,
            screen=self.screen,
            on_end=partial(self.enqueue, self._follow_command),
        )

    def stop(self) -> None:
        """Stops the person's command or the run, and returns when it has stopped. Another terminal's goes on."""
        if self.state.is_watching:
            return
        if self._shell and self.state.shell:
            self._shell.stop()
            return
        follower, seemed_at_work = self.follower, self.state.doing and not self.state.request
        self._stop_following()
        if not follower:
            return
        result = follower.client.cached_result(follower.run_id)
        if result.is_under_way or (follower.client.server and seemed_at_work and result.status == "waiting"):
            follower.client.cancel(follower.run_id)
            follower.catch_up()

    def require_control(self) -> None:
        """Refuses a change to a session that another terminal has. Once that has let go, this one takes it over."""
        if self.state.is_watching:
            if not self._take(self.session_id):
                raise ConflictError(_IN_ANOTHER_TERMINAL, "Continue it there, or start another here with /create.")
            self.show(self.sessions.store.show(self.session_id))

    def require_free_to_leave(self) -> None:
        """Refuses to open another session while work that this terminal has started is under way."""
        if not self.state.is_watching:
            self.require_idle()

    def require_idle(self) -> None:
        self.require_control()
        if self.state.shell:
            raise ConflictError("Your command is still running", "Let it finish, or stop it with Esc.")
        if self.state.request:
            raise ConflictError("The run is waiting for your decision", "Approve or deny it first, or /stop.")
        if self.state.doing:
            raise ConflictError("A run is under way", "Let it finish, or stop it with Esc.")
        if self.follower:
            self.follower.join()

    def require_follower(self) -> RunFollower:
        """Returns the follower of the last run, if the session's files still follow that run.

        No other run may be stopped, resumed or rolled back from here.
        """
        self.require_control()
        if not self.follower and self.state.result:
            raise UsageError(
                "This conversation is a copy, and has no run of its own", "Send a message, or /rollback to before one."
            )
        if not self.follower:
            raise UsageError("This conversation has no run yet", "Send a message.")
        if self.follower.run_id != self.sessions.current_run(self.session_id):
            self.show(self.sessions.store.show(self.session_id))
            raise ConflictError("The conversation has moved on in another process", "Read what is new, and try again.")
        return self.follower

    def refresh_files(self) -> None:
        """Reads the changed files again soon, once for any number of calls."""
        if not self._is_refresh_queued.is_set():
            self._is_refresh_queued.set()
            with suppress(RuntimeError):  # The workbench is closing.
                self._file_pool.submit(self._read_files)

    def close(self) -> str:
        """Interrupts this process's run, and returns what to tell the person on leaving."""
        self._command_pool.shutdown(cancel_futures=True)
        if self._shell:
            self._shell.stop(_CLOSE_TIMEOUT_SECONDS)
        self._stop_following(_CLOSE_TIMEOUT_SECONDS)
        self._file_pool.shutdown(cancel_futures=True)
        self.claim.release()
        self._discard_spare_session()
        result = self.state.result
        if not result or self.state.is_watching:
            return ""
        unfinished = []
        if self.state.files:
            unfinished.append(f"{pluralize(len(self.state.files), 'file')} not accepted")
        if result.reviews:
            unfinished.append("a decision is waiting")
        elif self.server and result.status in ("queued", "running", "interrupted"):
            unfinished.append("its run may still be going on at the server")
        elif result.resumable:
            unfinished.append("its run is stopped")
        details = f" ({'; '.join(unfinished)})" if unfinished else ""
        command = f"resolve {self.server.advice(None).flag}".strip() if self.server else "resolve"
        return f"The conversation is saved{details}. Run `{command}` in this folder to open it again."

    def _keep_flags_of_work(self, session: SessionDetail) -> None:
        """Lets the next message prove the session's work, and says what that adds to the person's own flags."""
        kept = self._kept_flags = flags_of_work(self.sessions, session)
        flags = self.flags
        added = {key: kept[key] for key in kept if flags.get(key) != self._own_flags.get(key)}
        if added and not self.state.is_watching:
            self.tell("Your next messages keep these options of the unaccepted work:", "dim", kept_rows(added))

    def _take(self, session_id: str) -> bool:
        if self.claim.take(session_id) and not self.claim.is_run_elsewhere(session_id):
            return True
        self.claim.release()
        return False

    def _discard_spare_session(self) -> None:
        """Removes it if it was never used, so that it does not hide the other terminal's as the last one."""
        with suppress(ResolveError):
            spare = self.sessions.store.show(self._spare_session) if self._spare_session else None
            if spare and not (spare.turns or spare.can_undo_rollback or self.sessions.changes(spare.id).files):
                erase_session(self.runs, spare.id)

    def _follow_command(self) -> None:
        """Takes a person's command as the last message if it changed files, since it then has a run."""
        session = self.sessions.store.show(self.session_id)
        last = session.turns[-1] if session.turns else None
        if last and last.is_by_hand and not (self.follower and self.follower.is_active):
            self.state.result = last.result
            self._follow(last.run_id, last.events)
        self.refresh_files()

    def _start_run(self, text: str, pictures: tuple[Picture, ...]) -> None:
        if self.server:
            self._start_on_server(self.server, text, pictures)
            return
        with ExitStack() as reservation:
            run_id = reservation.enter_context(reserve_run(self.runs))
            options = self.resolve_options()
            self.sessions.send(self.session_id, text, options, run_id=run_id, pictures=pictures, is_follow_up=True)
            self.rolled_back_within_run = False
            self._follow(run_id, 0).start({}, reservation.pop_all())

    def _start_on_server(self, server: ServerClient, text: str, pictures: tuple[Picture, ...]) -> None:
        options = self.resolve_options()
        run_id, notes = send_to_server(
            self.sessions,
            server,
            session_id=self.session_id,
            folder=self.repo,
            task=text,
            options=options,
            flags=self.flags,
            pictures=pictures,
            is_follow_up=True,
        )
        for note in notes:
            self.tell(note, "yellow")
        self.rolled_back_within_run = False
        self._follow(run_id, 0).start(None)

    def _steer(self, text: str) -> bool:
        """Passes text to the active run. Returns False if there is none."""
        if not (self.follower and self.follower.is_active):
            self.require_idle()
            return False
        try:
            self.follower.client.say(self.follower.run_id, text)
        except ConflictError:
            self.follower.join()
            return False
        if self.state.pending:
            self.tell("The model will read that once you have approved or denied.", "dim")
        return True

    def _follow(self, run_id: str, last_seq: int) -> RunFollower:
        server = None if not self.server or is_only_here(self.runs, run_id) else self.server
        self.follower = (RemoteFollower if server else RunFollower)(
            client=server or LocalClient(self.runs),
            sessions=self.sessions,
            session_id=self.session_id,
            run_id=run_id,
            last_seq=last_seq,
            state=self.state,
            screen=self.screen,
            on_files_changed=self.refresh_files,
        )
        return self.follower

    def _advice(self) -> Advice:
        return Advice.about(self.follower.run_id if self.follower else None, self.state.server)

    def _stop_following(self, timeout: float | None = None) -> None:
        if self.follower:
            self.follower.stop()
            self.follower.join(timeout)

    def _next_page(self) -> list[Event]:
        """Returns the newest events that are not shown yet."""
        page: list[Event] = []
        while self._unshown and len(page) < EVENTS_PER_PAGE:
            message, end = self._unshown.pop()
            start = max(end - EVENTS_PER_PAGE, 0)
            page = self.sessions.store.events(message, start, end - start) + page
            if start:
                self._unshown.append((message, start))
        return page

    def _read_files(self) -> None:
        self._is_refresh_queued.clear()
        session_id = self.session_id
        with suppress(ResolveError):  # A command that needs the files will report the error.
            files, paths = self.sessions.changes(session_id).files, self.sessions.paths(session_id)
            if session_id == self.session_id:
                self.state.files, self.paths = files, paths or sorted(islice(_walk_files(self.repo), _MAX_PATHS))


def _walk_files(repo: Path) -> Iterator[str]:
    """Yields the folder's files, for completion until the session has files of its own to list."""
    for folder, folders, names in os.walk(repo):
        folders[:] = [name for name in folders if name[0] != "." and name not in UNSEARCHED_FOLDERS]
        yield from (os.path.relpath(os.path.join(folder, name), repo) for name in names if name[0] != ".")
