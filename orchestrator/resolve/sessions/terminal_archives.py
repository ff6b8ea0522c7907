"""Carries what no checkpoint holds from one terminal of a workspace to the next: `.git`, and ignored files.

Each is a tar archive that a terminal's sandbox packs and the next one unpacks. The host stores the bytes and never
looks inside, and no model's sandbox gets them.
"""

import asyncio
import shlex
from collections.abc import Sequence
from dataclasses import dataclass

from resolve.core.changes import LeftOut
from resolve.core.command_output import Output
from resolve.core.errors import SandboxError, SandboxLostError
from resolve.core.ports import Checkpoints, Progress, SandboxCopy, Shell
from resolve.core.record import Record
from resolve.core.sizes import format_size
from resolve.core.text import decode_escaped, encode_escaped, join_names
from resolve.runs.store import Runs

MAX_ARCHIVE_BYTES = 512 << 20
_GIT, _IGNORED = "terminal-git", "terminal-ignored"
_SET_ASIDE = ".git/set-aside"
_TIMEOUT_SECONDS = 600
_MAX_FINAL_TRIES = 3

# `git status` rewrites the index file, so its entries are compared and not its bytes.
_FINGERPRINT = """[ -d .git ] || exit
{
    git ls-files --stage
    find .git -path .git/objects -prune -o -type f ! -name index ! -name '*.lock' -print -exec cat {} +
} 2>/dev/null | (cd / && git hash-object --stdin)"""

_FIND_NESTED = "find . -path ./.git -prune -o -name .git -prune -print0 2>/dev/null"

_REPLACE_GIT = "find .git -mindepth 1 -maxdepth 1 ! -name objects -exec rm -rf {} + && tar -xf - -C .git"

# Without this, other work would show as uncommitted changes, which stop `git stash pop` and `git switch`.
_COMMIT_FILES = """for operation in MERGE_HEAD CHERRY_PICK_HEAD REVERT_HEAD rebase-merge rebase-apply; do
    [ ! -e .git/$operation ] || exit
done
commit() {
    [ "$1" = "$(git rev-parse -q --verify 'HEAD^{tree}')" ] && return
    parent=$(git rev-parse -q --verify HEAD)
    git update-ref -m "$2" HEAD "$(git -c user.name=resolve -c user.email=resolve@localhost \\
        commit-tree --no-gpg-sign ${parent:+-p $parent} -m "$2" "$1")"
}
staged=$(git write-tree) && commit "$staged" "Keep what was staged in the last terminal"
commit "$base" "Take in the workspace's files" && git read-tree --reset "$base"
"""


class _Header(Record):
    """The first line of a stored archive.

    An archive of `.git` lacks the objects of the checkpoint `base`, and was packed when the files were at `checkpoint`.
    An archive of ignored files holds `paths`.
    """

    base: str = ""
    checkpoint: str = ""
    paths: tuple[str, ...] = ()


class _NotPackedError(Exception):
    def __init__(self, is_too_large: bool) -> None:
        self.is_too_large = is_too_large


