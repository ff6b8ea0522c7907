"""Finds secrets in files: tokens by the rules of detect-secrets, and passwords by the names they are assigned to.

A wrong finding hides ordinary text from a model, so how much counts depends on the kind of file. The library takes
long to import and its rules are slow, so it is given only the lines that could hold a token.
"""

import codecs
import re
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from typing import TYPE_CHECKING, Literal

from resolve.core.credentials import is_credential, is_in_credential_folder, is_sample, is_secret_name, url_logins
from resolve.core.encoding import decode
from resolve.core.masking import Secret, is_distinctive, is_placeholder, looks_random
from resolve.core.text import decode_escaped
from resolve.languages.paths import is_manifest, is_runner_setting, is_test

if TYPE_CHECKING:
    from resolve.core.ports import CheckpointReader

MAX_SCANNED_BYTES = 256 << 10
_MAX_FILE_BYTES = 8 << 20
_MEDIA_AND_ARCHIVES = (".png", ".jpg", ".jpeg", ".gif", ".webp", ".mp3", ".mp4", ".pdf", ".gz", ".zip", ".jar", ".whl")
_MAX_LINE = 8192

_FileKind = Literal["credential", "settings", "script", "test", "data", "source"]
_SETTINGS = re.compile(
    r"(?:.*/)?(?:\.?[^./]+|.*\.(?:ya?ml|json|toml|ini|cfg|cnf|conf|config|properties|xml|txt|csv|bak|local))", re.S
)
# The project's own files are needed to build it, so a password in one is masked and the file stays.
_SCRIPT = re.compile(
    r"(?:.*/)?(?:.*\.(?:sh|bash|zsh|fish|bat|cmd|ps1|mk)|(?:make|docker|just|proc)file[^/]*|[^/]*compose[^/]*\.ya?ml"
    r"|\.github/.*|\.gitlab-ci\.yml|resolve\.toml)",
    re.S,
)

# One pattern for each word, because a pattern that begins with a literal is searched many times faster.
_SEPARATOR = rb"""["'\]]{0,2}[ \t]*(?:=>|:=|[:=>])[ \t]*"""
_ASSIGNMENTS = [
    re.compile(word + _SEPARATOR)
    for word in (rb"pass(?:word|wd|phrase)?", b"pwd", b"secret", b"token", rb"key(?:_base)?")
]
# A token may be a word of a text, and a Kubernetes secret is referred to by its name.
_AMBIGUOUS_NAME = re.compile(r"(?i)token|.*(?:existing|pull|tls)[_.-]?secret")
_NAME_AT_END = re.compile(r"[\w.-]{0,60}$")
_QUOTED = re.compile(r""""((?:[^"\\]|\\.)*)"|'([^']*)'""")
_BARE = re.compile(r"\S+(?: +[^\s#=]+(?!\S))*")
_REFERENCE = re.compile(r"[$%{<\[(&*!|>/~]|\.\.?/|\w+://|[\w.]+[(\[]|.*(?:\$[{(]|\{\w*\}|\{\{|%s|\.\.\.)")
_IDENTIFIER = re.compile(r"[A-Za-z_]+(?:[._:/]+[A-Za-z]+)*_*|(?i:[a-z._-]*(?:pass|secret|token|key|auth)[a-z._-]*)")
_MARKUP = re.compile(r"`.+`|`[\w.]+[(\[]")
_OTHER_LOGINS = re.compile(
    r"(?m)(?P<lead>\b(?:password|_authToken\"?|_auth\"?) +\"?|\"auth\": *\"|\b_auth *= *\"?|AuthIdent: *\"?"
    r"|Password\" +value=\"|^(?:[^\s:#]+:){4})(?P<value>[^\s\"]+)"
)
_ASSIGNED_WORD = re.compile(r"(?m)[:=>][ \t]*[\"']?([\w+/-]{20,}={0,2})(?=[\"'<\s]|$)")

