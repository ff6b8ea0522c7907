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
# The declarations that a compiler or a parser obeys, even while a file holds only ASCII.
_BINDING = re.compile(rb"(?:(?:#.*\n)?#|<\?xml ).*?coding[:=][ \t]*[\"']?([-\w.]+)")
# Python's own, which no file is stored in. They can spell half a character, or take the square of a file's length.
_NOT_FOR_FILES = ("idna", "punycode", "raw-unicode-escape", "unicode-escape", "utf-7")
_SAMPLE = 65536
# No byte below `0` is half of a character, so a long line is cut at one if it can be.
_REST_OF_A_LINE = re.compile(rb"[\x80-\xff][^\r\n]{0,%d}[0-\xff]{0,%d}" % (_SAMPLE - 1, _SAMPLE))
# Among rarer encodings, a guess from a few lines finds a wrong one that fits.
_LEGACY = ["cp932", "euc_jp", "gb18030", "cp950", "cp949", "cp1251", "koi8_r", "cp1250", "cp1252", "cp1253"]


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
    if data.isascii():
        return _as_declared(data, _BINDING.match(data[:300])) or Decoded(data.decode())
    if data.startswith(codecs.BOM_UTF8):
        return Decoded(data[3:].decode("utf-8", "surrogateescape"), mark=codecs.BOM_UTF8)
    if decoded := _attempt(data, "utf-8") or _as_declared(data, _DECLARED.search(data[:300])):
        return decoded
    if _is_mostly_utf8(data):
        return Decoded(data.decode("utf-8", "surrogateescape"))
    return _attempt(data, _legacy_codec(data)) or Decoded(data.decode("latin-1"), "latin-1")


def _is_mostly_utf8(data: bytes) -> bool:
    """Whether it has as many good characters beyond ASCII as it has wrong bytes."""
    good = data.decode("utf-8", "ignore")
    return len(good) - len(good.encode("ascii", "ignore")) >= len(data) - len(good.encode())


def _attempt(data: bytes, codec: str, mark: bytes = b"") -> Decoded | None:
    try:
        if codecs.lookup(codec).name in _NOT_FOR_FILES:
            return None
        decoded = Decoded(data[len(mark) :].decode(codec), codec, mark)
        return decoded if decoded.encode(decoded.text) == data else None
    except (UnicodeError, LookupError):
        return None


def _as_declared(data: bytes, declaration: re.Match[bytes] | None) -> Decoded | None:
    """A declaration cannot be true if it would not be legible in the encoding that it names."""
    if not declaration:
        return None
    name = declaration[1].decode()
    decoded = _attempt(data, re.sub(r"^utf[-_]?8.*", "utf-8", name.lower()))
    return decoded if decoded and name in decoded.text else None


def _unmarked_utf16(data: bytes) -> Decoded | None:
    for codec in ("utf-16-le", "utf-16-be"):
        decoded = _attempt(data, codec)
        sample = decoded.text[:4000] if decoded else ""
        if len(re.findall("[ -~\n]", sample)) > 0.7 * len(sample) and not re.search("[\0-\x08]", sample):
            return decoded
    return None


def _legacy_codec(data: bytes) -> str:
    """Western text has its accents one at a time, and on so little a statistical guess is mostly wrong."""
    sample = _sample(data)
    runs = re.findall(rb"[\x80-\xff]+", sample)
    kana = re.search(rb"[\x81-\x83].[\x81-\x83]", sample)  # in Shift-JIS, their second bytes can be ASCII
    if sum(map(len, runs)) <= 1.5 * len(runs) and not kana:
        return "cp1252"
    from charset_normalizer import from_bytes  # slow to import, and rarely needed

    guess = from_bytes(sample, cp_isolation=_LEGACY).best()
    return guess.encoding if guess else "cp1252"


def _sample(data: bytes) -> bytes:
    """The first lines that are not ASCII. Of a very long one, a part."""
    sample, at = bytearray(), 0
    while len(sample) < _SAMPLE and (found := _REST_OF_A_LINE.search(data, at)):
        before = data[max(at, found.start() - 200) : found.start()]
        sample += re.split(rb"[\r\n]", before)[-1] + found[0] + b"\n"
        at = found.end()
    return bytes(sample)
