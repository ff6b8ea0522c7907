"""Applies a run's patch to a folder, whole or file by file, reverts it, and tells whether it is applied."""

import hashlib
import os
import posixpath
import shlex
from collections import defaultdict
from collections.abc import Callable, Collection, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from resolve.core import events
from resolve.core.delivery import StoredPatch
from resolve.core.errors import ResolveError, UsageError
from resolve.core.globs import from_top
from resolve.core.patches import FilePatch, split_patch
from resolve.core.run import Run
from resolve.core.text import decode_escaped, join_names
from resolve.delivery.applied_json import AppliedJson
from resolve.delivery.log import folder_key
from resolve.runs.store import Runs

UNCHECKED_CHANGES = (
    "Your files have changes that the checks did not see, so the verdict does not cover the merged result."
)
PARTLY_APPLIED = "Only a part of the patch is applied, so the verdict does not cover your files."


ChangedPaths = Sequence[str]
"""The old and the new path of one changed file, relative to the run's base."""


@dataclass(frozen=True)
class AffectedFiles:
    """The files that were `changed`, and those that were already as asked."""

    changed: tuple[str, ...] = ()
    unchanged: tuple[str, ...] = ()


class PatchApplier:
    """Applies and reverts one run's patches on one folder. The caller must hold the run's lock.

    The run's checkpoints are in the work folder `store`, which is by default its own.
    """

    def __init__(self, runs: Runs, run: Run, folder: Path, store: str | None = None) -> None:
        prepared = run.newest(events.Prepared)
        self._runs = runs
        self._run = run
        self._folder = folder
        self._folder_key = folder_key(folder)
        self._prefix = prepared.prefix if prepared else ""
        self._work_folder = runs.home.work(store or run.id)
        self._applied_json = AppliedJson(runs.home.results(run.id))

    @property
    def has_applied_files(self) -> bool:
        """Whether any part of any patch that the run has had is applied to the folder."""
        return bool(self._applied_paths())

    def apply(self, patch: bytes, files: Collection[str] = ()) -> AffectedFiles:
        """Applies the patch, or its part under `files`. What the run applied to them earlier is reverted first."""
        file_patches = split_patch(patch)
        is_selected = self._selector(files, [*map(self._paths_of, file_patches), *self._applied_paths()])
        selected = [file_patch for file_patch in file_patches if is_selected(self._paths_of(file_patch))]
        touched = {path for file_patch in selected for path in self._paths_of(file_patch)}
        return self._replace("apply", selected, lambda paths: is_selected(paths) or not touched.isdisjoint(paths))

    def revert(self, files: Collection[str] = ()) -> AffectedFiles:
        """Reverts all that the run applied, or the part under `files`."""
        return self._replace("undo", [], self._selector(files, self._applied_paths()))

    def folder_matches(self, checkpoint: str) -> bool:
        """Tells whether the folder's files, read as the run read them, equal that checkpoint."""
        options, user_files = self._run.options, self._runs.deliveries.files
        outside = [self._runs.home.root]
        if options.holdout:
            outside.append(Path(options.holdout))
        exclude = from_top(options.exclude, self._run.workdir)
        with suppress(ResolveError, OSError):  # What cannot be read is not known to be the same.
            return user_files.checkpoint_of(self._folder, self._work_folder, exclude, outside) == checkpoint
        return False

    def proof_warning(self, *, is_whole: bool, was_at_base: bool) -> str | None:
        """Returns a warning if, after `apply`, the folder differs from the tree that the checks ran on.

        The whole patch on a folder that `was_at_base` gives that tree, even if it adds a file that no run reads.
        """
        if (is_whole and was_at_base) or self.folder_matches(self._run.head):
            return None
        options = self._run.options
        hint = verify_hint(options.checks, options.exclude, options.include)
        return f"{UNCHECKED_CHANGES if is_whole else PARTLY_APPLIED} {hint}"

    def _replace(
        self,
        verb: Literal["apply", "undo"],
        new_patches: list[FilePatch],
        should_revert: Callable[[ChangedPaths], bool],
    ) -> AffectedFiles:
        """Reverts the applied files that `should_revert` and applies `new_patches`, all or nothing."""
        run_id, folder = self._run.id, self._folder
        involved = [*filter(should_revert, self._applied_paths()), *map(self._paths_of, new_patches)]
        legacy_patches = [
            patch for patch in self._applied_json.pieces_on(folder) if should_revert(self._paths_of(patch))
        ]
        action = f"{verb.capitalize()}ing run {run_id}"
        with self._runs.deliveries.job(run_id, action, [folder], is_undo=verb == "undo") as job:
            plan = job.plan(folder)
            for delivery in reversed(job.log.deliveries):
                in_folder = (file for file in delivery.files if file.folder_key == self._folder_key)
                job.revert(delivery, [file for file in in_folder if should_revert(file.paths)])
            plan.revert(plan.updates_placed_by_context(self._join(legacy_patches)))
            updates = plan.apply(plan.updates_in(self._join(new_patches)))
            job.record(folder, updates, {self._paths_of(patch)[-1]: _fingerprint(patch) for patch in new_patches})
            job.commit(f"To {verb} the other files, name them. `resolve runs diff {run_id}` shows the patch.")
            self._applied_json.forget(folder, legacy_patches)
        written = set(map(decode_escaped, plan.changed_paths()))
        changed = {paths[-1] for paths in involved if not written.isdisjoint(paths)}
        unchanged = {paths[-1] for paths in involved} - changed
        return AffectedFiles(tuple(sorted(changed)), tuple(sorted(unchanged)))

    def _selector(self, files: Collection[str], known: list[ChangedPaths]) -> Callable[[ChangedPaths], bool]:
        """Returns a test of whether `files` select a changed file. Each of them must select one that is `known`.

        A path counts from the top. If it selects nothing there, it counts from the folder where the run started.
        """
        if not files:
            return lambda _: True
        selected: set[str] = set()
        for given in files:
            relative = given.removeprefix(f"{os.path.realpath(self._folder)}/")
            normalized = posixpath.normpath(decode_escaped(os.fsencode(relative)))
            from_workdir = posixpath.normpath(posixpath.join(self._run.workdir, normalized))
            matches = (_paths_under(normalized, known) or _paths_under(from_workdir, known)) if given else set()
            if not matches:
                choices = sorted({paths[-1] for paths in known})
                raise UsageError(f"{normalized[:200]!r} does not match any of the patch's files: {join_names(choices)}")
            selected |= matches
        return lambda paths: not selected.isdisjoint(paths)

    def _applied_paths(self) -> list[ChangedPaths]:
        delivered = self._runs.deliveries.log(self._run.id).files
        logged = [file.paths for file in delivered if file.folder_key == self._folder_key]
        return [*logged, *map(self._paths_of, self._applied_json.pieces_on(self._folder))]

    def _paths_of(self, file_patch: FilePatch) -> ChangedPaths:
        return [path.removeprefix(self._prefix) for path in file_patch.paths]

    def _join(self, file_patches: Sequence[FilePatch]) -> StoredPatch:
        patch = b"".join(file_patch.patch for file_patch in file_patches)
        return StoredPatch(patch, self._prefix, self._work_folder, self._runs.home.originals(self._run.id))


