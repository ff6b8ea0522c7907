"""Decides whether a task is only a question that can be computed, and answers it."""

import importlib
import re
from contextlib import suppress
from typing import NamedTuple

from resolve.fastpath.question import Declined, Question

MAX_CHARACTERS = 500
# Each row has a kind of question, the module whose `answer` handles it, and a cue that all such questions match.
# The module is imported only if the cue matches.
_KINDS = (
    ("arithmetic", "arithmetic", r"^(?:[-+(.\d√根]|sqrt|square|factorial)"),
    ("number bases", "number_bases", "binary|octal|decimal|hex|base|进制"),
    ("statistics", "statistics", r" of \[?[-.\d]|\d.*的"),
    ("units", "units", r"^(?:convert |[把将] ?)?[-.\d]|^how many"),
    ("dates and times", "dates", r"time|day|date|week|month|year|\d:\d|\d ?[ap]m|[几天周月年闰戳]"),
    ("text counts", "text_counts", r"^(?:how many|count|number of)|多少|几个|数$"),
)


class Computed(NamedTuple):
    """An answer that needed no model. `reason` says what produced it."""

    text: str
    reason: str


def is_one_line(task: str) -> bool:
    """Tells whether the task is one short line of printable characters."""
    return len(task) <= MAX_CHARACTERS and task.replace("\N{IDEOGRAPHIC SPACE}", " ").isprintable()


def compute(task: str) -> Computed | None:
    """Returns the answer if the whole task is a computable question with exactly one answer, and otherwise None."""
    task = task.strip()
    if not is_one_line(task):
        return None
    question = Question.parse(task)
    for kind, module, cue in _KINDS:
        if not re.search(cue, question.body.lower()):
            continue
        with suppress(Declined, ArithmeticError, ValueError):  # For example 1/0, or 30 February.
            if text := importlib.import_module(f"{__package__}.{module}").answer(question):
                return Computed(text, f"Computed with no model ({kind}).")
    return None
