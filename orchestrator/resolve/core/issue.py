"""Defines the issue that a workspace is meant to resolve."""

from resolve.core.record import Record
from resolve.core.text import fix_surrogates, shorten

TASK_PREFIX = "Resolve the issue: "
_MAX_CHARACTERS = 60_000
_MAX_TITLE_CHARACTERS = 200


class Issue(Record):
    """An issue from a forge or a file.

    `text` is all of it, including the title and any comments.
    """

    title: str
    text: str
    url: str | None = None

    @classmethod
    def of(cls, text: str, url: str | None = None) -> "Issue":
        """Makes an issue from untrusted text, whose first line becomes the title."""
        text = shorten(fix_surrogates(text).replace("\0", "\ufffd").strip(), _MAX_CHARACTERS)
        first_line = text.partition("\n")[0]
        title = first_line.lstrip("# ").strip()[:_MAX_TITLE_CHARACTERS]
        return cls(title=title, text=text, url=url)

    @property
    def task(self) -> str:
        """Returns the task of a run that resolves the issue."""
        return TASK_PREFIX + self.title
