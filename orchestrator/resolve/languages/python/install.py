"""Works out how a Python project installs for its tests. pip does all of it, so one mirror serves every project."""

from __future__ import annotations

import configparser
import posixpath
import re
import shlex
from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path, PurePosixPath
from typing import TYPE_CHECKING, Any

from resolve.languages.base import Installer
from resolve.languages.file_endings import is_compiled_source
from resolve.languages.manifests import as_list, files_named_in, read_toml, strings_in, table_at
from resolve.languages.project import CiJob, Project, Step
from resolve.languages.python import pip_config

if TYPE_CHECKING:
    from resolve.core.files import Files

PINS = "/tmp/pins.txt"
_TEST_GROUP_NAMES = (("test", "tests", "testing"), ("dev", "develop", "development"))
_REQUIREMENTS = re.compile(
    r"(?:requirements(?:[-_./](\w+))?|(\w+)[-_./]requirements|(tests?)/requirements[-_]\w+)\.txt"
)
_BASE_GROUP_NAMES = ("", "base", "common", "main")
_LOCK_FILES = ("uv.lock", "poetry.lock", "pdm.lock")


class PipInstaller(Installer):
    stack_order = 2
    mirror_variables = ("UV_DEFAULT_INDEX", "UV_INDEX_URL")
    certificate_variables = ("PIP_CERT",)
    host_config_name = "pip.conf"
    kept_products = (r"__pypackages__|.*\.egg-info|.*\.so", r"_*version_*\.(py|txt)")
    build_folders = ("build", "__pycache__", ".eggs", ".pytest_cache")

    def host_config_files(self, environ: Mapping[str, str]) -> list[Path]:
        return pip_config.config_files(environ)

    def find_projects(self, files: Files) -> list[Project]:
        project = _PythonProject(files)
        is_one = project.commands() or any(map(is_pytest_file, files.paths)) or single_test_modules(files)
        return [Project("", "python", project.name)] if is_one else []

    def describe(self, project: Project, files: Files, job: CiJob | None) -> Project:
        commands = _PythonProject(files).commands()
        if not commands:
            return project
        listed = files_named_in(" ".join(commands), files)
        included = files_named_in(" ".join(map(files.text, listed)), files)
        inputs = {*listed, *included, *({"tox.ini"} & files.paths), *filter(is_compiled_source, files.paths)}
        if pins := _PythonProject(files).pins():
            commands.insert(0, f"printf %s {shlex.quote(pins)} >{PINS}")
        installs = tuple(Step("install", command, language="python") for command in commands)
        return replace(project, installs=installs, inputs=frozenset(inputs))

    def prelude(self) -> str:
        return Path(__file__).with_name("install.sh").read_text()

    def adapt_commands(self, commands: Sequence[str]) -> Sequence[str]:
        """Adds pytest, which the gate runs wherever it finds Python's tests, whether or not the project names it."""
        adapted = [re.sub("^pip ", "with_pip ", command) for command in commands]
        if any(command.startswith("pip ") for command in commands):
            adapted.append("{ python3 -I -c 'import pytest' 2>/dev/null || with_pip install pytest; }")
        return adapted

    def project_name(self, files: Files) -> str:
        return _PythonProject(files).name

    def marks_packages(self, product: PurePosixPath) -> bool:
        return product.name == "pyvenv.cfg" or product.parent.suffix == ".dist-info"

    def hides_source(self, product: PurePosixPath, source: Collection[str]) -> bool:
        """Tells whether it is a module that mypyc or Cython compiled from a `.py` file beside it."""
        return product.suffix == ".so" and str(product.with_name(product.name.partition(".")[0] + ".py")) in source


def is_pytest_file(path: str) -> bool:
    """Tells whether pytest collects the file unless it is told otherwise."""
    name = posixpath.basename(path)
    return name.endswith(".py") and (name.startswith("test_") or name.endswith("_test.py"))


def single_test_modules(files: Files) -> list[str]:
    """Returns the test modules at the top that pytest collects only if it is given their names."""
    return sorted({"test.py", "tests.py"} & files.paths)


