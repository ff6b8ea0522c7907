"""Nothing that a model writes reaches a terminal or a CI system's log as a command."""

import importlib
import json
import logging
import re

import pytest

from tests.support.model import Say, Script, call, sh
from tests.support.user import MEND, QUICK, TASK

pytestmark = pytest.mark.any_sandbox

COMMANDS = (
    "words\n::error::a\n  ::stop-commands::b\n##[error]c ##vso[task.complete]d ##teamcity[buildProblem]\n"
    "\x1b[0Ksection_start:1:e\r\x1b[0K \x1b]0;f\x07 \x9b2J \u202e"
)
OBEYED = re.compile(r"(?m)^\s*::|##\w*\[|[\0-\x08\x0b-\x1f\x7f-\x9f\u202e]")


def test_no_command_prints_a_models_words_as_a_command(user):
    user.commit()
    files = [call("write_file", path=name, content=COMMANDS) for name in ("::error::a", "##vso[task.complete]")]
    steps = [Say(COMMANDS) + MEND, *files, sh("cat ./::error::a"), call("finish", summary=COMMANDS)]
    report = user.root / "report.md"
    with Script(solver=steps) as script:
        run = user.resolve(*QUICK, "--events", "--verbose", "--report", report, TASK, script=script)
    printed = {"run": run.stdout + run.stderr, "report": report.read_text()}
    for command in (
        "show last",
        "show last --json",
        "transcript last",
        "diff last --json",
        "export last",
        "export last --format jsonl",
        "export last --format atif",
    ):
        printed[command] = user.resolve("runs", *command.split()).stdout
    assert [command for command, text in printed.items() if "task.complete" not in text] == []
    assert {command: OBEYED.findall(text) for command, text in printed.items() if OBEYED.search(text)} == {}
    assert json.loads(run.stdout.splitlines()[-1])["result"]["summary"] == COMMANDS
    assert json.loads(printed["show last --json"])["summary"] == COMMANDS


def test_the_python_apis_log_holds_no_command(caplog):
    importlib.import_module("resolve.library")
    logging.getLogger("resolve").warning(COMMANDS)
    assert ("task.complete" in caplog.messages[0], OBEYED.findall(caplog.messages[0])) == (True, [])
