"""Takes out of a test command the arguments that could only harm a comparison of two runs."""

import re
from collections.abc import Iterator, Sequence

from resolve.languages.commands.command import UNKNOWN

Argument = tuple[str, ...]
"""An operand, a flag, or an option with its value."""

_DROPPED_WITH_VALUE = (
    r"--cov-(report|config|context|fail-under)",  # a threshold fails a patch whose tests all pass
    r"--(junit-?xml|html|report-log|alluredir|json-report-file|basetemp|log-file)",
    r"--(maxfail|splits|group|splitting-algorithm|durations-path|shard(-id)?|num-shards|test-group(-count)?)",
    r"--(tb|color|durations(-min)?|verbosity)|-r",
)
_DROPPED_FLAGS = (
    r"--(no-cov(-on-fail)?|cov-(branch|append|reset)|self-contained-html|json-report|store-durations|pdb)",
    r"-[xvq]+|-r\w+|--(exitfirst|failfast|verbose|quiet|lf|last-failed|sw|stepwise|testmon|picked|no-header)",
)
_KEPT_WITH_VALUE = (
    r"-[mkpnocW]|--(ignore(-glob)?|deselect|rootdir|confcutdir|config-file|override-ini|import-mode|doctest-glob)",
    r"--(numprocesses|maxprocesses|dist|timeout|reruns|ds|dc|capture|assert|asyncio-mode|log-[\w-]*(level|format))",
)
_PLUGIN_OPTION = re.compile(r"--(?!strict|doctest|no|disable|enable|allow|with|run-|runslow|pyargs)[\w-]+")
_OTHER_RUNNERS_DROPPED = re.compile(r"--failfast|--pdb")


def pytest_arguments(words: Sequence[str]) -> list[Argument]:
    """Returns pytest's arguments without coverage, reports, shards and early stops, and without those not known."""
    return [argument for argument in _group(words) if not _is_dropped(argument)]


def has_unread_operand(words: Sequence[str]) -> bool:
    """Tells whether pytest is given paths that only a shell could list, such as `$(find ...)` or `tests/{a,b}`."""
    operands = (argument[0] for argument in _group(words) if not option_name(argument))
    return any(UNKNOWN in word or re.match(r"[\w./-]*[{?\[][^*]*$", word) for word in operands)


def other_arguments(words: Sequence[str]) -> list[str]:
    """Returns the arguments of unittest, Django or a script, without early stops and without those not known."""
    return [
        word
        for word, following in zip(words, [*words[1:], ""], strict=False)
        if UNKNOWN not in word
        and not _OTHER_RUNNERS_DROPPED.fullmatch(word)
        and not (re.fullmatch(r"-[kpst]|--(settings|(exclude-)?tag|pattern|testrunner)", word) and UNKNOWN in following)
    ]


def option_name(argument: Argument) -> str:
    """Returns a name such as `-k` or `--ignore`, which is empty for an operand."""
    word = argument[0]
    return word.partition("=")[0] if word.startswith("--") else word[:2] if word.startswith("-") else ""


def _group(words: Sequence[str]) -> Iterator[Argument]:
    rest = [word for word in words if word != "--"]
    while rest:
        word = rest.pop(0)
        takes_value = _matches((*_DROPPED_WITH_VALUE, *_KEPT_WITH_VALUE), word)
        following = rest[0] if rest else "-"
        # An option of a plug-in that lost its unknown value would take the next argument in its place.
        is_before_unknown = following == UNKNOWN and _PLUGIN_OPTION.fullmatch(word)
        may_take_value = is_before_unknown or (word == "--cov" and not following.startswith("-"))
        if takes_value and following.startswith("-") and " " not in following:  # its value was an unset variable
            continue
        yield (word, rest.pop(0)) if takes_value or may_take_value else (word,)


def _is_dropped(argument: Argument) -> bool:
    name = option_name(argument)
    if name == "--cov" or any(UNKNOWN in word or not word for word in argument):
        return True
    return _matches(_DROPPED_FLAGS, argument[0]) or _matches(_DROPPED_WITH_VALUE, name)


def _matches(patterns: Sequence[str], word: str) -> bool:
    return bool(re.fullmatch("|".join(patterns), word))
