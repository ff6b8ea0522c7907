"""`resolve apply` and `resolve undo`: apply a stopped run's patch to a folder, or revert it. Each is all or nothing."""

import os
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from pathlib import Path

from resolve.core import events
from resolve.core.errors import BusyError, ConflictError, UsageError
from resolve.core.journal import Journal
from resolve.core.patches import split_patch
from resolve.core.ports import UserRepository
from resolve.core.record import Record
from resolve.core.result import Result
from resolve.core.run import Run, events_in_force, top_above
from resolve.core.text import encode_escaped, fix_surrogates, join_names
from resolve.delivery.branch import commit_to_branch
from resolve.delivery.job import UNDO_HINT, stop_signals_deferred
from resolve.runs.deliver import WholeWork, branch_start, described, is_own, message_of
from resolve.runs.patch_applier import AffectedFiles, PatchApplier, is_applied
from resolve.runs.store import Runs


class Application(Record):
    """What `apply` or `undo` did.

    `files` were changed just now, and `unchanged` were already as asked. `applied` is as in the run's result.
    """

    run_id: str
    repo: str
    files: tuple[str, ...]
    unchanged: tuple[str, ...]
    applied: bool
    warning: str | None = None


def apply(
    runs: Runs, run_id: str, files: Collection[str] = (), repo: Path | None = None, by: str | None = None
) -> Application:
    """Applies the run's patch to its own folder, or to the checkout `repo`.

    `files` choose a part of the patch. They are paths as in the run's result, and may name folders.
    """
    with _lock_run(runs, run_id, repo) as (journal, folder):
        result = runs.cached_result(run_id)
        require_no_review(result)
        applier = PatchApplier(runs, journal.run, folder)
        patch = runs.patch_of(journal.run) if runs.has_checkpoints(run_id) else approved_saved_patch(runs, journal.run)
        if not patch and not applier.has_applied_files:
            raise ConflictError(f"Run {run_id} has not changed any files", "See `resolve runs show`.")
        was_at_base = result.verdict == "pass" and not files and applier.folder_matches(journal.run.base)
        with stop_signals_deferred():
            application = _record(runs, journal, folder, patch, applier.apply(patch, files), by)
        if result.verdict == "pass":
            warning = applier.proof_warning(is_whole=application.applied or not files, was_at_base=was_at_base)
        else:
            warning = _not_a_pass(result)
    return application.model_copy(update={"warning": warning})


def require_no_review(result: Result) -> None:
    if result.reviews:
        remedy = f"Run `resolve runs approve {result.run_id}` or `resolve runs deny {result.run_id}` first."
        raise ConflictError(f"Run {result.run_id} is waiting for a decision", remedy)


def approved_saved_patch(runs: Runs, run: Run) -> bytes:
    """Returns the patch that `resolve clean` saved, without any step that was denied or still waits for approval.

    Without checkpoints, a step can be taken out only by whole files. If that would lose approved work, this raises.
    """
    patch, proposed, prepared = runs.patch(run.id), run.newest(events.PatchProposed), run.newest(events.Prepared)
    denied = (conversation.denied[0] for conversation in run.conversations.values() if conversation.denied)
    steps = [
        step
        for step in (*run.pending, *denied)
        if step.about == "edit" and (not proposed or proposed.seq < step.seq or proposed.checkpoint == step.checkpoint)
    ]
    if not (steps and prepared):
        return patch
    unapproved = {path for step in steps for file in step.files for path in (file.path, file.old_path)}
    approved: set[str] = set()
    for event in events_in_force(run.history, run.last.seq):
        if isinstance(event, events.FileEdit):
            (unapproved if any(step.checkpoint == event.checkpoint for step in steps) else approved).add(event.path)
    kept = []
    for file in split_patch(patch):
        paths = {path.removeprefix(prepared.prefix) for path in file.paths}
        if paths.isdisjoint(unapproved):
            kept.append(file.patch)
        elif mixed := sorted(paths & approved):
            raise ConflictError(
                f"The patch of run {run.id} includes a step that was not approved. Its change to {join_names(mixed)} "
                "cannot be taken out, because `resolve clean` has removed the run's checkpoints",
                f"Start a new run. `resolve runs diff {run.id}` still shows the patch.",
            )
    return b"".join(kept)


def commit(runs: Runs, run_id: str, branch: str, repo: Path | None = None, work: WholeWork | None = None) -> list[str]:
    """Commits the run's patch, or the `work` that it ends, to a new branch. Returns the warnings.

    The user's files are left alone.
    """
    with stopped_run(runs, run_id) as journal:
        run, result = journal.run, described(journal.run, work)
        repository = repository_of(runs, run, repo, work)
        repository.check_branch(branch)
        start, message, checkpoints = branch_start(run, work), message_of(result), runs.checkpoints(run_id)
        warnings = commit_to_branch(repository, checkpoints, branch, start, run.head, message, is_own(runs, run))
        journal.record(events.Published(branch=branch))
    return [*warnings, *proof_warnings(result, work)]


def proof_warnings(result: Result, work: WholeWork | None) -> list[str]:
    """Returns the warning about a commit whose work is not proven, if it needs one."""
    if work and work.doubts:
        return [not_proven(work.doubts)]
    return [] if result.verdict == "pass" else [_not_a_pass(result)]


