"""An issue that a workspace is for."""

from resolve.core.record import Record
from resolve.core.text import fix_surrogates, shorten

_MAX_CHARACTERS = 60_000


class Issue(Record):
    """`text` is all of it, with the title and any comments."""

    title: str
    text: str
    url: str | None = None

    @classmethod
    def of(cls, text: str, url: str | None = None) -> "Issue":
        """Its first line is its title."""
        text = shorten(fix_surrogates(text).replace("\0", "\ufffd").strip(), _MAX_CHARACTERS)
        return cls(title=text.partition("\n")[0].lstrip("# ").strip()[:200], text=text, url=url)

    @property
    def task(self) -> str:
        return f"Resolve the issue: {self.title}"
