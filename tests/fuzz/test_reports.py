"""Damaged reports of real runs, and hostile files for the parsers of the gate and of set-ups."""

from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from resolve.core.output import Output
from resolve.environments.python import specifiers
from resolve.environments.syntax import fault_in
from resolve.gate.judges import inline, manifests, usage
from resolve.gate.judges.commands import commands_in
from resolve.gate.reading import SEPARATOR, read_report

CAPTURES = {path.name: path.read_bytes() for path in sorted((Path(__file__).parents[1] / "unit/outputs").iterdir())}
CAPTURES["probe"] = (
    b'{"began": "pytest"}\n{"test": "a", "outcome": "passed"}\n{"test": "a", "outcome": "failed"}\n{"ended": true}\n'
)
MANIFESTS = ("pyproject.toml", "setup.cfg", "setup.py", "package.json", "package-lock.json", "Cargo.lock", "pom.xml")


def read(name, data):
    if name.endswith(".txt"):
        return read_report(Output(0, data), Output(0, b""))
    return read_report(Output(0, b""), Output(0, SEPARATOR * name.endswith(".xml") + data))


def parse_as_everything(text):
    for name in MANIFESTS:
        fault_in(name, text)
        manifests.judging_part(name, text)
    manifests.makefile_judging_part(text)
    usage.changes_its_own_checking("a.py", f"assert {text}", text)
    inline.examples("a.py", text)
    specifiers(text)
    assert all(command.words for command in commands_in(text))
    assert inline.with_rust_tests(text, inline.rust_tests(text)) == text


@pytest.mark.parametrize("name", CAPTURES)
def test_a_run_that_is_cut_off_never_shows_a_failed_test_as_soundly_passed(name):
    whole = CAPTURES[name]
    # A documented limit: Node 18 names a suite's failed hook only in a recap, whose end nothing marks.
    failed = read(name, whole).failed - ({"teardown", "body"} if name == "node18-spec-hooks.txt" else set())
    for end in range(0, len(whole), 1 + len(whole) // 150):
        report = read(name, whole[:end])
        assert report.unfinished or not report.passed & failed, end


@pytest.mark.parametrize("name", [name for name in CAPTURES if not name.endswith(".txt")])
def test_a_written_report_that_is_cut_off_or_holds_a_stray_byte_is_unfinished(name):
    whole = CAPTURES[name].rstrip()
    for place in range(100, len(whole), 1 + len(whole) // 50):
        assert read(name, whole[:place]).unfinished
        assert read(name, whole[:place] + b"\0" + whole[place:]).unfinished


def test_reports_that_could_not_all_be_gathered_are_unfinished():
    for gathered in (Output(None, CAPTURES["probe"]), Output(0, CAPTURES["probe"], skipped=1)):
        assert read_report(Output(0, b""), gathered).unfinished


@given(st.sampled_from(list(CAPTURES)), st.floats(0, 1), st.integers(0, 200), st.binary(max_size=20))
def test_no_damage_makes_a_reader_raise(name, where, lost, noise):
    start = int(where * len(whole := CAPTURES[name]))
    report = read(name, whole[:start] + noise + whole[start + lost :])
    assert type(report).model_validate_json(report.model_dump_json()) == report


@given(st.text("ab1 ^.=[]{}()<>\"'#/*\\\n$,;"))
def test_no_text_makes_a_parser_raise(text):
    parse_as_everything(text)


@pytest.mark.parametrize("text", ["[" * 3000, "a=" + "[" * 3000, "1+" * 900 + "1", "^" + "1" * 5000, "/* " * 3000])
def test_nor_does_depth_or_length(text):
    parse_as_everything(text)
