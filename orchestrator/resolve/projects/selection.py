"""Tells a repository's own projects from the examples, test data and copies of other code that it holds."""

import posixpath
import re
from collections.abc import Callable, Iterator, Sequence

from resolve.core.files import Files
from resolve.languages.commands.make_goals import MAKEFILE_NAMES
from resolve.languages.paths import is_source, is_test
from resolve.languages.project import Project
from resolve.languages.registry import LANGUAGES, MANIFESTS, manifest_of

MAX_INSTALLED_PROJECTS = 25
MAX_PROJECTS = 300
_ASIDE_FOLDER = re.compile(
    r"(?i)(^|/)([._]*(.*[-_])?(fixtures?|examples?|samples?|demos?|templates?|test[-_]?data|snapshots?)_*"
    r"|(example|sample|demo)[-_][^/]*|_?vendor(ed)?|third[-_]?party|3rd[-_]?party|extern(al)?|deps|node_modules|site-packages|docs?|website|playground"
    r"|bench(es|marks?)?|fuzz|\.[^/]+|[^/]*\{\{[^/]*)(/|$)|(^|/)_*(tests?|spec|e2e)_*/"
)
_INPUT_FOLDER = re.compile(r"(?i)fixture|test[-_]?data|snapshot|\{\{|(^|/)_*templates?_*(/|$)")
_DECLARATION = re.compile("|".join(each.pattern for each in MANIFESTS if each.is_mixed and not each.is_program))
_MAX_DECLARATION_LENGTH = 100_000


def own_projects(
    projects: Sequence[Project], files: Files, is_tested_by_ci: Callable[[Project], bool]
) -> list[Project]:
    """Leaves out each project in a folder such as `examples`, unless a workspace or the CI names it."""
    projects = [project for project in projects if not _is_embedded(project, projects, files)]
    kept = {(each.root, each.language) for each in projects if not _is_aside(each.root) or is_tested_by_ci(each)}
    own = [each for each in projects if {(each.root, each.language), (each.workspace, each.language)} & kept]
    return own or projects


def is_aside_with_tests(root: str, files: Files) -> bool:
    """Tells whether a folder such as `examples/shop` has tests that are meant to pass, unlike those of a fixture."""
    if not _is_aside(root) or is_test(f"{root}/") or _INPUT_FOLDER.search(root):
        return False
    return any(is_source(path) and is_test(path) for path in files.within(root).paths)


def makefile_folders(files: Files) -> list[str]:
    """Returns the folders with a Makefile of the repository's own, those nearest to the top first."""
    folders = {posixpath.dirname(path) for path in files.paths if posixpath.basename(path) in MAKEFILE_NAMES}
    own = (folder for folder in folders if not _is_aside(folder))
    return sorted(own, key=lambda folder: (folder.count("/"), folder))[:MAX_INSTALLED_PROJECTS]


def broken_declarations(files: Files) -> Iterator[tuple[str, str]]:
    """Yields each main manifest that cannot be parsed, and why. Its project may not have been found."""
    paths = (path for path in files.paths if _DECLARATION.fullmatch(posixpath.basename(path)))
    for path in sorted(path for path in paths if not _is_aside(posixpath.dirname(path)))[:MAX_PROJECTS]:
        manifest, text = manifest_of(path), files.text(path)
        if manifest and 0 < len(text) <= _MAX_DECLARATION_LENGTH and (error := manifest.syntax_error(text)):
            yield path, error


def within_limits(projects: Sequence[Project]) -> list[Project]:
    """Keeps the projects nearest to the top. The members of a workspace cost no install of their own."""
    by_depth = sorted(projects, key=lambda project: (project.root.count("/") + bool(project.root), project.root))
    installed = [(each.root, each.language) for each in by_depth if each.workspace in (None, each.root)]
    kept = set(installed[:MAX_INSTALLED_PROJECTS])
    members = [(each.root, each.language) for each in by_depth if (each.workspace, each.language) in kept]
    kept.update(members[: MAX_PROJECTS - len(kept)])
    return [project for project in projects if (project.root, project.language) in kept]


def _is_aside(root: str) -> bool:
    return bool(_ASIDE_FOLDER.search(root))


def _is_embedded(project: Project, projects: Sequence[Project], files: Files) -> bool:
    """Tells whether a project is only the native part of one in another language, which has as many files there."""
    languages = {language.name: language for language in LANGUAGES}
    if not languages[project.language].installer.is_often_embedded:
        return False
    hosts = {
        other.language for other in projects if other.language != project.language and other.contains(project.root)
    }
    paths = files.within(project.root).paths if hosts else ()
    counts = {
        name: sum(path.endswith(languages[name].endings) for path in paths) for name in {*hosts, project.language}
    }
    return any(counts[host] >= counts[project.language] for host in hosts)
