"""Chooses the versions of Node and of a project's package manager, and the command that installs."""

from __future__ import annotations

import re
import shlex
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from resolve.languages.command_options import words_of
from resolve.languages.locations import files_above, locate
from resolve.languages.manifests import table_at
from resolve.languages.node.commands import MANAGERS, installs_and_tests, is_install
from resolve.languages.node.generators import generator_sources
from resolve.languages.node.packages import PNPM_WORKSPACE, Package, Packages, once_per_package
from resolve.languages.project import CiJob, Location, Step, Toolchain
from resolve.languages.versions import conda_specifier, devcontainer_toolchain, named_toolchain

if TYPE_CHECKING:
    from resolve.core.files import Files

_LONG_TERM_RELEASES = (24, 22, 20, 18)
DEFAULT_NODE = Toolchain("nodejs", f"{_LONG_TERM_RELEASES[0]}.*", fallbacks=("",))
_LOCK_FILES = {"pnpm": ("pnpm-lock.yaml",), "yarn": ("yarn.lock",), "npm": ("npm-shrinkwrap.json", "package-lock.json")}
# For each format of a lock file, the versions that write it.
_PNPM_VERSIONS = {"5": "7.*", "6": "8.*"}
_DEFAULT_PNPM = "10.*"
_YARN_VERSIONS = {"4": "2.*", "5": "3.*", "6": "3.*", "7": "4.*"}
_CLASSIC_YARN = "1.*"
_SETTINGS_FILES = (".npmrc", ".yarnrc", ".yarnrc.yml", PNPM_WORKSPACE)
_OPTIONS_FROM_CI = ("--legacy-peer-deps", "--force", "--ignore-scripts", "--ignore-engines")
_USE_MIRROR = 'export npm_config_registry="$node_mirror"'
_OWN_REGISTRY = re.compile(r"""(?m)^[ \t]*["']?(registry|npmRegistryServer)["']?[ \t]*[=:" ]""")
_REGISTRY_LINE = re.compile(r"""(?im)^[ \t]*["']?(@[^\s:]+:)?(registry|npmRegistryServer)\b.*""")
_VARIABLE = re.compile(r"\$\{([A-Za-z_][A-Za-z0-9_]*)\}")
_VARIABLES_OF_A_SANDBOX = ("HOME", "PATH", "PWD", "USER", "TMPDIR", "CI")


@dataclass(frozen=True)
class Manager:
    """A project's package manager. Yarn 2 and later, which share little with Yarn 1, are called Berry."""

    program: str
    lock_file: str | None = None
    is_berry: bool = False
    toolchain: Toolchain | None = None


def find_node(package: Package, files: Files, job: CiJob | None) -> Toolchain:
    """Returns the Node that the project names. Where it allows several, the newest long-term release is taken."""
    candidates = [
        named_toolchain("nodejs", files, package.root, job, (".nvmrc", ".node-version")),
        _from_manifest("nodejs", package, files, "volta", "node"),
        _from_manifest("nodejs", package, files, "engines", "node"),
        devcontainer_toolchain("nodejs", files),
    ]
    named = next(filter(None, candidates), DEFAULT_NODE)
    release = next((major for major in _LONG_TERM_RELEASES if _allows_last_of(named.version, major)), None)
    return replace(named, version=f"{release}.*") if release else named


@once_per_package
def manager_program(package: Package, packages: Packages) -> str:
    """Returns the manager that `packageManager` names, or else that of the workspace or the lock file."""
    named = str(package.manifest.get("packageManager")).partition("@")[0]
    if named in MANAGERS:
        return named
    if package.path(PNPM_WORKSPACE) in packages.files.paths:
        return "pnpm"
    for program, names in _LOCK_FILES.items():
        if any(package.path(name) in packages.files.paths for name in names):
            return program
    return "yarn" if _needs_berry(package, packages) else "npm"


def find_manager(package: Package, packages: Packages, job: CiJob | None = None) -> Manager:
    """Returns the package manager, in the version that the project names or that its lock file needs."""
    files, program = packages.files, manager_program(package, packages)
    named, _, pin = str(package.manifest.get("packageManager")).partition("@")
    lock_file = next((path for path in map(package.path, _LOCK_FILES[program]) if path in files.paths), None)
    if program == "npm":
        return Manager(program, lock_file)
    pinned = Toolchain(program, conda_specifier(pin.partition("+")[0]), _locate(package, files, "packageManager"))
    implied = _implied_version(program, files.text(lock_file or ""), package, packages)
    candidates = [
        pinned if pinned.version and named == program else None,
        _from_manifest(program, package, files, "volta", program),
        named_toolchain(program, files, package.root, job),
    ]
    default = Toolchain(program, implied, Location(lock_file) if lock_file else None)
    toolchain = next(filter(None, candidates), default)
    major = _first_number(toolchain.version)
    # Yarn 1 only starts the Berry that a project holds, so the lock file knows better.
    is_berry = program == "yarn" and (major > 1 or implied != _CLASSIC_YARN)
    if is_berry and major <= 1:
        toolchain, major = default, _first_number(implied)
    fallbacks = dict.fromkeys(version for version in (f"{major}.*", f">={major}") if version != toolchain.version)
    return Manager(program, lock_file, is_berry, replace(toolchain, fallbacks=tuple(fallbacks)))


