"""Works out what a run's environment is made from: the options first, and then the repository's files."""

import posixpath
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import PurePosixPath

from resolve.core.environment import Dockerfile
from resolve.core.errors import UsageError
from resolve.core.files import Files
from resolve.core.options import Options
from resolve.environments.component import OWN_SETUP, Component
from resolve.environments.services.components import service_components, service_notes
from resolve.languages.file_endings import is_compiled_source
from resolve.languages.manifests import files_named_in, read_json, table_at
from resolve.languages.paths import is_manifest
from resolve.languages.project import Project, Step, Toolchain
from resolve.languages.registry import LANGUAGES
from resolve.projects.reading import Reading, Readings, read_repository

_DEVCONTAINERS = (".devcontainer/devcontainer.json", ".devcontainer.json")
_INSTALLERS = {language.name: language.installer for language in LANGUAGES}


@dataclass(frozen=True)
class EnvironmentSpec:
    """What an environment is made from.

    The image is the `dockerfile`'s, else `image`, else the default. The `components` are set up in it, in their order.
    The result is kept for as long as they and `inputs` stay the same. What was only detected may fail without ending a
    run. With `may_fetch`, the installs were detected, so the indexes for a patch's dependencies are known.
    """

    image: str | None = None
    dockerfile: Dockerfile | None = None
    is_image_detected: bool = True
    components: tuple[Component, ...] = ()
    are_commands_detected: bool = True
    may_fetch: bool = False
    inputs: frozenset[str] = frozenset()
    has_services: bool = False
    reading: Reading = Reading()  # noqa: RUF009

    @property
    def commands(self) -> tuple[str, ...]:
        """Returns the installs that run the repository's code with a network."""
        return tuple(step.script() for each in self.components if each.is_shown for step in each.installs)

    def notes(self) -> list[str]:
        """Returns a sentence for each thing that the repository asks for, and that is left out or done otherwise."""
        projects = self.reading.projects
        of_services = service_notes(projects) if self.has_services else []
        return [*self.reading.skipped, *(note for project in projects for note in project.notes), *of_services]

    def offline(self) -> "EnvironmentSpec":
        """Returns this spec without the steps that give the repository's files a network."""
        components = tuple(component.without_installs() for component in self.components if component.is_project)
        image = None if self.is_image_detected else self.image
        return replace(self, image=image, dockerfile=None, components=components, has_services=False, may_fetch=False)


def detect_environment(
    files: Files, options: Options, workdir: str = "", readings: Readings | None = None
) -> EnvironmentSpec:
    """Returns the spec. The options' own set-up and Dockerfile belong to `workdir`, where the user started."""
    reading = readings.of(files) if readings else read_repository(files)
    spec = _choose_image(files, options, workdir)
    inputs = set(filter(is_manifest, files.paths)).union(*(project.inputs for project in reading.projects))
    if dockerfile := spec.dockerfile:
        inputs |= {dockerfile.path, *_files_named_in(files.text(dockerfile.path), files, workdir)}
    setup = options.setup or ("auto" if spec.is_image_detected else "none")
    components = [*_project_components(reading.projects), *_named_components(options.image)]
    if setup != "auto":
        is_ready = setup == "none" and (spec.image or spec.dockerfile)
        components = [] if is_ready else [component.without_installs() for component in components]
    if setup not in ("auto", "none"):
        inputs |= _files_named_in(setup, files, workdir)
        components.append(Component(OWN_SETUP, installs=(Step("install", setup, workdir),)))
    services = service_components(reading.projects) if setup != "none" else []
    if spec.dockerfile or setup not in ("auto", "none"):  # either may compile a library
        inputs |= set(filter(is_compiled_source, files.paths))
    return replace(
        spec,
        components=(*services, *components),
        has_services=bool(services),
        are_commands_detected=setup in ("auto", "none"),
        may_fetch=setup == "auto",
        inputs=frozenset(inputs),
        reading=reading,
    )


def toolchains_named_by(image: str | None) -> list[Toolchain] | None:
    """Returns what a name such as `node` or `rust-python` adds to the default image, or None for a real image."""
    names = (image or "").split("-")
    if not set(names) <= _INSTALLERS.keys():
        return None
    return [toolchain for name in names for toolchain in _INSTALLERS[name].usual_toolchains]


def _named_components(image: str | None) -> list[Component]:
    toolchains = toolchains_named_by(image)
    return [Component("image", needed_by=("",), toolchains=tuple(toolchains))] if toolchains else []


def _project_components(projects: Sequence[Project]) -> list[Component]:
    by_root: dict[tuple[str, str | None], Project] = {(each.language, each.root): each for each in projects}
    owners = [by_root.get((project.language, project.workspace), project) for project in projects]
    components = []
    for project, owner in zip(projects, owners, strict=True):
        members = (member.root for member, its_owner in zip(projects, owners, strict=True) if its_owner is project)
        installer = _INSTALLERS.get(project.language)
        folders = installer.program_folders if installer else ()
        roots = dict.fromkeys([project.root, owner.root])
        component = Component(
            project.language,
            project.root,
            needed_by=tuple(dict.fromkeys([project.root, *members])),
            toolchains=tuple(dict.fromkeys([*owner.toolchains, *project.toolchains])),
            system_packages=project.system_packages,
            variables={**owner.variables, **project.variables},
            installs=project.installs,
            is_project=True,
            workspace=owner.root,
            program_folders=tuple(posixpath.join(root, folder) for root in roots for folder in folders),
        )
        components.append(component)
    return components


def _files_named_in(text: str, files: Files, workdir: str) -> set[str]:
    nearby = {posixpath.join(workdir, path) for path in files_named_in(text, files.within(workdir))}
    return nearby | set(files_named_in(text, files)) if workdir else nearby


def _choose_image(files: Files, options: Options, workdir: str) -> EnvironmentSpec:
    if options.dockerfile:
        path = posixpath.normpath(posixpath.join(workdir, options.dockerfile))
        if path not in files.paths:
            raise UsageError(f"The repository has no file {options.dockerfile}", "Give --dockerfile a path inside it.")
        return EnvironmentSpec(dockerfile=Dockerfile(path, workdir or "."), is_image_detected=False)
    if options.image:
        is_real = toolchains_named_by(options.image) is None
        return EnvironmentSpec(image=options.image if is_real else None, is_image_detected=False)
    if options.sandbox == "bwrap" or options.setup == "none":
        return EnvironmentSpec()
    return _read_devcontainer(files, workdir)


def _read_devcontainer(files: Files, workdir: str) -> EnvironmentSpec:
    """Returns the devcontainer's image alone: its commands, mounts and features would reach beyond the sandbox."""
    folders = (PurePosixPath(workdir), *PurePosixPath(workdir).parents)
    candidates = (str(folder / name) for folder in folders for name in _DEVCONTAINERS)
    path = next((path for path in candidates if path in files.paths), "")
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
