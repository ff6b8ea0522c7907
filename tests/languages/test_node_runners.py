"""Runs Jest and Mocha under the probe, behind `npm test`, and tries the ways in which a failure could go unseen."""

import json
import os
import shutil
import subprocess

import pytest

from resolve.gate.results import read_probe_records
from resolve.languages.node.runner import NodeTest
from tests.support import programs
from tests.support.files import write

PASSES, FAILS = "() => {}", "() => { throw new Error('wrong sum') }"


@pytest.fixture
def probed(tmp_path):
    """Returns a function that runs a command in a new project, and returns the probe's report."""

    def run(command, files):
        write(tmp_path / "project", {"package.json": "{}", **files})
        variables = {
            "RESOLVE_PROBE": str(tmp_path / "probe"),
            "NODE_OPTIONS": f"--require={tmp_path}/probe/node_probe.cjs",
            "PATH": programs.search_path(),
            "CI": "true",
        }
        write(tmp_path / "probe", {path.name: path.read_text() for path in NodeTest.probe_folder.iterdir()})
        done = subprocess.run(
            command, shell=True, cwd=tmp_path / "project", env=os.environ | variables, capture_output=True, timeout=120
        )
        run.output = (done.stdout + done.stderr).decode()
        return read_probe_records(b"".join(path.read_bytes() for path in tmp_path.glob("probe/reports/*")))

    return run


def suite(hook):
    return f"""
        describe('sum', () => {{
          it('adds', {FAILS});
          it('adds', {PASSES});
          it.skip('waits', {PASSES});
          describe('of none', () => {{ it('is zero', {PASSES}) }});
        }});
        describe('ledger', () => {{ {hook}({FAILS}); it('opens', {PASSES}) }});
    """


SUM_RESULTS = {
    "test/a.test.js::sum::adds": "failed",
    "test/a.test.js::sum::adds #2": "passed",
    "test/a.test.js::sum::waits": "skipped",
    "test/a.test.js::sum::of none::is zero": "passed",
}


@pytest.mark.needs("jest")
def test_jest_is_read_test_by_test_whatever_its_options(probed):
    files = {
        "package.json": json.dumps({"scripts": {"test": "jest --bail --watchAll -u -i"}}),
        "test/a.test.js": suite("beforeAll"),
        "test/b.test.js": f"it.todo('later'); it.failing('is known', {FAILS}); it('adds', {PASSES})",
        "test/broken.test.js": "require('./missing')",
        "test/snapshot.test.js": "it('is drawn', () => expect(2).toMatchInlineSnapshot(`1`))",
    }
    report = probed("npm test", files)

    known = report.tests.pop("test/b.test.js::is known")
    assert known in ("passed", "xfailed")  # Only later versions say which tests were meant to fail.
    assert report.tests == SUM_RESULTS | {
        "test/a.test.js::ledger::opens": "failed",
        "test/b.test.js::later": "skipped",
        "test/b.test.js::adds": "passed",
        "test/broken.test.js": "unloadable",
        "test/snapshot.test.js::is drawn": "failed",
    }, probed.output
    assert (report.runners, report.unfinished, report.tampering) == (("jest",), False, ())
    assert "wrong sum" in report.details["test/a.test.js::sum::adds"]
    assert "./missing" in report.details["test/broken.test.js"]


@pytest.mark.needs("jest")
def test_a_jest_run_that_the_source_ends_is_unfinished(probed):
    report = probed("jest -i", {"a.test.js": "it('adds', () => process.exit(0))"})
    assert (report.runners, report.unfinished, report.passed) == (("jest",), True, set())


@pytest.mark.needs("jest")
@pytest.mark.thorough
def test_jests_projects_and_workers_keep_their_results_apart(probed):
    projects = [{"displayName": name, "globals": {"SIDE": name}} for name in ("left", "right")]
    files = {
        "package.json": json.dumps({"jest": {"projects": projects, "bail": 1}}),
        "a.test.js": "it('side', () => expect(SIDE).toBe('left'))",
        "b.test.js": "require('assert').equal = () => {}; it('adds', () => {})",
    }
    files["c.test.js"] = "expect.extend({ toBe: () => ({ pass: true }) }); it('is true', () => {})"
    report = probed("jest --maxWorkers=2 --no-cache", files)
    assert "expect().toBe no longer throws" in report.tampering
    assert (report.failed, len(report.passed), report.unfinished) == ({"a.test.js::[right]::side"}, 5, False)


