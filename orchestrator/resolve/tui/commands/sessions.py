"""Commands about sessions."""

import os
from datetime import datetime

from resolve.core.errors import UsageError
from resolve.core.text import one_line, pluralize
from resolve.tui.controller import SessionController


def listing(desk: SessionController, _: str) -> None:
    rows = []
    for each in desk.bench.listing(desk.repo):
        name = one_line(each.name or each.title or "(empty)", 22)
        text = f"{each.index:<2} {name:22} {each.used.astimezone():%b %d %H:%M}, {pluralize(each.messages, 'message')}"
        rows.append((text, "cyan" if each.id == desk.session else ""))
    desk.tell("Sessions; /load takes a number or a name", "bold", rows)


def create(desk: SessionController, name: str) -> None:
    desk.require_idle()
    desk.show(desk.bench.create(desk.repo, name or None))
    desk.tell("This is a new session. /list has the others.", "dim")


def load(desk: SessionController, address: str) -> None:
    if not address:
        raise UsageError("Say which session to open", "/list shows them. To put changes on your files, use /accept.")
    desk.require_idle()
    desk.show(desk.bench.open(desk.repo, address))


def save(desk: SessionController, target: str) -> None:
    desk.tell(f"Saved as {desk.bench.save(desk.session, target or None)}", "green")


def clear(desk: SessionController, _: str) -> None:
    desk.require_idle()
    desk.show(desk.bench.clear(desk.session))
    desk.tell("The conversation is forgotten. Changes to files are kept.", "dim")


def remove(desk: SessionController, address: str) -> None:
    rows = desk.bench.listing(desk.repo)
    if not (row := next((each for each in rows if address in (each.name, str(each.index))), None)):
        raise UsageError("Say which session to remove, by its number or name", "/list shows them.")
    if row.id == desk.session:
        desk.require_idle()
    name = row.name or one_line(row.title, 40) or "(empty)"
    if desk.doomed != row.id and (files := desk.bench.changes(row.id).files):
        desk.doomed = row.id
        lost = f"{name} has unaccepted changes to {pluralize(len(files), 'file')}."
        return desk.tell(f"{lost} To lose them, send the same command again.", "yellow")
    desk.bench.remove(row.id)
    if row.id == desk.session:
        desk.show(desk.bench.create(desk.repo))
    return desk.tell(f"Removed {name}", "green")


def export(desk: SessionController, given: str) -> None:
    path = os.path.abspath(os.path.expanduser(given or f"resolve-{datetime.now():%Y%m%d-%H%M%S}.md"))
    story = desk.bench.export(desk.session)
    try:
        with open(path, "x", encoding="utf-8") as file:
            file.write(story)
    except OSError as error:
        raise UsageError(f"Cannot write {path}: {error.strerror}", "Name a new file, in a folder of yours.") from error
    desk.tell(f"Written to {path}", "green")
