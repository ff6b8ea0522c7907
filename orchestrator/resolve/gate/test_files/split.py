"""Splits a patch into source and test files, and builds the two trees that mix the base and the patch."""

from collections.abc import Sequence
from dataclasses import dataclass

from resolve.core.changes import FileChange
from resolve.core.files import Files
from resolve.core.ports import CheckpointComposer
from resolve.gate.test_files.classify import TestFiles
from resolve.languages.registry import language_of


@dataclass(frozen=True)
class SplitPatch:
    """The changed paths of each kind, and two checkpoints. A file with changed inline tests is of both kinds.

    `original` is the patched source with the base's test files, and `red` the base's source with the patched ones.
    It `has_untried_tests` if a new source file holds tests of its own, which no tree without the patch can run.
    """

    source: tuple[str, ...]
    test_files: tuple[str, ...]
    original: str
    red: str
    has_untried_tests: bool


def split_patch(
    checkpoints: CheckpointComposer, base: Files, test_files: TestFiles, changes: Sequence[FileChange]
) -> SplitPatch:
    head = test_files.head
    paths = sorted({path for change in changes for path in (change.path, change.old_path) if path})
    tests = [path for path in paths if test_files.includes(path)]
    in_original: dict[str, str] = {}
    in_red: dict[str, str] = {}
    mixed, has_untried_tests = [], False
    for change in changes:
        if change.path in tests or change.change == "deleted":
            continue
        old_path = change.old_path or change.path
        old, new = base.text(old_path), head.text(change.path)
        language = language_of(old_path)
        if language and old_path not in (*tests, change.path):
            # The base's tests look for a moved module at its old path.
            forwarding = language.forwarding_module(old_path, change.path, old)
            if forwarding:
                in_original[old_path] = forwarding
        old_tests, new_tests = inline_tests(change.path, old), inline_tests(change.path, new)
        if old_tests != new_tests:
            mixed.append(change.path)
            in_original[change.path] = replace_inline_tests(change.path, new, old_tests)
            if old_path in base.paths:
                in_red[old_path] = replace_inline_tests(change.path, old, new_tests)
            else:
                has_untried_tests = True
    if not tests and not mixed:
        return SplitPatch(tuple(paths), (), original=head.checkpoint, red=base.checkpoint, has_untried_tests=False)
    return SplitPatch(
        source=tuple(path for path in paths if path not in tests),
        test_files=tuple(tests + mixed),
        original=checkpoints.compose(head.checkpoint, base.checkpoint, tests, _encode(in_original)),
        red=checkpoints.compose(base.checkpoint, head.checkpoint, tests, _encode(in_red)),
        has_untried_tests=has_untried_tests,
    )


def inline_tests(path: str, text: str) -> list[str]:
    """Returns the tests that stand inside a source file."""
    return [text[start:end] for start, end in _inline_test_spans(path, text)]


def only_inline_tests(path: str, text: str) -> str:
    """Returns the text with all but its tests left out. Each line keeps its number."""
    pieces, position = [], 0
    for start, end in _inline_test_spans(path, text):
        pieces += ["\n" * text.count("\n", position, start), text[start:end]]
        position = end
    return "".join(pieces)


def replace_inline_tests(path: str, text: str, tests: Sequence[str]) -> str:
    """Returns the text with these tests in place of its own. If their number differs, they go at its end."""
    spans = _inline_test_spans(path, text)
    if len(tests) == len(spans):
        in_place, at_end = tests, ""
    else:
        in_place, at_end = [""] * len(spans), "".join(f"\n{test}\n" for test in tests)
    pieces, position = [], 0
    for (start, end), test in zip(spans, in_place, strict=True):
        pieces += [text[position:start], test]
        position = end
    return "".join([*pieces, text[position:], at_end])


def _inline_test_spans(path: str, text: str) -> list[tuple[int, int]]:
    language = language_of(path)
    return language.inline_test_spans(text) if language else []


def _encode(texts: dict[str, str]) -> dict[str, bytes]:
    return {path: text.encode(errors="surrogateescape") for path, text in texts.items()}
