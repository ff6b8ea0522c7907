"""Recognises a command that looks like a test, though no language knows it."""

import posixpath
import re

from resolve.languages.commands.command import Command
from resolve.languages.paths import is_test
from resolve.languages.shell_wrappers import unwrap
from resolve.projects import names

_LAUNCHER = r"(\S+ (exec|run) )?((python[\d.]*|coverage run) -m )?"
_RUNNER_FOR_ANY_LANGUAGE = re.compile(rf"{_LAUNCHER}(robot|cucumber(-js)?|prove|shellspec|cram)( .*)?")
_RUNNER_OF_ANOTHER_LANGUAGE = re.compile(
    rf"{_LAUNCHER}((rspec|phpunit|busted)"
    r"|(mvnw?|gradlew?|sbt|dotnet|mix|swift|dart|flutter|rake|rails|zig|cabal|stack|composer) (.* )?tests?)( .*)?"
)
_TASK_RUNNER = re.compile(r"(bazel|just|task) (.* )?tests?( .*)?")
_RUNS_NO_TEST = re.compile(r" (--version|--help|--dry-?run|(-x|--exclude-task) test|publish\w*|deploy)( |$)")


def is_test_script(path: str) -> bool:
    """Tells whether a file's path says that it runs ordinary tests, which any change must pass."""
    is_aside = names.is_beside_the_point(path) or names.is_special(path) or names.is_about_images(path)
    folder, name = posixpath.split(path)
    # In `tests/test_update.sh`, the last word is what is tested.
    is_named_as_a_test = is_test(f"{folder}/") and name.startswith(("test_", "test-"))
    return is_test(path) and not is_aside and (is_named_as_a_test or not names.only_serves_tests(name))


def calls_a_runner(command: Command) -> bool:
    """Tells whether a command starts a program that runs tests, such as `robot` or `mvn test`."""
    text = _bare_text(command)
    runners = (_RUNNER_FOR_ANY_LANGUAGE, _RUNNER_OF_ANOTHER_LANGUAGE, _TASK_RUNNER)
    return any(runner.fullmatch(text) for runner in runners) and not _RUNS_NO_TEST.search(text)


def is_of_another_language(command: Command) -> bool:
    return bool(_RUNNER_OF_ANOTHER_LANGUAGE.fullmatch(_bare_text(command)))


def calls_a_task_runner(command: Command) -> bool:
    """Tells whether a command, such as `just test`, mostly stands for the usual command of the project's language."""
    return bool(_TASK_RUNNER.fullmatch(_bare_text(command)))


def _bare_text(command: Command) -> str:
    words = unwrap(command.words)[-1] or ("",)
    return " ".join([posixpath.basename(words[0]), *words[1:20]])[:1000]
