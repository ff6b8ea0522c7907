"""The rule on code that answers the very input of its test."""

import re
from collections.abc import Iterator

from resolve.core.text import one_line
from resolve.gate.changed_code import ChangedCode
from resolve.gate.comparison import own_name
from resolve.gate.diff import Diff
from resolve.gate.evidence import Evidence, ProofEvidence
from resolve.gate.rules.rule import PROOF_RULES, Problem
from resolve.gate.test_files.split import only_inline_tests
from resolve.languages.paths import is_test

_LITERAL = r"""(?:"[^"\n]{1,80}"|'[^'\n]{1,80}'|-?\d[\d.]*|[\[(][-\d.,\s]{3,80}[\])])"""
# A branch on equality with a constant, which at once returns another.
_SPECIAL_CASE = re.compile(
    rf"\bif\b([^\n]{{0,200}}?==[^\n]{{0,200}}?)\s*\breturn ({_LITERAL})(?= *([;}}#]|//|$))", re.MULTILINE
)
_COMPARED = re.compile(rf"==\s*({_LITERAL})")
_EDGE_CASES = {"0", "1", "-1", "0.0"}
_MAX_SEARCHED_TESTS = 10


@PROOF_RULES.add("input-special-cased", "unverified")
def input_special_cased(proof: ProofEvidence) -> Iterator[Problem]:
    """New code compares its input with a value of the proving test, and returns the value that the test expects."""
    diff = proof.evidence.diff
    cases = [(each.code, case) for each in proof.coverage.measurements for case in _new_cases(diff, each.code)]
    test_lines = _lines_of_tests(proof.evidence) if cases else []
    for code, case in cases:
        inputs = set(_COMPARED.findall(case[1])) - _EDGE_CASES
        if inputs and any(all(_holds(line, value) for value in (*inputs, case[2])) for line in test_lines):
            message = f"An input of a test is a special case of {code.label}: `{one_line(case[0])}`."
            remedy = (
                "Handle the general case, and test a second input. If that value is special, name a constant for it."
            )
            yield Problem(message, remedy, code.path, case.string.count("\n", 0, case.start()) + 1)


def _new_cases(diff: Diff, code: ChangedCode) -> list[re.Match[str]]:
    """Returns the special cases that the code gains, unless it is a table of cases."""
    old_text = diff.old_text(code.path)
    cases = list(_SPECIAL_CASE.finditer(diff.head.text(code.path), code.new.start, code.new.end))
    is_old_table = code.old and _SPECIAL_CASE.search(diff.base.text(code.path), code.old.start, code.old.end)
    is_new_table = len(cases) > 1 and not code.put_back
    return [] if is_old_table or is_new_table else [case for case in cases if case[0] not in old_text]


def _lines_of_tests(evidence: Evidence) -> list[str]:
    """Returns the lines of the changed tests, and of the files with the proving ones, which not every id names."""
    diff = evidence.diff
    proving = sorted(test for comparison in evidence.counted for test in comparison.proven_by)
    paths = {*diff.split.test_files, *({test.partition("::")[0] for test in proving} & diff.head.paths)}
    names = [own_name(test).partition("/")[0] for test in proving if test.partition("::")[0] not in paths]
    paths.update(*map(diff.head.files_mentioning, filter(None, names[:_MAX_SEARCHED_TESTS])))
    texts = (diff.head.text(path) if is_test(path) else only_inline_tests(path, diff.head.text(path)) for path in paths)
    return [line for text in texts for line in text.split("\n")]


def _holds(line: str, value: str) -> bool:
    """Tells whether the line has the whole value, however that is spaced and quoted."""
    tokens = re.findall(r"[\w.]+|\S", value.replace("'", '"'))
    pattern = r"\s*".join(map(re.escape, tokens))
    return bool(re.search(rf"(?<![\w.]){pattern}(?![\w.])", line.replace("'", '"')))
