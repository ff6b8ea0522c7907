"""Splits shell text into simple commands, well enough to see which programs it runs."""

import re
import shlex
from collections.abc import Iterator
from dataclasses import dataclass, field

_PREFIXES = {
    *("env", "exec", "time", "timeout", "nice", "nohup", "command", "xargs", "uv", "poetry", "pipenv", "npx", "run"),
    *("if", "then", "else", "elif", "do", "while", "until", "!", "{", "}"),
}
_PASSES_ON = {"tee", "cat", "head", "tail"}
_SUBSTITUTION = re.compile(r"[$<]\(([^()]*)\)|`([^`]*)`")
_ROUGH_WORD = re.compile(r"""[|&;()<>]+|[^\s|&;()<>"']+""")
_MAX_LINE = 20_000  # the time that `shlex` takes grows with the square of a word's length


@dataclass
class Command:
    """One that `is_observed` has its output judged by another, so its own exit code is not what decides."""

    words: list[str] = field(default_factory=list)
    is_observed: bool = False


def commands_in(text: str) -> Iterator[Command]:
    for line in text.replace("\\\n", " ").split("\n"):
        for found in _SUBSTITUTION.finditer(line):
            yield from (Command(each.words, True) for each in commands_in(found[1] or found[2] or ""))
        yield from (each for each in _split(_words(_SUBSTITUTION.sub("$_", line))) if each.words)


def _words(line: str) -> list[str]:
    if len(line) > _MAX_LINE:
        return _ROUGH_WORD.findall(line)
    lexer = shlex.shlex(line, posix=True, punctuation_chars=True)
    lexer.whitespace_split = True
    try:
        return list(lexer)
    except ValueError:  # a quote that goes on to another line
        return _ROUGH_WORD.findall(line)


def _split(words: list[str]) -> list[Command]:
    commands = [Command()]
    for before, word, after in zip(["", *words], words, [*words[1:], ""], strict=False):
        current = commands[-1]
        if word in (">", ">>", "&>", ">&", "<"):
            current.is_observed |= word in (">", ">>", "&>") and before != "2" and after != "/dev/null"
        elif not word.strip("|&;()") and word:
            current.is_observed |= word in ("|", "|&") and after not in _PASSES_ON
            commands.append(Command())
        elif before not in (">", ">>", "&>", ">&") and (current.words or not _is_prefix(word)):
            current.words.append(word)
    return commands


def _is_prefix(word: str) -> bool:
    return word in _PREFIXES or bool(re.match(r"\w+=|-|\d+[smh]?$", word))
