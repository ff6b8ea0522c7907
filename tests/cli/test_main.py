"""How a command line is parsed, and which handler it gets."""

import pkgutil

import pytest

from resolve.cli import commands
from resolve.cli.commands import runs, sessions, workbench
from resolve.cli.inputs import option_flags
from resolve.cli.main import COMMANDS, parse


def test_every_module_of_commands_is_a_command():
    assert {module.name for module in pkgutil.iter_modules(commands.__path__)} == {*COMMANDS, "workbench"}


@pytest.mark.parametrize(
    ("line", "handler"),
    [
        ("runs list", runs.list_action),
        ("--resume list", sessions.list_action),
        ("--json --resume=list", sessions.list_action),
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
