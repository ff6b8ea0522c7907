"""Loads Agent Skills from folders on disk or in a checkpoint. A skill is a folder with a `SKILL.md`, its head."""

import posixpath
import re
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Protocol

from resolve.core.encoding import decode
from resolve.core.sizes import format_size
from resolve.core.text import fix_surrogates, join_names
from resolve.knowledge.front_matter import UnreadableSkillError, parse_front_matter

FOLDER = ".resolve-skills"  # Where a sandbox has the skills' files.
MAX_FILE_BYTES = 2 << 20
MAX_SKILL_BYTES = 10 << 20
MAX_SKILL_FILES = 500
MAX_TOTAL_BYTES = 50 << 20
MAX_DEPTH = 4
_MAX_TRIGGERS = 200
_MAX_TRIGGER_CHARACTERS = 1024
_FILES_PER_READ = 50
# Scripts that put no space between words.
_UNSPACED = "\u0e00-\u0eff\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af\uf900-\ufaff\U00020000-\U0003ffff"
_LETTER = rf"[^\W{_UNSPACED}]"


class SkillSource(Protocol):
    """A folder that is searched for skills. Paths are relative to it."""

    name: str

    def skill_files(self) -> list[str]:
        """Returns the path of each `SKILL.md`, except those inside another skill's folder."""

    def other_files(self, head: str) -> list[str]:
        """Returns the other files in the folder of a `SKILL.md`, at any depth."""

    def read(self, paths: Sequence[str]) -> list[bytes | None]:
        """Returns each file's content, or None for one that cannot be read or has over `MAX_FILE_BYTES`."""


@dataclass(frozen=True, kw_only=True)
class Skill:
    """A skill that has been loaded. `head` is the path of its `SKILL.md` in `source`, and `data` is that file."""

    name: str
    description: str
    triggers: tuple[str, ...]
    body: str
    source: SkillSource
    head: str
    data: bytes

    @property
    def path(self) -> str:
        return posixpath.join(self.source.name, self.head)

    def is_triggered_by(self, task: str) -> bool:
        """Tells whether the task holds one of the triggers as a whole word, ignoring case."""
        text = " ".join(task.casefold().split())
        triggers = map(str.casefold, self.triggers)
        return any(trigger in text and re.search(_whole_word_pattern(trigger), text) for trigger in triggers)


@dataclass
class Catalogue:
    """The skills that were found, by name, and a line for the user about each problem."""

    skills: dict[str, Skill] = field(default_factory=dict)
    problems: list[str] = field(default_factory=list)


def is_skill_file(name: str) -> bool:
    """Tells whether a file of this name defines a skill."""
    return name.lower() == "skill.md"


def load_skills(sources: Iterable[SkillSource]) -> Catalogue:
    """Loads the skills of all sources. Of two with one name, the first is used."""
    catalogue = Catalogue()
    remaining = MAX_TOTAL_BYTES
    for source in sources:
        for head, data in _read_in_batches(source, source.skill_files()):
            try:
                skill = _parse_skill(source, head, data)
                if len(skill.data) > remaining:
                    raise UnreadableSkillError(1, f"skills may have {format_size(MAX_TOTAL_BYTES)} in all")
            except UnreadableSkillError as error:
                catalogue.problems.append(f"The skill {posixpath.join(source.name, head)} is not loaded: {error}.")
                continue
            if skill.name not in catalogue.skills:
                catalogue.skills[skill.name] = skill
                remaining -= len(skill.data)
    return catalogue


def sandbox_files(skills: Collection[Skill]) -> tuple[dict[str, bytes], list[str]]:
    """Returns the files to add to a sandbox, by path, and a line about each skill that does not fit whole."""
    files: dict[str, bytes] = {}
    problems = []
    remaining = MAX_TOTAL_BYTES - sum(len(skill.data) for skill in skills)
    for skill in skills:
        extras, left_out = _read_extra_files(skill, min(MAX_SKILL_BYTES, remaining))
        remaining -= sum(map(len, extras.values()))
        for path, data in {"SKILL.md": skill.data, **extras}.items():
            files[f"{FOLDER}/{skill.name}/{path}"] = data
        if left_out:
            names = join_names(left_out)
            problems.append(f"The skill {skill.path} lacks files that are too large or unreadable: {names}.")
    return files, problems


def _read_extra_files(skill: Skill, max_bytes: int) -> tuple[dict[str, bytes], list[str]]:
    """Returns the skill's other files, by their path in its folder, and the paths of those that were left out."""
    paths = skill.source.other_files(skill.head)
    folder_length = skill.head.rfind("/") + 1
    files, left_out, used = {}, paths[MAX_SKILL_FILES:], 0
    for path, data in _read_in_batches(skill.source, paths[:MAX_SKILL_FILES]):
        relative = path[folder_length:]
        if data is None or used + len(data) > max_bytes:
            left_out.append(path)
        elif not is_skill_file(relative.partition("/")[0]):
            files[relative] = data
            used += len(data)
    return files, left_out


def _read_in_batches(source: SkillSource, paths: Sequence[str]) -> Iterator[tuple[str, bytes | None]]:
    for first in range(0, len(paths), _FILES_PER_READ):
        batch = paths[first : first + _FILES_PER_READ]
        yield from zip(batch, source.read(batch), strict=True)


def _parse_skill(source: SkillSource, head: str, data: bytes | None) -> Skill:
    decoded = None if data is None else decode(data)
    if data is None or not decoded:
        raise UnreadableSkillError(1, f"it is not readable text of {format_size(MAX_FILE_BYTES)} at most")
    text = fix_surrogates(decoded.text).replace("\0", "").lstrip("\ufeff")
    matter = parse_front_matter(re.sub("\r{0,2}\n|\r", "\n", text))
    description = _sanitize(matter.text("description"))
    triggers = tuple(_sanitize(item[:_MAX_TRIGGER_CHARACTERS]) for item in matter.items("triggers")[:_MAX_TRIGGERS])
    if not (description or triggers):
        raise UnreadableSkillError(matter.end, "the front matter ends with no `description:`")
    folder = posixpath.basename(posixpath.dirname(posixpath.join(source.name, head)))
    return Skill(
        name=_slugify(matter.text("name")) or _slugify(folder) or "skill",
        description=description or f"About {', '.join(triggers)}.",
        triggers=triggers,
        body=matter.body,
        source=source,
        head=head,
        data=data,
    )


def _sanitize(text: str) -> str:
    """Replaces the characters that YAML's escapes can spell, but that no request can hold."""
    return fix_surrogates(text).replace("\0", "\ufffd")


def _slugify(name: str) -> str:
    """Returns a form of the name that can name a folder."""
    return "-".join(re.findall(r"\w+", name.lower()))[:64].encode()[:200].decode(errors="ignore")


def _whole_word_pattern(trigger: str) -> str:
    before = f"(?<!{_LETTER})" if re.match(_LETTER, trigger[0]) else ""
    after = f"(?!{_LETTER})" if re.match(_LETTER, trigger[-1]) else ""
    return before + re.escape(trigger) + after
