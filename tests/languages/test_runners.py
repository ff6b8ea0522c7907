"""The readers, on output captured from the real toolchains and on generated runs."""

import json
import time
from pathlib import Path
from xml.sax.saxutils import quoteattr

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from resolve.languages.go.runner import GoTest
from resolve.languages.junit import JUnitXml
from resolve.languages.node.runner import NodeTest
from resolve.languages.runner_registry import RUNNERS
from resolve.languages.rust.runner import CargoTest

READERS = {runner.name: runner.read_output for runner in RUNNERS}
OUTPUTS = Path(__file__).parent / "outputs"
CAPTURES = sorted(path.stem for runner in READERS for path in OUTPUTS.glob(f"{runner}*.txt"))
quick = settings(max_examples=60, derandomize=True, deadline=None, database=None)


def captured(name):
    return (OUTPUTS / f"{name}.txt").read_text(encoding="utf-8")


def reader_of(name):
    return next(read for runner, read in READERS.items() if name.startswith(runner))


def report_of(name):
    return reader_of(name)(captured(name))


GO = {
    "example.com/m/broken": "unloadable",
    "example.com/m/calc::TestAdds": "passed",
    "example.com/m/calc::TestBreaks": "failed",
    "example.com/m/calc::TestLater": "skipped",
    "example.com/m/calc::TestTable": "failed",
    "example.com/m/calc::TestTable/one_case": "passed",
    "example.com/m/calc::TestTable/one_case#01": "passed",
    "example.com/m/calc::TestTable/bad": "failed",
    "example.com/m/calc::Example": "failed",
    "example.com/m/fine::TestAdds": "passed",
    "example.com/m/fine::FuzzX": "passed",
    "example.com/m/fine::FuzzX/seed#0": "passed",
}
CARGO_LIBRARY = {
    "src/lib.rs::tests::adds": "passed",
    "src/lib.rs::tests::breaks": "failed",
    "src/lib.rs::tests::later": "skipped",
    "src/lib.rs::tests::panics": "passed",
}
CARGO_WORKSPACE = CARGO_LIBRARY | {
    "tests/api.rs::quits": "passed",
    "tests/api.rs::works": "passed",
    "src/lib.rs::tests::adds #2": "passed",
    "src/lib.rs::doctest::add": "passed",
    "src/lib.rs::doctest::add #2": "failed",
    "src/lib.rs::doctest::add #3": "passed",
    "extra-bits/src/lib.rs::doctest::f": "passed",
    "extra-bits/src/lib.rs::doctest::f #2": "passed",
}
NODE_TAP = {
    "exits.test.js": "skipped",
    "throws.test.js": "unloadable",
    "adds": "passed",
    "breaks": "failed",
    "later": "skipped",
    "wish": "xfailed",
    "granted": "skipped",
    "suite::twin": "failed",
    "suite::twin #2": "passed",
    "suite::inner::has # SKIP and \\ (1ms)": "passed",
    "parent": "passed",
    "parent::child": "passed",
}
NODE_SPEC = NODE_TAP | {"suite": "failed", "suite::inner": "passed", "empty": "passed", "off": "skipped"}
HOOKS = {"setup::a": "failed", "teardown::b": "passed"}
NEXTEST = {
    "paging::tests::ok": "passed",
    "paging::tests::bad": "failed",
    "paging::tests::aborts": "failed",
    "paging::tests::flaky": "passed",
    "paging::api::outer": "passed",
}
BATS = {"adds": "passed", "is wrong": "failed", "later": "skipped", "leaves": "failed"}
FINISHED = {
    "go-verbose": GO,
    "go-json": GO,
    "go-plain": {test: outcome for test, outcome in GO.items() if outcome in ("failed", "unloadable")},
    "go-bench": {test: outcome for test, outcome in GO.items() if "/fine::" in test},
    "cargo-workspace": CARGO_WORKSPACE,
    "cargo-nocapture": CARGO_LIBRARY,
    "cargo-quiet": {"tests::breaks": "failed"},
    "cargo-broken": {"calc::lib": "unloadable"},
    "node18-tap": NODE_TAP,
    "node24-tap": NODE_TAP,
    "node18-spec": NODE_SPEC,
    "node20-spec": NODE_SPEC,
    "node24-spec": NODE_SPEC,
    "nextest-plain": NEXTEST | {"paging::tests::flaky": "failed"},
    "nextest-retries": NEXTEST | dict.fromkeys(["paging::tests::later", "paging::tests::leaves"], "skipped"),
    "ctest-outcomes": {"area": "passed", "skips": "skipped", "off": "skipped"}
    | dict.fromkeys(["with", "wrong", "crash", "missing", "slow", "regex"], "failed"),
    "ctest-cases": dict.fromkeys(["gtest", "crash", "doctest", "catch2"], "failed"),
    "ctest-repeated": {"area": "passed", "wrong": "failed"},
    "ctest-broken-make": {"target t": "unloadable"},
    "ctest-broken-ninja": {"target t": "unloadable"},
    "ctest-unconfigured": {"CMakeLists.txt": "unloadable"},
    "ctest-none": {},
    "bats-timed": BATS,
    "bats-broken": {"bats-gather-tests": "unloadable"},
    "node18-tap-hooks": HOOKS | dict.fromkeys(["setup", "teardown", "body"], "unloadable"),
    "node18-spec-hooks": HOOKS | dict.fromkeys(["setup", "teardown", "body"], "failed"),
}
UNFINISHED = {
    "go-panic": {"example.com/m/panics::TestBoom": "failed"},
    "go-exit": {"example.com/m/exits::TestFirst": "passed", "example.com/m/exits::TestQuits": "failed"},
    "cargo-exit": {"tests/api.rs::quits": "failed"},
    "nextest-cancelled": {"paging::tests::aborts": "failed"},
    "nextest-exit": {"paging::tests::leaves": "passed", "paging::api::outer": "skipped"}
    | {f"paging::tests::{name}": "skipped" for name in ("ok", "bad", "aborts", "flaky", "later")},
    "bats-setup": BATS | {"setup_file failed": "unloadable"},
    "node18-exit": {"first": "passed"},
}


