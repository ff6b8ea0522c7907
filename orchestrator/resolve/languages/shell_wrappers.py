"""Knows the programs that run another command, such as `env`, `timeout`, `xargs` and `sh -c`."""

import posixpath
import re
from collections.abc import Sequence
from itertools import pairwise, takewhile

_MAX_WRAPPERS = 16
_SHELL = re.compile(r"(ba|da|z|k|a)?sh")
# Each with those of its options that take a value as the next word.
_WRAPPERS = {
    "env": "-u --unset -C --chdir",
    "sudo": "-u --user -g --group -D --chdir -p -C -h -r -t -U",
    "doas": "-u -C",
    "timeout": "-s --signal -k --kill-after",
    "xargs": "-a --arg-file -d --delimiter -E -I -L -n --max-args -P --max-procs -s",
    "nice": "-n --adjustment",
    "ionice": "-c -n",
    "stdbuf": "-i -o -e",
    "time": "-f --format -o --output",
    "exec": "-a",
    "npx": "-p --package",
    "uv": "--with --python -p --project --directory --group --extra --package",
    "poetry": "-C --directory -P --project",
    **dict.fromkeys(("pipenv", "run", "command", "builtin", "nohup", "setsid", "busybox", "coproc"), ""),
    # Keywords are taken for programs in a line that is parsed alone, and after `time`.
    **dict.fromkeys(("if", "then", "else", "elif", "do", "while", "until", "!", "{", "}"), ""),
}
_FIND_ACTIONS = ("-exec", "-execdir", "-ok", "-okdir")
_ASSIGNMENT = re.compile(r"\w+=")
_OPTION_OR_NUMBER = re.compile(r"-|\w+=|[\d.]+[smhd]?$")


def unwrap(words: tuple[str, ...]) -> list[tuple[str, ...]]:
    """Returns the command, and then each that it runs in turn. The last is empty if a wrapper is given none."""
    stages = [words]
    while len(stages) <= _MAX_WRAPPERS:
        inner = _wrapped_command(stages[-1])
        if inner is None:
            break
        stages.append(inner)
    return stages


def is_shell(program: str) -> bool:
    return bool(_SHELL.fullmatch(posixpath.basename(program)))


def inline_script(words: Sequence[str]) -> str | None:
    """Returns the shell text that a command is given in its arguments, as by `sh -c` and `eval`."""
    if not words:
        return None
    program, arguments = posixpath.basename(words[0]), words[1:]
    if program == "eval":
        return " ".join(arguments)
    if program == "watch":
        return " ".join(_skip_options(tuple(arguments), "-n --interval"))
    if program == "trap":
        return next((word for word in arguments if word != "--"), None)
    if is_shell(program) or program in ("su", "flock", "script"):
        for index, flag in enumerate(arguments):
            if re.fullmatch(r"-[a-zA-Z]*c[a-zA-Z]*|--command", flag):
                return next((word for word in arguments[index + 1 :] if not word.startswith("-")), None)
        return None
    # A wrapper that is not known here, such as `xvfb-run` or `conda run`, may start a shell.
    for index, (word, flag) in enumerate(pairwise(arguments), 1):
        if is_shell(word) and flag.startswith("-"):
            return inline_script(words[index:])
    return None


def reads_script_from_input(words: Sequence[str]) -> bool:
    """Tells whether the command is a shell that is given no file to run."""
    if not words or not is_shell(words[0]):
        return False
    pairs = pairwise(words)
    operands = [
        word for before, word in pairs if not word.startswith(("-", "+")) and not re.fullmatch(r"[-+]\w*o", before)
    ]
    return "-s" in words or operands[:1] in ([], ["/dev/stdin"], ["$_"])


def _wrapped_command(words: tuple[str, ...]) -> tuple[str, ...] | None:
    if not words:
        return None
    program, arguments = posixpath.basename(words[0]), words[1:]
    if _ASSIGNMENT.match(words[0]):
        return _skip_options(words, "")
    if program == "find":
        for index, word in enumerate(arguments):
            if word in _FIND_ACTIONS:
                return tuple(takewhile(lambda word: word not in (";", "+"), arguments[index + 1 :]))
    if program not in _WRAPPERS or (program == "command" and arguments[:1] in (("-v",), ("-V",))):
        return None
    if program == "env" and arguments[:1] in (("-S",), ("--split-string",)):
        return ("eval", *arguments[1:])
    inner = _skip_options(arguments, _WRAPPERS[program])
    has_variable_duration = program == "timeout" and len(inner) > 1 and re.fullmatch(r"\$[^/]*", inner[0])
    return inner[1:] if has_variable_duration else inner


def _skip_options(words: tuple[str, ...], options_with_value: str) -> tuple[str, ...]:
    """Drops the leading options, assignments and numbers."""
    takes_value, index = options_with_value.split(), 0
    while index < len(words) and _OPTION_OR_NUMBER.match(words[index]):
        index += 2 if words[index] in takes_value else 1
    return words[index:]
