"""Gives a run's roles their skills, the user's memory and the project's learnings."""

import asyncio
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import Any

from resolve.core import events
from resolve.core.enums import LearningKind
from resolve.core.errors import ResolveError, UsageError
from resolve.core.extension import Extension
from resolve.core.journal import Journal
from resolve.core.learning import PERSON, Learning, ProjectIdentity
from resolve.core.output import OUTPUT_LIMIT
from resolve.core.ports import Checkpoints, Shell
from resolve.core.record import Record
from resolve.core.role import Role
from resolve.core.run import Run
from resolve.core.text import fix_surrogates
from resolve.core.tool import AnyTool, Tool, ToolError
from resolve.knowledge import prompts
from resolve.knowledge.learnings import Learnings, project_in
from resolve.knowledge.memory import recall
from resolve.knowledge.repository import places_in
from resolve.knowledge.skills import Catalogue, Place, workspace_files

_MAX_NOTES = 10


class SkillsExtension(Extension):
    """Even the repository's are copied from the base, so a patch cannot rewrite what its evaluator is told."""

    def __init__(self, find: Callable[[Sequence[Place]], Catalogue]) -> None:
        self._find, self._prompt = find, ""
        self._files: Mapping[str, bytes] = {}

    async def start(self, journal: Journal, checkpoints: Checkpoints) -> None:
        problems = await asyncio.to_thread(self._load, journal.run, checkpoints)
        more = [f"More skills have faults: {len(problems):,} in all. See `resolve skills`."]
        _note(journal, *problems[:_MAX_NOTES], *more * (len(problems) > _MAX_NOTES))

    def prompt(self, role: Role) -> str:
        return self._prompt

    def files(self, role: str) -> Mapping[str, bytes]:
        return self._files

    def _load(self, run: Run, checkpoints: Checkpoints) -> list[str]:
        found = self._find(places_in(checkpoints, run.base))
        self._prompt = prompts.of_skills(list(found.skills.values()), run.start.task)
        self._files, lacking = workspace_files(found.skills.values())
        return found.problems + lacking


class MemoryExtension(Extension):
    def __init__(self) -> None:
        self._text = ""

    async def start(self, journal: Journal, checkpoints: Checkpoints) -> None:
        try:
            self._text = recall().strip()
        except UsageError as error:
            _note(journal, f"The memory is not loaded: {error}")
        if len(self._text) > (most := prompts.MEMORY_CHARACTERS):
            _note(journal, f"MEMORY.md has over {most:,} characters, so its middle is left out. Shorten it.")

    def prompt(self, role: Role) -> str:
        return prompts.of_memory(self._text)


class _Write(Record):
    kind: LearningKind
    text: str


class _List(Record):
    pass


class _Delete(Record):
    id: str


LEARNING_TOOLS: dict[str, tuple[str, type[Record]]] = {
    "learning_write": ("Save a lasting, non-obvious project fact for later tasks.", _Write),
    "learning_list": ("List saved facts.", _List),
    "learning_delete": ("Delete a wrong one.", _Delete),
}


class LearningsExtension(Extension):
    """The prompt and the file hold none of this run's own, so they stay the same all through it."""

    def __init__(self, learnings: Learnings) -> None:
        self._learnings, self._run_id, self._project = learnings, "", ProjectIdentity(place="")
        self._earlier: list[Learning] = []

    async def start(self, journal: Journal, checkpoints: Checkpoints) -> None:
        run = journal.run
        self._run_id, self._project = run.id, project_in(run) or self._project
        try:
            known = await asyncio.to_thread(self._learnings.of, self._project)
            self._earlier = [each for each in known if each.run_id != run.id]
        except ResolveError as error:
            _note(journal, f"The learnings are not loaded: {error}")

    def prompt(self, role: Role) -> str:
        return prompts.of_learnings(_fit_for(role.name, self._earlier))

    def files(self, role: str) -> Mapping[str, bytes]:
        shown = _fit_for(role, self._earlier)
        return {prompts.LEARNINGS_FILE: prompts.learnings_file(shown)} if shown else {}

    def tools(self, role: Role) -> Sequence[AnyTool]:
        acts: list[Callable[[str, Any], str]] = [self._write, self._list, self._delete]
        return [
            Tool(name, description, arguments, partial(_use, partial(act, role.name)))
            for (name, (description, arguments)), act in zip(LEARNING_TOOLS.items(), acts, strict=True)
        ]

    def _write(self, role: str, given: _Write) -> str:
        return f"Saved as {self._learnings.write(self._project, given.kind, given.text, role, self._run_id).id}."

    def _list(self, role: str, _: _List) -> str:
        """This run's own come first: nothing else shows them."""
        known = sorted(_fit_for(role, self._learnings.of(self._project)), key=lambda each: each.run_id != self._run_id)
        lines = prompts.within(known, OUTPUT_LIMIT - 100)
        rest = [f"And {len(known) - len(lines)} more in {prompts.LEARNINGS_FILE}."] * (len(lines) < len(known))
        return "\n".join(lines + rest) or "There are none."

    def _delete(self, role: str, given: _Delete) -> str:
        self._learnings.delete(given.id, self._project, by=role)
        return "Deleted."


def _fit_for(role: str, learnings: Sequence[Learning]) -> list[Learning]:
    """A solver's note could speak for its own patch, or for the next try at it, so no evaluator reads one."""
    return [each for each in learnings if role != "evaluator" or each.author in (PERSON, role)]


async def _use(act: Callable[[Any], str], _: Shell, arguments: Record) -> events.ToolResult:
    try:
        return events.ToolResult(output=await asyncio.to_thread(act, arguments))
    except UsageError as error:
        raise ToolError(str(error)) from error


def _note(journal: Journal, *texts: str) -> None:
    """Once, however often the run is resumed."""
    said = {each.text for each in journal.run.history if isinstance(each, events.Note)}
    journal.record(
        *(events.Note(text=text, is_warning=True) for text in map(fix_surrogates, texts) if text not in said)
    )
