"""Makes the repositories that an evaluation's runs work on, and puts patches on their checkpoints."""

from pathlib import Path

from resolve.adapters.git.checkpoints import GitCheckpoints
from resolve.adapters.git.command import Git, create_repository


class GitRepositories:
    """Creates repositories that have an index and no commit, since a run asks git only which files are tracked."""

    def export(self, clone: Path, commit: str, folder: Path) -> bool:
        """Writes a commit's files into `folder`. Returns False if `clone` lacks the commit."""
        tree = self.tree_of(clone, commit)
        objects = _git_in(clone).ask("rev-parse", "--git-path", "objects")
        if not (tree and objects):
            return False
        git, alternates = _new_repository(folder), folder / ".git/objects/info/alternates"
        alternates.write_bytes(bytes((clone / objects).resolve()) + b"\n")
        git("read-tree", "--reset", "-u", tree)
        alternates.unlink()
        return True

    def tree_of(self, clone: Path, commit: str) -> str | None:
        return _git_in(clone).ask("rev-parse", "--verify", "--end-of-options", f"{commit}^{{tree}}")

    def track_all(self, folder: Path) -> None:
        _new_repository(folder)("add", "--all", "--force", "--intent-to-add")

    def checkpoints(self, folder: Path) -> GitCheckpoints:
        return GitCheckpoints(folder)


def _git_in(clone: Path) -> Git:
    return Git.users(clone).using(GIT_NO_LAZY_FETCH="1", GIT_CEILING_DIRECTORIES=clone.resolve().parent)


def _new_repository(folder: Path) -> Git:
    create_repository(folder / ".git")
    return Git.private(folder / ".git").on_tree(folder)
