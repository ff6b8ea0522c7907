"""A widget of a few rows, which are computed from the workbench's state."""

from collections.abc import Callable
from dataclasses import dataclass

from rich.segment import Segment
from rich.style import Style
from textual import events
from textual.geometry import Size
from textual.message import Message
from textual.strip import Strip
from textual.widget import Widget

from resolve.tui.wrapping import Row


class Panel(Widget):
    """Shows the rows that `draw` returns for a width. Their control characters must be escaped already."""

    ALLOW_SELECT = False

    @dataclass
    class Clicked(Message):
        panel: "Panel"
        row: int

    def __init__(self, id: str, draw: Callable[[int], list[Row]]) -> None:
        super().__init__(id=id)
        self._draw = draw
        self._rows: list[Row] = []

    def redraw(self) -> None:
        rows = self._draw(self.size.width or self.app.size.width - 2)
        if rows != self._rows:
            self.refresh(layout=len(rows) != len(self._rows))
            self._rows = rows

    def on_resize(self) -> None:
        self.redraw()

    def on_click(self, click: events.Click) -> None:
        self.post_message(self.Clicked(self, click.y))

    def on_mount(self) -> None:
        self.redraw()

    def get_content_height(self, container: Size, viewport: Size, width: int) -> int:
        return len(self._rows)

    def render_line(self, y: int) -> Strip:
        base = self.rich_style
        row = self._rows[y] if y < len(self._rows) else ()
        segments = [Segment(text, base + Style.parse(style)) for text, style in row]
        return Strip(segments).adjust_cell_length(self.size.width, base)
