"""Makes one environment: its system packages, its toolchains, and then each component's installs."""

import asyncio
import secrets
import time
from collections.abc import AsyncIterator, Callable, Mapping, Sequence
from contextlib import asynccontextmanager
from dataclasses import dataclass, field, replace
from pathlib import Path

from resolve.core import events
from resolve.core.environment import Environment, KeptSetup
from resolve.core.errors import SetupError
from resolve.core.files import Files
from resolve.core.journal import Journal
from resolve.core.ports import Progress, SetupSandbox, SetupSandboxes
from resolve.core.setup_request import SetupRequest
from resolve.core.text import join_names
from resolve.core.toolchains import InstalledToolchain
from resolve.environments.component import OWN_SETUP, Component
from resolve.environments.installing import Installation, cache_key, describe_step
from resolve.environments.spec import EnvironmentSpec
from resolve.environments.system_packages import install_system_packages
from resolve.environments.toolchains import IN_DEFAULT_IMAGE, find_present, is_provided, request_for
from resolve.filesystem import remove_folder
from resolve.languages.project import Location, Toolchain

_INSTALL_REMEDY = "Fix that, or give `--setup` a command that works; `resolve init --with-model` can look for one."
_TOOLCHAIN_REMEDY = (
    "Check the version, the network, conda's mirror and that pip's index has py-rattler, "
    "or give `--image` an image that has the toolchain."
)
_PACKAGE_REMEDY = "Check the network and apt's sources. With your own `--setup`, this is only a warning."
_LACKING_REMEDY = "The run continues without it. If the tests need it, install Debian's counterpart with `--setup`."


