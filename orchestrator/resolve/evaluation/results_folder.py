"""The output folder: what has been tried, under which settings, and the files made from that."""

import fcntl
import json
import os
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from resolve.core.errors import StorageError, UsageError
from resolve.core.options import Options
from resolve.evaluation.scores import Scores, compare, score
from resolve.evaluation.task import Task
from resolve.evaluation.trial import EvalTrial, Inputs, configuration_of

_RESULTS, _SETTINGS = "results.jsonl", "settings.json"


class ResultsFolder:
    """Results are only ever appended. The last line for a task's present record and repository is the one that counts.

    `other_settings` are digests, by name, of what shapes every run beside its options.
    """

    def __init__(
        self,
        folder: Path,
        tasks: Sequence[Task],
        configurations: Sequence[Options],
        read_inputs: Callable[[Task], Inputs],
        other_settings: Mapping[str, str],
    ) -> None:
        self.folder, self.tasks, self.configurations = folder, tasks, configurations
        self._read_inputs, self._other_settings = read_inputs, dict(other_settings)
        self._trials: dict[tuple[str, str, str], list[EvalTrial]] = {}
        self._inputs: dict[str, Inputs] = {}

    @contextmanager
    def opened(self) -> Iterator[None]:
        """Raises a `UsageError` if the folder is in use, is not an evaluation's, or has results of other settings."""
        with ExitStack() as stack:
            try:
                self.folder.mkdir(parents=True, exist_ok=True)
                if not (self.folder / _RESULTS).exists() and any(self.folder.iterdir()):
                    raise UsageError(f"{self.folder} holds other files", "Give --out a new or empty folder.")
                fcntl.flock(stack.enter_context((self.folder / _RESULTS).open("ab")), fcntl.LOCK_EX | fcntl.LOCK_NB)
                self._read()
                self._hold_to_settings()
            except BlockingIOError as error:
                raise UsageError(f"Another evaluation is using {self.folder}", "Wait for it to end.") from error
            except OSError as error:
                raise UsageError(f"Cannot use {self.folder}: {error.strerror}", "Check --out.") from error
            tried = {task_id for task_id, _, _ in self._trials}
            for task in self.tasks:
                if task.id in tried:
                    self.refresh_inputs(task)
            yield

    def refresh_inputs(self, task: Task) -> None:
        """Reads the task's inputs again. Blocks."""
        self._inputs[task.id] = self._read_inputs(task)

    def inputs(self, task: Task) -> Inputs:
        return self._inputs.get(task.id, Inputs())

    def trial(self, task: Task, options: Options) -> EvalTrial | None:
        """Returns the trial that counts. One that was graded with other inputs comes back as ungraded."""
        current = self.inputs(task)
        trials = self._trials.get((task.id, task.fingerprint, configuration_of(options)), [])
        trial = next((trial for trial in reversed(trials) if trial.inputs.repository == current.repository), None)
        if not trial and trials and trials[-1].inputs.repository is None:  # its run can tell which files it had
            trial = trials[-1]
        if trial and trial.is_graded and not trial.inputs.are_unchanged_in(current):
            return trial.now("ungraded")
        return trial

    def missing(self, task: Task) -> list[Options]:
        return [each for each in self.configurations if not ((trial := self.trial(task, each)) and trial.is_graded)]

    def add(self, trial: EvalTrial, patch: bytes | None = None) -> None:
        with self._writing():
            if patch is not None:
                _replace(self._patch_file(trial), patch)
            with (self.folder / _RESULTS).open("ab") as file:
                file.write(trial.model_dump_json().encode() + b"\n")
                file.flush()
                os.fsync(file.fileno())
        self._note(trial)

    def patch(self, trial: EvalTrial) -> bytes:
        with self._writing():
            return self._patch_file(trial).read_bytes()

    def publish(self) -> Scores:
        """Write each configuration's predictions, and the scores."""
        every, scores = [], []
        for options in self.configurations:
            name, trials = configuration_of(options), [t for task in self.tasks if (t := self.trial(task, options))]
            predictions = self.folder / name / "predictions.jsonl"
            with self._writing():
                _replace(predictions, b"".join(self._prediction(trial, options) for trial in trials if trial.verdict))
            scores.append(score(name, trials, len(self.tasks), str(predictions)))
            every += trials
        comparison = compare(every, [each.configuration for each in scores]) if len(scores) > 1 else None
        whole = Scores(out=str(self.folder), configurations=scores, comparison=comparison, trials=every)
        with self._writing():
            _replace(self.folder / "scores.json", whole.model_dump_json(indent=2).encode() + b"\n")
        return whole

    def _prediction(self, trial: EvalTrial, options: Options) -> bytes:
        prediction = {
            "instance_id": trial.task,
            "model_name_or_path": f"resolve-{trial.configuration}/{options.model_of('solver')}",
            "model_patch": self.patch(trial).decode(errors="replace"),
        }
        return json.dumps(prediction).encode() + b"\n"

    def _patch_file(self, trial: EvalTrial) -> Path:
        return self.folder / trial.configuration / "patches" / f"{trial.run_id}.patch"

    def _note(self, trial: EvalTrial) -> None:
        self._trials.setdefault((trial.task, trial.fingerprint, trial.configuration), []).append(trial)

    def _read(self) -> None:
        """A line that a crash cut short is passed over, and its task is tried again."""
        data = (self.folder / _RESULTS).read_bytes()
        for line in data.splitlines():
            with suppress(ValidationError):
                self._note(EvalTrial.model_validate_json(line))
        if data and not data.endswith(b"\n"):
            with (self.folder / _RESULTS).open("ab") as file:
                file.write(b"\n")

    def _hold_to_settings(self) -> None:
        """Settings may change until a run has ended, so that a mistyped model can be put right."""
        path = self.folder / _SETTINGS
        wanted = self.configurations[0].model_dump(mode="json", exclude={"multi_agent"}) | self._other_settings
        if any(trial.verdict for trials in self._trials.values() for trial in trials):
            self._require_settings(path, wanted)
        _replace(path, json.dumps(wanted, indent=2).encode() + b"\n")

    def _require_settings(self, path: Path, wanted: Mapping[str, Any]) -> None:
        defaults = Options().model_dump(mode="json") | self._other_settings
        try:
            stored: dict[str, Any] = defaults | json.loads(path.read_bytes())
        except (ValueError, TypeError) as error:
            raise UsageError(f"{path} is damaged", "Give --out a new folder.") from error
        if key := next((key for key in wanted if stored[key] != wanted[key]), None):
            was, now = json.dumps(stored[key]), json.dumps(wanted[key])
            change = "changed" if key in self._other_settings else f"was {was}, and is now {now}"
            cause = f"{self.folder} was made with other settings: `{key}` {change}"
            raise UsageError(cause, "Use the same ones, or give --out a new folder.")

    @contextmanager
    def _writing(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            raise StorageError(f"Cannot use {error.filename or self.folder}: {error.strerror}", "Check it.") from error


def _replace(path: Path, data: bytes) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.with_suffix(".part").write_bytes(data)
    path.with_suffix(".part").replace(path)