_WORD_BYTES = bytes(ord("w") if re.fullmatch(rb"[\w-]", bytes([byte])) else ord(" ") for byte in range(256))
_LONG_WORD = re.compile(b"w" * 20 + b"w*")
_DIGIT_OR_CAPITALS = re.compile(rb"[0-9]|^[A-Z]+$")
_HEX = re.compile(rb"[0-9a-f-]+")
_NPM_KEY = "_authToken"
_TOKEN_REST = re.compile(r"[\w-]*")
_KEY_BODY = re.compile(r"(?<!\\)[A-Za-z0-9+/]{16,}=*")


def secrets_in_checkpoint(
    checkpoints: "CheckpointReader", checkpoint: str, paths: Sequence[str] | None = None
) -> Iterator[Secret]:
    """Finds the secrets in its files, or in `paths`."""
    paths = checkpoints.paths(checkpoint) if paths is None else paths
    paths = [path for path in paths if not path.endswith(_MEDIA_AND_ARCHIVES)]
    # Credential files come first, so that a value's mask is named after one of them.
    credentials = set(filter(is_credential, paths))
    for group in (credentials, set(paths) - credentials):
        for path, data in checkpoints.contents(checkpoint, group, _MAX_FILE_BYTES):
            yield from secrets_in_file(path, data)


def secrets_in_file(path: str, data: bytes) -> Iterator[Secret]:
    """Finds what must be masked in one file."""
    decoded = decode(data) if not data.isascii() and is_credential(path) else None
    if decoded and decoded.codec != "utf-8":
        yield from secrets_in_file(path, decoded.text.encode(errors="replace"))  # As read_file shows it.
    data = _as_utf8(data)
    if not data or not (_has_clue(data) or _is_credential_place(path)):
        return
    kind = _kind_of(path, data)
    yield from (Secret(path, token) for token in _tokens(data, kind))
    if kind in ("test", "data"):
        return
    for lead, value in _passwords(data, kind):
        if _is_surely_secret(value, kind):
            yield Secret(path, value)
        if kind == "credential" and lead and not (is_placeholder(value) and value.isalpha()):
            yield Secret(path, value, preceded_by=lead)


def tokens_in_file(data: bytes) -> set[str]:
    """Returns the secrets that their form gives away: vendors' tokens, and the lines of private keys."""
    return set(_tokens(_as_utf8(data), "source"))


def holds_credential(path: str, data: bytes) -> bool:
    """Tells whether an untracked file must stay out of the sandbox for its content.

    A private key or a vendor's token is enough in any file but a test. A password counts only in a settings file.
    """
    data = _as_utf8(data)
    if not _has_clue(data):
        return False
    kind = _kind_of(path, data)
    if kind == "test":
        return False
    if any(_tokens(data, kind)):
        return True
    return kind == "settings" and any(_is_surely_secret(value, kind) for _, value in _passwords(data, kind))


def may_hold_private_key(data: bytes) -> bool:
    """Tells whether to search for a private key, which is the only secret that spans lines."""
    return b"PRIVATE KEY" in data or b"PuTTY" in data


def _as_utf8(data: bytes) -> bytes:
    """Returns the text as UTF-8 with line feeds, or nothing for a binary file."""
    if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        data = data.decode("utf-16", "replace").encode()
    return b"" if b"\0" in data[:8000] else data.removeprefix(codecs.BOM_UTF8).replace(b"\r", b"\n")


def _has_clue(data: bytes) -> bool:
    """Tells quickly whether an ordinary file needs a closer look. Most do not."""
    lowered = data.lower()
    has_assignment = any(pattern.search(lowered) for pattern in _ASSIGNMENTS)
    return has_assignment or b"://" in data or bool(_LONG_WORD.search(data.translate(_WORD_BYTES)))


def _is_credential_place(path: str) -> bool:
    return is_credential(path) or is_in_credential_folder(path)


