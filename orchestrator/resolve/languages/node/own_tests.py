"""Reads how a package's own files say that it is tested, and whether its workspace's run holds those tests."""

import posixpath
import re
from collections.abc import Sequence
from functools import cached_property
from itertools import takewhile

from resolve.languages.locations import folders_above
from resolve.languages.manifests import strings_in, table_at
from resolve.languages.node.commands import (
    INTERPRETERS,
    ScriptCall,
    installs_own_dependencies,
    needs_a_browser,
    publishes,
    script_call,
    tool_purpose,
)
from resolve.languages.node.install import manager_program
from resolve.languages.node.packages import Package, Packages, is_listed, once_per_package
from resolve.languages.node.scripts import (
    Part,
    Words,
    calls_in,
    command_purpose,
    final_calls,
    run_command,
    script_parts,
)
from resolve.languages.project import Purpose

NODE_TEST = "node --test"
STATIC_PURPOSES: tuple[Purpose, ...] = ("lint", "types", "format")
_WHOLE_SUITE_SCRIPTS = ("test", "test:ci", "test:run", "tests")
_PARTIAL_SUITE_SCRIPT = re.compile(r"unit|test[:-](?!.*(e2e|watch|debug|update|snap|cov|bench|browser|live|ui\b)).+")
_RUNNERS = {"vitest": "vitest run", "jest": "jest", "mocha": "mocha"}
_TEST_FILE = re.compile(r"((^|/)(test|__tests__)/.*|[._-](test|spec)|(^|/)test(-[^/]*)?)\.[cm]?[jt]sx?$")
_MAX_SAMPLED_TESTS = 5
_MAX_PARTIAL_SUITES = 20
_WATCHES = {"--watch", "--watchAll", "watch", "--ui"}
_NEUTRAL_WORDS = {"run", "--run", "--ci", "--coverage", "--passWithNoTests", "--silent", "--verbose"}
# These change how tests are run or reported, and not which.
_NEUTRAL_OPTION = re.compile(
    r" (--((test-)?reporters?(-\w+)?|max-?[wW]orkers|output-?[fF]ile[.\w]*|(test-?)?[tT]imeout)|-R)[= ][^ ]+"
    r"| --(coverage[^ ]+|runInBand|forceExit|exit|bail|colors?|watch(All)?=false|no-(watch|cache|colors?))(?= |$)"
)