class _PythonProject:
    def __init__(self, files: Files) -> None:
        self._files, self._pyproject = files, read_toml(files, "pyproject.toml")
        self._project, self._poetry = table_at(self._pyproject, "project"), table_at(self._pyproject, "tool", "poetry")
        self._lock = next((name for name in _LOCK_FILES if name in files.paths), "")

    @property
    def name(self) -> str:
        declared = re.search(r"""(?m)\bname\s*=\s*["']?([\w.-]+)""", self._legacy_setup)
        return str(self._project.get("name") or self._poetry.get("name") or (declared[1] if declared else ""))

    def commands(self) -> list[str]:
        """Returns the pip commands, if any. A file of requirements may hold hashes, so each goes alone."""
        lists = [["-r", path] for path in self._requirement_files()]
        extras, groups = self._extras(), list(self._group_requirements())
        if not (extras or groups or any("test" in path or "dev" in path for _, path in lists)):
            groups = list(self._hatch_and_tox_requirements())
        own = (
            ["-e", f".[{','.join(extras)}]" if extras else "."]
            if self._is_package
            else self._declared_requirements(extras)
        )
        if wanted := [
            *self._workspace_requirements(),
            *own,
            *(requirement for requirement in groups if not requirement.startswith("-")),
        ]:
            lists.append([*(["-c", PINS] if self.pins() else []), *wanted])
        return [shlex.join(["pip", "install", *arguments]) for arguments in lists]

    def pins(self) -> str:
        """Returns the lock file as constraints."""
        entries = defaultdict(list)
        for package in self._locked_packages():
            if {"name", "version"} <= package.keys() and _is_from_an_index(package):
                entries[str(package["name"])].append(package)
        return "".join(f"{name}{pin}\n" for name, versions in entries.items() for pin in _version_pins(versions))

    @property
    def _legacy_setup(self) -> str:
        return self._files.text("setup.cfg") + "\n" + self._files.text("setup.py")

    @property
    def _is_package(self) -> bool:
        if False in (table_at(self._pyproject, "tool", "uv").get("package"), self._poetry.get("package-mode")):
            return False
        if re.search(r"\bsetup\s*\(|\[options\]", self._legacy_setup):
            return True
        is_laid_out_as_one = any(path.startswith("src/") for path in self._files.paths)
        return bool(self._project or self._poetry) and ("build-system" in self._pyproject or is_laid_out_as_one)

    def _requirement_files(self) -> list[str]:
        found = filter(None, map(_REQUIREMENTS.fullmatch, sorted(self._files.paths)))
        purposes = {match[0]: match[match.lastindex] if match.lastindex else "" for match in found}
        order = [*_BASE_GROUP_NAMES, *_test_groups(purposes.values())]
        return [path for purpose in order for path in purposes if purposes[path] == purpose]

    def _extras(self) -> list[str]:
        names = {*table_at(self._project, "optional-dependencies"), *table_at(self._poetry, "extras")}
        if "extras_require" in self._legacy_setup:
            names |= set(re.findall(r"""(?m)(?:["']|^|\(|, ?)(\w+)["']?\]?\s*[:=]""", self._legacy_setup))
        return _test_groups(names)

    def _declared_requirements(self, extras: list[str]) -> list[str]:
        optional = table_at(self._project, "optional-dependencies")
        wanted = [
            *strings_in(self._project.get("dependencies")),
            *self._poetry_requirements(table_at(self._poetry, "dependencies")),
        ]
        wanted += [requirement for extra in extras for requirement in strings_in(optional.get(extra))]
        return [requirement for requirement in wanted if not requirement.startswith("-")]

    def _group_requirements(self) -> Iterator[str]:
        tool, standard = table_at(self._pyproject, "tool"), table_at(self._pyproject, "dependency-groups")
        standard = table_at(tool, "pdm", "dev-dependencies") | standard
        names = _test_groups(standard)
        for name in names:  # grows by the groups that these include
            yield from strings_in(standard.get(name))
            included = (table_at(entry).get("include-group") for entry in as_list(standard.get(name)))
            names += [entry for entry in included if isinstance(entry, str) and entry not in names]
        yield from strings_in(table_at(tool, "uv").get("dev-dependencies"))
        for name in _test_groups(table_at(self._poetry, "group")):
            yield from self._poetry_requirements(table_at(self._poetry, "group", name, "dependencies"))
        yield from self._poetry_requirements(table_at(self._poetry, "dev-dependencies"))

    def _hatch_and_tox_requirements(self) -> Iterator[str]:
        """Yields what Hatch or tox would install, without all that depends on their own variables."""
        environments = table_at(self._pyproject, "tool", "hatch", "envs")
        for name in _test_groups(environments) or ["default", "hatch-test"]:
            yield from strings_in(table_at(environments, name).get("dependencies"))
        tox = configparser.RawConfigParser(inline_comment_prefixes="#")
        with suppress(configparser.Error):
            tox.read_string(self._files.text("tox.ini"))
            yield from (line for line in tox.get("testenv", "deps").split("\n") if line and not re.search("[:{]", line))

    def _poetry_requirements(self, dependencies: dict[str, Any]) -> Iterator[str]:
        for name, value in dependencies.items():
            detail = {"version": value} if isinstance(value, str) else table_at(value)
            if name == "python" or detail.get("optional"):
                continue
            extras = f"[{','.join(strings_in(detail['extras']))}]" if detail.get("extras") else ""
            if "path" in detail:
                yield f"./{detail['path']}{extras}"
            elif "git" in detail:
                revision = next((f"@{detail[key]}" for key in ("rev", "tag", "branch") if key in detail), "")
                yield f"{name}{extras} @ git+{detail['git']}{revision}"
            else:
                versions = "" if self._lock else standard_specifiers(str(detail.get("version", "*")))
                yield name + extras + versions + (f"; {detail['markers']}" if "markers" in detail else "")

    def _workspace_requirements(self) -> Iterator[str]:
        """Yields what only uv's lock file says where to find."""
        for package in self._locked_packages():
            source = table_at(package, "source")
            folder = source.get("editable") or source.get("directory")
            if folder and folder != ".":
                yield from ("-e", f"./{folder}")
            elif found := re.fullmatch(r"([^?#]+).*#(\w+)", str(source.get("git", ""))):
                yield f"{package.get('name')} @ git+{found[1]}@{found[2]}"

    def _locked_packages(self) -> list[dict[str, Any]]:
        return [table_at(package) for package in as_list(read_toml(self._files, self._lock).get("package"))]


