"""Decodes a text file in such a way that encoding the text again gives the same bytes.

Valid UTF-8 is read as UTF-8. The encoding of any other file is left to chardet.
"""

import codecs
import re
from dataclasses import dataclass

_DECLARATION = re.compile(rb"coding[:=]|charset=")
_ESCAPED_ASCII = ["hz", "utf-7"]  # Plain code can look like these.
_MAX_SAMPLE_BYTES = 200_000


@dataclass(frozen=True)
class Decoded:
    """A file's text, with its encoding and its byte order `mark`.

    A byte that the encoding does not allow appears in `text` as a surrogate, as it does in a file name.
    """

    text: str
    codec: str = "utf-8"
    mark: bytes = b""

    def encode(self, text: str) -> bytes:
        """Encodes text as this file is encoded. Raises `UnicodeEncodeError` if the encoding lacks a character."""
        return self.mark + text.encode(self.codec, "surrogateescape")


def decode(data: bytes) -> Decoded | None:
    """Returns the text of a file, or None if the file is binary."""
    has_nul = b"\0" in data[:8000]  # This is how git recognises a binary file.
    # Text that is added to an ASCII file must be stored in the encoding that the file declares.
    may_declare = data.isascii() and _DECLARATION.search(data[:300])
    if not (has_nul or may_declare) and (utf8 := _decode_exactly(data, "utf-8")):
        return utf8
    decoded = _decode_exactly(data, _detect(data))
    if has_nul:
        return decoded if decoded and (decoded.mark or "\0" not in decoded.text) else None
    return decoded or _decode_exactly(data, "utf-8", "surrogateescape")


def _detect(data: bytes) -> str:
    import chardet  # It is slow to import, and most runs meet only UTF-8.

    sample = data[:_MAX_SAMPLE_BYTES]
    if b"\0" not in sample:  # Lines of plain code would drown the few that show the encoding.
        lines = dict.fromkeys(sample.splitlines(keepends=True))
        sample = b"".join(line for line in lines if not line.isascii() or _DECLARATION.search(line))
    guess = chardet.detect(sample, compat_names=False, exclude_encodings=_ESCAPED_ASCII)
    if not guess["encoding"] or guess["confidence"] < chardet.MINIMUM_THRESHOLD:
        is_damaged_utf8 = not data.decode("utf-8", "ignore").isascii()
        return "utf-8" if is_damaged_utf8 else "cp1252"
    codec = codecs.lookup(guess["encoding"]).name
    if codec in ("utf-16", "utf-32"):  # These would be written back in this machine's byte order.
        return f"{codec}-le" if data.startswith(codecs.BOM_UTF16_LE) else f"{codec}-be"
    return "utf-8" if codec in ("ascii", "utf-8-sig") else codec


def _decode_exactly(data: bytes, codec: str, errors: str = "strict") -> Decoded | None:
    """Decodes the data, or returns None unless encoding the result gives the same bytes again."""
    try:
        text = data.decode(codec, errors)
        mark = "\ufeff".encode(codec) if text.startswith("\ufeff") else b""
        decoded = Decoded(text.removeprefix("\ufeff"), codec, mark)
        return decoded if decoded.encode(decoded.text) == data else None
    except UnicodeError:
        return None
