"""Declares the protocols through which the program reaches models, sandboxes and git.

Methods that are not `async` may block.
"""

from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from contextlib import AbstractAsyncContextManager
from pathlib import Path
from typing import NamedTuple, Protocol

from resolve.core.changes import FileChange, LeftOut, Snapshot
from resolve.core.command_output import MAX_OUTPUT_CHARACTERS, OnBytes, Output
from resolve.core.delivery import FindImports, NewCommit
from resolve.core.enums import Access
from resolve.core.environment import Dockerfile, KeptSetup, StaleDependencies
from resolve.core.learning import ProjectIdentity
from resolve.core.messages import ChatMessage, OnDelta, Reply, ToolSpec
from resolve.core.setup_request import SetupRequest
from resolve.core.toolchains import InstalledToolchain, ToolchainRequest

Progress = Callable[[str], None]

KEEP_BYTES = 4 * MAX_OUTPUT_CHARACTERS + 8  # a character takes up to four bytes


class Model(Protocol):
    name: str
    server: str  # A digest of the address that serves it, since one name can mean two providers.

    async def reply(
        self, messages: Sequence[ChatMessage], tools: Sequence[ToolSpec], on_delta: OnDelta = None
    ) -> Reply:
        """Returns the model's next reply. `on_delta` may be called with its text as it arrives."""

    async def close(self) -> None: ...


class Shell(Protocol):
    async def run(
        self,
        script: str,
        timeout: float,
        *,
        stdin: bytes = b"",
        keep: int = KEEP_BYTES,
        quick: bool = False,
        on_bytes: OnBytes | None = None,
    ) -> Output:
        """Runs `script` in `/workspace`, keeping at most `keep` bytes of its stdout and stderr together.

        Returns when the script's own shell exits. At `timeout`, everything that it started is killed. `quick` saves
        starting a shell, for our own POSIX code that leaves no process behind and needs no locale.
        `on_bytes` is given all of the output as it arrives, unmasked.
        """


class Terminal(Protocol):
    """A person's shell, on a pseudo-terminal inside a sandbox. It ends with the sandbox at the latest."""

    async def read(self) -> bytes:
        """Returns the next chunk of output, or nothing once the shell has ended."""

    async def write(self, keys: bytes) -> None: ...

    async def resize(self, columns: int, rows: int) -> None: ...

    async def close(self) -> None: ...


class Sandbox(Shell, Protocol):
    async def terminal(self, term: str, columns: int, rows: int) -> Terminal:
        """Opens a shell in `/workspace`, with the same confinement and environment as scripts. `term` is its TERM."""

    async def write_back(self, caches: bool = False) -> None:
        """Updates the host folder that the sandbox was started with.

        Without `caches`, new cache folders may come back empty.
        """

    async def close(self) -> None: ...


class Sandboxes(Protocol):
    """Starts and removes sandboxes of one kind."""

    @property
    def owner(self) -> tuple[int, int]:
        """Returns the user and group that commands run as, who must own the sandbox's files."""

    def prepare(self, image: str | None, progress: Progress) -> str:
        """Makes sure that the image is available, and returns its name. None means the default image."""

    async def start(
        self, image: str, folder: Path, run_id: str, role: str, writable: bool, hosts: Mapping[str, str] | None = None
    ) -> Sandbox:
        """Starts a sandbox around `folder`. `hosts` gives names, beside `localhost`, to addresses of its loopback."""

    def sweep(self, is_live: Callable[[str], bool], dry_run: bool = False) -> list[str]:
        """Removes this home's sandboxes whose runs are not live, and returns their names."""

    def evict(self, run_id: str) -> None:
        """Removes the sandboxes that earlier owners of a run left behind, whichever home they belong to."""

    def forget(self, dry_run: bool = False) -> list[str]:
        """Removes the images that this home's set-ups made, and returns their names."""


class SetupSandbox(Shell, Protocol):
    """A sandbox for set-up. What is written to its system, or at the least to `/opt/resolve`, can be kept."""

    working_folder: str

    async def keep(self, key: str, built: Sequence[str] = (), lacking: Sequence[str] = ()) -> KeptSetup:
        """Saves the sandbox under its image and `key`. `built` are the paths that set-up made in the workspace."""


class SetupSandboxes(Protocol):
    """Builds environments, and caches each under its image and a key."""

    @property
    def uses_host(self) -> bool:
        """Tells whether the system is the machine's own, to which nothing can be added."""

    def is_bundled(self, image: str) -> bool:
        """Tells whether the image is one that comes with the program."""

    def has_logins(self) -> bool:
        """Tells whether the address of one of the host's package indexes or proxies holds a login."""

    def pull(self, image: str, progress: Progress) -> None:
        """Pulls the image, unless it is already there."""

    def build(
        self, dockerfile: Dockerfile, key: str, tree: Callable[[], Path], progress: Progress, with_logins: bool
    ) -> str:
        """Builds a Dockerfile and returns the image's name.

        `tree` is called for the repository's files only if the image is not cached.
        """

    def kept(self, image: str, key: str, is_shared: bool = False) -> KeptSetup | None:
        """Returns the set-up that is cached under this image and key, if it still has its toolchains."""

    async def toolchain(
        self, request: ToolchainRequest, scratch: Path, run_id: str, seconds: int, progress: Progress
    ) -> InstalledToolchain:
        """Installs a toolchain unless it is there, or raises `SetupError`. It may make the folder `scratch`."""

    def open(self, request: SetupRequest, progress: Progress) -> AbstractAsyncContextManager[SetupSandbox]: ...


