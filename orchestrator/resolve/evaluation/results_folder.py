"""Keeps an evaluation's output folder: its trials, the settings that they ran under, and the scores."""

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
from resolve.evaluation.scores import Scores, compare_configurations, compute_score
from resolve.evaluation.tasks import Task
from resolve.evaluation.trial import EvalTrial, Inputs, configuration_name
from resolve.filesystem import atomic_write

_RESULTS = "results.jsonl"
_SETTINGS = "settings.json"


class ResultsFolder:
    """An evaluation's results. Use it inside `locked`.

    Results are only ever appended. The last line for a task's present record and repository is the one that counts.
    `other_settings` are digests, by name, of what affects every run beside its options.
    """

    def __init__(
        self,
        folder: Path,
        tasks: Sequence[Task],
        configurations: Sequence[Options],
        read_inputs: Callable[[Task], Inputs],
        other_settings: Mapping[str, str],
    ) -> None:
        self.folder = folder
        self.tasks = tasks
        self.configurations = configurations
        self._read_inputs = read_inputs
        self._other_settings = dict(other_settings)
        self._trials: dict[tuple[str, str, str], list[EvalTrial]] = {}
        self._inputs: dict[str, Inputs] = {}

    @contextmanager
    def locked(self) -> Iterator[None]:
        """Locks the folder and reads its results.

        Raises `UsageError` if it is in use, is not an evaluation's, or has results of other settings.
        """
        with ExitStack() as stack:
            try:
                self.folder.mkdir(parents=True, exist_ok=True)
                if not (self.folder / _RESULTS).exists() and any(self.folder.iterdir()):
                    raise UsageError(f"{self.folder} holds other files", "Give --out a new or empty folder.")
                results_file = stack.enter_context((self.folder / _RESULTS).open("ab"))
                fcntl.flock(results_file, fcntl.LOCK_EX | fcntl.LOCK_NB)
                self._read_results()
                self._check_and_save_settings()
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
        trials = self._trials.get((task.id, task.fingerprint, configuration_name(options)), [])
        trial = next((trial for trial in reversed(trials) if trial.inputs.repository == current.repository), None)
        if not trial and trials and trials[-1].inputs.repository is None:  # Its run can tell which files it had.
            trial = trials[-1]
        if trial and trial.is_graded and not trial.inputs.are_unchanged_in(current):
            return trial.with_status("ungraded")
        return trial

    def missing(self, task: Task) -> list[Options]:
        """Returns the configurations under which the task has not been graded yet."""
        trials = [(options, self.trial(task, options)) for options in self.configurations]
        return [options for options, trial in trials if not (trial and trial.is_graded)]

    def add(self, trial: EvalTrial, patch: bytes | None = None) -> None:
        """Appends a trial to the results, after saving its run's `patch` if that is given."""
        with self._as_storage_errors():
            if patch is not None:
                _write_file(self._patch_file(trial), patch)
            with (self.folder / _RESULTS).open("ab") as file:
                file.write(trial.model_dump_json().encode() + b"\n")
                file.flush()
                os.fsync(file.fileno())
        self._index(trial)

    def patch(self, trial: EvalTrial) -> bytes:
        with self._as_storage_errors():
            return self._patch_file(trial).read_bytes()

    def publish(self) -> Scores:
        """Writes each configuration's predictions and the scores, and returns the scores."""
        all_trials, by_configuration = [], []
        for options in self.configurations:
            name = configuration_name(options)
            trials = list(filter(None, (self.trial(task, options) for task in self.tasks)))
            predictions = self.folder / name / "predictions.jsonl"
            with self._as_storage_errors():
                lines = [self._prediction_line(trial, options) for trial in trials if trial.verdict]
                _write_file(predictions, b"".join(lines))
            by_configuration.append(compute_score(name, trials, len(self.tasks), str(predictions)))
            all_trials += trials
        names = [score.configuration for score in by_configuration]
        comparison = compare_configurations(all_trials, names) if len(names) > 1 else None
        scores = Scores(out=str(self.folder), configurations=by_configuration, comparison=comparison, trials=all_trials)
        with self._as_storage_errors():
            _write_file(self.folder / "scores.json", scores.model_dump_json(indent=2).encode() + b"\n")
        return scores

    def _prediction_line(self, trial: EvalTrial, options: Options) -> bytes:
        prediction = {
            "instance_id": trial.task,
            "model_name_or_path": f"resolve-{trial.configuration}/{options.model_of('solver')}",
            "model_patch": self.patch(trial).decode(errors="replace"),
        }
        return json.dumps(prediction).encode() + b"\n"

    def _patch_file(self, trial: EvalTrial) -> Path:
        return self.folder / trial.configuration / "patches" / f"{trial.run_id}.patch"

    def _index(self, trial: EvalTrial) -> None:
        self._trials.setdefault((trial.task, trial.fingerprint, trial.configuration), []).append(trial)

    def _read_results(self) -> None:
        """Reads the trials. A line that a crash cut short is skipped, and its task is tried again."""
        data = (self.folder / _RESULTS).read_bytes()
        for line in data.splitlines():
            with suppress(ValidationError):
                self._index(EvalTrial.model_validate_json(line))
        if data and not data.endswith(b"\n"):
            with (self.folder / _RESULTS).open("ab") as file:
                file.write(b"\n")

    def _check_and_save_settings(self) -> None:
        """Saves the settings. They may change until a run has ended, so that a mistyped model can be corrected."""
        path = self.folder / _SETTINGS
        wanted = self.configurations[0].model_dump(mode="json", exclude={"multi_agent"}) | self._other_settings
        if any(trial.verdict for trials in self._trials.values() for trial in trials):
            self._require_same_settings(path, wanted)
        _write_file(path, json.dumps(wanted, indent=2).encode() + b"\n")

    def _require_same_settings(self, path: Path, wanted: Mapping[str, Any]) -> None:
        defaults = Options().model_dump(mode="json") | self._other_settings
        try:
            stored: dict[str, Any] = defaults | json.loads(path.read_bytes())
        except (ValueError, TypeError) as error:
            raise UsageError(f"{path} is damaged", "Give --out a new folder.") from error
        changed = [key for key in wanted if stored[key] != wanted[key]]
        if changed:
            key = changed[0]
            was, now = json.dumps(stored[key]), json.dumps(wanted[key])
            change = "changed" if key in self._other_settings else f"was {was}, and is now {now}"
            cause = f"{self.folder} was made with other settings: `{key}` {change}"
            raise UsageError(cause, "Use the same ones, or give --out a new folder.")

    @contextmanager
    def _as_storage_errors(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            raise StorageError(f"Cannot use {error.filename or self.folder}: {error.strerror}", "Check it.") from error


def _write_file(path: Path, data: bytes) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    atomic_write(path, data)
