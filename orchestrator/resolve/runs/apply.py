"""Puts a run's patch on a folder of the user's, and takes it off again. Each is all or nothing."""

import os
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from pathlib import Path

from resolve.core import events
from resolve.core.errors import BusyError, ConflictError, UsageError
from resolve.core.journal import Journal
from resolve.core.record import Record
from resolve.core.run import Run
from resolve.core.text import encode_escaped, fix_surrogates
from resolve.delivery.job import stop_signals_deferred
from resolve.runs.apply_on_pass import refuse_in_session
from resolve.runs.patch_on_folder import Outcome, PatchOnFolder, is_applied
from resolve.runs.store import Runs


class Application(Record):
    """`files` were changed just now; `unchanged` were as asked already. `applied` is as in the run's result."""

    run_id: str
    repo: str
    files: tuple[str, ...]
    unchanged: tuple[str, ...]
    applied: bool
    warning: str | None = None


def apply(runs: Runs, run_id: str, files: Collection[str] = (), repo: Path | None = None) -> Application:
    """`files` may be folders, and count from the run's folder; none means all. `repo` is another checkout."""
    with _owning(runs, run_id, repo) as (journal, folder):
        result, on_folder = runs.cached_result(run_id), PatchOnFolder(runs, journal.run, folder)
        if result.reviews:
            raise ConflictError(f"Run {run_id} is waiting for a decision", "Approve or deny it first.")
        if not (patch := _patch(runs, journal.run)) and not on_folder.is_on_folder:
            raise ConflictError(f"Run {run_id} has changed no file", "See `resolve runs show`.")
        held_base = result.verdict == "pass" and not files and on_folder.holds(journal.run.base)
        with stop_signals_deferred():
            done = _recorded(runs, journal, folder, patch, on_folder.apply(patch, files))
        if result.verdict == "pass":
            warning = on_folder.proof_warning(is_whole=done.applied or not files, held_base=held_base)
            return done.model_copy(update={"warning": warning})
    why = f"its verdict is {result.verdict}" if result.verdict else f"it has no verdict ({result.status})"
    return done.model_copy(update={"warning": f"Run {run_id} is not a pass: {why}."})


def undo(runs: Runs, run_id: str, files: Collection[str] = (), repo: Path | None = None) -> Application:
    """Takes off what `apply` or `--apply` put on, and nothing else. Reverting an interrupted apply is enough."""
    recovered = runs.deliveries.recover(source=run_id)
    with _owning(runs, run_id, repo) as (journal, folder):
        on_folder, patch = PatchOnFolder(runs, journal.run, folder), _patch(runs, journal.run)
        if on_folder.is_on_folder:
            with stop_signals_deferred():
                return _recorded(runs, journal, folder, patch, on_folder.revert(files))
        done = _recorded(runs, journal, folder, patch, Outcome())
        if not any(recovery.took_a_delivery_off for recovery in recovered):
            raise ConflictError(f"Nothing of run {run_id} is applied to {done.repo}", "Check the run and --repo.")
        return done


@contextmanager
def _owning(runs: Runs, run_id: str, repo: Path | None) -> Iterator[tuple[Journal, Path]]:
    """Gives the run's journal, and the folder that is meant."""
    if runs.cached_result(run_id).is_under_way:
        raise BusyError(run_id)
    with runs.writing(run_id) as (journal, _):
        if journal.run.is_due:
            raise BusyError(run_id)
        prefix = prepared.prefix if (prepared := journal.run.newest(events.Prepared)) else ""
        folder = _folder(journal.run, prefix, repo)
        runs.deliveries.recover([folder])
        yield journal, folder


def _folder(run: Run, prefix: str, repo: Path | None) -> Path:
    """For a run on a subfolder, `repo` may be that subfolder or the top."""
    if repo is None:
        refuse_in_session(run)
        if run.start.origin != "folder" or not os.path.isdir(run.start.repo):
            raise ConflictError(f"The folder of run {run.id} is not here: {run.start.repo}", "Name one with --repo.")
        return Path(run.start.repo)
    inner = os.fsdecode(encode_escaped(prefix))
    if (repo / inner).is_dir():
        return repo / inner
    if not f"{repo}/".endswith(f"/{inner}"):
        raise UsageError(f"Run {run.id} worked in {prefix}, and {repo} has no such folder", "Check --repo.")
    return repo


def _patch(runs: Runs, run: Run) -> bytes:
    return runs.patch_of(run) if runs.has_checkpoints(run.id) else runs.patch(run.id)


def _recorded(runs: Runs, journal: Journal, folder: Path, patch: bytes, outcome: Outcome) -> Application:
    run_id, name = journal.run.id, fix_surrogates(str(folder))
    applied = is_applied(runs, run_id, patch)
    if outcome.changed or applied != journal.run.result().applied:
        journal.record(events.Applied(repo=name, files=outcome.changed, applied=applied))
    return Application(run_id=run_id, repo=name, files=outcome.changed, unchanged=outcome.unchanged, applied=applied)
