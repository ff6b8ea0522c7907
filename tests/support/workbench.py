"""A person at the terminal workbench, through Textual's pilot."""

import asyncio
import os
import time
from contextlib import asynccontextmanager

from textual import events

from resolve.app import App
from resolve.sessions.records import Scope
from resolve.sessions.store import SessionStore
from resolve.tui.app import WorkbenchApp
from resolve.tui.widgets.card_list import CardList
from resolve.tui.widgets.menu import Menu
from resolve.tui.widgets.panel import Panel
from tests.support.user import QUICK_CHECK

FLAGS = {"detect_guard": False, "checks": [QUICK_CHECK]}


def sit_down(user, script, monkeypatch):
    """Gives this process the user's environment, and returns the `App` in it."""
    wanted = user.environment(script)
    for name in os.environ.keys() - wanted.keys():
        monkeypatch.delenv(name)
    for name, value in wanted.items():
        monkeypatch.setenv(name, value)
    monkeypatch.chdir(user.root)
    return App()


class Person:
    def __init__(self, app, pilot):
        self.app, self.pilot = app, pilot

    @property
    def screen(self):
        """The rows that are in sight, widget by widget."""
        widgets = self.app.screen.query("*")
        shown = [widget for widget in widgets if isinstance(widget, Panel | CardList | Menu) and widget.display]
        return "\n".join(widget.render_line(y).text.rstrip() for widget in shown for y in range(widget.size.height))

    @property
    def chosen(self):
        """The text that the menu shows in reverse video."""
        menu = self.app.prompt.menu
        pieces = (piece for y in range(menu.size.height) for piece in menu.render_line(y))
        return "".join(piece.text for piece in pieces if piece.style and piece.style.reverse).strip()

    def shows(self, text):
        return " ".join(text.split()) in " ".join(self.screen.replace("┃", "").replace("│", "").split())

    async def until(self, probe):
        deadline = time.monotonic() + 90
        while not probe():
            assert time.monotonic() < deadline, self.screen
            await asyncio.sleep(0.03)

    async def sees(self, *texts):
        await self.until(lambda: all(map(self.shows, texts)))

    async def misses(self, text):
        await self.until(lambda: not self.shows(text))

    def types(self, text, *keys):
        """Types in one burst, as over a slow line."""
        for letter in text:
            self.app.post_message(events.Key("space" if letter == " " else letter, letter))
        for key in keys:
            self.app.post_message(events.Key(key, None))

    async def presses(self, key, then=None):
        """Presses a key. `then` is what the input holds afterwards."""
        self.types("", key)
        await (self.pilot.pause(0) if then is None else self.until(lambda: self.app.prompt.text == then))

    async def sends(self, text, *seen):
        self.types(text, "enter")
        await self.sees(*seen)

    async def reads(self, command, *seen):
        await self.sends(command, "Esc back", *seen)
        await self.presses("escape")
        await self.misses("Esc back")

    async def is_gone(self):
        await self.until(lambda: self.app.return_code == 0)


@asynccontextmanager
async def workbench(app, repo, server=None, **flags):
    """Opens the workbench at 80x24, on the repository's last session. A flag that is None is left out."""
    flags = {name: value for name, value in (FLAGS | flags).items() if value is not None}
    screen = WorkbenchApp(app, SessionStore(app.runs).last(Scope.of_folder(repo)), flags, server=server)
    try:
        async with screen.run_test(size=(80, 24)) as pilot:
            yield Person(screen, pilot)
    finally:
        screen.controller.close()