class WorkTree(Protocol):
    """A folder that a sandbox may write to."""

    def snapshot(self, written: str | None = None) -> Snapshot:
        """Stores the folder's current state as a checkpoint.

        If the caller names the one file that was `written`, changes to other files may be left for the next snapshot
        that names none.
        """


class CheckpointReader(Protocol):
    """Reads and compares checkpoints. A checkpoint is one state of a run's files, and the base is the first."""

    def paths(self, checkpoint: str) -> list[str]: ...

    def read(self, checkpoint: str, path: str) -> bytes | None: ...

    def read_small(self, files: Sequence[tuple[str, str]], max_bytes: int) -> list[bytes | None]:
        """Reads many files at once, each named by checkpoint and path. A missing or larger file gives None."""

    def contents(self, checkpoint: str, paths: Collection[str], max_bytes: int) -> Iterator[tuple[str, bytes]]:
        """Yields each path with its content, always in the same order. Missing and larger files are skipped."""

    def files_mentioning(self, checkpoint: str, *words: str, endings: Sequence[str] = ()) -> list[str]:
        """Returns the text files that hold one of `words` as a whole word. `endings` limits the file names."""

    def digest(self, checkpoint: str, paths: Collection[str]) -> str:
        """Returns a hash of those files, which is equal for two checkpoints that agree on them."""

    def differing(self, old: str, new: str) -> list[str]:
        """Returns the paths that differ. A rename counts as both of its paths."""

    def diff(self, old: str, new: str) -> str:
        """Returns the whole diff as text for display. Use `patch` for one that can be applied."""

    def changed_files(self, old: str, new: str) -> tuple[FileChange, ...]: ...

    def changes(self, old: str, new: str) -> list[tuple[FileChange, str]]:
        """Returns each changed file with its diff for display."""

    def patch(self, old: str, new: str, prefix: str = "") -> bytes:
        """Returns a patch for `git apply`, after checking that it turns `old` into `new`."""


class CheckpointComposer(CheckpointReader, Protocol):
    """Makes new checkpoints from existing ones."""

    def part(self, checkpoint: str, folder: str) -> str:
        """Returns one folder as a checkpoint of its own. `folder` ends in a slash or is empty."""

    def joined(self, parts: Mapping[str, str]) -> str:
        """Returns a checkpoint that holds each of `parts` in its folder. This is the reverse of `part`."""

    def compose(self, start: str, other: str, paths: Collection[str], contents: Mapping[str, bytes]) -> str:
        """Returns `start` with `paths` taken from `other`, or deleted if it lacks them, and then `contents` written."""

    def merge(self, base: str, ours: str, theirs: str) -> tuple[str, list[str]]:
        """Merges three ways, and returns the merged checkpoint and the paths in conflict."""

    def apply_to_base(self, patch: bytes, prefix: str) -> str | None:
        """Applies a patch to the base. Returns None if it does not apply, or reaches outside `prefix`."""


