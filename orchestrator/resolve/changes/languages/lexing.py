"""Tells code from comments and strings, with Pygments, for the languages that have no parser here."""

import re
from collections.abc import Iterator
from functools import lru_cache

MAX_LEXED = 200_000
_FARTHEST_LEXED = 20_000
_OPENERS, _CLOSERS = "([{<", ")]}>"


@lru_cache(maxsize=4)
def bare(text: str, lexer: str) -> str:
    """With comments and strings blanked, and everything else where it was."""
    from pygments.lexers import get_lexer_by_name
    from pygments.token import Comment, String, is_token_subtype

    return "".join(
        re.sub(r"[^\n]", " ", value) if is_token_subtype(kind, Comment) or is_token_subtype(kind, String) else value
        for _, kind, value in get_lexer_by_name(lexer).get_tokens_unprocessed(text + "\n")
    )


def brackets_match(text: str, lexer: str) -> bool:
    """Stands in for a parser. It also fails where the lexer took code for a string or a comment."""
    expected = []
    for bracket in re.findall(r"[][(){}]", bare(text, lexer)):
        if bracket in _OPENERS:
            expected.append(_CLOSERS[_OPENERS.index(bracket)])
        elif not expected or expected.pop() != bracket:
            return False
    return not expected


def in_code(pattern: re.Pattern[str], text: str, lexer: str) -> Iterator[re.Match[str]]:
    """The matches that begin in no comment or string. Lexing is slow, so it is left for those in doubt."""
    found = list(pattern.finditer(text))
    doubtful = {each.start() for each in found if each.start() < _FARTHEST_LEXED and _is_in_doubt(text, each.start())}
    code = bare(text[: text.find("\n", max(doubtful)) + 1 or None] + "*/", lexer) if doubtful else ""
    return (each for each in found if each.start() not in doubtful or code[each.start() : each.start() + 1].strip())


def _is_in_doubt(text: str, at: int) -> bool:
    line = text[text.rfind("\n", 0, at) + 1 : at]
    is_open = text.rfind("/*", 0, at) > text.rfind("*/", 0, at) or text.count("`", 0, at) % 2
    return bool(is_open or re.search("//|['\"]", line))


def bracketed(code: str, start: int) -> tuple[list[str], int]:
    """The items of the list whose bracket is at `start`, and where it ends."""
    items, depth, begun, at = [], 0, start + 1, start
    for at in range(start, min(len(code), start + _FARTHEST_LEXED)):
        is_arrow = code[at - 1 : at + 1] in ("=>", "->") or code[at : at + 2] == "<-"
        depth += 0 if is_arrow else (code[at] in _OPENERS) - (code[at] in _CLOSERS)
        if not depth or (depth == 1 and code[at] == ","):
            items.append(" ".join(code[begun:at].split()))
            begun = at + 1
        if not depth:
            break
    return list(filter(None, items)), at + 1
