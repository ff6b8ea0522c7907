"""Runs the steps of a set-up in its sandbox."""

import hashlib
import re
import shlex
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path

from resolve.core.command_output import Output
from resolve.core.files import Files
from resolve.core.ports import SetupSandbox
from resolve.core.text import decode_escaped, one_line, without_logins
from resolve.environments.build_outputs import sort_products
from resolve.environments.component import OWN_SETUP, Component
from resolve.environments.failures import StepError
from resolve.environments.scopes import scope_of, scopes_script
from resolve.environments.spec import EnvironmentSpec
from resolve.languages.project import Step
from resolve.languages.registry import INSTALLERS, LANGUAGES

_MAX_LISTING_BYTES = 256 << 20
_HELPER_DEFINITION = re.compile(r"(?m)^([a-z]+(?:_[a-z]+)+)\(\)")
_WHOLE_WORD = re.compile(r"(?<!\S)\w+(?![^\s;])")


def cache_key(files: Files, spec: EnvironmentSpec) -> str:
    """Returns a hash of all that the result of a set-up depends on, except the image."""
    parts = [
        *_scripts().values(),
        *(installer.prelude() + installer.on_start() + installer.relink_script() for installer in INSTALLERS),
        *(repr(_without_locations(component)) for component in spec.components),
        repr(spec.dockerfile),
        files.digest(spec.inputs),
    ]
    return hashlib.sha256("\0".join(parts).encode(errors="surrogateescape")).hexdigest()


def describe_step(step: Step) -> str:
    return one_line(describe_install(step.command), 120)


def describe_install(command: str) -> str:
    """Drops a command's logins, and puts words in brackets in place of the set-up's own shell functions."""
    helpers = {name for installer in INSTALLERS for name in _HELPER_DEFINITION.findall(installer.prelude())}
    text = without_logins(command)
    return _WHOLE_WORD.sub(lambda word: f"({word[0].replace('_', ' ')})" if word[0] in helpers else word[0], text)


@dataclass(frozen=True)
class Installation:
    """The steps of one set-up, each of which may take `seconds`. A step that fails raises `StepError`."""

    sandbox: SetupSandbox
    files: Files
    seconds: int

    async def install(self, component: Component, components: Sequence[Component]) -> StepError | None:
        """Runs a component's installs, among all `components`. If one fails, its folder is left empty.

        If that install's fallback works, the others go on, and the error is returned and not raised.
        """
        failure = None
        for step in component.installs:
            what = f"The set-up `{describe_step(step)}`" if component.is_shown else f"Setting up {component.kind}"
            place = f" ({step.location})" if step.location else ""
            try:
                await self._run(what + place, _script(step, component, components))
            except StepError as error:
                failure = failure or error
                if not await self._fall_back(step, component, components):
                    await self._run("The set-up", f"rm -rf {component.folder}")
                    raise failure from None
        return failure

    async def extend(self, what: str, components: Sequence[Component]) -> list[str]:
        """Runs the components' installs in an environment that was kept, and returns its new `built` paths."""
        await self._run(what, _scripts()["reopen.sh"])
        # The programs of what these install are on the PATH of any later step.
        for component in sorted(components, key=lambda component: bool(component.program_folders)):
            for step in component.installs:
                await self._run(what, _script(step, component, components))
        return (await self.finish(components))[0]

    async def finish(self, components: Sequence[Component]) -> tuple[list[str], list[str]]:
        """Makes the sandbox ready to be kept. Returns the `built` paths, and those that were written and not kept."""
        scripts, files = _scripts(), self.files
        project = next(filter(None, (installer.project_name(files) for installer in INSTALLERS)), "")
        arguments = shlex.join(["set", "--", project, self.sandbox.working_folder])
        what = "Linking the image's copy of the project to the workspace"
        relink = "\n".join(installer.relink_script() for installer in INSTALLERS)
        listing = await self._run(what, f"{arguments}\n{scripts['adopt.sh']}", relink, _MAX_LISTING_BYTES)
        found = [decode_escaped(path) for path in listing.data.split(b"\0")[1:-1]]
        kept, dropped = sort_products((path for path in found if not path.startswith("/")), files.paths)
        await self._run("The set-up", scripts["shims.sh"], scopes_script(components) + scripts["scopes.sh"])
        await self._run("The set-up", "cat >/opt/resolve/enter.sh", _enter_script(components))
        await self._run("Keeping what the set-up made", scripts["finish.sh"], "".join(f"{path}\n" for path in kept))
        return [*kept, *(path for path in found if path.startswith("/"))], dropped

    async def _fall_back(self, step: Step, component: Component, components: Sequence[Component]) -> bool:
        if not step.fallback:
            return False
        try:
            await self._run("The set-up", _script(replace(step, command=step.fallback), component, components))
        except StepError:
            return False
        return True

    async def _run(self, what: str, script: str, stdin: str = "", keep: int = 1 << 16) -> Output:
        data = stdin.encode(errors="surrogateescape")
        output = await self.sandbox.run(_scripts()["begin.sh"] + script, self.seconds, stdin=data, keep=keep)
        if output.exit_code != 0:
            raise StepError(what, output, self.seconds)
        return output


def _script(step: Step, component: Component, components: Sequence[Component]) -> str:
    """Returns the shell text that makes a component active, and then runs one of its installs."""
    is_own = component.kind == OWN_SETUP
    scope = scope_of(step.folder if is_own else component.root, components, leader=component)
    languages = (language for language in LANGUAGES if is_own or language.name in (component.kind, step.language))
    lines = [
        scope.exports(),
        "export PATH=" + scope.path_around('"$PATH"') + (" RESOLVE_OWN_SETUP=1" if is_own else ""),
        f"mkdir -p {component.folder}",
        *(language.installer.prelude() for language in languages),
        step.script(),
    ]
    return "\n".join(lines)


def _enter_script(components: Sequence[Component]) -> str:
    lines = [_scripts()["enter.sh"], *(installer.on_start() for installer in INSTALLERS)]
    for component in components:
        if component.on_start:
            lines += [f"resolve_kept=$RESOLVE_PROJECT_DIR RESOLVE_PROJECT_DIR={component.folder}", component.on_start]
            lines += ["RESOLVE_PROJECT_DIR=$resolve_kept"]
    return "\n".join([*lines, ""])


def _without_locations(component: Component) -> Component:
    """Leaves out where each fact was read, so that a line that only moved causes no new set-up."""
    return replace(
        component,
        toolchains=tuple(replace(toolchain, location=None) for toolchain in component.toolchains),
        system_packages=tuple(replace(package, location=None) for package in component.system_packages),
        installs=tuple(replace(step, location=None) for step in component.installs),
    )


@cache
def _scripts() -> dict[str, str]:
    folder = Path(__file__).with_name("scripts")
    return {path.name: path.read_text() for path in sorted(folder.iterdir()) if path.is_file()}
