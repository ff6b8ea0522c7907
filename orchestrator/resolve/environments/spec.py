"""What a run's environment is made from: the options first, and then what the repository's files say."""

import posixpath
from collections.abc import Mapping
from dataclasses import dataclass, field, replace

from resolve.core.environment import Dockerfile
from resolve.core.errors import UsageError
from resolve.core.files import Files
from resolve.core.options import Options
from resolve.environments import toolchains
from resolve.environments.manifests import is_compiled, json_of, named_in, table
from resolve.languages.paths import is_manifest

_DEVCONTAINERS = (".devcontainer/devcontainer.json", ".devcontainer.json")


@dataclass(frozen=True)
class EnvironmentSpec:
    """The image is the `dockerfile`'s, else `image`, else that of `recipe` (None: the default). `commands` run in it.

    The result is kept for as long as `inputs` stay the same. What was only detected may fail without ending a run.
    """

    recipe: str | None = None
    image: str | None = None
    dockerfile: Dockerfile | None = None
    is_image_detected: bool = True
    commands: tuple[str, ...] = ()
    are_commands_detected: bool = True
    extra_files: Mapping[str, str] = field(default_factory=dict)
    inputs: frozenset[str] = frozenset()

    def offline(self) -> "EnvironmentSpec":
        """Return this blueprint without the steps that give the repository's files a network."""
        return replace(self, image=None if self.is_image_detected else self.image, dockerfile=None, commands=())


def detect_environment(files: Files, options: Options) -> EnvironmentSpec:
    found = toolchains.detect(files)
    spec = _image(files, options, "-".join(each.recipe for each in found) or None)
    inputs = set(filter(is_manifest, files.paths)).union(*(each.inputs for each in found))
    if spec.dockerfile:
        inputs |= {spec.dockerfile.path, *named_in(files.text(spec.dockerfile.path), files)}
    setup = options.setup or ("auto" if spec.is_image_detected else "none")
    if setup == "auto":
        commands = tuple(command for each in found for command in each.commands)
        extra_files = {path: text for each in found for path, text in each.extra_files.items()}
        spec = replace(spec, commands=commands, extra_files=extra_files)
    elif setup != "none":
        inputs |= named_in(setup, files)
        spec = replace(spec, commands=(setup,), are_commands_detected=False)
    if spec.dockerfile or not spec.are_commands_detected:  # either may compile a library
        inputs |= set(filter(is_compiled, files.paths))
    return replace(spec, inputs=frozenset(inputs))


def _image(files: Files, options: Options, recipe: str | None) -> EnvironmentSpec:
    if options.dockerfile:
        if (path := posixpath.normpath(options.dockerfile)) not in files.paths:
            raise UsageError(f"The repository has no file {options.dockerfile}", "Give --dockerfile a path inside it.")
        return EnvironmentSpec(dockerfile=Dockerfile(path), is_image_detected=False)
    if options.image:
        return EnvironmentSpec(image=options.image, is_image_detected=False)
    if options.sandbox == "bwrap":
        return EnvironmentSpec()
    if options.setup == "none":
        return EnvironmentSpec(recipe)
    return replace(_devcontainer(files), recipe=recipe)


def _devcontainer(files: Files) -> EnvironmentSpec:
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
        return EnvironmentSpec(dockerfile=Dockerfile(dockerfile, context, arguments))
    return EnvironmentSpec(image=image if isinstance(image := settings.get("image"), str) else None)
