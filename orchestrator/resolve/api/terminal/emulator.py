"""Turns a terminal's output into rows of styled text, so that the page needs no emulator of its own.

pyte is a VT220. What programs expect of `xterm-256color` beyond that is added here.
"""

import codecs
import re
from collections import deque
from collections.abc import Mapping
from contextlib import suppress
from itertools import groupby
from typing import Any

import pyte
from pyte.screens import Char, Margins, wcwidth

TERM = "xterm-256color"
MAX_SCROLLBACK_ROWS = 2000

Span = tuple[str, str, str, str, int]
"""Text, foreground, background, flags, and the cells that it must fill. 0 is for text that fits by itself."""

_ALTERNATE = {47, 1047, 1049}
_CURSOR_KEYS, _BRACKETED_PASTE = 1 << 5, 2004 << 5  # pyte shifts private modes
_FLAGS = {"b": "bold", "i": "italics", "u": "underscore", "s": "strikethrough", "r": "reverse"}
_COLOUR_NAMES = ("black", "red", "green", "brown", "blue", "magenta", "cyan", "white")
_COLOURS = {
    name: str(index) for index, name in enumerate([*_COLOUR_NAMES, *(f"bright{name}" for name in _COLOUR_NAMES)])
}
_COLOURS |= {"default": "", "bfightmagenta": "13"}  # as pyte spells that background
_C1_CONTROLS = {0x9B: "\x1b[", 0x9C: "\x1b\\", 0x9D: "\x1b]"}  # the short forms, which pyte obeys too
# pyte would print these or take them for others: strings, and sequences with a prefix or an intermediate.
_UNSUPPORTED = re.compile(r"\x1b[\]P^_X][^\x07\x1b]*(?:\x07|\x1b\\)|\x1b\[(?:[<=>][\d;]*|\??[\d;]*[ -/]+)[@-~]")
_WITH_COLONS = re.compile(r"(?<=\x1b\[)[\d;]*:[\d;:]*(?=m)")
_PYTE_ERRORS = (TypeError, ValueError, UnboundLocalError, AssertionError)
_MAX_SEQUENCE_LENGTH, _MAX_CELL_LENGTH = 65536, 16
_UNFINISHED = re.compile(rf"\x1b(?:[\]P^_X][^\x07\x1b]{{0,{_MAX_SEQUENCE_LENGTH}}}\x1b?|\[[ -?]{{0,256}})?\Z")


class Emulator:
    """A terminal that is fed output, and gives frames to draw. It is not safe for two threads at once."""

    def __init__(self, columns: int, rows: int) -> None:
        self._screen = _Screen(columns, rows)
        self._stream = _Stream(self._screen)
        self._stream.use_utf8 = False  # the text is decoded here, and with this pyte draws DEC's lines and corners
        self._decoder = codecs.getincrementaldecoder("utf-8")("replace")
        self._unfinished = ""

    def feed(self, output: bytes) -> bytes:
        """Takes a program's output, and returns the answers to what it asked, such as where the cursor is."""
        text = self._unfinished + self._decoder.decode(output).translate(_C1_CONTROLS)
        unfinished = _UNFINISHED.search(text)
        cut = unfinished.start() if unfinished else len(text)
        text, self._unfinished = _WITH_COLONS.sub(_with_semicolons, _UNSUPPORTED.sub("", text[:cut])), text[cut:]
        for piece in re.split("(?=\x1b)", text):
            self._stream.feed_piece(piece)
        answers, self._screen.answers = self._screen.answers, ""
        return answers.encode()

    def resize(self, columns: int, rows: int) -> None:
        self._screen.resize(rows, columns)

    def frame(self) -> dict[str, Any]:
        """Returns what changed since the last frame. `past` are rows that scrolled off, and `wipe` drops older ones."""
        screen = self._screen
        frame = {
            "size": [screen.columns, screen.lines],
            "wipe": screen.is_wiped,
            "past": [_spans(line, screen.columns) for line in screen.past],
            "rows": {y: _spans(screen.buffer[y], screen.columns) for y in sorted(screen.dirty) if y < screen.lines},
            "cursor": None if screen.cursor.hidden else [min(screen.cursor.x, screen.columns - 1), screen.cursor.y],
            "alternate": screen.main is not None,
            "cursor_keys": _CURSOR_KEYS in screen.mode,
            "bracketed_paste": _BRACKETED_PASTE in screen.mode,
        }
        screen.dirty.clear()
        screen.past.clear()
        screen.is_wiped = False
        return frame


