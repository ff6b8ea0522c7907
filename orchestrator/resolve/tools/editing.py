"""Replaces one passage of a text. The text keeps its line ends, and the secrets that the model saw only as masks."""

import difflib
import re
from itertools import islice

from resolve.core.masking import MASK_LABEL, Masker, unmask
from resolve.core.text import ends_lines_with_cr
from resolve.core.tool import ToolError

_MAX_REPORTED_MATCHES = 20
_ANY_LINE_END = r"(?:\r\n|(?<!\r)\n)"
_LINE = re.compile(r"[^\n]*\n|[^\n]+")


def replace_once(text: str, old: str, new: str) -> tuple[str, int]:
    """Replaces the one occurrence of `old`, and returns the new text and the line where the passage began.

    Raises a `ToolError` that says what to do if there is no match, or more than one.
    """
    if old == new:
        raise ToolError("old_string and new_string are the same.")
    if not old:
        raise ToolError("old_string is empty. To make a file, use write_file.")
    if ends_lines_with_cr(text):
        edited, line = replace_once(*(_to_lf(part).replace("\r", "\n") for part in (text, old, new)))
        return edited.replace("\n", "\r"), line
    is_literal = "\r" in old + new and old in text
    pattern = re.escape(old) if is_literal else _ANY_LINE_END.join(map(re.escape, _to_lf(old).split("\n")))
    matches = re.finditer(f"(?=({pattern}))", text)  # The lookahead finds overlapping matches too.
    spans = [found.span(1) for found in islice(matches, _MAX_REPORTED_MATCHES)]
    if not spans:
        raise ToolError(f"old_string is not in the file.{_near_miss_hint(text, old)}")
    lines = [text.count("\n", 0, start) + 1 for start, _ in spans]
    if len(spans) > 1:
        where = ", ".join(map(str, lines))
        raise ToolError(f"old_string matches more than once (lines {where}). Add lines around it.")
    [(start, end)] = spans
    passage = new if is_literal else _with_local_endings(text[start:end], _to_lf(new), _ending_at(text, start))
    return text[:start] + passage + text[end:], lines[0]


def _to_lf(text: str) -> str:
    return text.replace("\r\n", "\n")


def _ending_at(text: str, position: int) -> str:
    """Returns the end of the line at `position`. For a last line that has none, it returns that of the line before."""
    line_feed = text.find("\n", position)
    if line_feed < 0:
        line_feed = text.rfind("\n")
    return "\r\n" if line_feed > 0 and text[line_feed - 1] == "\r" else "\n"


def _with_local_endings(passage: str, new: str, ending: str) -> str:
    """Gives `new` the line ends of the passage that it replaces.

    An unchanged line keeps its own end, and a new one takes that of the line which it replaces or follows.
    """
    if "\r\n" not in passage:
        return new.replace("\n", "\n" if "\n" in passage else ending)
    old_lines, new_lines = _LINE.findall(passage), _LINE.findall(new)
    matcher = difflib.SequenceMatcher(None, [_to_lf(line) for line in old_lines], new_lines, autojunk=False)
    pieces = []
    for operation, start, end, new_start, new_end in matcher.get_opcodes():
        neighbour = old_lines[max(start - 1, 0) if operation == "insert" else start]
        ending = _ending_at(neighbour, 0) if neighbour.endswith("\n") else ending
        replacement = [line.replace("\n", ending) for line in new_lines[new_start:new_end]]
        pieces += old_lines[start:end] if operation == "equal" else replacement
    return "".join(pieces)


def _near_miss_hint(text: str, old: str) -> str:
    """Points out a passage that differs only in white space, which is the usual mistake."""
    found = re.search(r"\s*".join(map(re.escape, old.split())), text) if old.strip() else None
    if not found:
        return " Read the file again, and copy the text exactly."
    line = text.count("\n", 0, found.start()) + 1
    whole = _to_lf(text[text.rfind("\n", 0, found.start()) + 1 : found.end()])
    return f" Line {line} differs only in white space:\n{whole[:2000]}"


_MASK_OR_ITS_START = re.compile(rf"{MASK_LABEL}[\w./:#-]*\]?")


def with_real_values(masker: Masker, file_text: str, written: str) -> str:
    """Replaces each mask in what a model wrote with the value that it hides in this file.

    Any other mask is refused. A mask therefore never ends up in a file, and never carries a secret to another file.
    """
    if MASK_LABEL not in written:
        return written
    hidden = masker.hidden_in(file_text)
    restored = unmask(written, hidden)
    for mask in _MASK_OR_ITS_START.findall(restored):
        if mask not in file_text:
            raise ToolError(
                f"[{mask} stands for a secret that this file does not hold, so nothing was written. "
                "Keep a mask whole and in the file where you read it. Elsewhere, have the code read the value."
            )
    masker.follow_edit(written, hidden)
    return restored
