"""Reads the head of a `SKILL.md` key by key, so that a fault in one key costs no other."""

import re
import textwrap
from contextlib import suppress
from dataclasses import dataclass

_OPENING = re.compile(r"(?:\s|<!--.*?-->)*+-{3,}[ \t]*\n", re.DOTALL)
_CLOSING = re.compile(r"^(?:-{3,}|\.\.\.(?:\n-{3,})?)[ \t]*$", re.MULTILINE)
_KEY = re.compile(r"""^["']?([A-Za-z][\w-]*)["']?[ \t]*[:\uff1a](?!//)""", re.MULTILINE)
_PLAIN = re.compile(r"\w[^\n#]*")
_MAX_YAML = 20_000


class Unreadable(Exception):
    def __init__(self, line: int, why: str) -> None:
        super().__init__(f"line {line}: {why}")


@dataclass(frozen=True)
class FrontMatter:
    """`entries` are the values as written. `end` is the number of the line that closes them."""

    entries: dict[str, str]
    end: int
    body: str

    def text(self, key: str) -> str:
        """On one line, and as written wherever YAML finds no text in it."""
        value = _value(written := self.entries.get(key, ""))
        return " ".join((value if isinstance(value, str) else written).split())

    def items(self, key: str) -> list[str]:
        """A list, or text with commas."""
        value = _value(written := self.entries.get(key, ""))
        if not (isinstance(value, list) and all(isinstance(each, str) for each in value)):
            parts = re.split("[,\uff0c\u3001\n]", value if isinstance(value, str) else written)
            value = [each.strip().removeprefix("- ").strip("[]\"' ") for each in parts]
        return [" ".join(each.split()) for each in value if each.strip()]


def split(text: str) -> FrontMatter:
    """`text` ends its lines with line feeds."""
    if not (opening := _OPENING.match(text)):
        raise Unreadable(1, "it must begin with `---`, then `name:` and `description:`")
    if not (closing := _CLOSING.search(text, opening.end())):
        raise Unreadable(text.count("\n", 0, opening.end()), "no second `---` closes this one")
    head = text[opening.end() : closing.start()].replace("\t", "  ").replace("\xa0", " ")
    _, *parts = _KEY.split(textwrap.dedent(head))
    entries = {key.lower(): value for key, value in zip(parts[::2], parts[1::2], strict=True)}
    return FrontMatter(entries, text.count("\n", 0, closing.start()) + 1, text[closing.end() :].strip())


def _value(written: str) -> object:
    """None where YAML refuses it. Every scalar stays text, so that `no` and `1.10` are what they look like."""
    if not written.strip() or _PLAIN.fullmatch(written.strip()):
        return written
    import yaml  # slow to import, and the bundled skills do not need it

    with suppress(yaml.YAMLError, RecursionError, ValueError, OverflowError):
        if len(written) <= _MAX_YAML:
            return yaml.load(f"key: {written}", yaml.BaseLoader)["key"]
    return None
