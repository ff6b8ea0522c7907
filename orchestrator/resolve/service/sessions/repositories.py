"""The repositories of a named workspace: their commits come in, and the work goes out."""

import os
import re
import tempfile
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path

from resolve.core import events
from resolve.core.changes import FileChange
from resolve.core.errors import ConflictError, NotFoundError, UsageError
from resolve.core.options import Options
from resolve.core.ports import UsersTree
from resolve.core.text import listed, well_formed, without_logins
from resolve.service.sessions.answers import Updated
from resolve.service.sessions.records import Repository, State
from resolve.service.sessions.workspace import STEPS_MARKER, LastingWorkspace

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
            if place != well_formed(place):
                raise UsageError(f"The path {well_formed(place)} is not UTF-8", "Rename the folder.")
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
            remedy = f"It has {listed([each.name for each in every], 20)}."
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
                cause = (
                    f"The base branch and the workspace both changed {listed(conflicts, 20)}, so nothing was updated"
                )
                raise ConflictError(cause, "--markers keeps both sides, for a run or `shell` to settle.")
            head = self._marked(head, state.head, conflicts)
            doubts[origin] = f"An update met conflicts in {listed(conflicts)}."
        changes = {"origin": origin, "head": head, "writer": None, "commits": state.commits | moved}
        self.workspace.keep(state.model_copy(update=changes | {"doubts": doubts if head != origin else {}}))
        return Updated(moved=moved, conflicts=tuple(conflicts))

    def patch(self, state: State) -> bytes:
        """For one repository, its own paths; for several, those of the folder that holds them side by side."""
        if len(chosen := self.chosen) > 1:
            return self.workspace.checkpoints.patch(state.origin, state.head)
        return self.workspace.checkpoints.patch(*self._ends(state, chosen[0]), chosen[0].prefix)

    def put_on_files(self, state: State) -> list[FileChange]:
        """Merges with each folder as it is, less what was put there last time. Gives the files that changed."""
        checkpoints, record, patches, files = self.workspace.checkpoints, self.workspace.record, [], list[FileChange]()
        earlier = [each for each in self.chosen if self._note_of(each).exists() and os.path.isdir(each.place)]
        for each, origin, head in (changed := self._deliverable(state, earlier)):
            before = checkpoints.take_folder(_folder(each), [self.workspace.runs.home.root]).checkpoint
            own = self._less_earlier(each, origin, before) if each in earlier else before
            after, conflicts = checkpoints.merge(origin, own, head)
            if conflicts:
                cause = f"{each.place} and the workspace both changed {listed(conflicts)}, so no file was changed"
                raise ConflictError(cause, "Use --branch, or commit yours and `update` the workspace.")
            patches.append((self._tree(each), checkpoints.patch(before, after)))
            top, found = record.folder_for(each), checkpoints.changed_files(before, after)
            files += (file.model_copy(update={"path": top + file.path}) for file in found)
        if not files and all(origin == head for _, origin, head in changed):
            raise ConflictError(_NO_CHANGES)
        _apply_all(patches)
        for each, origin, head in changed:
            (draft := self._note_of(each).with_suffix(".draft")).write_text(f"{origin} {head}")
            draft.replace(self._note_of(each))
        return files

    def commit(self, state: State, branch: str, message: str) -> None:
        """On the commit that the workspace last took in."""
        changed = self._deliverable(state)
        for each, _, _ in changed:
            self._tree(each).check_branch(branch)
        for each, origin, head in changed:
            start = events.Prepared(
                base=origin, prefix=each.prefix, commit=state.commits[each.name], image="", left_out=()
            )
            self._tree(each).commit(branch, start, head, message)

    def _less_earlier(self, repository: Repository, origin: str, users: str) -> str:
        """Work that the base has taken in since is no longer the workspace's to take off."""
        old_origin, old_head = self._note_of(repository).read_text().split()
        earlier, _ = self.workspace.merged(old_origin, origin, old_head)
        return self.workspace.merged(earlier, users, origin)[0]

    def _note_of(self, repository: Repository) -> Path:
        """The origin and head that were last put on its folder. It lies with them, and goes when they do."""
        return self._scratch / f"{repository.name}.accepted"

    def _deliverable(self, state: State, also: Sequence[Repository] = ()) -> list[tuple[Repository, str, str]]:
        ends = ((each, *self._ends(state, each)) for each in self.chosen)
        if not (changed := [(each, origin, head) for each, origin, head in ends if origin != head or each in also]):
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

    def _tree(self, repository: Repository) -> UsersTree:
        return self.workspace.open_files(self.workspace.record.store, _folder(repository), Options())[1]

    @property
    def _scratch(self) -> Path:
        return self.workspace.runs.home.work(self.workspace.record.store)


def _apply_all(patches: Sequence[tuple[UsersTree, bytes]]) -> None:
    """If one cannot be written, those before it are restored."""
    with ExitStack() as restoring:
        for tree, patch in patches:
            tree.apply(patch, "")
            restoring.callback(tree.apply, b"", "", taking_off=patch)
        restoring.pop_all()


def _folder(repository: Repository) -> Path:
    if not os.path.isdir(repository.place):
        raise UsageError(
            f"The folder {repository.place} is not here", "`resolve workspaces diff` still gives the work."
        )
    return Path(repository.place)
