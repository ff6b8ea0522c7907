"""Adds a patch's dependencies to the base's environment.

One sandbox downloads them, with a network and only the user's own files. A second installs them, with no network.
"""

import asyncio
import secrets
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from resolve.core.environment import Environment
from resolve.core.errors import SetupError
from resolve.core.files import Files
from resolve.core.ports import Progress, SetupSandboxes
from resolve.core.setup_request import SetupRequest
from resolve.core.text import join_names, one_line, without_logins
from resolve.environments.component import Component
from resolve.environments.failures import StepError
from resolve.environments.installing import Installation
from resolve.environments.spec import EnvironmentSpec
from resolve.filesystem import remove_folder
from resolve.languages.dependencies import UNRESOLVABLE, Dependency, DependencyChange, Fetch
from resolve.languages.project import Step

MAX_DIRECT = 30
MAX_INDIRECT = 300
MAX_FETCHES = 20


@dataclass(frozen=True)
class Fetched:
    """An environment, and why it lacks some of what was asked for. With `is_unresolvable`, nobody could have it."""

    environment: Environment
    problem: str | None = None
    is_unresolvable: bool = False


@dataclass
class Fetcher:
    """Fetches for one run. `spec` and `files` are those that the `base` environment was made from."""

    base: Environment
    spec: EnvironmentSpec
    files: Files
    request: SetupRequest
    sandboxes: SetupSandboxes
    check_out: Callable[[Path], object]
    progress: Progress
    seconds: int
    _tasks: dict[str, "asyncio.Task[Fetched]"] = field(default_factory=dict)

    async def fetch(self, wanted: Sequence[tuple[DependencyChange, Sequence[Dependency]]]) -> Fetched:
        """Returns the environment with as many of the entries as can be fetched safely."""
        entries = [each for _, own in wanted for each in own]
        if refusal := self._refusal(entries):
            return Fetched(self.base, refusal)
        problems = [
            f"{each.path} asks for `{one_line(without_logins(each.wanted), 100)}`, which is not a name and version."
            for each in entries
            if not each.is_plain
        ]
        fetches: dict[tuple[str, str], Fetch] = {}
        for change, own in wanted:
            project, plain = change.project, [each for each in own if each.is_plain]
            if plain and project.root not in self.base.failed_setups:
                fetch = change.ecosystem.fetch(change, plain)
                if isinstance(fetch, str):
                    problems.append(fetch)
                elif fetch.download:
                    fetches[project.language, project.root] = fetch
        key = repr(fetches)
        if fetches and key not in self._tasks:
            if len(self._tasks) >= MAX_FETCHES:
                return Fetched(self.base, f"A run fetches at most {MAX_FETCHES} sets of dependencies.")
            names = join_names(sorted({each.name for each in entries if each.is_plain}))
            self._tasks[key] = asyncio.create_task(self._add(fetches, names))
        fetched = await asyncio.shield(self._tasks[key]) if fetches else Fetched(self.base)
        # What was left out may be the source of what was not found.
        return Fetched(fetched.environment, problems[0]) if problems else fetched

    async def close(self) -> None:
        for task in self._tasks.values():
            task.cancel()
        await asyncio.gather(*self._tasks.values(), return_exceptions=True)

    def _refusal(self, entries: Sequence[Dependency]) -> str | None:
        indirect = sum(each.is_indirect for each in entries)
        if not self.spec.may_fetch:
            return "Nothing is fetched unless the set-up was detected, since only then are its indexes known."
        if len({each.name for each in entries if not each.is_indirect}) > MAX_DIRECT or indirect > MAX_INDIRECT:
            return f"At most {MAX_DIRECT} dependencies are fetched, and {MAX_INDIRECT} entries of lock files."
        return None

    async def _add(self, fetches: dict[tuple[str, str], Fetch], names: str) -> Fetched:
        downloads, installs = [], []
        for component in self.spec.components:
            is_failed = component.is_project and component.root in self.base.failed_setups
            fetch = fetches.get((component.kind, component.root), Fetch(""))
            component = component.without_installs() if is_failed else component
            component = replace(component, variables={**component.variables, **fetch.variables})
            downloads.append(_with_install(component, fetch.download))
            installs.append(_with_install(component, fetch.install))
        try:
            environment = await self._layer(self.base, downloads, f"Fetching {names}", online=True)
            return Fetched(await self._layer(environment, installs, f"Installing {names}", online=False))
        except SetupError as error:
            is_unresolvable = isinstance(error, StepError) and error.step_exit_code == UNRESOLVABLE
            cause = f"The dependencies do not resolve ({names})" if is_unresolvable else error.cause
            return Fetched(self.base, f"{cause}: {error.gist}", is_unresolvable)

    async def _layer(self, start: Environment, components: list[Component], what: str, online: bool) -> Environment:
        """Runs the components' installs on top of an environment, unless the result is kept already."""
        if not any(component.installs for component in components):
            return start
        key = repr((start.image, self.files.digest(self.spec.inputs), [each.installs for each in components]))
        kept = await asyncio.to_thread(self.sandboxes.kept, start.image, key)
        if not kept:
            self.progress(what)
            folder = self.request.folder / f"setup-{secrets.token_hex(4)}"
            request = replace(self.request, image=start.image, folder=folder, online=online)
            try:
                folder.parent.mkdir(parents=True, exist_ok=True)
                await asyncio.to_thread(self.check_out, folder)
                async with self.sandboxes.open(request, self.progress) as sandbox:
                    built = await Installation(sandbox, self.files, self.seconds).extend(what, components)
                    kept = await sandbox.keep(key, built)
            finally:
                await asyncio.to_thread(remove_folder, folder)
        return replace(start, image=kept.image, built=kept.built)


def _with_install(component: Component, command: str) -> Component:
    return replace(component, installs=(Step("install", command, component.root),) if command else ())
