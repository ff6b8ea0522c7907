"""Understands one command of npm, pnpm, Yarn, a task runner or a tool of theirs."""

import posixpath
import re
from collections.abc import Sequence
from dataclasses import dataclass

from resolve.languages.project import Purpose

MANAGERS = ("npm", "pnpm", "yarn")
INTERPRETERS = ("node", "tsx", "ts-node")
_TASK_RUNNERS = ("turbo", "lerna", "nx")
_SEQUENCERS = ("run-s", "run-p", "npm-run-all", "npm-run-all2")
_FOLDER_OPTIONS = ("--prefix", "--cwd", "-C", "--dir")
_MEMBER_OPTIONS = ("--workspace", "--filter", "-F", "--scope")
_ALL_MEMBERS_OPTIONS = ("--workspaces", "-ws", "--ws", "-r", "--recursive")
_TARGET_OPTIONS = ("-t", "--target", "--targets")
_OTHER_OPTIONS_WITH_VALUE = (
    *("--workspace-concurrency", "--concurrency", "--loglevel", "--reporter", "--ignore", "--include", "--exclude"),
    *("--from", "--jobs", "-j", "--projects", "--base", "--head", "--registry"),
)
_WORDS_BEFORE_A_SCRIPT = ("run", "run-script", "run-many", "affected", "workspaces", "foreach", "recursive")
_INSTALLS = ("install", "i", "ci", "clean-install", "add")
# npm and pnpm have these commands. To Yarn, and after `run`, they are the names of scripts.
_INSTALL_AND_TEST = ("it", "cit", "sit", "install-test", "install-ci-test", "clean-install-test")
_TEST_ALIASES = ("t", "tst", *_INSTALL_AND_TEST)
# Each with those of its options that take a value as the next word.
_LAUNCHERS = {
    "npx": ("-p", "--package"),
    "cross-env": (),
    "dotenv": ("-e", "-v", "-c"),
    "env-cmd": ("-f", "-e"),
    "xvfb-run": ("-s",),
    **dict.fromkeys(("c8", "nyc"), ("-r", "--reporter", "-x", "--exclude", "-n", "--include", "--lines", "--require")),
}
_TOOLS: dict[str, Purpose] = {
    **dict.fromkeys(("jest", "vitest", "mocha", "_mocha", "ava", "tap", "tape", "uvu", "jasmine", "qunit"), "test"),
    **dict.fromkeys(("karma", "borp", "lab"), "test"),
    **dict.fromkeys(("eslint", "xo", "standard", "oxlint", "stylelint", "biome", "jshint", "tslint", "knip"), "lint"),
    **dict.fromkeys(("markdownlint", "markdownlint-cli2", "publint", "cspell"), "lint"),
    **dict.fromkeys(("tsd", "flow", "svelte-check", "attw"), "types"),
    **dict.fromkeys(("prettier", "dprint"), "format"),
    **dict.fromkeys(("tsc", "vue-tsc", "tsup", "tsdown", "rollup", "webpack", "esbuild", "babel", "unbuild"), "build"),
}
# These take the purpose as their first word, as in `ng test`.
_FRAMEWORKS = ("react-scripts", "craco", "ng", "vue-cli-service", "vite", "next", "tsdx", "nest")
_FRAMEWORK_COMMANDS: dict[str, Purpose] = {"test": "test", "test:unit": "test", "lint": "lint", "build": "build"}
_PUBLISHING = re.compile(r"publish|deploy|release|gh-pages|netlify|vercel|unpublish|semantic-release|release-it|np")
_BROWSER_RUNNERS = ("playwright", "cypress", "wdio", "testcafe", "nightwatch")


@dataclass(frozen=True)
class ScriptCall:
    """A command that runs package scripts.

    It runs those of the package in `folder`, which is relative to its own. If it `is_for_members`, it runs those of
    the members of that workspace, or of some of them. `arguments` follow the script's name.
    """

    names: tuple[str, ...]
    folder: str = ""
    is_for_members: bool = False
    arguments: tuple[str, ...] = ()


def launched_command(words: Sequence[str]) -> tuple[str, ...]:
    """Returns the command behind launchers such as `npx`, `pnpm exec`, `cross-env` and `c8`."""
    rest = tuple(words)
    while rest:
        program = _program_name(rest)
        if program in MANAGERS and rest[1:2] in (("exec",), ("x",), ("dlx",)):
            program, rest = "npx", rest[1:]
        if program not in _LAUNCHERS:
            return (program, *rest[1:])
        index = 1
        while index < len(rest) and re.match(r"-|\w+=", rest[index]):
            index += 2 if rest[index] in _LAUNCHERS[program] else 1
        rest = rest[index:]
    return ()


def is_install(words: Sequence[str]) -> bool:
    """Tells whether a command installs packages, and does nothing else."""
    if not words or words[0] not in MANAGERS:
        return False
    operands, options = _split(words)
    is_bare_yarn = words[0] == "yarn" and not {"-v", "--version"} & options.keys()
    return operands[0] in _INSTALLS if operands else is_bare_yarn


