"""Makes a run of a message. The run has its base from the start, so whoever executes it needs nothing but the store."""

from collections.abc import Sequence
from pathlib import Path

from resolve.core import events
from resolve.core.changes import LeftOut
from resolve.core.errors import ConflictError, UsageError
from resolve.core.globs import Glob, excluded_part
from resolve.core.learning import ProjectIdentity, place_of
from resolve.core.messages import Picture
from resolve.core.options import Options
from resolve.core.people import Person
from resolve.core.text import fix_surrogates, join_names, shorten
from resolve.runs.allowed_roots import AllowedRoots
from resolve.runs.prepare import only_the_subfolder, store_given_files, store_ignored_guidance, with_holdout
from resolve.runs.quotas import Quota
from resolve.runs.store import Runs
from resolve.runs.surroundings import find_surroundings
from resolve.secret_scan import secrets_in_checkpoint
from resolve.sessions.carried import carried_work, proven_files, warnings_about_users_change
from resolve.sessions.earlier import gather_earlier, hides_more
from resolve.sessions.files import WorkspaceFiles
from resolve.sessions.follow_up import has_only_kept_checks
from resolve.sessions.hidden import hidden_by, with_hidden_files
from resolve.sessions.records import (
    TERMINAL_TASK,
    SessionHistory,
    SessionMessage,
    WorkspaceRecord,
    WorkspaceState,
    Writer,
)
from resolve.sessions.store import SessionStore
from resolve.sessions.upstream import upstream_of
from resolve.sessions.upstream.base import Pulled
from resolve.sessions.upstream.fixed import FixedFiles

_MAX_SET_ASIDE_CHARACTERS = 8000


def send_message(
    runs: Runs,
    session_id: str,
    task: str,
    options: Options,
    *,
    run_id: str,
    queue: bool,
    trigger: events.Trigger | None,
    by_hand: bool,
    roots: AllowedRoots | None,
    pictures: tuple[Picture, ...],
    person: Person | None,
    is_follow_up: bool = False,
) -> SessionMessage:
    """Does the work of `Sessions.send`.

    The run's log is written last and in one piece, so a send that was cut short can be repeated under the same id.
    """
    task = fix_surrogates(task).strip()
    if not task:
        raise UsageError("The message is empty", "Say what to do.")
    store = SessionStore(runs)
    admitting = Quota.of_person(runs, person).admitting(run_id)
    with admitting, store.edit(session_id) as (workspace, history), runs.locks.lock(run_id):
        _check_holdout(workspace, options)
        before, upstream = workspace.state, upstream_of(workspace)
        was_cleaned = bool(workspace.record.state and not before)
        given = with_hidden_files(workspace, history, options)
        options, pulled, notes = _pull(workspace, given, roots)
        history = history.model_copy(update={"hidden": hidden_by(workspace.record, [given])})
        history = history.without({run_id, *(message.run_id for message in history.turns if message.is_void)})

        shown = upstream.withhold(pulled.state.head, options)
        whole = pulled.state.head if shown else None
        writer = Writer(session=session_id, run_id=run_id, seq=0, whole=whole, shown=shown)
        carried = None if by_hand else carried_work(workspace, pulled.state, history, task, options, is_follow_up)
        proven = proven_files(workspace, pulled.state, history) if carried else None
        prepared = prepare_base(workspace, pulled.state, writer, options, pulled.left_out, bool(carried), proven)
        earlier = gather_earlier(workspace, history, before, shown or pulled.state.head, options, prepared.holdout)
        first_events: list[events.Event] = [prepared, *notes, *_notes(was_cleaned, pulled.conflicts)]
        if not by_hand:
            first_events += [*earlier.notes, *warnings_about_users_change(runs, pulled.state, history, task, options)]
        if queue:
            first_events.append(events.Queued())

        masker = runs.masker()
        if before and pulled.conflicts:  # The diff that is set aside is stored before the run has scanned its files.
            for checkpoint in (before.origin, before.head):
                masker.add(secrets_in_checkpoint(workspace.checkpoints, checkpoint, pulled.conflicts))
        record, is_terminal = workspace.record, by_hand and task == TERMINAL_TASK
        commands = (ran for ran in history.commands if not hides_more(options, ran, record))
        started = events.RunStarted(
            task=task,
            repo=str(record.only_folder or record.repo),
            options=options,
            origin="session" if record.only_folder else "git",
            session=session_id,
            earlier=(*history.from_chat, *earlier.exchanges),
            earlier_runs=earlier.runs,
            changed_meanwhile=earlier.changed,
            set_aside=shorten(pulled.set_aside, _MAX_SET_ASIDE_CHARACTERS),
            workspace=record.name,
            issue=record.issue.text if record.issue else "",
            trigger=trigger,
            pictures=pictures,
            by_hand=by_hand,
            commands=() if by_hand else tuple(commands),
            whole_repository=bool(record.only_folder) and not is_terminal,  # A terminal keeps its own `.git`.
            carried=carried,
            has_only_kept_checks=bool(is_follow_up or record.source) and has_only_kept_checks(runs, history, options),
        ).by(person)
        if record.source:
            started = started.model_copy(update=record.source.model_dump(include={"repo", "origin", "ref"}))
        journal = runs.sending(runs.new_journal(run_id, started, masker))

        if upstream.has_other_writers:
            _end_rollbacks_of_others(runs, record, session_id)
        workspace.save(pulled.state.model_copy(update={"writer": writer}))
        message = SessionMessage(run_id=run_id, result=journal.run.result(), events=0, conflicts=pulled.conflicts)
        history = history.model_copy(update={"before": history.before | {run_id: before or pulled.state}})
        history = history if by_hand else history.model_copy(update={"commands": ()})
        history = history.model_copy(update={"from_chat": ()})  # The run has them now.
        store.write_history(history, [*history.turns, message], history.rollbacks if message.is_by_hand else ())
        journal.record(*first_events)
        return message.model_copy(update={"result": journal.run.result(), "events": journal.run.last.seq})


