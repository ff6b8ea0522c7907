"""Prepares a run: reads its base and its holdout from the user's disk or an upload, and gets its image."""

import os
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING

from resolve.core import events
from resolve.core.changes import LeftOut, Snapshot, covers, lost_among
from resolve.core.concurrency import in_daemon_thread
from resolve.core.errors import ResolveError, UsageError
from resolve.core.files import Files
from resolve.core.globs import from_top, literal_pattern
from resolve.core.masking import Secret
from resolve.core.options import Options
from resolve.core.ports import CheckpointReader, Checkpoints, UserRepository
from resolve.core.run import Run, top_above
from resolve.core.text import join_names
from resolve.environments.builder import EnvironmentBuilder
from resolve.gate.ignored_files import describe_needed_files, missing_names
from resolve.gate.left_out import REMEDY, credential_paths
from resolve.gate.needed_files import needed_files
from resolve.knowledge.guidance import files_at_start
from resolve.risk.analyzer import RiskAnalyzer
from resolve.secret_scan import secrets_in_checkpoint

if TYPE_CHECKING:
    from resolve.core.submission import Upload

NO_CHANGE = "There is no change to verify"


async def prepare(
    run: Run, home: Path, user_repository: UserRepository, environments: EnvironmentBuilder
) -> list[events.Event]:
    """Does what the run's log does not show done, and returns the events to record.

    For `resolve verify`, the user's change is proposed as the patch at once.
    """
    checkpoints = environments.checkpoints
    later: list[events.Event] = []
    prepared = run.newest(events.Prepared)
    if not prepared:
        prepared, later = await in_daemon_thread(lambda: read_files(run.start, [home], user_repository, checkpoints))
    users_change = prepared.carried or prepared.base
    if run.start.verify_against:
        proposed = [event for event in later if isinstance(event, events.PatchProposed)]
        users_change = proposed[0].checkpoint if proposed else run.head
    masker = environments.journal.masker
    masker.add(await in_daemon_thread(lambda: _find_secrets(checkpoints, prepared, users_change)))
    masker.exempt_path_names(await in_daemon_thread(lambda: checkpoints.paths(prepared.base)))
    await in_daemon_thread(lambda: _store_history(run.start, prepared, home, user_repository, checkpoints))
    if await environments.is_there(prepared.image):
        return []
    environment = await environments.begin(prepared)
    return [prepared.model_copy(update=asdict(environment)), *later]


def read_files(
    start: events.RunStarted, outside: list[Path], user_repository: UserRepository, checkpoints: Checkpoints
) -> tuple[events.Prepared, list[events.Event]]:
    """Takes checkpoints of the user's files, without the folders in `outside`, and of the holdout.

    Returns the `Prepared` event, which has no image yet, and those to record after it, such as the change that
    `resolve verify` judges. If the repository around a subfolder cannot be taken, the subfolder is taken alone.
    """
    outside = _withheld_folders(outside, start, user_repository)
    workdir = user_repository.workdir() if start.whole_repository else ""
    later: list[events.Event] = []
    try:
        prepared, change = _read_from_top(start, outside, user_repository, checkpoints, workdir)
    except UsageError as error:
        if not workdir:
            raise
        prepared, change = _read_from_top(start, outside, user_repository, checkpoints, "")
        later.append(only_the_subfolder(workdir, error))
    if change:
        later.append(_propose_users_change(checkpoints, prepared, change, start.options))
    return prepared, later


def only_the_subfolder(workdir: str, cause: UsageError) -> events.Note:
    return events.Note(text=f"The run has only {workdir}, not its whole repository. {cause}", is_warning=True)


def store_given_files(
    checkpoints: Checkpoints, options: Options, top: Path | None, workdir: str, outside: list[Path]
) -> tuple[str | None, str | None]:
    """Returns checkpoints of the holdout, and of the ignored files in `top` that `include` lets in."""
    holdout = checkpoints.store_folder(Path(options.holdout), [], whole=True).checkpoint if options.holdout else None
    if holdout and workdir:
        holdout = checkpoints.joined({f"{workdir}/": holdout})
    if not (top and options.include):
        return holdout, None
    return holdout, checkpoints.store_ignored(top, outside, from_top(options.include, workdir, everywhere=False))


