"""Finds the C and C++ projects that have tests, and says how each is built and tested."""

from __future__ import annotations

import posixpath
import re
import shlex
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from resolve.languages.base import Installer
from resolve.languages.c.cmake import CMakeCommand, read_commands
from resolve.languages.c.make_tests import TEST_TARGET, make_command
from resolve.languages.command_options import option_values, pick_options, words_of
from resolve.languages.locations import folders_above
from resolve.languages.project import CiJob, Location, Project, Purpose, Step, SystemPackage, Toolchain
from resolve.languages.project_folders import folders_with, path_from
from resolve.languages.release_series import choose_series, release_numbers
from resolve.languages.versions import named_toolchain

if TYPE_CHECKING:
    from resolve.core.files import Files

SOURCE_ENDINGS = (".c", ".cc", ".cpp", ".cxx", ".c++")
HEADER_ENDINGS = (".h", ".hh", ".hpp", ".hxx", ".inl", ".ipp")
C_COMPILER = ("gcc", "g++", "libc6-dev", "pkg-config")
_LISTS = "CMakeLists.txt"
# CMake 4 refuses the many projects that accept a release before 3.5.
_USUAL_CMAKE = Toolchain("cmake", "3.31.*", fallbacks=("",))
_PACKAGES_TO_FIND = {
    "gtest": "libgmock-dev",
    "catch2": "catch2",
    "doctest": "doctest-dev",
    "cmocka": "libcmocka-dev",
    "openssl": "libssl-dev",
    "zlib": "zlib1g-dev",
}
_COMPILES = re.compile(r"\$[({](CC|CXX)[)}]|\b(CFLAGS|CXXFLAGS|cc|gcc|clang)\b|\b[cg]\+\+|\.(o|c|cc|cpp)\b")
_TESTS_OPTION = re.compile(
    r"(?i)(?!(\w+_)?(DISABLE|SKIP|NO|NOT|DONT|WITHOUT)_)((\w+_)?(BUILD|ENABLE|WITH)_(UNIT_?)?TEST(S|ING)?|[a-z\d]+_TEST(S|ING)?)"
)
_DEFINITION = re.compile(r"(\w+)(?::\w+)?=([\w.+-]*)")
# These choose the CI's own tools, or a kind of build in which `assert` does nothing or a warning stops everything.
_LEFT_TO_US = re.compile(r"(?i)CMAKE_(?!(C|CXX)_STANDARD).*|.*(WERROR|AS_ERROR|COVERAGE|SANITI[SZ]|TIDY|VALGRIND).*")
_BUILD_VARIABLE = re.compile(r"CMAKE_\w+|(C|CXX|CPP|LD)FLAGS")
_TOOLS = {"CC": "gcc", "CXX": "g++"}


class CInstaller(Installer):
    is_often_embedded = True

    def find_projects(self, files: Files) -> list[Project]:
        projects: list[Project] = []
        for root in sorted({*folders_with(files, _LISTS), *folders_with(files, "Makefile")}):
            own_files = files.within(root)
            if not any(project.contains(root) and _builds(project, root, files) for project in projects):
                projects += filter(None, [_cmake_project(root, own_files) or _make_project(root, own_files)])
        return [replace(project, depends_on=_depends_on(project, projects, files)) for project in projects]

    def purpose_of(self, words: Sequence[str], folder: str, files: Files) -> Purpose | None:
        match words:
            case ["ctest", *rest]:  # A dashboard or a script may submit its results.
                return None if option_values(rest, ("-D", "--dashboard", "-S", "--script", "-T", "-M")) else "test"
            case ["cmake", "--build", *rest]:
                targets = {target for _, target in option_values(rest, ("--target", "-t"))}
                return "test" if targets & {"test", "check"} else None if targets - {"all"} else "build"
            case ["cmake", *rest]:
                return None if {"--install", "-E", "-P", "--workflow"}.intersection(rest) else "build"
            case ["clang-tidy" | "cppcheck", *_]:
                return "lint"
            case ["clang-format", *_]:
                return "format"
        return None

    def describe(self, project: Project, files: Files, job: CiJob | None) -> Project:
        own_files = files.within(project.root)
        project = replace(project, system_packages=tuple(SystemPackage(name, project.location) for name in C_COMPILER))
        project = replace(project, variables=_with_our_tools(job.variables) if job else {})
        if not _uses_cmake(project):
            test = Step("test", make_command(own_files), project.root, location=project.location, language="c")
            return replace(project, checks=(test,))
        commands = list(_all_commands(own_files))
        definitions = _definitions(commands, job)
        if not any(map(_enables_tests, read_commands(own_files.text(_LISTS)))):
            # CTest finds the tests of a subfolder only if testing is enabled at the top, which this variable records.
            definitions.append("-DCMAKE_TESTING_ENABLED=ON")
        return replace(
            project,
            toolchains=(_cmake(project, files, job),),
            system_packages=project.system_packages + _packages_to_find(commands, project.location),
            installs=_installs(project, commands, definitions),
            checks=(_ctest_step(project, definitions, job),),
        )

    def prelude(self) -> str:
        return Path(__file__).with_name("setup.sh").read_text()


def _cmake_project(root: str, files: Files) -> Project | None:
    declaration = next((command for command in read_commands(files.text(_LISTS)) if command.name == "project"), None)
    if not declaration or not any(map(_enables_tests, _all_commands(files))):
        return None
    return Project(root, "c", declaration.first, Location(posixpath.join(root, _LISTS), declaration.line))


def _enables_tests(command: CMakeCommand) -> bool:
    return command.name == "enable_testing" or (command.name, command.first) == ("include", "CTest")


