"""Runs git, on our own repositories or on the user's."""

import os
import shutil
import subprocess
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from resolve.adapters.git.ignore import CACHE_FILES, CACHE_FOLDERS
from resolve.core.errors import StorageError, UsageError
from resolve.core.text import decode_escaped
from resolve.filesystem import DISK_FULL_ERRNOS, ProgramError

_INHERITED_VARIABLES = ("GIT_CONFIG", "GIT_AUTHOR_", "GIT_COMMITTER_", "GIT_CEILING_", "GIT_EXEC_PATH")

_CONFIG = """\
[core]
repositoryformatversion = 0
compression = 1
bigFileThreshold = 16m
quotePath = false
checkStat = minimal
trustctime = false
protectNTFS = false
fsync = none
[fastimport]
unpackLimit = 0
[gc]
auto = 0
[user]
name = resolve
email = resolve@localhost
"""
# Bytes go in and out as they are, whatever the repository's own attributes say.
_ATTRIBUTES = "* -text -eol -filter -ident -working-tree-encoding !diff\n"


class GitError(ProgramError):
    """A git command failed. `stderr` is what it printed."""

    def __init__(self, command: str, stderr: bytes) -> None:
        self.stderr = decode_escaped(stderr).strip()
        # Git reports a system error only as text, which LC_ALL=C keeps untranslated.
        self.errno = next((number for number in DISK_FULL_ERRNOS if os.strerror(number) in self.stderr), None)
        super().__init__(f"git {command} failed: {self.stderr[-500:]}", "Check the disk's free space and permissions.")


@dataclass(frozen=True)
class Git:
    """A way to run git: its working folder, its environment and its `-c` settings. Call it to run a command."""

    folder: Path
    environment: Mapping[str, str]
    settings: tuple[str, ...] = ()

    @classmethod
    def private(cls, git_dir: Path) -> "Git":
        """Returns a `Git` for a repository of ours, which reads no configuration but that repository's."""
        inherited = {name: os.environ[name] for name in ("PATH", "TMPDIR", "GIT_EXEC_PATH") if name in os.environ}
        isolated = {"GIT_CONFIG_GLOBAL": os.devnull, "GIT_CONFIG_NOSYSTEM": "1", "GIT_ATTR_NOSYSTEM": "1"}
        return cls(git_dir, inherited | isolated | {"GIT_DIR": str(git_dir), "LC_ALL": "C"})

    @classmethod
    def users(cls, folder: Path) -> "Git":
        """Returns a `Git` for the user's repository, with their configuration but no hook, monitor or index refresh."""
        inherited = {
            name: value
            for name, value in os.environ.items()
            if not name.startswith("GIT_") or name.startswith(_INHERITED_VARIABLES)
        }
        no_side_effects = ("core.fsmonitor=false", f"core.hooksPath={os.devnull}")
        return cls(folder, inherited | {"GIT_OPTIONAL_LOCKS": "0", "LC_ALL": "C"}, no_side_effects)

    def using(self, **environment: str | Path) -> "Git":
        """Returns a copy with more environment variables."""
        added = {name: str(value) for name, value in environment.items()}
        return Git(self.folder, {**self.environment, **added}, self.settings)

    def on_tree(self, folder: Path, *settings: str) -> "Git":
        """Returns a copy that has `folder` as its working tree, and more settings."""
        return Git(folder, {**self.environment, "GIT_WORK_TREE": str(folder)}, self.settings + settings)

    def start(self, *arguments: str | bytes) -> "subprocess.Popen[bytes]":
        """Starts git in its own process group, so that a Ctrl-C cannot kill it before we have decided to stop."""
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
        """Returns a command's output without its final newline, or None if the command fails."""
        try:
            return os.fsdecode(self(*arguments, stdin=stdin)).removesuffix("\n")
        except GitError:
            return None


def with_identity(git: Git) -> Git:
    """Returns a `Git` that can commit, under the user's name if they have set one."""
    for person in ("AUTHOR", "COMMITTER"):
        if not git.ask("var", f"GIT_{person}_IDENT"):
            git = git.using(**{f"GIT_{person}_NAME": "resolve", f"GIT_{person}_EMAIL": "resolve@localhost"})
    return git


def check_branch_name(git: Git, name: str) -> None:
    if name.startswith("-") or name in ("HEAD", "@") or git.ask("check-ref-format", f"refs/heads/{name}") is None:
        raise UsageError(f"{name!r} is not a valid branch name", "Choose one such as fix/rounding.")


def split_nul(output: bytes) -> list[bytes]:
    """Splits the output of a `-z` listing into its items."""
    return output.split(b"\0")[:-1]


def create_repository(git_dir: Path) -> None:
    """Creates an empty repository of our own without starting git, and replaces any that is there."""
    shutil.rmtree(git_dir, ignore_errors=True)
    for name in ("objects/info", "objects/pack", "refs/heads", "info"):
        (git_dir / name).mkdir(parents=True)
    (git_dir / "HEAD").write_text("ref: refs/heads/main\n")
    (git_dir / "config").write_text(_CONFIG)
    (git_dir / "info/attributes").write_text(_ATTRIBUTES)
    (git_dir / "info/exclude").write_text("".join(f"{name}\n" for name in CACHE_FOLDERS + CACHE_FILES))