def store_ignored_guidance(
    checkpoints: Checkpoints, base: str, top: Path | None, workdir: str, outside: list[Path]
) -> str | None:
    """Returns a checkpoint of the guidance that the base lacks, which many people have git ignore."""
    if not top:
        return None
    on_disk = {path for path in files_at_start(workdir) if os.path.lexists(top / path)}
    ignored = on_disk.difference(checkpoints.paths(base)) if on_disk else set()
    if not ignored:
        return None
    return checkpoints.store_ignored(top, outside, [f"/{literal_pattern(path)}" for path in ignored])


def with_holdout(outside: list[Path], options: Options) -> list[Path]:
    return [*outside, Path(options.holdout)] if options.holdout else outside


def _withheld_folders(outside: list[Path], start: events.RunStarted, user_repository: UserRepository) -> list[Path]:
    """A pull request's checkout has its own copy of a holdout that is committed."""
    copy = [user_repository.folder / start.holdout_in_project] if start.holdout_in_project else []
    return [*with_holdout(outside, start.options), *copy]


def _read_from_top(
    start: events.RunStarted,
    outside: list[Path],
    user_repository: UserRepository,
    checkpoints: Checkpoints,
    workdir: str,
) -> tuple[events.Prepared, Snapshot | None]:
    """Stores the folder in which the user's has the path `workdir`. Returns the event, and the change to verify."""
    options, top = start.options, top_above(user_repository.folder, workdir)
    checkpoints = checkpoints.started_in(workdir)
    base, prefix = checkpoints.store_base(top, outside, start.verify_against)
    holdout, included = store_given_files(checkpoints, options, top, workdir, outside)
    let_in = set(checkpoints.paths(included)) if included else set()

    def still_left_out(snapshot: Snapshot) -> tuple[LeftOut, ...]:
        return tuple(file for file in snapshot.left_out if file.path not in let_in)

    prepared = events.Prepared(
        base=base.checkpoint,
        prefix=prefix,
        workdir=workdir,
        holdout=holdout,
        included=included,
        ignored_guidance=store_ignored_guidance(checkpoints, base.checkpoint, top, workdir, outside),
        commit=user_repository.head(),
        image="",
        left_out=still_left_out(base),
        project=user_repository.project(),
    )
    if not start.verify_against:
        return prepared, None
    change = checkpoints.store_folder(top, outside)
    old, new = Files(checkpoints, base.checkpoint), Files(checkpoints, change.checkpoint)
    ignored = set(checkpoints.ignored_paths(top, outside)) - let_in - {file.path for file in change.left_out}
    needed = needed_files(old, new, checkpoints.differing(old.checkpoint, new.checkpoint), ignored)
    lacking = [LeftOut(path=path, why="ignored") for path in sorted({path for path, _, _ in needed})]
    return prepared, Snapshot(change.checkpoint, (*still_left_out(change), *lacking))


def unpack_upload(upload: "Upload", options: Options, checkpoints: Checkpoints) -> events.Prepared:
    """Unpacks the files that a client sent, and returns the `Prepared` event, which has no image yet."""
    base, prefix = checkpoints.unpack_base(upload.base, is_foreign=True)
    holdout = None
    if upload.holdout is not None:
        holdout = checkpoints.unpack(upload.holdout, is_foreign=True)
    elif options.holdout:  # It is a folder on the server.
        holdout = checkpoints.store_folder(Path(options.holdout), [], whole=True).checkpoint
    carried = upload.session.carried_files if upload.session and upload.session.carried else None
    proven = upload.session.proven_files if upload.session and carried else None
    return events.Prepared(
        base=base,
        prefix=prefix,
        commit=upload.commit,
        carried=checkpoints.unpack(carried, is_foreign=True) if carried else None,
        proven=checkpoints.unpack(proven, is_foreign=True) if proven else None,
        users_files=checkpoints.unpack(upload.session.users_files, is_foreign=True) if upload.session else None,
        image="",
        holdout=holdout,
        left_out=upload.left_out,
        project=upload.project,
    )


