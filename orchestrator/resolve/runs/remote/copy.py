"""Brings this machine's copy of a server's run up to date, so that it can be delivered or be a session's message.

The copy has the server's events with the same numbers. Its files are checked against the ids that those events name.
"""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Protocol

from resolve.core import events
from resolve.core.errors import ConflictError, DamagedRunError, ForbiddenError, ResolveError, ServerError, UsageError
from resolve.core.events import Event
from resolve.core.globs import from_top
from resolve.core.patches import split_patch
from resolve.core.ports import Checkpoints
from resolve.core.run import Run, top_above
from resolve.filesystem import remove_folder
from resolve.runs.patch_applier import is_applied
from resolve.runs.prepare import with_holdout
from resolve.runs.remote.checkout import Checkout
from resolve.runs.store import Runs


class RunSource(Protocol):
    """What a copy needs of a server."""

    @property
    def server(self) -> str: ...

    def events(self, run_id: str, after: int = 0) -> list[Event]: ...

    def patch(self, run_id: str) -> bytes: ...

    def pack(self, run_id: str, checkpoint: str) -> bytes: ...


@dataclass
class RunCopy:
    """The copy of one run. `repo` is the checkout for a run that began elsewhere, by default the current one."""

    runs: Runs
    source: RunSource
    run_id: str
    repo: Path | None = None
    _received: list[Event] = field(default_factory=list)
    _fetched: set[str] = field(default_factory=set)

    @property
    def is_shared(self) -> bool:
        """Whether the store has the run itself, as when the server uses this machine's store."""
        if not self.runs.store.length(self.run_id):
            return False
        ours = self.runs.start_of(self.run_id)
        if ours.server or not self._received:
            return not ours.server
        theirs = self._received[0]
        is_upload = isinstance(theirs, events.RunStarted) and theirs.origin == "upload" and theirs.request
        # A copy that release 0.1.0 made names no server.
        return not (is_upload and ours.origin == "folder" and ours.request == is_upload)

    def target(self) -> Path | None:
        """Returns the `repo` for `runs.apply`, after an `update`. A copy already names the right folder."""
        if self.repo or not self.is_shared:
            return self.repo
        checkout = self._checkout()
        return top_above(checkout.folder, checkout.prepared.workdir)

    def update(self, *, replaces: bool = False) -> None:
        """Stores what the server has recorded since. It `replaces` a local run of that id only if it is told to."""
        new_events = self.source.events(self.run_id, len(self._received))
        if not new_events:
            return
        known = len(self._received)
        self._received += new_events
        try:
            if replaces or not self.is_shared:
                self._store(self._checkout())
        except BaseException:
            del self._received[known:]
            raise

    def _checkout(self) -> Checkout:
        return Checkout.of(self.runs, self.source.server, self._fold(self._received), self.repo)

    def _fold(self, history: Sequence[Event]) -> Run:
        try:
            return Run.fold(history)
        except DamagedRunError as error:
            raise ServerError(f"The events of run {self.run_id} from the server do not fit together") from error

    def _store(self, checkout: Checkout) -> None:
        """Stores the files first, and then the events that name them."""
        runs, history = self.runs, list(map(checkout.localize, self._received))
        run = self._fold(history)
        patch = self._fetch_files(run, checkout) if run.newest(events.Prepared) else None
        stored = runs.store.events(self.run_id) if runs.store.length(self.run_id) else []
        if patch is not None and run.current(events.RunFinished):
            history = self._with_deliveries(history, patch, stored)
        result = self._fold(history).result()
        if result.is_under_way:  # No worker on this machine may take it.
            result = result.replace(status="running", worker=None)
        if stored and not _agree(stored, history):
            runs.store.remove(self.run_id)
            stored = []
        if new_events := history[len(stored) :]:
            runs.store.append(new_events, result)
        if patch is not None:
            runs.keep_patch(runs.load(self.run_id), patch)

    def _with_deliveries(self, history: list[Event], patch: bytes, stored: Sequence[Event]) -> list[Event]:
        """Returns the history of a stopped run, with what this machine has done with its patch in the result."""
        applied, before = is_applied(self.runs, self.run_id, patch), Run.fold(stored).result() if stored else None
        path = str(self.runs.home.patch(self.run_id)) if patch else None
        last = max(index for index, event in enumerate(history) if isinstance(event, events.RunFinished))
        finished = history[last]
        assert isinstance(finished, events.RunFinished)
        result = finished.result.replace(patch=path, applied=applied)
        if before:
            result = result.replace(branch=before.branch, pull_request=before.pull_request or result.pull_request)
        later = (
            event.model_copy(update={"applied": applied}) if isinstance(event, events.Applied) else event
            for event in history[last + 1 :]
        )
        return [*history[:last], finished.model_copy(update={"result": result}), *later]

    def _fetch_files(self, run: Run, checkout: Checkout) -> bytes | None:
        """Gets the checkpoints that the run stands at. Returns its patch if it has stopped, or they are not given."""
        prefix = checkout.prepared.prefix
        received = self.source.patch(self.run_id) if run.current(events.RunFinished) else None
        checkpoints = self._open_base(run, checkout)
        if not checkpoints:  # The patch can still be merged, from the versions that the user's files and commits have.
            received = self.source.patch(self.run_id) if received is None else received
            paths = (path for part in split_patch(received) for path in part.paths)
            if not all(path.startswith(prefix) for path in paths):
                raise ServerError("The server's patch reaches outside the folder of its run")
            return received
        self._fetched.add(run.base)
        if received and run.head not in self._fetched:
            self._fetched.add(checkpoints.apply_to_base(received, prefix) or run.base)
        for checkpoint in {run.head, run.approved_head} - self._fetched:
            pack = self.source.pack(self.run_id, checkpoint)
            with suppress(UsageError):
                self._fetched.add(checkpoints.unpack(pack, is_foreign=True))
            if checkpoint not in self._fetched:
                raise ServerError("The server's files are not those that its run names")
        if self.runs.checkpoint_sync:
            self.runs.checkpoint_sync.send_folder(self.run_id, [run.head, run.approved_head])
        return None if received is None else checkpoints.patch(run.base, run.head, prefix)

    def _open_base(self, run: Run, checkout: Checkout) -> Checkpoints | None:
        """Returns checkpoints that have the run's base, or None if neither the checkout nor the server gives it."""
        runs, work = self.runs, self.runs.home.work(self.run_id)
        if runs.has_checkpoints(self.run_id):
            with suppress(ResolveError, OSError):  # A fetch that was killed may have left only a part.
                checkpoints = runs.checkpoints(self.run_id)
                if run.base in self._fetched or checkpoints.pack(run.base):
                    return checkpoints
        try:
            if self._rebuild_base(run, checkout) or self._download_base(run, checkout):
                return runs.backends.checkpoints(work)
        except BaseException:
            remove_folder(work)
            raise
        remove_folder(work)
        return None

    def _rebuild_base(self, run: Run, checkout: Checkout) -> bool:
        """Stores the base from the checkout, if its commit or its files are that."""
        runs, ours = self.runs, checkout.prepared
        outside = with_holdout([runs.home.root], run.options)
        exclude = tuple(from_top(run.options.exclude, ours.workdir))
        for commit in (ours.commit, None) if ours.commit else ():
            with suppress(ResolveError, OSError):
                runs.reset_work_folder(self.run_id)
                checkpoints = runs.backends.checkpoints(runs.home.work(self.run_id), exclude)
                base, prefix = checkpoints.store_base(top_above(checkout.folder, ours.workdir), outside, commit)
                if (base.checkpoint, prefix) == (ours.base, ours.prefix):
                    return True
        return False

    def _download_base(self, run: Run, checkout: Checkout) -> bool:
        try:
            pack = self.source.pack(self.run_id, "base")
        except (ConflictError, ForbiddenError):
            return False
        self.runs.reset_work_folder(self.run_id)
        checkpoints = self.runs.backends.checkpoints(self.runs.home.work(self.run_id))
        with suppress(UsageError):
            if checkpoints.unpack_base(pack, is_foreign=True) == (run.base, checkout.prepared.prefix):
                return True
        raise ServerError("The server's files are not those that its run names")


def _agree(stored: Sequence[Event], history: Sequence[Event]) -> bool:
    """Tells whether one log continues the other. The stored one may go on with this machine's deliveries."""
    pairs = list(zip(stored, history, strict=False))
    is_same_run = all((ours.type, ours.time) == (theirs.type, theirs.time) for ours, theirs in pairs)
    places = {(event.repo, event.server) for event in pairs[0] if isinstance(event, events.RunStarted)}
    return is_same_run and len(places) == 1