def is_applied(runs: Runs, run_id: str, patch: bytes) -> bool:
    """Tells whether the whole patch is applied to some folder."""
    if not patch:
        return False
    by_folder: dict[str, set[str | None]] = defaultdict(set)
    for file in runs.deliveries.log(run_id).files:
        by_folder[file.folder_key].add(file.fingerprint)
    applied_json = AppliedJson(runs.home.results(run_id))
    for folder in applied_json.folders:
        by_folder[folder_key(folder)].update(map(_fingerprint, applied_json.pieces_on(folder)))
    whole = set(map(_fingerprint, split_patch(patch))) if by_folder else set()
    return bool(whole) and any(whole <= fingerprints for fingerprints in by_folder.values())


def verify_hint(checks: Sequence[str] = (), exclude: Sequence[str] = (), include: Sequence[str] = ()) -> str:
    """Returns a sentence with the command that checks the user's files as the run was checked."""
    return f"To check them as they are now, run `{verify_command(check=checks, exclude=exclude, include=include)}`."


def verify_command(**flags: Sequence[str]) -> str:
    """Returns `resolve verify` with each of the flags, once for each of its values."""
    words = (word for flag, values in flags.items() for value in values for word in (f"--{flag}", value))
    return shlex.join(["resolve", "verify", *words])


def _paths_under(folder: str, known: list[ChangedPaths]) -> set[str]:
    return {path for paths in known for path in paths if folder == "." or f"{path}/".startswith(f"{folder}/")}


def _fingerprint(file_patch: FilePatch) -> str:
    return hashlib.sha256(file_patch.patch).hexdigest()[:32]
