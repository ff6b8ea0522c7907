"""Gives each of a run's checkpoints its environment. A set-up happens once, and is then found in the cache.

A set-up has a network, so it reads only the user's own files. All later work, a session's earlier messages included,
counts as a patch, and is set up only with `install_changes`. Without that, only its dependencies are fetched.
"""

import asyncio
import hashlib
import posixpath
import secrets
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field, fields, replace
from functools import partial
from pathlib import Path

from resolve.changes.dependencies import dependency_changes
from resolve.changes.manifests import broken_manifests
from resolve.core import events
from resolve.core.concurrency import in_daemon_thread
from resolve.core.environment import Environment, StaleDependencies
from resolve.core.errors import SandboxError, SetupError, UsageError
from resolve.core.files import Files
from resolve.core.journal import Journal
from resolve.core.options import Options
from resolve.core.ports import Checkpoints, Progress, Sandboxes, SetupSandboxes
from resolve.core.setup_request import SetupRequest
from resolve.core.text import join_names
from resolve.environments.fetching import Fetched, Fetcher
from resolve.environments.installing import cache_key
from resolve.environments.logins import build_gets_logins, login_access
from resolve.environments.services.components import with_services
from resolve.environments.setup import Setup
from resolve.environments.spec import EnvironmentSpec, detect_environment
from resolve.filesystem import remove_folder
from resolve.languages.dependencies import DependencyChange
from resolve.languages.file_endings import is_compiled_source
from resolve.languages.paths import is_manifest
from resolve.languages.registry import INSTALLERS
from resolve.projects.reading import Readings

_NO_LOGINS = (
    "The `setup` in resolve.toml is not trusted, so it gets none of the logins of your package indexes and proxies. "
    "`resolve trust` allows them."
)
# A run of a check is recorded under its checkpoint, so a tree in another environment needs a checkpoint of its own.
_ENVIRONMENT_MARK = ".resolve-environment"
_NOTHING_TO_TEST = "No change could be tested, so no model was called. `--setup none` goes on without a set-up."


