"""One start of a test runner, in a form that the gate can run offline."""

from __future__ import annotations

import re
import shlex
from dataclasses import dataclass, replace

from resolve.languages.commands.command import Command, in_repository, is_within
from resolve.languages.python.checks.arguments import other_arguments
from resolve.languages.python.checks.calls import Call
from resolve.languages.python.checks.scope import Scope
from resolve.languages.python.checks.tasks import relative_path, shorten_path

# Left alone, a runner counts the host's processors, and that many workers would not fit in a sandbox's memory.
WORKERS = "4"
_CHOOSES_NO_TESTS = re.compile(r"test|discover|-[vqb]\d?|\d|auto|--(verbos|no-?input|parallel).*")
_SWITCHES_TESTS_ON = re.compile(r"(?i)slow|integration|e2e|suite|functional|acceptance|test_?(group|type|set|shard)")


@dataclass(frozen=True)
class Invocation:
    """The shell `text` that starts a runner where `command` ran.

    `paths` are where it looks for tests, `filters` are the arguments that leave tests out, and `additions` are those
    that may bring more in.
    """

    runner: str
    program: str
    text: str
    command: Command
    requirements: tuple[str, ...] = ()
    paths: tuple[str, ...] = ()
    filters: frozenset[str] = frozenset()
    additions: frozenset[str] = frozenset()

    def covers(self, other: Invocation) -> bool:
        """Tells whether it surely runs every test that the other does."""
        switches = {item for item in other.command.variables.items() if _SWITCHES_TESTS_ON.search(item[0])}
        return (
            self.program == other.program
            and self.filters <= other.filters
            and other.additions <= self.additions
            and switches <= self.command.variables.items()
            and all(any(is_within(path, own) for own in self.paths) for path in other.paths)
        )


def other_invocation(call: Call, command: Command, scope: Scope) -> Invocation | None:
    """Returns the invocation of unittest, Django, behave or a script, or None if it is not this project's."""
    source = ""
    if call.is_script:
        script = in_repository(command.folder, call.program)
        if not script or script not in scope.files.paths or not scope.has(script):
            return None
        command = command if scope.has(command.folder) else replace(command, folder=scope.root)
        call, source = replace(call, program=relative_path(script, command.folder)), scope.files.text(script)
    if not scope.has(command.folder):
        return None
    arguments = [shorten_path(word, command.folder) for word in other_arguments(call.arguments)]
    uses_pytest = bool(re.search(r"(?m)^[ \t]*import pytest\b", source))
    requirements = ["pytest"] if uses_pytest else ["behave"] if call.program == "behave" else []
    if any(word.startswith("--parallel") for word in arguments):
        requirements.append("tblib")  # without it, the first failure in one of Django's workers ends the run
        command = replace(command, variables={"DJANGO_TEST_PROCESSES": WORKERS, **command.variables})
    # What an argument means differs from runner to runner, so any may leave tests out or bring them in.
    chosen = frozenset(word for word in arguments if not _CHOOSES_NO_TESTS.fullmatch(word))
    runner = "pytest" if uses_pytest else "" if call.program in ("doctest", "behave") else "unittest"
    text = shlex.join([*call.python_command(), *arguments])
    return Invocation(runner, call.program, text, command, tuple(requirements), (command.folder,), chosen, chosen)
