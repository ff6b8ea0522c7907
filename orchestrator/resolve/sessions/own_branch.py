"""Commits a session's later work to a branch that it made earlier. A named workspace's upstream does this itself."""

from datetime import UTC, datetime

from resolve.core import events
from resolve.core.errors import ConflictError
from resolve.core.options import Options
from resolve.core.ports import BranchStart, UserRepository
from resolve.core.result import Result
from resolve.core.run import Run
from resolve.core.text import join_names
from resolve.delivery.branch import import_finder
from resolve.delivery.commit_message import commit_message, run_trailer
from resolve.runs.deliver import WholeWork, account_of
from resolve.sessions.files import WorkspaceFiles
from resolve.sessions.records import CommittedWork, SessionHistory, is_model_work


class OwnBranch:
    """A branch in the repository of a session whose folder is on this machine."""

    def __init__(self, workspace: WorkspaceFiles, name: str) -> None:
        top = workspace.local_top
        assert top
        self._workspace, self._name, self._top = workspace, name, top

    def earlier_commit(self) -> CommittedWork | None:
        """Returns what the session last put on the branch, or None if it made no such branch, or that is gone.

        Raises a `UsageError` if the branch is checked out, or no longer holds that commit.
        """
        record = self._workspace.record
        if not self._workspace.state:
            return None
        remembered = (past for past in record.committed if (past.branch, past.store) == (self._name, record.store))
        earlier = next(remembered, None) or self._commit_of_first_run()
        return earlier if earlier and self._repository.tip_to_extend(self._name, earlier.commit) else None

    def extend(self, earlier: CommittedWork, history: SessionHistory, run: Run, work: WholeWork) -> list[str]:
        """Commits what has changed since `earlier`, merged with the commits of others. Returns the warnings."""
        workspace, checkpoints, name = self._workspace, self._workspace.checkpoints, self._name
        tip = self._repository.tip_to_extend(name, earlier.commit) or earlier.commit
        on_branch, prefix = checkpoints.store_commit(self._top, tip)
        committed, _ = workspace.merge(earlier.origin, work.base, earlier.head)
        head, conflicts = workspace.merge(committed, on_branch, run.head)
        if conflicts:
            cause = f"The branch {name} and the conversation differ in {join_names(conflicts, 20)}"
            raise ConflictError(f"{cause}, so nothing was committed", "Commit to a new branch, and merge with git.")
        if head == on_branch:
            raise ConflictError(f"The branch {name} already has all of the conversation's work")
        results = (message.result for message in history.turns if is_model_work(message.result))
        since = [result for result in results if result.started and result.started > earlier.time]
        message = commit_message(*account_of(since or [run.result()]), run.id)
        start = BranchStart(on_branch, prefix, tip, is_tip=True)
        self._repository.commit(name, start, head, message, import_finder(checkpoints, head))
        if differing := sorted(set(checkpoints.differing(head, run.head)) & set(checkpoints.paths(run.head))):
            return [f"The branch {name} differs from the files that the checks saw, in {join_names(differing, 20)}."]
        return []

    def remember(self, run: Run, work: WholeWork) -> None:
        """Records that the work up to that run has just been committed. The caller holds the workspace's lock."""
        workspace = self._workspace
        if made := self._commit_of(run.id, work.base, run.head, datetime.now(UTC)):
            record, state = workspace.record, workspace.state
            assert state
            workspace.upload(state.model_copy(update={"origin": made.origin, "head": made.head}))
            others = (past for past in record.committed if past.branch != self._name)
            workspace.record = record.write(workspace.runs.record_store, committed=(*others, made))

    def _commit_of_first_run(self) -> CommittedWork | None:
        """Returns the commit of the one-off run that the session was made from, which only that run's log knows of."""
        first, runs = self._workspace.record.first_run, self._workspace.runs
        if not (first and runs.store.length(first.id)):
            return None
        run = runs.load(first.id)
        records = (event.result if isinstance(event, events.RunFinished) else event for event in run.history)
        made = (each for each in records if isinstance(each, Result | events.Published) and not each.pull_request)
        if self._name not in (each.branch for each in made):
            return None
        return self._commit_of(first.id, first.base, first.head, run.start.time)

    def _commit_of(self, run_id: str, origin: str, head: str, time: datetime) -> CommittedWork | None:
        commit, store = (
            self._repository.newest_commit_with(self._name, run_trailer(run_id)),
            self._workspace.record.store,
        )
        if not commit:
            return None
        return CommittedWork(
            repository="", branch=self._name, commit=commit, store=store, origin=origin, head=head, time=time
        )

    @property
    def _repository(self) -> UserRepository:
        return self._workspace.runs.open_files(self._workspace.record.store, self._top, Options())[1]
