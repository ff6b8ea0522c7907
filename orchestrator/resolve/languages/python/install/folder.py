"""Reads what the manifests in one folder declare."""

from __future__ import annotations

import posixpath
import re
from functools import cached_property
from typing import TYPE_CHECKING, Any

from resolve.languages.locations import locate
from resolve.languages.manifests import as_list, read_toml, strings_in, table_at
from resolve.languages.project import Location
from resolve.languages.python.checks.needs import package_name

if TYPE_CHECKING:
    from resolve.core.files import Files

_REQUIREMENT_FILE = re.compile(
    r"(?:requirements(?:[-_./](\w+))?|(\w+)[-_./]requirements|(tests?)/requirements[-_]\w+)\.txt"
)
_CONDA_FILES = ("environment.yml", "environment.yaml")
_NAME = re.compile(r"[A-Za-z0-9][\w.-]*")


class PythonFolder:
    """A folder that may hold a project. `files` are the whole repository's, and `own` are the folder's."""

    def __init__(self, files: Files, root: str) -> None:
        self.files, self.root, self.own = files, root, files.within(root)

    def path(self, name: str) -> str:
        return posixpath.join(self.root, name)

    def has(self, name: str) -> bool:
        return self.path(name) in self.files.paths

    def text(self, name: str) -> str:
        return self.files.text(self.path(name))

    def locate(self, name: str, *keys: str) -> Location:
        return locate(self.files, self.path(name), *keys)

    def relative(self, path: str) -> str:
        """Returns how a command in this folder names a path of the repository, so that it is never an option."""
        relative = posixpath.relpath(f"/{path}", f"/{self.root}")
        return f"./{relative}" if relative.startswith("-") else relative

    @cached_property
    def pyproject(self) -> dict[str, Any]:
        return read_toml(self.files, self.path("pyproject.toml"))

    @cached_property
    def pipfile(self) -> dict[str, Any]:
        return read_toml(self.files, self.path("Pipfile"))

    @property
    def project(self) -> dict[str, Any]:
        return table_at(self.pyproject, "project")

    def tool(self, *keys: str) -> dict[str, Any]:
        return table_at(self.pyproject, "tool", *keys)

    @cached_property
    def uv_settings(self) -> dict[str, Any]:
        return self.tool("uv") | read_toml(self.files, self.path("uv.toml"))

    @property
    def legacy_setup(self) -> str:
        return self.text("setup.cfg") + "\n" + self.text("setup.py")

    @property
    def name(self) -> str:
        declared = re.search(r"""\bname\s*=\s*["']?([\w.-]+)""", self.legacy_setup)
        return str(self.project.get("name") or self.tool("poetry").get("name") or (declared[1] if declared else ""))

    @property
    def manifest(self) -> str:
        """Returns the name of the file that makes the folder a project, or "" if no more than a list would."""
        tables = (self.project, self.tool("poetry"), self.tool("uv", "workspace"))
        if any(tables) or "dependency-groups" in self.pyproject:
            return "pyproject.toml"
        if self._is_set_up_by_setuptools:
            return "setup.py" if self.has("setup.py") else "setup.cfg"
        return "Pipfile" if self.has("Pipfile") else ""

    @property
    def conda_file(self) -> str:
        return next((name for name in _CONDA_FILES if re.search(r"(?m)^dependencies *:", self.text(name))), "")

    @cached_property
    def requirement_files(self) -> dict[str, str]:
        """Maps the name of each list of requirements to the word that says what it is for, if it has one."""
        found = filter(None, map(_REQUIREMENT_FILE.fullmatch, sorted(self.own.paths)))
        return {match[0]: match[match.lastindex] if match.lastindex else "" for match in found}

    @property
    def is_package(self) -> bool:
        if False in (self.tool("uv").get("package"), self.tool("pdm").get("distribution")):
            return False
        if self.tool("poetry").get("package-mode") is False:
            return False
        if self._is_set_up_by_setuptools:
            return True
        is_laid_out_as_one = bool(self.files.paths_under(self.path("src")))
        return bool(self.project or self.tool("poetry")) and ("build-system" in self.pyproject or is_laid_out_as_one)

    @property
    def build_requirements(self) -> set[str]:
        return set(map(package_name, strings_in(table_at(self.pyproject, "build-system").get("requires"))))

    @property
    def extras(self) -> list[str]:
        """Returns the names of the extras. Of a `setup.py`, they are a guess that holds other words too."""
        names = [*table_at(self.project, "optional-dependencies"), *self.tool("poetry", "extras")]
        names += self.tool("setuptools", "dynamic", "optional-dependencies")
        if "extras_require" in self.legacy_setup:
            names += re.findall(r"""(?m)(?:["']|^|\(|, ?)(\w+)["']?\]?\s*[:=]""", self.legacy_setup)
        return _valid_names(names)

    @property
    def groups(self) -> list[str]:
        """Returns the names of the dependency groups, in the standard's form and in each tool's own."""
        names = [*table_at(self.pyproject, "dependency-groups"), *self.tool("poetry", "group")]
        names += self.tool("pdm", "dev-dependencies")
        if any("dev-dependencies" in self.tool(tool) for tool in ("uv", "poetry")):
            names.append("dev")
        return _valid_names(names)

    def poetry_dependencies(self) -> list[dict[str, Any]]:
        """Returns the details of each dependency in Poetry's own tables."""
        tables = [self.tool("poetry", "dependencies"), self.tool("poetry", "dev-dependencies")]
        tables += [table_at(group, "dependencies") for group in self.tool("poetry", "group").values()]
        return [detail for table in tables for value in table.values() for detail in tables_in(value)]

    @property
    def _is_set_up_by_setuptools(self) -> bool:
        calls_setup = re.search(r"\bsetup\s*\(", self.text("setup.py"))
        is_script = re.search(r"\bsetuptools\b|\bdistutils\b|\bskbuild\b|(?m:^setup\s*\()", self.text("setup.py"))
        return bool(calls_setup and is_script) or "[options]" in self.text("setup.cfg")


def tables_in(value: Any) -> list[dict[str, Any]]:
    """Returns the tables of a setting that takes one table or a list of them."""
    return [table for table in as_list(value) or [value] if isinstance(table, dict)]


def _valid_names(names: list[str]) -> list[str]:
    return list(dict.fromkeys(filter(_NAME.fullmatch, names)))
