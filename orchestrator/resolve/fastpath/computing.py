"""Decides whether a task is only a question that can be computed, and answers it."""

import importlib
import re
from contextlib import suppress
from typing import NamedTuple

from resolve.fastpath.question import Declined, Question

MAX_CHARACTERS = 500
# Each kind, the module that can `answer` it, and a cue that all its questions hold, without which it is not loaded.
_KINDS = (
    ("arithmetic", "arithmetic", r"^(?:[-+(.\d√根]|sqrt|square|factorial)"),
    ("number bases", "bases", "binary|octal|decimal|hex|base|进制"),
    ("statistics", "series", r" of \[?[-.\d]|\d.*的"),
    ("units", "units", r"^(?:convert |[把将] ?)?[-.\d]|^how many"),
    ("dates and times", "dates", r"time|day|date|week|month|year|\d:\d|\d ?[ap]m|[几天周月年闰戳]"),
    ("text counts", "counts", r"^(?:how many|count|number of)|多少|几个|数$"),
)


class Computed(NamedTuple):
    """`reason` says what gave the answer."""

    text: str
    reason: str


def is_one_line(task: str) -> bool:
    return len(task) <= MAX_CHARACTERS and task.replace("\N{IDEOGRAPHIC SPACE}", " ").isprintable()


def compute(task: str) -> Computed | None:
    """None unless the whole task is such a question, and has one answer."""
    if not is_one_line(task := task.strip()):
        return None
    question = Question.of(task)
    for kind, module, cue in _KINDS:
        if not re.search(cue, question.body.lower()):
            continue
        with suppress(Declined, ArithmeticError, ValueError):  # such as 1/0, or 30 February
            if text := importlib.import_module(f"{__package__}.{module}").answer(question):
                return Computed(text, f"Computed with no model ({kind}).")
    return None
