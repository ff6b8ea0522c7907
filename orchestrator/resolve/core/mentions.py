"""Finds the files that a message names with `@path`, and quotes them for a model."""

import posixpath
import re
from collections.abc import Collection
from typing import NamedTuple

from resolve.core.encoding import decode
from resolve.core.ports import CheckpointReader
from resolve.core.text import decode_escaped, with_gap

MAX_MENTIONED_FILES = 20
MAX_MENTIONED_CHARACTERS = 60_000
_MAX_FILE_BYTES = 8 << 20
_MENTION = re.compile(r'(?<![^\s(])@(?:"([^"\n]+)"|(\S+))')
_WITH_LINES = re.compile(r"(.+):([1-9]\d{0,8})(?:-([1-9]\d{0,8}))?")


class Mention(NamedTuple):
    """A file that a message names. `lines` are the first and the last line, if it names only some."""

    path: str
    lines: tuple[int, int] | None = None


def find_mentions(text: str, paths: Collection[str], workdir: str = "") -> list[Mention]:
    """Returns the mentions of files among `paths`. One that names no file, as in `@property`, is only text.

    A path counts from `workdir` if there is such a file, and otherwise from the top.
    """
    mentions = []
    for quoted, bare in _MENTION.findall(text):
        trimmed = (quoted or bare).rstrip(".,;:!?)'")
        readings = [Mention(quoted or bare), Mention(trimmed)]
        if found := _WITH_LINES.fullmatch(trimmed):
            first, last = sorted((int(found[2]), int(found[3] or found[2])))
            readings.append(Mention(found[1], (first, last)))
        candidates = (
            Mention(posixpath.normpath(posixpath.join(folder, path)), lines)
            for path, lines in readings
            for folder in (workdir, "")
        )
        mentions += [candidate for candidate in candidates if candidate.path in paths][:1]
    return list(dict.fromkeys(mentions))


def mentions_in(text: str, checkpoints: CheckpointReader, checkpoint: str, workdir: str = "") -> list[Mention]:
    """Returns the mentions of a checkpoint's files. A checkpoint holds no file that is excluded or held out."""
    return find_mentions(text, set(checkpoints.paths(checkpoint)), workdir) if _MENTION.search(text) else []


def quote_mentioned_files(text: str, checkpoints: CheckpointReader, checkpoint: str, workdir: str = "") -> str:
    """Returns the content of each file that the text mentions. They share one limit, and the shortest are cut last."""
    mentions = mentions_in(text, checkpoints, checkpoint, workdir)[:MAX_MENTIONED_FILES]
    if not mentions:
        return ""
    files = checkpoints.read_small([(checkpoint, mention.path) for mention in mentions], _MAX_FILE_BYTES)
    texts = {mention: _text_of(data, mention.lines) for mention, data in zip(mentions, files, strict=True)}
    room = MAX_MENTIONED_CHARACTERS
    for index, mention in enumerate(sorted(texts, key=lambda mention: len(texts[mention]))):
        texts[mention] = _start_of(texts[mention], room // (len(texts) - index))
        room -= len(texts[mention])
    return "\n\n".join(_quote(mention, texts[mention]) for mention in mentions)


def _text_of(data: bytes | None, lines: tuple[int, int] | None) -> str:
    file = decode(data) if data is not None else None
    if not file:
        return "[This file is binary or very large, so it is not shown. read_file can show a picture.]"
    text = decode_escaped(file.text.encode(errors="surrogateescape")).replace("\r\n", "\n")
    return "\n".join(text.split("\n")[lines[0] - 1 : lines[1]]) if lines else text


def _start_of(text: str, limit: int) -> str:
    if len(text) <= limit:
        return text
    start = text[:limit].rpartition("\n")[0] or text[:limit]
    return with_gap(start, f"{len(text) - len(start):,} characters", "[Use read_file for the rest.]")


def _quote(mention: Mention, text: str) -> str:
    lines = f' lines="{mention.lines[0]}-{mention.lines[1]}"' if mention.lines else ""
    body = text.removesuffix("\n")
    return f'<file path="{mention.path}"{lines}>\n{body}\n</file>'
