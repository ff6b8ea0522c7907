"""Reads the words of a task: its kind where they are plain, its requirements, and whether they hold a quote."""

import re
from collections.abc import Iterable
from functools import lru_cache

from resolve.core.enums import Kind

_MAX_PLAIN_CHARACTERS = 2000
_MIN_QUOTED_WORDS = 3
_SENTENCE_END = re.compile(r"(?<=[.?!])\s+|\n")
_UNSPACED = "\u3040-\u30ff\u3400-\u9fff"  # Chinese and Japanese, in which a word has about two characters.
_TOKEN = re.compile(rf"[{_UNSPACED}]|[^\W{_UNSPACED}]+")

_FIXING = "fix|mend|repair|correct"
_ADDING = "add|implement"
_CHANGING = (
    f"{_FIXING}|{_ADDING}|make|change|update|remove|delete|drop|rename|replace|move|write|create|edit|refactor|rewrite"
    "|improve|handle|support|allow|set|use|solve|resolve|patch|apply|document|clean|speed|upgrade|bump|convert|stop"
)
# A verb gives an order only at the start of a clause. In "How do I fix it?" it gives none.
_ORDER = re.compile(rf"(?:^|[.,;:!?-]\s+|\n|\b(?:and|then|also|please|you|we|let's)\s+)({_CHANGING})(?=[\s.,;:!?]|$)")
_SUGGESTS_A_LOWER_KIND = re.compile(
    r"\b(typos?|spelling|grammar|wording|readme|changelog|docs?|document\w*|docstrings?|comments?|examples?|links?"
    r"|tests?|coverage|refactor\w*|behaviou?r|lint\w*|format\w*|style|hints?|annotations?|md|rst"
    r"|guides?|manual|tutorials?|faq|contributing|licen[cs]e|sections?|paragraphs?|sentences?|descriptions?)\b"
)
_QUESTION = re.compile(r"(what|why|where|when|which|who|how|is|are|does|do|did|was|were)\b.*\?")
_REPORT = re.compile(r"(please )?((explain|describe) (how|what|why|where|which)|tell me(?! (when|once|after) you))\b.*")
_VEILED_REQUEST = re.compile(
    r"\b(you|please|(how|what) about|why not|why don.t|possible|chance|(can|could) we|we able|any way to)\b"
)
_FURTHER_CLAUSE = re.compile(r"\b(and|then|also|but|so)\b|[,;]")
_NAMES_A_PLACE = re.compile(
    r"\b(in|into|to) (\S+ ){0,2}\S*(readme|doc|comment|\.md|\.rst|\.txt|message|guide|manual|contributing|changelog)"
)
_DOCUMENT = r"(readme|changelog|docs|documentation|\S+\.(md|rst|adoc))"
_QUOTED = r"""["'`][^"'`]*["'`]"""
_TYPO = re.compile(
    rf"(please )?({_FIXING}) (\w+ )?(typos?|spelling( mistakes?| errors?)?|grammar)( {_QUOTED})? (in|of) (the )?"
    rf"{_DOCUMENT}(: {_QUOTED}( should be {_QUOTED})?)?[.!]?"
)
_NEW_TESTS = re.compile(r"(please )?(add|write) (an? |some |more )?(unit )?tests? (for|of) .*")
_REFACTOR = re.compile(r"(please )?refactor (the )?\S+( in \S+)?( without changing (its |the |any )?behaviou?r)?[.!]?")


@lru_cache(maxsize=16)
def plain_kind(task: str) -> Kind | None:
    """Returns the kind of a task whose words leave no doubt. One that needs less proof must account for every word."""
    text = task.strip().lower()
    if len(text) > _MAX_PLAIN_CHARACTERS:
        return None
    sentences, orders = _sentences(text), _ORDER.findall(text)
    is_one_clause = len(sentences) == 1 and not _FURTHER_CLAUSE.search(text)
    if _TYPO.fullmatch(text):
        return "docs"
    if _REFACTOR.fullmatch(text):
        return "refactor"
    if is_one_clause and len(orders) == 1 and _NEW_TESTS.fullmatch(text):
        return "tests"
    if not orders:
        asks = bool(sentences) and all(map(_QUESTION.fullmatch, sentences)) and not _VEILED_REQUEST.search(text)
        wants_report = is_one_clause and _REPORT.fullmatch(text) and not _NAMES_A_PLACE.search(text)
        return "question" if asks or wants_report else None
    if _SUGGESTS_A_LOWER_KIND.search(text):
        return None
    if set(orders) & set(_FIXING.split("|")):
        return "fix"
    return "feature" if set(orders) & set(_ADDING.split("|")) else None


def strictest_kind(kinds: Iterable[Kind]) -> Kind:
    """Returns the kind that needs the most proof."""
    return max(kinds, key=("question", "docs", "tests", "refactor", "feature", "fix").index)


def requirements_of(task: str) -> list[str]:
    """Returns the task's sentences and the items of its lists, without its blocks of code."""
    prose = "\n\n".join(task.split("```")[::2])
    items = re.split(r"\n[^\S\n]*(?:\n|[-*] |\d+[.)] )", f"\n{prose}")
    return [sentence for item in items for sentence in _sentences(" ".join(item.split()))]


def is_quoted_from(quote: str, texts: Iterable[str]) -> bool:
    """Tells whether a text has the quote's words in a row, in any case and punctuation. A word or two prove nothing."""
    size = sum(bool(_TOKEN.search(word)) for word in quote.split()) + len(re.findall(f"[{_UNSPACED}]", quote)) // 3
    return size >= _MIN_QUOTED_WORDS and any(_words(quote) in _words(text) for text in texts)


def _sentences(text: str) -> list[str]:
    return [sentence.strip() for sentence in _SENTENCE_END.split(text) if sentence.strip()]


def _words(text: str) -> str:
    return f" {' '.join(_TOKEN.findall(text.casefold()))} "
