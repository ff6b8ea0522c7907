"""Turning bytes and names into text that every log, page and request can hold."""

import re

_ESCAPED_BYTE = re.compile(rb"\\x([89a-f][0-9a-f])")
_CONTROLS = re.compile("[\0-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")
_LOGIN = re.compile(r"(?<=://)[^/\s]+@")


def decode_escaped(data: bytes) -> str:
    """Valid text whatever the bytes: what is not UTF-8 is shown as `\\xNN`, and so is NUL."""
    return data.decode("utf-8", "backslashreplace").replace("\0", "\\x00")


def encode_escaped(text: str) -> bytes:
    """The bytes that `readable` would have shown as `text`."""
    return _ESCAPED_BYTE.sub(lambda found: bytes([int(found[1], 16)]), text.encode())


def fix_surrogates(text: str) -> str:
    """`text` with split surrogate pairs joined and lone ones replaced; JSON and `argv` can carry both."""
    return text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")


def escape_controls(text: str) -> str:
    """With control characters spelled out, so that nothing that a model or a file says can drive a terminal."""
    return _CONTROLS.sub(lambda found: found[0].encode("unicode_escape").decode(), text.replace("\r\n", "\n"))


def one_line(text: str, width: int = 100) -> str:
    line = escape_controls(" ".join(text[: width * 4].split()))
    return line if len(line) <= width else line[: width - 3] + "..."


def without_logins(text: str) -> str:
    """`text` with the user and password of each URL hidden."""
    return _LOGIN.sub("***@", text)


def ends_lines_with_cr(text: str) -> bool:
    """Beside line feeds, a lone carriage return is a character like any other."""
    return "\r" in text and "\n" not in text


def shorten(text: str, limit: int) -> str:
    """At most about `limit` characters: the head, the tail, and how much lay between."""
    if len(text) <= limit:
        return text
    half = max(limit // 2, 1)
    return with_gap(text[:half], f"{max(len(text) - 2 * half, 0):,} characters", text[half:][-half:])


def cut(text: str, width: int) -> str:
    """Its start, in at most `width` characters."""
    return text if len(text) <= width else f"{text[: width - 1]}…"


def with_gap(head: str, gap: str, tail: str) -> str:
    return f"{head}\n[... {gap} cut ...]\n{tail}"


def pluralize(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def join_names(names: list[str], most: int = 5) -> str:
    more = f" and {len(names) - most:,} more" if len(names) > most else ""
    return ", ".join(names[:most]) + more
