"""Refuses words that were meant as a command, so that a slip never starts a run that costs money."""

import difflib
import os
import re
import shlex

from resolve.cli.command_table import COMMANDS
from resolve.core.errors import UsageError

# Commands that other tools have, and what does the same here.
_EQUIVALENTS = {
    "resolve --version": ("version",),
    "resolve runs list": ("status", "list", "ls", "ps", "history"),
    "resolve runs show": ("show",),
    "resolve runs diff": ("diff",),
    "resolve runs transcript": ("log", "logs"),
    "resolve runs resume": ("resume", "retry"),
    "resolve runs cancel": ("cancel", "stop", "abort", "kill"),
    "resolve runs approve": ("approve",),
    "resolve runs deny": ("deny", "reject"),
    "resolve undo": ("revert",),
    "resolve verify": ("check", "test"),
    "resolve doctor": ("setup", "config", "configure", "settings", "info"),
    "resolve serve": ("server", "web"),
    "resolve --tui": ("tui", "start"),
    "resolve help commands": ("commands", "usage", "man", "docs"),
}
_ADVICE = {word: f"Did you mean `{command}`?" for command, words in _EQUIVALENTS.items() for word in words}
_ADVICE["accept"] = "Did you mean `resolve apply`, to take a change, or `resolve runs accept`, for a sign-off?"
_ADVICE |= dict.fromkeys(
    ("login", "logout", "auth", "signin"),
    "resolve has no account: it reads an API key from a variable such as OPENAI_API_KEY or ANTHROPIC_API_KEY.",
)
_RUN = re.compile(r"last|[0-9a-f]{8,}")
_WORD = re.compile(r"/?[A-Za-z][A-Za-z_-]*|/?\?")


def refuse_non_task(words: list[str], *, comes_first: bool) -> None:
    """Raises a `UsageError` if the task of `resolve WORDS` is a mistyped command, or another tool's.

    Any single word is refused if it `comes_first` on the command line, where a command would stand.
    """
    if not words or " " in words[0]:
        return
    first, *rest = words
    name = first.lower().removeprefix("/")
    cause, as_task = f"There is no command {first!r}", "To give it as a task, use `resolve run`."
    if rest:
        as_task = f"To give it as a task, put it in quotes, as in `resolve {shlex.quote(' '.join(words))}`."
    if name in _ADVICE and (
        len(rest) < 2 or _RUN.fullmatch(rest[0])
    ):  # More words are a task whose quotes were forgotten.
        raise UsageError(cause, f"{_ADVICE[name]} {as_task}")
    if similar := difflib.get_close_matches(name, COMMANDS, cutoff=0.7):
        # Swapped letters are the likeliest slip.
        nearest = name if name in COMMANDS else min(similar, key=lambda command: sorted(command) != sorted(name))
        cause = "A command comes before its options" if nearest == first else cause
        raise UsageError(cause, f"Did you mean `{' '.join(['resolve', nearest, *rest])}`? {as_task}")
    if not comes_first:
        return
    if os.path.isdir(first):
        remedy = f'To work on it, run: resolve --repo {shlex.quote(first)} "task"'
        raise UsageError(f"{first!r} is a folder, not a task", remedy)
    if not rest and _WORD.fullmatch(first):
        raise UsageError(cause, f"`resolve help commands` lists them. {as_task}")
