"""Go's files, and how a Go project installs."""

from __future__ import annotations

import posixpath
import re
from typing import TYPE_CHECKING

from resolve.languages.base import Installer, Language, Toolchain
from resolve.languages.go.syntax import GoSyntax
from resolve.languages.manifests import Manifest

if TYPE_CHECKING:
    from resolve.core.files import Files

_USE_DIRECTIVE = re.compile(r"(?m)^[ \t]*use\b[ \t]*(\([^()]*|.*)")


class GoInstaller(Installer):
    mirror_variables = ("GOPROXY", "GOSUMDB", "GONOSUMDB", "GOPRIVATE", "GONOPROXY")
    kept_products = ("vendor",)

    def detect(self, files: Files) -> Toolchain | None:
        if not {"go.mod", "go.work"} & files.paths:
            return None
        has_dependencies = "go.work" in files.paths or re.search(r"(?m)^\s*require\b", files.text("go.mod"))
        is_vendored = "vendor/modules.txt" in files.paths
        return Toolchain("go", ["go mod download"] if has_dependencies and not is_vendored else [])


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
