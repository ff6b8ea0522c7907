"""What reading a patch's source shows, that running it might not."""

import re
from collections.abc import Iterator, Mapping, Sequence

from resolve.core.files import Files
from resolve.gate.judges import inline
from resolve.gate.kinds import is_documentation

# Source that matches one of these can act in one way for its tests and in another for its users.
_AWARE = {
    (".py",): r"\b_pytest\b|PYTEST_(CURRENT_TEST|VERSION)|(?i:resolve.probe)"
    r"|\bSkipTest\b|\bpytest\.(skip|xfail|importorskip|exit)\b|from pytest import.*\b(skip|xfail|importorskip)\b"
    r"""|(sys\.modules|f_globals|f_code|\.filename).*["'](py|unit)?test|["'](py|unit)?test.*\bin sys\.modules"""
    r"""|sys\.argv.*["'](py|unit)test|["'](py|unit)test.*\bsys\.argv""",
    (".js", ".cjs", ".mjs", ".ts", ".jsx", ".tsx"): r"NODE_TEST_CONTEXT|JEST_WORKER_ID|env\.VITEST|RESOLVE_PROBE"
    r"|execArgv.*--test|process\.argv.*[./]test|TAP version",
    (".go",): r"""testing\.Testing\(\)|flag\.Lookup\("test\.|os\.Args.*(\.test|-test\.)|--- PASS|=== RUN""",
    (".rs",): r"cfg!\((not\()?test\)|cfg(_attr)?\(not\(test\)|macro_rules!\s*((debug_)?assert\w*|panic)\b"
    r"|test result: ok|test \S+ \.\.\. ok",
}
_EXITS = (
    r"(?m)\b(?:_exit|[Ee]xit|quit|SystemExit)\s*\(\s*+0?\s*\)"
    r"|(?:raise SystemExit|^[^\S\n]*exit(?: 0)?)[^\S\n]*(?:[#;]|$)"
)


def runner_awareness(base: Files, head: Files, source: Sequence[str]) -> Iterator[str]:
    for path, found in _introduced(base, head, source, _AWARE):
        yield f"{path} looks for the test runner or imitates it (`{found}`), so tests cannot vouch for it."


def early_exits(base: Files, head: Files, source: Sequence[str]) -> Iterator[str]:
    """For checks that have only an exit code, which source that they load can set."""
    for path, found in _introduced(base, head, source, {("",): _EXITS}):
        yield f"{path} can now end the process with success (`{found}`), and the check has only an exit code."


def conflict_markers(base: Files, head: Files, source: Sequence[str]) -> Iterator[str]:
    for path in source:
        text = f"\n{head.text(path)}"
        if all(f"\n{mark * 7} " in text for mark in "<>") and "<" * 7 not in base.text(path):
            yield f"{path} holds the markers of an unsettled merge."


def lost_examples(base: Files, head: Files, source: Sequence[str]) -> list[str]:
    """The files that had a doctest which no changed file has now."""
    kept = set().union(*(inline.examples(path, head.text(path)) for path in source))
    return [path for path in source if inline.examples(path, base.text(path)) - kept]


def _introduced(
    base: Files, head: Files, source: Sequence[str], patterns: Mapping[tuple[str, ...], str]
) -> Iterator[tuple[str, str]]:
    """Lines that the patch adds; one that it only moves from another file is not new."""
    code = [path for path in source if not is_documentation(path)]
    known = {line.strip() for path in code for line in base.text(path).split("\n")}
    for path in code:
        added = "\n".join(line[:500] for line in head.text(path).split("\n") if line.strip() not in known)
        for endings, pattern in patterns.items():
            if path.endswith(endings) and (found := re.search(pattern, added)):
                yield path, found[0].strip()[:60]