def install_steps(package: Package, packages: Packages, manager: Manager, job: CiJob | None) -> tuple[Step, ...]:
    """Returns the install of a package and its members, from its lock file and its own registries."""
    if not (package.dependencies or packages.members_of(package)):
        return ()
    files = packages.files
    settings = "\n".join(map(files.text, _settings_files(package, files)))
    commands = [*_registry_guards(settings), shlex.join([*_install_words(manager), *_options_from(job, manager)])]
    if (registry := _registry_of(job)) and not _names_a_registry(settings):
        commands.insert(-1, f"forget_mirror && node_mirror={shlex.quote(registry)} && {_USE_MIRROR}")
    if manager.is_berry:
        commands.insert(-1, "use_berry")
    location = Location(manager.lock_file or package.path("package.json"))
    return (Step("install", " && ".join(commands), package.root, location=location, language="node"),)


def project_variables(package: Package, files: Files, manager: Manager) -> dict[str, str]:
    """Returns what every command of the project needs set. `CI` keeps test runners from waiting for changes."""
    # Over a variable that is not set, pnpm drops a whole `.npmrc` with its private registries, and Yarn stops.
    named = (name for path in _settings_files(package, files) for name in _VARIABLE.findall(files.text(path)))
    variables = {name: "" for name in named if name not in _VARIABLES_OF_A_SANDBOX} | {"CI": "true"}
    if manager.program == "pnpm":
        # Before a script, pnpm might try to download another version of itself, or to install again.
        settings = ("manage_package_manager_versions", "verify_deps_before_run")
        variables |= {f"{prefix}_config_{name}": "false" for prefix in ("npm", "pnpm") for name in settings}
    if manager.is_berry:
        state = f"/tmp/yarn-state-{package.root.encode(errors='replace').hex()[-200:]}.gz"
        variables |= {"YARN_NODE_LINKER": "node-modules", "YARN_INSTALL_STATE_PATH": state}
    return variables


def install_notes(package: Package, files: Files, manager: Manager) -> Iterator[str]:
    where = package.root or "the top folder"
    is_own_linker = re.search(r"(?m)^nodeLinker: *\W?node-modules", files.text(package.path(".yarnrc.yml")))
    if manager.is_berry and not is_own_linker:
        yield f"In {where}, Yarn installs into node_modules, which is not the project's own `nodeLinker`."
    if not manager.lock_file and {package.path("bun.lock"), package.path("bun.lockb")} & files.paths:
        yield f"In {where}, npm installs in place of Bun, and does not read Bun's lock file."


def install_inputs(package: Package, packages: Packages, manager: Manager) -> frozenset[str]:
    """Returns the files, beside the manifests, that the install reads: settings, patches and what it copies."""
    files = packages.files
    folders = [package.path(name) for name in (".yarn/releases", ".yarn/plugins", ".yarn/patches")]
    copied = [path.rstrip("/") for path in copied_sources(package, packages, manager)]
    users = [package, *packages.members_of(package)]
    archives = {user.folder_of(spec) for user in users for _, spec in user.dependencies}
    named = {*archives, *copied, package.path(".pnpmfile.cjs"), *_settings_files(package, files)}
    return (files.paths & named).union(*map(files.paths_under, [*folders, *copied]))


def copied_sources(package: Package, packages: Packages, manager: Manager) -> tuple[str, ...]:
    """Returns the files, and the folders with their slash, of which `node_modules` holds a copy or a product."""
    return (*generator_sources(package, packages), *_copied_dependencies(package, packages, manager))


