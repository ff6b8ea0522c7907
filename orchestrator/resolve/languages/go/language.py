"""Go's files, and how a Go project installs."""

from __future__ import annotations

import posixpath
import re
from dataclasses import replace
from typing import TYPE_CHECKING

from resolve.languages.base import Installer, Language
from resolve.languages.go.syntax import GoSyntax
from resolve.languages.manifests import Manifest
from resolve.languages.project import CiJob, Project, Step, Toolchain

if TYPE_CHECKING:
    from resolve.core.files import Files

_USE_DIRECTIVE = re.compile(r"(?m)^[ \t]*use\b[ \t]*(\([^()]*|.*)")


class GoInstaller(Installer):
    mirror_variables = ("GOPROXY", "GOSUMDB", "GONOSUMDB", "GOPRIVATE", "GONOPROXY")
    kept_products = ("vendor",)

    def find_projects(self, files: Files) -> list[Project]:
        return [Project("", "go")] if {"go.mod", "go.work"} & files.paths else []

    def describe(self, project: Project, files: Files, job: CiJob | None) -> Project:
        has_dependencies = "go.work" in files.paths or re.search(r"(?m)^\s*require\b", files.text("go.mod"))
        must_download = has_dependencies and "vendor/modules.txt" not in files.paths
        installs = (Step("install", "go mod download", language="go"),) if must_download else ()
        return replace(project, toolchains=(Toolchain("go-nocgo"),), installs=installs)


class Go(Language):
    name = "go"
    endings = GoSyntax.endings
    syntax = GoSyntax
    installer = GoInstaller()
    manifests = (Manifest(r"go\.(mod|sum|work)"),)
    programs = ("go",)
    has_spec_files = False
    check_settings = (r"\.golangci\.[^/]*",)


GO = Go()


def workspace_modules(files: Files) -> list[str]:
    """Returns the folders of the modules that `go.work` uses, and that lie in the repository."""
    directives = " ".join(_USE_DIRECTIVE.findall(re.sub(r"//.*", "", files.text("go.work"))))
    names = re.findall(r'"[^"]*"|`[^`]*`|[^\s(]+', directives)
    folders = {posixpath.normpath(name.strip('"`')) for name in names}
    return sorted(folder for folder in folders if f"{folder}/go.mod" in files.paths)
