"""Shows a run as it goes, on stderr."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Protocol

from resolve.cli.io import say
from resolve.core.events import Event
from resolve.core.run import Run
from resolve.reports.describe import progress_lines


class ProgressView(Protocol):
    def on_event(self, event: Event) -> None: ...

    def on_progress(self, text: str) -> None: ...


class PlainView:
    """Prints a plain line for each step, as suits a log or a pipe."""

    def __init__(self, silent: bool) -> None:
        self._silent = silent

    def on_event(self, event: Event) -> None:
        for line in progress_lines(event):
            self.on_progress(f"{line.who:10}{line.text}")

    def on_progress(self, text: str) -> None:
        if not self._silent:
            with suppress(OSError):  # a closed stderr does not stop the run
                say(text)


@contextmanager
def open_progress_view(silent: bool, past: Run | None = None) -> Iterator[ProgressView]:
    """Opens the view that suits stderr. Only a terminal pays for importing Rich."""
    if silent or not sys.stderr.isatty() or os.environ.get("TERM") == "dumb":
        yield PlainView(silent)
        return
    from resolve.cli.views.live import LiveView

    with LiveView(past) as view:
        yield view
