"""Reads `go.mod` and `go.work`, and finds the modules of a repository."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING

from resolve.languages.locations import files_above
from resolve.languages.project import Location, Project
from resolve.languages.project_folders import folders_with, path_from

if TYPE_CHECKING:
    from resolve.core.files import Files

_WORD = re.compile(r'//.*|"[^"]*"|`[^`]*`|[()]|=>|(?:(?!//|=>)[^\s()])+')
_MAX_CHARACTERS = 1 << 20


@dataclass(frozen=True)
class Directive:
    """One statement, such as `require a v1.0.0`. Each line of a block in parentheses is one."""

    verb: str
    words: tuple[str, ...]
    location: Location


def read_directives(files: Files, path: str) -> Iterator[Directive]:
    block = ""
    for number, line in enumerate(files.text(path)[:_MAX_CHARACTERS].split("\n"), 1):
        words = [word.strip('"`') for word in _WORD.findall(line) if not word.startswith("//")]
        if words[1:2] == ["("]:
            block, words = words[0], words[2:]
        statement = [word for word in ([block, *words] if block else words) if word != ")"]
        if len(statement) > 1:
            yield Directive(statement[0], tuple(statement[1:]), Location(path, number))
        if ")" in words:
            block = ""


def workspace_modules(files: Files, root: str) -> list[str]:
    """Returns the folders of the modules that the `go.work` in `root` uses, and that lie in the repository."""
    uses = (use for use in read_directives(files, posixpath.join(root, "go.work")) if use.verb == "use")
    folders = {path_from(root, use.words[0]) for use in uses}
    return sorted(folder for folder in folders if posixpath.join(folder, "go.mod") in files.paths)


def nearest_workspace(files: Files, root: str) -> str | None:
    """Returns the folder of the `go.work` that Go would find from `root`, whether or not it uses that module."""
    return next(map(posixpath.dirname, files_above(files, root, ("go.work",))), None)


def find_modules(files: Files) -> list[Project]:
    """Returns a project for each module, and for each `go.work` that has no module beside it."""
    modules = {
        root: list(read_directives(files, posixpath.join(root, "go.mod")))
        for root in folders_with(files, "go.mod")
        if not {"testdata", "vendor"}.intersection(root.split("/"))
    }
    members = {root: workspace_modules(files, root) for root in folders_with(files, "go.work")}
    names = {
        root: next((line.words[0] for line in lines if line.verb == "module"), "") for root, lines in modules.items()
    }
    projects = [
        Project(root, "go", location=Location(posixpath.join(root, "go.work")))
        for root in members
        if root not in modules and members[root]
    ]
    for root, directives in modules.items():
        workspace = nearest_workspace(files, root)
        used = replacements(directives)
        if workspace is not None and root in members[workspace]:
            used |= replacements(read_directives(files, posixpath.join(workspace, "go.work")))
            # In a workspace, a module may import another with no `require`.
            used |= {other for other in members[workspace] if _is_named_in(root, names.get(other, ""), files)}
        else:
            workspace = None
        projects.append(
            Project(
                root,
                "go",
                name=names[root],
                location=Location(posixpath.join(root, "go.mod")),
                depends_on=tuple(sorted((used & modules.keys()) - {root})),
                workspace=None if workspace == root else workspace,
            )
        )
    return sorted(projects, key=lambda project: project.root)


def replacements(directives: Iterable[Directive]) -> set[str]:
    """Returns the folders that `replace` puts in the place of modules."""
    return {
        path_from(posixpath.dirname(directive.location.path), directive.words[-1])
        for directive in directives
        if directive.verb == "replace" and directive.words[-1].startswith(".")
    }


def _is_named_in(root: str, module: str, files: Files) -> bool:
    return bool(module) and any(
        path.endswith((".go", "go.mod")) for path in files.within(root).files_mentioning(module)
    )
