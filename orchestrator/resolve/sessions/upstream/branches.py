"""The upstream of a named workspace: the base branches of its repositories."""

import os
import re
import tempfile
from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path

from resolve.core.changes import FileChange
from resolve.core.errors import ConflictError, NotFoundError, UsageError
from resolve.core.globs import Glob, excluded_part
from resolve.core.options import Options
from resolve.core.ports import BranchStart, UserRepository
from resolve.core.text import fix_surrogates, join_names, without_logins
from resolve.delivery.branch import import_finder
from resolve.delivery.job import UNDO_HINT, UNDO_REMEDY, DeliveryJob
from resolve.runs.backends import Backends
from resolve.sessions.files import MERGED_SINCE_PROOF, WorkspaceFiles
from resolve.sessions.records import CommittedWork, Repository, WorkspaceState
from resolve.sessions.results import WorkspaceChanges
from resolve.sessions.upstream.base import MAX_UNDOS, STEP_MARKER, FolderPatch, Pulled, Upstream, adds_marker

_BASE_MARKER = b"<<<<<<< base branch"
_NO_CHANGES = "The workspace has no changes to accept"
_URL_WITH_LOGIN = re.compile(r"https?://[^/]*@|\w+://[^/@]*:[^/]*@")


@dataclass(frozen=True)
class _Span:
    """One repository's part of a workspace's origin and of its head, each as a checkpoint of its own."""

    origin: str
    head: str


@dataclass(frozen=True)
class _Work:
    repository: Repository
    span: _Span
    patch: bytes