@dataclass
class TerminalArchives:
    """Restores and saves the archives for one terminal.

    Its `copy` of the files began at `base`, which is a checkpoint both of its run and of the workspace's `store`.
    `shell` is the first sandbox of that copy, because a replacement would have a new `.git`.
    """

    runs: Runs
    store: str
    base: str
    checkpoints: Checkpoints
    copy: SandboxCopy
    shell: Shell
    progress: Progress
    _base_packs: Sequence[str] = ()
    _fingerprint: bytes = b""
    _saved_at: str | None = None  # The checkpoint in the header of the stored `.git`, if there is one.
    _git_failure: LeftOut | None = None
    _had_ignored_files: bool = False

    async def restore(self) -> None:
        """Unpacks what the last terminal left. A failure stops the terminal, which would otherwise save over it."""
        self._base_packs = (await self._run("cd .git/objects/pack && ls")).text().split()
        has_git = (await self._run("command -v git")).exit_code == 0
        stored = await self._load(_GIT) if has_git else None
        if stored:
            await self._restore_git(*stored)
        self._fingerprint = await self._read_fingerprint()
        if stored := await self._load(_IGNORED):
            await self._restore_ignored(*stored)

    async def save_git(self, checkpoint: str, is_final: bool = False) -> None:
        """Stores `.git` if it has changed. A failure is reported at once, while the person can still act on it."""
        try:
            fingerprint = await self._read_fingerprint()
            has_stale_header = is_final and self._saved_at not in (None, checkpoint)
            if not fingerprint or (fingerprint == self._fingerprint and not has_stale_header):
                return
            excludes = [f"--exclude={pattern}" for pattern in ("*.lock", *self._base_packs)]
            archive = await self._pack([*excludes, "-C", ".git", "."], _MAX_FINAL_TRIES if is_final else 1)
        except SandboxLostError:
            return  # The terminal ends with its sandbox, and the last archive stays.
        except _NotPackedError as error:
            if error.is_too_large and not self._git_failure:
                self.progress(f".git has grown by over {format_size(MAX_ARCHIVE_BYTES)}. Shrink it to have it kept.")
            self._git_failure = LeftOut(path=".git/", why="too large" if error.is_too_large else "unreadable")
            return
        await self._store(_GIT, _Header(base=self.base, checkpoint=checkpoint), archive)
        self._fingerprint, self._saved_at, self._git_failure = fingerprint, checkpoint, None

    async def save_ignored(self, left_out: Sequence[LeftOut]) -> tuple[LeftOut, ...]:
        """Stores the ignored files among `left_out`, and nested repositories' `.git`. Returns all that is not kept."""
        nested = []
        failures = (self._git_failure,) if self._git_failure else ()
        try:
            nested = await self._nested_repositories(left_out)
            paths = (*(entry.path for entry in left_out if entry.why == "ignored"), *nested)
            if paths or self._had_ignored_files:
                archive = await self._pack(_tar_names(paths), _MAX_FINAL_TRIES) if paths else b""
                await self._store(_IGNORED, _Header(paths=paths), archive)
        except (SandboxLostError, _NotPackedError):
            return (*left_out, *(LeftOut(path=path, why="ignored") for path in nested), *failures)
        return (*(entry for entry in left_out if entry.why != "ignored"), *failures)

    async def _restore_git(self, header: _Header, archive: bytes) -> None:
        if header.base != self.base:
            checkpoints = await asyncio.to_thread(self.runs.checkpoints, self.store)
            pack = await asyncio.to_thread(checkpoints.pack_as_base, header.base, less=[self.base])
            await self._unpack("git index-pack --stdin", pack.partition(b"\n")[2])
        await self._unpack(_REPLACE_GIT, archive)
        if header.checkpoint != self.base:
            await self._run(f"base={self.base}\n{_COMMIT_FILES}")
        await self._run("git update-index -q --refresh")
        self._saved_at = header.checkpoint

    async def _restore_ignored(self, header: _Header, archive: bytes) -> None:
        self._had_ignored_files = bool(header.paths)
        if not header.paths:
            return
        files = set(await asyncio.to_thread(self.checkpoints.paths, self.base))
        if replaced := [path for path in header.paths if path.rstrip("/") in files]:
            extract = f"tar -xf - -C {_SET_ASIDE} {_shell_words(replaced)}"
            await self._unpack(f"mkdir -p {_SET_ASIDE} && {extract}", archive)
        if wanted := [path for path in header.paths if path not in replaced]:
            await self._unpack(f"tar -xf - {_shell_words(wanted)}", archive)
        # A model can edit `.gitignore`. It must not thereby bring a person's private file into its next run.
        snapshot = await self.copy.checkpoint()
        if exposed := await asyncio.to_thread(self.checkpoints.differing, self.base, snapshot.checkpoint):
            move = f'mkdir -p "{_SET_ASIDE}/${{file%/*}}" && mv "$file" "{_SET_ASIDE}/$file"'
            await self._unpack(f"for file in {_shell_words(exposed)}; do {move} || exit; done", b"")
        if moved := [*replaced, *exposed]:
            self.progress(f"No longer ignored, so your copies are now in {_SET_ASIDE}: {join_names(moved, 20)}.")

    async def _nested_repositories(self, left_out: Sequence[LeftOut]) -> list[str]:
        """Finds the `.git` of each repository below the top, outside the folders that are left out whole."""
        output = await self.shell.run(_FIND_NESTED, _TIMEOUT_SECONDS, keep=MAX_ARCHIVE_BYTES, quick=True)
        folders = tuple(entry.path for entry in left_out if entry.path.endswith("/"))
        found = (decode_escaped(name).removeprefix("./") for name in output.data.split(b"\0")[:-1])
        return [path for path in found if not path.startswith(folders)]

    async def _read_fingerprint(self) -> bytes:
        """Returns a digest of `.git`. It is empty if the image has no git, or the person has removed `.git`."""
        output = await self._run(_FINGERPRINT)
        return output.data if output.exit_code == 0 else b""

    async def _pack(self, arguments: Sequence[str], tries: int) -> bytes:
        """Returns a tar archive. It may take several `tries`, because tar fails if a file changes while it is read."""
        script = shlex.join(["tar", "-cf", "-", *arguments]) + " 2>/dev/null"
        for _ in range(tries):
            output = await self.shell.run(script, _TIMEOUT_SECONDS, keep=MAX_ARCHIVE_BYTES, quick=True)
            if output.skipped:
                raise _NotPackedError(is_too_large=True)
            if output.exit_code == 0:
                return output.data
        raise _NotPackedError(is_too_large=False)

    async def _unpack(self, script: str, data: bytes) -> None:
        output = await self._run(script, data)
        if output.exit_code != 0:
            cause = f"Cannot bring back what the last terminal saved: {output.text(300).strip()}"
            raise SandboxError(cause, "It is still stored. Check the disk, and that the image has tar.")

    async def _run(self, script: str, stdin: bytes = b"") -> Output:
        return await self.shell.run(script, _TIMEOUT_SECONDS, stdin=stdin, quick=True)

    async def _load(self, name: str) -> tuple[_Header, bytes] | None:
        data = await asyncio.to_thread(self.runs.attachment, self.store, name)
        if not data:
            return None
        header, _, archive = data.partition(b"\n")
        return _Header.model_validate_json(header), archive

    async def _store(self, name: str, header: _Header, archive: bytes) -> None:
        data = header.model_dump_json().encode() + b"\n" + archive
        await asyncio.to_thread(self.runs.attach, self.store, name, data)


def _shell_words(paths: Sequence[str]) -> str:
    return shlex.join(_tar_names(paths))


def _tar_names(paths: Sequence[str]) -> list[str]:
    """Returns the paths as arguments of tar. The `./` keeps a name from being read as an option."""
    return ["./" + encode_escaped(path).decode(errors="surrogateescape").rstrip("/") for path in paths]
