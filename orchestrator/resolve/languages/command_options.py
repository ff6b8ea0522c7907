"""Picks the options that matter out of the commands that a repository's CI runs, and the commands that matter."""

import re
from collections.abc import Callable, Collection, Sequence

from resolve.languages.project import Step
from resolve.languages.shell import parse_shell

# The shell would expand a value with anything else in it, and only the CI's own machine knows to what.
_PLAIN_VALUE = re.compile(r"[\w.,:=/|@^*+() -]+")
_USUAL_TEST_STEPS = 3
_MAX_TEST_STEPS = 8


def option_values(words: Sequence[str], names: Collection[str]) -> list[tuple[str, str]]:
    """Returns each of these options with its value, whether that follows an equals sign or is the next word."""
    pairs = []
    for word, following in zip(words, [*words[1:], ""], strict=False):
        name, equals, value = word.partition("=")
        if name in names:
            pairs.append((name, value if equals else following))
    return pairs


def pick_options(words: Sequence[str], switches: Collection[str], valued: Collection[str]) -> list[str]:
    """Returns the `switches` among the words, and then each `valued` option that has a plain value, as `NAME=VALUE`."""
    pairs = option_values(words, valued)
    return [
        *(word for word in words if word in switches),
        *(f"{name}={value}" for name, value in pairs if _PLAIN_VALUE.fullmatch(value)),
    ]


def limit_test_steps(
    steps: Sequence[Step], switched_on: Callable[[Step], set[str]]
) -> tuple[list[Step], tuple[str, ...]]:
    """Returns the steps to run, and a sentence for each that has tests of its own and lies beyond the limit.

    After the first few, a step is needed only if it has `switched_on` a feature or a tag that none before it has.
    """
    needed: list[Step] = []
    for step in steps:
        if len(needed) < _USUAL_TEST_STEPS or switched_on(step).difference(*map(switched_on, needed)):
            needed.append(step)
    cause = f"a project takes only {_MAX_TEST_STEPS} such commands"
    unrun = (f"`{step.command}` ({step.location}) is not run, since {cause}." for step in needed[_MAX_TEST_STEPS:])
    return needed[:_MAX_TEST_STEPS], tuple(unrun)


def words_of(step: Step) -> tuple[str, ...]:
    """Returns the program that a step's first command runs in the end, and its arguments."""
    return next((command.unwrapped for command in parse_shell(step.command).commands if command.words), ())