class BaseBranches(Upstream):
    """Pulls commits only when asked to. With `only`, it acts on the repository of that name alone.

    An accept leaves the origin where it is, because the work reaches a base branch only when the user commits it.
    """

    has_other_writers = True

    def __init__(self, workspace: WorkspaceFiles, only: str | None = None) -> None:
        super().__init__(workspace)
        self._only = only

    @property
    def description(self) -> str:
        return f"workspace {self.workspace.record.name}"

    @property
    def selected(self) -> list[Repository]:
        """The repositories that this acts on."""
        repositories = self.workspace.record.repositories
        selected = [repository for repository in repositories if self._only in (None, repository.name)]
        if not selected:
            remedy = f"It has {join_names([repository.name for repository in repositories], 20)}."
            raise NotFoundError(f"The workspace has no repository {str(self._only)[:80]!r}", remedy)
        return selected

    def pull(self, state: WorkspaceState | None, allow_markers: bool = False) -> Pulled:
        """Merges in the base branches' new commits. A conflict is refused, unless markers are allowed.

        After new commits no run is the writer, because resuming one would take them out again.
        """
        if not state:
            return self._first_pull()
        checkpoints, record = self._checkpoints, self.workspace.record
        subfolders = [record.subfolder_of(repository) for repository in record.repositories]
        parts = {subfolder: checkpoints.part(state.origin, subfolder) for subfolder in subfolders}
        commits = dict(state.commits)
        for repository in self.selected:
            with self._fetch(repository) as (folder, commit):
                if commit != commits[repository.name]:
                    parts[record.subfolder_of(repository)], _ = checkpoints.store_commit(folder, commit)
                    commits[repository.name] = commit
        if commits == state.commits:
            return Pulled(state)
        origin = checkpoints.joined(parts)
        head, conflicts = checkpoints.merge(state.origin, origin, state.head)
        doubts = dict(state.doubts)
        if conflicts:
            if not allow_markers:
                names = join_names(conflicts, 20)
                cause = f"The base branch and the workspace both changed {names}, so nothing was updated"
                raise ConflictError(
                    cause, "Add --markers to keep both versions, and merge them in a run or in the terminal."
                )
            head = self._label_markers(head, state.head, conflicts)
            doubts[origin] = f"An update had conflicts in {join_names(conflicts)}."
        if head != state.head:
            doubts[MERGED_SINCE_PROOF] = self._moved_on_warning
        if head == origin:
            doubts = {}
        changes = {"origin": origin, "head": head, "writer": None, "commits": commits, "doubts": doubts}
        return Pulled(state.model_copy(update=changes), conflicts=tuple(conflicts))

    def pull_for_message(self, state: WorkspaceState | None) -> Pulled:
        return Pulled(state or self.workspace.require_state())

    def accept(self, state: WorkspaceState) -> WorkspaceChanges:
        """Merges the work into each repository's folder, in place of what the last accept put there."""
        earlier = self._last_accepted_spans()
        works = self._work_to_accept(state, also=earlier)
        patches = [self._folder_patch(work, earlier.get(work.repository.name)) for work in works]
        with self._merge_into_folders(patches) as job:
            files = self._changed_files(job)
            if not files and all(work.span.origin == work.span.head for work in works):
                raise ConflictError(_NO_CHANGES)
            details = {work.repository.name: f"{state.store} {work.span.origin} {work.span.head}" for work in works}
            is_repeat = not files and all(earlier.get(work.repository.name) == work.span for work in works)
            remedy = "Use --branch, or commit your edits and run `resolve workspaces update`."
            job.commit(remedy, None if is_repeat else details, keep=MAX_UNDOS)
        is_proven_tree = all(self._snapshot(work.repository) == work.span.head for work in works)
        return WorkspaceChanges(files=files, doubts=() if is_proven_tree else (self._moved_on_warning,))

    def can_undo(self) -> bool:
        """Tells whether an accept is on the user's folders. A commit to a branch is not undone."""
        return bool(self._delivery_log.deliveries) or any(map(self._unlogged_span, self.selected))

    def undo(self) -> WorkspaceChanges:
        folders = [Path(repository.place) for repository in self.selected if not repository.is_url]
        with self._open_job(folders, is_undo=True) as job:
            unlogged = []
            if job.log.deliveries:
                job.revert(job.log.deliveries[-1])
            else:
                for repository in self.selected:
                    if span := self._unlogged_span(repository):
                        self._revert_unlogged(job.plan(_require_folder(repository)), span.origin, span.head)
                        unlogged.append(repository)
                if not unlogged:
                    raise ConflictError(
                        f"The workspace {self.workspace.record.name} has no applied work to undo", UNDO_HINT
                    )
            files = self._changed_files(job)
            job.commit(UNDO_REMEDY)
            for repository in unlogged:
                self._accepted_file(repository).unlink()
        return WorkspaceChanges(files=files)

    def rebase(self, state: WorkspaceState, origin: str) -> tuple[str, list[str]]:
        """Merges the head onto `origin`, so that a rollback does not revert work that a base branch has taken in."""
        if state.origin == origin:
            return state.head, []
        return self.workspace.merge(state.origin, origin, state.head)

    def withhold(self, checkpoint: str, options: Options) -> str | None:
        """Removes what is excluded or held out, which the workspace has because it holds all that is committed."""
        if not (options.exclude or options.holdout):
            return None
        record = self.workspace.record
        globs = [Glob(pattern.rstrip("/")) for pattern in options.exclude]
        holdout = os.path.realpath(os.path.expanduser(options.holdout or os.devnull))
        places = {record.subfolder_of(repository): Path(repository.place) for repository in record.repositories}
        withheld = {
            path
            for path in self._checkpoints.paths(checkpoint)
            for subfolder, place in places.items()
            if excluded_part(globs, path.removeprefix(subfolder))
            or (path.startswith(subfolder) and (place / path.removeprefix(subfolder)).is_relative_to(holdout))
        }
        if not withheld:
            return None
        return self._checkpoints.compose(checkpoint, self._checkpoints.joined({}), withheld, {})

    def base_commit(self, state: WorkspaceState) -> str:
        return state.commits[self.workspace.record.repositories[0].name]

    def patch(self, state: WorkspaceState) -> bytes:
        """Returns the work for `git apply`. The paths of several repositories begin with their names."""
        if len(self.selected) > 1:
            return self._checkpoints.patch(state.origin, state.head)
        (repository,) = self.selected
        span = self._span_of(state, repository)
        return self._checkpoints.patch(span.origin, span.head, repository.prefix)

    def commit(self, state: WorkspaceState, branch: str, message: str) -> tuple[FileChange, ...]:
        """Commits the work to a branch in each repository, and returns the files that the commits change.

        A new branch starts at the commit that was last pulled. One that an earlier accept made gets a further commit.
        """
        earlier = {past.repository: past for past in self.committed_to(branch)}
        works = self._work_to_accept(state, also=earlier)
        plans = [(work, *self._plan_commit(state, work, branch, earlier.get(work.repository.name))) for work in works]
        files: list[FileChange] = []
        for work, start, head in plans:
            if head == start.base:
                continue
            finder, subfolder = (
                import_finder(self._checkpoints, head),
                self.workspace.record.subfolder_of(work.repository),
            )
            made = self._open_repository(work.repository).commit(branch, start, head, message, finder)
            self._remember_commit(state, work, branch, made.id)
            changed = self._checkpoints.changed_files(start.base, head)
            files += (file.model_copy(update={"path": subfolder + file.path}) for file in changed)
        if not files:
            raise ConflictError(f"The branch {branch} already has all of the workspace's work")
        return tuple(files)

    def check_accept(self, branch: str | None) -> None:
        """Raises for what would keep any work from being accepted, to the folders or to that branch."""
        extended = {past.repository for past in self.committed_to(branch)} if branch else set()
        for repository in self.selected:
            if repository.is_url:
                raise self._no_folder_error(repository)
            if branch is not None and repository.name not in extended:
                self._open_repository(repository).check_branch(branch)

    def committed_to(self, branch: str) -> list[CommittedWork]:
        """Returns what earlier accepts last put on that branch of the selected repositories, where it still exists."""
        record, by_name = self.workspace.record, {repository.name: repository for repository in self.selected}
        return [
            past
            for past in record.committed
            if (past.branch, past.store) == (branch, record.store) and past.repository in by_name
            if self._open_repository(by_name[past.repository]).tip_to_extend(branch, past.commit)
        ]

    def has_other_changes(self, state: WorkspaceState, branch: str) -> bool:
        """Tells whether the branch differs from the files that the workspace's checks saw."""
        for repository in self.selected:
            if any(past.repository == repository.name for past in self.committed_to(branch)):
                folder = _require_folder(repository)
                tip = self.workspace.runs.backends.base_branch(folder, f"refs/heads/{branch}")[1]
                if self._checkpoints.store_commit(folder, tip)[0] != self._span_of(state, repository).head:
                    return True
        return False

    def _plan_commit(
        self, state: WorkspaceState, work: _Work, branch: str, earlier: CommittedWork | None
    ) -> tuple[BranchStart, str]:
        """Returns where the commit starts, and its files. It merges with what others have committed on the branch."""
        repository, span = work.repository, work.span
        user_repository = self._open_repository(repository)
        tip = user_repository.tip_to_extend(branch, earlier.commit) if earlier else None
        if not (earlier and tip):
            user_repository.check_branch(branch)
            return BranchStart(span.origin, repository.prefix, state.commits[repository.name]), span.head
        on_branch, _ = self._checkpoints.store_commit(_require_folder(repository), tip)
        committed, _ = self.workspace.merge(earlier.origin, span.origin, earlier.head)
        head, conflicts = self.workspace.merge(committed, on_branch, span.head)
        if conflicts:
            names = join_names(conflicts, 20)
            cause = f"The branch {branch} and the workspace both changed {names}, so nothing was committed"
            raise ConflictError(cause, "Accept to a new branch, and merge the two with git.")
        return BranchStart(on_branch, repository.prefix, tip, is_tip=True), head

    def _remember_commit(self, state: WorkspaceState, work: _Work, branch: str, commit: str) -> None:
        record, name, span = self.workspace.record, work.repository.name, work.span
        made = CommittedWork(
            repository=name,
            branch=branch,
            commit=commit,
            store=state.store,
            origin=span.origin,
            head=span.head,
            time=datetime.now(UTC),
        )
        others = (past for past in record.committed if (past.repository, past.branch) != (name, branch))
        self.workspace.record = record.write(self.workspace.runs.record_store, committed=(*others, made))

    def _first_pull(self) -> Pulled:
        workspace = self.workspace
        workspace.create_store()
        parts: dict[str, str] = {}
        commits, repositories = {}, []
        for repository in workspace.record.repositories:
            with self._fetch(repository) as (folder, commit):
                if parts:
                    part, prefix = self._checkpoints.store_commit(folder, commit)
                else:
                    base, prefix = self._checkpoints.store_base(folder, (), commit)
                    part = base.checkpoint
            parts[workspace.record.subfolder_of(repository)] = part
            commits[repository.name] = commit
            repositories.append(repository.model_copy(update={"prefix": prefix}))
        origin = self._checkpoints.joined(parts)
        workspace.record = workspace.record.model_copy(update={"repositories": tuple(repositories)})
        return Pulled(WorkspaceState(store=workspace.record.store, origin=origin, head=origin, commits=commits))

    @contextmanager
    def _fetch(self, repository: Repository) -> Iterator[tuple[Path, str]]:
        """Yields a folder that has the newest commit of the repository's base branch, and that commit."""
        backends = self.workspace.runs.backends
        if repository.is_url:
            with tempfile.TemporaryDirectory(dir=self.workspace.work_folder) as clone:
                backends.clone(repository.place, repository.base, Path(clone))
                yield Path(clone), backends.base_branch(Path(clone), "HEAD")[1]
        else:
            folder = _require_folder(repository)
            yield folder, backends.base_branch(folder, repository.base)[1]

    def _label_markers(self, merged: str, head: str, conflicts: list[str]) -> str:
        """Names the two sides in the conflict markers of `merged`.

        A file that cannot hold markers stays as `head` has it, because the other side is safe in the base branch.
        """
        texts = {}
        for path in conflicts:
            text, count = re.subn(b"(?m)^" + STEP_MARKER, _BASE_MARKER, self._checkpoints.read(merged, path) or b"")
            if count:
                texts[path] = re.sub(rb"(?m)^>{7} another step", b">>>>>>> workspace", text)
        return self._checkpoints.compose(merged, head, set(conflicts) - texts.keys(), texts)

    def _work_to_accept(self, state: WorkspaceState, also: Collection[str] = ()) -> list[_Work]:
        """Returns the work of the repositories that have any, and of those named in `also`, or refuses it all."""
        works = []
        for repository in self.selected:
            span, name = self._span_of(state, repository), repository.name
            if span.origin == span.head and name not in also:
                continue
            if repository.is_url:
                raise self._no_folder_error(repository)
            patch = self._checkpoints.patch(span.origin, span.head)
            if adds_marker(patch, STEP_MARKER) or adds_marker(patch, _BASE_MARKER):
                raise ConflictError(f"{name} still holds conflict markers", "Resolve them in a run or in the terminal.")
            works.append(_Work(repository, span, patch))
        if not works:
            raise ConflictError(_NO_CHANGES)
        return works

    def _no_folder_error(self, repository: Repository) -> ConflictError:
        command = f"resolve workspaces diff {self.workspace.record.name} --only {repository.name}"
        cause = f"{repository.name} came from a URL, so it has no folder to change"
        return ConflictError(cause, f"In a clone, apply the patch that `{command}` prints.")

    def _folder_patch(self, work: _Work, earlier: _Span | None) -> FolderPatch:
        """Plans to take the `earlier` accept off first, except for what the base branch has taken in since."""
        folder = _require_folder(work.repository)
        if not earlier:
            return FolderPatch(folder, work.patch)
        rebased, _ = self.workspace.merge(earlier.origin, work.span.origin, earlier.head)
        return FolderPatch(folder, work.patch, undo_earlier=self._checkpoints.patch(rebased, work.span.origin))

    def _changed_files(self, job: DeliveryJob) -> tuple[FileChange, ...]:
        """Returns the files that the job changes, by their paths in the workspace."""
        record = self.workspace.record
        subfolders = {
            Path(os.path.realpath(repository.place)): record.subfolder_of(repository)
            for repository in record.repositories
        }
        return tuple(
            file.model_copy(update={"path": subfolders.get(folder, "") + file.path})
            for folder, files in job.summaries().items()
            for file in files
        )

    def _last_accepted_spans(self) -> dict[str, _Span]:
        """Returns, by the name of each repository that has a folder here, what was last put on that folder."""
        local = [repository for repository in self.selected if os.path.isdir(repository.place)]
        spans = {repository.name: self._last_accepted_span(repository) for repository in local}
        return {name: span for name, span in spans.items() if span}

    def _last_accepted_span(self, repository: Repository) -> _Span | None:
        for delivery in reversed(self._delivery_log.deliveries):
            if repository.name in delivery.details:
                store, origin, head = delivery.details[repository.name].split()
                has_checkpoints = store == self.workspace.record.store
                return _Span(origin, head) if has_checkpoints else None
        return self._unlogged_span(repository)

    def _unlogged_span(self, repository: Repository) -> _Span | None:
        file = self._accepted_file(repository)
        return _Span(*file.read_text().split()) if file.exists() else None

    def _accepted_file(self, repository: Repository) -> Path:
        """Returns the file in which release 0.1.0 stored the origin and the head of its last accept."""
        return self.workspace.work_folder / f"{repository.name}.accepted"

    def _span_of(self, state: WorkspaceState, repository: Repository) -> _Span:
        subfolder = self.workspace.record.subfolder_of(repository)
        return _Span(self._checkpoints.part(state.origin, subfolder), self._checkpoints.part(state.head, subfolder))

    def _snapshot(self, repository: Repository) -> str:
        return self._checkpoints.store_folder(_require_folder(repository), [self.workspace.runs.home.root]).checkpoint

    def _open_repository(self, repository: Repository) -> UserRepository:
        return self.workspace.runs.open_files(self.workspace.record.store, _require_folder(repository), Options())[1]


