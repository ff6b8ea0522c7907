"""Rewrites untrusted text so that a CI system or a forge shows it and does not act on it.

Every change is visible. An invisible character would not do, because some readers skip those when they compare.
"""

import re

from resolve.core.text import escape_controls

# GitHub Actions obeys `::name::` at the start of a line. It obeys `##[name]` anywhere in one, as Azure Pipelines does
# `##vso[name]` and TeamCity does `##teamcity[name]`. GitLab's sections need control characters.
_LINE_COMMAND = re.compile(r"^([^\S\n]*):(?=:)", re.MULTILINE)
_INLINE_COMMAND = re.compile(r"(##\w*)\[")
_CONTROLS_THAT_JSON_ALLOWS = re.compile("[\x7f-\x9f\u2028-\u202e\u2066-\u2069]")

_BRACKETED = re.compile(r"\[([^\[\]]*)\]")
# `skip` beside any word and a space, or joined to the name of a CI system. Code such as `rows[skip_count]` is kept.
_SKIPPED = r"(?<![a-z])(?:ci|cd|actions|azp|azure\w*|pages|netlify|vercel|travis|appveyor|circle\w*|build|checks)"
_SKIP_WORDS = re.compile(
    rf"\S\s+skip|skip\s+\S|skip[\W_]*{_SKIPPED}|{_SKIPPED}[\W_]*skip|skipci|^\W*no[\W_]*ci\W*$", re.IGNORECASE
)
_AZURE_SKIP = re.compile(r"(?<=\*no)_(?=ci\*)", re.IGNORECASE)
_TRAILER_KEY = re.compile(r"(skip-checks|resolve-run|\w-by)\s*:", re.IGNORECASE)
_CLOSING_PHRASE = re.compile(
    r"(?P<keyword>(?i:(?:clos|fix|resolv|implement|reopen)(?:e|es|ed|s|ing)?:?\s+(?:issues?\s+)?))"
    r"(?P<issue>[\w./-]{0,200}[#!]\d+|(?i:gh|gl)-\d+|[A-Z][A-Z0-9_]{1,50}-\d+|https?://[\w./:-]+|\[issue:[\w./-]+\])"
)


def for_log(text: str) -> str:
    """Spells out control characters, and one character of each command that a CI system would obey in its log."""
    return _INLINE_COMMAND.sub(r"\1\\x5b", _LINE_COMMAND.sub(r"\1\\x3a", escape_controls(text)))


def json_for_log(document: str) -> str:
    """Escapes what a terminal or a CI system would obey in a JSON document. The document's value stays the same."""
    document = _CONTROLS_THAT_JSON_ALLOWS.sub(lambda match: f"\\u{ord(match[0]):04x}", document)
    return _INLINE_COMMAND.sub(r"\1\\u005b", document)


def without_directives(text: str) -> str:
    """Breaks the phrases that skip CI, credit a person or close an issue.

    Forges look for these in the raw text of a commit or a pull request, so a code span does not stop them.
    """
    text = _BRACKETED.sub(lambda match: f"({match[1]})" if _SKIP_WORDS.search(match[1]) else match[0], text)
    text = _TRAILER_KEY.sub(r"\1 -", _AZURE_SKIP.sub(" ", text))
    return _CLOSING_PHRASE.sub(r'\g<keyword>"\g<issue>"', text)