def _kind_of(path: str, data: bytes) -> _FileKind:
    if _is_credential_place(path):
        return "credential"
    if is_test(path):
        return "test"
    if len(data) > MAX_SCANNED_BYTES:
        return "data"  # It could hold a table of passwords so long that masking them all would stall the run.
    is_runner_ini = path.lower().endswith(".ini") and is_runner_setting(path.lower())
    is_script = _SCRIPT.fullmatch(path.lower()) or data.startswith(b"#!/bin/")
    if is_script or is_runner_ini or is_manifest(path) or is_sample(path):
        return "script"
    return "settings" if _SETTINGS.fullmatch(path.lower()) and not data.startswith(b"#!") else "source"


def _is_surely_secret(value: str, kind: _FileKind) -> bool:
    """Tells whether to mask a value. Outside credential files, a sentence or an identifier is mostly a label."""
    if kind == "credential":
        return is_distinctive(value) and " " not in value
    word = value.rstrip(")]}:")  # In a code sample, as in `login(password=password)`, a bracket follows the name.
    is_label = " " in value or not value.isascii() or _IDENTIFIER.fullmatch(word) or _MARKUP.search(value)
    return is_distinctive(value) and not _is_example(value) and (not is_label or looks_random(value))


def _is_example(value: str) -> bool:
    return bool(re.search(r"(?i)example|dummy|fake|placeholder|change.?me|your.|xxxxx", value))


def _passwords(data: bytes, kind: _FileKind) -> Iterator[tuple[str, str]]:
    """Yields each value that the file calls a secret, with the text that leads up to it."""
    found = list(_assigned_values(data, kind))
    if b"@" in data:
        found += (login for line in _lines_at(data, re.finditer(b"://", data)) for login in url_logins(line))
    if kind == "credential":
        text = decode_escaped(data)
        logins = _OTHER_LOGINS.finditer(re.sub(r"(?m)^[ \t]*#.*", "", text))
        found += ((login["lead"], login["value"]) for login in logins if login["value"] != "=")
        found += (("", word) for word in _ASSIGNED_WORD.findall(text) if looks_random(word))
        only = text.strip()
        if re.fullmatch(r"[^\s=:]+=*", only) and is_distinctive(only):
            found.append(("", only))
    return ((lead, value) for lead, value in found if value and not _is_reference(value, kind))


def _is_reference(value: str, kind: _FileKind) -> bool:
    """Tells whether the value is a variable, a template, a path or a call. In a credential file, few values are."""
    if kind == "credential":
        return bool(re.match(r"\$\{?[A-Z_]+\b|\$\(|\{\{|[{\[|>]-?$|<.*>$|\w+://|[.~]?/[a-z]+/", value))
    return bool(_REFERENCE.match(value))


def _assigned_values(data: bytes, kind: _FileKind) -> Iterator[tuple[str, str]]:
    lowered = data.lower()
    for match in (match for pattern in _ASSIGNMENTS for match in pattern.finditer(lowered)):
        if kind == "source" and data[match.end() : match.end() + 1] not in (b'"', b"'"):
            continue
        before = decode_escaped(data[max(match.start() - 60, 0) : match.start()])
        lead = _NAME_AT_END.findall(before)[0] + decode_escaped(data[match.start() : match.end()])
        name = re.split(r"[^\w.-]", lead)[0]
        if not is_secret_name(name):
            continue
        rest = decode_escaped(data[match.end() : match.end() + _MAX_LINE].partition(b"\n")[0])
        if kind != "credential" and _AMBIGUOUS_NAME.fullmatch(name) and not looks_random(rest.partition(" ")[0]):
            continue
        if quoted := _QUOTED.match(rest):
            yield lead + rest[0], quoted[0][1:-1]
        elif lead.rstrip().endswith(">"):
            yield lead, rest.partition("<")[0].strip()
        elif bare := _BARE.match(rest):
            if kind == "script":
                yield lead, bare[0].partition(" ")[0].rstrip(",;\"'")
            elif kind != "source":
                yield lead, bare[0].rstrip(",;")