def describe_repositories(backends: Backends, places: Sequence[tuple[str, str | None]]) -> tuple[Repository, ...]:
    """Builds the records of a new workspace's repositories, each from a real path or a URL and perhaps a base branch.

    A repository is named after the last part of its place. A folder's default base is the branch that is checked out.
    """
    repositories: list[Repository] = []
    for place, base in places:
        if _URL_WITH_LOGIN.match(place):
            raise UsageError(
                f"{without_logins(place)} includes a login, which would be stored",
                "Leave it out, and use a git credential helper.",
            )
        if place != fix_surrogates(place):
            raise UsageError(f"The path {fix_surrogates(place)} is not UTF-8", "Rename the folder.")
        name = _unused_name(place, taken={repository.name.lower() for repository in repositories})
        branch = backends.base_branch(Path(place), base)[0] if os.path.isabs(place) else base or "HEAD"
        repositories.append(Repository(name=name, place=place, base=branch))
    return tuple(repositories)


def _unused_name(place: str, taken: Collection[str]) -> str:
    last_part = re.split("[/:]", place.rstrip("/"))[-1].removesuffix(".git")
    stem = re.sub(r"[^\w.-]", "-", last_part).strip(".-") or "repo"
    candidates = (stem, *(f"{stem}-{number}" for number in range(2, len(taken) + 2)))
    return next(name for name in candidates if name.lower() not in taken)


def _require_folder(repository: Repository) -> Path:
    if not os.path.isdir(repository.place):
        remedy = "`resolve workspaces diff` still prints the work as a patch."
        raise UsageError(f"The folder {repository.place} does not exist", remedy)
    return Path(repository.place)
