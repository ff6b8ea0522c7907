"""What a newcomer meets first: the help, a first run with something missing, and completion in a real shell."""

import re
import shlex
import subprocess
import tempfile
from contextlib import contextmanager

import pytest

from resolve.cli.command_table import COMMANDS
from tests.support.files import write
from tests.support.model import Script
from tests.support.user import TASK, eventually


def test_the_help_fits_one_screen_and_leads_to_everything(user):
    overview = user.resolve("--help").stdout
    assert len(overview.splitlines()) <= 22
    assert max(map(len, overview.splitlines())) <= 80
    assert user.resolve("help").stdout == overview
    assert "resolve continue" in overview
    assert re.findall(r"(?m)^  ([a-z]+)  ", user.resolve("help", "commands").stdout) == list(COMMANDS)
    assert user.resolve("help", "runs", "list").stdout == user.resolve("runs", "list", "--help").stdout
    everything = user.resolve("help", "--all").stdout
    assert [name for name in COMMANDS if f"usage: resolve {name}" not in everything] == []
    assert [flag for flag in ("--tui", "--holdout", "--max-queued", "--ack") if flag not in everything] == []


@contextmanager
def terminal(user, command, script=None):
    """Yields a function that types keys into a terminal of 80 by 24, and returns the screen once it has a text."""

    def tmux(*arguments, **settings):
        line = ["tmux", "-S", user.root / "tmux", "-f", "/dev/null", *arguments]
        return subprocess.check_output(line, text=True, **settings)

    def screen_with(text, *keys):
        if keys:
            tmux("send-keys", *keys)
        return eventually(lambda: text in (screen := tmux("capture-pane", "-p")) and screen.strip())

    tmux("new-session", "-d", "-x80", "-y24", command, cwd=user.repo, env=user.environment(script))
    try:
        yield screen_with
    finally:
        tmux("kill-server")


@pytest.fixture
def short_folder():
    """A folder whose path, unlike pytest's, is no longer than that of a usual Docker socket."""
    with tempfile.TemporaryDirectory(dir="/tmp") as folder:
        yield folder


@pytest.mark.needs("tmux")
@pytest.mark.parametrize("task", [[], [TASK]], ids=["bare", "task"])
@pytest.mark.parametrize(("has_key", "has_docker", "code"), [(False, True, 2), (True, False, 4), (False, False, 2)])
def test_a_first_run_says_in_three_lines_what_is_missing(user, short_folder, task, has_key, has_docker, code):
    user.commit()
    if not has_docker:
        user.variables["DOCKER_HOST"] = f"unix://{short_folder}/absent.sock"
    command = shlex.join([*user.program, *task]) + "; echo exit $?; sleep 120"
    with Script() as script, terminal(user, command, script if has_key else None) as screen_with:
        *lines, ending = screen_with("exit ").splitlines()
    assert ending == f"exit {code}"
    assert len(lines) <= 3, lines
    assert ("OPENAI_API_KEY" in "".join(lines), "Start Docker" in "".join(lines)) == (not has_key, not has_docker)


SHELLS = {
    "bash": ("bash --norc --noprofile", "source ~/completions/_resolve"),
    "zsh": ("zsh -f", "fpath+=~/completions; autoload compinit; compinit -uD"),
    "fish": ("fish --no-config", "source ~/completions/_resolve"),
}


@pytest.mark.parametrize(
    "shell", [pytest.param(name, marks=pytest.mark.needs("tmux", *{name} - {"bash"})) for name in SHELLS]
)
def test_a_shell_completes_commands_flags_and_values(user, shell):
    write(user.root, {"completions/_resolve": user.resolve("completion", shell).stdout, "project/notes.txt": ""})
    write(user.root, {"bin/resolve": "#!/bin/sh\n"})  # fish completes only a program that exists.
    (user.root / "bin/resolve").chmod(0o755)
    user.variables |= {"HOME": str(user.root), "PATH": f"{user.root}/bin:{user.environment()['PATH']}"}
    program, load = SHELLS[shell]
    with terminal(user, program) as screen_with:
        screen_with("is-ready", f"{load}; clear; printf 'is-%s\\n' ready", "Enter")
        for typed, rest in [
            ("resolve conti", "nue"),
            ("resolve runs checkp", "oints"),
            ("resolve --multi", "-agent"),
            ("resolve verify --kind refa", "ctor"),
            ("resolve --task-file not", "es.txt"),
        ]:
            screen_with(typed + rest, "C-u", typed, "Tab")
