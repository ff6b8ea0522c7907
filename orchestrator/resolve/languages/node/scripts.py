"""Follows package scripts to the tools that they call, and tells what they are for."""

import fnmatch
import re
import shlex
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache

from resolve.languages.node.commands import (
    MANAGERS,
    ScriptCall,
    installs_and_tests,
    is_install,
    launched_command,
    publishes,
    script_call,
    tool_purpose,
)
from resolve.languages.node.packages import Package, Packages
from resolve.languages.project import Purpose
from resolve.languages.shell import parse_shell

_MAX_SCRIPTS = 30
_MAX_LINKS = 20
_MAX_COMMANDS = 200
_MAX_SCRIPT_LENGTH = 5000
_MAX_KEPT_TEXTS = 256
_PURPOSES_BY_RANK: tuple[Purpose, ...] = ("test", "build", "lint", "types", "format")
_NAMES: dict[Purpose, str] = {
    "types": r"type-?checks?|types|tsc|check[:-]types",
    "lint": r"(es)?lint",
    "format": r"format|fmt|prettier",
    "build": r"build|compile|generate|codegen",
    "test": r"tests?|unit|spec|cover(age)?",
}
_CHANGES_THE_SHELL = ("cd", "pushd", "export", "set", "source", ".", "unset")

Words = tuple[str, ...]


@dataclass(frozen=True)
class Part:
    """One link of a chain such as `lint && build && jest`.

    `command` runs it alone. `text` is how it is written, and `script` is the one that it is in. `calls` are the
    commands that it comes to in the end.
    """

    command: str
    text: str
    script: str
    calls: tuple[Words, ...]

    @property
    def purpose(self) -> Purpose | None:
        return _purpose_of_calls(self.calls) or _purpose_of_name(self.script)

    @property
    def for_members(self) -> ScriptCall | None:
        """The call that hands scripts on to the members of the workspace, if the part does nothing else."""
        call = script_call(self.calls[0]) if len(self.calls) == 1 else None
        return call if call and call.is_for_members else None


def command_purpose(words: Sequence[str], package: Package, packages: Packages) -> Purpose | None:
    """Tells what a command in the package's folder is for. One that publishes, however indirectly, has no purpose."""
    launched = launched_command(words)
    if is_install(launched):
        return "install"
    calls = final_calls(launched, package, packages)
    if publishes(launched) or any(map(publishes, calls)):
        return None
    call = script_call(launched)
    is_script = call and calls != [launched]
    return _purpose_of_calls(calls) or (_purpose_of_name(call.names[0]) if call and call.names and is_script else None)


def final_calls(words: Sequence[str], package: Package, packages: Packages) -> list[Words]:
    """Returns the commands that this one comes to, through the scripts that it calls. Members' are not followed."""
    calls: list[Words] = []
    seen: set[tuple[Package, str]] = set()
    pending = [(launched_command(words), package)]
    while pending and len(calls) < _MAX_COMMANDS:
        command, caller = pending.pop()
        call = script_call(command)
        owner = packages.at(caller.path(call.folder)) if call and call.folder else caller
        names = _scripts_called(call, owner) if call and not call.is_for_members else []
        if not names:
            calls.append(_without_manager(command, call))
        for name in reversed(names):
            if (owner, name) not in seen and len(seen) < _MAX_SCRIPTS:
                seen.add((owner, name))
                inner = list(_commands_in(owner.scripts[name]))
                if call and inner and name in call.names:
                    inner[-1] += call.arguments
                pending += [(each, owner) for each in reversed(inner)]
    return calls


def calls_in(text: str, package: Package, packages: Packages) -> tuple[Words, ...]:
    """Returns the final calls of all the commands in some shell text."""
    return tuple(call for command in _commands_in(text) for call in final_calls(command, package, packages))


