"""Works out which projects a change to some files can break."""

from collections.abc import Iterable, Sequence

from resolve.languages.paths import is_check_setting
from resolve.languages.project import Project
from resolve.languages.registry import language_of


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


def _users_of(path: str, projects: Sequence[Project]) -> list[Project]:
    """Returns the projects that a file belongs to, or all of them if it belongs to none.

    Source belongs to the nearest project of its language. Any other file may be data, a setting or an extension, for
    the projects of the nearest folder and for all below that folder.
    """
    language = None if is_check_setting(path) else language_of(path)
    enclosing = enclosing_projects(projects, [path])
    candidates = [project for project in enclosing if language and project.language in (language.name, "")]
    if candidates:
        return _nearest(candidates)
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
