"""The user's repository: its HEAD, its project and its branches."""

from pathlib import Path

from resolve.adapters.git.branch import BranchWriter
from resolve.adapters.git.checkpoints import GitCheckpoints
from resolve.adapters.git.command import Git, GitError
from resolve.adapters.git.project import project_in
from resolve.adapters.git.source import is_ignored, top_of
from resolve.core.delivery import FindImports, UncommittedWork
from resolve.core.errors import DeliveryError, UsageError
from resolve.core.events import Prepared
from resolve.core.learning import ProjectIdentity


class GitUserRepository:
    def __init__(self, folder: Path, checkpoints: GitCheckpoints) -> None:
        self.folder, self._checkpoints, self._git = folder, checkpoints, Git.users(folder.resolve())

    def check_branch(self, name: str) -> None:
        prefix = self._git.ask("rev-parse", "--show-prefix")
        if prefix is None or (prefix and is_ignored(self._git)):
            raise UsageError(f"--branch needs a git repository, and none holds {self.folder}", "Use --apply.")
        ref = f"refs/heads/{name}"
        if name.startswith("-") or name in ("HEAD", "@") or self._git.ask("check-ref-format", ref) is None:
            raise UsageError(f"{name!r} is not a valid branch name", "Choose one such as fix/rounding.")
        for other in self._branches():
            if other == name:
                raise UsageError(f"The branch {name} already exists", "Choose another name.")
            if other.startswith(f"{name}/") or name.startswith(f"{other}/"):
                raise UsageError(f"Git cannot have a branch {name} beside {other}", "Choose another name.")

    def head(self) -> str | None:
        return self._git.ask("rev-parse", "--verify", "HEAD^{commit}")

    def project(self) -> ProjectIdentity:
        return project_in(self.folder)

    def commit(
        self, branch: str, start: Prepared, checkpoint: str, message: str, find_imports: FindImports
    ) -> UncommittedWork:
        try:
            writer = BranchWriter(top_of(self._git.folder, start.prefix), start.prefix, start.commit, self._checkpoints)
            return writer.write(branch, start.base, checkpoint, message, find_imports)
        except GitError as error:
            raise DeliveryError(f"Cannot make the branch {branch}: {error.said}", "Apply the patch instead.") from error

    def _branches(self) -> list[str]:
        """Also those that are checked out and have no commit yet: making one would move a HEAD."""
        made = self._git.ask("for-each-ref", "--format=branch %(refname)", "refs/heads")
        lines = f"{made}\n{self._git.ask('worktree', 'list', '--porcelain')}".split("\n")
        return [line.removeprefix("branch refs/heads/") for line in lines if line.startswith("branch ")]