def script_parts(name: str, package: Package, packages: Packages, manager: str) -> list[Part]:
    """Returns the links of a script, with those of its hooks and of the package's other scripts that it calls."""
    seen: set[str] = set()

    def parts_of(script: str) -> list[Part]:
        seen.add(script)
        parts = [part for hook in _with_hooks(script, package) for part in links_of(hook)]
        # Its package manager gives a script variables that the bare command would lack.
        return [replace(parts[0], command=run_command(manager, script), script=script)] if len(parts) == 1 else parts

    def links_of(script: str) -> Iterator[Part]:
        links = _chain_links(package.scripts[script])
        for text in links or [package.scripts[script]]:
            commands = _commands_in(text)
            call = script_call(commands[0]) if links and "=" not in text.split()[0] else None
            is_plain = call and not (call.is_for_members or call.folder or call.arguments)
            called = _matching(call.names, package) if call and is_plain else []
            if called and seen.isdisjoint(called) and len(seen) + len(called) <= _MAX_SCRIPTS:
                if installs_and_tests(commands[0]):
                    yield Part(f"{manager} install", text, script, ((manager, "install"),))
                yield from (part for other in called for part in parts_of(other))
            else:
                yield Part(text if links else f"( {text}\n)", text, script, calls_in(text, package, packages))

    return parts_of(name) if name in package.scripts else []


def run_command(manager: str, script: str) -> str:
    return f"{manager} test" if script == "test" else f"{manager} run {shlex.quote(script)}"


def script_texts(words: Sequence[str], package: Package) -> list[str]:
    """Returns the text of each script of the package that the command calls, hooks included."""
    call = script_call(words)
    return [package.scripts[name] for name in _scripts_called(call, package)] if call else []


@lru_cache(maxsize=_MAX_KEPT_TEXTS)
def _commands_in(text: str) -> Sequence[Words]:
    commands = (
        launched_command(command.unwrapped) for command in parse_shell(text[:_MAX_SCRIPT_LENGTH]).all_commands()
    )
    return [words for words in commands if words][: 2 * _MAX_LINKS]


@lru_cache(maxsize=_MAX_KEPT_TEXTS)
def _chain_links(text: str) -> Sequence[str]:
    """Returns the commands of `a && b && c`, or none if the text is more than such a chain."""
    links = [link.strip() for link in text.split("&&")]
    if len(links) > _MAX_LINKS or len(text) > _MAX_SCRIPT_LENGTH:
        return []
    for link in links:
        script = parse_shell(link)
        is_simple = script.is_complete and len(script.commands) == len(_commands_in(link)) == 1
        if not is_simple or script.commands[0].words[0] in _CHANGES_THE_SHELL or re.search(r"\$\{?npm_|#", link):
            return []
    return links


def _scripts_called(call: ScriptCall, package: Package) -> list[str]:
    return [hook for name in _matching(call.names, package) for hook in _with_hooks(name, package)]


def _matching(patterns: Sequence[str], package: Package) -> list[str]:
    """Returns the scripts that names or globs such as `test:*` stand for. Only `**` goes past a colon."""
    names = []
    for pattern in patterns[:_MAX_LINKS]:
        candidates = fnmatch.filter(package.scripts, pattern) if "*" in pattern else package.scripts.keys() & {pattern}
        names += [name for name in candidates if "**" in pattern or name.count(":") == pattern.count(":")]
    return names


def _with_hooks(name: str, package: Package) -> list[str]:
    return [hook for hook in (f"pre{name}", name, f"post{name}") if hook in package.scripts]


def _without_manager(command: Words, call: ScriptCall | None) -> Words:
    """Returns `jest` for `yarn jest`: where there is no such script, Yarn and pnpm run the tool."""
    if not call or call.is_for_members or command[0] not in MANAGERS or call.names[0] not in command[1:]:
        return command
    tool = launched_command(command[command.index(call.names[0], 1) :])
    return tool if tool_purpose(tool) else command


def _purpose_of_calls(calls: Sequence[Words]) -> Purpose | None:
    found = {tool_purpose(words) for words in calls}
    for call in map(script_call, calls):
        if call and call.is_for_members:
            found.update(map(_purpose_of_name, call.names))
    return next((purpose for purpose in _PURPOSES_BY_RANK if purpose in found), None)


def _purpose_of_name(script: str) -> Purpose | None:
    matches = (purpose for purpose, words in _NAMES.items() if re.search(rf"(^|[:_-])({words})($|[:_-])", script))
    return next(matches, None)
