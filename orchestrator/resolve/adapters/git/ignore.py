"""Decides which new files stay out of checkpoints: known caches, and what the base's own rules ignore."""

import os
import re
import string
from collections.abc import Iterator
from fnmatch import translate
from functools import cache, cached_property
from typing import NamedTuple

from resolve.core.changes import Reason
from resolve.languages.registry import LANGUAGES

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


class IgnorePattern(NamedTuple):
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


def parse_patterns(text: bytes) -> Iterator[IgnorePattern]:
    """Parses the text of a `.gitignore`."""
    for padded in text.removeprefix(b"\xef\xbb\xbf").split(b"\n"):
        line = _UNPADDED.findall(padded.removesuffix(b"\r"))[0]
        if line and not line.startswith(b"#"):
            body = line.removeprefix(b"!").removesuffix(b"/")
            names = body.removeprefix(b"/").split(b"/") if b"/" in body else [b"**", body]
            parts = [None if re.fullmatch(rb"\*\*+", name) else _compile_name(name) for name in names]
            if not parts[-1]:
                parts.append(_compile_name(b"*"))  # `a/**` is what is in `a`, not `a` itself
            yield IgnorePattern(parts, not line.startswith(b"!"), line.endswith(b"/"))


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


CACHE_FOLDERS = (*(glob for language in LANGUAGES for glob in language.cache_folders), ".gradle")
CACHE_FILES = (*(glob for language in LANGUAGES for glob in language.cache_files), ".DS_Store", "nohup.out")
# A folder that holds one of these is a cache, whatever its name.
CACHE_MARKERS = (b"CACHEDIR.TAG", *(name.encode() for language in LANGUAGES for name in language.cache_markers))


def is_cache(path: bytes, is_folder: bool) -> bool:
    return _name_matches(path, CACHE_FOLDERS if is_folder else CACHE_FILES)


def _name_matches(path: bytes, globs: tuple[str, ...]) -> bool:
    return bool(_compile_globs(globs).match(path.rpartition(b"/")[2]))


@cache
def _compile_globs(globs: tuple[str, ...]) -> re.Pattern[bytes]:
    return re.compile("|".join(map(translate, globs)).encode())


class IgnoreRules:
    """The base's ignore files, as (folder, text), weakest first. Folders and `prefix` are from the repository's top."""

    def __init__(self, prefix: str, files: list[tuple[str, str]]) -> None:
        self.prefix, self.files = prefix, files

    @cached_property
    def _strongest_first(self) -> list[tuple[bytes, list[IgnorePattern]]]:
        return [
            (os.fsencode(folder), [*parse_patterns(os.fsencode(text))][::-1]) for folder, text in reversed(self.files)
        ]

    def ignores_file(self, path: bytes) -> bool:
        """Tells whether a new file at `path` would stay out, for its own name or for that of a folder above it."""
        folders = (path[: slash.start()] for slash in re.finditer(b"/", path))
        return any(self.reason(folder, True) for folder in folders) or bool(self.reason(path, False))

    def reason(self, path: bytes, is_folder: bool) -> Reason | None:
        """Returns why the last part of `path` stays out, or None. The caller has already asked of the folders above."""
        if is_cache(path, is_folder):
            return "cache"
        whole = os.fsencode(self.prefix) + path
        for folder, rules in self._strongest_first:
            if whole.startswith(folder):
                names = whole[len(folder) :].split(b"/")
                for rule in rules:
                    if rule.matches(names, is_folder):
                        return "ignored" if rule.ignores else None
        return None
