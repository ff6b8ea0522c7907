"""Keeps each project's learnings on the shelf."""

import hashlib
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from datetime import UTC, datetime
from itertools import count

from pydantic import ValidationError

from resolve.core import events
from resolve.core.enums import LearningKind, Verdict
from resolve.core.errors import ConflictError, DamagedRunError, ForbiddenError, NotFoundError, UsageError
from resolve.core.learning import PERSON, Learning, ProjectIdentity
from resolve.core.masking import Masker
from resolve.core.run import Run
from resolve.core.storage import EventStore, RecordStore
from resolve.core.text import fix_surrogates

MAX_CHARACTERS = 500
MAX_OF_A_RUN = 5
MAX_OF_A_PROJECT = 200
_KIND = "learning"


class Learnings:
    def __init__(self, record_store: RecordStore, store: EventStore, masker: Callable[[], Masker]) -> None:
        self._record_store, self._store, self._masker = record_store, store, masker

    def of(self, project: ProjectIdentity | None) -> list[Learning]:
        """People's first, then those of runs that passed; among equals, the newest. None stands for every project."""
        hints = (project.root, project.model_dump_json(include={"place"})[1:-1]) if project else ("",)
        found = (each for each in self._holding(*filter(None, hints)) if not project or project.is_same(each.project))
        return sorted(self._with_verdicts(found), key=_rank)

    def get(self, key: str) -> Learning:
        return self._with_verdicts([self._read(key)[0]])[0]

    def project_of_run(self, run_id: str) -> ProjectIdentity:
        if not (project := project_in(Run.fold(self._store.events(run_id)))):
            raise ConflictError(f"Run {run_id} has not read its files yet", "Try again, or name the folder.")
        return project

    def write(
        self, project: ProjectIdentity, kind: LearningKind, text: str, author: str = PERSON, run_id: str | None = None
    ) -> Learning:
        """What is known already is not stored again, but a person who repeats it makes it their own."""
        text = _one_line(self._masker().text(text))
        for attempt in count():
            known = self.of(project)
            if twin := _twin(text, known):
                return self.edit(twin.id, kind, text) if author == PERSON else twin
            if run_id and sum(each.run_id == run_id for each in known) >= MAX_OF_A_RUN:
                raise ConflictError(f"A run may keep {MAX_OF_A_RUN} learnings", "Delete one of them first.")
            surplus = known[MAX_OF_A_PROJECT - 1 :]
            if any(each.author == PERSON for each in surplus):
                raise ConflictError(f"The project has {MAX_OF_A_PROJECT} learnings by people", "Delete one first.")
            # Two who write the same at once choose the same id, and so one of them looks again.
            named = f"{project.root or project.place}\0{project.prefix}\0{_gist(text)}\0{attempt}"
            key, now = hashlib.sha256(named.encode()).hexdigest()[:8], datetime.now(UTC)
            new = Learning(id=key, project=project, kind=kind, text=text, author=author, run_id=run_id, time=now)
            if self._record_store.put(_KIND, key, new.model_dump_json(), 0):
                break
        for each in surplus:
            self._record_store.remove(_KIND, each.id)
        return new

    def edit(self, key: str, kind: LearningKind | None = None, text: str | None = None) -> Learning:
        """For a person, whose learning it then is."""
        old, version = self._read(key)
        text = old.text if text is None else _one_line(self._masker().text(text))
        if text != old.text and (twin := _twin(text, (each for each in self.of(old.project) if each.id != key))):
            raise ConflictError(f"The learning {twin.id} says that already", "Delete one of the two.")
        new = old.model_copy(update={"kind": kind or old.kind, "text": text, "author": PERSON})
        if not self._record_store.put(_KIND, key, new.model_dump_json(), version):
            raise ConflictError("The learning was changed by another process", "Try again.")
        return self._with_verdicts([new])[0]

    def delete(self, key: str, project: ProjectIdentity | None = None, by: str = PERSON) -> Learning:
        """With `project`, no other's is found. Only a person deletes a person's."""
        found, _ = self._read(key)
        if project and not project.is_same(found.project):
            raise _missing(key)
        if found.author == PERSON != by:
            raise ForbiddenError(f"A person wrote the learning {key}", "Only a person can delete it.")
        self._record_store.remove(_KIND, key)
        return self._with_verdicts([found])[0]

    def keep_verdict(self, run_id: str) -> None:
        """For a run that is about to be removed."""
        for each in self._with_verdicts(each for each in self._holding(run_id) if each.run_id == run_id):
            with suppress(NotFoundError):
                latest, version = self._read(each.id)
                kept = latest.model_copy(update={"verdict": each.verdict})
                self._record_store.put(_KIND, each.id, kept.model_dump_json(), version)

    def _read(self, key: str) -> tuple[Learning, int]:
        with suppress(ValidationError):
            if key.isascii() and key.isalnum() and (found := self._record_store.get(_KIND, key)):
                return Learning.model_validate_json(found.body), found.version
        raise _missing(key)

    def _holding(self, *hints: str) -> Iterator[Learning]:
        """Newest first. Only records that hold one of `hints`, if any, are parsed; a damaged one hides no other."""
        for found in self._record_store.all(_KIND):
            with suppress(ValidationError):
                if not hints or any(hint in found.body for hint in hints):
                    yield Learning.model_validate_json(found.body)

    def _with_verdicts(self, learnings: Iterable[Learning]) -> list[Learning]:
        found = list(learnings)
        now: dict[str | None, Verdict | None] = {}
        for run_id in {each.run_id for each in found if each.run_id}:
            with suppress(NotFoundError, DamagedRunError):
                now[run_id] = self._store.result(run_id).verdict
        return [each.model_copy(update={"verdict": now.get(each.run_id, each.verdict)}) for each in found]


def project_in(run: Run) -> ProjectIdentity | None:
    """None until it has its base. An upload that names no project is known by its `repo`."""
    prepared = run.newest(events.Prepared)
    return (prepared.project or ProjectIdentity(place=run.start.repo)) if prepared else None


def _rank(learning: Learning) -> tuple[bool, bool, bool]:
    return learning.author != PERSON, learning.verdict != "pass", learning.verdict in ("fail", "blocked")


def _one_line(text: str) -> str:
    line = " ".join(fix_surrogates(text).replace("\0", " ").split())
    if not 0 < len(line) <= MAX_CHARACTERS:
        raise UsageError(f"A learning has 1 to {MAX_CHARACTERS} characters, not {len(line):,}", "State one fact.")
    return line


def _gist(text: str) -> str:
    return text.casefold().rstrip(".!。 ")


def _twin(text: str, known: Iterable[Learning]) -> Learning | None:
    return next((each for each in known if _gist(each.text) == _gist(text)), None)


def _missing(key: str) -> NotFoundError:
    return NotFoundError(f"There is no learning {key[:40]!r}", "List them to see their ids.")