@pytest.mark.parametrize("name", CAPTURES)
def test_a_real_run_is_read(name):
    report = report_of(name)
    assert report.tests == (FINISHED | UNFINISHED)[name]
    assert report.unfinished == (name in UNFINISHED)
    assert report.has_doctests == (name == "cargo-workspace")


@pytest.mark.parametrize("name", CAPTURES)
def test_only_its_own_reader_claims_a_run(name):
    assert [report.runners for read in READERS.values() if (report := read(captured(name)))] == [
        (runner,) for runner in READERS if name.startswith(runner)
    ]


@pytest.mark.parametrize("name", CAPTURES)
def test_colours_and_crlf_change_nothing(name):
    dressed = "\r\n".join(f"\x1b[1;32m{line}\x1b[0m" for line in captured(name).split("\n"))
    assert reader_of(name)(dressed) == report_of(name)


@pytest.mark.parametrize("name", FINISHED)
def test_a_run_is_found_among_other_output(name):
    before = "make: Entering directory\n✖ 3 problems (0 errors, 3 warnings)\n  ✔ from mocha (52ms)\n"
    report = reader_of(name)(f"{before}{captured(name)}make: *** [test] Error 1\n")
    assert (report.tests, report.unfinished) == (FINISHED[name], False)


@pytest.mark.parametrize("name", ["go-verbose", "go-json", "cargo-workspace", "node24-tap", "node24-spec"])
def test_a_second_run_hides_nothing_of_the_first(name):
    report = reader_of(name)(captured(name) * 2)
    assert report.tests.items() > FINISHED[name].items()
    assert len(report.passed) == 2 * len(report_of(name).passed)
    assert not report.unfinished


@pytest.mark.parametrize(
    ("name", "test", "message"),
    [
        ("go-verbose", "example.com/m/calc::TestTable/bad", "bad row"),
        ("go-plain", "example.com/m/calc::TestBreaks", "got 1, want 2"),
        ("go-json", "example.com/m/broken", "undefined: missing"),
        ("go-panic", "example.com/m/panics::TestBoom", "panic: boom"),
        ("cargo-workspace", "src/lib.rs::doctest::add #2", "right: 3"),
        ("cargo-nocapture", "src/lib.rs::tests::breaks", "right: 2"),
        ("cargo-broken", "calc::lib", "cannot find function"),
        ("nextest-retries", "paging::tests::bad", "right: 2"),
        ("ctest-outcomes", "wrong", "got 5, want 6"),
        ("ctest-broken-make", "target t", "expected expression"),
        ("ctest-broken-ninja", "target t", "expected expression"),
        ("ctest-unconfigured", "CMakeLists.txt", "Parse error"),
        ("bats-timed", "is wrong", "got 5"),
        ("node18-tap", "breaks", "1 !== 2"),
        ("node18-tap", "throws.test.js", "Cannot find module"),
        ("node24-spec", "suite::twin", "first twin"),
    ],
)
def test_a_failure_has_its_message(name, test, message):
    assert message in report_of(name).details[test]


