"""Decodes a text file in such a way that encoding the text again gives the same bytes.

Valid UTF-8 is read as UTF-8. The encoding of any other file is left to chardet.
"""

import codecs
import re
from dataclasses import dataclass

_DECLARATION = re.compile(rb"coding[:=]|charset=")
# Python and XML obey theirs even in an ASCII file. Any other may be no more than a string in a program.
_BINDING_DECLARATION = re.compile(rb"(?:(?:#.*\n)?#|<\?xml ).*coding[:=]")
_ESCAPED_ASCII = ["hz", "utf-7"]  # Plain code can look like these.
_MAX_SAMPLE_BYTES = 200_000
_MIN_CONFIDENCE = 0.05  # chardet's own limit rejects most of its right guesses about a line or two.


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
    may_declare = data.isascii() and _BINDING_DECLARATION.match(data[:300])
    if not (has_nul or may_declare) and (utf8 := _decode_exactly(data, "utf-8")):
        return utf8
    decoded = _decode_exactly(data, _detect(data))
    if has_nul:
        return decoded if decoded and (decoded.mark or _has_lines_of_text(decoded.text)) else None
    return decoded or _decode_exactly(data, "utf-8", "surrogateescape")


def _has_lines_of_text(text: str) -> bool:
    """Tells text from a table of small numbers, which chardet also takes for UTF-16."""
    return bool(re.search("[\r\n]", text)) and not re.search("[\0-\x08]", text)


def _detect(data: bytes) -> str:
    import chardet  # It is slow to import, and most runs meet only UTF-8.

    sample = data[:_MAX_SAMPLE_BYTES]
    if b"\0" not in sample:  # Lines of plain code would drown the few that show the encoding.
        lines = dict.fromkeys(sample.splitlines(keepends=True))
        sample = b"".join(line for line in lines if not line.isascii() or _DECLARATION.search(line))
    # Among the rare encodings, one always fits a few bytes by chance.
    era = chardet.EncodingEra.ALL if _DECLARATION.search(sample) else chardet.EncodingEra.MODERN_WEB
    guess = chardet.detect(
        sample, encoding_era=era, compat_names=False, exclude_encodings=_ESCAPED_ASCII, empty_input_encoding=None
    )
    valid = data.decode("utf-8", "ignore")
    continuation_bytes, invalid_bytes = len(valid.encode()) - len(valid), len(data) - len(valid.encode())
    is_mostly_utf8 = continuation_bytes >= invalid_bytes
    min_confidence = chardet.MINIMUM_THRESHOLD if is_mostly_utf8 else _MIN_CONFIDENCE
    if not guess["encoding"] or guess["confidence"] < min_confidence:
        return "utf-8" if is_mostly_utf8 else "cp1252"
    codec = codecs.lookup(guess["encoding"]).name
    if codec in ("utf-16", "utf-32"):  # These would be written back in this machine's byte order.
        return f"{codec}-le" if data.startswith(codecs.BOM_UTF16_LE) else f"{codec}-be"
    if codec == "shift_jis_2004":  # It reads a backslash as a yen sign, and writes one as two other bytes.
        return "cp932"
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
