"""Makes a run of a message. It has its base at once, so whoever carries it out needs nothing but the store."""

from collections.abc import Sequence
from pathlib import Path

from resolve.core import events
from resolve.core.changes import LeftOut
from resolve.core.globs import Glob, excluded_part
from resolve.core.learning import ProjectIdentity, place_of
from resolve.core.options import Options
from resolve.core.text import join_names, shorten
from resolve.sessions.records import Turn, Workspace, Writer
from resolve.sessions.users_files import Merge
from resolve.sessions.workspace import LastingWorkspace

EARLIER_CHARACTERS = 12_000
PART_CHARACTERS = 1500
_SET_ASIDE_CHARACTERS = 8000


def opening(
    session: str, workspace: Workspace, task: str, options: Options, turns: Sequence[Turn], merge: Merge
) -> events.RunStarted:
    return events.RunStarted(
        task=task,
        repo=workspace.own_folder or workspace.repo,
        options=options,
        origin="session" if workspace.own_folder else "git",
        session=session,
        earlier=_earlier(turns),
        set_aside=shorten(merge.set_aside, _SET_ASIDE_CHARACTERS),
        workspace=workspace.name,
        issue=workspace.issue.text if workspace.issue else "",
    )


def prepare_run(
    workspace: LastingWorkspace, writer: Writer, options: Options, merge: Merge, lost: bool
) -> list[events.Event]:
    """For the owner of the run: its first events. The workspace's earlier files may have been `lost` to cleaning."""
    record, folder, holdout = workspace.record, workspace.folder_if_here, options.holdout
    workspace.runs.start_afresh(writer.run_id)
    checkpoints, user_repository = workspace.runs.open_files(writer.run_id, folder or Path(record.repo), options)
    pack = workspace.checkpoints.parcel_as_base(writer.shown or merge.state.head, folder)
    base, prefix = checkpoints.unpack_base(pack)
    origin = merge.state.origin
    users_files = workspace.writer(writer.session, writer.run_id, origin, options).shown or origin
    if users_files != base:
        checkpoints.unpack(workspace.checkpoints.parcel_as_base(users_files, less=[base]))
    withheld = workspace.checkpoints.differing(writer.shown, writer.whole) if writer.shown and writer.whole else []
    globs = [Glob(pattern.rstrip("/")) for pattern in options.exclude]
    excluded = sorted({part for path in withheld if (part := excluded_part(globs, path))})
    hidden = checkpoints.take_folder(Path(holdout), [], whole=True).checkpoint if holdout else None
    prepared = events.Prepared(
        base=base,
        prefix=prefix,
        commit=merge.state.commits[record.repositories[0].name] if record.name else user_repository.head(),
        image="",
        holdout=hidden,
        left_out=(*merge.left_out, *(LeftOut(path=path, why="excluded") for path in excluded)),
        project=user_repository.project() if folder else _project_of(record),
        users_files=users_files,
    )
    notes = ["The session's files were cleaned away, so it starts again from yours."] * lost
    if merge.conflicts:
        notes.append(
            f"You and the session both changed {join_names(list(merge.conflicts), 20)}. Your version stands. "
            "The session's is shown to the model, and rolling back this message brings it back."
        )
    workspace.record = record.model_copy(update={"prefix": prefix})
    return [prepared, *(events.Note(text=text) for text in notes)]


def _project_of(workspace: Workspace) -> ProjectIdentity:
    return ProjectIdentity(place=" ".join(place_of(each.place) for each in workspace.repositories))


def _earlier(turns: Sequence[Turn]) -> tuple[events.Exchange, ...]:
    """The newest that fit."""
    exchanges: list[events.Exchange] = []
    room = EARLIER_CHARACTERS
    for turn in reversed(turns):
        task, summary = (shorten(text, PART_CHARACTERS) for text in (turn.result.task, turn.result.summary))
        outcome = turn.outcome + " (so a file says)" * turn.is_foreign
        if (room := room - len(f"User: {task} Outcome: {outcome}. {summary}")) < 0:
            break
        exchanges.append(events.Exchange(task=task, summary=summary, outcome=outcome))
    return tuple(reversed(exchanges))