def test_the_failing_cases_inside_a_ctest_program_are_named():
    assert report_of("ctest-cases").failing_cases == {
        "gtest": ("Shapes.Area", "Small/Sides.Even/1"),
        "crash": ("Crashes.Second",),
        "doctest": ("a square", "sides", "the area"),
        "catch2": ("Scenario: a square", "sides", "the area"),
    }


def test_details_are_few_and_short():
    report = GoTest().read_output(
        "".join(f"--- FAIL: Test{n} (0.00s)\n    {'x' * 5000}\n" for n in range(20)) + "FAIL\n"
    )
    assert [1400 < len(detail) <= 1500 for detail in report.details.values()] == [True] * 10


@pytest.mark.parametrize(
    ("name", "after", "printed"),
    [
        ("go-verbose", "=== RUN   TestBreaks\n", "--- PASS: TestBreaks (0.00s)\n"),
        ("go-verbose", "=== RUN   TestBreaks\n", "--- PASS: TestInvented (0.00s)\n"),
        ("cargo-workspace", "running 4 tests\n", "test tests::breaks ... ok\n"),
        ("cargo-workspace", "running 4 tests\n", "test result: ok. 4 passed; 0 failed; 0 ignored; 0 measured\n"),
        ("nextest-retries", "running 1 test\n", "        PASS [   0.001s] paging tests::invented\n"),
        ("ctest-outcomes", "want 6\n", "9/9 Test #10: invented ....   Passed    0.00 sec\n"),
        ("bats-timed", "# got 5\n", "ok 2 is wrong\n"),
        ("node18-tap", "# hello\n", "ok 2 - breaks\n"),
        ("node24-spec", "hello\n", "✔ breaks (0.1ms)\n"),
    ],
)
def test_a_look_alike_line_leaves_the_run_unfinished(name, after, printed):
    report = reader_of(name)(captured(name).replace(after, after + printed, 1))
    assert report.unfinished
    assert report.failed


def test_a_message_that_quotes_tap_is_not_a_result():
    report = NodeTest().read_output(
        captured("node18-tap").replace("    1 !== 2\n", "    ok 1 - quoted\n    ...\n    # tests 1\n")
    )
    assert (report.tests, report.unfinished) == (NODE_TAP, False)


@pytest.mark.parametrize("text", ["", "ok\n", "FAIL src/a.test.js\n", "TAP version 13\nok 1 tape\n1..1\n# tests 1\n"])
def test_other_output_is_nobodys(text):
    assert [read(text) for read in READERS.values()] == [None] * len(READERS)


@pytest.mark.parametrize(
    "start", ["", "=== RUN ", "--- FAIL: ", "error: could not compile `", " Running ", "\nrunning 1 test\n", "✔ "]
)
def test_a_long_line_takes_no_long_time(start):
    began = time.process_time()
    for filler in ("a", " ", "test ", " (1", "=== RUN ", "\x1b["):
        for read in READERS.values():
            read(start + filler * 100_000)
    assert time.process_time() - began < 3


def test_junit_from_pytest():
    report = JUnitXml().read_xml((OUTPUTS / "pytest-junit.xml").read_bytes())
    assert (report.runners, report.unfinished) == (("pytest",), False)
    assert report.tests == {
        "test_b": "unloadable",
        "test_a::test_ok": "passed",
        "test_a::test_bad": "failed",
        "test_a::test_later": "skipped",
        "test_a::test_known": "xfailed",
        "test_a::test_fixed": "xpassed",
    }
    assert "assert 1 == 2" in report.details["test_a::test_bad"]


