"""Reads the front matter of a `SKILL.md` key by key, so that an error in one key does not spoil the others."""

import re
import textwrap
from contextlib import suppress
from dataclasses import dataclass

_OPENING = re.compile(r"(?:\s|<!--.*?-->)*+-{3,}[ \t]*\n", re.DOTALL)
_CLOSING = re.compile(r"^(?:-{3,}|\.\.\.(?:\n-{3,})?)[ \t]*$", re.MULTILINE)
_KEY = re.compile(r"""^["']?([A-Za-z][\w-]*)["']?[ \t]*[:\uff1a](?!//)""", re.MULTILINE)
_PLAIN_TEXT = re.compile(r"\w[^\n#]*")
_MAX_YAML_CHARACTERS = 20_000


class UnreadableSkillError(Exception):
    def __init__(self, line: int, why: str) -> None:
        super().__init__(f"line {line}: {why}")


@dataclass(frozen=True)
class FrontMatter:
    """The values of a file's front matter as they were written, the number of its closing line, and the rest."""

    entries: dict[str, str]
    end: int
    body: str

    def text(self, key: str) -> str:
        """Returns a value as one line of text. If YAML does not read it as text, it is taken as written."""
        written = self.entries.get(key, "")
        value = _parse_value(written)
        return " ".join((value if isinstance(value, str) else written).split())

    def items(self, key: str) -> list[str]:
        """Returns a value as a list. It may be written as a YAML list, or as text with commas."""
        written = self.entries.get(key, "")
        value = _parse_value(written)
        if not (isinstance(value, list) and all(isinstance(item, str) for item in value)):
            parts = re.split("[,\uff0c\u3001\n]", value if isinstance(value, str) else written)
            value = [part.strip().removeprefix("- ").strip("[]\"' ") for part in parts]
        return [" ".join(item.split()) for item in value if item.strip()]


def parse_front_matter(text: str) -> FrontMatter:
    """Splits a file into its front matter and its body. Its lines must end with line feeds."""
    opening = _OPENING.match(text)
    if not opening:
        raise UnreadableSkillError(1, "it must begin with `---`, then `name:` and `description:`")
    closing = _CLOSING.search(text, opening.end())
    if not closing:
        raise UnreadableSkillError(text.count("\n", 0, opening.end()), "no second `---` closes this one")
    header = text[opening.end() : closing.start()].replace("\t", "  ").replace("\xa0", " ")
    _, *parts = _KEY.split(textwrap.dedent(header))
    entries = {key.lower(): value for key, value in zip(parts[::2], parts[1::2], strict=True)}
    return FrontMatter(entries, end=text.count("\n", 0, closing.start()) + 1, body=text[closing.end() :].strip())


def _parse_value(written: str) -> object:
    """Parses YAML, or returns None if it is invalid. Scalars stay text, so `no` and `1.10` are what they look like."""
    if not written.strip() or _PLAIN_TEXT.fullmatch(written.strip()):
        return written
    import yaml  # It is slow to import, and the bundled skills do not need it.

    with suppress(yaml.YAMLError, RecursionError, ValueError, OverflowError):
        if len(written) <= _MAX_YAML_CHARACTERS:
            return yaml.load(f"key: {written}", yaml.BaseLoader)["key"]
    return None