def _copied_dependencies(package: Package, packages: Packages, manager: Manager) -> tuple[str, ...]:
    """Returns the folders that the install copies where npm would link them, each with its slash."""
    if manager.program == "npm":
        return ()
    settings = "\n".join(map(packages.files.text, _settings_files(package, packages.files)))
    injects_all = re.search(r"(?i)inject-?workspace-?packages\s*[=:]\s*true", settings)
    folders: list[str | None] = []
    for user in [package, *packages.members_of(package)]:
        overrides = [
            *table_at(user.manifest, "resolutions").items(),
            *table_at(user.manifest, "pnpm", "overrides").items(),
        ]
        specs = [str(spec) for _, spec in [*user.dependencies, *overrides]]
        folders += [user.folder_of(spec) for spec in specs if spec.startswith(("file:", "."))]
        for used in packages.used_by(user):
            if injects_all or table_at(user.manifest, "dependenciesMeta", used.name).get("injected"):
                folders.append(used.root)
    return tuple(f"{folder}/" if folder else "" for folder in dict.fromkeys(folders) if folder is not None)


def _needs_berry(package: Package, packages: Packages) -> bool:
    specs = (spec for user in [package, *packages.members_of(package)] for _, spec in user.dependencies)
    return package.path(".yarnrc.yml") in packages.files.paths or any(spec.startswith("workspace:") for spec in specs)


def _implied_version(program: str, lock: str, package: Package, packages: Packages) -> str:
    """Returns the versions that can read the lock file as it is."""
    if program == "pnpm":
        found = re.search(r"""lockfileVersion: *['"]?(\d+)""", lock[:1000])
        return _PNPM_VERSIONS.get(found[1], _DEFAULT_PNPM) if found else _DEFAULT_PNPM
    if found := re.search(r"__metadata:\s+version: *(\d+)", lock[:1000]):
        return _YARN_VERSIONS.get(found[1], "4.*")
    return "4.*" if "yarn lockfile v1" not in lock[:1000] and _needs_berry(package, packages) else _CLASSIC_YARN


def _install_words(manager: Manager) -> list[str]:
    if manager.program == "npm":
        return ["npm", "ci"] if manager.lock_file else ["npm", "install", "--no-package-lock"]
    if manager.is_berry:
        return ["yarn", "install", "--immutable" if manager.lock_file else "--no-immutable"]
    return [manager.program, "install", "--frozen-lockfile" if manager.lock_file else "--no-lockfile"]


def _options_from(job: CiJob | None, manager: Manager) -> list[str]:
    """Returns the options of the job's own install that decide whether an install works."""
    commands = [words for words in map(words_of, job.steps if job else ()) if words[:1] == (manager.program,)]
    given = {word for words in commands if is_install(words) or installs_and_tests(words) for word in words}
    return [option for option in _OPTIONS_FROM_CI if option in given and not manager.is_berry]


def _registry_guards(settings: str) -> Iterator[str]:
    """Yields the functions of `prelude.sh` that keep a private package from being looked for elsewhere."""
    for line in _REGISTRY_LINE.finditer(settings):
        yield from (f"need_registry_variable {name}" for name in _VARIABLE.findall(line[0]))
    if _names_a_registry(settings):
        yield "forget_mirror"


def _names_a_registry(settings: str) -> bool:
    """Tells whether the settings name the registry for all packages. Berry's line for a scope is indented."""
    return bool(_OWN_REGISTRY.search(re.sub(r"(?m)^[ \t]+npmRegistryServer.*", "", settings)))


def _registry_of(job: CiJob | None) -> str | None:
    """Returns the registry that the job's install is given in a variable."""
    variables = [pair for step in (job.steps if job else ()) for pair in step.variables.items()]
    return next((value for name, value in variables if name.lower() == "npm_config_registry" and "://" in value), None)


def _settings_files(package: Package, files: Files) -> list[str]:
    """Returns the package's own settings, and Yarn's from the folders above, which it reads too."""
    own = [path for path in map(package.path, _SETTINGS_FILES) if path in files.paths]
    return list(dict.fromkeys([*own, *files_above(files, package.root, (".yarnrc", ".yarnrc.yml"))]))


def _from_manifest(conda_package: str, package: Package, files: Files, table: str, key: str) -> Toolchain | None:
    version = conda_specifier(str(table_at(package.manifest, table).get(key)))
    return Toolchain(conda_package, version, _locate(package, files, table, key)) if version else None


def _locate(package: Package, files: Files, *keys: str) -> Location:
    return locate(files, package.path("package.json"), *keys)


def _first_number(text: str) -> int:
    found = re.search(r"\d+", text)
    return int(found[0]) if found else 0


def _allows_last_of(specifier: str, major: int) -> bool:
    """Tells whether a conda specifier allows the latest releases of a major version."""

    def allows(bound: str) -> bool:
        if bound.startswith(">"):
            return _first_number(bound) <= major
        return _first_number(bound) > major if bound.startswith("<") else bound == f"{major}.*"

    return any(all(map(allows, alternative.split(","))) for alternative in specifier.split("|"))
