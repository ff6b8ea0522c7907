"""Runs git, on our own repositories or on the user's."""

import os
import subprocess
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from resolve.core.errors import StorageError
from resolve.core.text import decode_escaped

_USERS_OWN = ("GIT_CONFIG", "GIT_AUTHOR_", "GIT_COMMITTER_", "GIT_CEILING_", "GIT_EXEC_PATH")


class GitError(StorageError):
    def __init__(self, command: str, stderr: bytes) -> None:
        self.said = decode_escaped(stderr).strip()
        super().__init__(f"git {command} failed: {self.said[-500:]}", "Check the disk's free space and permissions.")


@dataclass(frozen=True)
class Git:
    folder: Path
    environment: Mapping[str, str]
    settings: tuple[str, ...] = ()

    @classmethod
    def private(cls, git_dir: Path) -> "Git":
        """For a repository of ours: no configuration but its own."""
        kept = {name: os.environ[name] for name in ("PATH", "TMPDIR", "GIT_EXEC_PATH") if name in os.environ}
        isolated = {"GIT_CONFIG_GLOBAL": os.devnull, "GIT_CONFIG_NOSYSTEM": "1", "GIT_ATTR_NOSYSTEM": "1"}
        return cls(git_dir, kept | isolated | {"GIT_DIR": str(git_dir), "LC_ALL": "C"})

    @classmethod
    def users(cls, folder: Path) -> "Git":
        """For the user's repository: their configuration, but no hook, no monitor and no refreshed index."""
        kept = {k: v for k, v in os.environ.items() if not k.startswith("GIT_") or k.startswith(_USERS_OWN)}
        quiet = ("core.fsmonitor=false", f"core.hooksPath={os.devnull}")
        return cls(folder, kept | {"GIT_OPTIONAL_LOCKS": "0", "LC_ALL": "C"}, quiet)

    def using(self, **environment: str | Path) -> "Git":
        more = {name: str(value) for name, value in environment.items()}
        return Git(self.folder, {**self.environment, **more}, self.settings)

    def on_tree(self, folder: Path, *settings: str) -> "Git":
        return Git(folder, {**self.environment, "GIT_WORK_TREE": str(folder)}, self.settings + settings)

    def start(self, *arguments: str | bytes) -> "subprocess.Popen[bytes]":
        """Its own process group keeps a Ctrl-C from cutting it short before we have decided to stop."""
        settings = [part for setting in self.settings for part in ("-c", setting)]
        pipe = subprocess.PIPE
        try:
            return subprocess.Popen(
                ["git", *settings, *arguments],
                cwd=self.folder,
                env=self.environment,
                stdin=pipe,
                stdout=pipe,
                stderr=pipe,
                process_group=0,
            )
        except FileNotFoundError as error:
            if error.filename == "git":
                raise StorageError("git is not installed", "Install git and put it on PATH.") from error
            raise StorageError(f"{self.folder} is gone", "Start the run again.") from error

    def __call__(self, *arguments: str | bytes, stdin: bytes = b"") -> bytes:
        process = self.start(*arguments)
        stdout, stderr = process.communicate(stdin)
        if process.returncode:
            raise GitError(str(arguments[0]), stderr)
        return stdout

    def ask(self, *arguments: str | bytes, stdin: bytes = b"") -> str | None:
        """A one-line answer, or None where git says no."""
        try:
            return os.fsdecode(self(*arguments, stdin=stdin)).removesuffix("\n")
        except GitError:
            return None


def fields(output: bytes) -> list[bytes]:
    """The items of a `-z` listing."""
    return output.split(b"\0")[:-1]
