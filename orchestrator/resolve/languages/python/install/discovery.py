"""Finds the Python projects of a repository, and how they depend on each other."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Collection, Iterable, Iterator, Mapping
from fnmatch import fnmatchcase
from typing import TYPE_CHECKING
from weakref import WeakKeyDictionary

from resolve.languages.commands.command import in_repository, is_within
from resolve.languages.locations import folders_above
from resolve.languages.manifests import strings_in, table_at
from resolve.languages.project import Location, Project
from resolve.languages.python.checks.needs import package_name
from resolve.languages.python.collection import is_pytest_file, single_test_modules
from resolve.languages.python.install.folder import PythonFolder, tables_in
from resolve.languages.python.install.requirement_files import all_lines

if TYPE_CHECKING:
    from resolve.core.files import Files

_MANIFEST = re.compile(
    r"(?s)(?:(.*?)/)??(pyproject\.toml|setup\.(py|cfg)|Pipfile|environment\.ya?ml|requirements(/\w+|[-_.]\w+)?\.txt)"
)
_PART_OF_ANOTHER_PROJECT = re.compile(r"(^|/)(\.[^/]*|docs?|(\w+[-_])?tests?|testing|site-packages|node_modules)(/|$)")
_LOCAL_REQUIREMENT = re.compile(
    r"(?:(?:-e|--editable)[ =]*|(?=\.|[\w.-]+/|file:)|[^@]*@ *(?=\.|file:|\{root))"
    r"(?:file:(?://)?)?(?:/?\$\{PROJECT_ROOT\}/|\{root:uri\}/)?([^\s\[;#]+)"
)
_MAX_FOLDERS = 1000
_MAX_TESTS_READ = 100
_MAX_NESTED_TESTS_READ = 20
_FOUND: WeakKeyDictionary[Files, list[Project]] = WeakKeyDictionary()


def find_projects(files: Files) -> list[Project]:
    """Returns the projects, outermost first. The answer is kept, since describing each project needs it again."""
    if files not in _FOUND:
        _FOUND[files] = _find_projects(files)
    return list(_FOUND[files])


def _find_projects(files: Files) -> list[Project]:
    roots = {match[1] or "" for match in map(_MANIFEST.fullmatch, files.paths) if match} | {""}
    nearest_first = sorted(roots, key=lambda root: (root.count("/"), root))[:_MAX_FOLDERS]
    candidates = [PythonFolder(files, root) for root in nearest_first]
    workspaces = [folder for folder in candidates if "workspace" in folder.tool("uv")]
    members = {folder.root: top.root for top in workspaces for folder in candidates if _is_member(folder, top)}
    folders = [folder for folder in candidates if folder.root in members or _is_project(folder)]
    folders = [folder for folder in folders if not _only_tests_the_top(folder)]
    names = {folder.root: package_name(folder.name) for folder in folders}
    projects = [
        Project(
            folder.root,
            "python",
            folder.name,
            _location(folder),
            depends_on=_dependencies(folder, names, is_member=folder.root in members),
            workspace=members.get(folder.root),
        )
        for folder in folders
    ]
    if "" not in names and _loose_tests(files, projects):
        # Nothing says what such tests import, so a change to any project may break them.
        projects.insert(0, Project("", "python", depends_on=tuple(names)))
    return projects


def _is_project(folder: PythonFolder) -> bool:
    """Tells whether a folder stands by itself. Below the top, a mere list of requirements needs tests beside it."""
    has_list = bool(folder.conda_file or requirement_lists(folder))
    if not folder.root:
        return bool(folder.manifest) or has_list
    if _PART_OF_ANOTHER_PROJECT.search(folder.root):
        return False
    if folder.manifest:
        return True
    is_module = folder.has("__init__.py")
    return has_list and not is_module and (folder.has("manage.py") or any(map(is_pytest_file, folder.own.paths)))


def _only_tests_the_top(folder: PythonFolder) -> bool:
    """Tells whether a folder with no manifest holds only tests of the code at the top, which cannot be installed."""
    if not folder.root or folder.manifest or PythonFolder(folder.files, "").is_package:
        return False
    sources = (path for path in folder.own.paths if path.endswith(".py") and not path.endswith("conftest.py"))
    return all(map(is_pytest_file, sources)) and _tests_import_from(folder, "")


def _tests_import_from(folder: PythonFolder, outer: str) -> bool:
    """Tells whether the folder's tests import a module that it lacks, and that lies in a folder further up."""

    def has_module(root: str, module: str) -> bool:
        places = (posixpath.join(root, prefix, module) for prefix in ("", "src"))
        return any(f"{place}.py" in folder.files.paths or folder.files.paths_under(place) for place in places)

    tests = [path for path in folder.files.paths_under(folder.root) if is_pytest_file(path)]
    modules = _imported_modules(tests[:_MAX_NESTED_TESTS_READ], folder.files) - {folder.root.rpartition("/")[2]}
    return any(has_module(outer, module) and not has_module(folder.root, module) for module in modules)