@dataclass
class EnvironmentBuilder:
    """Builds the environments of one run. `trees` is the folder in which a set-up gets its copy of the files."""

    journal: Journal
    trees: Path
    checkpoints: Checkpoints
    sandboxes: Sandboxes
    setup_sandboxes: SetupSandboxes
    progress: Progress
    readings: Readings = field(default_factory=Readings)
    _patch_setups: dict[str, "asyncio.Task[Environment | str]"] = field(default_factory=dict)
    _fetcher: Fetcher | None = None
    _changes: dict[tuple[str, str], list[DependencyChange]] = field(default_factory=dict)
    _marked: dict[str, Environment] = field(default_factory=dict)
    _base_key: str | None = None
    _users_files: str | None = None
    _workdir: str = ""

    async def begin(self, prepared: events.Prepared) -> Environment:
        """Sets up the base's environment. Raises `SetupError` if the run cannot sensibly go on with what failed."""
        self._users_files, self._workdir = prepared.users_files or prepared.base, prepared.workdir
        files, spec = await self._base_spec(prepared)
        for sentence in spec.notes():
            self._note(sentence)
        environment = await self._set_up(files, spec, await self._image(files, spec))
        failures = environment.failed_setups
        # Beside a patch's set-up that works, one of the base's that failed by chance would pass for proof.
        if failures and self.journal.run.options.install_changes:
            raise SetupError(_describe(failures), [], remedy="The run can continue without --install-changes.")
        tested = {project.root for project in spec.reading.projects if project.tests}
        if tested and tested <= failures.keys() and self._pays_for_a_change():
            raise SetupError(_describe(failures), [], remedy=_NOTHING_TO_TEST)
        return environment

    async def is_there(self, image: str) -> bool:
        """Tells whether the image exists or can be fetched."""
        try:
            return bool(image and await in_daemon_thread(lambda: self.sandboxes.prepare(image, self.progress)))
        except SandboxError:
            return False

    async def of(self, checkpoint: str) -> Environment:
        """Returns the environment in which the checkpoint's commands run."""
        own = self._marked.get(checkpoint) or await self._patch_environment(checkpoint)
        if isinstance(own, Environment):
            return own
        fetched = await self._fetch(checkpoint)
        return fetched.environment if fetched else self._base_environment

    async def with_dependencies_of(self, checkpoint: str, patch: str) -> str:
        """Returns a checkpoint with these files that can use the patch's dependencies. The base stays as it is."""
        changes = await self._dependency_changes(self._prepared.base, patch)
        if checkpoint == self._prepared.base or not any(change.changed for change in changes):
            return checkpoint
        # Without a dependency that the patch drops, the old source would not compile.
        compiled = (each for each in changes if each.ecosystem.builds_from_manifests)
        roots = {posixpath.dirname(each.path) for change in compiled if not change.dropped for each in change.changed}
        changed = await self._changed_paths(checkpoint, patch)
        manifests = [path for path in changed if is_manifest(path) and posixpath.dirname(path) in roots]
        tree = await asyncio.to_thread(self.checkpoints.compose, checkpoint, patch, manifests, {})
        return await self._mark(tree, await self.of(patch))

    async def with_build_tools(self, checkpoint: str, patch: str) -> str | None:
        """Returns a checkpoint with these files that can use the patch's build tools, if those can be fetched."""
        fetcher, patch = await self._get_fetcher(), await self._without_holdout(patch)
        changed = await self._changed_paths(self._prepared.base, patch)
        changes = await asyncio.to_thread(self._declared, fetcher.files.checkpoint, patch)
        touched = (change for change in changes if any(map(change.project.contains, changed)))
        fetched = await fetcher.fetch([(each, each.ecosystem.build_tools(each)) for each in touched])
        if fetched.problem:
            self._note(f"The package was not built, so its contents were not checked. {fetched.problem}")
            return None
        return await self._mark(checkpoint, fetched.environment)

    async def stale_dependencies(self, checkpoint: str) -> StaleDependencies:
        """Tells how the checkpoint's environment falls short, through this run's changes or through earlier work."""
        changed = await self._changed_paths(self._prepared.base, checkpoint)
        base, head = Files(self.checkpoints, self._prepared.base), Files(self.checkpoints, checkpoint)
        if broken := await asyncio.to_thread(" ".join, broken_manifests(base, head, changed)):
            return StaleDependencies(failure=broken)
        outdated = await asyncio.to_thread(_outdated_copies, head, changed)
        if own := await self._patch_environment(checkpoint):
            return StaleDependencies(failure=own if isinstance(own, str) else None, outdated_copies=outdated)
        installed = self._prepared.base
        if self._prepared.users_files not in (None, installed):
            installed = (await self._setup_source(self._prepared)).checkpoint
            changed = await self._changed_paths(installed, checkpoint)
        has_library = any(path.endswith(".so") for path in self._prepared.built)
        copied = await asyncio.to_thread(self._copied_folders, Files(self.checkpoints, installed))
        stale = (path for path in changed if path.startswith(copied) or (has_library and is_compiled_source(path)))
        manifests = tuple(filter(is_manifest, changed))
        failed_setups = self._prepared.failed_setups
        shortfall = StaleDependencies(manifests, tuple(stale), failed_setups=failed_setups, outdated_copies=outdated)
        return await self._after_fetching(checkpoint, shortfall)

    async def close(self) -> None:
        if self._fetcher:
            await self._fetcher.close()
        for task in self._patch_setups.values():
            task.cancel()
        await asyncio.gather(*self._patch_setups.values(), return_exceptions=True)

    @property
    def _prepared(self) -> events.Prepared:
        prepared = self.journal.run.newest(events.Prepared)
        assert prepared
        return prepared

    @property
    def _base_environment(self) -> Environment:
        return Environment(**{each.name: getattr(self._prepared, each.name) for each in fields(Environment)})

    async def _fetch(self, checkpoint: str) -> Fetched | None:
        """Fetches what the checkpoint declares beyond the user's own files. Returns None if there is nothing."""
        run, prepared = self.journal.run, self._prepared
        if run.options.install_changes or run.start.is_terminal:
            return None
        changes = await self._dependency_changes(prepared.users_files or prepared.base, checkpoint)
        wanted = [(change, change.changed) for change in changes if change.changed]
        return await (await self._get_fetcher()).fetch(wanted) if wanted else None

    async def _after_fetching(self, checkpoint: str, stale: StaleDependencies) -> StaleDependencies:
        """Takes into account what was fetched. A patch is not blamed for what earlier work asked for."""
        fetched, base = await self._fetch(checkpoint), self._prepared.base
        if not fetched or not fetched.problem:
            return replace(stale, manifests=()) if fetched else stale
        if not any(change.changed for change in await self._dependency_changes(base, checkpoint)):
            return stale
        problem, earlier = self.journal.masker.text(fetched.problem), await self._fetch(base)
        if fetched.is_unresolvable and not (earlier and earlier.problem):
            return StaleDependencies(failure=problem)
        return replace(stale, unfetched=problem)

    async def _get_fetcher(self) -> Fetcher:
        if not self._fetcher:
            run, base = self.journal.run, self._base_environment
            files, spec = await self._detect((await self._setup_source(self._prepared)).checkpoint)
            request = SetupRequest(base.image, self.trees, run.id, logins="relayed", adds_to_setup=True)
            check_out, seconds = partial(self._check_out, files), run.options.setup_timeout
            fetcher = Fetcher(base, spec, files, request, self.setup_sandboxes, check_out, self.progress, seconds)
            self._fetcher = self._fetcher or fetcher
        return self._fetcher

    async def _dependency_changes(self, old: str, new: str) -> list[DependencyChange]:
        if (old, new) not in self._changes:
            has_any = any(map(is_manifest, await self._changed_paths(old, new)))
            found = await asyncio.to_thread(self._declared, old, await self._without_holdout(new)) if has_any else []
            self._changes[old, new] = found
        return self._changes[old, new]

    def _declared(self, old: str, new: str) -> list[DependencyChange]:
        base = Files(self.checkpoints, old)
        return list(dependency_changes(self.readings.of(base).projects, base, Files(self.checkpoints, new)))

    async def _mark(self, checkpoint: str, environment: Environment) -> str:
        mark = {_ENVIRONMENT_MARK: environment.image.encode()}
        marked = await asyncio.to_thread(self.checkpoints.compose, checkpoint, checkpoint, (), mark)
        self._marked[marked] = environment
        return marked

    async def _without_holdout(self, checkpoint: str) -> str:
        """Takes out the held-out files, which never go where there is a network."""
        base, holdout = self._prepared.base, self._prepared.holdout
        if not holdout:
            return checkpoint
        return await asyncio.to_thread(
            lambda: self.checkpoints.compose(checkpoint, base, self.checkpoints.paths(holdout), {})
        )

    def _pays_for_a_change(self) -> bool:
        """Tells whether a model is about to work on a change, with nobody there to decide whether it should."""
        run = self.journal.run
        is_question = run.kind == "question" if run.kind else run.start.task.rstrip().endswith("?")
        is_watched = run.start.is_message or run.start.by_hand
        return not (run.start.verify_against or is_watched or is_question or run.options.setup == "none")

    def _copied_folders(self, files: Files) -> tuple[str, ...]:
        built = self._prepared.built
        return tuple(folder for installer in INSTALLERS for folder in installer.copied_folders(files, built))

    async def _base_spec(self, prepared: events.Prepared) -> tuple[Files, EnvironmentSpec]:
        run, files = self.journal.run, await self._setup_source(prepared)
        spec = await asyncio.to_thread(detect_environment, files, self._options(), prepared.workdir, self.readings)
        if manifests := list(filter(is_manifest, await self._changed_paths(files.checkpoint, prepared.base))):
            self._note(f"Earlier work changed {join_names(manifests)}. At most its dependencies are fetched.")
        # A stored message may lack `users_files`, and then nothing tells them from earlier work.
        is_mixed = run.start.session and not prepared.users_files and not run.options.install_changes
        if is_mixed and (spec.commands or spec.dockerfile or spec.image != spec.offline().image):
            self._note("This message continues without a set-up. Send it again to run the set-up.", is_warning=True)
            return files, spec.offline()
        return files, spec

    async def _setup_source(self, prepared: events.Prepared) -> Files:
        """Returns the files that the base's environment is made from."""
        users_files = Files(self.checkpoints, prepared.users_files or prepared.base)
        if users_files.checkpoint == prepared.base or not self.journal.run.options.install_changes:
            return users_files
        base, spec = await self._detect(prepared.base)
        with suppress(UsageError):  # only the earlier work may have the Dockerfile
            # Earlier work must never make what is kept under the key of the user's own files.
            if cache_key(*await self._detect(users_files.checkpoint)) == cache_key(base, spec):
                return users_files
        return base

    async def _changed_paths(self, old: str, new: str) -> list[str]:
        return await asyncio.to_thread(self.checkpoints.differing, old, new) if old != new else []

    async def _patch_environment(self, checkpoint: str) -> Environment | str | None:
        """Returns a patch's own environment, or why its set-up failed, or None where the base's serves."""
        base, run = self._prepared.base, self.journal.run
        # A person at a terminal keeps the environment that they began in.
        if not run.options.install_changes or run.start.is_terminal or checkpoint == base:
            return None
        checkpoint = await self._without_holdout(checkpoint)
        try:
            files, spec = await self._detect(checkpoint)
        except UsageError as error:
            return error.cause
        key = cache_key(files, spec)
        self._base_key = self._base_key or cache_key(*await self._detect(base))
        if key == self._base_key:
            return None
        if key not in self._patch_setups:
            self._patch_setups[key] = asyncio.create_task(self._set_up_patch(files, spec))
        return await asyncio.shield(self._patch_setups[key])

    async def _set_up_patch(self, files: Files, spec: EnvironmentSpec) -> Environment | str:
        try:
            environment = await self._set_up(files, spec, await self._image(files, spec))
        except SetupError as error:
            self._note(f"With the patch's manifests: {error.cause}. {error.gist}")
            return f"{error.cause}. {error.gist}"
        return _describe(environment.failed_setups) or environment

    async def _detect(self, checkpoint: str) -> tuple[Files, EnvironmentSpec]:
        files = Files(self.checkpoints, checkpoint)
        workdir = self._workdir or self.journal.run.workdir
        return files, await asyncio.to_thread(detect_environment, files, self._options(), workdir, self.readings)

    async def _image(self, files: Files, spec: EnvironmentSpec) -> str:
        """Fetches the image. A devcontainer's that cannot be had gives way to the default, with a warning."""
        try:
            return await in_daemon_thread(lambda: self._fetch_image(files, spec))
        except (SandboxError, UsageError) as error:
            if not (spec.is_image_detected and (spec.image or spec.dockerfile)):
                raise
            image = await self._image(files, EnvironmentSpec())
            self._note(f"{error.cause}, so the run goes on in {image}.", is_warning=True)
            return image

    def _fetch_image(self, files: Files, spec: EnvironmentSpec) -> str:
        if spec.dockerfile:
            key, folder = f"{cache_key(files, replace(spec, components=()))} {self._owner(files)}", self._new_folder()
            try:
                with_logins = build_gets_logins(spec, self.journal.run.start.provenance, self._is_patch(files))
                return self.setup_sandboxes.build(
                    spec.dockerfile, key, lambda: self._check_out(files, folder), self.progress, with_logins
                )
            finally:
                remove_folder(folder)
        if spec.image and spec.is_image_detected:
            self.setup_sandboxes.pull(spec.image, self.progress)
        return self.sandboxes.prepare(spec.image, self.progress)

    async def _set_up(self, files: Files, spec: EnvironmentSpec, image: str) -> Environment:
        run, is_patch = self.journal.run, self._is_patch(files)
        logins = login_access(spec, run.start.provenance, is_patch)
        if logins == "none" and self.setup_sandboxes.has_logins():
            self._note(_NO_LOGINS, is_warning=True)
        # An upload can claim any name, and no later set-up may find what a patch or another repository downloaded.
        has_downloads = not is_patch and run.start.origin in ("folder", "session")
        downloads = (
            hashlib.sha256(repr((self._repository, logins)).encode()).hexdigest()[:20] if has_downloads else None
        )
        request = SetupRequest(image, self.trees, run.id, logins=logins, downloads=downloads)
        check_out, owner = partial(self._check_out, files), self._owner(files)
        tags = await asyncio.to_thread(self.checkpoints.tags) if spec.commands else []
        setup = Setup(spec, files, tags, owner, request, self.setup_sandboxes, check_out, self.journal, self.progress)
        environment = await setup.run()
        is_served = any(each.services and each.root not in environment.failed_setups for each in spec.reading.projects)
        return with_services(environment, spec.reading.projects) if spec.has_services and is_served else environment

    def _options(self) -> Options:
        """Returns the run's options, with the set-up command as the user gave it."""
        options = self.journal.run.options
        return options.model_copy(update={"setup": options.setup and self.journal.masker.unmask_command(options.setup)})

    def _is_patch(self, files: Files) -> bool:
        return files.checkpoint != self._users_files

    def _owner(self, files: Files) -> str:
        """Tells whose set-up this is. Equal manifests are not enough to share one, since a build may run any file."""
        return ascii((self._repository, self.journal.run.start.origin == "upload", self._is_patch(files)))

    @property
    def _repository(self) -> str:
        """The top of the files that the run has, which is the same from whichever folder it was started."""
        run = self.journal.run
        return run.start.repo.removesuffix(f"/{self._workdir or run.workdir}")

    def _new_folder(self) -> Path:
        return self.trees / f"setup-{secrets.token_hex(4)}"

    def _check_out(self, files: Files, folder: Path) -> Path:
        self.checkpoints.check_out_alone(files.checkpoint, folder, self.sandboxes.owner)
        return folder

    def _note(self, text: str, is_warning: bool = False) -> None:
        self.journal.record(events.Note(text=text.strip(), is_warning=is_warning))


def _outdated_copies(files: Files, changed: list[str]) -> tuple[str, ...]:
    return tuple(sentence for installer in INSTALLERS for sentence in installer.outdated_copies(files, changed))


def _describe(failures: Mapping[str, str]) -> str:
    return " ".join(dict.fromkeys(failures.values()))
