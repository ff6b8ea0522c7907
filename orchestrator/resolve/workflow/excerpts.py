"""Fits a repository's listing, files and diff into a brief, and says what did not fit."""

import re
from collections import Counter
from collections.abc import Iterable

from resolve.core.encoding import decode
from resolve.core.ports import Checkpoints
from resolve.core.text import decode_escaped, shorten
from resolve.languages.paths import is_test

LISTING_CHARACTERS = 6000
FILES_CHARACTERS = 48_000
TEST_CHARACTERS = 5000
DIFF_CHARACTERS = 60_000
_DEFINITION = re.compile(
    r"\s{0,8}((pub(\(\w+\))?|export|default|async)\s+)*(def|class|func|fn|function|impl|struct|type)\b"
)


def listing(paths: list[str]) -> str:
    """Every file if they fit; otherwise the fullest folders are folded into a count, deepest first."""
    lines = Counter(paths)
    size = sum(len(path) + 1 for path in paths)
    for depth in range(max((path.count("/") for path in paths), default=0), 0, -1):
        inside: dict[str, list[str]] = {}
        for line in lines:
            if len(parts := line.rstrip("/").split("/")) > depth:
                inside.setdefault("/".join(parts[:depth]) + "/", []).append(line)
        for folder, members in sorted(inside.items(), key=lambda item: -len(item[1])):
            if size > LISTING_CHARACTERS:
                lines[folder] = sum(lines.pop(member) for member in members)
                size += len(folder) + 12 - sum(len(member) + 1 + 11 * member.endswith("/") for member in members)
    shown = (f"{line} ({count} files)" if line.endswith("/") else line for line, count in sorted(lines.items()))
    return shorten("\n".join(shown), LISTING_CHARACTERS + 1000) or "(none)"


def contents(checkpoints: Checkpoints, checkpoint: str, paths: Iterable[str]) -> str:
    """Each file whole if there is room. Else a test file's two ends, to add to; a source file's outline, to read by."""
    shown, room = [], FILES_CHARACTERS
    for path in list(dict.fromkeys(paths))[:20]:
        data = checkpoints.read(checkpoint, path)
        if not (file := decode(data) if data else None):
            continue
        text, extent = decode_escaped(file.text.encode(errors="surrogateescape")).replace("\r\n", "\n"), "whole"
        if is_test(path) and len(text) > TEST_CHARACTERS:
            text, extent = _ends(text), "start and end"
        elif len(text) > room:
            text, extent = _outline(text), "outline"
        room -= len(text)
        shown.append(f'<file path="{path}" shown="{extent}">\n{text}</file>')
    return "\n\n".join(shown)


def diff(checkpoints: Checkpoints, old: str, new: str) -> str:
    """If it is too long, each file is cut to an equal share."""
    diffs = [text for _, text in checkpoints.changes(old, new)]
    if sum(map(len, diffs)) > DIFF_CHARACTERS:
        diffs = [shorten(text, max(DIFF_CHARACTERS // len(diffs), 400)) for text in diffs]
        diffs.append("\n[Parts are cut. `git diff` shows the whole, and `git status` the new files.]")
    return shorten("".join(diffs), 2 * DIFF_CHARACTERS)


def _ends(text: str) -> str:
    head, tail = text[: TEST_CHARACTERS // 2].rpartition("\n")[0], text[-TEST_CHARACTERS // 2 :].partition("\n")[2]
    first, last = head.count("\n") + 2, text.count("\n") - tail.count("\n")
    return f"{head}\n[... lines {first}-{last} ...]\n{tail}"


def _outline(text: str) -> str:
    lines = enumerate(text.split("\n"), 1)
    return shorten("".join(f"{number}: {line[:100]}\n" for number, line in lines if _DEFINITION.match(line)), 12_000)
