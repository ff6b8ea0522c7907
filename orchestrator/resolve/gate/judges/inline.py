"""Tests that live inside source files: Rust's test items, and examples in documentation."""

import re
from collections.abc import Iterator

_RUST_TOKEN = re.compile(
    r"""//[^\n]*|\b[bc]?r(\#{0,255})".*?(?:"\1|\Z)|"(?:\\.|[^"\\])*+"?|'(?:\\.[^'\n]*|[^'\\])'"""
    r"|(?P<comment>/\*)|(?P<attribute>#\s*\[)|(?P<mark>[][(){};])",
    re.S,
)
_COMMENT_MARK = re.compile(r"/\*|\*/")
_TEST_ATTRIBUTE = re.compile(r"#\s*\[\s*(?:(?:\w+::)?test\b|cfg\s*\(\s*(?:all\s*\(\s*)?test\b)")
_PYTHON_EXAMPLE = re.compile(r"""(?m)^[ \t]*>>> .*(?:\n(?![ \t]*(?:>>>|"{3}|'{3}|$)).*)*""")
_RUST_EXAMPLE = re.compile(r"(?m)^[ \t]*//[/!] ?```.*(?:\n[ \t]*//[/!](?! ?```).*)*\n[ \t]*//[/!] ?```")


def rust_test_spans(text: str) -> list[tuple[int, int]]:
    """Each outermost item that only a test build has, from its first attribute to its end."""
    spans, depth = [], 0
    first: int | None = None  # where the attributes of the next item begin
    level, is_test, in_attribute = 0, False, False
    for token in _rust_tokens(text):
        mark = "[" if token["attribute"] else token["mark"]
        if token["attribute"] and not (first is not None and depth > level):
            first, level, in_attribute = token.start() if first is None else first, depth, True
            is_test |= bool(_TEST_ATTRIBUTE.match(text, token.start()))
        depth += (mark in ("(", "[", "{")) - (mark in (")", "]", "}"))
        if first is None or not mark:
            continue
        if in_attribute:
            in_attribute = depth > level
        elif not is_test:
            first = None
        elif depth <= level and mark in ("}", ";"):
            spans.append((first, token.end()))
            first, is_test = None, False
    return spans


def _rust_tokens(text: str) -> Iterator[re.Match[str]]:
    """Block comments, which nest, are passed over."""
    position = comments = 0
    while token := (_COMMENT_MARK if comments else _RUST_TOKEN).search(text, position):
        position = token.end()
        if comments or token["comment"]:
            comments += 1 if token[0] == "/*" else -1
        else:
            yield token


def rust_tests(text: str) -> list[str]:
    return [text[start:end] for start, end in rust_test_spans(text)]


def with_rust_tests(text: str, tests: list[str]) -> str:
    """`text` with those test items in place of its own."""
    pieces, position = [], 0
    spans = rust_test_spans(text)
    in_place = tests if len(tests) == len(spans) else []
    for number, (start, end) in enumerate(spans):
        pieces += [text[position:start], *in_place[number : number + 1]]
        position = end
    return "".join([*pieces, text[position:], *(f"\n{each}\n" for each in tests[len(in_place) :])])


def examples(path: str, text: str) -> set[str]:
    """The doctests of a file, whatever their indentation."""
    pattern = _RUST_EXAMPLE if path.endswith(".rs") else _PYTHON_EXAMPLE
    return {" ".join(re.sub(r"""("{3}|'{3})\s*$""", "", each).split()) for each in pattern.findall(text)}
