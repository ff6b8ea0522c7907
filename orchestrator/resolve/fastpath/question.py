"""Strips the words of asking from a task, and matches patterns against all that is left."""

import re
from dataclasses import dataclass

# Maps full-width and typographic characters to ASCII. NFKC would also turn 2² into 22.
_TO_ASCII = {code: code - 0xFEE0 for code in range(0xFF01, 0xFF5F)} | {0x3000: 0x20, 0x2212: 0x2D, 0x2019: 0x27}
_OPENING = (
    r"(?:please |请问,? ?|请|帮我)*"
    r"(?P<asks>(?:what(?: is|'s)|how much is|calculate|compute|work out) |(?:计算|算)(?:一下)?:? ?|求)?(?:the )?"
)
_CLOSING = r"(?P<asks>=|(?:等于|是|为)(?:多少|几|什么))? ?(?P<mark>\?|。|(?<!\.)\.)?$"


class Declined(Exception):
    """The task has the form of a question, but it has no single answer, or one that is too large."""


@dataclass(frozen=True)
class Question:
    """A task that may be a question. `task` is as it was typed, and `body` is without words such as "what is".

    One that `is_asked` has such words or a question mark, and so is more than a label.
    """

    task: str
    body: str
    is_asked: bool

    @classmethod
    def parse(cls, task: str) -> "Question":
        text = " ".join(task.translate(_TO_ASCII).split())
        opening = re.match(_OPENING, text, re.IGNORECASE)
        assert opening
        rest = text[opening.end() :]
        closing = re.search(_CLOSING, rest)
        assert closing
        is_asked = bool(opening["asks"] or closing["asks"] or closing["mark"] == "?")
        return cls(task, rest[: closing.start()].strip(), is_asked)

    def match(self, *patterns: str) -> re.Match[str] | None:
        return match_whole(self.body, *patterns)


def match_whole(text: str, *patterns: str) -> re.Match[str] | None:
    """Returns the match of the first pattern that covers the whole text, ignoring case."""
    return next(filter(None, (re.fullmatch(pattern, text, re.IGNORECASE | re.ASCII) for pattern in patterns)), None)
