"""The files of JavaScript and TypeScript, and how a Node project installs."""

from __future__ import annotations

import json
import posixpath
import re
from collections.abc import Collection, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from resolve.languages.base import Installer, Language
from resolve.languages.manifests import Manifest, read_json, table_at
from resolve.languages.node.syntax import JavaScriptSyntax
from resolve.languages.project import CiJob, Project, Step, Toolchain

if TYPE_CHECKING:
    from resolve.core.files import Files

_DEPENDENCY_TABLES = ("dependencies", "devDependencies", "optionalDependencies", "workspaces")
_DESCRIPTIVE_KEYS = {
    *("name", "version", "description", "keywords", "author", "license", "homepage", "repository", "files"),
    *("main", "module", "exports", "imports", "bin", "types", "type", "engines", "dependencies", "devDependencies"),
}
_NODE_TEST_FILE = re.compile(r"((^|/)test/.*|[._-]test|(^|/)test(-[^/]*)?)\.[cm]?js$")
_MAX_SAMPLED_TESTS = 5


class NodeInstaller(Installer):
    stack_order = 1
    mirror_variables = ("npm_config_registry", "NPM_CONFIG_REGISTRY", "YARN_REGISTRY")
    certificate_variables = ("NODE_EXTRA_CA_CERTS",)
    kept_products = ("node_modules",)

    def find_projects(self, files: Files) -> list[Project]:
        has_tests = has_test_script(files) or has_node_tests(files)
        if not has_tests and ("package.json" not in files.paths or any(path.endswith(".py") for path in files.paths)):
            return []
        return [Project("", "node")]

    def describe(self, project: Project, files: Files, job: CiJob | None) -> Project:
        command, copied = _install_command(files), _local_dependencies(files)
        return replace(
            project,
            toolchains=(Toolchain("nodejs"),),
            installs=(Step("install", command, language="node"),) if command else (),
            inputs=frozenset(path for path in files.paths if path.startswith(copied)),
        )

    def copied_folders(self, files: Files, built: Collection[str]) -> tuple[str, ...]:
        return _local_dependencies(files) if any(path.endswith("node_modules") for path in built) else ()


def _pick_check_settings(package: dict[str, Any]) -> object:
    return {key: value for key, value in package.items() if key not in _DESCRIPTIVE_KEYS}


class NodeLanguage(Language):
    name = "node"
    endings = JavaScriptSyntax.endings
    syntax = JavaScriptSyntax
    installer = NodeInstaller()
    manifests = (
        Manifest(r"package\.json", json.loads, _pick_check_settings),
        Manifest(r"package-lock\.json|npm-shrinkwrap\.json", json.loads),
        Manifest(r"pnpm-(lock|workspace)\.yaml|yarn\.lock|\.npmrc|patches/[^/]+\.patch"),
    )
    programs = ("node",)
    test_folders = ("__tests__", "__snapshots__", "__mocks__", "__fixtures__")
    check_settings = (
        r"(jest|vitest|karma|playwright|ava|eslint)\.(config|conf|setup|workspace)\.[^/]*",
        r"\.(mocharc|nycrc|c8rc|eslintrc|npmrc)[^/]*",
        r"\.eslintignore",
    )
    cache_folders = ("node_modules",)
    unsearched_folders = ("node_modules",)

    def forwarding_module(self, old_path: str, new_path: str, old_text: str) -> str | None:
        target = json.dumps("./" + posixpath.relpath(new_path, posixpath.dirname(old_path) or "."))
        # By default, the compiler refuses an import that ends in `.ts`.
        header = "/* eslint-disable */\n// @ts-nocheck\n" if old_path.endswith(("ts", "tsx")) else ""
        if "module.exports" in old_text or "exports." in old_text:
            return f"{header}module.exports = require({target});\n"
        default = f"export {{ default }} from {target};\n" if "export default" in old_text else ""
        return f"{header}export * from {target};\n{default}"

    def package_scripts(self, words: Sequence[str], folder: str, files: Files) -> list[str] | None:
        if words[0] not in ("npm", "yarn", "pnpm"):
            return None
        name = next((word for word in words[1:] if word not in ("run", "run-script") and word[:1] != "-"), "")
        name = "test" if name == "t" else name
        scripts = table_at(read_json(files, posixpath.normpath(posixpath.join(folder, "package.json"))), "scripts")
        return [str(scripts[key]) for key in (f"pre{name}", name, f"post{name}") if key in scripts]

    def module_paths(self, word: str) -> tuple[str, ...]:
        return (f"{word}.js",)


NODE = NodeLanguage()


def has_test_script(files: Files) -> bool:
    """Tells whether `package.json` has a test script, other than the one that `npm init` writes."""
    script = table_at(read_json(files, "package.json"), "scripts").get("test")
    return bool(script) and "no test specified" not in str(script)


def has_node_tests(files: Files) -> bool:
    """Tells whether the files that `node --test` would collect use Node's own runner."""
    tests = sorted(filter(_NODE_TEST_FILE.search, files.paths))
    return any("node:test" in files.text(path) for path in tests[:_MAX_SAMPLED_TESTS])


def _install_command(files: Files) -> str | None:
    package = read_json(files, "package.json")
    if not any(map(package.get, _DEPENDENCY_TABLES)) and "pnpm-workspace.yaml" not in files.paths:
        return None
    if "pnpm-lock.yaml" in files.paths:
        pinned = re.match(r"pnpm@[\d.]+", str(package.get("packageManager")))
        return f"npx --yes {pinned[0] if pinned else 'pnpm@9'} install --frozen-lockfile"
    if "yarn lockfile v1" in files.text("yarn.lock")[:200]:
        return "npx --yes yarn@1 install --frozen-lockfile"
    if {"package-lock.json", "npm-shrinkwrap.json"} & files.paths:
        return "npm ci"
    return "npm install --no-package-lock"


def _local_dependencies(files: Files) -> tuple[str, ...]:
    """Returns the folders of the `file:` dependencies that Yarn or pnpm copies, each with its slash."""
    if not {"yarn.lock", "pnpm-lock.yaml"} & files.paths:
        return ()
    return tuple(
        posixpath.normpath(posixpath.join(posixpath.dirname(path), source.removeprefix("file:"))) + "/"
        for path in sorted(files.paths)
        if posixpath.basename(path) == "package.json"
        for table in _DEPENDENCY_TABLES
        for source in map(str, table_at(read_json(files, path), table).values())
        if source.startswith(("file:", "./", "../"))
    )
