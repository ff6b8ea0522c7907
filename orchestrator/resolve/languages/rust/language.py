"""Rust's files, and how a Cargo project installs."""

from __future__ import annotations

import re
import tomllib
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from resolve.languages.base import Installer, Language
from resolve.languages.manifests import Manifest
from resolve.languages.project import CiJob, Project, Step, Toolchain
from resolve.languages.rust.inline_tests import find_test_items
from resolve.languages.rust.syntax import RustSyntax

if TYPE_CHECKING:
    from resolve.core.files import Files

_DEPENDENCY = re.compile(r"dependencies(\.|\](\s|#.*+)*+[^[])")
_DOCTEST = re.compile(r"(?m)^[ \t]*//[/!] ?```.*(?:\n[ \t]*//[/!](?! ?```).*)*\n[ \t]*//[/!] ?```")
_TEST_SWITCHES = ("test", "doctest", "harness", "autotests")


class CargoInstaller(Installer):
    certificate_variables = ("CARGO_HTTP_CAINFO",)
    kept_products = (r"Cargo\.lock", "vendor")
    build_folders = ("target",)

    def find_projects(self, files: Files) -> list[Project]:
        return [Project("", "rust")] if "Cargo.toml" in files.paths else []

    def describe(self, project: Project, files: Files, job: CiJob | None) -> Project:
        manifests = (files.text(path) for path in files.paths if path.endswith("Cargo.toml"))
        installs = (Step("install", "cargo fetch", language="rust"),) if any(map(_DEPENDENCY.search, manifests)) else ()
        return replace(project, toolchains=(Toolchain("rust"),), installs=installs)


def _pick_check_settings(document: dict[str, Any]) -> object:
    targets = [document.get("lib", {}), document.get("package", {}), *document.get("bin", [])]
    switches = [(key, target[key]) for target in targets for key in _TEST_SWITCHES if key in target]
    return switches, [document.get(key) for key in ("test", "profile", "lints")]


class Rust(Language):
    name = "rust"
    endings = RustSyntax.endings
    syntax = RustSyntax
    installer = CargoInstaller()
    manifests = (
        Manifest(r"Cargo\.toml", tomllib.loads, _pick_check_settings),
        Manifest(r"Cargo\.lock|\.cargo/config\.toml", tomllib.loads),
        Manifest(r"\.cargo/config"),
    )
    programs = ("cargo",)
    has_spec_files = False
    check_settings = (r"\.?clippy\.toml", r"nextest\.toml", r"rust-toolchain(\.toml)?", r"\.cargo/config.*")

    def inline_test_spans(self, text: str) -> list[tuple[int, int]]:
        return find_test_items(text)

    def doctests(self, text: str) -> list[str]:
        return _DOCTEST.findall(text)


RUST = Rust()