@dataclass
class Setup:
    """Sets up `spec` from `files`, unless that is cached. A project that fails ends up in `failed_setups`.

    `request` has the image to start from, and the folder below which the sandboxes get their files. `check_out` writes
    `files` to a folder, with the git `tags` from which a project may take its version. What is kept serves only
    set-ups of the same `owner`.
    """

    spec: EnvironmentSpec
    files: Files
    tags: Sequence[str]
    owner: str
    request: SetupRequest
    sandboxes: SetupSandboxes
    check_out: Callable[[Path], object]
    journal: Journal
    progress: Progress
    _failures: dict[str, str] = field(default_factory=dict)
    _lacking: set[str] = field(default_factory=set)

    async def run(self) -> Environment:
        """Returns the environment. Raises `SetupError` if a set-up that was not detected fails."""
        image = await self._add_system_packages()
        is_bundled = self.sandboxes.is_bundled(self.request.image)
        components = list(self.spec.components)
        if is_bundled and not self.sandboxes.uses_host:
            components = [_without_provided(component, IN_DEFAULT_IMAGE) for component in components]
        # A user's image may hold a copy of the project, which has to be linked to the workspace.
        may_hold_a_copy = not is_bundled and bool(self.spec.inputs)
        kept: KeptSetup | None = None
        if may_hold_a_copy or any(component.needs_setup for component in components):
            key = f"{cache_key(self.files, self.spec)} {self.request.logins} {self.tags} {self.owner}"
            kept = await asyncio.to_thread(self.sandboxes.kept, image, key)
            kept = kept or await self._make(image, key, components, may_hold_a_copy)
        kept = kept or KeptSetup(image)
        return Environment(kept.image, kept.built, self._failures)

    async def _add_system_packages(self) -> str:
        """Returns an image that has the system packages. It does not depend on the repository's files."""
        packages = {package.name: package for part in self.spec.components for package in part.system_packages}
        if not packages or self.sandboxes.uses_host:
            return self.request.image
        layer = await self._layer_with(sorted(packages))
        # Workflows run on Ubuntu, with further sources. Many a package of theirs is one that no test needs.
        if lacking := [f"{name}{_at(packages[name].location)}" for name in layer.lacking]:
            self._note(f"Debian has no package {join_names(lacking)}. {_LACKING_REMEDY}", is_warning=True)
        return layer.image

    async def _layer_with(self, names: list[str]) -> KeptSetup:
        """Returns the image with these packages. Those that apt does not have are not sought again."""
        image = self.request.image
        key, is_shared = f"apt packages {names}", self.sandboxes.is_bundled(image)
        if kept := await asyncio.to_thread(self.sandboxes.kept, image, key, is_shared):
            return kept
        async with self._open(replace(self.request, online=True, downloads=None, is_shared=is_shared)) as sandbox:
            # A run that this one waited for may have made it.
            if kept := await asyncio.to_thread(self.sandboxes.kept, image, key, is_shared):
                return kept
            self.progress(f"Installing system packages, once: {join_names(names)}")
            lacking, errors = await install_system_packages(sandbox, names, self._seconds)
            if not errors:
                return await sandbox.keep(key, lacking=lacking)
            self._report_packages(errors)
            if len(lacking) + len(errors) == len(names):
                return KeptSetup(image, lacking=tuple(lacking))
            key += f" without {sorted(errors)}"  # so that the next run tries again
            kept = await asyncio.to_thread(self.sandboxes.kept, image, key, is_shared)
            return kept or await sandbox.keep(key, lacking=lacking)

    def _report_packages(self, errors: Mapping[str, SetupError]) -> None:
        for component in self.spec.components:
            for package in (package for package in component.system_packages if package.name in errors):
                what = f"The system package {package.name}{_at(package.location)} was not installed"
                cause = _sentence(what, errors[package.name], _PACKAGE_REMEDY)
                if self.spec.are_commands_detected:
                    self._fail(component, cause)
                else:
                    self._note(cause, is_warning=True)

    async def _make(
        self, image: str, key: str, components: Sequence[Component], may_hold_a_copy: bool
    ) -> KeptSetup | None:
        """Runs the set-up. Returns None if it turns out that the image needs none."""
        components = await self._without_present_toolchains(image, components)
        components, toolchains = await self._install_toolchains(components)
        if not (may_hold_a_copy or any(component.needs_setup for component in components)):
            return None
        began, is_online = time.monotonic(), any(component.installs for component in components)
        request = replace(self.request, image=image, online=is_online, toolchains=toolchains)
        earlier, key_in_part = await asyncio.to_thread(self._kept_in_part, image, key)
        lacked = set(earlier.lacking if earlier else ())
        async with self._open(request, with_files=is_online or may_hold_a_copy) as sandbox:
            installation = Installation(sandbox, self.files, self._seconds)
            # What failed before comes first. If all of it fails again, the rest need not be repeated.
            roots = {component.root for component in components if component.name in lacked}
            for index in sorted(range(len(components)), key=lambda index: components[index].root not in roots):
                if self._lacking != lacked or not earlier:
                    components[index] = await self._install(installation, components[index], components)
            if earlier and self._lacking == lacked:
                return earlier
            built, dropped = await installation.finish(components)
            if dropped and not self.spec.are_commands_detected:
                names = join_names(dropped)
                self._note(
                    f"Not kept from the set-up, because they would go out of date: {names}. Build in a --check instead."
                )
            if self._lacking:
                return await sandbox.keep(key_in_part, built, sorted(self._lacking))
            kept = await sandbox.keep(key, built)
        if steps := [describe_step(step) for part in components if part.is_shown for step in part.installs]:
            self._note(f"Set up in {time.monotonic() - began:.0f} s, and kept for later runs: {join_names(steps)}")
        return kept

    def _kept_in_part(self, image: str, key: str) -> tuple[KeptSetup | None, str]:
        """Returns the latest set-up in which something failed, and the key for the next such one.

        They are kept under keys of their own, so that each run tries again.
        """
        latest, key = None, f"{key} in part"
        while kept := self.sandboxes.kept(image, key):
            latest, key = kept, f"{key}+"
        return latest, key

    async def _without_present_toolchains(self, image: str, components: Sequence[Component]) -> list[Component]:
        """Leaves out what the machine has in a version that fits, and what a user's image has in any version."""
        packages = sorted({toolchain.package for component in components for toolchain in component.toolchains})
        uses_host = self.sandboxes.uses_host
        if not packages or (self.sandboxes.is_bundled(self.request.image) and not uses_host):
            return list(components)
        async with self._open(SetupRequest(image, self.request.folder, self.request.run_id)) as sandbox:
            present = await find_present(sandbox, packages)
        return [_without_provided(component, present, in_any_version=not uses_host) for component in components]

    async def _install_toolchains(
        self, components: Sequence[Component]
    ) -> tuple[list[Component], tuple[InstalledToolchain, ...]]:
        """Returns the components, those that lack a toolchain without their installs, and what is to be mounted."""
        outcomes: dict[Toolchain, InstalledToolchain | SetupError] = {}
        usable = []
        for component in components:
            installed = []
            for toolchain in component.toolchains:
                wanted = replace(toolchain, location=None)
                if wanted not in outcomes:
                    outcomes[wanted] = await self._install_toolchain(toolchain)
                if isinstance(error := outcomes[wanted], SetupError):
                    what = f"The toolchain {toolchain.package}{_at(toolchain.location)} was not installed"
                    self._fail(component, _sentence(what, error, _TOOLCHAIN_REMEDY))
                    self._lacking.add(component.name)
                else:
                    installed.append(toolchain)
            is_complete = len(installed) == len(component.toolchains)
            usable.append(component if is_complete else replace(component.without_installs(), toolchains=(*installed,)))
        mounted = {found.name: found for found in outcomes.values() if isinstance(found, InstalledToolchain)}
        return usable, tuple(mounted.values())

    async def _install_toolchain(self, toolchain: Toolchain) -> InstalledToolchain | SetupError:
        try:
            request = request_for(toolchain)
            async with self._scratch_folder() as folder:
                installed = await self.sandboxes.toolchain(
                    request, folder, self.request.run_id, self._seconds, self.progress
                )
        except SetupError as error:
            return error
        if installed.specifier != request.versions[0]:
            self._note(f"conda-forge has no {request}{_at(toolchain.location)}, so {installed.version} is used.")
        return installed

    async def _install(
        self, installation: Installation, component: Component, components: Sequence[Component]
    ) -> Component:
        """Runs a component's installs. Returns it, without them if they left nothing."""
        if component.installs and component.is_shown:
            shown = ", ".join(map(describe_step, component.installs))
            self.progress(f"Setting up {component.root or 'the repository'}, once: {shown}")
        elif component.installs:
            self.progress(f"Setting up {component.kind}, once")
        try:
            failure: SetupError | None = await installation.install(component, components)
        except SetupError as error:
            if component.kind == OWN_SETUP:
                raise
            failure, component = error, component.without_installs()
        if failure:
            self._fail(component, _sentence("", failure, _INSTALL_REMEDY))
            self._lacking.add(component.name)
        return component

    @asynccontextmanager
    async def _open(self, request: SetupRequest, with_files: bool = False) -> AsyncIterator[SetupSandbox]:
        async with self._scratch_folder() as folder:
            await asyncio.to_thread(self.check_out if with_files else Path.mkdir, folder)
            async with self.sandboxes.open(replace(request, folder=folder), self.progress) as sandbox:
                yield sandbox

    @asynccontextmanager
    async def _scratch_folder(self) -> AsyncIterator[Path]:
        """Yields the path of a folder that is yet to be made, and removes it afterwards."""
        self.request.folder.mkdir(parents=True, exist_ok=True)
        folder = self.request.folder / f"setup-{secrets.token_hex(4)}"
        try:
            yield folder
        finally:
            await asyncio.to_thread(remove_folder, folder)

    @property
    def _seconds(self) -> int:
        return self.journal.run.options.setup_timeout

    def _fail(self, component: Component, cause: str) -> None:
        roots = [root for root in component.needed_by if root not in self._failures]
        self._failures |= dict.fromkeys(roots, self.journal.masker.text(cause))
        if roots:
            place = f"The project in {roots[0]}/" if roots[0] else "The project"
            self._note(f"{place} is not set up. {cause}", is_warning=True)

    def _note(self, text: str, is_warning: bool = False) -> None:
        self.journal.record(events.Note(text=text, is_warning=is_warning))


def _without_provided(component: Component, present: dict[str, str], in_any_version: bool = False) -> Component:
    lacking = (toolchain for toolchain in component.toolchains if not is_provided(toolchain, present, in_any_version))
    return replace(component, toolchains=tuple(lacking))


def _sentence(what: str, error: SetupError, remedy: str) -> str:
    cause = ": ".join(filter(None, [error.cause, error.gist])).rstrip(".")
    return ". ".join(filter(None, [what, cause, remedy]))


def _at(location: Location | None) -> str:
    return f" ({location})" if location else ""
