"""Says what must be built before a package's tests, so that they run the patched source and no older output."""

import posixpath
import re
import shlex
from collections.abc import Iterator, Sequence

from resolve.languages.node.own_tests import own_tests_of
from resolve.languages.node.packages import Package, Packages, once_per_package
from resolve.languages.node.scripts import command_purpose, run_command
from resolve.languages.project import CiJob, Step, in_folder

_BUILD_SCRIPTS = ("build", "compile", "prepare")
_OUTPUT_FOLDERS = ("dist", "build", "out")
_NAMED_OUTPUT = re.compile(r"""(?i)(?:\s-d|--out-?dir|"outDir")[\s=:"']{1,9}(?:\./)?(\w[\w.-]*)""")
_IMPLIED_ENDINGS = ("", ".js", ".ts", ".json", "/index.js", "/index.ts")
_IMPORT = r"""\b(from|import|require)[ (]{0,3}["']"""
_MAX_SAMPLED_TESTS = 200


def build_commands(package: Package, packages: Packages, job: CiJob | None, tests: Sequence[str]) -> list[str]:
    """Returns the commands to run in the package's folder: the builds of what it uses, and then its own."""
    members = packages.members_of(package)
    own = [_as_command(step) for step in _builds_of_job(job, package)]
    builds_itself = bool(own) or any(part.purpose == "build" for part in own_tests_of(package, packages).parts("test"))
    if members and builds_itself:
        return own
    used = [other for user in [package, *members] for other in packages.used_by(user)]
    unbuilt = [other for other in packages.needed_by(used) if other != package and _outputs(other, packages)]
    unbuilt += [
        other for other in [*members, package] if other not in unbuilt and _loads_output(other, packages, tests)
    ]
    if _tests_own_output(package, packages):
        unbuilt.append(package)
    builders = dict.fromkeys(_builder_of(other, packages) for other in unbuilt if other != package or not builds_itself)
    return [*(_build_from(package, builder, packages) for builder in builders if builder), *own]


def _builds_of_job(job: CiJob | None, package: Package) -> Iterator[Step]:
    """Yields the job's builds in the package's folder that come before a test."""
    steps = [step for step in job.steps if step.language == "node"] if job else []
    last_test = max((index for index, step in enumerate(steps) if step.purpose == "test"), default=0)
    yield from (step for step in steps[:last_test] if step.purpose == "build" and step.folder == package.root)


def _as_command(step: Step) -> str:
    return f"({in_folder('', step.command, step.variables)})" if step.variables else step.command


@once_per_package
def _outputs(package: Package, packages: Packages) -> list[str]:
    """Returns the entry points of the package that a build makes, relative to its folder."""
    entries = [
        posixpath.normpath(entry)
        for key in ("main", "module", "exports", "bin")
        for entry in _strings_within(package.manifest.get(key))
    ]
    folders = _output_folders(package, packages)
    return [entry for entry in entries if entry.split("/")[0] in folders or _is_missing(entry, package, packages)]


def _output_folders(package: Package, packages: Packages) -> set[str]:
    """Returns the folders that a build may write to. What the repository holds there can be older than its source."""
    scripts = (text for name, text in package.scripts.items() if name.startswith(_BUILD_SCRIPTS))
    settings = "\n".join([*scripts, packages.files.text(package.path("tsconfig.json"))])
    return {*_OUTPUT_FOLDERS, *_NAMED_OUTPUT.findall(settings)}


def _tests_own_output(package: Package, packages: Packages) -> bool:
    """Tells whether its test script or one of its tests names a folder that its build writes to."""
    if not _build_script(package, packages):
        return False
    tests = own_tests_of(package, packages)
    folders = "|".join(map(re.escape, _output_folders(package, packages)))
    calls = (words for name in tests.scripts for part in tests.parts(name) for words in part.calls)
    if any(re.match(rf"(\./)?({folders})(/|$)", word) for words in calls for word in words[1:]):
        return True
    imports = re.compile(rf"""{_IMPORT}(\.\.?/){{1,9}}({folders})["'/]""")
    return any(imports.search(packages.files.text(path)) for path in tests.test_files[:_MAX_SAMPLED_TESTS])


def _is_missing(entry: str, package: Package, packages: Packages) -> bool:
    paths = (package.path(entry + ending) for ending in _IMPLIED_ENDINGS)
    # `npm init` names `index.js` whether or not there is one.
    return "*" not in entry and entry != "index.js" and packages.files.paths.isdisjoint(paths)


def _strings_within(value: object) -> Iterator[str]:
    pending = [value]
    while pending:
        item = pending.pop()
        if isinstance(item, str):
            yield item
        elif isinstance(item, dict | list):
            pending += item.values() if isinstance(item, dict) else item


def _loads_output(package: Package, packages: Packages, tests: Sequence[str]) -> bool:
    """Tells whether one of the tests imports what the package's build makes: by its folder, or as the package."""
    folders = {re.escape(entry.split("/")[0]) for entry in _outputs(package, packages)}
    if not folders:
        return False
    targets = [rf"""[./][^"'\n]{{0,200}}/({"|".join(folders)})["'/]""", r"""\.\.(/\.\.)*/?["']"""]
    targets += [rf"""{re.escape(package.name)}["'/]"""] if package.name else []
    imports = re.compile(f"{_IMPORT}({'|'.join(targets)})")
    return any(imports.search(packages.files.text(path)) for path in tests[:_MAX_SAMPLED_TESTS])


def _builder_of(package: Package, packages: Packages) -> Package | None:
    """Returns the package whose script builds this one: itself, or else its workspace."""
    candidates = (package, packages.installer_of(package))
    return next((candidate for candidate in candidates if _build_script(candidate, packages)), None)


@once_per_package
def _build_script(package: Package, packages: Packages) -> str | None:
    scripts = (name for name in _BUILD_SCRIPTS if name in package.scripts)
    return next((name for name in scripts if command_purpose(["npm", "run", name], package, packages) == "build"), None)


def _build_from(package: Package, builder: Package, packages: Packages) -> str:
    """Returns the command that runs the builder's script from the package's folder, and with its toolchains."""
    is_related = packages.installer_of(builder) == packages.installer_of(package)
    manager = own_tests_of(package, packages).manager if is_related else "npm"
    command = run_command(manager, _build_script(builder, packages) or "")
    if builder == package:
        return command
    folder = posixpath.relpath(f"/{builder.root}", f"/{package.root}")
    return f"(cd {shlex.quote(folder if folder.startswith('..') else f'./{folder}')} && {command})"
