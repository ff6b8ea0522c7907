"""Decodes a text file in such a way that encoding the text again gives the same bytes.

Valid UTF-8 is always read as UTF-8. For other files, charset-normalizer chooses among the likely encodings.
"""

import codecs
import math
import re
from dataclasses import dataclass

_WIDE_CODECS = ["utf_16", "utf_16_le", "utf_16_be", "utf_32"]
# Given rarer encodings too, the library finds a wrong one that fits a few lines.
_LEGACY_CODECS = ["cp932", "euc_jp", "gb18030", "cp950", "cp949", "cp1251", "koi8_r", "cp1250", "cp1252", "cp1253"]
# Python and XML parsers obey such a declaration, so it also decides how text that is added to the file is stored.
_BINDING_DECLARATION = re.compile(rb"(?:(?:#.*\n)?#|<\?xml ).*?coding[:=][ \t]*[\"']?([-\w.]+)")
_MAX_HEADER_BYTES = 300
_MAX_SAMPLE_BYTES = 65536
# No byte below `0` is half of a character, so a long line is cut at such a byte if it has one.
_REST_OF_LINE = re.compile(rb"[\x80-\xff][^\r\n]{0,%d}[0-\xff]{0,%d}" % (_MAX_SAMPLE_BYTES - 1, _MAX_SAMPLE_BYTES))


@dataclass(frozen=True)
class Decoded:
    """A file's text, with its encoding and its byte order `mark`.

    An invalid byte of a UTF-8 file appears in `text` as a surrogate, as it does in a file name.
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
    if data.isascii() and not has_nul:
        return _decode_ascii(data)
    utf8 = _decode_exactly(data, "utf-8")
    if utf8 and (utf8.mark or not has_nul):
        return utf8
    if has_nul or data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        # A byte order mark is believed, however messy the text after it looks.
        wide = _decode_exactly(data, _guess_codec(data, _WIDE_CODECS, max_mess=math.inf))
        if wide and (wide.mark or _is_plain_text(wide.text)):
            return wide
    return None if has_nul else _decode_legacy(data)


def _guess_codec(data: bytes, candidates: list[str], max_mess: float = 0.2) -> str | None:
    """Returns the candidate that the library finds most likely, or None if all give errors or too much mess."""
    from charset_normalizer import from_bytes  # It is slow to import, and most runs meet only UTF-8.

    match = from_bytes(data, cp_isolation=candidates, threshold=max_mess).best()
    if match is None:
        return None
    codec = match.encoding.replace("_", "-")
    if codec in ("utf-16", "utf-32"):  # These would be written back in this machine's byte order.
        return f"{codec}-le" if data.startswith(codecs.BOM_UTF16_LE) else f"{codec}-be"
    return codec


def _decode_exactly(data: bytes, codec: str | None, errors: str = "strict") -> Decoded | None:
    """Decodes the data, or returns None unless encoding the result gives the same bytes again."""
    if codec is None:
        return None
    try:
        text = data.decode(codec, errors)
        mark = "\ufeff".encode(codec) if text.startswith("\ufeff") else b""
        decoded = Decoded(text.removeprefix("\ufeff"), codec, mark)
        return decoded if decoded.encode(decoded.text) == data else None
    except UnicodeError:
        return None


def _decode_ascii(data: bytes) -> Decoded:
    declaration = _BINDING_DECLARATION.match(data[:_MAX_HEADER_BYTES])
    declared = declaration and _decode_as_declared(data, declaration[1].decode().lower())
    return declared or Decoded(data.decode())


def _decode_as_declared(data: bytes, codec: str | None) -> Decoded | None:
    """Decodes the data as it declares, if that codec reads ASCII as ASCII. No other declaration can be true."""
    if not codec or re.match("utf[-_]?8", codec):
        return None
    probe = "a+b \\u0041"  # Python's escape codecs and UTF-7 would each change this.
    try:
        is_credible = probe.encode().decode(codec) == probe
    except (UnicodeError, LookupError):
        return None
    return _decode_exactly(data, codec) if is_credible else None


def _decode_legacy(data: bytes) -> Decoded | None:
    """Decodes a file that is neither valid UTF-8 nor UTF-16. As a last resort, Latin-1 preserves any bytes."""
    from charset_normalizer.utils import any_specified_encoding

    if data.startswith(codecs.BOM_UTF8):
        return _decode_exactly(data, "utf-8", "surrogateescape")
    if declared := _decode_as_declared(data, any_specified_encoding(data, _MAX_HEADER_BYTES)):
        return declared
    if _is_mostly_utf8(data):
        return _decode_exactly(data, "utf-8", "surrogateescape")
    sample = _sample_non_ascii_lines(data)
    guess = None if _looks_western(sample) else _guess_codec(sample, _LEGACY_CODECS)
    return _decode_exactly(data, guess or "cp1252") or _decode_exactly(data, "latin-1")


def _is_plain_text(text: str) -> bool:
    """Tells UTF-16 with no byte order mark from binary data, most of which can also be decoded as UTF-16."""
    start = text[:4000]
    return len(re.findall("[ -~\n]", start)) > 0.7 * len(start) and not re.search("[\0-\x08]", start)


def _is_mostly_utf8(data: bytes) -> bool:
    """Tells whether the data has at least as many valid non-ASCII characters as it has invalid bytes."""
    valid = data.decode("utf-8", "ignore")
    return len(valid) - len(valid.encode("ascii", "ignore")) >= len(data) - len(valid.encode())


def _looks_western(sample: bytes) -> bool:
    """Tells whether non-ASCII bytes mostly come one at a time, as accents do.

    They give the library too little to go on, and it takes most such cp1252 text for something else.
    """
    runs = re.findall(rb"[\x80-\xff]+", sample)
    has_kana = re.search(rb"[\x81-\x83].[\x81-\x83]", sample)  # In Shift-JIS, their second bytes can be ASCII.
    return sum(map(len, runs)) <= 1.5 * len(runs) and not has_kana


def _sample_non_ascii_lines(data: bytes) -> bytes:
    """Returns the first lines that are not ASCII. The library samples at fixed places, and would miss a few such."""
    sample = bytearray()
    position = 0
    while len(sample) < _MAX_SAMPLE_BYTES:
        found = _REST_OF_LINE.search(data, position)
        if not found:
            break
        before = data[max(position, found.start() - 200) : found.start()]
        sample += re.split(rb"[\r\n]", before)[-1] + found[0] + b"\n"
        position = found.end()
    return bytes(sample)
