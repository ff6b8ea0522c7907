"""Answers one event of an agent. The gate is imported only when the files have changed."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING

from resolve.stop_hook.ports import Program, WatchedTree
from resolve.stop_hook.protocol import Decision, HookEvent
from resolve.stop_hook.state import SessionState, load_state, own_session, remove_old_sessions

if TYPE_CHECKING:
    from resolve.stop_hook.verification import RunToEnd, Verification

MAX_BLOCKS_PER_TURN = 3


def decide(program: Program, event: HookEvent, run_to_end: RunToEnd) -> Decision:
    """The state is saved before a block is returned, so a hook that cannot remember its blocks makes none."""
    hooks = program.home.hook_sessions
    with own_session(hooks, event.session_id) as store:
        if store is None:
            return Decision()
        tree, state = program.watched_tree(store), load_state(store)
        if state is None or (event.name == "SessionStart" and _begins_anew(state, tree, event)):
            remove_old_sessions(hooks)
            state = _begin(tree, event, program.home.root)
            state.save(store)
            if state.top is None:
                return Decision(message=f"{event.folder} is not in a git repository, so this session is not checked.")
        if event.name == "SessionStart" or state.top is None:
            return Decision()
        if not event.is_retry:
            state.blocks = 0
        decision = _decide_on_stop(program, state, tree, run_to_end)
        state.save(store)
        return decision


def _begins_anew(state: SessionState, tree: WatchedTree, event: HookEvent) -> bool:
    """A session that is resumed or compacted keeps its base, unless it has moved to another repository."""
    if event.is_fresh or state.top is None:
        return True
    return not event.folder.is_relative_to(state.top) and tree.find_top(event.folder) is not None


def _begin(tree: WatchedTree, event: HookEvent, home: Path) -> SessionState:
    top = tree.find_top(event.folder) if event.folder.is_dir() else None
    if top is None:
        return SessionState()
    inside = (folder for folder in (event.folder, *event.folder.parents) if folder.is_relative_to(top))
    folder = next((folder for folder in inside if (folder / "resolve.toml").is_file()), top)
    is_late = event.name == "Stop"
    return SessionState(str(top), str(folder), tree.begin(top, home, at_head=is_late), has_missed_start=is_late)


def _decide_on_stop(program: Program, state: SessionState, tree: WatchedTree, run_to_end: RunToEnd) -> Decision:
    files = tree.fingerprint()
    if files == state.start or files in state.settled:
        return Decision(message=state.reminders.pop(files, ""))
    from resolve.stop_hook.verification import verify

    base = tree.base()
    verification = verify(program.runs, Path(state.folder), base, run_to_end) if base else None
    state.settled.append(files)
    return _decide_on_verdict(state, files, verification) if verification else Decision()


def _decide_on_verdict(state: SessionState, files: str, verification: Verification) -> Decision:
    from resolve.stop_hook import wording

    verdict, summary = verification.verdict, wording.for_person(verification)
    mendable = wording.mendable_findings(verification)
    keys = [f"{finding.rule} {finding.id}" for finding in mendable if finding.severity != "fail"]
    is_worth_sending = any(finding.severity == "fail" for finding in mendable) or not set(keys) <= set(state.sent)
    if not is_worth_sending or verdict.checkpoint in state.settled:
        return Decision(message=summary)
    if state.blocks >= MAX_BLOCKS_PER_TURN:
        return Decision(message=f"The agent was sent back {state.blocks} times, and may now stop. {summary}")
    state.blocks += 1
    state.sent += keys
    state.settled.append(verdict.checkpoint)
    state.reminders[files] = f"The agent stopped with its findings open. {summary}"
    reason = wording.for_agent(verdict, mendable, has_missed_start=state.has_missed_start)
    return Decision(reason, f"The agent was sent back. {summary}")