def _pull(
    workspace: WorkspaceFiles, options: Options, roots: AllowedRoots | None
) -> tuple[Options, Pulled, list[events.Note]]:
    """Returns the options and the files that a message starts from, and any warnings about them.

    A session's first message decides whether it has the repository around its folder, since every path depends on that.
    """
    record, state, upstream = workspace.record, workspace.state, upstream_of(workspace)
    folder, notes = None if record.name else workspace.local_folder, []
    found = None
    if folder and (record.workdir or not record.state):
        found = find_surroundings(workspace.runs, folder, options, roots)
    if record.state and record.workdir and not (found and found.workdir == record.workdir):
        raise ConflictError(
            f"The conversation has the repository around {record.workdir}, but this message may read only that folder",
            "Check the folder, `--exclude` and each resolve.toml in the repository, or start a new conversation.",
        )
    if found and found.workdir:
        workspace.use_options(found.options, found.workdir)
        try:
            return found.options, upstream.pull_for_message(state), []
        except UsageError as error:
            if record.state:
                raise
            notes.append(only_the_subfolder(found.workdir, error))
    workspace.use_options(options, "")
    return options, upstream.pull_for_message(state), notes


def _check_holdout(workspace: WorkspaceFiles, options: Options) -> None:
    folder = workspace.local_folder
    if options.holdout and folder and folder.is_relative_to(Path(options.holdout).resolve()):
        raise UsageError(
            "The folder of --holdout holds the repository itself", "Move the held-out tests to a folder of their own."
        )


def prepare_base(
    workspace: WorkspaceFiles,
    state: WorkspaceState,
    writer: Writer,
    options: Options,
    left_out: Sequence[LeftOut],
    is_carried: bool,
    proven: str | None = None,
) -> events.Prepared:
    """Copies the head into the work folder of the writer's run, as that run's base. The caller owns the run.

    If the work `is_carried`, the base is the origin, and the run starts from the head. The run also gets that work
    as it was last `proven`.
    """
    runs, folder, upstream = workspace.runs, workspace.local_folder, upstream_of(workspace)
    runs.reset_work_folder(writer.run_id)
    if isinstance(upstream, FixedFiles):
        return upstream.prepare(state, writer.run_id, proven)
    commit, top, workdir = upstream.base_commit(state), workspace.local_top, workspace.record.workdir
    user_repository = None
    if folder:
        checkpoints, user_repository = runs.open_files(writer.run_id, folder, options)
    else:
        checkpoints = runs.backends.checkpoints(runs.home.work(writer.run_id), options.exclude)
    head, users_files = writer.shown or state.head, upstream.withhold(state.origin, options) or state.origin
    base, prefix = checkpoints.unpack_base(workspace.checkpoints.pack_as_base(users_files if is_carried else head, top))
    proven = proven and (upstream.withhold(proven, options) or proven)
    for other in {head, users_files, proven or head} - {base}:
        checkpoints.unpack(workspace.checkpoints.pack_as_base(other, less=[base]))
    outside = with_holdout([runs.home.root], options)
    holdout, included = store_given_files(checkpoints.started_in(workdir), options, top, workdir, outside)
    let_in = set(checkpoints.paths(included)) if included else set()
    workspace.record = workspace.record.model_copy(update={"prefix": prefix})
    if user_repository:
        commit, project = commit or user_repository.head(), user_repository.project()
    else:
        places = (place_of(repository.place) for repository in workspace.record.repositories)
        project = ProjectIdentity(place=" ".join(places))
    return events.Prepared(
        base=base,
        prefix=prefix,
        workdir=workdir,
        commit=commit,
        image="",
        holdout=holdout,
        left_out=(*(file for file in left_out if file.path not in let_in), *_list_excluded(workspace, writer, options)),
        project=project,
        users_files=users_files,
        carried=head if is_carried else None,
        proven=proven,
        included=included,
        ignored_guidance=store_ignored_guidance(checkpoints.started_in(workdir), base, top, workdir, outside),
    )


def _list_excluded(workspace: WorkspaceFiles, writer: Writer, options: Options) -> list[LeftOut]:
    """Lists what `exclude` withholds from the writer. Files that are held out are not named."""
    if not (writer.shown and writer.whole):
        return []
    globs = [Glob(pattern.rstrip("/")) for pattern in options.exclude]
    parts = {excluded_part(globs, path) for path in workspace.checkpoints.differing(writer.shown, writer.whole)}
    return [LeftOut(path=path, why="excluded") for path in sorted(filter(None, parts))]


def _notes(was_cleaned: bool, conflicts: Sequence[str]) -> list[events.Note]:
    texts = []
    if was_cleaned:
        texts.append("The conversation's files were removed by `resolve clean`, so it starts again from yours.")
    if conflicts:
        texts.append(
            f"You and the conversation both changed {join_names(list(conflicts), 20)}. Your version was kept. "
            "The model is shown the other version, and rolling back this message brings it back."
        )
    return [events.Note(text=text) for text in texts]


def _end_rollbacks_of_others(runs: Runs, workspace: WorkspaceRecord, session_id: str) -> None:
    """Keeps the workspace's other sessions from rolling back, which would drop the work of this one."""
    for other in SessionStore(runs).listing(workspace.scope):
        if other.id != session_id:
            history = SessionHistory.read(runs.record_store, other.id)
            if history.before or history.rollbacks:
                history.write(runs.record_store, before={}, rollbacks=())