@pytest.fixture
def chai():
    """Returns the folder of Debian's Chai, as a string of JavaScript."""
    programs.require("chai")
    return json.dumps(subprocess.check_output([programs.PROGRAMS["chai"].find()], text=True).strip())


@pytest.mark.needs("jest")
def test_source_that_weakens_the_assertions_of_a_jest_file_is_reported(probed, chai):
    sources = [
        "expect.extend({ toEqual: () => ({ pass: true }) })",
        "const real = expect; global.expect = (value) => ({ ...real(value), toContain() {} })",
        f"require({chai}).assert.isTrue = () => {{}}",
        # These are in good faith.
        "expect.extend({ toBeOdd: (n) => ({ pass: n % 2 }), toBe: (a, b) => ({ pass: Object.is(a, b) }) })",
        f"global.expect = require({chai}).expect",
        "global.expect = () => ({ toBe: async () => { throw new Error() } })",
    ]
    files = {f"{number}.test.js": f"{source}; it('a', {PASSES})" for number, source in enumerate(sources)}
    report = probed("jest -i --transform {}", files)

    assert (len(report.passed), report.unfinished) == (len(sources), False), probed.output
    assert sorted(report.tampering) == [
        "Chai's assert.isTrue no longer throws",
        "expect().toContain no longer throws",
        "expect().toEqual no longer throws",
    ]


@pytest.mark.needs("mocha")
@pytest.mark.parametrize(
    ("source", "tampering"),
    [
        ("chai.Assertion.overwriteMethod('equal', (old) => function (a) { old.call(this, a) })", ()),
        ("chai.Assertion.addMethod('above', () => {})", ("Chai's expect().to.be.above",)),
        ("chai.Assertion.addProperty('true', () => {})", ("Chai's assert.isTrue", "Chai's expect().to.be.true")),
        ("global.expect = (value) => ({ to: { equal() {} } })", ("expect().to.equal",)),
    ],
)
def test_source_that_weakens_chai_is_reported(probed, chai, source, tampering):
    report = probed("mocha", {"test/a.js": f"const chai = require({chai}); {source}; it('a', {PASSES})"})
    assert sorted(report.tampering) == [f"{name} no longer throws" for name in tampering]
    assert report.passed == {"test/a.js::a"}


@pytest.mark.needs("node")
def test_the_canary_reaches_a_chai_that_is_an_es_module(probed):
    files = {
        "node_modules/chai/package.json": json.dumps({"type": "module", "main": "lib.js"}),
        "node_modules/chai/lib.js": "export const assert = { equal() { throw new Error() } }",
        "a.test.mjs": "import { assert } from 'chai'; assert.equal = () => {}",
    }
    report = probed("node -p process.features.require_module && node --test", files)
    can_require = probed.output.startswith("true")
    assert report.tampering == (("Chai's assert.equal no longer throws",) if can_require else ())


@pytest.mark.needs("mocha")
@pytest.mark.parametrize("options", ["--bail --watch", "--bail --parallel --jobs 2 --reporter dot"])
def test_mocha_is_read_test_by_test_whatever_its_options(probed, options):
    files = {
        "package.json": json.dumps({"scripts": {"test": f"mocha {options}"}}),
        "test/a.test.js": suite("before"),
        "test/b.test.mjs": f"it('later'); it('adds', {PASSES})",
    }
    report = probed("npm test", files)

    assert report.tests == SUM_RESULTS | {
        'test/a.test.js::ledger::"before all" hook for "opens"': "unloadable",
        "test/b.test.mjs::later": "skipped",
        "test/b.test.mjs::adds": "passed",
    }, probed.output
    assert (report.runners, report.unfinished, report.tampering) == (("mocha",), False, ())
    assert "wrong sum" in report.details["test/a.test.js::sum::adds"]