def _make_project(root: str, files: Files) -> Project | None:
    text = files.text("Makefile")
    target = TEST_TARGET.search(text)
    if not (target and _COMPILES.search(text) and any(path.endswith(SOURCE_ENDINGS) for path in files.paths)):
        return None
    return Project(
        root, "c", location=Location(posixpath.join(root, "Makefile"), text.count("\n", 0, target.start()) + 1)
    )


def _uses_cmake(project: Project) -> bool:
    return bool(project.location and project.location.path.endswith(_LISTS))


def _builds(project: Project, folder: str, files: Files) -> bool:
    """Tells whether a folder inside the project is part of its build, which a build file above shows by naming it."""
    above = (parent for parent in folders_above(posixpath.dirname(folder)) if project.contains(parent))
    paths = (posixpath.join(parent, name) for parent in above for name in (_LISTS, "Makefile"))
    name = re.compile(rf"(?m)^[^#\n]*?(?<![\w.-])(-[CI])?{re.escape(posixpath.basename(folder))}(?![\w.-])")
    return any(name.search(files.text(path)) for path in paths)


def _depends_on(project: Project, projects: list[Project], files: Files) -> tuple[str, ...]:
    """Returns the other projects that its main build file reaches by a relative path."""
    text = files.text(project.location.path) if project.location else ""
    paths = {path_from(project.root, path) for path in re.findall(r"\.\./[\w./+-]+", text)}
    return tuple(other.root for other in projects if other is not project and any(map(other.contains, paths)))


def _all_commands(files: Files) -> Iterator[CMakeCommand]:
    for path in sorted(path for path in files.paths if path.endswith((_LISTS, ".cmake"))):
        yield from read_commands(files.text(path))


def _cmake(project: Project, files: Files, job: CiJob | None) -> Toolchain:
    path = posixpath.join(project.root, _LISTS)
    minimums = (
        Toolchain("cmake", command.arguments[1], Location(path, command.line))
        for command in read_commands(files.text(path))
        if command.name == "cmake_minimum_required" and len(command.arguments) > 1
    )
    named = named_toolchain("cmake", files, project.root, job)
    # Older releases lack `ctest --test-dir`, and the variable that names the fetched sources.
    is_usable = named and release_numbers(named.version) >= (3, 21)
    return choose_series(_USUAL_CMAKE, named if is_usable else None, next(minimums, None))


def _packages_to_find(commands: list[CMakeCommand], location: Location | None) -> tuple[SystemPackage, ...]:
    wanted = {command.first.lower() for command in commands if command.name == "find_package"}
    return tuple(SystemPackage(name, location) for package, name in _PACKAGES_TO_FIND.items() if package in wanted)


def _definitions(commands: list[CMakeCommand], job: CiJob | None) -> list[str]:
    """Returns the `-D` flags that turn the tests on, and those with which the job configures the project."""
    options = (command.first for command in commands if command.name in ("option", "cmake_dependent_option"))
    definitions = {name: f"{name}=ON" for name in options if _TESTS_OPTION.fullmatch(name)}
    for words in map(words_of, job.steps if job else ()):
        if words[:1] != ("cmake",):
            continue
        joined = (word.removeprefix("-D") for word in words if word.startswith("-D"))
        for definition in (*joined, *(value for _, value in option_values(words, ("-D",)))):
            if (match := _DEFINITION.fullmatch(definition)) and _is_kept(match[1], match[2]):
                definitions[match[1]] = definition
    return [f"-D{definition}" for definition in definitions.values()]


def _is_kept(name: str, value: str) -> bool:
    """Tells whether a definition of the job's is used. It may come from a step that builds without the tests."""
    if name == "CMAKE_BUILD_TYPE":
        return value == "Debug"  # Without it, many projects choose a release build themselves.
    turns_tests_off = _TESTS_OPTION.fullmatch(name) and value.upper() in ("OFF", "0", "FALSE", "NO")
    return not (turns_tests_off or _LEFT_TO_US.fullmatch(name))


def _with_our_tools(variables: Mapping[str, str]) -> dict[str, str]:
    """Returns a job's variables, with those emptied that choose its own compiler, generator or kind of build."""
    return {
        name: _TOOLS.get(name, "" if _BUILD_VARIABLE.fullmatch(name) else value) for name, value in variables.items()
    }


def _installs(project: Project, commands: list[CMakeCommand], definitions: list[str]) -> tuple[Step, ...]:
    if not any(command.name in ("fetchcontent_declare", "cpmaddpackage") for command in commands):
        return ()
    command = shlex.join(["fetch_cmake_content", *definitions])
    return (Step("install", command, project.root, location=project.location, language="c"),)


def _ctest_step(project: Project, definitions: list[str], job: CiJob | None) -> Step:
    """Returns the step that configures, builds and tests. It builds outside the repository, so no patch holds it."""
    in_ci = next((step for step in (job.steps if job else ()) if words_of(step)[:1] == ("ctest",)), None)
    exclusions = pick_options(words_of(in_ci), (), ("-E", "--exclude-regex", "-LE", "--label-exclude")) if in_ci else []
    build = posixpath.join("/tmp/cmake", project.root, "_build")
    commands = [
        ["cmake", "-S", ".", "-B", build, *definitions],
        ["cmake", "--build", build, "--parallel", "4"],
        [
            "ctest",
            "--test-dir",
            build,
            "--output-on-failure",
            *(word for one in exclusions for word in one.split("=", 1)),
        ],
    ]
    return Step(
        "test",
        " && ".join(map(shlex.join, commands)),
        project.root,
        variables=_with_our_tools(in_ci.variables) if in_ci else {},
        location=in_ci.location if in_ci else project.location,
        language="c",
        runner="ctest",
    )
