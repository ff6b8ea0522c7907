"""How a command line is parsed, and which handler it gets."""

import pkgutil
import re

import pytest

from resolve.cli import commands
from resolve.cli.command_table import COMMANDS
from resolve.cli.commands import run, runs, sessions, workbench
from resolve.cli.inputs import option_flags
from resolve.cli.main import parse
from resolve.cli.parsers import documented_parsers
from resolve.core.options import Options


def test_every_module_of_commands_is_a_command():
    assert {module.name for module in pkgutil.iter_modules(commands.__path__)} == {*COMMANDS, "workbench"}


@pytest.mark.parametrize(
    ("line", "handler"),
    [
        ("runs list", runs.list_action),
        ("--resume list", sessions.list_action),
        ("--json --resume=list", sessions.list_action),
        ("run status", run.run),
        ("--check true fix", run.run),
        ("6*7", run.run),
        ("--resume 2", workbench.workbench),
    ],
)
def test_a_line_gets_its_handler(line, handler):
    assert parse(line.split()).handler is handler


@pytest.mark.parametrize("command", ["run", "verify", "chat", "doctor", "runs resume"])
def test_a_flag_that_is_not_given_sets_no_option(command):
    assert option_flags(parse(command.split())) == {}


@pytest.mark.parametrize("command", ["run", "runs resume"])
def test_the_judge_has_a_model_flag(command):
    assert option_flags(parse([*command.split(), "--judge-model", "ollama/small"])) == {"judge_model": "ollama/small"}


def test_a_number_that_the_help_gives_as_a_default_is_the_real_one():
    stated, real = [], []
    for action in (action for parser in documented_parsers() for action in parser._actions):
        if number := re.search(r"\(default: (\d+)\)", action.help or ""):
            stated.append((action.dest, float(number[1])))
            real.append((action.dest, getattr(Options(), action.dest) if action.default is None else action.default))
    assert stated
    assert stated == real