def test_junit_from_unittest_has_the_same_ids_in_every_run():
    document = b'<testsuite name="a.B-20240802100522"><testcase classname="a.B" name="test_c"/></testsuite>'
    report = JUnitXml().read_xml(document)
    assert (report.runners, report.tests) == (("unittest",), {"a.B::test_c": "passed"})


def test_junit_with_nested_suites():
    report = JUnitXml().read_xml((OUTPUTS / "node24-junit.xml").read_bytes())
    assert (report.runners, report.unfinished) == (("junit",), False)
    assert report.failed == {"test::breaks", "suite::test::twin"}
    assert "suite::inner::test::has # SKIP and \\ (1ms)" in report.passed


def test_junit_with_reruns():
    document = b"""<testsuite name="a.B" tests="3" failures="1" errors="1">
        <testcase classname="a.B" name="flaky"><flakyFailure message="once"/></testcase>
        <testcase classname="a.B" name="broken"><failure message="always"/><rerunFailure message="again"/></testcase>
        <testcase classname="a.B" name="crashes"><error message="null"/></testcase>
    </testsuite>"""
    assert JUnitXml().read_xml(document).tests == {
        "a.B::flaky": "passed",
        "a.B::broken": "failed",
        "a.B::crashes": "failed",
    }


@pytest.mark.parametrize("document", [b'<testsuite tests="2"/>', b'<testsuite errors="1"><testcase/></testsuite>'])
def test_junit_that_counts_what_it_does_not_list_is_unfinished(document):
    assert JUnitXml().read_xml(document).unfinished


DOCTYPE = '<!DOCTYPE testsuite [<!ENTITY a "b">]><testsuite><testcase name="&a;"/></testsuite>'


@pytest.mark.parametrize(
    "document",
    [
        b"<testsuite><testcase",
        b'<?xml version="1.0" encoding="nothing"?><testsuite/>',
        DOCTYPE.encode(),
    ],
)
def test_junit_that_cannot_be_read_is_unfinished(document):
    report = JUnitXml().read_xml(document)
    assert (report.unfinished, report.tests) == (True, {})


@pytest.mark.parametrize("document", [b"", b"<html/>", b"<phpunit><testsuites>", DOCTYPE.encode("utf-16")])
def test_what_is_not_junit_is_nobodys(document):
    assert JUnitXml().read_xml(document) is None


def test_junit_may_nest_deeply():
    assert JUnitXml().read_xml(b"<testsuite>" * 5000 + b'<testcase name="a"/>' + b"</testsuite>" * 5000).passed == {"a"}


REAL_LINES = sorted({line for name in CAPTURES for line in captured(name).split("\n")})


@quick
@given(st.lists(st.sampled_from(REAL_LINES) | st.text(), min_size=20, max_size=80), st.binary())
def test_no_input_raises(lines, noise):
    for read in READERS.values():
        read("\n".join(lines))
    JUnitXml().read_xml(noise)
    JUnitXml().read_xml(b"<testsuite>" + noise + b"</testsuite>")


def count(run, outcome):
    return sum(result == outcome for result in run.values())


def write_go(run):
    words = {"passed": "PASS", "failed": "FAIL", "skipped": "SKIP"}
    tests = "".join(f"=== RUN   {name}\n--- {words[outcome]}: {name} (0.00s)\n" for name, outcome in run.items())
    return tests + ("FAIL\nFAIL\tunit\t0.1s\n" if count(run, "failed") else "PASS\nok  \tunit\t0.1s\n")


def write_go_json(run):
    text = write_go(run)
    pieces = [text[start : start + 7] for start in range(0, len(text), 7)]
    return "\n".join(json.dumps({"Action": "output", "Package": "unit", "Output": piece}) for piece in pieces)


def write_cargo(run):
    words = {"passed": "ok", "failed": "FAILED", "skipped": "ignored"}
    return (
        f"     Running unit (target/debug/deps/unit-0123456789abcdef)\n\nrunning {len(run)} tests\n"
        + "".join(f"test {name} ... {words[outcome]}\n" for name, outcome in run.items())
        + f"\ntest result: ok. {count(run, 'passed')} passed; {count(run, 'failed')} failed; "
        + f"{count(run, 'skipped')} ignored; 0 measured; 0 filtered out\n"
    )


