"""Finds how a text file is encoded, such that encoding it again gives the same bytes."""

import codecs
import re
from dataclasses import dataclass

_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32-le"),
    (codecs.BOM_UTF32_BE, "utf-32-be"),
    (codecs.BOM_UTF8, "utf-8"),
    (codecs.BOM_UTF16_LE, "utf-16-le"),
    (codecs.BOM_UTF16_BE, "utf-16-be"),
)
_DECLARED = re.compile(rb"(?:coding|charset)[:=][ \t]*[\"']?([-\w.]+)")
_SAMPLE = 65536


@dataclass(frozen=True)
class Decoded:
    """In `text`, a byte that is wrong in a UTF-8 file is a surrogate, as in a file name."""

    text: str
    codec: str = "utf-8"
    mark: bytes = b""

    def encode(self, text: str) -> bytes:
        """Raises `UnicodeEncodeError` if this file's encoding lacks one of the characters."""
        return self.mark + text.encode(self.codec, "surrogateescape")


def decode(data: bytes) -> Decoded | None:
    """None for a binary file."""
    for mark, codec in _MARKS:
        if data.startswith(mark) and (decoded := _attempt(data, codec, mark)):
            return decoded
    if b"\0" in data[:8000]:
        return _unmarked_utf16(data)
    if decoded := _attempt(data, "utf-8"):
        return decoded
    if (declared := _DECLARED.search(data[:300])) and (decoded := _attempt(data, declared[1].decode())):
        return decoded
    lenient = data.decode("utf-8", "surrogateescape")
    if len(re.findall("[\x80-\ud7ff\ue000-\U0010ffff]", lenient)) >= len(re.findall("[\udc80-\udcff]", lenient)):
        return Decoded(lenient)
    return _attempt(data, _legacy_codec(data[:_SAMPLE])) or Decoded(data.decode("latin-1"), "latin-1")


def _attempt(data: bytes, codec: str, mark: bytes = b"") -> Decoded | None:
    try:
        decoded = Decoded(data[len(mark) :].decode(codec), codec, mark)
        return decoded if decoded.encode(decoded.text) == data else None
    except (UnicodeError, LookupError):
        return None


def _unmarked_utf16(data: bytes) -> Decoded | None:
    for codec in ("utf-16-le", "utf-16-be"):
        decoded = _attempt(data, codec)
        sample = decoded.text[:4000] if decoded else ""
        if len(re.findall("[ -~\n]", sample)) > 0.7 * len(sample) and not re.search("[\0-\x08]", sample):
            return decoded
    return None


def _legacy_codec(sample: bytes) -> str:
    """Western text has its accents one at a time, and on so little a statistical guess is mostly wrong."""
    runs = re.findall(rb"[\x80-\xff]+", sample)
    if sum(map(len, runs)) <= 1.5 * len(runs):
        return "cp1252"
    from charset_normalizer import from_bytes  # slow to import, and rarely needed

    guess = from_bytes(sample, cp_exclusion=["utf_16_be", "utf_16_le", "utf_16", "utf_32", "utf_7"]).best()
    return guess.encoding if guess else "cp1252"