def installs_own_dependencies(words: Sequence[str]) -> bool:
    """Tells whether a command does only what the set-up has done: it names no package and no other folder."""
    operands, options = _split(words)
    return is_install(words) and len(operands) <= 1 and options.keys().isdisjoint(_FOLDER_OPTIONS)


def installs_and_tests(words: Sequence[str]) -> bool:
    return bool(words) and words[0] in ("npm", "pnpm") and next(iter(_split(words)[0]), "") in _INSTALL_AND_TEST


def script_call(words: Sequence[str]) -> ScriptCall | None:
    """Reads a command such as `npm test`, `pnpm -r test` or `turbo run test`. Returns None for any other."""
    if not words or words[0] not in (*MANAGERS, *_TASK_RUNNERS, *_SEQUENCERS) or is_install(words):
        return None
    operands, options = _split(words)
    if words[0] in _SEQUENCERS:
        return ScriptCall(tuple(operands))
    is_alias = words[0] in ("npm", "pnpm") and bool(operands) and operands[0] in _TEST_ALIASES
    if words[0] == "yarn" and operands[:1] == ["workspace"]:
        operands = ["workspaces", *operands[2:]]
    is_for_members = bool(
        words[0] in _TASK_RUNNERS
        or operands[:1] in (["workspaces"], ["recursive"])
        or {*_MEMBER_OPTIONS, *_ALL_MEMBERS_OPTIONS} & options.keys()
    )
    while operands and operands[0] in _WORDS_BEFORE_A_SCRIPT:
        operands = operands[1:]
    if words[0] == "nx":
        operands += [name for option in _TARGET_OPTIONS for name in options.get(option, "").split(",") if name]
    if not operands:
        return None
    is_plain = words[0] in MANAGERS and not installs_and_tests(words)
    arguments = words[words.index(operands[0], 1) + 1 :] if is_plain else ()
    return ScriptCall(
        tuple(operands if words[0] in _TASK_RUNNERS else ["test" if is_alias else operands[0]]),
        folder=next((options[option] for option in _FOLDER_OPTIONS if option in options), ""),
        is_for_members=is_for_members,
        arguments=tuple(word for word in arguments if word not in ("--", "--silent", "-s", "--if-present")),
    )


def without_install(words: Sequence[str]) -> list[str]:
    """Returns `npm test` for `npm install-test`, with only the options that say whose tests run."""
    kept = (*_FOLDER_OPTIONS, *_MEMBER_OPTIONS, *_ALL_MEMBERS_OPTIONS, "--if-present")
    options = [f"{name}={value}" if value else name for name, value in _split(words)[1].items() if name in kept]
    return [words[0], *options, "test"]


def tool_purpose(words: Sequence[str]) -> Purpose | None:
    """Tells what a direct call of a tool is for, as of `jest` or `tsc --noEmit`."""
    program, arguments = (words[0], words[1:]) if words else ("", ())
    if program in INTERPRETERS:
        if "--test" in arguments:
            return "test"
        tools = (_program_name([word]) for word in arguments if "node_modules/" in word)
        return next((_TOOLS[tool] for tool in tools if tool in _TOOLS), None)
    if program in _FRAMEWORKS:
        return _FRAMEWORK_COMMANDS.get(arguments[0]) if arguments else None
    if program in ("tsc", "vue-tsc") and "--noemit" in map(str.lower, arguments):
        return "types"
    if program == "biome" and "format" in arguments:
        return "format"
    return _TOOLS.get(program)


def publishes(words: Sequence[str]) -> bool:
    """Tells whether the program, or the command or script that it is given, publishes or deploys."""
    if not words or words[0] in _TOOLS:
        return False
    names = [words[0], *_split(words)[0][:2]]
    return any(_PUBLISHING.fullmatch(name.partition(":")[0]) for name in names)


def needs_a_browser(words: Sequence[str]) -> bool:
    return bool(words) and words[0] in _BROWSER_RUNNERS


def runs_without_a_browser(words: Sequence[str]) -> bool:
    """Tells whether a command is a test runner or a Node program, and none that usually drives a browser."""
    is_known = tool_purpose(words) == "test" or words[0] in INTERPRETERS
    return is_known and words[0] not in ("karma", "ng") and "--browser" not in words


def _program_name(words: Sequence[str]) -> str:
    """Returns `jest` for `./node_modules/jest/bin/jest.js` and for `jest@29`."""
    return re.sub(r"\.[cm]?js$|(?<=.)@.*", "", posixpath.basename(words[0]))


def _split(words: Sequence[str]) -> tuple[list[str], dict[str, str]]:
    """Returns the operands and the options, up to a `--`."""
    with_value = (*_FOLDER_OPTIONS, *_MEMBER_OPTIONS, *_OTHER_OPTIONS_WITH_VALUE)
    operands: list[str] = []
    options: dict[str, str] = {}
    rest = iter(words[1:])
    for word in rest:
        option, equals, value = word.partition("=")
        if word == "--":
            break
        if not word.startswith("-"):
            operands.append(word)
            continue
        if option == "-w" and words[0] == "npm":
            option = "--workspace"
        takes_value = option in with_value or (words[0] == "nx" and option in _TARGET_OPTIONS)
        options[option] = next(rest, "") if takes_value and not equals else value
    return operands, options
