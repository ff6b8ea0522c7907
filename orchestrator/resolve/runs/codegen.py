"""Answers a run's question with a stored detector, and has a model write new ones. Errors here are only notes."""

import asyncio
import secrets
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass
from datetime import UTC, datetime

from pydantic import ValidationError

from resolve.agent.tool_specs import spec_of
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
from resolve.fastpath.detectors import (
    Detector,
    DetectorDraft,
    DetectorError,
    looks_computable,
    rejection_reason,
    run_detector,
    trial_texts,
)
from resolve.filesystem import remove_folder
from resolve.knowledge.learnings import project_in
from resolve.runs.detector_store import Detectors, describe_broken
from resolve.runs.fast_path import allows_fast_path
from resolve.runs.quotas import run_budget
from resolve.runs.scratch_sandbox import scratch_sandbox
from resolve.runs.store import Runs
from resolve.tools.registry import TOOLS

_ROLE = "codegen"
_MAX_DETECTORS_TRIED = 5
_MAX_WRITING_SECONDS = 90
_SUBMIT = Tool("submit_detector", "Hand in a program for this kind of question.", DetectorDraft)


@dataclass(frozen=True)
class Codegen:
    """Uses and writes detectors for one run. A detector is a small program that answers one kind of question."""

    journal: Journal
    runs: Runs
    sandboxes: Sandboxes
    user_repository: UserRepository
    progress: Progress

    async def answer(self) -> Computed | None:
        """Returns the answer of the project's first detector that has one.

        No sandbox starts unless the task holds a detector's keywords.
        """
        if not self._is_enabled:
            return None
        task = self.journal.run.start.task
        triggered = [detector for detector in Detectors(self.runs).all(self._note) if detector.is_triggered_by(task)]
        candidates = await asyncio.to_thread(self._filter_by_project, triggered) if triggered else []
        for detector in candidates[:_MAX_DETECTORS_TRIED]:
            try:
                async with self._empty_sandbox() as shell:
                    answers = await run_detector(shell, detector.code, [task])
            except DetectorError as error:
                self._note(describe_broken(detector.name, str(error)), is_warning=True)
            except (ResolveError, OSError) as error:
                self._note(f"The detector {detector.name} could not be run: {error}", is_warning=True)
            else:
                if text := answers[task]:
                    return Computed(text, f"Computed by the detector {detector.name}, from run {detector.run_id}.")
        return None

    async def learn(self, model: Model) -> None:
        """Asks for a detector for the question that was just answered, and stores it if it works.

        This comes after the verdict, and never changes it.
        """
        if not (self._is_enabled and self._should_learn):
            return
        run = self.journal.run
        question, answer = self.journal.masker.text(run.start.task), run.result().summary
        try:
            with suppress(OutOfBudget):
                if draft := await self._request_draft(model, load_role(_ROLE, TOOLS), question, answer):
                    await self._test_and_store(draft, question, answer)
        except TimeoutError:
            self._note(f"No detector was written: the model took over {_MAX_WRITING_SECONDS} s.")
        except ValidationError as error:
            first = error.errors()[0]
            self._note(f"No detector was written: {'.'.join(map(str, first['loc'])) or 'the reply'}: {first['msg']}")
        except (ResolveError, OSError) as error:
            self._note(f"No detector was written: {error}")

    @property
    def _is_enabled(self) -> bool:
        start = self.journal.run.start
        return start.options.detectors and allows_fast_path(start) and looks_computable(start.task)

    @property
    def _should_learn(self) -> bool:
        """Whether the model answered from the question alone, and has not been asked for a detector yet."""
        run = self.journal.run
        calls = (call for event in run.history if isinstance(event, events.Message) for call in event.calls)
        used_tools = any(call.name not in TOOLS or TOOLS[call.name].use for call in calls)
        had_help = run.start.earlier or run.user_messages or used_tools
        was_asked = any(event.role == _ROLE for event in run.history)
        return run.result().verdict == "answered" and not had_help and not was_asked

    def _filter_by_project(self, detectors: Sequence[Detector]) -> list[Detector]:
        """Returns the detectors of this run's project. It blocks, since the run may not have read its files yet."""
        this_project = project_in(self.journal.run) or self.user_repository.project()
        matching = []
        for detector in detectors:
            project = Detectors(self.runs).project_of(detector)
            if project and this_project.is_same(project):
                matching.append(detector)
        return matching

    async def _request_draft(self, model: Model, role: Role, question: str, answer: str) -> DetectorDraft | None:
        brief = f"Question: {question}\n\nAnswer: {shorten(answer, 4000)}"
        run = self.journal.run
        async with run_budget(self.runs, run).calling(), asyncio.timeout(_MAX_WRITING_SECONDS):
            self.progress("Asking whether a program could answer such questions")
            messages = [ChatMessage("system", role.prompt), ChatMessage("user", brief)]
            reply = await model.reply(messages, [spec_of(_SUBMIT)])
        self.journal.record(events.Usage(model=model.name, cost_usd=reply.cost_usd, **dict(reply.tokens)), role=_ROLE)
        return DetectorDraft.model_validate_json(reply.calls[0].arguments) if reply.calls else None

    async def _test_and_store(self, draft: DetectorDraft, question: str, answer: str) -> None:
        try:
            async with self._empty_sandbox() as shell:
                answers = await run_detector(shell, draft.code, trial_texts(draft, question))
            problem = rejection_reason(draft, question, answer, answers)
        except DetectorError as error:
            problem = str(error)
        if problem:
            self._note(f"The detector {draft.name} is not kept: {problem}.")
            return
        run, now = self.journal.run, datetime.now(UTC)
        detector = Detector(**dict(draft), question=question, run_id=run.id, created=now, project=project_in(run))
        name = Detectors(self.runs).add(detector)
        self._note(f"The detector {name} will answer such questions from now on.")

    @asynccontextmanager
    async def _empty_sandbox(self) -> AsyncIterator[Shell]:
        """Yields a sandbox around an empty folder, which it cannot write to."""
        run = self.journal.run
        image = await in_daemon_thread(lambda: self.sandboxes.prepare(run.options.image, self.progress))
        folder = self.runs.home.work(run.id) / f"detector-{secrets.token_hex(4)}"
        folder.mkdir(parents=True)
        folder.chmod(0o755)
        try:
            async with scratch_sandbox(
                self.sandboxes, image, folder, owner=run.id, role="detector", writable=False
            ) as sandbox:
                yield sandbox
        finally:
            remove_folder(folder)

    def _note(self, text: str, is_warning: bool = False) -> None:
        self.journal.record(events.Note(text=text, is_warning=is_warning))
