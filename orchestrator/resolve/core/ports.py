"""The seams between the program and the world. Methods that are not `async` may block."""

from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from contextlib import AbstractAsyncContextManager
from pathlib import Path
from typing import Protocol

from resolve.core.changes import FileChange, LeftOut, Snapshot
from resolve.core.delivery import FindImports, UncommittedWork
from resolve.core.enums import Access
from resolve.core.environment import Dockerfile, Environment, LoginAccess, StaleDependencies
from resolve.core.events import Prepared
from resolve.core.learning import ProjectIdentity
from resolve.core.messages import ChatMessage, OnDelta, Reply, ToolSpec
from resolve.core.output import OUTPUT_LIMIT, Output

Progress = Callable[[str], None]

KEEP_BYTES = 4 * OUTPUT_LIMIT + 8  # a character takes up to four bytes


class Model(Protocol):
    name: str

    async def reply(
        self, messages: Sequence[ChatMessage], tools: Sequence[ToolSpec], on_delta: OnDelta = None
    ) -> Reply:
        """`hear` may be given the words as they arrive."""

    async def close(self) -> None: ...


class Shell(Protocol):
    async def run(
        self, script: str, timeout: float, *, stdin: bytes = b"", keep: int = KEEP_BYTES, quick: bool = False
    ) -> Output:
        """Run `script` in `/workspace`, keeping at most `keep` bytes of its stdout and stderr together.

        Returns when the script's own shell exits. At `timeout`, everything that it started is killed.
        `quick` saves starting a shell, for our own POSIX code that leaves no process behind and needs no locale.
        """


class Terminal(Protocol):
    """A person's shell, on a pseudo-terminal inside a sandbox. It ends with the sandbox at the latest."""

    async def read(self) -> bytes:
        """The next of its output. Empty once it has ended."""

    async def write(self, keys: bytes) -> None: ...

    async def resize(self, columns: int, rows: int) -> None: ...

    async def close(self) -> None: ...


class Sandbox(Shell, Protocol):
    async def terminal(self, term: str, columns: int, rows: int) -> Terminal:
        """In `/workspace`, with the confinement and the environment that scripts have. `term` is its TERM."""

    async def write_back(self, caches: bool = False) -> None:
        """Bring the folder that it was started with up to date. Unless `caches`, new caches may come back empty."""

    async def close(self) -> None: ...


class Sandboxes(Protocol):
    @property
    def owner(self) -> tuple[int, int]:
        """The user and group that commands run as, who must own a workspace's files."""

    def prepare(self, image: str | None, progress: Progress) -> str:
        """Make sure that the image (None: the default) is there, and return its name."""

    async def start(self, image: str, folder: Path, run_id: str, role: str, writable: bool) -> Sandbox: ...

    def sweep(self, is_live: Callable[[str], bool], dry_run: bool = False) -> list[str]:
        """Remove this home's sandboxes of runs that are not live, and name them."""

    def evict(self, run_id: str) -> None:
        """Remove the sandboxes of a run's earlier owners, whatever their home."""

    def forget(self, dry_run: bool = False) -> list[str]:
        """Remove the images that this home's set-ups made, and name them."""


class SetupSandbox(Shell, Protocol):
    """A sandbox for set-up. What is written to its system, or at the least to `/opt/resolve`, can be kept."""

    working_folder: str

    async def keep(self, built: Sequence[str]) -> Environment: ...


class SetupSandboxes(Protocol):
    """Makes environments, and keeps each under its image and a key."""

    def is_bundled(self, image: str) -> bool: ...

    def has_logins(self) -> bool:
        """Tell whether an address of the host's indexes or proxies holds a login."""

    def pull(self, image: str, progress: Progress) -> None:
        """Unless it is there."""

    def build(
        self, dockerfile: Dockerfile, key: str, tree: Callable[[], Path], progress: Progress, with_logins: bool
    ) -> str:
        """The name of its image. `tree` gives the repository's files, if the image is not there yet."""

    def kept(self, image: str, key: str) -> Environment | None: ...

    def open(
        self, image: str, key: str, folder: Path, run_id: str, online: bool, logins: LoginAccess, progress: Progress
    ) -> AbstractAsyncContextManager[SetupSandbox]: ...


class WorkTree(Protocol):
    """A folder that a sandbox may write to."""

    def snapshot(self, written: str | None = None) -> Snapshot:
        """Given the one file that was `written`, it may leave changes to others for the next snapshot without one."""


