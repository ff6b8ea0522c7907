"""Finds the items of a Rust file that only a test build has.

It goes by the parser's tokens and not by its items, because a test may stand in a macro's body, as in `proptest!`.
"""

import re
from collections.abc import Iterator

from resolve.languages.rust.syntax import GRAMMAR
from resolve.languages.tree_sitter_parser import SyntaxTree, is_comment, is_string, parse

_TEST_ATTRIBUTE = re.compile(rb"#\s*\[\s*(?:(?:\w+::)?test\b|cfg\s*\(\s*(?:all\s*\(\s*)?test\b)")
_ATTRIBUTE = re.compile(rb"#\s*\[")
_DEPTH_CHANGES = {"(": 1, "[": 1, "{": 1, ")": -1, "]": -1, "}": -1, ";": 0}


def find_test_items(text: str) -> list[tuple[int, int]]:
    """Returns each outermost test item, from its first attribute to its end.

    A file that may hold tests, and is too large or too slow to parse, counts as one test from end to end.
    """
    if not _TEST_ATTRIBUTE.search(text.encode(errors="surrogatepass")):
        return []
    tree = parse(GRAMMAR, text)
    if not tree:
        return [(0, len(text))]
    spans, end_byte, end = [], 0, 0
    for item_start, item_end in _byte_spans(tree):
        start = end + len(tree.between(end_byte, item_start))
        end, end_byte = start + len(tree.between(item_start, item_end)), item_end
        spans.append((start, end))
    return spans


def _byte_spans(tree: SyntaxTree) -> Iterator[tuple[int, int]]:
    depth = item_depth = 0
    item_start: int | None = None  # where the attributes of the next item begin
    is_test = in_attribute = False
    for mark, position in _marks(tree):
        if mark == "#":
            if item_start is None or depth <= item_depth:
                item_start = position if item_start is None else item_start
                item_depth, in_attribute = depth, True
                is_test |= bool(_TEST_ATTRIBUTE.match(tree.source, position))
            continue
        depth += _DEPTH_CHANGES[mark]
        if item_start is None:
            continue
        if in_attribute:
            in_attribute = depth > item_depth
        elif not is_test:
            item_start = None
        elif depth <= item_depth and mark in "};":
            yield item_start, position + 1
            item_start, is_test = None, False


def _marks(tree: SyntaxTree) -> Iterator[tuple[str, int]]:
    """Yields each bracket, semicolon and `#` of an attribute that stands in code, with its position."""
    for node in tree.walk(lambda node: not (is_comment(node) or is_string(node))):
        if node.is_missing:
            continue
        if node.type in _DEPTH_CHANGES or (node.type == "#" and _ATTRIBUTE.match(tree.source, node.start_byte)):
            yield node.type, node.start_byte
