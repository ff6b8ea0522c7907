"""The list of choices under the input."""

from collections.abc import Sequence

from rich.segment import Segment
from rich.style import Style
from rich.text import Text
from textual.strip import Strip
from textual.widgets import OptionList

from resolve.tui.completion import Choice
from resolve.tui.wrapping import truncate, width_of

_MAX_VALUE_WIDTH = 70


class Menu(OptionList, can_focus=False):
    """Shows completions, or the choices of a picker. The input keeps the focus, and passes on the arrow keys."""

    MAX_CHOICES = 200

    def __init__(self) -> None:
        super().__init__(id="menu", compact=True)
        self.choices: Sequence[Choice] = ()
        self.display = False

    @property
    def chosen(self) -> Choice | None:
        return None if self.highlighted is None or not self.choices else self.choices[self.highlighted]

    def render_line(self, y: int) -> Strip:
        """Marks the chosen row. An option list drops the text styles that its style sheet gives to that row."""
        is_chosen = self.scroll_offset.y + y == self.highlighted
        style = Style(reverse=True, dim=False) if is_chosen else None
        return Strip(Segment.apply_style(super().render_line(y), post_style=style))

    def offer(self, choices: Sequence[Choice]) -> None:
        if (choices := list(choices[: self.MAX_CHOICES])) == self.choices:
            return
        self.choices, self.display = choices, bool(choices)
        values = [truncate(choice.label or choice.value, _MAX_VALUE_WIDTH) for choice in choices]
        widths = [width_of([(value, "")]) for value in values]
        column = max(widths, default=0) + 2
        self.set_options(
            Text.assemble(value, " " * (column - width), (truncate(choice.note, 200), "dim"), no_wrap=True)
            for value, width, choice in zip(values, widths, choices, strict=True)
        )
        self.highlighted = 0 if choices else None
