"""Cuts a file into pages. Following each page's last line shows every character."""

import re
from itertools import islice

from resolve.core.text import ends_lines_with_cr
from resolve.core.tool import ToolError

PAGE_LINES = 2000
PAGE_CHARACTERS = 60_000
_LINE = re.compile(r".*\n|.+")  # a list of all lines could take twenty times the file's size


def page(text: str, offset: int = 1, limit: int = PAGE_LINES, column: int = 1) -> str:
    """From line `offset`, at `column`; both count from 1. Only a page that is not the whole file has a footer."""
    text = text.replace("\r" if ends_lines_with_cr(text) else "\r\n", "\n")
    if not text:
        return "[The file is empty.]"
    count = text.count("\n") + (not text.endswith("\n"))
    if offset > count:
        raise ToolError(f"The file has only {count} lines.")
    lines = (
        found[0].removesuffix("\n")
        for found in islice(_LINE.finditer(text), offset - 1, min(offset - 1 + limit, count))
    )
    first = next(lines)[column - 1 :]
    if len(first) > PAGE_CHARACTERS:
        onward = f"offset={offset}, column={column + PAGE_CHARACTERS}"
        return f"{first[:PAGE_CHARACTERS]}\n[Part of line {offset} of {count}. For more: {onward}.]"
    shown, room = [first], PAGE_CHARACTERS - len(first)
    for line in lines:
        room -= len(line) + 1
        if room < 0:
            break
        shown.append(line)
    last = offset + len(shown) - 1
    if len(shown) == count and column == 1:
        return "\n".join(shown) + "\n" * text.endswith("\n")
    onward = f" For more: offset={last + 1}." if last < count else ""
    return "\n".join([*shown, f"[Lines {offset}-{last} of {count}.{onward}]"])
