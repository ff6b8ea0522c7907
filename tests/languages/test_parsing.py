"""The parsers, on text that is garbled, deep, or made to be slow."""

import time

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from resolve.languages.registry import language_of
from resolve.languages.rust.syntax import GRAMMAR
from resolve.languages.tree_sitter_parser import MAX_PARSED_BYTES, parse
from tests.languages.trees import files_of

PIECES = [
    *("export ", "default ", "const a = ", "import ", "from ", "require(", "module.exports = ", "function f", "=> "),
    *("package a\n", "func ", "type T ", "struct ", "interface ", "var ", "pub ", "use ", "mod ", "impl ", "fn f"),
    *(
        "crate::",
        "super::",
        "self",
        "#[test]",
        "as ",
        "a",
        "A",
        "'./a'",
        '"a"',
        "/*",
        "*/",
        "//",
        "...",
        "é😀",
        "\ud800",
    ),
    *"(){}[]<>,;:*=`'\"\n\0",
]


def read_in_every_way(path, text):
    language = language_of(path)
    syntax = language.syntax(files_of({path: ""}))
    syntax.imports(path, text)
    language.inline_test_spans(text)
    if syntax.public_names(path, text) is not None:
        assert syntax.parses(path, text)
        assert syntax.code_without_comments(path, text) is not None


@settings(max_examples=400, derandomize=True, deadline=None, database=None)
@given(st.lists(st.sampled_from(PIECES), max_size=25).map("".join))
def test_no_text_makes_a_language_raise(text):
    for path in ("a.js", "a.ts", "a.tsx", "a.go", "src/a.rs"):
        read_in_every_way(path, text)


@pytest.mark.parametrize(
    ("path", "before", "opening", "middle", "closing", "after"),
    [
        ("a.js", "export const a = ", "[", "require('./a')", "]", ""),
        ("a.js", "", "exports.a = ", "1", "", ""),
        ("a.ts", "export const ", "[", "a", "]", " = b"),
        ("a.go", "func F(a ", "[]", "int", "", ") {}"),
        ("a.rs", "pub use ", "a::{b,", "c", "}", ";"),
        ("a.rs", "", "pub mod a {", "#[test] fn f() {}", "}", ""),
    ],
)
def test_code_may_be_deeper_than_the_stack(path, before, opening, middle, closing, after):
    text = before + opening * 5000 + middle + closing * 5000 + after
    assert language_of(path).syntax(files_of({})).public_names(path, text)
    read_in_every_way(path, text)


@pytest.mark.parametrize(("path", "piece"), [("a.go", "/* "), ("a.tsx", "/["), ("a.rs", 'r#" ')])
def test_text_that_would_take_minutes_is_given_up(path, piece):
    began = time.thread_time()
    assert not language_of(path).syntax.parses(path, piece * 50_000)
    assert time.thread_time() - began < 5


def test_a_large_broken_file_is_not_parsed_whole():
    syntax, text = language_of("a.ts").syntax(files_of({"b.ts": ""})), "a<" * 500_000
    began = time.thread_time()
    assert syntax.code_without_comments("a.ts", text) is None
    assert syntax.imports("a.ts", f"import './b';\n{' ' * 200_000}{text}") == {"b"}
    assert time.thread_time() - began < 2


def test_a_text_over_the_limit_is_not_parsed():
    assert parse(GRAMMAR, " " * MAX_PARSED_BYTES) is None