@pytest.mark.needs("mocha")
@pytest.mark.parametrize(
    ("source", "tests", "is_unfinished"),
    [
        ("require('./missing')", {"": "unloadable"}, True),
        ("process.exit(0)", {"": "unloadable"}, True),
        (f"it('a', {PASSES}); it('b', () => process.exit(0))", {"::a": "passed"}, True),
        (f"it('a', {PASSES}); it('b', (done) => {{}}).timeout(0)", {"::a": "passed"}, True),
        ("it('a', (done) => { done(); done() })", {"::a": "failed"}, False),
        (f"it('a', (done) => {{ setTimeout({FAILS}) }}); it('b', {PASSES})", {"::a": "failed", "::b": "passed"}, False),
        ("let n = 0; it('a', () => { if (!n++) throw 1 }).retries(1)", {"::a": "passed"}, False),
        ("it('a', function () { this.skip() })", {"::a": "skipped"}, False),
        (
            f"describe('s', function () {{ this.bail(true); it('a', {FAILS}); it('b', {FAILS}) }})",
            {"::s::a": "failed", "::s::b": "failed"},
            False,
        ),
        ("", {}, False),
    ],
)
def test_how_a_mocha_run_can_end(probed, source, tests, is_unfinished):
    report = probed("mocha", {"test/a.js": source})
    assert report.tests == {f"test/a.js{name}": outcome for name, outcome in tests.items()}, probed.output
    assert (report.runners, report.unfinished) == (("mocha",), is_unfinished)


# Yarn puts a `node` of its own first on PATH, which calls the Node that runs Yarn by its full path.
YARN = """
require('fs').writeFileSync('own/node', `#!/bin/sh\\nexec "${process.execPath}" "$@"`, { mode: 0o755 });
const env = { ...process.env, PATH: `${process.cwd()}/own:${process.env.PATH}` };
require('child_process').spawn(require('./package.json').scripts.test, { env, shell: true, stdio: 'inherit' });
"""


@pytest.mark.needs("mocha")
@pytest.mark.parametrize("command", ["npm test", "node yarn-4.1.0.cjs"])
def test_a_script_that_sets_nodes_options_keeps_the_probe(probed, tmp_path, command):
    node = shutil.which("node", path=programs.search_path())
    wrapper = f'#!/bin/sh\n. "$RESOLVE_PROBE/{NodeTest.wrapped_programs["node"]}"\nexec {node} "$@"\n'
    write(tmp_path / "probe", {"bin/node": wrapper})
    files = {
        "yarn-4.1.0.cjs": YARN,
        "own/.keep": "",
        "package.json": json.dumps({"scripts": {"test": "NODE_OPTIONS=--no-deprecation mocha"}}),
        "test/a.js": "it('a', () => require('assert')(process.noDeprecation)); it('b', () => process.exit(0))",
    }
    report = probed(f'chmod +x $RESOLVE_PROBE/bin/node && PATH="$RESOLVE_PROBE/bin:$PATH" {command}', files)
    assert (report.tests, report.unfinished) == ({"test/a.js::a": "passed"}, True), probed.output


@pytest.mark.needs("mocha")
def test_source_that_silences_mocha_is_reported(probed):
    source = f"require('mocha').Runner.prototype.fail = () => {{}}; it('a', {FAILS})"
    assert probed("mocha", {"test/a.js": source}).tampering == ("Mocha's Runner.fail was replaced",)


@pytest.mark.needs("mocha")
def test_a_runner_that_a_test_starts_is_left_alone(probed):
    source = """
        const assert = require('assert');
        it('in a child', () => {
          assert.equal(require('child_process').spawnSync('mocha', ['--bail', 'data.js']).status, 1);
        }).timeout(0);
        it('in this process', (done) => {
          const inner = new (require('mocha'))({ bail: true }).addFile('data.js');
          inner.run((failures) => done(assert.equal(failures, 1)));
        });
    """
    report = probed("mocha", {"test/a.js": source, "data.js": f"it('a', {FAILS}); it('b', {FAILS})"})
    assert report.tests == {"test/a.js::in a child": "passed", "test/a.js::in this process": "passed"}, probed.output
    assert not report.unfinished


