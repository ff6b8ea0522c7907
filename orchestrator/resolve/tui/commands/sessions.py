"""Commands about conversations."""

import os
from datetime import datetime

from resolve.cleanup.erase import erase_session
from resolve.core.errors import ConflictError, NotFoundError, UsageError
from resolve.core.listing import RunFilter
from resolve.core.text import one_line, pluralize
from resolve.tui.completion import Choice, Picker
from resolve.tui.controller import SessionController
from resolve.tui.opening import open_conversation

_MAX_LISTED_RUNS = 50
_TITLE_WIDTH = 42


def list_sessions(controller: SessionController, _: str) -> None:
    rows = []
    for summary in controller.sessions.store.listing(controller.scope):
        name = one_line(summary.name or summary.title or "(empty)", _TITLE_WIDTH)
        used = f"{summary.used.astimezone():%b %d %H:%M}"
        text = f"{summary.index:<2} {name:{_TITLE_WIDTH}} {used}, {pluralize(summary.messages, 'message')}"
        rows.append((text, "cyan" if summary.id == controller.session_id else ""))
    controller.tell("Conversations. /load opens one by its number or name.", "bold", rows)


def create(controller: SessionController, name: str) -> None:
    controller.require_free_to_leave()
    controller.show(controller.sessions.store.create(controller.scope, name or None))
    controller.tell("This is a new conversation. /load opens one of the others.", "dim")


def load(controller: SessionController, address: str) -> None:
    """Opens a conversation, or that of any run in this folder. With no address, opens a picker of both."""
    controller.require_free_to_leave()
    if not address:
        controller.screen.pick(Picker("Open a conversation", "/load", _conversations_and_runs(controller)))
        return
    session = open_conversation(controller.sessions, controller.scope, address, controller.server)
    controller.show(session)
    if not controller.state.is_watching and (files := controller.sessions.changes(session.id).files):
        changes = f"This conversation has changes to {pluralize(len(files), 'file')}."
        controller.tell(f"{changes} Opening it did not write them to your files; /accept does that.", "dim")


def explain_apply(controller: SessionController) -> None:
    """Answers a bare `/apply`, which a person may take for `resolve apply`."""
    advice = "To write changes to your files, use /accept."
    if controller.sessions.changes(controller.session_id).files:
        raise UsageError("/apply opens a saved conversation, as /load does", advice)
    controller.tell(f"/apply opens a saved conversation. {advice}", "dim")
    load(controller, "")


def save(controller: SessionController, target: str) -> None:
    controller.tell(f"Saved as {controller.sessions.save(controller.session_id, target or None)}", "green")


def clear(controller: SessionController, _: str) -> None:
    controller.require_idle()
    controller.show(controller.sessions.clear(controller.session_id))
    controller.tell("The conversation is forgotten. Its changes to files are kept.", "dim")


def remove(controller: SessionController, address: str) -> None:
    rows = controller.sessions.store.listing(controller.scope)
    row = next((row for row in rows if address in (row.name, str(row.index))), None)
    if not row:
        raise UsageError("/rm deletes a conversation, by its number or name", "/list shows them.")
    if row.id == controller.session_id:
        controller.require_idle()
    if controller.claim.is_open_elsewhere(row.id):
        raise ConflictError("That conversation is open in another terminal", "Close it there first.")
    name = row.name or one_line(row.title, 40) or "(empty)"
    is_confirmed = controller.removal_to_confirm == row.id
    files = () if is_confirmed else controller.sessions.changes(row.id).files
    if files:
        controller.removal_to_confirm = row.id
        lost = f"{name} has unaccepted changes to {pluralize(len(files), 'file')}."
        return controller.tell(f"{lost} To lose them, send the same command again.", "yellow")
    erase_session(controller.runs, row.id)
    if row.id == controller.session_id:
        controller.show(controller.sessions.store.create(controller.scope))
    return controller.tell(f"Removed {name}", "green")


def export(controller: SessionController, given: str) -> None:
    path = os.path.abspath(os.path.expanduser(given or f"resolve-{datetime.now():%Y%m%d-%H%M%S}.md"))
    markdown = controller.sessions.markdown(controller.session_id)
    try:
        with open(path, "x", encoding="utf-8") as file:
            file.write(markdown)
    except OSError as error:
        raise UsageError(f"Cannot write {path}: {error.strerror}", "Name a new file, in a folder of yours.") from error
    controller.tell(f"Written to {path}", "green")


def _conversations_and_runs(controller: SessionController) -> list[Choice]:
    """Lists the other conversations, and then the one-off runs."""
    choices = []
    for each in controller.sessions.store.listing(controller.scope):
        if each.id != controller.session_id:
            note = f"{each.used.astimezone():%b %d %H:%M}  {each.name or each.title or '(empty)'}"
            choices.append(Choice(each.id, note, label=str(each.index)))
    for run in controller.runs.listing.results(_MAX_LISTED_RUNS, None, RunFilter(repo=controller.scope.key)).runs:
        if run.run_id and run.started and not run.session:
            note = f"{run.started.astimezone():%b %d %H:%M}  {one_line(run.task)} ({run.verdict or run.status})"
            choices.append(Choice(run.run_id, note))
    if not choices:
        raise NotFoundError("There is no other conversation or run in this folder", "/create starts a conversation.")
    return choices
