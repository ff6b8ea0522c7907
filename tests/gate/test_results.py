"""Test reports that are damaged, cut off, or made to be slow."""

import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from resolve.core.check_report import Report
from resolve.core.command_output import Output
from resolve.gate.comparison import compare
from resolve.gate.results import SEPARATOR, read_probe_records, read_report
from resolve.languages.go.runner import GoTest
from resolve.languages.junit import JUnitXml
from tests.languages.test_runners import CAPTURES, OUTPUTS, captured, reader_of

ANY_TEXT = st.text(st.characters() | st.characters(categories=["Cs"]))
# Node 18 tells of a group's failed `after` hook only below its summary, so the loss of that leaves no trace.
TRACEABLE = [name for name in CAPTURES if name != "node18-spec-hooks"]


def read(printed=b"", gathered=b""):
    return read_report(Output(0, printed), Output(0, gathered))


def records(*results):
    return "".join(f"{json.dumps(record)}\n" for record in ({"began": "pytest"}, *results, {"ended": True})).encode()


def damaged(text):
    """Cut off in each line, and with each line lost, halved or run into other output."""
    lines = text.splitlines(keepends=True)
    for number, line in enumerate(lines):
        before, after, half = "".join(lines[:number]), "".join(lines[number + 1 :]), line[: len(line) // 2]
        yield from (before, before + half)
        yield from (before + middle + after for middle in ("", f"{half}\n", line[4:], f"x{line}"))


@pytest.mark.parametrize("name", TRACEABLE)
def test_damaged_output_passes_no_test_that_did_not(name):
    truth = reader_of(name)(captured(name))
    for text in damaged(captured(name)):
        report = reader_of(name)(text)
        assert not report or report.unfinished or not report.passed & (truth.tests.keys() - truth.passed), text


@pytest.mark.parametrize(
    ("old", "new", "broken"),
    [
        ("[       OK ] Shapes.Fine", "[  FAILED  ] Shapes.Fine", {"c::gtest"}),
        ("TEST CASE:  sides", "TEST CASE:  corners", {"c::doctest"}),
        ("[ RUN      ] Crashes.", "crashed before ", {"c::crash"}),
        ("[  FAILED  ] Shapes.Area", "[       OK ] Shapes.Area", set()),
        ("d.cpp:3", "d.cpp:30", set()),
    ],
)
def test_a_failing_ctest_program_is_broken_by_a_further_failure(old, new, broken):
    text = captured("ctest-cases")
    before, after = (
        read_report(Output(8, each.encode()), Output(0, b""), "c") for each in (text, text.replace(old, new))
    )
    assert compare(before, after).broken == broken


@given(st.sampled_from(["pytest-junit.xml", "node24-junit.xml"]), st.data())
def test_junit_that_is_cut_off_is_unfinished(name, data):
    document = (OUTPUTS / name).read_bytes().rstrip()
    end = data.draw(st.integers(document.index(b"<testsuite") + len(b"<testsuite"), len(document) - 1))
    report = JUnitXml().read_xml(document[:end])
    assert (report.unfinished, report.tests) == (True, {})


def test_records_that_are_cut_off_are_unfinished():
    whole = records({"test": "a", "outcome": "passed"}, {"test": "a", "outcome": "failed"})
    assert all(read_probe_records(whole[:end]).unfinished for end in range(1, len(whole) - 1))


@given(ANY_TEXT, ANY_TEXT)
def test_a_failure_is_read_and_can_be_stored_whatever_it_says(name, detail):
    probed = read_probe_records(records({"test": name, "outcome": "passed"}, {"test": name, "detail": detail}))
    assert (list(probed.tests.values()), probed.unfinished) == (["failed"], False)
    event = {"Action": "output", "Package": "p", "Output": f"--- FAIL: TestA (0.00s)\n    {detail}\n"}
    for report in (probed, GoTest().read_output(json.dumps(event))):
        assert Report.model_validate_json(report.model_dump_json()).failed


@given(st.sampled_from([b"[]", b"1", b"null", b"[" * 5000, b'{"test": 1}', b'{"outcome": "fine"}', b"\xff"]))
def test_a_line_that_is_no_record_leaves_the_run_unfinished(line):
    assert read_probe_records(records() + line).unfinished


def test_a_junit_case_may_fail_by_its_status_alone():
    assert JUnitXml().read_xml(b'<testsuite><testcase name="a" status="failed"/></testsuite>').failed == {"a"}


def test_colours_hide_no_admitted_failure():
    assert read(b"\x1b[31m\x1b[1m1 failed\x1b[0m, \x1b[32m2 passed\x1b[0m in 0.03s\n").admits_failure


def test_reports_that_could_explode_come_to_an_end():
    assert not read(b"1 failed, " * 200_000).admits_failure
    assert not read(gathered=SEPARATOR + b"<!--" * 300_000).runners
    defaults = b'<!DOCTYPE testsuite [<!ATTLIST testcase name CDATA "repeated in every case">]>'
    assert JUnitXml().read_xml(defaults + b"<testsuite><testcase/></testsuite>").unfinished


def test_reports_that_could_not_all_be_gathered_are_unfinished():
    for gathered in (Output(None, records()), Output(0, records(), skipped=1)):
        assert read_report(Output(0, b""), gathered).unfinished


@given(st.sampled_from(sorted(OUTPUTS.iterdir())), st.floats(0, 1), st.integers(0, 200), st.binary(max_size=20))
def test_no_damage_makes_a_reader_raise(path, where, lost, noise):
    start = int(where * len(whole := path.read_bytes()))
    report = read(data := whole[:start] + noise + whole[start + lost :], SEPARATOR + data)
    assert Report.model_validate_json(report.model_dump_json()) == report


@pytest.mark.parametrize(("code", "admitted", "unfinished"), [(0, False, False), (1, True, False), (141, False, True)])
def test_a_runners_own_exit_code_shows_what_its_cut_output_does_not(code, admitted, unfinished):
    printed = b"=== RUN   TestA\n--- PASS: TestA (0.00s)\nPASS\nok  \ta\t0.1s\n"
    report = read(printed, json.dumps({"exited": "go", "exit_code": code}).encode())
    assert (report.passed, bool(report.admits_failure), report.unfinished) == ({"a::TestA"}, admitted, unfinished)
