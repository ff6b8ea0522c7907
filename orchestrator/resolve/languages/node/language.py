"""Describes the files of JavaScript and TypeScript."""

from __future__ import annotations

import json
import posixpath
from collections.abc import Sequence
from typing import TYPE_CHECKING

from resolve.languages.base import Language
from resolve.languages.dependencies import Ecosystem
from resolve.languages.manifests import Manifest, read_json
from resolve.languages.node.check_settings import PACKAGE_JSON
from resolve.languages.node.ci import CI_TERMS
from resolve.languages.node.commands import MANAGERS, script_call
from resolve.languages.node.functions import NodeOutliner
from resolve.languages.node.installer import NodeInstaller
from resolve.languages.node.packages import Package
from resolve.languages.node.scripts import script_texts
from resolve.languages.node.syntax import JavaScriptSyntax
from resolve.languages.node.written_tests import JavaScriptPartReader

if TYPE_CHECKING:
    from resolve.core.files import Files


class NodeLanguage(Language):
    name = "node"
    endings = JavaScriptSyntax.endings
    syntax = JavaScriptSyntax
    outliner = NodeOutliner
    part_reader = JavaScriptPartReader()
    installer = NodeInstaller()
    ci_terms = CI_TERMS
    manifests = (
        PACKAGE_JSON,
        Manifest(r"package-lock\.json|npm-shrinkwrap\.json", json.loads),
        Manifest(r"pnpm-(lock|workspace)\.yaml|yarn\.lock|\.npmrc|\.yarnrc(\.yml)?|patches/[^/]+\.patch"),
    )
    programs = ("node",)
    test_folders = ("__tests__", "__snapshots__", "__mocks__", "__fixtures__")
    check_settings = (
        r"(jest|vitest|karma|playwright|ava|eslint)\.(config|conf|setup|workspace)\.[^/]*",
        r"\.(mocharc|nycrc|c8rc|eslintrc|npmrc)[^/]*",
        r"\.(eslint|prettier)ignore|\.prettierrc[^/]*|prettier\.config\.[^/]*|biome\.jsonc?",
    )
    cache_folders = ("node_modules",)
    unsearched_folders = ("node_modules",)

    def ecosystem(self) -> Ecosystem:
        from resolve.languages.node.dependencies import NodeEcosystem

        return NodeEcosystem()

    def forwarding_module(self, old_path: str, new_path: str, old_text: str) -> str | None:
        target = json.dumps("./" + posixpath.relpath(new_path, posixpath.dirname(old_path) or "."))
        # By default, the compiler refuses an import that ends in `.ts`.
        header = "/* eslint-disable */\n// @ts-nocheck\n" if old_path.endswith(("ts", "tsx")) else ""
        if "module.exports" in old_text or "exports." in old_text:
            return f"{header}module.exports = require({target});\n"
        default = f"export {{ default }} from {target};\n" if "export default" in old_text else ""
        return f"{header}export * from {target};\n{default}"

    def package_scripts(self, words: Sequence[str], folder: str, files: Files) -> list[str] | None:
        if words[0] not in MANAGERS:
            return None
        call = script_call(words)
        path = posixpath.normpath(posixpath.join(folder, call.folder if call else "", "package.json"))
        return script_texts(words, Package(posixpath.dirname(path), read_json(files, path)))

    def module_paths(self, word: str) -> tuple[str, ...]:
        return (f"{word}.js",)


NODE = NodeLanguage()