class Checkpoints(Protocol):
    """Every state of one run's files."""

    def take_base(self, source: Path, outside: Collection[Path], commit: str | None = None) -> tuple[Snapshot, str]:
        """Snapshot the user's tree, or a commit of it, less the folders in `outside`; and give its prefix in git."""

    def take_folder(self, folder: Path, outside: Collection[Path], whole: bool = False) -> Snapshot:
        """Snapshot another folder of the user's; if `whole`, with what `--exclude` names."""

    def take_commit(self, folder: Path, commit: str) -> tuple[str, str]:
        """As `take_base` of a commit, for a store that has its base."""

    def part(self, checkpoint: str, folder: str) -> str:
        """What lies in that folder, which has a final slash or is empty, as a checkpoint of its own."""

    def joined(self, parts: Mapping[str, str]) -> str:
        """The reverse of `part`: each checkpoint in its folder."""

    def pack_base(self) -> bytes:
        """The base, for `unpack_base` on another machine."""

    def parcel_as_base(self, checkpoint: str, source: Path | None = None, less: Sequence[str] = ()) -> bytes:
        """Any checkpoint, less what others hold, with the prefix and the ignore rules that `source` has now.

        With no `source`, the rules are those of its own files.
        """

    def pack(self, checkpoint: str, known: Sequence[str] = ()) -> bytes:
        """What a machine that has the base and `known` lacks of it."""

    def unpack_base(self, pack: bytes, is_foreign: bool = False) -> tuple[str, str]:
        """In place of `take_base`. Gives the base and its prefix. An unsound foreign parcel is a `UsageError`."""

    def unpack(self, pack: bytes, is_foreign: bool = False) -> str: ...

    def compose(self, start: str, other: str, paths: Collection[str], contents: Mapping[str, bytes]) -> str:
        """`start`, with `paths` as they are in `other` (so perhaps gone), and then with `contents` written."""

    def merge(self, base: str, ours: str, theirs: str) -> tuple[str, list[str]]:
        """The merged checkpoint, and the paths in conflict."""

    def mentioning(self, checkpoint: str, *words: str, endings: Sequence[str] = ()) -> list[str]:
        """The text files that hold one of them as a whole word; with `endings`, only those whose names end so."""

    def read_small(self, files: Sequence[tuple[str, str]], most_bytes: int) -> list[bytes | None]:
        """Many files at once, each a checkpoint and a path. None for one that is larger, or not there."""

    def contents(self, checkpoint: str, paths: Collection[str], max_bytes: int) -> Iterator[tuple[str, bytes]]:
        """Gives those files one by one, always in the same order, but none that is larger or not there."""

    def differing(self, old: str, new: str) -> list[str]: ...

    def digest(self, checkpoint: str, paths: Collection[str]) -> str:
        """Equal for two checkpoints in which those files are."""

    def check_out(
        self,
        checkpoint: str,
        folder: Path,
        owner: tuple[int, int],
        built: Collection[str] = (),
        added: Mapping[str, bytes] | None = None,
        withheld: Collection[LeftOut] = (),
    ) -> WorkTree:
        """Restore a checkpoint into a new folder, with a throwaway `.git` whose HEAD is the base.

        Its snapshots pass over the paths that are `built`, and the files that are `added` where the checkpoint has
        nothing of their top folder's name. They leave out whatever is written in the place of a `withheld` file of the
        user's.
        """

    def check_out_alone(self, checkpoint: str, folder: Path, owner: tuple[int, int]) -> None:
        """Restore a checkpoint into a new folder, with a `.git` that holds that checkpoint and nothing else."""

    def paths(self, checkpoint: str) -> list[str]: ...

    def read(self, checkpoint: str, path: str) -> bytes | None: ...

    def diff(self, old: str, new: str) -> str:
        """For reading, and uncut."""

    def changed_files(self, old: str, new: str) -> tuple[FileChange, ...]: ...

    def changes(self, old: str, new: str) -> list[tuple[FileChange, str]]:
        """Each changed file, with its diff for reading."""

    def patch(self, old: str, new: str, prefix: str = "") -> bytes:
        """A patch for `git apply`, which has been tried on `old` and gave `new`."""

    def patched(self, patch: bytes, prefix: str) -> str | None:
        """The base with such a patch on it. None if it does not apply, or reaches outside `prefix`."""


class UserRepository(Protocol):
    """The folder that a run was asked about, and the repository around it."""

    folder: Path

    def head(self) -> str | None:
        """The commit that is checked out, if any."""

    def project(self) -> ProjectIdentity: ...

    def check_branch(self, name: str) -> None:
        """Raise a `UsageError` if `commit` could not make that branch."""

    def commit(
        self, branch: str, start: Prepared, checkpoint: str, message: str, find_imports: FindImports
    ) -> UncommittedWork:
        """Commit the change from the base to `checkpoint` to a new branch, with the uncommitted work that it needs."""


class SandboxCopy(Shell, Protocol):
    """A private copy of a checkpoint, and the sandbox around it."""

    async def checkpoint(self, written: str | None = None) -> Snapshot:
        """As `WorkTree.snapshot`."""


class SandboxCopies(Protocol):
    def open(self, role: str, checkpoint: str, access: Access) -> AbstractAsyncContextManager[SandboxCopy]: ...

    async def stale_dependencies(self, checkpoint: str) -> StaleDependencies: ...
