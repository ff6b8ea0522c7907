"""Finds Agent Skills among files, wherever those are kept."""

import posixpath
import re
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Protocol

from resolve.core.encoding import decode
from resolve.core.sizes import in_units
from resolve.core.text import fix_surrogates, join_names
from resolve.knowledge.front_matter import Unreadable, split

FOLDER = ".resolve-skills"
MAX_FILE_BYTES = 2 << 20
MAX_SKILL_BYTES, MAX_SKILL_FILES = 10 << 20, 500
MAX_BYTES = 50 << 20
MAX_DEPTH = 4
_MAX_TRIGGERS, _MAX_TRIGGER = 200, 1024
_BATCH = 50
# Scripts that put no space between words.
_UNSPACED = "\u0e00-\u0eff\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af\uf900-\ufaff\U00020000-\U0003ffff"
_LETTER = rf"[^\W{_UNSPACED}]"


class Place(Protocol):
    """A folder that skills are sought in. Paths are relative to it."""

    name: str

    def heads(self) -> list[str]:
        """Each `SKILL.md`, but none that lies in the folder of another."""

    def beside(self, head: str) -> list[str]:
        """The other files of its folder, at any depth."""

    def read(self, paths: Sequence[str]) -> list[bytes | None]:
        """None for one that cannot be read, or has over `MAX_FILE_BYTES`."""


@dataclass(frozen=True)
class Skill:
    name: str
    description: str
    triggers: tuple[str, ...]
    body: str
    place: Place
    head: str
    data: bytes

    @property
    def path(self) -> str:
        return posixpath.join(self.place.name, self.head)

    def is_triggered_by(self, task: str) -> bool:
        text = " ".join(task.casefold().split())
        return any(each in text and re.search(_as_a_word(each), text) for each in map(str.casefold, self.triggers))


@dataclass
class Catalogue:
    """Each of `problems` is a line for a person."""

    skills: dict[str, Skill] = field(default_factory=dict)
    problems: list[str] = field(default_factory=list)


def is_head(name: str) -> bool:
    return name.lower() == "skill.md"


def catalogue(places: Iterable[Place]) -> Catalogue:
    """Of two skills with one name, the first counts."""
    found, room = Catalogue(), MAX_BYTES
    for place in places:
        for head, data in _read(place, place.heads()):
            try:
                skill = _skill(place, head, data)
                if len(skill.data) > room:
                    raise Unreadable(1, f"skills may have {in_units(MAX_BYTES)} in all")
            except Unreadable as fault:
                found.problems.append(f"The skill {posixpath.join(place.name, head)} is not loaded: {fault}.")
            else:
                room -= len(skill.data) * (found.skills.setdefault(skill.name, skill) is skill)
    return found


def workspace_files(skills: Collection[Skill]) -> tuple[dict[str, bytes], list[str]]:
    """The files for a workspace, and a line about each skill that does not fit whole."""
    files: dict[str, bytes] = {}
    problems, room = [], MAX_BYTES - sum(len(skill.data) for skill in skills)
    for skill in skills:
        own, others, spent = {"SKILL.md": skill.data}, skill.place.beside(skill.head), 0
        left_out, start = others[MAX_SKILL_FILES:], skill.head.rfind("/") + 1
        for path, data in _read(skill.place, others[:MAX_SKILL_FILES]):
            if data is None or spent + len(data) > min(MAX_SKILL_BYTES, room):
                left_out.append(path)
            elif not is_head(path[start:].partition("/")[0]):
                own[path[start:]], spent = data, spent + len(data)
        room -= spent
        files |= {f"{FOLDER}/{skill.name}/{path}": data for path, data in own.items()}
        if left_out:
            problems.append(
                f"The skill {skill.path} lacks files that are too large or unreadable: {join_names(left_out)}."
            )
    return files, problems


def _read(place: Place, paths: Sequence[str]) -> Iterator[tuple[str, bytes | None]]:
    for first in range(0, len(paths), _BATCH):
        yield from zip(batch := paths[first : first + _BATCH], place.read(batch), strict=True)


def _skill(place: Place, head: str, data: bytes | None) -> Skill:
    if data is None or not (decoded := decode(data)):
        raise Unreadable(1, f"it is not readable text of {in_units(MAX_FILE_BYTES)} at most")
    matter = split(re.sub("\r{0,2}\n|\r", "\n", fix_surrogates(decoded.text).replace("\0", "").lstrip("\ufeff")))
    description = _printable(matter.text("description"))
    triggers = tuple(_printable(each[:_MAX_TRIGGER]) for each in matter.items("triggers")[:_MAX_TRIGGERS])
    if not (description or triggers):
        raise Unreadable(matter.end, "the front matter ends with no `description:`")
    folder = posixpath.basename(posixpath.dirname(posixpath.join(place.name, head)))
    name = _slug(matter.text("name")) or _slug(folder) or "skill"
    return Skill(name, description or f"About {', '.join(triggers)}.", triggers, matter.body, place, head, data)


def _printable(text: str) -> str:
    """YAML's escapes can spell what no request can hold."""
    return fix_surrogates(text).replace("\0", "\ufffd")


def _slug(name: str) -> str:
    """Fit to be a folder's name."""
    return "-".join(re.findall(r"\w+", name.lower()))[:64].encode()[:200].decode(errors="ignore")


def _as_a_word(trigger: str) -> str:
    before = f"(?<!{_LETTER})" if re.match(_LETTER, trigger[0]) else ""
    after = f"(?!{_LETTER})" if re.match(_LETTER, trigger[-1]) else ""
    return before + re.escape(trigger) + after
