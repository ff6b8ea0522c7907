"""Tells from the name of a workflow, a job or a script what it is about."""

import re

_RELEASES = r"releases?|publish\w*|deploy\w*"
_NOT_ABOUT_THE_CODE = r"bench\w*|codspeed|perf|performance|fuzz\w*|stress|downstream|third.?party|codeql"
_ABOUT_TESTS = r"tests?|testing|ci|unit|unittests?"
_WIDER_TESTS = r"e2e|end.to.end|smoke|acceptance|slow"
_SPECIAL = (
    r"browsers?|playwright|cypress|selenium|docs?|documentation|examples?|nightly|miri|wasm|cross"
    r"|sanitizers?|valgrind|msrv|min|minimal|minimum|lowest|oldest|pypy|upstream|cygwin|[a-z]+bsd|android|gpu|cuda|live"
    r"|wheels?|sdist|package|packaging|typing|types|lint|linting|pyodide|(py)?emscripten|bun|deno"
)
_SERVES_TESTS = (
    r"set_?up|init|gen|generate|prepare|clean\w*|download|fetch|install|start|stop|wait|build|make|create|update|seed"
    r"|server|teardown|report|results?|summary|upload|matrix|env|releases?|publish|deploy|check.format|style"
    r"|l?cov|coverage"
)
_ABOUT_IMAGES = r"docker(file)?|containers?|images?|helm|charts?"


def is_beside_the_point(name: str) -> bool:
    """Tells whether a name says that its owner releases or measures, and does not test."""
    return _has_word(name, _NOT_ABOUT_THE_CODE) or (_has_word(name, _RELEASES) and not is_about_tests(name))


def is_about_tests(name: str) -> bool:
    return _has_word(name, _ABOUT_TESTS)


def is_about_wider_tests(name: str) -> bool:
    """Tells whether it names tests of the whole product, which may need a browser or a deployed copy."""
    return _has_word(name, _WIDER_TESTS)


def is_about_images(name: str) -> bool:
    return _has_word(name, _ABOUT_IMAGES)


def is_special(name: str) -> bool:
    """Tells whether it names another platform, another toolchain, or something other than the product's tests."""
    return _has_word(name, _SPECIAL)


def only_serves_tests(name: str) -> bool:
    """Tells whether a script's name says that it prepares for tests, or reports on them."""
    return _has_word(name, _SERVES_TESTS)


def _has_word(name: str, words: str) -> bool:
    return bool(re.search(rf"(?i)(?<![a-z])({words})(?![a-z])", name))
