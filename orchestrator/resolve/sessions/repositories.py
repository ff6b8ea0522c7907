"""The repositories of a named workspace: their commits come in, and the work goes out."""

import os
import re
import tempfile
from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from resolve.core import events
from resolve.core.changes import FileChange
from resolve.core.errors import ConflictError, NotFoundError, UsageError
from resolve.core.options import Options
from resolve.core.ports import UserRepository
from resolve.core.text import fix_surrogates, join_names, without_logins
from resolve.delivery.branch import commit_to_branch
from resolve.delivery.job import UNDO_REMEDY, DeliveryJob
from resolve.sessions.accepting import MAX_UNDOS, accepts_of, job_for, updates_between
from resolve.sessions.answers import Changes, Updated
from resolve.sessions.records import Repository, State
from resolve.sessions.workspace import MERGED_SINCE_PROOF, STEPS_MARKER, LastingWorkspace

_BASE_MARKER = b"<<<<<<< base branch"
_NO_CHANGES = "The workspace has no changes to accept"


@dataclass(frozen=True)
class Upstream:
    """`base_branch` gives a folder's branch, by default the one that is checked out, and its commit."""

    base_branch: Callable[[Path, str | None], tuple[str, str]]
    clone: Callable[[str, str | None, Path], None]

    def repositories(self, wanted: Sequence[tuple[str, str | None]]) -> tuple[Repository, ...]:
        """Each is a real path or a URL, and perhaps a base branch. They are named after their last parts."""
        found: dict[str, Repository] = {}
        for place, base in wanted:
            if re.match(r"https?://[^/]*@|\w+://[^/@]*:[^/]*@", place):
                raise UsageError(f"{without_logins(place)} holds a login, which would be stored", "Let git supply it.")
            if place != fix_surrogates(place):
                raise UsageError(f"The path {fix_surrogates(place)} is not UTF-8", "Rename the folder.")
            stem = re.sub(r"[^\w.-]", "-", re.split("[/:]", place.rstrip("/"))[-1].removesuffix(".git")).strip(".-")
            names = (stem or "repo", *(f"{stem or 'repo'}-{number}" for number in range(2, len(wanted) + 1)))
            name = next(each for each in names if each.lower() not in map(str.lower, found))
            branch = self.base_branch(Path(place), base)[0] if place.startswith("/") else base or "HEAD"
            found[name] = Repository(name=name, place=place, base=branch)
        return tuple(found.values())

    @contextmanager
    def checkout(self, repository: Repository, scratch: Path) -> Iterator[tuple[Path, str]]:
        """A folder that has the newest commit of its base branch, and that commit."""
        if not repository.is_url:
            yield (folder := _folder(repository)), self.base_branch(folder, repository.base)[1]
            return
        with tempfile.TemporaryDirectory(dir=scratch) as made:
            self.clone(repository.place, repository.base, Path(made))
            yield Path(made), self.base_branch(Path(made), "HEAD")[1]


