"""Renders Markdown, code and diffs as rows, in colours that suit both light and dark terminals."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import lru_cache
from itertools import groupby
from pathlib import PurePosixPath
from typing import ClassVar

from markdown_it import MarkdownIt
from markdown_it.token import Token as MarkdownToken
from pygments.lexer import Lexer
from pygments.lexers import get_lexer_by_name, get_lexer_for_filename
from pygments.token import Token
from pygments.util import ClassNotFound
from rich import markdown
from rich.console import Console, ConsoleOptions, RenderResult
from rich.segment import Segment
from rich.style import Style
from rich.table import Table
from rich.theme import Theme

from resolve.reports.formatting import Styled, diff_lines
from resolve.tui.wrapping import Row, chop, escape

_MAX_HIGHLIGHTED_CHARACTERS = 30_000
_MAX_HIGHLIGHTED_LINE = 1000  # Some lexers take very long on minified code.
_HUNK = re.compile(r"@@ -(\d{1,9})(?:,\d+)? \+(\d{1,9})")
_TRIPLE_QUOTES = re.compile("\"{3}|'{3}")
_BEFORE_A_STRING = re.compile(r"(?:[:=(,\[]|\breturn|(?<!\w)[rfb]{1,2})$")
_TOKEN_STYLES = (
    (Token.Comment, "italic dim"),
    (Token.Keyword, "magenta"),
    (Token.Operator.Word, "magenta"),
    (Token.Literal, "cyan"),
    (Token.Name.Function, "bold blue"),
    (Token.Name.Class, "bold blue"),
    (Token.Name.Builtin, "blue"),
    (Token.Name.Decorator, "blue"),
    (Token.Name.Tag, "blue"),
    (Token.Generic.Inserted, "green"),
    (Token.Generic.Deleted, "red"),
)
_THEME = Theme(
    {
        **{f"markdown.h{level}": "bold" for level in range(2, 7)},
        "markdown.h1": "bold underline",
        "markdown.code": "cyan",
        "markdown.code_block": "none",
        "markdown.block_quote": "italic",
        "markdown.item.number": "none",
        "markdown.link": "none",
        "markdown.link_url": "blue",
        "markdown.hr": "dim",
    }
)
# HTML is off, so that `List<int>` is shown as it was written. So are pictures and definitions, which hide an address.
_PARSER = MarkdownIt("commonmark", {"html": False}).enable(["strikethrough", "table"]).disable(["image", "reference"])
_CONSOLE = Console(theme=_THEME, markup=False, emoji=False, highlight=False, legacy_windows=False)


class _Heading(markdown.Heading):
    def __rich_console__(self, console: Console, options: ConsoleOptions) -> RenderResult:
        yield self.text


class _CodeBlock(markdown.CodeBlock):
    def __rich_console__(self, console: Console, options: ConsoleOptions) -> RenderResult:
        lines = str(self.text).rstrip().split("\n")
        for line in _highlight(lines, _lexer_named(self.lexer_name)):
            for row in chop(line, max(options.max_width - 2, 2)):
                yield from (Segment(text, Style.parse(style)) for text, style in (("│ ", "dim"), *row))
                yield Segment.line()


class _Table(markdown.TableElement):
    def __rich_console__(self, console: Console, options: ConsoleOptions) -> RenderResult:
        for table in super().__rich_console__(console, options):
            if isinstance(table, Table):
                table.show_edge = False
                for column in table.columns:
                    column.overflow = "fold"  # By default a long word loses its end.
            yield table


class _Markdown(markdown.Markdown):
    """Rich's Markdown, in which a link shows its address and nothing that was written is left out."""

    elements: ClassVar[dict[str, type[markdown.MarkdownElement]]] = markdown.Markdown.elements | {
        "heading_open": _Heading,
        "fence": _CodeBlock,
        "code_block": _CodeBlock,
        "table_open": _Table,
    }

    def __init__(self, text: str) -> None:
        super().__init__("", hyperlinks=False)
        self.parsed = _PARSER.parse(escape(text))
        for token in self.parsed:
            _make_literal(token.children or [])


@lru_cache(64)
def markdown_rows(text: str, width: int) -> tuple[Row, ...]:
    lines = _CONSOLE.render_lines(_Markdown(text), _CONSOLE.options.update(width=width), pad=False)
    rows = [tuple((piece.text, str(piece.style or "")) for piece in line) for line in lines]
    filled = [index for index, row in enumerate(rows) if any(text.strip() for text, _ in row)]
    return tuple(rows[filled[0] : filled[-1] + 1]) if filled else ()


def arriving_markdown_rows(text: str, width: int) -> tuple[Row, ...]:
    """Renders a reply that is still growing. The paragraphs that are complete come from the cache."""
    settled, _, rest = text.rpartition("\n\n")
    if settled.count("```") % 2:
        settled, _, start = settled.rpartition("```")
        rest = f"```{start}\n\n{rest}"
    return (*markdown_rows(settled, width), (), *markdown_rows(rest, width)) if settled else markdown_rows(rest, width)


def code_line(text: str, path: str) -> list[Styled]:
    """Highlights one line of a file."""
    return _highlight([escape(text)], _lexer_for(path))[0]


