"""Chooses the commands that test and check a package, so that each test of a workspace runs once."""

import posixpath
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from resolve.languages.command_options import words_of
from resolve.languages.locations import locate
from resolve.languages.manifests import strings_in, table_at
from resolve.languages.node.builds import build_commands
from resolve.languages.node.commands import needs_a_browser, publishes, script_call, tool_purpose
from resolve.languages.node.install import find_manager
from resolve.languages.node.packages import Package, Packages, is_listed
from resolve.languages.node.scripts import Part, Words, command_purpose, final_calls, run_command, script_parts
from resolve.languages.project import CiJob, Location, Purpose, Step

_TEST_SCRIPTS = ("test", "test:ci", "test:run", "test:unit", "test-unit", "unit", "tests")
_OTHER_SCRIPTS = ("lint", "typecheck", "type-check", "check-types", "format:check", "check-format", "prettier:check")
_STATIC_CHECKS: tuple[Purpose, ...] = ("lint", "types", "format")
_RUNNERS = {"vitest": "vitest run", "jest": "jest", "mocha": "mocha"}
_NODE_TEST = ("node", "--test")
_TEST_FILE = re.compile(r"((^|/)(test|__tests__)/.*|[._-](test|spec)|(^|/)test(-[^/]*)?)\.[cm]?[jt]sx?$")
_MAX_SAMPLED_TESTS = 5
_WATCHES = ("--watch", "--watchAll", "watch", "--ui")
# Such a run leaves out tests, by a rule that holds only in CI.
_RUNS_A_SHARE = re.compile(r"--(shard|changed|changedSince|onlyChanged|since|affected)\b|\baffected\b")
_NEUTRAL_WORDS = {"run", "--run", "--ci", "--coverage", "--passWithNoTests", "--silent", "--verbose"}


