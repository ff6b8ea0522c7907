"""Finds what a project's tests plainly need although none of its files declares it, as in many source releases."""

from __future__ import annotations

import posixpath
import re
from typing import TYPE_CHECKING, Any

from resolve.languages.manifests import read_toml, strings_in, table_at
from resolve.languages.python.checks.needs import Needs, package_name
from resolve.languages.python.checks.scope import Scope

if TYPE_CHECKING:
    from resolve.core.files import Files

# Only these well-known packages are ever guessed. Any other name might be a private module's, which a stranger could
# have published.
_PACKAGES_NAMED_AS_THEIR_MODULE = """
    aiohttp anyio attrs chardet click cryptography django faker fastapi flask freezegun httpx hypothesis jinja2 lxml
    mock numpy packaging parameterized pretend psutil pydantic pyfakefs pytz requests responses respx setuptools six
    sqlalchemy testfixtures tornado trio trustme uvicorn werkzeug
    pytest_asyncio pytest_django pytest_mock requests_mock time_machine typing_extensions
"""
_PACKAGE_OF_MODULE = {
    **{module: module.replace("_", "-") for module in _PACKAGES_NAMED_AS_THEIR_MODULE.split()},
    "yaml": "pyyaml",
    "dateutil": "python-dateutil",
    "PIL": "pillow",
    "bs4": "beautifulsoup4",
    "attr": "attrs",
}
_SIGNS_OF_PACKAGES = {
    "pytest-mock": r"[(,]\s*mocker\b",
    "pytest-asyncio": r"pytest\.mark\.asyncio\b",
    "pytest-django": r"pytest\.mark\.django_db\b",
    "trio": r"pytest\.mark\.anyio\b",
}
_IMPORT = re.compile(r"(?m)^(?:import|from) (\w+)")
_MANIFESTS = ("pyproject.toml", "setup.py", "setup.cfg")
_DECLARATION = re.compile(r"(.*requirements.*\.(txt|in)|.*\.lock|Pipfile|environment\.ya?ml)")
_DECLARES_TEST_TOOLS = re.compile(
    r"""(?m)["']pytest["'<>=~\[ ]|^ *pytest *($|[<>=~])"""
    r"""|^[ "']*(tests?|testing|dev)["']? *[=:]|\[tool\.poetry\.group"""
)
_EXTRA_FOR_DEVELOPERS = re.compile(r"all|dev.*|test.*|docs?|lint.*|typ.*|bench.*|release|build")


def undeclared_needs(scope: Scope) -> Needs:
    """Returns the extras that the tests import. A package that declares nothing for its tests gets more."""
    own, text = scope.files.within(scope.root), "\n".join(scope.test_texts.values())
    project = table_at(read_toml(own, "pyproject.toml"), "project")
    tops = {path.removeprefix("src/").partition("/")[0] for path in own.paths}
    beside_tests = {part for path in scope.test_texts for part in path.split("/")}
    local = {posixpath.splitext(name)[0] for name in tops | beside_tests}
    modules = set(_IMPORT.findall(text)) - local
    installed = set(map(package_name, [str(project.get("name", "")), *strings_in(project.get("dependencies"))]))
    if not _declares_nothing_for_tests(own):
        imported = {_PACKAGE_OF_MODULE.get(module, package_name(module)) for module in modules}
        return Needs(extras=_extras_with(imported - installed - {"pytest"}, project))
    packages = {_PACKAGE_OF_MODULE[module] for module in modules & _PACKAGE_OF_MODULE.keys()}
    packages |= {package for package, sign in _SIGNS_OF_PACKAGES.items() if re.search(sign, text)}
    words = {word for pattern in ("[a-z]+", "[a-z0-9]+") for word in re.findall(pattern, text.lower())}
    return Needs(tuple(sorted(packages - installed)), extras=_extras_with(words, project))


def _declares_nothing_for_tests(files: Files) -> bool:
    manifests = [files.text(name) for name in _MANIFESTS if name in files.paths]
    has_lists = any(map(_DECLARATION.fullmatch, files.paths))
    return bool(manifests) and not has_lists and not any(map(_DECLARES_TEST_TOOLS.search, manifests))


def _extras_with(names: set[str], project: dict[str, Any]) -> tuple[str, ...]:
    """Returns the extras for users that have one of these names, or a package of such a name."""
    return tuple(
        extra
        for extra, requirements in table_at(project, "optional-dependencies").items()
        if re.fullmatch(r"\w[\w.-]*", extra)
        and not _EXTRA_FOR_DEVELOPERS.fullmatch(extra)
        and names.intersection([extra, *map(package_name, strings_in(requirements))])
    )
