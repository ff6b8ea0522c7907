"""Tells what a Go command is for, and makes a module's test commands from those of its CI."""

import posixpath
import re
import shlex
from collections.abc import Sequence
from dataclasses import replace

from resolve.languages.command_options import limit_test_steps, option_values, pick_options, words_of
from resolve.languages.project import CiJob, Project, Purpose, Step

_SUBCOMMANDS: dict[str, Purpose] = {"test": "test", "build": "build", "vet": "lint", "fmt": "format"}
_PROGRAMS: dict[str, Purpose] = {
    "gotestsum": "test",
    "staticcheck": "lint",
    "revive": "lint",
    **dict.fromkeys(("gofmt", "gofumpt", "goimports"), "format"),
}
_LINTER_PACKAGE = re.compile(
    r"(honnef\.co/go/tools/cmd|github\.com/golangci/golangci-lint(/v\d+)?/cmd|github\.com/mgechev|mvdan\.cc"
    r"|golang\.org/x/tools/cmd)/(?P<name>staticcheck|golangci-lint|revive|gofumpt|goimports)(@[\w.+-]+)?"
)
_BUILD_SWITCHES = ("-race", "-trimpath")
_BUILD_OPTIONS = ("-tags", "-mod")
_RUN_OPTIONS = ("-p", "-parallel", "-timeout", "-skip", "-vet", "-ldflags")
_OTHER_PLATFORM = ("GOOS", "GOARCH")


def purpose_of(words: Sequence[str]) -> Purpose | None:
    match words:
        case ["go", "-C", _, *rest]:
            return purpose_of(["go", *rest])
        case ["go", "mod", "download", *_]:
            return "install"
        case ["go", "install", *_] if installed_linter(words):
            return "install"
        case ["go", "test", *rest] if "-c" in rest or option_values(rest, ("-fuzz", "-bench")):
            return None
        case ["go", "install", *rest] if not rest or rest[-1].startswith((".", "-")):
            return "build"
        case ["go", subcommand, *_]:
            return _SUBCOMMANDS.get(subcommand)
        case ["golangci-lint", "run", *_]:
            return "lint"
        case [program, *_]:
            return _PROGRAMS.get(program)
    return None


def installed_linter(words: Sequence[str]) -> str | None:
    """Returns the name of the known linter that a command installs, if it does only that."""
    found = _LINTER_PACKAGE.fullmatch(words[2]) if len(words) == 3 and tuple(words[:2]) == ("go", "install") else None
    return found["name"] if found else None


def plan_tests(project: Project, job: CiJob | None, modules: Sequence[str]) -> tuple[list[Step], tuple[str, ...]]:
    """Returns a step for each set of flags that the job tests with, and sentences on those that are not run.

    Each tests all of the module's packages, since a patch may touch one that the job leaves to another. One with build
    tags tests all the `modules` of the project's workspace, whose own suites know nothing of a job at its top.
    """
    plain = Step("test", "go test ./...", project.root, location=project.location, language="go", runner="go")
    steps: dict[str, Step] = {}
    for step in (*job.steps, *filter(has_tags, job.other_tests)) if job else ():
        words = words_of(step)
        if purpose_of(words) != "test" or any(name in step.variables for name in _OTHER_PLATFORM):
            continue
        flags = pick_options(_one_dash(words), (*_BUILD_SWITCHES, "-short"), (*_BUILD_OPTIONS, *_RUN_OPTIONS))
        patterns = package_patterns(project.root, modules if has_tags(step) else [project.root])
        command = shlex.join(["go", "test", *flags, *patterns])
        steps.setdefault(command, replace(plain, command=command, variables=step.variables, location=step.location))
    return limit_test_steps(list(steps.values()) or [plain], _switched_on)


def build_flags(step: Step) -> list[str]:
    """Returns the flags of a test step that decide how its dependencies are compiled."""
    return pick_options(words_of(step), _BUILD_SWITCHES, _BUILD_OPTIONS)


def package_patterns(folder: str, modules: Sequence[str]) -> list[str]:
    """Names the packages of each module. Go's `./...` stops at a module's edge, even at the top of a workspace."""
    paths = (posixpath.relpath(f"/{module}", f"/{folder}") for module in modules)
    return ["./..." if path == "." else f"./{path}/..." for path in paths]


def has_tags(step: Step) -> bool:
    """Tells whether a step may build tests that a plain run leaves out."""
    return bool(option_values(_one_dash(words_of(step)), ("-tags",)))


def _switched_on(step: Step) -> set[str]:
    """Returns a step's tags. Without `-short`, or without any tag, it may run further tests too."""
    words = words_of(step)
    tags = {tag for _, value in option_values(words, ("-tags",)) for tag in re.split("[, ]", value)}
    return {f"{tag} {length}" for tag in tags or {""} for length in ("short", "short" if "-short" in words else "long")}


def _one_dash(words: Sequence[str]) -> list[str]:
    """Spells flags one way: Go takes them with one dash or two."""
    return [re.sub(r"^--(?=\w)", "-", word) for word in words]