class PackageChecks:
    """The test steps and the other checks of one package. `job` is the CI job that tests it, if any."""

    def __init__(self, package: Package, packages: Packages, job: CiJob | None = None) -> None:
        self._package, self._packages, self._job = package, packages, job
        self._files = packages.files
        self._workspace = packages.workspace_of(package)
        self._manager = find_manager(packages.installer_of(package), packages).program

    def tests(self) -> list[Step]:
        """Returns its test steps, each with the builds that it needs. There are none if its workspace's cover it."""
        # A member cannot know which job its workspace follows, so a script that members rely on is always run.
        covers_members = any(self._covers(member) for member in self._packages.members_of(self._package))
        steps = [] if covers_members else list(self._steps_of_job())
        if not steps and not (self._workspace and self._of(self._workspace)._covers(self._package)):
            steps = self._own_steps()
        if not steps:
            return []
        builds = build_commands(self._package, self._packages, self._job, self._test_files())
        return [replace(step, command=" && ".join([*builds, step.command])) for step in steps]

    def has_tests(self) -> bool:
        """Tells whether its own files say how to run tests, as opposed to only linters."""
        name = self._test_script()
        if name:
            return any(part.purpose not in _STATIC_CHECKS for part in self._parts(name))
        return self._runner_command() is not None

    def static_checks(self) -> list[Step]:
        """Returns its lint, type and format scripts, unless the CI job says which count."""
        if self._job and any(step.purpose in _STATIC_CHECKS and step.language == "node" for step in self._job.steps):
            return []
        steps = []
        for name in self._package.scripts.keys() & _OTHER_SCRIPTS:
            purpose = command_purpose([self._manager, "run", name], self._package, self._packages)
            if purpose in _STATIC_CHECKS:
                steps.append(self._step(run_command(self._manager, name), name, purpose))
        return sorted(steps, key=lambda step: step.command)

    def notes(self) -> Iterator[str]:
        for step in self._job_tests_in(self._package):
            if any(map(needs_a_browser, self._calls(words_of(step)))):
                yield f"`{step.command}` ({step.location}) needs a browser, and is not run."

    def _steps_of_job(self) -> Iterator[Step]:
        """Yields the job's own test steps in the package. It yields none if they run only a share of the tests."""
        steps = self._job_tests_in(self._package)
        for step in [] if any(_RUNS_A_SHARE.search(step.command) for step in steps) else steps:
            call = script_call(words_of(step))
            if any(map(needs_a_browser, self._calls(words_of(step)))) or (call and call.is_for_members):
                continue
            if call and len(call.names) == 1 and call.names[0] in self._package.scripts and not call.folder:
                commands = self._commands_of(call.names[0], whole=step.command)
                yield from (replace(step, command=command) for command in commands)
            elif not (call and call.folder):
                yield step

    def _own_steps(self) -> list[Step]:
        names = [name for name in self._names_from_workspace() if name in self._package.scripts]
        if not names and (name := self._test_script()):
            names = [name]
        if names:
            return [self._step(command, name) for name in names for command in self._commands_of(name)]
        command = self._runner_command()
        if command == " ".join(_NODE_TEST):
            return [Step("test", command, self._package.root, language="node", runner="node")]
        return [self._step(command, "")] if command else []

    def _commands_of(self, script: str, whole: str = "") -> list[str]:
        """Returns the commands that run a script's tests, without those that it leaves to the workspace's members.

        A script with several runs of tests is cut up, since the first failure would hide the runs after it.
        """
        parts = self._parts(script)
        handed_on = [part for part in parts if part.for_members and part.purpose == "test"]
        if not self._packages.members_of(self._package):
            handed_on = []
        runs = [part for part in parts if part not in handed_on and _runs_tests(part)]
        if not handed_on and len(runs) <= 1 and not any(map(_leaves_the_machine, parts)):
            return [whole or run_command(self._manager, script)]
        commands: list[str] = []
        preparation: list[str] = []
        for part in parts:
            if part in handed_on or part.purpose in _STATIC_CHECKS or _leaves_the_machine(part):
                continue
            if part in runs:
                commands.append(" && ".join([*preparation, part.command]))
            else:
                preparation.append(part.command)
        return commands

    def _names_from_workspace(self) -> list[str]:
        """Returns the test scripts that the CI job, or else the workspace's test script, asks its members to run."""
        if not self._workspace:
            return []
        root = self._of(self._workspace)
        name = root._test_script()
        commands = [words_of(step) for step in self._job_tests_in(self._workspace)]
        commands = commands or ([(self._manager, "run", name)] if name else [])
        calls = [script_call(words) for command in commands for words in root._calls(command)]
        names = dict.fromkeys(name for call in calls if call and call.is_for_members for name in call.names)
        return [name for name in names if self._is_usable_test(name)]

    def _is_usable_test(self, script: str) -> bool:
        words = [self._manager, "run", script]
        is_test = command_purpose(words, self._package, self._packages) == "test"
        return is_test and not any(map(needs_a_browser, final_calls(words, self._package, self._packages)))

    def _covers(self, member: Package) -> bool:
        """Tells whether this workspace's own run is sure to hold all the tests of a member."""
        runner = self._bare_runner()
        if not runner or runner[0] == "mocha" or self._of(member)._bare_runner() != runner:
            return False
        if runner == _NODE_TEST:
            return True
        settings = self._runner_settings(runner[0])
        folder = posixpath.relpath(member.root, self._package.root or ".")
        if is_listed(folder, _listed_projects(settings)):
            return True
        return not settings and not self._of(member)._runner_settings(runner[0])

    def _bare_runner(self) -> Words | None:
        """Returns the runner, if testing the package is one call of it, with no option that picks or changes tests."""
        name = self._test_script()
        text = self._package.scripts[name] if name else self._runner_command()
        if not text or (name and len(self._parts(name)) > 1):
            return None
        words = tuple(word for word in text.split() if word not in _NEUTRAL_WORDS)
        return words if words == _NODE_TEST or (len(words) == 1 and words[0] in _RUNNERS) else None

    def _runner_settings(self, runner: str) -> str:
        """Returns the text of all the package's settings for Jest or Vitest, and for the compilers that they use."""
        stems = [f"{runner}.config", f"{runner}.workspace", "vite.config" if runner == "vitest" else "babel.config"]
        endings = (".js", ".cjs", ".mjs", ".ts", ".cts", ".mts", ".json")
        names = [".babelrc", *(stem + ending for stem in stems for ending in endings)]
        paths = [path for path in map(self._package.path, names) if path in self._files.paths]
        texts = [("projects: " if ".workspace." in path else " ") + self._files.text(path) for path in paths]
        if runner in self._package.manifest:
            texts.append(f"projects: {strings_in(table_at(self._package.manifest, runner).get('projects'))}")
        return "\n".join(texts)

    def _test_script(self) -> str | None:
        """Returns the script that runs its tests. One that waits for changes is the last choice."""
        names = [name for name in _TEST_SCRIPTS if self._package.scripts.get(name, "").strip()]
        return min(
            names, key=lambda name: any(map(self._package.scripts[name].split().__contains__, _WATCHES)), default=None
        )

    def _runner_command(self) -> str | None:
        """Returns the command for a package that has test files and no script for them."""
        tests = self._test_files()
        if any("node:test" in self._files.text(path) for path in tests[:_MAX_SAMPLED_TESTS]):
            return " ".join(_NODE_TEST)
        # The workspace's own runner and settings are the ones for a member without a script.
        if not tests or (self._workspace and self._of(self._workspace)._runs_tests_itself()):
            return None
        names = {name for name, _ in self._package.dependencies}
        return next((command for runner, command in _RUNNERS.items() if runner in names), None)

    def _runs_tests_itself(self) -> bool:
        name = self._test_script()
        return bool(name and self._commands_of(name))

    def _test_files(self) -> list[str]:
        """Returns its test files, those that are named as tests first."""
        tests = filter(_TEST_FILE.search, self._packages.sources_of(self._package))
        return sorted(tests, key=lambda path: "test" not in posixpath.basename(path))

    def _job_tests_in(self, package: Package) -> list[Step]:
        steps = self._job.steps if self._job else ()
        return [step for step in steps if (step.purpose, step.language, step.folder) == ("test", "node", package.root)]

    def _calls(self, words: Words) -> list[Words]:
        return final_calls(words, self._package, self._packages)

    def _parts(self, script: str) -> list[Part]:
        return script_parts(script, self._package, self._packages, self._manager)

    def _of(self, other: Package) -> "PackageChecks":
        return PackageChecks(other, self._packages)

    def _step(self, command: str, script: str, purpose: Purpose = "test") -> Step:
        manifest = self._package.path("package.json")
        location = locate(self._files, manifest, "scripts", script) if script else Location(manifest)
        return Step(purpose, command, self._package.root, location=location, language="node")


def _runs_tests(part: Part) -> bool:
    """Tells a run of tests from what prepares one. A program that is not known counts if it names tests."""
    if any(tool_purpose(words) == "test" for words in part.calls):
        return True
    programs = [words for words in part.calls if words[0] in ("node", "tsx", "ts-node", "sh", "bash")]
    return part.purpose == "test" and any(re.search("test|spec", word) for words in programs for word in words)


def _leaves_the_machine(part: Part) -> bool:
    return any(publishes(words) or words[0] in ("codecov", "coveralls") for words in part.calls)


def _listed_projects(settings: str) -> Sequence[str]:
    """Returns the globs of Jest's or Vitest's `projects`, if that is a plain list of them."""
    found = re.search(r"""\bprojects["']?:[^[{]{0,200}\[([^]{]{0,5000})\]""", settings)
    globs = re.findall(r"""["']([^"']+)["']""", re.sub(r"(?m)(^|\s)//.*", "", found[1])) if found else []
    return [glob.replace("<rootDir>/", "") for glob in globs]