def not_proven(doubts: Collection[str]) -> str:
    return " ".join(["Not all of this work is proven.", *doubts])


def repository_of(runs: Runs, run: Run, repo: Path | None, work: WholeWork | None = None) -> UserRepository:
    """Opens the repository in which the run's patch can be committed, or says why it cannot be."""
    require_committable(runs, run, work)
    require_own_change(run)
    return runs.open_files(run.id, _target_folder(run, repo) / run.workdir, run.options)[1]


def require_own_change(run: Run) -> None:
    if run.start.verify_against:
        raise ConflictError(f"Run {run.id} only checked a change that was already in your files", "Commit it with git.")


def require_committable(runs: Runs, run: Run, work: WholeWork | None = None) -> None:
    require_no_review(run.result())
    if not run.newest(events.Prepared) or run.head == branch_start(run, work).base:
        raise ConflictError(f"Run {run.id} has not changed any files", "See `resolve runs show`.")
    if not runs.has_checkpoints(run.id):
        remedy = f"Use `resolve apply {run.id}`, and commit the files yourself."
        raise ConflictError(f"A commit needs the checkpoints of run {run.id}, which are not on this machine", remedy)


def undo(
    runs: Runs, run_id: str, files: Collection[str] = (), repo: Path | None = None, by: str | None = None
) -> Application:
    """Reverts what `apply` or `--apply` did, and nothing else. Reverting an interrupted apply counts as an undo."""
    recoveries = runs.deliveries.recover(source=run_id)
    with _lock_run(runs, run_id, repo) as (journal, folder):
        applier = PatchApplier(runs, journal.run, folder)
        patch = _load_patch(runs, journal.run)
        if applier.has_applied_files:
            with stop_signals_deferred():
                return _record(runs, journal, folder, patch, applier.revert(files), by)
        application = _record(runs, journal, folder, patch, AffectedFiles(), by)
        if not any(recovery.removed_a_change for recovery in recoveries):
            cause = f"No part of run {run_id} is applied to {application.repo}"
            raise ConflictError(cause, UNDO_HINT)
        return application


@contextmanager
def stopped_run(runs: Runs, run_id: str) -> Iterator[Journal]:
    """Locks a run that has stopped, and yields its journal."""
    if runs.cached_result(run_id).is_under_way:
        raise BusyError(run_id)
    with runs.writing(run_id) as (journal, _):
        if journal.run.is_due:
            raise BusyError(run_id)
        yield journal


def _not_a_pass(result: Result) -> str:
    why = f"its verdict is {result.verdict}" if result.verdict else f"it has no verdict ({result.status})"
    return f"Run {result.run_id} did not pass: {why}."


@contextmanager
def _lock_run(runs: Runs, run_id: str, repo: Path | None) -> Iterator[tuple[Journal, Path]]:
    """Locks a run that has stopped, and yields its journal and the folder to change."""
    with stopped_run(runs, run_id) as journal:
        folder = _target_folder(journal.run, repo)
        runs.deliveries.recover([folder])
        yield journal, folder


def _target_folder(run: Run, repo: Path | None) -> Path:
    """Returns the folder to change. For a run on a subfolder, `repo` may be that subfolder or the checkout's top."""
    if repo is None:
        top = top_above(Path(run.start.repo), run.workdir)
        if run.start.origin not in ("folder", "session") or not os.path.isdir(top):
            raise ConflictError(
                f"The folder of run {run.id} is not on this machine: {run.start.repo}", "Name a checkout with --repo."
            )
        return top
    if run.workdir and (repo / ".git").exists():  # The patch may have moved the starting folder.
        return repo
    prepared = run.newest(events.Prepared)
    started_in = f"{run.workdir}/" if run.workdir else prepared.prefix if prepared else ""
    subfolder = os.fsdecode(encode_escaped(started_in))
    is_subfolder = f"{repo}/".endswith(f"/{subfolder}")
    # A project's folder often holds a package of the same name.
    is_in_checkout = run.workdir and is_subfolder and (top_above(repo, run.workdir) / ".git").exists()
    if (repo / subfolder).is_dir() and not is_in_checkout:
        return repo if run.workdir else repo / subfolder
    if not is_subfolder:
        raise UsageError(f"Run {run.id} worked in {started_in}, and {repo} has no such folder", "Check --repo.")
    return top_above(repo, run.workdir)


def _load_patch(runs: Runs, run: Run) -> bytes:
    return runs.patch_of(run) if runs.has_checkpoints(run.id) else runs.patch(run.id)


def _record(
    runs: Runs, journal: Journal, folder: Path, patch: bytes, files: AffectedFiles, by: str | None
) -> Application:
    """Records in the run's log what has changed, if anything has, and returns the report for the user."""
    run_id, repo = journal.run.id, fix_surrogates(str(folder))
    applied = is_applied(runs, run_id, patch)
    if files.changed or applied != journal.run.result().applied:
        journal.record(events.Applied(repo=repo, files=files.changed, applied=applied, by=by))
    return Application(run_id=run_id, repo=repo, files=files.changed, unchanged=files.unchanged, applied=applied)
