"""Commands about sessions."""

import os
from datetime import datetime

from resolve.cleanup.erase import erase_session
from resolve.core.errors import UsageError
from resolve.core.text import one_line, pluralize
from resolve.tui.controller import SessionController


def list_sessions(controller: SessionController, _: str) -> None:
    rows = []
    for summary in controller.sessions.store.listing(controller.scope):
        name = one_line(summary.name or summary.title or "(empty)", 22)
        used = f"{summary.used.astimezone():%b %d %H:%M}"
        text = f"{summary.index:<2} {name:22} {used}, {pluralize(summary.messages, 'message')}"
        rows.append((text, "cyan" if summary.id == controller.session_id else ""))
    controller.tell("Sessions; /load takes a number or a name", "bold", rows)


def create(controller: SessionController, name: str) -> None:
    controller.require_idle()
    controller.show(controller.sessions.store.create(controller.scope, name or None))
    controller.tell("This is a new session. /list has the others.", "dim")


def load(controller: SessionController, address: str) -> None:
    if not address:
        raise UsageError("Say which session to open", "/list shows them. To put changes on your files, use /accept.")
    controller.require_idle()
    controller.show(controller.sessions.open(controller.scope, address))


def save(controller: SessionController, target: str) -> None:
    controller.tell(f"Saved as {controller.sessions.save(controller.session_id, target or None)}", "green")


def clear(controller: SessionController, _: str) -> None:
    controller.require_idle()
    controller.show(controller.sessions.clear(controller.session_id))
    controller.tell("The conversation is forgotten. Changes to files are kept.", "dim")


def remove(controller: SessionController, address: str) -> None:
    rows = controller.sessions.store.listing(controller.scope)
    row = next((row for row in rows if address in (row.name, str(row.index))), None)
    if not row:
        raise UsageError("Say which session to remove, by its number or name", "/list shows them.")
    if row.id == controller.session_id:
        controller.require_idle()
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
