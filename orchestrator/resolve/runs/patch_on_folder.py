"""Puts a run's patch on a folder, whole or file by file, and takes it off again."""

import hashlib
import os
import posixpath
import shlex
from collections import defaultdict
from collections.abc import Callable, Collection, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from resolve.core import events
from resolve.core.delivery import StoredPatch
from resolve.core.errors import ResolveError, UsageError
from resolve.core.patches import FilePatch, split_patch
from resolve.core.run import Run
from resolve.core.text import decode_escaped, join_names
from resolve.delivery.applied_json import AppliedJson
from resolve.delivery.log import folder_key
from resolve.runs.store import Runs

MOVED_ON = "Your files have changes that the checks did not see, so the merged tree is not the one that was proven."
PARTLY_APPLIED = "Only a part of the patch is on your files, so they are not the tree that was proven."


def how_to_verify(checks: Sequence[str] = (), exclude: Sequence[str] = ()) -> str:
    command = ["resolve", "verify"]
    for flag, values in (("--check", checks), ("--exclude", exclude)):
        command += [word for value in values for word in (flag, value)]
    return f"To check them as they are now, run `{shlex.join(command)}`."


Names = Sequence[str]
"""The old and the new path of one file's change, within the run's folder."""


@dataclass(frozen=True)
class Outcome:
    """The files that were `changed`, and those that were as asked already."""

    changed: tuple[str, ...] = ()
    unchanged: tuple[str, ...] = ()


class PatchOnFolder:
    """One run's patch on one folder. Only for the run's owner.

    The run's checkpoints are in the work folder `store`, which is by default its own.
    """

    def __init__(self, runs: Runs, run: Run, folder: Path, store: str | None = None) -> None:
        self._runs, self._run, self._folder = runs, run, folder
        self._store = runs.home.work(store or run.id)
        self._originals = runs.home.originals(run.id)
        prepared = run.newest(events.Prepared)
        self._prefix = prepared.prefix if prepared else ""
        self._applied_json = AppliedJson(runs.home.results(run.id))
        self._key = folder_key(folder)

    @property
    def is_on_folder(self) -> bool:
        """Whether any part of any patch that the run has had is."""
        return bool(self._delivered_names())

    def apply(self, patch: bytes, files: Collection[str] = ()) -> Outcome:
        """`files` may be folders, and none means all. What the run put on those files earlier comes off first."""
        pieces = split_patch(patch)
        is_chosen = self._chooser(files, [*map(self._names, pieces), *self._delivered_names()])
        pieces = [piece for piece in pieces if is_chosen(self._names(piece))]
        touched = {name for piece in pieces for name in self._names(piece)}
        return self._change("apply", pieces, lambda names: is_chosen(names) or not touched.isdisjoint(names))

    def revert(self, files: Collection[str] = ()) -> Outcome:
        return self._change("undo", [], self._chooser(files, self._delivered_names()))

    def holds(self, checkpoint: str) -> bool:
        """Whether the folder's files, read as the run read them, are that checkpoint of the run's."""
        options, files = self._run.options, self._runs.deliveries.files
        outside = [self._runs.home.root, *map(Path, filter(None, [options.holdout]))]
        with suppress(ResolveError, OSError):  # what cannot be read is not known to be the same
            return files.checkpoint_of(self._folder, self._store, options.exclude, outside) == checkpoint
        return False

    def proof_warning(self, is_whole: bool, held_base: bool) -> str | None:
        """After a patch was put on: says so if the folder now differs from the tree that the checks ran on.

        The whole patch on a folder that `held_base` gives that tree, even if some new file is one that no run reads.
        """
        if (is_whole and held_base) or self.holds(self._run.head):
            return None
        options = self._run.options
        return f"{MOVED_ON if is_whole else PARTLY_APPLIED} {how_to_verify(options.checks, options.exclude)}"

    def _change(self, verb: str, pieces: list[FilePatch], comes_off: Callable[[Names], bool]) -> Outcome:
        run_id, folder = self._run.id, self._folder
        involved = [*filter(comes_off, self._delivered_names()), *map(self._names, pieces)]
        old_pieces = [piece for piece in self._applied_json.pieces_on(folder) if comes_off(self._names(piece))]
        with self._runs.deliveries.job(run_id, f"{verb} of run {run_id}", [folder], is_undo=verb == "undo") as job:
            plan = job.plan(folder)
            for delivery in reversed(job.log.deliveries):
                here = (file for file in delivery.files if file.folder_key == self._key)
                job.revert(delivery, [file for file in here if comes_off(file.paths)])
            plan.revert(plan.updates_placed_by_context(self._stored(old_pieces)))
            made = plan.apply(plan.updates_in(self._stored(pieces)))
            job.record(folder, made, {self._names(piece)[-1]: _fingerprint(piece) for piece in pieces})
            job.commit(f"To {verb} the other files, name them. `resolve runs diff {run_id}` shows the patch.")
            self._applied_json.forget(folder, old_pieces)
        written = set(map(decode_escaped, plan.changed_paths()))
        changed = {names[-1] for names in involved if not written.isdisjoint(names)}
        return Outcome(tuple(sorted(changed)), tuple(sorted({names[-1] for names in involved} - changed)))

    def _chooser(self, files: Collection[str], known: list[Names]) -> Callable[[Names], bool]:
        """Tells which changes `files` mean. Each of them must mean one that is `known`."""
        if not files:
            return lambda _: True
        chosen: set[str] = set()
        for given in files:
            plain = posixpath.normpath(
                decode_escaped(os.fsencode(given.removeprefix(f"{os.path.realpath(self._folder)}/")))
            )
            start = "" if given and plain == "." else f"{plain}/"
            if not (found := {name for names in known for name in names if f"{name}/".startswith(start)}):
                every = sorted({names[-1] for names in known})
                raise UsageError(f"{plain[:200]!r} is none of these files: {join_names(every)}")
            chosen |= found
        return lambda names: not chosen.isdisjoint(names)

    def _delivered_names(self) -> list[Names]:
        logged = [file.paths for file in self._runs.deliveries.log(self._run.id).files if file.folder_key == self._key]
        return [*logged, *map(self._names, self._applied_json.pieces_on(self._folder))]

    def _names(self, piece: FilePatch) -> Names:
        return [path.removeprefix(self._prefix) for path in piece.paths]

    def _stored(self, pieces: Sequence[FilePatch]) -> StoredPatch:
        return StoredPatch(b"".join(piece.patch for piece in pieces), self._prefix, self._store, self._originals)


def is_applied(runs: Runs, run_id: str, patch: bytes) -> bool:
    """Whether all of the patch has been put on some folder."""
    if not patch:
        return False
    on_folders: dict[str, set[str | None]] = defaultdict(set)
    for file in runs.deliveries.log(run_id).files:
        on_folders[file.folder_key].add(file.fingerprint)
    applied_json = AppliedJson(runs.home.results(run_id))
    for folder in applied_json.folders:
        on_folders[folder_key(folder)].update(map(_fingerprint, applied_json.pieces_on(folder)))
    whole = set(map(_fingerprint, split_patch(patch))) if on_folders else set()
    return bool(whole) and any(whole <= fingerprints for fingerprints in on_folders.values())


def _fingerprint(piece: FilePatch) -> str:
    return hashlib.sha256(piece.patch).hexdigest()[:32]
