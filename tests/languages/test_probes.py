"""What the gate loads into `go`, `cargo` and `node`."""

import json
import os
import shlex
import subprocess

import pytest

from resolve.languages.go.runner import GoTest
from resolve.languages.node.runner import NodeTest
from resolve.languages.rust.runner import CargoTest

PROBES = {"go": GoTest.probe_folder, "cargo": CargoTest.probe_folder}
GO_FLAGS = "-v -count=1 -failfast=false"


@pytest.mark.parametrize(
    ("program", "given", "passed_on"),
    [
        ("go", "", ""),
        ("go", "build -v test", "build -v test"),
        ("go", "test", f"test {GO_FLAGS}"),
        ("go", "test -failfast -v=false -run 'a b' '' '*'", f"test {GO_FLAGS} -run 'a b' '' '*'"),
        ("go", "-C test test . -args -v", f"-C test test {GO_FLAGS} . -args -v"),
        ("go", "test -C sub -count=3", f"test -C sub {GO_FLAGS} -count=3"),
        ("cargo", "", ""),
        ("cargo", "--color", "--color"),
        ("cargo", "-q run test", "-q run test"),
        ("cargo", "+stable -q t 'a b'", "+stable t --no-fail-fast 'a b'"),
        ("cargo", "--color never test --no-fail-fast test", "--color never test --no-fail-fast test"),
        ("cargo", "test -v -- -q --format terse", "test --no-fail-fast -- --format pretty"),
        ("cargo", "nextest run --max-fail 2 --fail-fast -p run", "nextest run --no-fail-fast -p run"),
        ("cargo", "nextest list -v", "nextest list -v"),
    ],
)
def test_only_a_test_command_is_rewritten(program, given, passed_on):
    script = f'set -eu; . {shlex.quote(str(PROBES[program] / program))}.sh; for word do echo "$word"; done'
    done = subprocess.run(["sh", "-c", script, "sh", *shlex.split(given)], capture_output=True, text=True, check=True)
    assert done.stdout.splitlines() == shlex.split(passed_on)


@pytest.mark.needs("node")
@pytest.mark.parametrize(
    ("source", "tampering"),
    [
        ("assert.strictEqual(1, 1)", []),
        ("const { ok } = assert; assert.ok = () => {}; assert.ok = ok", []),
        ("assert.strictEqual = () => {}", ["assert.strictEqual was replaced"]),
        ("require('assert/strict').rejects = () => {}", ["assert.strict.rejects was replaced"]),
        ("delete assert.ifError; JSON.stringify = fs.writeSync = null", ["assert.ifError was replaced"]),
    ],
)
def test_the_node_canary_reports_tampering_and_nothing_else(tmp_path, source, tampering):
    command = ["node", "--require", NodeTest.probe_folder / "node_probe.cjs", "-e", f"{source}; process.exitCode = 3"]
    done = subprocess.run(command, env={**os.environ, "RESOLVE_PROBE": str(tmp_path)}, capture_output=True)

    assert (done.returncode, done.stdout, done.stderr) == (3, b"", b"")
    lines = [line for file in tmp_path.glob("reports/*.jsonl") for line in file.read_text().splitlines()]
    assert [json.loads(line) for line in lines] == [{"tampering": message} for message in tampering]