class CheckpointTransfer(Protocol):
    """Moves checkpoints in and out of the store: from the user's disk, into folders, and between machines."""

    def started_in(self, workdir: str) -> "Checkpoints":
        """Returns the same store for a user who gave the patterns of `--exclude` in that folder of the base."""

    def store_base(self, source: Path, outside: Collection[Path], commit: str | None = None) -> tuple[Snapshot, str]:
        """Stores the user's tree, or one commit of it, as the base. The folders in `outside` are left out.

        Returns the snapshot and the prefix, which is the path of `source` within its git repository.
        """

    def store_folder(self, folder: Path, outside: Collection[Path], whole: bool = False) -> Snapshot:
        """Stores another folder of the user's. With `whole`, files that `--exclude` names are stored too."""

    def store_commit(self, folder: Path, commit: str) -> tuple[str, str]:
        """Stores a commit in a store that already has its base. Returns the checkpoint and the prefix."""

    def store_ignored(self, folder: Path, outside: Collection[Path], patterns: Sequence[str]) -> str:
        """Stores the files that match, among those that `store_folder` leaves out as ignored or as credentials."""

    def ignored_paths(self, folder: Path, outside: Collection[Path]) -> list[str]:
        """Returns the files that `store_ignored` could store, as far as a short search finds them."""

    def store_history(self, top: Path, commit: str, outside: Collection[Path], holdout: str | None) -> None:
        """Stores the commits and tags up to `commit`, which every later checkout then has behind the base.

        They hold nothing that is excluded, lies in `outside` or is in the checkpoint `holdout`. Nothing happens if the
        history is already stored, or cannot be read.
        """

    def tags(self) -> list[str]:
        """Returns the names of the tags in the stored history."""

    def check_out(
        self,
        checkpoint: str,
        folder: Path,
        owner: tuple[int, int],
        built: Collection[str] = (),
        added: Mapping[str, bytes] | None = None,
        withheld: Collection[LeftOut] = (),
        included: str | None = None,
    ) -> WorkTree:
        """Restores a checkpoint into a new folder, with a throwaway `.git` whose HEAD is the base.

        The `added` files are written where the checkpoint has nothing with their top folder's name, and those of the
        checkpoint `included` wherever it has nothing in their way. Snapshots of the folder skip both, and the `built`
        paths. They also leave out whatever is written in the place of a `withheld` file of the user's.
        """

    def check_out_alone(self, checkpoint: str, folder: Path, owner: tuple[int, int]) -> None:
        """Restores a checkpoint into a new folder, with a `.git` that holds only that checkpoint and the history."""

    def pack_base(self) -> bytes:
        """Packs the base, for `unpack_base` on another machine."""

    def pack_as_base(self, checkpoint: str, source: Path | None = None, less: Sequence[str] = ()) -> bytes:
        """Packs any checkpoint for `unpack_base`, without the objects that the checkpoints in `less` hold.

        The pack has the prefix and the ignore rules that `source` has now. With no `source`, the rules are those of the
        checkpoint's own files.
        """

    def pack(self, checkpoint: str, known: Sequence[str] = ()) -> bytes:
        """Packs a checkpoint for a machine that already has the base and the `known` checkpoints."""

    def unpack_base(self, pack: bytes, is_foreign: bool = False) -> tuple[str, str]:
        """Stores a pack as the base, in place of `store_base`, and returns the base and its prefix.

        A pack that `is_foreign` comes from a client. It is validated, and raises a `UsageError` if it is unsound.
        """

    def unpack(self, pack: bytes, is_foreign: bool = False) -> str:
        """Stores what `pack` made, and returns the checkpoint."""


class Checkpoints(CheckpointComposer, CheckpointTransfer, Protocol):
    """The whole store of one run's checkpoints."""


class BranchStart(NamedTuple):
    """What a new branch builds on: the patch's `base`, its `prefix` in the repository, and the parent `commit`.

    `workdir` is the user's folder within the base. If it `is_tip`, the branch exists and must still be at `commit`.
    """

    base: str
    prefix: str
    commit: str | None
    workdir: str = ""
    is_tip: bool = False


class UserRepository(Protocol):
    """The folder that a run was asked about, and the repository around it."""

    folder: Path

    def head(self) -> str | None:
        """Returns the commit that is checked out, if any."""

    def workdir(self) -> str:
        """Returns the folder's path in its repository. It is empty at the top, and if git tracks nothing in it."""

    def project(self) -> ProjectIdentity: ...

    def check_branch(self, name: str, may_exist: bool = False) -> None:
        """Raises a `UsageError` if `commit` could not create that branch."""

    def commit(
        self,
        branch: str | None,
        start: BranchStart,
        checkpoint: str,
        message: str,
        find_imports: FindImports,
        into: Path | None = None,
    ) -> NewCommit:
        """Commits the change from the base to `checkpoint` to a new branch, with the uncommitted work that it needs.

        With no `branch`, the commit is a proposal for a forge: no ref leads to it, and it has the `TREE_TRAILER`.
        A proposal can be written `into` the folder of a mirror of this repository, which then stays untouched.
        """

    def newest_commit_with(self, name: str, trailer: str) -> str | None:
        """Returns the newest commit of the branch whose message has that line, or None if there is none."""

    def tip_to_extend(self, name: str, earlier: str) -> str | None:
        """Returns the branch's commit, or None if there is no such branch.

        Raises a `UsageError` if the branch is checked out, or no longer holds the commit `earlier`.
        """

    def follow_branch(self, name: str, commit: str, previous: str | None) -> None:
        """Makes a branch at `commit`, or moves it there from `previous`. One that is in use is left alone."""


class SandboxCopy(Shell, Protocol):
    """A private copy of a checkpoint, and the sandbox around it."""

    async def checkpoint(self, written: str | None = None) -> Snapshot:
        """Stores the copy's current state. See `WorkTree.snapshot` for `written`."""


class SandboxCopies(Protocol):
    """Opens the sandboxed copies that a run's roles and its gate work in."""

    def open(self, role: str, checkpoint: str, access: Access) -> AbstractAsyncContextManager[SandboxCopy]: ...

    async def stale_dependencies(self, checkpoint: str) -> StaleDependencies:
        """Returns the dependencies that the checkpoint declares and its environment lacks."""

    async def with_dependencies_of(self, checkpoint: str, patch: str) -> str:
        """Returns a checkpoint with the files of `checkpoint`, whose copies can use the dependencies of `patch`."""

    async def with_build_tools(self, checkpoint: str, patch: str) -> str | None:
        """Works as `with_dependencies_of` does, for what builds the packages. Returns None if that cannot be had."""
