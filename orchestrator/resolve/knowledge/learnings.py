"""Stores learnings: short facts about a project, which people and roles write down for later runs."""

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
MAX_PER_RUN = 5
MAX_PER_PROJECT = 200
_KIND = "learning"


class Learnings:
    """The stored learnings of all projects. Each is returned with the present verdict of the run that wrote it."""

    def __init__(self, record_store: RecordStore, store: EventStore, masker: Callable[[], Masker]) -> None:
        self._record_store = record_store
        self._store = store
        self._masker = masker

    def of(self, project: ProjectIdentity | None) -> list[Learning]:
        """Returns the learnings of a project, or with None of all projects.

        People's come first, and then those of runs that passed. Among equals, the newest come first.
        """
        found: Iterable[Learning] = self._search()
        if project:
            place_as_json = project.model_dump_json(include={"place"})[1:-1]
            candidates = self._search(*filter(None, (project.root, place_as_json)))
            found = (learning for learning in candidates if project.is_same(learning.project))
        return sorted(self._with_verdicts(found), key=_rank)

    def get(self, key: str) -> Learning:
        learning, _ = self._read(key)
        return self._with_verdicts([learning])[0]

    def project_of_run(self, run_id: str) -> ProjectIdentity:
        project = project_in(Run.fold(self._store.events(run_id)))
        if not project:
            raise ConflictError(f"Run {run_id} has not read its files yet", "Try again, or name the folder.")
        return project

    def write(
        self, project: ProjectIdentity, kind: LearningKind, text: str, author: str = PERSON, run_id: str | None = None
    ) -> Learning:
        """Stores a learning unless it is known already. A person who repeats a known one becomes its author."""
        text = _as_one_line(self._masker().text(text))
        for attempt in count():
            known = self.of(project)
            if duplicate := _find_duplicate(text, known):
                return self.edit(duplicate.id, kind, text) if author == PERSON else duplicate
            if run_id and sum(learning.run_id == run_id for learning in known) >= MAX_PER_RUN:
                raise ConflictError(f"A run may keep {MAX_PER_RUN} learnings", "Delete one of them first.")
            surplus = known[MAX_PER_PROJECT - 1 :]
            if any(learning.author == PERSON for learning in surplus):
                raise ConflictError(f"The project has {MAX_PER_PROJECT} learnings by people", "Delete one first.")
            # Two processes that write the same text at once choose the same id, so one fails and looks again.
            identity = f"{project.root or project.place}\0{project.prefix}\0{_normalize(text)}\0{attempt}"
            key, now = hashlib.sha256(identity.encode()).hexdigest()[:8], datetime.now(UTC)
            new = Learning(id=key, project=project, kind=kind, text=text, author=author, run_id=run_id, time=now)
            if self._record_store.put(_KIND, key, new.model_dump_json(), 0):
                break
        for learning in surplus:
            self._record_store.remove(_KIND, learning.id)
        return new

    def edit(self, key: str, kind: LearningKind | None = None, text: str | None = None) -> Learning:
        """Changes a learning on behalf of a person, who becomes its author."""
        old, version = self._read(key)
        text = old.text if text is None else _as_one_line(self._masker().text(text))
        if text != old.text:
            others = [learning for learning in self.of(old.project) if learning.id != key]
            if duplicate := _find_duplicate(text, others):
                raise ConflictError(f"The learning {duplicate.id} says that already", "Delete one of the two.")
        new = old.model_copy(update={"kind": kind or old.kind, "text": text, "author": PERSON})
        if not self._record_store.put(_KIND, key, new.model_dump_json(), version):
            raise ConflictError("The learning was changed by another process", "Try again.")
        return self._with_verdicts([new])[0]

    def delete(self, key: str, project: ProjectIdentity | None = None, by: str = PERSON) -> Learning:
        """Deletes and returns a learning, which must be of `project` if given. Only a person may delete a person's."""
        found, _ = self._read(key)
        if project and not project.is_same(found.project):
            raise no_learning(key)
        if found.author == PERSON and by != PERSON:
            raise ForbiddenError(f"A person wrote the learning {key}", "Only a person can delete it.")
        self._record_store.remove(_KIND, key)
        return self._with_verdicts([found])[0]

    def keep_verdict(self, run_id: str) -> None:
        """Copies a run's verdict into its learnings. Call it before the run is removed."""
        of_this_run = [learning for learning in self._search(run_id) if learning.run_id == run_id]
        for learning in self._with_verdicts(of_this_run):
            with suppress(NotFoundError):
                latest, version = self._read(learning.id)
                updated = latest.model_copy(update={"verdict": learning.verdict})
                self._record_store.put(_KIND, learning.id, updated.model_dump_json(), version)

    def _read(self, key: str) -> tuple[Learning, int]:
        """Returns a learning and the version of its record."""
        row = self._record_store.get(_KIND, key) if key.isascii() and key.isalnum() else None
        if row:
            with suppress(ValidationError):
                return Learning.model_validate_json(row.body), row.version
        raise no_learning(key)

    def _search(self, *hints: str) -> Iterator[Learning]:
        """Yields the learnings whose JSON holds any of `hints`, or else all, newest first. Skips damaged ones."""
        for row in self._record_store.all(_KIND):
            with suppress(ValidationError):
                if not hints or any(hint in row.body for hint in hints):
                    yield Learning.model_validate_json(row.body)

    def _with_verdicts(self, learnings: Iterable[Learning]) -> list[Learning]:
        found = list(learnings)
        verdicts: dict[str | None, Verdict | None] = {}
        for run_id in {learning.run_id for learning in found if learning.run_id}:
            with suppress(NotFoundError, DamagedRunError):
                verdicts[run_id] = self._store.result(run_id).verdict
        return [
            learning.model_copy(update={"verdict": verdicts.get(learning.run_id, learning.verdict)})
            for learning in found
        ]


def project_in(run: Run) -> ProjectIdentity | None:
    """Returns the run's project, or None until it has a base. An upload that names none is known by its `repo`."""
    prepared = run.newest(events.Prepared)
    return (prepared.project or ProjectIdentity(place=run.start.repo)) if prepared else None


def _rank(learning: Learning) -> tuple[bool, bool, bool]:
    return learning.author != PERSON, learning.verdict != "pass", learning.verdict in ("fail", "blocked")


def _as_one_line(text: str) -> str:
    line = " ".join(fix_surrogates(text).replace("\0", " ").split())
    if not 0 < len(line) <= MAX_CHARACTERS:
        raise UsageError(f"A learning has 1 to {MAX_CHARACTERS} characters, not {len(line):,}", "State one fact.")
    return line


def _normalize(text: str) -> str:
    return text.casefold().rstrip(".!。 ")


def _find_duplicate(text: str, known: Iterable[Learning]) -> Learning | None:
    return next((learning for learning in known if _normalize(learning.text) == _normalize(text)), None)


def no_learning(key: str) -> NotFoundError:
    return NotFoundError(f"There is no learning {key[:40]!r}", "List them to see their ids.")
