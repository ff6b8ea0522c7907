"""Recognises the commands with which a CI job installs Python's packages, and reads what they ask for."""

import posixpath
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import dropwhile

from resolve.languages.commands.command import UNKNOWN, Command, in_repository
from resolve.languages.commands.script import read_script
from resolve.languages.project import CiJob, Location
from resolve.languages.python.checks.calls import option_values
from resolve.languages.python.checks.install_arguments import index_options, read_install_arguments
from resolve.languages.python.checks.needs import Needs, package_name
from resolve.languages.python.install.folder import PythonFolder
from resolve.languages.python.install.indexes import DEFAULT_INDEX_OPTIONS, EXTRA_INDEX_OPTIONS, options_written_by

_INSTALLS = {
    "pip": (("install",),),
    "uv": (("sync",), ("pip", "install"), ("pip", "sync")),
    "poetry": (("install",), ("sync",)),
    "pdm": (("install",), ("sync",)),
    "pipenv": (("install",), ("sync",)),
    "conda": (("env", "create"), ("env", "update")),
}
INDEX_SETTINGS = "settings"
"""The tool of a command that installs nothing, and names indexes for the commands after it."""
_INDEX_SETTING = re.compile(
    r"pip config.* set (?:--\w+ )?(?:global|install)\.(?P<option>(?:extra-)?index-url|find-links) ?(?P<value>.*)"
    r"|pdm config (?:-\S+ )?pypi\.url ?(?P<pdm>.*)"
)
_BUILT_FILE = re.compile(r"^\0|/.*[\0*]|\.(whl|gz)\b")
_OTHER_NAMES = {"mamba": "conda", "micromamba": "conda"}
# A job installs these to run its own steps. Their place is taken by the set-up and the gate.
_TOOLS_OF_THE_JOB = re.compile(
    r"pip|wheel|uv|poetry(-.*)?|pdm|pipenv|pipx|virtualenv|hatch|tox(-.*)?|nox(-.*)?|twine|codecov(-cli)?|coveralls"
)


@dataclass(frozen=True)
class InstallCommand:
    """One command of a package manager. `arguments` follow its subcommand, and `folder` is where it runs."""

    tool: str
    arguments: tuple[str, ...]
    folder: str = ""
    location: Location | None = None
    variables: Mapping[str, str] = field(default_factory=dict)

    def has(self, *flags: str) -> bool:
        return any(word.partition("=")[0] in flags for word in self.arguments)

    def needs(self, project: PythonFolder) -> Needs:
        """Returns what it asks for, beside the project itself and its neighbours."""
        needs = read_install_arguments(self.arguments, self.folder, project.files)
        pairs = zip(("", *self.arguments), self.arguments, strict=False)
        may_hide_an_index = any(word == UNKNOWN and not previous.startswith("-") for previous, word in pairs)
        names = needs.requirements if self.tool in ("pip", "uv pip", "pipenv") and not may_hide_an_index else ()
        requirements = (each for each in names if not _TOOLS_OF_THE_JOB.fullmatch(package_name(each)))
        extras = [
            extra
            for operand, root in self.local_packages(project)
            if root == project.root
            for extra in re.findall(r"\w[\w.-]*", operand.partition("[")[2])
        ]
        needs = replace(
            needs, requirements=tuple(requirements), extras=needs.extras if self.folder == project.root else ()
        )
        if self.tool == "poetry":  # Its `--with` names groups, where uv's names packages.
            groups = re.findall(r"\w[\w.-]*", ",".join(option_values(self.arguments, "--with", "--only")))
            return Needs(extras=needs.extras, groups=tuple(groups))
        return needs | Needs(extras=tuple(extras))

    def shared_indexes(self) -> Sequence[str]:
        """Returns the options for indexes that hold for all installs.

        A command that installs a file which the job has built is not repeated, but its indexes serve the project.
        """
        if self.tool == INDEX_SETTINGS:
            return self.arguments
        has_file = any(_BUILT_FILE.search(word) for word in self.arguments if "://" not in word)
        options = [*self.arguments, *index_options(self.variables)] if has_file and self.tool.endswith("pip") else []
        addresses = option_values(options, *DEFAULT_INDEX_OPTIONS, *EXTRA_INDEX_OPTIONS)
        return [f"--extra-index-url={address}" for address in addresses]

    def local_packages(self, project: PythonFolder) -> Iterator[tuple[str, str]]:
        """Yields each operand that names a package in the repository, with that package's root."""
        for previous, word in zip(("", *self.arguments), self.arguments, strict=False):
            place = word.partition("[")[0]
            is_path = previous in ("-e", "--editable") or place.startswith(".") or "/" in place
            root = in_repository(self.folder, place) if is_path and UNKNOWN not in place else None
            if root is not None and PythonFolder(project.files, root).manifest:
                yield word, root


def parse_install(words: Sequence[str]) -> InstallCommand | None:
    """Returns the install that a simple command is, if it is one."""
    rest = [posixpath.basename(words[0]), *words[1:]] if words else [""]
    if re.fullmatch(r"python[\d.]*", rest[0]):
        module = next((index for index, word in enumerate(rest[:4]) if re.fullmatch(r"-[A-Za-z]*m", word)), None)
        rest = [""] if module is None else rest[module + 1 :] or [""]
    tool = "pip" if re.fullmatch(r"pip[\d.]*", rest[0]) else _OTHER_NAMES.get(rest[0], rest[0])
    rest = list(dropwhile(lambda word: word.startswith("-"), rest[1:]))
    if setting := _INDEX_SETTING.match(" ".join([tool, *rest])):
        addresses = (setting["value"] or setting["pdm"] or UNKNOWN).split()
        option = setting["option"] or "index-url"
        return InstallCommand(INDEX_SETTINGS, tuple(f"--{option}={address}" for address in addresses))
    for subcommand in _INSTALLS.get(tool, ()):
        if tuple(rest[: len(subcommand)]) == subcommand:
            arguments = rest[len(subcommand) :]
            if subcommand == ("pip", "sync"):
                arguments = [word if word.startswith("-") or "://" in word else f"-r{word}" for word in arguments]
            return InstallCommand("uv pip" if subcommand[0] == "pip" else tool, tuple(arguments))
    return None


def job_installs(job: CiJob | None, project: PythonFolder) -> list[InstallCommand]:
    """Returns the installs of a job that concern the project: those that run in its folder or name a file in it."""
    found = []
    for step in job.steps if job else ():
        start = Command((), step.folder, {**job.variables, **step.variables} if job else {}, step.location)
        for command in read_script(step.command, start, project.files) if step.purpose == "install" else ():
            if install := parse_install(command.words):
                found.append(
                    replace(install, folder=command.folder, location=step.location, variables=command.variables)
                )
    if job and (options := options_written_by(project.files.text(job.location.path), project)):
        found.append(InstallCommand(INDEX_SETTINGS, options, location=job.location))
    return [install for install in found if _concerns(install, project)]


def _concerns(install: InstallCommand, project: PythonFolder) -> bool:
    if install.folder == project.root or install.tool == INDEX_SETTINGS:
        return True
    if install.tool not in ("pip", "uv pip") or install.folder:
        return False
    # From the top, it may install for any project. It is another's only if all of its files and folders are.
    paths = [*install.needs(project).requirement_files, *(root for _, root in install.local_packages(project))]
    is_shared = any("/" not in path and path.endswith(".txt") for path in paths)
    return not paths or is_shared or any(f"{path}/".startswith(f"{project.root}/") for path in paths)
