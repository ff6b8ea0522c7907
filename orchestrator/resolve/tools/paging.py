"""Cuts a file into pages. Following each page's last line shows every character."""

from resolve.core.text import ends_lines_with_cr
from resolve.core.tool import ToolError

PAGE_LINES = 2000
PAGE_CHARACTERS = 60_000


def page(text: str, offset: int = 1, limit: int = PAGE_LINES, column: int = 1) -> str:
    """From line `offset`, at `column`; both count from 1. Only a page that is not the whole file has a footer."""
    text = text.replace("\r" if ends_lines_with_cr(text) else "\r\n", "\n")
    lines = text.split("\n")
    if not lines[-1]:
        lines.pop()
    if not lines:
        return "[The file is empty.]"
    if offset > len(lines):
        raise ToolError(f"The file has only {len(lines)} lines.")
    first = lines[offset - 1][column - 1 :]
    if len(first) > PAGE_CHARACTERS:
        onward = f"offset={offset}, column={column + PAGE_CHARACTERS}"
        return f"{first[:PAGE_CHARACTERS]}\n[Part of line {offset} of {len(lines)}. For more: {onward}.]"
    shown, room = [first], PAGE_CHARACTERS - len(first)
    for line in lines[offset : offset - 1 + limit]:
        room -= len(line) + 1
        if room < 0:
            break
        shown.append(line)
    last = offset + len(shown) - 1
    if len(shown) == len(lines) and column == 1:
        return "\n".join(shown) + "\n" * text.endswith("\n")
    onward = f" For more: offset={last + 1}." if last < len(lines) else ""
    return "\n".join([*shown, f"[Lines {offset}-{last} of {len(lines)}.{onward}]"])