class _Stream(pyte.Stream):
    csi = pyte.Stream.csi | {
        "S": "scroll_up",
        "T": "scroll_down",
        "Z": "back_tab",
        "b": "repeat",
        "s": "save_cursor",
        "u": "restore_cursor",
    }
    _unfinished_length = 0

    def feed_piece(self, piece: str) -> None:
        """Feeds text that has at most one sequence, at its start. A sequence on which pyte raises is dropped."""
        try:
            self.feed(piece)
        except _PYTE_ERRORS:
            with suppress(*_PYTE_ERRORS):
                self.feed(re.sub(r"^\x1b\[?[ -?]*.?", "", piece))
        self._unfinished_length = 0 if self._taking_plain_text else self._unfinished_length + len(piece)
        if self._unfinished_length > _MAX_SEQUENCE_LENGTH:  # pyte would keep all of it, and show nothing more
            self._initialize_parser()

    def select_other_charset(self, code: str) -> None:
        """Does nothing, because the output is always UTF-8."""


class _Screen(pyte.Screen):
    """The screen, with scrollback. `main` holds the usual rows while the alternate screen is shown."""

    def __init__(self, columns: int, lines: int) -> None:
        self.past: deque[Mapping[int, Char]] = deque(maxlen=MAX_SCROLLBACK_ROWS)
        self.answers, self.is_wiped, self._last = "", False, ""
        super().__init__(columns, lines)

    def reset(self) -> None:
        self.main: tuple[dict[int, Any], int, int] | None = None
        super().reset()

    def write_process_input(self, data: str) -> None:
        self.answers += data.replace("\x9b", "\x1b[")

    def draw(self, data: str) -> None:
        # pyte drops the rest of the text at a joiner, and puts half of a wide character in the last column.
        self._last = data[-1:]
        if data.isascii() and data.isprintable():
            return super().draw(data)
        for character in data:
            if wcwidth(character) == 2 and self.cursor.x == self.columns - 1:
                super().draw(" ")
            if wcwidth(character) or len(self._cell_before().data) < _MAX_CELL_LENGTH:
                super().draw(character)
        return None

    def _cell_before(self) -> Char:
        """Returns the cell that a combining accent would join."""
        x, y = self.cursor.x, self.cursor.y
        return self.buffer[y][x - 1] if x or not y else self.buffer[y - 1][self.columns - 1]

    def repeat(self, count: int = 1) -> None:
        self.draw(self._last * min(count or 1, self.columns))

    def cursor_to_line(self, line: int | None = None) -> None:
        # pyte fails halfway if lines count from a margin and none is set, and leaves the cursor off the screen.
        self.cursor_position(line, self.cursor.x + 1)

    def back_tab(self, count: int = 1) -> None:
        stops = [0, *sorted(stop for stop in self.tabstops if stop < self.cursor.x)]
        self.cursor.x = stops[max(len(stops) - (count or 1), 0)]

    def index(self) -> None:
        top, bottom = self.margins or Margins(0, self.lines - 1)
        if self.cursor.y == bottom and top == 0 and self.main is None:
            self.past.append(self.buffer[0])
        super().index()

    def scroll_up(self, count: int = 1) -> None:
        y, self.cursor.y = self.cursor.y, self.margins.bottom if self.margins else self.lines - 1
        for _ in range(min(count or 1, self.lines)):
            self.index()
        self.cursor.y = y

    def scroll_down(self, count: int = 1) -> None:
        y, self.cursor.y = self.cursor.y, self.margins.top if self.margins else 0
        for _ in range(min(count or 1, self.lines)):
            self.reverse_index()
        self.cursor.y = y

    def delete_lines(self, count: int | None = None) -> None:
        for y in range(self.lines):
            self.buffer[y]  # pyte moves up only the rows that have been looked at
        super().delete_lines(count)

    def erase_in_display(self, how: int = 0, *args: Any, **kwargs: Any) -> None:
        if how == 3:
            self.past.clear()
            self.is_wiped = True
            return
        super().erase_in_display(how)
        for y in {0: range(self.cursor.y + 1, self.lines), 1: range(self.cursor.y)}.get(how, range(self.lines)):
            self.buffer[y].update(
                dict.fromkeys(range(self.columns), self.default_char._replace(bg=self.cursor.attrs.bg))
            )

    def save_cursor(self) -> None:
        super().save_cursor()
        del self.savepoints[:-1]

    def set_mode(self, *modes: int, **kwargs: Any) -> None:
        if kwargs.get("private") and _ALTERNATE.intersection(modes) and self.main is None:
            self.main = dict(self.buffer), self.cursor.x, self.cursor.y
            self._replace_rows({})
        super().set_mode(*(mode for mode in modes if mode != 3), **kwargs)  # 3 would make it 132 columns wide

    def reset_mode(self, *modes: int, **kwargs: Any) -> None:
        if kwargs.get("private") and _ALTERNATE.intersection(modes) and self.main is not None:
            (rows, self.cursor.x, self.cursor.y), self.main = self.main, None
            self._replace_rows(rows)
            self._keep_cursor_within(self.lines)
            self.ensure_hbounds()
        super().reset_mode(*modes, **kwargs)

    def resize(self, lines: int | None = None, columns: int | None = None) -> None:
        # pyte takes rows from the top even if those at the bottom are empty.
        lines = lines or self.lines
        self._keep_cursor_within(lines)
        self.lines, self.columns, self.margins = lines, columns or self.columns, None
        self.tabstops = set(range(8, self.columns, 8))
        self.dirty.update(range(lines))
        self.ensure_hbounds()

    def _keep_cursor_within(self, lines: int) -> None:
        over = max(0, self.cursor.y + 1 - lines)
        if self.main is None:
            self.past.extend(self.buffer[y] for y in range(over))
        self._replace_rows({y: self.buffer[y + over] for y in range(lines)})
        self.cursor.y -= over

    def _replace_rows(self, rows: Mapping[int, Any]) -> None:
        self.buffer.clear()
        self.buffer.update(rows)
        self.dirty.update(range(self.lines))


