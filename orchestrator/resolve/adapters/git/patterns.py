"""Reads and matches the lines of a `.gitignore`, byte for byte as git does."""

import re
import string
from collections.abc import Iterator
from typing import NamedTuple

_UNPADDED = re.compile(rb"(?s)(?: *(?:\\.?|[^ ]))*")
_TOKEN = re.compile(rb"(?s)\[[!^]?+(?:\[:[^]]*:\]|\\.|.)(?:\[:[^]]*:\]|\\.|[^]])*+\]|\\.|.")
_MEMBER = re.compile(rb"(?s)\[:([^]]*):\]|\\?(.)(?:-\\?(.))?")
_GRAPHIC = string.ascii_letters + string.digits + string.punctuation
_CLASSES = {
    b"alnum": string.ascii_letters + string.digits,
    b"alpha": string.ascii_letters,
    b"blank": " \t",
    b"cntrl": "".join(map(chr, [*range(32), 127])),
    b"digit": string.digits,
    b"graph": _GRAPHIC,
    b"lower": string.ascii_lowercase,
    b"print": _GRAPHIC + " ",
    b"punct": string.punctuation,
    b"space": " \t\n\r",
    b"upper": string.ascii_uppercase,
    b"xdigit": string.hexdigits,
}
_NEVER_MATCHES = b"(?!)"  # stands for a malformed pattern


class Pattern(NamedTuple):
    """One line of a `.gitignore`. Each of `parts` matches one name, and None matches any number of names."""

    parts: list[re.Pattern[bytes] | None]
    ignores: bool
    folders_only: bool

    def matches(self, names: list[bytes], is_folder: bool) -> bool:
        if self.folders_only and not is_folder:
            return False
        last = self.parts[-1]
        if last and not last.fullmatch(names[-1]):
            return False
        reached = {0}  # how many names the parts so far can account for
        for part in self.parts:
            if part:
                reached = {count + 1 for count in reached if count < len(names) and part.fullmatch(names[count])}
            elif reached:
                reached = set(range(min(reached), len(names) + 1))
        return len(names) in reached


def patterns(text: bytes) -> Iterator[Pattern]:
    """Parses the text of a `.gitignore`."""
    for padded in text.removeprefix(b"\xef\xbb\xbf").split(b"\n"):
        line = _UNPADDED.findall(padded.removesuffix(b"\r"))[0]
        if line and not line.startswith(b"#"):
            body = line.removeprefix(b"!").removesuffix(b"/")
            names = body.removeprefix(b"/").split(b"/") if b"/" in body else [b"**", body]
            parts = [None if re.fullmatch(rb"\*\*+", name) else _compile_name(name) for name in names]
            if not parts[-1]:
                parts.append(_compile_name(b"*"))  # `a/**` is what is in `a`, not `a` itself
            yield Pattern(parts, not line.startswith(b"!"), line.endswith(b"/"))


def _compile_name(name: bytes) -> re.Pattern[bytes]:
    """Compiles the glob of one name.

    Every star but the last keeps its first match, so that no pattern takes exponential time.
    """
    runs = [b""]
    for token in _TOKEN.findall(name):
        if token == b"*":
            runs.append(b"")
        else:
            runs[-1] += _byte_regex(token)
    middle = b"".join(b"(?>.*?%s)" % run for run in runs[1:-1])
    return re.compile(runs[0] + middle + (b".*" + runs[-1] if runs[1:] else b""), re.DOTALL)


def _byte_regex(token: bytes) -> bytes:
    if token in (b"[", b"\\"):
        return _NEVER_MATCHES
    if not token.startswith(b"["):
        return b"." if token == b"?" else re.escape(token[-1:])
    negated = token[1] in b"!^"
    members: set[int] = set()
    for kind, first, last in _MEMBER.findall(token[1 + negated : -1]):
        if not first and kind not in _CLASSES:
            return _NEVER_MATCHES
        members.update([first[0], *range(first[0], (last or first)[0] + 1)] if first else _CLASSES[kind].encode())
    return b"[%s%s]" % (b"^" if negated else b"", re.escape(bytes(members)))
