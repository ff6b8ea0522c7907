"""Turns bytes and names into text that every log, page and request can hold."""

import re
from collections.abc import Iterable

MAX_SENTENCE_LENGTH = 2000
_MAX_SENTENCES = 30
_ESCAPED_BYTE = re.compile(rb"\\x([89a-f][0-9a-f])")
_CONTROLS = re.compile("[\0-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")
_LOGIN = re.compile(r"(?<=://)[^/\s]+@")


def decode_escaped(data: bytes) -> str:
    r"""Decodes any bytes into valid text, showing NUL and whatever is not UTF-8 as `\xNN`."""
    return data.decode("utf-8", "backslashreplace").replace("\0", "\\x00")


def encode_escaped(text: str) -> bytes:
    """Returns the bytes that `decode_escaped` would have shown as `text`."""
    return _ESCAPED_BYTE.sub(lambda found: bytes([int(found[1], 16)]), text.encode())


def fix_surrogates(text: str) -> str:
    """Joins split surrogate pairs and replaces lone surrogates. JSON and `argv` can hold both."""
    return text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")


def escape_controls(text: str) -> str:
    """Spells out control characters, so that no text from a model or a file can drive a terminal."""
    return _CONTROLS.sub(lambda found: found[0].encode("unicode_escape").decode(), text.replace("\r\n", "\n"))


def one_line(text: str, width: int = 100) -> str:
    """Returns the text on one line of at most `width` characters, with control characters spelled out."""
    line = escape_controls(" ".join(text[: width * 4].split()))
    return line if len(line) <= width else line[: width - 3] + "..."


def without_logins(text: str) -> str:
    """Hides the user and password of each URL in the text."""
    return _LOGIN.sub("***@", text)


def ends_lines_with_cr(text: str) -> bool:
    """Tells whether lines end in carriage returns alone. Beside line feeds, a lone one is an ordinary character."""
    return "\r" in text and "\n" not in text


def shorten(text: str, limit: int) -> str:
    """Cuts the middle out of a long text, leaving about `limit` characters and a note of how many were cut."""
    if len(text) <= limit:
        return text
    half = max(limit // 2, 1)
    return with_gap(text[:half], f"{max(len(text) - 2 * half, 0):,} characters", text[half:][-half:])


def cut(text: str, width: int) -> str:
    """Returns the start of the text, in at most `width` characters."""
    return text if len(text) <= width else f"{text[: width - 1]}…"


def with_gap(head: str, gap: str, tail: str) -> str:
    """Joins two pieces of text with a note of what was cut between them."""
    return f"{head}\n[... {gap} cut ...]\n{tail}"


def pluralize(number: int, noun: str) -> str:
    """Returns the number with its noun, such as `1 test` or `2 tests`."""
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def limit_sentences(sentences: Iterable[str]) -> tuple[str, ...]:
    """Returns each sentence once, few and short enough for a terminal or a model: a test's id may be of any length."""
    distinct = list(dict.fromkeys(sentences))
    shown = [shorten(sentence, MAX_SENTENCE_LENGTH) for sentence in distinct[:_MAX_SENTENCES]]
    if len(distinct) > _MAX_SENTENCES:
        shown.append(f"And {len(distinct) - _MAX_SENTENCES:,} more.")
    return tuple(shown)


def join_names(names: list[str], most: int = 5) -> str:
    """Joins the first `most` names with commas, and counts the others."""
    more = f" and {len(names) - most:,} more" if len(names) > most else ""
    return ", ".join(names[:most]) + more
