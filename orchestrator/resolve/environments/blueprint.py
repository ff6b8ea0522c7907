"""What a run's environment is made from: the options first, and then what the repository's files say."""

import posixpath
from collections.abc import Mapping
from dataclasses import dataclass, field, replace

from resolve.core.environment import Dockerfile
from resolve.core.errors import UsageError
from resolve.core.files import Files
from resolve.core.names import is_manifest
from resolve.core.options import Options
from resolve.environments import toolchains
from resolve.environments.manifests import is_compiled, json_of, named_in, table

_DEVCONTAINERS = (".devcontainer/devcontainer.json", ".devcontainer.json")


@dataclass(frozen=True)
class Blueprint:
    """The image is the `dockerfile`'s, else `image`, else that of `recipe` (None: the default). `commands` run in it.

    The result is kept for as long as `inputs` stay the same. What was only detected may fail without ending a run.
    """

    recipe: str | None = None
    image: str | None = None
    dockerfile: Dockerfile | None = None
    is_image_detected: bool = True
    commands: tuple[str, ...] = ()
    are_commands_detected: bool = True
    aids: Mapping[str, str] = field(default_factory=dict)
    inputs: frozenset[str] = frozenset()

    def offline(self) -> "Blueprint":
        """Return this blueprint without the steps that give the repository's files a network."""
        return replace(self, image=None if self.is_image_detected else self.image, dockerfile=None, commands=())


def draw_up(files: Files, options: Options) -> Blueprint:
    found = toolchains.detect(files)
    blueprint = _image(files, options, "-".join(each.recipe for each in found) or None)
    inputs = set(filter(is_manifest, files.paths)).union(*(each.inputs for each in found))
    if blueprint.dockerfile:
        inputs |= {blueprint.dockerfile.path, *named_in(files.text(blueprint.dockerfile.path), files)}
    setup = options.setup or ("auto" if blueprint.is_image_detected else "none")
    if setup == "auto":
        commands = tuple(command for each in found for command in each.commands)
        aids = {path: text for each in found for path, text in each.aids.items()}
        blueprint = replace(blueprint, commands=commands, aids=aids)
    elif setup != "none":
        inputs |= named_in(setup, files)
        blueprint = replace(blueprint, commands=(setup,), are_commands_detected=False)
    if blueprint.dockerfile or not blueprint.are_commands_detected:  # either may compile a library
        inputs |= set(filter(is_compiled, files.paths))
    return replace(blueprint, inputs=frozenset(inputs))


def _image(files: Files, options: Options, recipe: str | None) -> Blueprint:
    if options.dockerfile:
        if (path := posixpath.normpath(options.dockerfile)) not in files.paths:
            raise UsageError(f"The repository has no file {options.dockerfile}", "Give --dockerfile a path inside it.")
        return Blueprint(dockerfile=Dockerfile(path), is_image_detected=False)
    if options.image:
        return Blueprint(image=options.image, is_image_detected=False)
    if options.sandbox == "bwrap":
        return Blueprint()
    if options.setup == "none":
        return Blueprint(recipe)
    return replace(_devcontainer(files), recipe=recipe)


def _devcontainer(files: Files) -> Blueprint:
    """Its image alone: its commands, mounts and features would reach beyond the sandbox."""
    path = next((each for each in _DEVCONTAINERS if each in files.paths), "")
    settings = json_of(files, path)
    build = table(settings, "build")

    def beside(name: object) -> str:
        return posixpath.normpath(posixpath.join(posixpath.dirname(path), str(name)))

    dockerfile, context = (
        beside(build.get("dockerfile") or settings.get("dockerFile")),
        beside(build.get("context", ".")),
    )
    if dockerfile in files.paths and (context == "." or any(each.startswith(f"{context}/") for each in files.paths)):
        arguments = {name: str(value) for name, value in table(build, "args").items()}
        return Blueprint(dockerfile=Dockerfile(dockerfile, context, arguments))
    return Blueprint(image=image if isinstance(image := settings.get("image"), str) else None)