def standard_specifiers(constraint: str) -> str:
    """Translates Poetry's constraint. The standard has no alternatives, so they allow any version."""
    if "|" in constraint:
        return ""
    clauses = []
    for operator, version in re.findall(r"(\^|~=?|[<>=!]*)\s*(\d[\w.*+!]*)", constraint):
        if operator in ("^", "~"):
            parts = [int(number) for number in re.findall(r"(?:^|(?<=\d)\.)(\d{1,100})", version)[:3]]
            first_not_zero = next((index for index, part in enumerate(parts) if part), len(parts) - 1)
            place = first_not_zero if operator == "^" else min(1, len(parts) - 1)
            clauses.append(f">={version},<{'.'.join(map(str, [*parts[:place], parts[place] + 1]))}")
        else:
            clauses.append(("==" if operator in ("", "=") else operator) + version)
    return ",".join(clauses)


def _test_groups(names: Collection[str]) -> list[str]:
    """Returns the groups meant for tests, or else those for development, which bring linters and the like."""
    return next(filter(None, ([name for name in tier if name in names] for tier in _TEST_GROUP_NAMES)), [])


def _version_pins(versions: list[dict[str, Any]]) -> list[str]:
    """Returns the pins of one package. It is locked in several versions, oldest first, if platforms differ."""
    if len(versions) == 1:
        return [f"=={versions[0]['version']}"]
    conditions = [strings_in(entry.get("resolution-markers") or [entry.get("markers")]) for entry in versions]
    every = [condition for group in conditions for condition in group]
    if not all(conditions) or len(set(every)) < len(every):
        return [f"<={versions[-1]['version']}"]
    return [f"=={entry['version']}; ({') or ('.join(when)})" for entry, when in zip(versions, conditions, strict=True)]


def _is_from_an_index(locked: dict[str, Any]) -> bool:
    source = table_at(locked, "source")
    return not (locked.keys() & {"git", "path"}) and (not source or "registry" in source or "legacy" in source.values())
