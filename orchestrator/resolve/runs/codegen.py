"""A run's dealings with detectors: it tries those that are kept, and may leave a new one. Their faults are notes."""

import asyncio
import secrets
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass
from datetime import UTC, datetime

from pydantic import ValidationError

from resolve.agent.budget import Budget
from resolve.agent.schemas import spec_of
from resolve.config.roles import load_role
from resolve.core import events
from resolve.core.concurrency import in_daemon_thread
from resolve.core.errors import OutOfBudget, ResolveError
from resolve.core.journal import Journal
from resolve.core.messages import ChatMessage
from resolve.core.ports import Model, Progress, Sandboxes, Shell, UserRepository
from resolve.core.role import Role
from resolve.core.text import shorten
from resolve.core.tool import Tool
from resolve.fastpath.computing import Computed
from resolve.fastpath.detectors import Detector, Draft, fault, looks_computable, trial_texts
from resolve.fastpath.running import Broken, detect
from resolve.filesystem import remove_folder
from resolve.knowledge.learnings import project_in
from resolve.runs.detectors import Detectors, broken
from resolve.runs.fast_path import allows_fast_path
from resolve.runs.store import Runs
from resolve.tools.catalogue import TOOLS

_ROLE = "codegen"
_MAX_TRIED = 5
_WRITING_SECONDS = 90
_SUBMIT = Tool("submit_detector", "Hand in a program for this kind of question.", Draft)


@dataclass(frozen=True)
class Codegen:
    journal: Journal
    runs: Runs
    sandboxes: Sandboxes
    user_repository: UserRepository
    progress: Progress

    async def answer(self) -> Computed | None:
        """By the project's first detector that takes the task. No sandbox starts unless one's keywords are in it."""
        task = self.journal.run.start.task
        if not self._applies:
            return None
        triggered = [detector for detector in Detectors(self.runs).all(self._note) if detector.is_triggered_by(task)]
        kept = await asyncio.to_thread(self._of_this_project, triggered) if triggered else []
        for detector in kept[:_MAX_TRIED]:
            try:
                async with self._sandbox() as shell:
                    text = (await detect(shell, detector.code, [task]))[task]
            except Broken as why:
                self._note(broken(detector.name, str(why)), is_warning=True)
            except (ResolveError, OSError) as error:
                self._note(f"The detector {detector.name} could not be run: {error}", is_warning=True)
            else:
                if text:
                    return Computed(text, f"Computed by the detector {detector.name}, from run {detector.run_id}.")
        return None

    async def learn(self, model: Model) -> None:
        """After the verdict, which this never changes."""
        run = self.journal.run
        if not (self._applies and self._was_answered_unaided):
            return
        question, answer = self.journal.masker.text(run.start.task), run.result().summary
        try:
            with suppress(OutOfBudget):
                if draft := await self._draft(model, load_role(_ROLE, TOOLS), question, answer):
                    await self._try_out(draft, question, answer)
        except TimeoutError:
            self._note(f"No detector was written: the model took over {_WRITING_SECONDS} s.")
        except ValidationError as error:
            first = error.errors()[0]
            self._note(f"No detector was written: {'.'.join(map(str, first['loc'])) or 'the reply'}: {first['msg']}")
        except (ResolveError, OSError) as error:
            self._note(f"No detector was written: {error}")

    def _of_this_project(self, detectors: Sequence[Detector]) -> list[Detector]:
        """Blocks. The run may not have read its files yet."""
        here, project_of = (
            project_in(self.journal.run) or self.user_repository.project(),
            Detectors(self.runs).project_of,
        )
        return [detector for detector in detectors if (project := project_of(detector)) and here.is_same(project)]

    @property
    def _applies(self) -> bool:
        start = self.journal.run.start
        return start.options.detectors and allows_fast_path(start) and looks_computable(start.task)

    @property
    def _was_answered_unaided(self) -> bool:
        """From the question alone, and with no detector asked for yet."""
        run = self.journal.run
        calls = (call for each in run.history if isinstance(each, events.Message) for call in each.calls)
        had_aid = run.start.earlier or run.said or any(call.name not in TOOLS or TOOLS[call.name].use for call in calls)
        return run.result().verdict == "answered" and not had_aid and all(each.role != _ROLE for each in run.history)

    async def _draft(self, model: Model, role: Role, question: str, answer: str) -> Draft | None:
        brief = f"Question: {question}\n\nAnswer: {shorten(answer, 4000)}"
        async with Budget(self.journal.run).calling(), asyncio.timeout(_WRITING_SECONDS):
            self.progress("Asking whether a program could answer such questions")
            messages = [ChatMessage("system", role.prompt), ChatMessage("user", brief)]
            reply = await model.reply(messages, [spec_of(_SUBMIT)])
        self.journal.record(events.Usage(model=model.name, cost_usd=reply.cost_usd, **dict(reply.tokens)), role=_ROLE)
        return Draft.model_validate_json(reply.calls[0].arguments) if reply.calls else None

    async def _try_out(self, draft: Draft, question: str, answer: str) -> None:
        try:
            async with self._sandbox() as shell:
                why = fault(draft, question, answer, await detect(shell, draft.code, trial_texts(draft, question)))
        except Broken as error:
            why = str(error)
        if why:
            self._note(f"The detector {draft.name} is not kept: {why}.")
            return
        run, now = self.journal.run, datetime.now(UTC)
        detector = Detector(**dict(draft), question=question, run_id=run.id, created=now, project=project_in(run))
        self._note(f"The detector {Detectors(self.runs).keep(detector)} will answer such questions from now on.")

    @asynccontextmanager
    async def _sandbox(self) -> AsyncIterator[Shell]:
        """Its workspace is empty and read-only."""
        run = self.journal.run
        image = await in_daemon_thread(lambda: self.sandboxes.prepare(run.options.image, self.progress))
        (folder := self.runs.home.work(run.id) / f"detector-{secrets.token_hex(4)}").mkdir(parents=True)
        folder.chmod(0o755)
        starting = asyncio.ensure_future(self.sandboxes.start(image, folder, run.id, "detector", writable=False))
        try:
            yield await asyncio.shield(starting)  # an abandoned start would strand its container
        finally:
            with suppress(ResolveError, OSError):
                await (await starting).close()
            remove_folder(folder)

    def _note(self, text: str, is_warning: bool = False) -> None:
        self.journal.record(events.Note(text=text, is_warning=is_warning))