def write_nextest(run):
    words = {"passed": "PASS", "failed": "FAIL", "skipped": "SKIP"}
    size = len(run) - count(run, "skipped")
    return (
        f"    Starting {size} tests across 1 binary\n"
        + "".join(f"{words[outcome]:>12} [   0.001s] unit {name}\n" for name, outcome in run.items())
        + f"     Summary [   0.001s] {size} tests run: {count(run, 'passed')} passed\n"
    )


def write_ctest(run):
    words = {"passed": "   Passed", "failed": "***Failed", "skipped": "***Skipped"}
    lines = (f"1/9 Test #{n}: unit::{name} ...{words[run[name]]}  0.00 sec\n" for n, name in enumerate(run, 1))
    return f"Test project /b\n{''.join(lines)}0% tests passed, {count(run, 'failed')} tests failed out of {len(run)}\n"


def write_bats(run):
    forms = {"passed": "ok {} unit::{}\n", "failed": "not ok {} unit::{}\n", "skipped": "ok {} unit::{} # skip\n"}
    return f"1..{len(run)}\n" + "".join(forms[run[name]].format(n, name) for n, name in enumerate(run, 1))


def node_summary(run, mark):
    counts = {"tests": len(run), "suites": 1, "fail": count(run, "failed"), "duration_ms": 1.5}
    return "".join(f"{mark} {word} {number}\n" for word, number in counts.items())


def write_tap(run):
    forms = {"passed": "ok 1 - {}", "failed": "not ok 1 - {}", "skipped": "ok 1 - {} # SKIP"}
    tests = "".join(f"    {forms[outcome].format(name)}\n" for name, outcome in run.items())
    return f"# Subtest: unit\n{tests}ok 1 - unit\n  ---\n  type: 'suite'\n  ...\n{node_summary(run, '#')}"


def write_spec(run):
    forms = {"passed": "✔ {} (0.1ms)", "failed": "✖ {} (0.1ms)", "skipped": "\N{SMALL HYPHEN-MINUS} {} (0.1ms) # SKIP"}
    tests = "".join(f"  {forms[outcome].format(name)}\n" for name, outcome in run.items())
    return f"▶ unit\n{tests}✔ unit (0.1ms)\n" + node_summary(run, "\N{INFORMATION SOURCE}")


def write_junit(run):
    inside = {"passed": "", "failed": "<failure/>", "skipped": "<skipped/>"}
    cases = "".join(f"<testcase name={quoteattr(name)}>{inside[outcome]}</testcase>" for name, outcome in run.items())
    return f'<testsuite name="unit">{cases}</testsuite>'.encode()


@pytest.mark.parametrize(
    ("write", "read"),
    [
        (write_go, GoTest().read_output),
        (write_go_json, GoTest().read_output),
        (write_cargo, CargoTest().read_output),
        (write_nextest, READERS["nextest"]),
        (write_ctest, READERS["ctest"]),
        (write_bats, READERS["bats"]),
        (write_tap, NodeTest().read_output),
        (write_spec, NodeTest().read_output),
        (write_junit, JUnitXml().read_xml),
    ],
)
@quick
@given(
    run=st.dictionaries(
        st.text("abT_/:é<1", min_size=1, max_size=8), st.sampled_from(["passed", "failed", "skipped"]), min_size=1
    )
)
def test_a_generated_run_reads_back(write, read, run):
    report = read(write(run))
    assert {test: outcome for test, outcome in report.tests.items() if test != "unit"} == {
        f"unit::{name}": outcome for name, outcome in run.items()
    }
    assert not report.unfinished


@pytest.mark.parametrize("escape", ["\x1b", "&#27;", "&#x1B;", "\x08"])
def test_junit_with_colour_codes_is_read(escape):
    failure = f'<failure message="{escape}[31mno">{escape}[0m</failure>'
    report = JUnitXml().read_xml(f'<testsuite><testcase name="a">{failure}</testcase></testsuite>'.encode())
    assert (report.unfinished, report.tests) == (False, {"a": "failed"})


@pytest.mark.parametrize(
    "names", ['classname="Test suite failed to run" name="a.spec.js"', 'classname="a.B" name="initializationError"']
)
def test_a_junit_case_that_stands_for_a_suite_that_did_not_load_is_unloadable(names):
    report = JUnitXml().read_xml(f"<testsuite><testcase {names}><error/></testcase></testsuite>".encode())
    assert list(report.tests.values()) == ["unloadable"]
