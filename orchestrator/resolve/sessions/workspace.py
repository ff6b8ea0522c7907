"""The files of a lasting workspace. They exist only as checkpoints: no folder holds them for host git to look at."""

import os
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from resolve.core import events
from resolve.core.errors import ConflictError, NotFoundError
from resolve.core.globs import Glob, excluded_part
from resolve.core.lost_work import describe_lost, lost_among
from resolve.core.options import Options
from resolve.core.ports import Checkpoints, UserRepository
from resolve.core.run import Run
from resolve.core.text import join_names
from resolve.runs.patch_on_folder import MOVED_ON, how_to_verify
from resolve.runs.store import Runs, new_run_id
from resolve.sessions.records import State, Thread, Turn, Workspace, Writer, with_turn

STEPS_MARKER = b"\n+<<<<<<< one step"
MERGED_SINCE_PROOF = "merged"  # the key of the one doubt that a later verdict on the work replaces


def new_key() -> str:
    """For a workspace or its store, which are locked and carried as a run is, and must not be taken for one."""
    return f"ws-{new_run_id()}"


@dataclass
class LastingWorkspace:
    """Its methods give new states, and only `keep` makes one the workspace's."""

    runs: Runs
    record: Workspace

    @property
    def state(self) -> State | None:
        """None before the first message, and after `resolve clean --all`."""
        state = self.record.state
        return state if state and self.runs.has_checkpoints(state.store) else None

    @property
    def checkpoints(self) -> Checkpoints:
        return self._files[0]

    @property
    def folder_if_here(self) -> Path | None:
        folder = self.record.own_folder
        return Path(folder) if folder and os.path.isdir(folder) else None

    @cached_property
    def _files(self) -> tuple[Checkpoints, UserRepository]:
        self.runs.checkpoints(self.record.store)
        excluded = () if self.record.name else self.record.exclude
        return self.runs.open_files(self.record.store, Path(self.record.repo), Options(exclude=excluded))

    def required_state(self) -> State:
        """Of a named one, which has files from the start."""
        if not (state := self.state):
            name = self.record.name
            remedy = f"`resolve workspaces update {name}` starts it again from its base."
            raise ConflictError(f"The workspace {name} has no files, as after `resolve clean --all`", remedy)
        return state

    def keep(self, state: State) -> None:
        """The checkpoints are stored before the record that names them."""
        self.send(state)
        self.record = self.record.write(self.runs.record_store, state=state)

    def send(self, state: State) -> None:
        if self.runs.checkpoint_sync:
            named = [state.origin, state.head, *(name for each in state.accepted for name in (each.before, each.after))]
            named += filter(None, [state.writer.shown, state.writer.whole] if state.writer else [])
            self.runs.checkpoints(state.store)
            self.runs.checkpoint_sync.send_folder(state.store, named)

    def renew_store(self) -> None:
        """It is named before it is made, so that cleaning spares it."""
        self.record = self.record.write(self.runs.record_store, store=new_key(), state=None)
        vars(self).pop("_files", None)
        self.runs.start_afresh(self.record.store)

    def read_as(self, options: Options) -> None:
        """From now on, the user's tree is read as a run with these options would."""
        self.record = self.record.model_copy(update=options.model_dump(include={"exclude", "holdout", "core"}))
        vars(self).pop("_files", None)

    def merged(self, base: str, winner: str, other: str) -> tuple[str, list[str]]:
        """Never with markers. Also named are the files of `other` that a folder or file of `winner` displaces."""
        marked, conflicts = self.checkpoints.merge(base, winner, other)
        if not conflicts:
            return marked, []
        merged = self.checkpoints.compose(marked, winner, conflicts, {})
        return merged, sorted({*conflicts, *self.checkpoints.differing(marked, merged)})

    @property
    def moved_on_warning(self) -> str:
        return f"{MOVED_ON} {how_to_verify(exclude=self.record.exclude)}"

    def writer(self, session: str, run_id: str, head: str, options: Options) -> Writer:
        """A named workspace holds all that is committed, so what is excluded or held out is withheld run by run."""
        record, writer = self.record, Writer(session=session, run_id=run_id, seq=0)
        if not (record.name and (options.exclude or options.holdout)):
            return writer
        globs = [Glob(each.rstrip("/")) for each in options.exclude]
        hidden = os.path.realpath(os.path.expanduser(options.holdout or os.devnull))
        tops = {record.folder_for(each): Path(each.place) for each in record.repositories}
        withheld = {
            path
            for path in self.checkpoints.paths(head)
            for top, place in tops.items()
            if excluded_part(globs, path.removeprefix(top))
            or (path.startswith(top) and (place / path.removeprefix(top)).is_relative_to(hidden))
        }
        shown = self.checkpoints.compose(head, self.checkpoints.joined({}), withheld, {})
        return writer.model_copy(update={"whole": head, "shown": shown}) if withheld else writer

    def on_show(self, state: State) -> State:
        """Caught up, and with an edit that waits for a person. It is for reading: never keep or copy it."""
        return self.caught_up(state, with_waiting=True)[0]

    def keep_caught_up(self, state: State, moved: Turn | None) -> None:
        """Keeps what `caught_up` gave, in the workspace and in the session of the run that has moved."""
        if moved and state.writer:
            with suppress(NotFoundError):  # a named workspace outlives its sessions
                thread = Thread.read(self.runs.record_store, state.writer.session)
                after = thread.after | {moved.run_id: state.head}
                thread.write(self.runs.record_store, turns=with_turn(thread.turns, moved), after=after)
            self.keep(state)

    def caught_up(self, state: State, with_waiting: bool = False) -> tuple[State, Turn | None]:
        """With the head where its writer's log now has it, and that run as a turn if it has moved."""
        writer, runs = state.writer, self.runs
        if not writer or runs.store.length(writer.run_id) <= writer.seq:
            return state, None
        run = runs.load(writer.run_id)
        result = run.result()
        if result.status == "running":  # only the store can tell whether its process lives
            result = result.model_copy(update={"status": "running" if runs.locks.is_live(run.id) else "interrupted"})
        turn = Turn(run_id=run.id, result=result, events=run.last.seq, is_void=_is_void(run))
        doubts = {key: doubt for key, doubt in state.doubts.items() if key != run.id}
        head = state.head
        if not runs.has_checkpoints(run.id):
            doubts[run.id] = f"The files of run {run.id} were removed."
        else:
            if (wanted := run.head if with_waiting and result.status == "waiting" else run.cleared_head) != head:
                head = self.checkpoints.unpack(runs.checkpoints(run.id).pack(wanted))
            doubts |= _doubt_of(run, turn)
            if result.verdict not in (None, "answered") and not turn.is_void:
                doubts.pop(MERGED_SINCE_PROOF, None)
            if writer.whole and writer.shown:
                withheld = self.checkpoints.differing(writer.shown, writer.whole)
                if clashes := sorted(set(withheld) & set(self.checkpoints.paths(head))):
                    doubts[run.id] = (
                        f"Run {run.id} wrote {join_names(clashes)}, which it was not shown. That was dropped."
                    )
                head = self.checkpoints.compose(head, writer.whole, withheld, {})
        writer = writer.model_copy(update={"seq": turn.events})
        return state.model_copy(update={"head": head, "writer": writer, "doubts": doubts}), turn


def _is_void(run: Run) -> bool:
    gate = run.newest(events.Precondition)
    is_refused = bool(gate and gate.refusal and not run.spend.model_calls)
    return (is_refused or run.start.by_hand) and run.head == run.base


def _doubt_of(run: Run, turn: Turn) -> dict[str, str]:
    if turn.is_void or turn.outcome in ("pass", "answered"):
        return {}
    if run.start.by_hand:
        doubt = f"A person changed files in a terminal (run {run.id}), and no check has judged that."
    else:
        doubt = f"Run {run.id} is `{turn.outcome}`, not a `pass`."
    if lost := lost_among(turn.result.left_out):
        doubt += f" It could not keep {describe_lost(lost)}."
    return {run.id: doubt}
