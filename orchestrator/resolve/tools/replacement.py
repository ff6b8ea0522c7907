"""Replaces one passage of a text. Models write `\\n`; the text keeps the line ends that it has."""

import difflib
import re

from resolve.core.text import ends_lines_with_cr
from resolve.core.tool import ToolError

_ANY_LINE_END = r"(?:\r\n|(?<!\r)\n)"
_LINE = re.compile(r"[^\n]*\n|[^\n]+")


def replace_once(text: str, old: str, new: str) -> tuple[str, int]:
    """The new text, and the line where the passage began."""
    if old == new:
        raise ToolError("old_string and new_string are the same.")
    if not old:
        raise ToolError("old_string is empty. To make a file, use write_file.")
    if ends_lines_with_cr(text):
        edited, line = replace_once(*(_plain(each).replace("\r", "\n") for each in (text, old, new)))
        return edited.replace("\n", "\r"), line
    literal = "\r" in old + new and old in text
    pattern = re.escape(old) if literal else _ANY_LINE_END.join(map(re.escape, _plain(old).split("\n")))
    spans = [found.span(1) for found, _ in zip(re.finditer(f"(?=({pattern}))", text), range(20), strict=False)]
    if not spans:
        raise ToolError(f"old_string is not in the file.{_near_miss(text, old)}")
    lines = [text.count("\n", 0, start) + 1 for start, _ in spans]
    if len(spans) > 1:
        where = ", ".join(map(str, lines))
        raise ToolError(f"old_string matches more than once (lines {where}). Add lines around it.")
    [(start, end)] = spans
    passage = new if literal else _with_local_endings(text[start:end], _plain(new), _ending_at(text, start))
    return text[:start] + passage + text[end:], lines[0]


def _plain(text: str) -> str:
    return text.replace("\r\n", "\n")


def _ending_at(text: str, position: int) -> str:
    """How that line ends; for a last line with no end, how the one before it does."""
    feed = text.find("\n", position)
    feed = feed if feed >= 0 else text.rfind("\n")
    return "\r\n" if feed > 0 and text[feed - 1] == "\r" else "\n"


def _with_local_endings(passage: str, new: str, ending: str) -> str:
    """A line that stays keeps its own end; a new one takes that of the line it replaces or follows."""
    if "\r\n" not in passage:
        return new.replace("\n", "\n" if "\n" in passage else ending)
    had, wanted = _LINE.findall(passage), _LINE.findall(new)
    matcher = difflib.SequenceMatcher(None, [_plain(line) for line in had], wanted, autojunk=False)
    pieces = []
    for verb, start, end, new_start, new_end in matcher.get_opcodes():
        beside = had[max(start - 1, 0) if verb == "insert" else start]
        ending = _ending_at(beside, 0) if beside.endswith("\n") else ending
        fresh = [line.replace("\n", ending) for line in wanted[new_start:new_end]]
        pieces += had[start:end] if verb == "equal" else fresh
    return "".join(pieces)


def _near_miss(text: str, old: str) -> str:
    """Points at a passage that differs in white space alone, which is the usual slip."""
    found = re.search(r"\s*".join(map(re.escape, old.split())), text) if old.strip() else None
    if not found:
        return " Read the file again, and copy the text exactly."
    line = text.count("\n", 0, found.start()) + 1
    whole = _plain(text[text.rfind("\n", 0, found.start()) + 1 : found.end()])
    return f" Line {line} differs only in white space:\n{whole[:2000]}"
