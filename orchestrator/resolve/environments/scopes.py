"""Works out which programs and variables a command sees in each folder, and writes that as shell text."""

import posixpath
import re
import shlex
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from resolve.environments.component import OWN_SETUP, Component
from resolve.environments.toolchains import request_for

_NAME = re.compile(r"[A-Za-z_]\w*", re.ASCII)
# These steer the sandbox's own shell, or name a CI machine's folders.
_RESERVED_NAME = re.compile(
    r"PATH|HOME|PWD|IFS|ENV|BASH(_.*|OPTS)|SHELLOPTS|E?UID|PPID|RUNNER|resolve_.*|RESOLVE_(SCOPE|VARIABLES|PROBE|.*_DIR)"
)


@dataclass(frozen=True)
class Scope:
    """What the commands in one folder see. The image's programs come between the folders `first` and `last`."""

    project_folder: str
    first: tuple[str, ...]
    last: tuple[str, ...]
    variables: tuple[tuple[str, str], ...]

    def exports(self) -> str:
        assignments = [f"{name}={value}" for name, value in self.variables]
        return shlex.join(["export", f"RESOLVE_PROJECT_DIR={self.project_folder}", *assignments])

    def path_around(self, middle: str) -> str:
        """Returns a shell word for its PATH, given one for the image's."""
        first, last = (shlex.quote(":".join(folders)) if folders else "" for folders in (self.first, self.last))
        return ":".join(filter(None, [first, middle, last]))


def scope_of(folder: str, components: Sequence[Component], leader: Component | None = None) -> Scope:
    """Returns the scope of a folder. `leader` comes before all other components.

    Of each kind, the innermost component around the folder serves it, or else the first of that kind. One that is not
    around the folder lends only its programs, unless the folder lies in no project.
    """
    around: list[Component] = []
    beside: list[Component] = []
    for kind in dict.fromkeys(component.kind for component in components):
        of_kind = [component for component in components if component.kind == kind]
        roots = [component.root for component in of_kind if component.contains(folder)]
        root = max(roots, key=len, default=of_kind[0].root)
        (around if roots else beside).extend(component for component in of_kind if component.root == root)
    if not any(component.is_project for component in around):
        around, beside = [*beside, *around], []
    around.sort(key=lambda part: (part != leader, part.kind != OWN_SETUP, not part.is_project, -len(part.root)))
    variables = {name: value for component in reversed(around) for name, value in _variables(component)}
    serving = [*around, *beside]
    return Scope(
        serving[0].folder if serving else "",
        _distinct(path for component in serving for path in _first_folders(component)),
        _distinct(path for component in serving for path in _last_folders(component)),
        tuple(variables.items()),
    )


def scopes_script(components: Sequence[Component]) -> str:
    """Returns the functions that `scripts/scopes.sh` builds on. The scope of the repository's top has the number 0."""
    roots = sorted({"", *(component.root for component in components)})
    by_root = {root: scope_of(root, components) for root in roots}
    numbers = {scope: number for number, scope in enumerate(dict.fromkeys(by_root.values()))}
    everything = _distinct(path for part in components for path in (*_first_folders(part), *_last_folders(part)))
    lines = [f"resolve_scopes={len(numbers)}", f"resolve_elsewhere={shlex.quote(':'.join(everything))}"]
    # Reversed, a folder comes before those around it.
    folders = (
        (shlex.quote(f"{_in_workspace(root)}/") + "*", f"resolve_scope={numbers[by_root[root]]}")
        for root in reversed(roots)
    )
    lines += _case_function("resolve_find_scope", folders)
    paths = ((str(number), "resolve_path=" + scope.path_around('"$2"')) for scope, number in numbers.items())
    lines += _case_function("resolve_find_path", paths)
    exports = (
        (str(number), f"{scope.exports()} RESOLVE_VARIABLES='{' '.join(dict(scope.variables))}'")
        for scope, number in numbers.items()
    )
    return "\n".join([*lines, *_case_function("resolve_export_variables", exports), ""])


def _case_function(name: str, cases: Iterable[tuple[str, str]]) -> list[str]:
    return [f"{name}() {{ case $1 in", *(f"{pattern}) {command} ;;" for pattern, command in cases), "esac; }"]


def _first_folders(component: Component) -> list[str]:
    return [f"{component.folder}/bin", *(f"{request_for(tool).folder}/programs" for tool in component.toolchains)]


def _last_folders(component: Component) -> list[str]:
    own = [_in_workspace(folder) for folder in component.program_folders if ":" not in folder]
    return [*own, *(f"{request_for(toolchain).folder}/bin" for toolchain in component.toolchains)]


def _variables(component: Component) -> list[tuple[str, str]]:
    return [
        (name, component.expand(value))
        for name, value in component.variables.items()
        if _NAME.fullmatch(name) and not _RESERVED_NAME.fullmatch(name) and "\0" not in value
    ]


def _in_workspace(path: str) -> str:
    return posixpath.normpath(f"/workspace/{path}")


def _distinct(paths: Iterable[str]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(paths))