def _store_history(
    start: events.RunStarted,
    prepared: events.Prepared,
    home: Path,
    user_repository: UserRepository,
    checkpoints: Checkpoints,
) -> None:
    """Stores the history behind the base. A base that is only a part of its repository gets none."""
    commit = start.verify_against or prepared.commit
    if start.whole_repository and commit and not prepared.prefix and user_repository.folder.is_dir():
        top = top_above(user_repository.folder, prepared.workdir)
        outside = _withheld_folders([home], start, user_repository)
        checkpoints.started_in(prepared.workdir).store_history(top, commit, outside, prepared.holdout)


def _propose_users_change(
    checkpoints: Checkpoints, prepared: events.Prepared, change: Snapshot, options: Options
) -> events.PatchProposed:
    """Returns the change since the base as a proposed patch, and refuses an empty one."""
    lost = lost_among((*prepared.left_out, *change.left_out))
    credentials = credential_paths(change.left_out)
    head = change.checkpoint
    if lost or credentials:
        # These files were left out of the checkpoint, but are still on disk, so the change does not delete them.
        folders = tuple(path for path in credentials if path.endswith("/"))
        changed = checkpoints.differing(prepared.base, head)
        still_on_disk = {
            *credentials,
            *(path for path in checkpoints.paths(prepared.base) if path.startswith(folders)),
            *(path for path in changed if any(covers(file, path) for file in lost)),
        }
        head = checkpoints.compose(head, prepared.base, still_on_disk, {})
    if head == prepared.base and not lost:
        if credentials:
            cause = f"{NO_CHANGE}, apart from untracked credentials: {join_names(credentials)}"
            raise UsageError(cause, f"{REMEDY} To judge work that is committed, pass --base.")
        remedy = "If the change is committed, check out its branch, and name the one that it started from: --base main."
        raise UsageError(NO_CHANGE, remedy)
    files = RiskAnalyzer(checkpoints, prepared.base, from_top(options.core, prepared.workdir)).assess(
        prepared.base, head
    )
    return events.PatchProposed(checkpoint=head, files=files, left_out=change.left_out)


def _find_secrets(checkpoints: CheckpointReader, prepared: events.Prepared, change: str) -> list[Secret]:
    changed = checkpoints.differing(prepared.base, change) if change != prepared.base else []
    whole = filter(None, [prepared.base, prepared.included, prepared.ignored_guidance])
    return [
        *(secret for checkpoint in whole for secret in secrets_in_checkpoint(checkpoints, checkpoint)),
        *secrets_in_checkpoint(checkpoints, change, changed),
    ]


def name_needed_ignored_files(
    run: Run, home: Path, user_repository: UserRepository, checkpoints: Checkpoints
) -> list[events.Note]:
    """Returns a warning if the checks failed to find files that the user has and git ignores."""
    missing, prepared = missing_names(run.check_runs.values()), run.newest(events.Prepared)
    if not (missing and prepared and user_repository.folder.is_dir()):
        return []
    top, outside = top_above(user_repository.folder, run.workdir), with_holdout([home], run.options)
    try:
        ignored = set(checkpoints.started_in(run.workdir).ignored_paths(top, outside))
    except (ResolveError, OSError):  # The user's folder may have changed in any way, and the run has its verdict.
        return []
    ignored.difference_update(checkpoints.paths(prepared.included) if prepared.included else ())
    warning = describe_needed_files(missing, ignored, checkpoints.paths(run.base), run.workdir)
    return [events.Note(text=warning, is_warning=True)] if warning else []
