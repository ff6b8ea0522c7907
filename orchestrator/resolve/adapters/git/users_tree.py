"""The one way to write to the user's tree or repository."""

import tempfile
from pathlib import Path

from resolve.adapters.git.branch import BranchWriter
from resolve.adapters.git.checkpoints import GitCheckpoints, create_repository
from resolve.adapters.git.command import Git, GitError
from resolve.core.errors import DeliveryError, UsageError
from resolve.core.events import Prepared


class UsersRepository:
    def __init__(self, folder: Path, checkpoints: GitCheckpoints) -> None:
        self.folder, self._checkpoints, self._git = folder, checkpoints, Git.users(folder)

    def apply(self, patch: bytes, prefix: str) -> None:
        """Goes through an empty repository of ours, so that no filter or line-end rule alters a byte."""
        with tempfile.TemporaryDirectory() as scratch:
            create_repository(Path(scratch, "git"))
            careful = ("core.protectNTFS=true", "core.protectHFS=true")
            git = Git.private(Path(scratch, "git")).on_tree(self._top(prefix), *careful)
            try:
                git("apply", "--whitespace=nowarn", stdin=patch)
            except GitError as error:
                raise DeliveryError(
                    f"The patch conflicts with your files, so none was changed: {error.said.replace('error: ', '')}",
                    "Merge it by hand from `resolve runs diff`.",
                ) from error

    def check_branch(self, name: str) -> None:
        if self._git.ask("rev-parse", "--git-dir") is None:
            raise UsageError(f"--branch needs a git repository, and {self.folder} is in none", "Use --apply.")
        if name.startswith("-") or name == "HEAD" or self._git.ask("check-ref-format", f"refs/heads/{name}") is None:
            raise UsageError(f"{name!r} is not a valid branch name", "Choose one such as fix/rounding.")
        if self._git.ask("rev-parse", "--verify", f"refs/heads/{name}"):
            raise UsageError(f"The branch {name} already exists", "Choose another name.")

    def head(self) -> str | None:
        return self._git.ask("rev-parse", "--verify", "HEAD^{commit}")

    def commit(self, branch: str, start: Prepared, checkpoint: str, message: str) -> None:
        writer = BranchWriter(self._top(start.prefix), start.prefix, start.commit, self._checkpoints)
        writer.write(branch, start.base, checkpoint, message)

    def _top(self, prefix: str) -> Path:
        return self.folder.parents[prefix.count("/") - 1] if prefix else self.folder