def _imported_modules(paths: Iterable[str], files: Files) -> set[str]:
    return {module for path in paths for module in re.findall(r"(?m)^(?:from|import) +(\w+)", files.text(path))}


def requirement_lists(folder: PythonFolder) -> list[str]:
    """Returns the names of the folder's own lists, leaving out those such as `backend/requirements.txt`."""
    return [name for name in folder.requirement_files if re.match(r"[^/]*$|(requirements|tests?|testing)/", name)]


def _location(folder: PythonFolder) -> Location:
    return Location(folder.path(folder.manifest or folder.conda_file or requirement_lists(folder)[0]))


def _loose_tests(files: Files, projects: Collection[Project]) -> list[str]:
    roots = {project.root for project in projects}
    tests = [*filter(is_pytest_file, files.paths), *single_test_modules(files)]
    return [path for path in tests if roots.isdisjoint(folders_above(path))]


def modules_of_loose_tests(files: Files) -> set[str]:
    """Returns the top-level modules that are imported by the tests which no manifest covers."""
    projects = [project for project in find_projects(files) if project.location]
    return _imported_modules(sorted(_loose_tests(files, projects))[:_MAX_TESTS_READ], files)


def _is_member(folder: PythonFolder, workspace: PythonFolder) -> bool:
    settings = workspace.tool("uv", "workspace")
    if not _matches(folder.root, workspace.root, strings_in(settings.get("members"))):
        return False
    is_excluded = _matches(folder.root, workspace.root, strings_in(settings.get("exclude")))
    return bool(folder.project) and not is_excluded and "workspace" not in folder.tool("uv")


def _matches(root: str, top: str, globs: list[str]) -> bool:
    patterns = filter(None, (in_repository(top, glob) for glob in globs))
    return any(
        fnmatchcase(root, pattern) and ("**" in pattern or root.count("/") == pattern.count("/"))
        for pattern in patterns
    )


def _dependencies(folder: PythonFolder, names: Mapping[str, str], is_member: bool) -> tuple[str, ...]:
    """Returns the roots of the projects that it names by path or by name, and of those above that its tests import."""
    paths = [found[1] for found in map(_LOCAL_REQUIREMENT.match, _requirements(folder)) if found]
    roots = {in_repository(folder.root, path) for path in (*paths, *_source_paths(folder))}
    required = required_names(folder)
    roots |= {root for root, name in names.items() if name in required}
    above = () if is_member else names.keys() & set(folders_above(folder.root)) - {folder.root}
    roots |= {root for root in above if root not in roots and _tests_import_from(folder, root)}
    return tuple(root for root in names if root in roots and root != folder.root)


def required_names(folder: PythonFolder) -> set[str]:
    return set(map(package_name, _requirements(folder))) - {""}


def _requirements(folder: PythonFolder) -> Iterator[str]:
    yield from strings_in(folder.project.get("dependencies"))
    yield from strings_in(folder.tool("uv").get("dev-dependencies"))
    yield from folder.tool("poetry", "dependencies")
    optional = table_at(folder.project, "optional-dependencies")
    for table in (optional, table_at(folder.pyproject, "dependency-groups"), folder.tool("pdm", "dev-dependencies")):
        yield from (requirement for group in table.values() for requirement in strings_in(group))
    yield from all_lines(map(folder.path, requirement_lists(folder)), folder.files)
    yield from re.findall(r"""(?m)(?:["']|^[ \t]+)([\w.-]+)""", folder.legacy_setup)


def _source_paths(folder: PythonFolder) -> Iterator[str]:
    sources = [*folder.tool("uv", "sources").values(), *folder.poetry_dependencies()]
    sources += [value for table in folder.pipfile.values() for value in table_at(table).values()]
    yield from (str(table["path"]) for source in sources for table in tables_in(source) if "path" in table)


def nested_roots(root: str, files: Files) -> list[str]:
    """Returns the roots of the projects inside a project's folder."""
    return [other.root for other in find_projects(files) if other.root != root and is_within(other.root, root)]
