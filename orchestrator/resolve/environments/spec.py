"""Works out what a run's environment is made from: the options first, and then the repository's files."""

import posixpath
from collections.abc import Mapping
from dataclasses import dataclass, field, replace

from resolve.core.environment import Dockerfile
from resolve.core.errors import UsageError
from resolve.core.files import Files
from resolve.core.options import Options
from resolve.languages.file_endings import is_compiled_source
from resolve.languages.manifests import files_named_in, read_json, table_at
from resolve.languages.paths import is_manifest
from resolve.projects.reading import read_repository

_DEVCONTAINERS = (".devcontainer/devcontainer.json", ".devcontainer.json")


@dataclass(frozen=True)
class EnvironmentSpec:
    """What an environment is made from.

    The image is the `dockerfile`'s, else `image`, else that of `recipe` (None: the default). `commands` run in it.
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
        """Returns this spec without the steps that give the repository's files a network."""
        return replace(self, image=None if self.is_image_detected else self.image, dockerfile=None, commands=())


def detect_environment(files: Files, options: Options) -> EnvironmentSpec:
    projects = read_repository(files).projects
    languages = {project.language for project in projects}
    recipe = "-".join(name for name in ("go", "rust", "node", "python") if name in languages)
    spec = _choose_image(files, options, recipe or None)
    inputs = set(filter(is_manifest, files.paths)).union(*(project.inputs for project in projects))
    if spec.dockerfile:
        inputs |= {spec.dockerfile.path, *files_named_in(files.text(spec.dockerfile.path), files)}
    setup = options.setup or ("auto" if spec.is_image_detected else "none")
    if setup == "auto":
        spec = replace(spec, commands=tuple(step.script() for project in projects for step in project.installs))
    elif setup != "none":
        inputs |= files_named_in(setup, files)
        spec = replace(spec, commands=(setup,), are_commands_detected=False)
    if spec.dockerfile or not spec.are_commands_detected:  # either may compile a library
        inputs |= set(filter(is_compiled_source, files.paths))
    return replace(spec, inputs=frozenset(inputs))


def _choose_image(files: Files, options: Options, recipe: str | None) -> EnvironmentSpec:
    if options.dockerfile:
        path = posixpath.normpath(options.dockerfile)
        if path not in files.paths:
            raise UsageError(f"The repository has no file {options.dockerfile}", "Give --dockerfile a path inside it.")
        return EnvironmentSpec(dockerfile=Dockerfile(path), is_image_detected=False)
    if options.image:
        return EnvironmentSpec(image=options.image, is_image_detected=False)
    if options.sandbox == "bwrap":
        return EnvironmentSpec()
    if options.setup == "none":
        return EnvironmentSpec(recipe)
    return replace(_read_devcontainer(files), recipe=recipe)


def _read_devcontainer(files: Files) -> EnvironmentSpec:
    """Returns the devcontainer's image alone: its commands, mounts and features would reach beyond the sandbox."""
    path = next((path for path in _DEVCONTAINERS if path in files.paths), "")
    settings = read_json(files, path)
    build = table_at(settings, "build")

    def beside(name: object) -> str:
        return posixpath.normpath(posixpath.join(posixpath.dirname(path), str(name)))

    dockerfile = beside(build.get("dockerfile") or settings.get("dockerFile"))
    context = beside(build.get("context", "."))
    if dockerfile in files.paths and (context == "." or any(file.startswith(f"{context}/") for file in files.paths)):
        arguments = {name: str(value) for name, value in table_at(build, "args").items()}
        return EnvironmentSpec(dockerfile=Dockerfile(dockerfile, context, arguments))
    image = settings.get("image")
    return EnvironmentSpec(image=image if isinstance(image, str) else None)