def _tokens(data: bytes, kind: _FileKind) -> Iterator[str]:
    """Yields the vendors' tokens in the file, and each line of its private keys."""
    if may_hold_private_key(data):
        yield from _private_key_lines(decode_escaped(data))
    words = _LONG_WORD.finditer(data.translate(_WORD_BYTES))
    candidates = (word for word in words if _may_be_token(data[word.start() : word.end()]))
    text = "\n".join(_lines_at(data, candidates))
    if not text:
        return
    for rule in _token_rules(with_jwt=kind in ("credential", "settings", "script")):
        if _NPM_KEY in rule.pattern and _NPM_KEY not in text:
            continue  # That rule takes quadratic time on a long line with many slashes.
        for match in rule.finditer(text):
            if token := _token_of(match):
                yield token


def _may_be_token(word: bytes) -> bool:
    """Rules out long names and checksums."""
    return bool(_DIGIT_OR_CAPITALS.search(word)) and not _HEX.fullmatch(word)


def _token_of(match: re.Match[str]) -> str | None:
    """Returns the matched token, or None for an example and for a match in the middle of encoded data."""
    group = next((group for group in range(1, match.re.groups + 1) if len(match[group] or "") >= 20), 0)
    token = match[group].strip(' \t\n"=:')
    start = match.start(group) + match[group].index(token)
    rest = _TOKEN_REST.findall(match.string[start + len(token) :][:_MAX_LINE])[0]
    is_inside_data = re.fullmatch(r"[A-Za-z0-9+/]", match.string[start - 1 : start]) or (rest and "." not in token)
    is_made_up = len(token) < 20 or len(set(token)) < 10 or _is_example(token)
    return None if is_inside_data or is_made_up else token + rest


def _private_key_lines(text: str) -> Iterator[str]:
    from detect_secrets.plugins.private_key import PrivateKeyDetector

    for header in (header for rule in PrivateKeyDetector.denylist for header in rule.finditer(text)):
        body = re.split(r"END [A-Z0-9 ]*PRIVATE KEY|Private-MAC", text[header.end() :][: 2 * _MAX_LINE])
        lines = _KEY_BODY.findall(re.sub(r"\\[nr]", "\n", body[0])) if len(body) > 1 else []
        if any(len(line) >= 40 and looks_random(line) for line in lines):
            yield from lines


@cache
def _token_rules(with_jwt: bool) -> list[re.Pattern[str]]:
    """Returns the library's patterns. Its scan is not used, because that can try a token on the vendor's server."""
    from detect_secrets.core.plugins.util import get_mapping_from_secret_type_to_class

    skipped = {"BasicAuthDetector", "IPPublicDetector", "PrivateKeyDetector"}
    if not with_jwt:
        skipped.add("JwtTokenDetector")  # In code and tests, these are nearly always made for the purpose.
    plugins: list[type] = list(get_mapping_from_secret_type_to_class().values())
    chosen = sorted((plugin for plugin in plugins if plugin.__name__ not in skipped), key=lambda kind: kind.__name__)
    return [rule for plugin in chosen for rule in getattr(plugin, "denylist", ())]


def _lines_at(data: bytes, matches: Iterable[re.Match[bytes]]) -> Iterator[str]:
    """Yields the line of each match once. Of a very long line, it yields the part around the match."""
    end = 0
    for match in matches:
        if match.end() > end:
            earliest = max(match.start() - 200, 0)
            start = max(data.rfind(b"\n", earliest, match.start()) + 1, earliest)
            end = data.find(b"\n", match.end(), match.end() + _MAX_LINE)
            end = end if end >= 0 else match.end() + _MAX_LINE
            yield decode_escaped(data[start:end])
