"""Works out which projects a change to some files can break."""

import posixpath
import re
from collections.abc import Iterable, Sequence

from resolve.core.files import Files
from resolve.languages.paths import is_check_setting, is_manifest, is_source, is_test
from resolve.languages.project import Project
from resolve.languages.registry import language_of

_MAX_NAMES = 40
_MAX_FILES_PER_NAME = 50
_BEFORE_A_REFERENCE = r"""([/'"]|\b(import|from) +|PATH\W{1,3})"""


def touched_projects(projects: Sequence[Project], paths: Iterable[str]) -> list[Project]:
    """Returns the projects that use the files, and all that depend on those. Their tests must run."""
    users = {id(user) for path in paths for user in _users_of(path, projects)}
    touched = [project for project in projects if id(project) in users]
    for project in touched:  # grows by the dependants
        touched += [other for other in projects if project.root in other.depends_on and other not in touched]
    # The tests of a folder further up may reach into it, as those of a workspace do.
    return [project for project in projects if any(_tests_may_reach(project, inner) for inner in touched)]


def enclosing_projects(projects: Sequence[Project], paths: Sequence[str]) -> list[Project]:
    """Returns the projects of any language whose folders hold one of the files."""
    return [project for project in projects if any(map(project.contains, paths))]


def nearest_root(projects: Sequence[Project], path: str) -> str | None:
    """Returns the root of the innermost project that holds a file, if there is one."""
    return max((project.root for project in projects if project.contains(path)), key=len, default=None)


def undeclared_users(
    projects: Sequence[Project], touched: Sequence[Project], paths: Sequence[str], files: Files
) -> list[Project]:
    """Returns the other projects whose tests may use the changed files, though no manifest says so.

    Those are the projects that are a folder of tests, and those with a file that refers to the changed code by name.
    """
    others = [project for project in projects if project.tests and project not in touched]
    names = sorted({name for path in paths for name in _names_of(path, projects)}) if others else []
    if len(names) > _MAX_NAMES:
        return others
    roots = {root for name in names for root in _roots_referring_to(name, projects, others, files)}
    return [project for project in others if project.root in roots or is_test(f"{project.root}/")]


def _names_of(path: str, projects: Sequence[Project]) -> set[str]:
    """Returns what another project may call a file: its project's folder, its top package, or a data file's name."""
    root = nearest_root(projects, path) or ""
    within = path.removeprefix(root).lstrip("/")
    if is_test(within) or is_manifest(path) or is_check_setting(path):
        own = ""
    else:
        own = re.split(r"[./]", within.removeprefix("src/"))[0] if is_source(path) else posixpath.basename(path)
    return {posixpath.basename(root), own} - {""}


def _roots_referring_to(name: str, projects: Sequence[Project], wanted: Sequence[Project], files: Files) -> set[str]:
    """Returns the roots of those `wanted` that have the name in a path or an import, or in too many files to read."""
    reference = re.compile(rf"{_BEFORE_A_REFERENCE}{re.escape(name)}(?![\w-])")
    paths_by_root: dict[str, list[str]] = {project.root: [] for project in wanted}
    for path in files.files_mentioning(name):
        if (root := nearest_root(projects, path)) in paths_by_root:
            paths_by_root[root].append(path)
    return {
        root
        for root, paths in paths_by_root.items()
        if len(paths) > _MAX_FILES_PER_NAME or any(reference.search(files.text(path)) for path in paths)
    }


def _users_of(path: str, projects: Sequence[Project]) -> list[Project]:
    """Returns the projects that a file belongs to, or all of them if it belongs to none.

    Source belongs to the nearest project of its language. Any other file may be data, a setting or an extension, for
    the projects of the nearest folder and for all below that folder.
    """
    language = None if is_check_setting(path) else language_of(path)
    enclosing = enclosing_projects(projects, [path])
    candidates = [project for project in enclosing if language and project.language == language.name]
    if candidates:
        return [*_nearest(candidates), *(project for project in enclosing if not project.language)]
    if not enclosing:
        return list(projects)
    nearest = _nearest(enclosing)[0]
    return [project for project in projects if nearest.contains(project.root)]


def _nearest(enclosing: Sequence[Project]) -> list[Project]:
    root = max((project.root for project in enclosing), key=len)
    return [project for project in enclosing if project.root == root]


def _tests_may_reach(outer: Project, inner: Project) -> bool:
    is_above = outer.contains(inner.root) or outer.root == inner.workspace
    return is_above and outer.language in (inner.language, "")