def diff_rows(diff: str, width: int, path: str = "") -> Iterator[Row]:
    """Yields a diff with line numbers. Each file gets a heading, unless the caller has shown its `path` already."""
    lines, has_headings, is_header = [text for text, _ in diff_lines(diff)], not path, True
    numbers = (0, 0)
    for is_change, group in groupby(lines, lambda line: line[:1] in (" ", "+", "-", "\\")):
        texts = list(group)
        if is_change and not is_header:
            yield from _hunk_rows(texts, *numbers, _lexer_for(path), width)
            continue
        for text in texts:
            style = "dim"
            if text.startswith("diff --git "):
                path, is_header = _path_in(text), True
                text, style = path if has_headings else "", "bold"
            elif hunk := _HUNK.match(text):
                text, numbers, is_header = "" if is_header else "   ⋮", (int(hunk[1]), int(hunk[2])), False
            elif is_header and text.startswith(("index ", "--- ", "+++ ")):
                continue
            if text:
                yield from chop([(escape(text), style)], width)


def _hunk_rows(lines: Sequence[str], old: int, new: int, lexer: Lexer | None, width: int) -> Iterator[Row]:
    code = [escape(line[1:]) for line in lines if line[0] in " +"]
    opening = _opening_quotes(code)
    kept = iter(_highlight([*opening, *code], lexer)[len(opening) :])
    digits = max(len(str(max(old, new) + len(lines))), 3)
    for line in lines:
        sign = line[0]
        colour = {"+": "green", "-": "red"}.get(sign, "dim")
        pieces = next(kept) if sign in " +" else [(escape(line[1:]), "")]
        pieces = [(text, f"{colour} {style}".strip() if sign == "+" else colour) for text, style in pieces]
        number = {"-": str(old), "\\": ""}.get(sign, str(new))
        old, new = old + (sign in " -"), new + (sign in " +")
        for index, row in enumerate(chop(pieces, max(width - digits - 2, 2))):
            yield (f"{'' if index else number:>{digits}} {sign}", colour), *row


def _opening_quotes(code: Sequence[str]) -> list[str]:
    """Returns the line that a hunk lacks if it seems to start inside a docstring, or else no line."""
    before = ""
    for line in code:
        if quotes := _TRIPLE_QUOTES.search(line):
            left, right = line[: quotes.start()].strip(), line[quotes.end() :].strip()
            opens = right or _BEFORE_A_STRING.search(left or before)
            return [] if opens else [quotes[0]]
        before = line.strip() or before
    return []


def _highlight(lines: Sequence[str], lexer: Lexer | None) -> list[list[Styled]]:
    """Returns the pieces of each line, which must be escaped already."""
    plain: list[list[Styled]] = [[(line, "")] for line in lines]
    code = "".join(f"{line}\n" for line in lines)
    if not (lexer and lines) or len(code) > _MAX_HIGHLIGHTED_CHARACTERS or max(map(len, lines)) > _MAX_HIGHLIGHTED_LINE:
        return plain
    styled: list[list[Styled]] = [[]]
    for _, kind, text in lexer.get_tokens_unprocessed(code):
        style = next((style for parent, style in _TOKEN_STYLES if kind[: len(parent)] == parent), "")
        first, *others = text.split("\n")
        styled[-1].append((first, style))
        styled += [[(other, style)] for other in others]
    styled.pop()
    is_faithful = ["".join(text for text, _ in line) for line in styled] == list(lines)
    return styled if is_faithful else plain


def _make_literal(tokens: list[MarkdownToken]) -> None:
    """Keeps line breaks, escapes what an entity such as `&#x202e;` became, and shows a bare address only once."""
    for token in tokens:
        token.content = escape(token.content)
        if token.type == "softbreak":
            token.type = "hardbreak"
    _keep_marks_of_code(tokens)
    tokens[:] = [token for token in tokens if token.markup != "autolink"]


def _keep_marks_of_code(tokens: Sequence[MarkdownToken]) -> None:
    """Shows `__init__` and `w*h*d` as they were written, though Markdown reads them as emphasis."""
    open_indexes = []
    for index, token in enumerate(tokens):
        if token.type in ("em_open", "strong_open"):
            open_indexes.append(index)
        elif token.type in ("em_close", "strong_close") and open_indexes:
            start = open_indexes.pop()
            before = tokens[start - 1].content[-1:] if start else ""
            follows_code = before.isascii() and (before.isalnum() or before in (")", "]"))
            if token.markup == "__" or follows_code:
                for mark in (tokens[start], token):
                    mark.type, mark.tag, mark.nesting, mark.content = "text", "", 0, mark.markup


@lru_cache(64)
def _lexer_named(name: str) -> Lexer | None:
    with suppress(ClassNotFound):
        return get_lexer_by_name(name)
    return None


def _lexer_for(path: str) -> Lexer | None:
    file = PurePosixPath(path)
    return _lexer_for_name(f"file{file.suffix}" if file.suffix else file.name)


@lru_cache(64)
def _lexer_for_name(name: str) -> Lexer | None:
    with suppress(ClassNotFound):
        return get_lexer_for_filename(name)
    return None


def _path_in(header: str) -> str:
    """Returns the path of a `diff --git` header, or both paths if they differ."""
    both = header.removeprefix("diff --git ")
    old, new = both[: len(both) // 2], both[len(both) // 2 + 1 :]
    return new[2:] if old[2:] == new[2:] else both