class OwnTests:
    """The test scripts and test files of one package."""

    def __init__(self, package: Package, packages: Packages) -> None:
        self._package, self._packages, self._files = package, packages, packages.files
        self.manager = manager_program(packages.installer_of(package), packages)

    @cached_property
    def scripts(self) -> list[str]:
        """The scripts that hold its tests: those that its workspace calls, else `test`, else such as `test:unit`."""
        scripts = self._package.scripts
        if asked := [name for name in self._names_from_workspace() if name in scripts and self._is_usable(name)]:
            return asked
        whole = [name for name in _WHOLE_SUITE_SCRIPTS if scripts.get(name, "").strip()]
        ending = [name for name in whole if _WATCHES.isdisjoint(scripts[name].split())]
        if whole:
            return (ending or whole)[:1]
        named = list(filter(_PARTIAL_SUITE_SCRIPT.fullmatch, scripts))[:_MAX_PARTIAL_SUITES]
        by_runs: dict[frozenset[Words], str] = {}
        for name in filter(self._is_usable, named):
            by_runs.setdefault(self._runs_of_script(name), name)
        return list(by_runs.values())

    @cached_property
    def test_files(self) -> list[str]:
        """Its test files, those that are named as tests first."""
        tests = filter(_TEST_FILE.search, self._packages.sources_of(self._package))
        return sorted(tests, key=lambda path: "test" not in posixpath.basename(path))

    def exist(self) -> bool:
        """Tells whether there are tests to run, as opposed to only linters."""
        if self.scripts:
            return any(part.purpose not in STATIC_PURPOSES for name in self.scripts for part in self.parts(name))
        return self.runner_command() is not None

    def commands_of(self, script: str, whole: str = "") -> list[str]:
        """Returns the commands that run a script's tests, without those that it leaves to the workspace's members.

        A script with several runs of tests is cut up, since the first failure would hide the runs after it. Any other
        is run by the command `whole`, if that is given.
        """
        parts = self.parts(script)
        left_out = [part for part in parts if _needs_a_network(part) or self._is_left_to_members(part)]
        left_out += self.browser_parts(script)
        if not left_out and sum(map(_calls_a_runner, parts)) <= 1:
            return [whole or run_command(self.manager, script)]
        kept = [part for part in parts if part not in left_out and part.purpose not in STATIC_PURPOSES]
        commands: list[str] = []
        preparation: list[str] = []
        for part in kept:
            # A last command that is not known may be a runner too.
            if _calls_a_runner(part) or (part is kept[-1] and part.purpose == "test"):
                commands.append(" && ".join([*preparation, part.command]))
            else:
                preparation.append(part.command)
        # What follows the last runner may test as well, or may need that runner's output.
        if commands and (rest := [part.command for part in takewhile(_is_unknown, reversed(kept))]):
            commands[-1] = " && ".join([commands[-1], *reversed(rest)])
        return commands

    def browser_parts(self, script: str) -> list[Part]:
        """Returns the links of a script that need a browser, if it has other tests that can run without them."""
        parts = self.parts(script)
        found = [part for part in parts if any(map(needs_a_browser, part.calls))]
        return found if any(_calls_a_runner(part) for part in parts if part not in found) else []

    def members_cover(self, call: ScriptCall) -> bool:
        """Tells whether the members' own suites hold all the tests that a call for the members would run."""
        members = [own_tests_of(member, self._packages) for member in self._packages.members_of(self._package)]
        # Nx finds tests with no script, and a call such as `pnpm -r exec jest` needs none.
        if "exec" in call.names or self._package.path("nx.json") in self._files.paths:
            with_no_script = [tests for tests in members if not tests.scripts]
            if any(tests.test_files for tests in with_no_script) or self._has_nx_tests_outside_members():
                return False
        return bool(members) and all(tests._covers(name) for tests in members for name in call.names)

    def runner_command(self) -> str | None:
        """Returns the command for test files that have no script."""
        if any("node:test" in self._files.text(path) for path in self.test_files[:_MAX_SAMPLED_TESTS]):
            return NODE_TEST
        # The workspace's own runner and settings are the ones for a member without a script.
        if not self.test_files or (self._workspace and self._workspace._has_commands):
            return None
        names = {name for name, _ in self._package.dependencies}
        return next((command for runner, command in _RUNNERS.items() if runner in names), None)

    def are_run_by_workspace(self) -> bool:
        """Tells whether the workspace's own run is sure to hold all the tests of this member."""
        runner = self._workspace and self._workspace._bare_runner()
        if not self._workspace or not runner or runner == "mocha" or self._bare_runner() != runner:
            return False
        if runner == NODE_TEST:
            return True
        settings = self._workspace._runner_settings(runner)
        folder = posixpath.relpath(f"/{self._package.root}", f"/{self._workspace._package.root}")
        return is_listed(folder, _listed_projects(settings)) or not (settings or self._runner_settings(runner))

    def parts(self, script: str) -> list[Part]:
        return script_parts(script, self._package, self._packages, self.manager)

    def runs_of(self, command: str) -> frozenset[Words]:
        """Returns what a command comes to, in a form that is equal for two that run the same tests."""
        calls = calls_in(command, self._package, self._packages)
        runs = [call for call in calls if tool_purpose(call) == "test" or call[0] in INTERPRETERS] or calls
        texts = (_NEUTRAL_OPTION.sub("", " ".join(run)) for run in runs)
        return frozenset(tuple(word for word in text.split() if word not in _NEUTRAL_WORDS) for text in texts)

    def _runs_of_script(self, name: str) -> frozenset[Words]:
        return self.runs_of(run_command(self.manager, name))

    @cached_property
    def _workspace(self) -> "OwnTests | None":
        workspace = self._packages.workspace_of(self._package)
        return own_tests_of(workspace, self._packages) if workspace else None

    @cached_property
    def _has_commands(self) -> bool:
        return any(map(self.commands_of, self.scripts))

    def _is_left_to_members(self, part: Part) -> bool:
        return part.for_members is not None and part.purpose == "test" and self.members_cover(part.for_members)

    def _covers(self, script: str) -> bool:
        """Tells whether its suite has every run of tests that the script has, as far as a sandbox can run them."""
        if script not in self._package.scripts or not self._is_usable(script):
            return True
        return self._runs_of_script(script) <= {run for name in self.scripts for run in self._runs_of_script(name)}

    def _has_nx_tests_outside_members(self) -> bool:
        """Tells whether a folder that only Nx knows as a project has test files."""
        folders = {folder for path in self.test_files for folder in folders_above(posixpath.dirname(path))}
        return any(f"{folder}/project.json" in self._files.paths for folder in folders)

    def _names_from_workspace(self) -> list[str]:
        """Returns the scripts that the workspace's test scripts ask its members to run."""
        root = self._workspace
        parts = [part for name in root.scripts for part in root.parts(name)] if root else []
        calls = [script_call(words) for part in parts for words in part.calls]
        return list(dict.fromkeys(name for call in calls if call and call.is_for_members for name in call.names))

    def _is_usable(self, script: str) -> bool:
        words = [self.manager, "run", script]
        is_test = command_purpose(words, self._package, self._packages) == "test"
        return is_test and not any(map(needs_a_browser, final_calls(words, self._package, self._packages)))

    def _bare_runner(self) -> str | None:
        """Returns the runner, if testing the package is one call of it, with no option that picks or changes tests."""
        if sum(len(self.parts(name)) for name in self.scripts) > 1:
            return None
        text = self._package.scripts[self.scripts[0]] if self.scripts else self.runner_command() or ""
        command = " ".join(word for word in text.split() if word not in _NEUTRAL_WORDS)
        return command if command in (NODE_TEST, *_RUNNERS) else None

    def _runner_settings(self, runner: str) -> str:
        """Returns the text of all the package's settings for Jest or Vitest, and for the compilers that they use."""
        stems = [f"{runner}.config", f"{runner}.workspace", "vite.config" if runner == "vitest" else "babel.config"]
        endings = (".js", ".cjs", ".mjs", ".ts", ".cts", ".mts", ".json")
        names = [".babelrc", *(stem + ending for stem in stems for ending in endings)]
        paths = [path for path in map(self._package.path, names) if path in self._files.paths]
        # All that a workspace file holds is the list of projects.
        texts = [("projects: " if ".workspace." in path else " ") + self._files.text(path) for path in paths]
        if runner in self._package.manifest:
            texts.append(f"projects: {strings_in(table_at(self._package.manifest, runner).get('projects'))}")
        return "\n".join(texts)


@once_per_package
def own_tests_of(package: Package, packages: Packages) -> OwnTests:
    return OwnTests(package, packages)


def _calls_a_runner(part: Part) -> bool:
    return any(tool_purpose(words) == "test" for words in part.calls)


def _is_unknown(part: Part) -> bool:
    return part.purpose is None


def _needs_a_network(part: Part) -> bool:
    if part.calls and all(map(installs_own_dependencies, part.calls)):
        return True
    return any(publishes(words) or words[0] in ("codecov", "coveralls") for words in part.calls)


def _listed_projects(settings: str) -> Sequence[str]:
    """Returns the globs of Jest's or Vitest's `projects`, if that is a plain list of them."""
    code = re.sub(r"(?m)(^|\s)//.*", "", settings)
    found = re.search(r"""\bprojects["']?:[^[{]{0,200}\[([^]{]{0,5000})\]""", code)
    globs = re.findall(r"""["']([^"']+)["']""", found[1]) if found else []
    return [glob.replace("<rootDir>/", "") for glob in globs]
