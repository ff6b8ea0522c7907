"""Parses the manual's pages for their tests."""

import re
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from markdown_it import MarkdownIt

TOP = Path(__file__).parents[2]
DOCS = TOP / "docs"
SOURCE = "orchestrator/resolve"
# A line with its continuations, or with its here-document.
_COMMAND = re.compile(r"^.*<<'?(\w+)'?\n(?s:.*?)^\1$|^(?:.*\\\n)*.+", re.M)


@dataclass(frozen=True)
class Block:
    """A code block.

    If its fence gives a `path` after the language, it is a file that the reader saves. If the fence of a `console`
    block says `exit=N`, its last command must exit with that code.
    """

    text: str
    language: str = ""
    path: str = ""
    exit_code: int = 0

    @classmethod
    def from_fence(cls, token):
        language, _, rest = token.info.partition(" ")
        if rest.startswith("exit="):
            return cls(token.content, language, exit_code=int(rest.removeprefix("exit=")))
        return cls(token.content, language, rest)

    @property
    def is_configuration(self):
        return self.language == "toml" and not self.path

    @property
    def parts(self):
        """Returns the units that are run or left out: each command of a shell block, or all of any other block."""
        if self.language == "console":
            return re.findall(r"^\$ (.*)", self.text, re.M)
        return [match[0] for match in _COMMAND.finditer(self.text)] if self.language == "sh" else [self.text]

    @property
    def outputs(self):
        """Returns what a `console` block shows beneath each of its commands."""
        return re.split(r"(?m)^\$ .*\n", self.text)[1:]


@dataclass(frozen=True)
class Page:
    path: Path

    def __str__(self):
        return str(self.path.relative_to(TOP if self.path.parent in (TOP, DOCS) else DOCS))

    @property
    def setting_name(self):
        """Returns the name of the function that prepares this page's reader, such as `languages_python`."""
        return re.sub(r"[/-]", "_", str(self).split("/", 1)[-1].removesuffix(".md").lower())

    @cached_property
    def _tokens(self):
        return MarkdownIt("commonmark").enable("table").parse(self.path.read_text())

    @property
    def _spans(self):
        return [span for token in self._tokens for span in token.children or ()]

    @property
    def blocks(self):
        fenced = (token for token in self._tokens if token.type in ("fence", "code_block"))
        return [Block.from_fence(token) for token in fenced]

    @property
    def code(self):
        """Returns all inline code. In a column headed like `resolve sessions …`, each cell gets that prefix."""
        found, stem, is_first_cell = [], "", False
        for token in self._tokens:
            if token.type in ("tr_open", "th_close", "td_close"):
                is_first_cell = token.type == "tr_open"
            elif token.type == "table_close":
                stem = ""
            for text in (span.content for span in token.children or () if span.type == "code_inline"):
                if is_first_cell and re.fullmatch(r"resolve .*…", text) and not stem and token.content == f"`{text}`":
                    stem = text.removesuffix("…") if text.endswith(" …") else ""
                found.append(stem + text if is_first_cell and not text.startswith("resolve") else text)
        return found

    @property
    def links(self):
        addresses = (span.attrs.get("href") or span.attrs.get("src") for span in self._spans)
        return [address for address in addresses if address]

    @property
    def anchors(self):
        """Returns the headings' anchors, as GitHub makes them."""
        headings = (self._tokens[at + 1] for at, token in enumerate(self._tokens) if token.type == "heading_open")
        titles = ("".join(span.content for span in heading.children) for heading in headings)
        return {re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-") for title in titles}


README = Page(TOP / "README.md")
INDEX = Page(DOCS / "README.md")
GUIDE = [Page(path) for path in sorted(DOCS.glob("guide/*.md"))]
PAGES = [README, INDEX, *map(Page, sorted(DOCS.glob("*/**/*.md")))]