def _with_semicolons(parameters: re.Match[str]) -> str:
    def plain(parameter: str) -> str:
        first, *rest = parameter.split(":")
        if first in ("38", "48") and rest:
            return ";".join([first, rest[0], *rest[1:][-3:]])  # a colour space may come before red, green and blue
        return "24" if parameter == "4:0" else first

    return ";".join(map(plain, parameters[0].split(";")))


def _spans(line: Mapping[int, Char], columns: int) -> list[Span]:
    cells = [line[x] for x in range(min(columns, max(line, default=-1) + 1))]
    while cells and cells[-1] == Char(" "):
        cells.pop()
    spans: list[Span] = []
    for (_, fits), alike in groupby(_visible_cells(cells), lambda cell: (cell[1:], _is_one_cell_wide(cell.data))):
        group = list(alike)
        first = group[0]
        flags = "".join(letter for letter, name in _FLAGS.items() if getattr(first, name))
        style = _colour(first.fg), _colour(first.bg), flags
        if fits:
            spans.append(("".join(cell.data for cell in group), *style, 0))
        else:
            spans += [(cell.data, *style, max(1, wcwidth(cell.data[0]))) for cell in group]
    return spans


def _is_one_cell_wide(text: str) -> bool:
    """Tells whether text is ASCII, lines or blocks. Other characters may come from a font of another width."""
    return text.isascii() or "\u2500" <= text <= "\u259f"


def _visible_cells(cells: list[Char]) -> list[Char]:
    """Drops the empty cell after each wide character. A half whose other half was overwritten becomes a space."""
    is_wide = [bool(cell.data) and wcwidth(cell.data[0]) == 2 for cell in cells]
    whole = []
    for x, cell in enumerate(cells):
        if not cell.data and x and is_wide[x - 1]:
            continue
        is_half = not cell.data or (is_wide[x] and not (x + 1 < len(cells) and not cells[x + 1].data))
        whole.append(cell._replace(data=" ") if is_half else cell)
    return whole


def _colour(name: str) -> str:
    """Returns an index of the page's 16 colours, or `#rrggbb`, or nothing for the default."""
    return _COLOURS.get(name, f"#{name[:6]}")
