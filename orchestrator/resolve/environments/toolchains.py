"""The languages of a repository, and the commands that install the dependencies of each."""

import posixpath
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field

from resolve.core.files import Files
from resolve.environments.manifests import is_compiled, json_of, named_in, table
from resolve.environments.python import PINS, PythonProject
from resolve.languages.paths import is_pytest_file

_NODE_TABLES = ("dependencies", "devDependencies", "optionalDependencies", "workspaces")


@dataclass(frozen=True)
class Toolchain:
    """`inputs` are files beside the manifests that the result hangs on. `aids` are written before the commands run."""

    recipe: str
    commands: list[str]
    inputs: frozenset[str] = frozenset()
    extra_files: Mapping[str, str] = field(default_factory=dict)


def detect(files: Files) -> list[Toolchain]:
    """In the order that their recipes are stacked. A `package.json` with no tests gives way to any other language."""
    native, python = [*_go(files), *_rust(files)], list(_python(files))
    package = json_of(files, "package.json")
    has_tests = "no test specified" not in str(table(package, "scripts").get("test", "no test specified"))
    is_alone = not (native or python or any(path.endswith(".py") for path in files.paths))
    node = [_node(files, package)] if "package.json" in files.paths and (has_tests or is_alone) else []
    return [*native, *node, *python]


def copied_folders(files: Files) -> tuple[str, ...]:
    """Those of `file:` dependencies, each with its slash. Yarn and pnpm copy them into `node_modules`."""
    if not {"yarn.lock", "pnpm-lock.yaml"} & files.paths:
        return ()
    return tuple(
        posixpath.normpath(posixpath.join(posixpath.dirname(path), source.removeprefix("file:"))) + "/"
        for path in sorted(files.paths)
        if posixpath.basename(path) == "package.json"
        for name in _NODE_TABLES
        for source in map(str, table(json_of(files, path), name).values())
        if source.startswith(("file:", "./", "../"))
    )


def _go(files: Files) -> Iterator[Toolchain]:
    if {"go.mod", "go.work"} & files.paths:
        has_needs = "go.work" in files.paths or re.search(r"(?m)^\s*require\b", files.text("go.mod"))
        yield Toolchain("go", ["go mod download"] if has_needs and "vendor/modules.txt" not in files.paths else [])


def _rust(files: Files) -> Iterator[Toolchain]:
    if "Cargo.toml" in files.paths:
        manifests = (files.text(path) for path in files.paths if path.endswith("Cargo.toml"))
        has_needs = any(re.search(r"dependencies(\.|\](\s|#.*+)*+[^[])", text) for text in manifests)
        yield Toolchain("rust", ["cargo fetch"] if has_needs else [])


def _node(files: Files, package: Mapping[str, object]) -> Toolchain:
    pinned = re.match(r"(pnpm|yarn)@[\d.]+", str(package.get("packageManager")))
    if not any(map(package.get, _NODE_TABLES)) and "pnpm-workspace.yaml" not in files.paths:
        return Toolchain("node", [])
    if "pnpm-lock.yaml" in files.paths:
        command = f"npx --yes {pinned[0] if pinned and pinned[1] == 'pnpm' else 'pnpm@9'} install --frozen-lockfile"
    elif "yarn lockfile v1" in files.text("yarn.lock")[:200]:
        command = "npx --yes yarn@1 install --frozen-lockfile"
    elif {"package-lock.json", "npm-shrinkwrap.json"} & files.paths:
        command = "npm ci"
    else:
        command = "npm install --no-package-lock"
    copied = copied_folders(files)
    return Toolchain("node", [command], frozenset(path for path in files.paths if path.startswith(copied)))


def _python(files: Files) -> Iterator[Toolchain]:
    project = PythonProject(files)
    if commands := project.commands():
        listed = named_in(" ".join(commands), files)
        included = named_in(" ".join(map(files.text, listed)), files)
        inputs = {*listed, *included, *({"tox.ini"} & files.paths), *filter(is_compiled, files.paths)}
        yield Toolchain("python", commands, frozenset(inputs), {PINS: project.pins()})
    elif any(map(is_pytest_file, files.paths)):
        yield Toolchain("python", [])