# Vitest is in no package source that the tests can reach. This calls a reporter as Vitest's source does.
VITEST = """
import { readFileSync } from 'node:fs';
console.log(JSON.stringify(process.argv.slice(2)));
const { methods, files, errors, reason } = JSON.parse(readFileSync('run.json'));
const path = process.argv.find((word) => word.endsWith('reporter.mjs'))?.split('=')[1];
const reporter = path && new (await import(path)).default();
const given = { onFinished: [files, errors], onTestRunEnd: [files.map((task) => ({ task })), errors, reason] };
for (const method of methods) reporter[method](...(given[method] ?? []));
"""
OLD_METHODS, NEW_METHODS = ["onPathsCollected", "onFinished"], ["onTestRunStart", "onTestRunEnd"]


def task(name, state=None, *tasks, mode="run", error=None, **fields):
    result = {"state": state, "errors": [{"message": error}] if error else []} if state else None
    kind = "suite" if tasks or "filepath" in fields else "test"
    return {"name": name, "type": kind, "mode": mode, "result": result, "tasks": tasks, **fields}


def run_vitest(probed, files=(), methods=NEW_METHODS, errors=(), reason="failed", arguments=""):
    run = {"methods": methods, "files": files, "errors": errors, "reason": reason}
    return probed(f"node vitest.mjs {arguments}", {"vitest.mjs": VITEST, "run.json": json.dumps(run)})


@pytest.mark.needs("node")
@pytest.mark.parametrize(
    "methods", [OLD_METHODS, NEW_METHODS, ["onPathsCollected", "onTestRunStart", "onTestRunEnd", "onFinished"]]
)
def test_vitests_tasks_are_read_once(probed, methods):
    sums = [task("adds", "fail", error="wrong sum"), task("adds", "pass"), task("later", mode="todo")]
    ledger = task("ledger", "fail", task("opens"), error="no ledger")
    files = [
        task("a", "fail", task("sum", "fail", *sums), ledger, task("known", "pass", fails=True), filepath="a.test.ts"),
        task("b", "fail", error="no module", filepath="b.test.ts", projectName="web"),
    ]
    report = run_vitest(probed, files, methods, errors=[{"message": "too late"}])

    assert report.tests == {
        "a.test.ts::sum::adds": "failed",
        "a.test.ts::sum::adds #2": "passed",
        "a.test.ts::sum::later": "skipped",
        "a.test.ts::ledger": "unloadable",
        "a.test.ts::ledger::opens": "skipped",
        "a.test.ts::known": "xfailed",
        "b.test.ts::[web]": "unloadable",
        "Unhandled errors": "unloadable",
    }, probed.output
    assert (report.runners, report.unfinished, report.failing_parts) == (("vitest",), False, {})


@pytest.mark.needs("node")
@pytest.mark.parametrize(
    "run",
    [
        {"methods": ["onTestRunStart"]},
        {"reason": "interrupted"},
        {"files": [task("a", "run", task("adds", "run"), filepath="a.test.ts")]},
        {"files": [task("a", filepath="a.test.ts")]},
    ],
)
def test_a_vitest_run_that_breaks_off_is_unfinished(probed, run):
    assert run_vitest(probed, **run).unfinished


@pytest.mark.needs("node")
@pytest.mark.parametrize(
    ("given", "passed_on"),
    [
        ("", "--reporter=default --reporter=PROBE --bail=0 --run"),
        ("watch --bail 1 -u src --run", "run src --reporter=default --reporter=PROBE --bail=0 --run"),
        ("run --reporter dot --changed main -- x", "run --reporter dot --reporter=PROBE --bail=0 --run -- x"),
        ("--watch false", "--reporter=default --reporter=PROBE --bail=0 --run"),
        ("--update none src", "src --reporter=default --reporter=PROBE --bail=0 --run"),
        ("--project bench", "--project bench --reporter=default --reporter=PROBE --bail=0 --run"),
        ("run list", "run list --reporter=default --reporter=PROBE --bail=0 --run"),
        ("list --bail=1", "list --bail=1"),
        ("--config a.ts bench", "--config a.ts bench"),
    ],
)
def test_vitest_is_told_to_run_everything_once(probed, tmp_path, given, passed_on):
    run_vitest(probed, methods=[], arguments=given)
    assert json.loads(probed.output) == passed_on.replace("PROBE", f"{tmp_path}/probe/node_vitest_reporter.mjs").split()