@dataclass(frozen=True)
class Repositories:
    """Those of a workspace, or `only` the one of that name."""

    workspace: LastingWorkspace
    only: str | None = None

    @property
    def chosen(self) -> list[Repository]:
        every = self.workspace.record.repositories
        if not (chosen := [each for each in every if self.only in (None, each.name)]):
            remedy = f"It has {join_names([each.name for each in every], 20)}."
            raise NotFoundError(f"The workspace has no repository {str(self.only)[:80]!r}", remedy)
        return chosen

    def begin(self, upstream: Upstream) -> Updated:
        workspace, parts, commits, found = self.workspace, dict[str, str](), {}, []
        workspace.renew_store()
        for each in workspace.record.repositories:
            with upstream.checkout(each, self._scratch) as (folder, commit):
                if parts:
                    part, prefix = workspace.checkpoints.take_commit(folder, commit)
                else:
                    base, prefix = workspace.checkpoints.take_base(folder, (), commit)
                    part = base.checkpoint
            parts[workspace.record.folder_for(each)], commits[each.name] = part, commit
            found.append(each.model_copy(update={"prefix": prefix}))
        origin = workspace.checkpoints.joined(parts)
        workspace.record = workspace.record.model_copy(update={"repositories": tuple(found)})
        workspace.keep(State(store=workspace.record.store, origin=origin, head=origin, commits=commits))
        return Updated(moved=commits)

    def update(self, state: State, upstream: Upstream, markers: bool) -> Updated:
        """No run is the writer afterwards: resuming one would take the new commits out again."""
        checkpoints, record, moved = self.workspace.checkpoints, self.workspace.record, {}
        parts = {top: checkpoints.part(state.origin, top) for top in map(record.folder_for, record.repositories)}
        for each in self.chosen:
            with upstream.checkout(each, self._scratch) as (folder, commit):
                if commit != state.commits[each.name]:
                    parts[record.folder_for(each)] = checkpoints.take_commit(folder, commit)[0]
                    moved[each.name] = commit
        if not moved:
            return Updated(moved={})
        origin = checkpoints.joined(parts)
        head, conflicts = checkpoints.merge(state.origin, origin, state.head)
        doubts = dict(state.doubts)
        if conflicts:
            if not markers:
                names = join_names(conflicts, 20)
                cause = f"The base branch and the workspace both changed {names}, so nothing was updated"
                raise ConflictError(cause, "--markers keeps both sides, for a run or `shell` to settle.")
            head = self._marked(head, state.head, conflicts)
            doubts[origin] = f"An update met conflicts in {join_names(conflicts)}."
        if head != state.head:
            doubts[MERGED_SINCE_PROOF] = self.workspace.moved_on_warning
        changes = {"origin": origin, "head": head, "writer": None, "commits": state.commits | moved}
        self.workspace.keep(state.model_copy(update=changes | {"doubts": doubts if head != origin else {}}))
        return Updated(moved=moved, conflicts=tuple(conflicts))

    def patch(self, state: State) -> bytes:
        """For one repository, its own paths; for several, those of the folder that holds them side by side."""
        if len(chosen := self.chosen) > 1:
            return self.workspace.checkpoints.patch(state.origin, state.head)
        return self.workspace.checkpoints.patch(*self._ends(state, chosen[0]), chosen[0].prefix)

    def put_on_files(self, state: State) -> Changes:
        """Merges with each folder as it is, less what was put there last time. Gives the files that changed."""
        workspace = self.workspace
        earlier = {each.name: ends for each in self.chosen if os.path.isdir(each.place) and (ends := self._last(each))}
        changed = self._deliverable(state, earlier)
        with job_for(workspace, [_folder(each) for each, _, _ in changed]) as job:
            for repository, origin, head in changed:
                self._merge_into(job, repository, earlier.get(repository.name), origin, head)
            if not (files := self._summary(job)) and all(origin == head for _, origin, head in changed):
                raise ConflictError(_NO_CHANGES)
            details = {repository.name: f"{state.store} {origin} {head}" for repository, origin, head in changed}
            is_repeat = not files and all(earlier.get(repository.name) == ends for repository, *ends in changed)
            remedy = "Use --branch, or commit yours and `update` the workspace."
            job.commit(remedy, None if is_repeat else details, keep=MAX_UNDOS)
        is_proven_tree = all(self._snapshot(repository) == head for repository, _, head in changed)
        return Changes(files=files, doubts=() if is_proven_tree else (workspace.moved_on_warning,))

    def undo(self) -> Changes:
        """Takes the last accept off every folder that it changed."""
        workspace, name = self.workspace, self.workspace.record.name
        folders = [Path(repository.place) for repository in self.chosen if not repository.is_url]
        with job_for(workspace, folders, is_undo=True) as job:
            notes = [] if job.log.deliveries else [each for each in self.chosen if self._note_of(each).exists()]
            if job.log.deliveries:
                job.revert(job.log.deliveries[-1])
            elif not notes:
                raise ConflictError(f"The workspace {name} has no accept to undo")
            for repository in notes:
                plan = job.plan(_folder(repository))
                plan.revert(updates_between(self.workspace, plan, *self._note_of(repository).read_text().split()))
            files = self._summary(job)
            job.commit(UNDO_REMEDY)
            for repository in notes:
                self._note_of(repository).unlink()
        return Changes(files=files)

    def commit(self, state: State, branch: str, message: str) -> None:
        """On the commit that the workspace last took in."""
        changed = self._deliverable(state)
        for each, _, _ in changed:
            self._tree(each).check_branch(branch)
        for each, origin, head in changed:
            start = events.Prepared(
                base=origin, prefix=each.prefix, commit=state.commits[each.name], image="", left_out=()
            )
            commit_to_branch(self._tree(each), self.workspace.checkpoints, branch, start, head, message)

    def _merge_into(
        self, job: DeliveryJob, repository: Repository, earlier: list[str] | None, origin: str, head: str
    ) -> None:
        """The work of the `earlier` accept comes off first, except what the base branch has taken in since."""
        plan, made = job.plan(_folder(repository)), []
        if earlier:
            on_new_base, _ = self.workspace.merged(earlier[0], origin, earlier[1])
            made += plan.apply(updates_between(self.workspace, plan, on_new_base, origin), skip_conflicts=True)
        made += plan.apply(updates_between(self.workspace, plan, origin, head))
        written = plan.changed_paths()
        job.record(plan.folder, [update for update in made if update.paths & written])

    def _summary(self, job: DeliveryJob) -> tuple[FileChange, ...]:
        """With the paths that the files have in the workspace."""
        record = self.workspace.record
        tops = {Path(os.path.realpath(each.place)): record.folder_for(each) for each in record.repositories}
        return tuple(
            file.model_copy(update={"path": tops.get(folder, "") + file.path})
            for folder, files in job.summaries().items()
            for file in files
        )

    def _snapshot(self, repository: Repository) -> str:
        return self.workspace.checkpoints.take_folder(_folder(repository), [self.workspace.runs.home.root]).checkpoint

    def _last(self, repository: Repository) -> list[str] | None:
        """The origin and the head that were last put on its folder, if the workspace still has those checkpoints."""
        for delivery in reversed(accepts_of(self.workspace).deliveries):
            if repository.name in delivery.details:
                store, *ends = delivery.details[repository.name].split()
                return ends if store == self.workspace.record.store else None
        return self._note_of(repository).read_text().split() if self._note_of(repository).exists() else None

    def _note_of(self, repository: Repository) -> Path:
        """The file in which release 0.1.0 stored that origin and head."""
        return self._scratch / f"{repository.name}.accepted"

    def _deliverable(self, state: State, also: Collection[str] = ()) -> list[tuple[Repository, str, str]]:
        ends = ((each, *self._ends(state, each)) for each in self.chosen)
        if not (
            changed := [(each, origin, head) for each, origin, head in ends if origin != head or each.name in also]
        ):
            raise ConflictError(_NO_CHANGES)
        for each, origin, head in changed:
            if each.is_url:
                remedy = f"In a clone, apply `resolve workspaces diff {self.workspace.record.name} --only {each.name}`."
                raise ConflictError(f"{each.name} came from a URL, so it has no folder to change", remedy)
            patch = self.workspace.checkpoints.patch(origin, head)
            if STEPS_MARKER in patch or b"\n+" + _BASE_MARKER in patch:
                raise ConflictError(f"{each.name} still holds conflict markers", "Settle them in a run or `shell`.")
        return changed

    def _marked(self, merged: str, own: str, conflicts: list[str]) -> str:
        """What cannot hold markers stays as the workspace has it: the other side is safe in the base branch."""
        checkpoints, texts = self.workspace.checkpoints, {}
        for path in conflicts:
            text, count = re.subn(rb"(?m)^<{7} one step", _BASE_MARKER, checkpoints.read(merged, path) or b"")
            if count:
                texts[path] = re.sub(rb"(?m)^>{7} another step", b">>>>>>> workspace", text)
        return checkpoints.compose(merged, own, set(conflicts) - texts.keys(), texts)

    def _ends(self, state: State, repository: Repository) -> tuple[str, str]:
        top, part = self.workspace.record.folder_for(repository), self.workspace.checkpoints.part
        return part(state.origin, top), part(state.head, top)

    def _tree(self, repository: Repository) -> UserRepository:
        return self.workspace.runs.open_files(self.workspace.record.store, _folder(repository), Options())[1]

    @property
    def _scratch(self) -> Path:
        return self.workspace.runs.home.work(self.workspace.record.store)


def _folder(repository: Repository) -> Path:
    if not os.path.isdir(repository.place):
        raise UsageError(
            f"The folder {repository.place} is not here", "`resolve workspaces diff` still gives the work."
        )
    return Path(repository.place)
