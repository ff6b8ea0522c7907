"""How a Python project installs for its tests. pip does all of it, so one mirror's settings serve every project."""

import configparser
import re
import shlex
from collections import defaultdict
from collections.abc import Collection, Iterator
from contextlib import suppress
from typing import Any

from resolve.core.files import Files
from resolve.environments.manifests import items, strings, table, toml_of

PINS = "/tmp/pins.txt"
_FOR_TESTS = (("test", "tests", "testing"), ("dev", "develop", "development"))
_REQUIREMENTS = re.compile(
    r"(?:requirements(?:[-_./](\w+))?|(\w+)[-_./]requirements|(tests?)/requirements[-_]\w+)\.txt"
)
_ALWAYS = ("", "base", "common", "main")
_LOCKS = ("uv.lock", "poetry.lock", "pdm.lock")


class PythonProject:
    def __init__(self, files: Files) -> None:
        self._files, self._pyproject = files, toml_of(files, "pyproject.toml")
        self._project, self._poetry = table(self._pyproject, "project"), table(self._pyproject, "tool", "poetry")
        self._lock = next((name for name in _LOCKS if name in files.paths), "")

    @property
    def name(self) -> str:
        declared = re.search(r"""(?m)\bname\s*=\s*["']?([\w.-]+)""", self._legacy_setup)
        return str(self._project.get("name") or self._poetry.get("name") or (declared[1] if declared else ""))

    def commands(self) -> list[str]:
        """None if there is nothing to install. A file of requirements may hold hashes, so each goes alone."""
        lists = [["-r", path] for path in self._requirement_files()]
        extras, groups = self._extras(), list(self._groups())
        if not (extras or groups or any("test" in path or "dev" in path for _, path in lists)):
            groups = list(self._of_test_drivers())
        own = ["-e", f".[{','.join(extras)}]" if extras else "."] if self._is_package else self._declared(extras)
        if wanted := [*self._members(), *own, *(each for each in groups if not each.startswith("-"))]:
            lists.append([*(["-c", PINS] if self.pins() else []), *wanted])
        return [shlex.join(["pip", "install", *arguments]) for arguments in lists]

    def pins(self) -> str:
        """The lock file as constraints."""
        entries = defaultdict(list)
        for each in self._locked():
            if {"name", "version"} <= each.keys() and _is_from_an_index(each):
                entries[str(each["name"])].append(each)
        return "".join(f"{name}{pin}\n" for name, versions in entries.items() for pin in _pins(versions))

    @property
    def _legacy_setup(self) -> str:
        return self._files.text("setup.cfg") + "\n" + self._files.text("setup.py")

    @property
    def _is_package(self) -> bool:
        if False in (table(self._pyproject, "tool", "uv").get("package"), self._poetry.get("package-mode")):
            return False
        if re.search(r"\bsetup\s*\(|\[options\]", self._legacy_setup):
            return True
        is_laid_out_as_one = any(path.startswith("src/") for path in self._files.paths)
        return bool(self._project or self._poetry) and ("build-system" in self._pyproject or is_laid_out_as_one)

    def _requirement_files(self) -> list[str]:
        found = filter(None, map(_REQUIREMENTS.fullmatch, sorted(self._files.paths)))
        purposes = {each[0]: each[each.lastindex] if each.lastindex else "" for each in found}
        order = [*_ALWAYS, *_for_tests(purposes.values())]
        return [path for purpose in order for path in purposes if purposes[path] == purpose]

    def _extras(self) -> list[str]:
        names = {*table(self._project, "optional-dependencies"), *table(self._poetry, "extras")}
        if "extras_require" in self._legacy_setup:
            names |= set(re.findall(r"""(?m)(?:["']|^|\(|, ?)(\w+)["']?\]?\s*[:=]""", self._legacy_setup))
        return _for_tests(names)

    def _declared(self, extras: list[str]) -> list[str]:
        optional = table(self._project, "optional-dependencies")
        wanted = [*strings(self._project.get("dependencies")), *self._of_poetry(table(self._poetry, "dependencies"))]
        wanted += [each for extra in extras for each in strings(optional.get(extra))]
        return [each for each in wanted if not each.startswith("-")]

    def _groups(self) -> Iterator[str]:
        tool, standard = table(self._pyproject, "tool"), table(self._pyproject, "dependency-groups")
        standard = table(tool, "pdm", "dev-dependencies") | standard
        names = _for_tests(standard)
        for name in names:  # grows by the groups that these include
            yield from strings(standard.get(name))
            included = (table(each).get("include-group") for each in items(standard.get(name)))
            names += [each for each in included if isinstance(each, str) and each not in names]
        yield from strings(table(tool, "uv").get("dev-dependencies"))
        for name in _for_tests(table(self._poetry, "group")):
            yield from self._of_poetry(table(self._poetry, "group", name, "dependencies"))
        yield from self._of_poetry(table(self._poetry, "dev-dependencies"))

    def _of_test_drivers(self) -> Iterator[str]:
        """What Hatch or tox would install, less all that hangs on their own variables."""
        environments = table(self._pyproject, "tool", "hatch", "envs")
        for name in _for_tests(environments) or ["default", "hatch-test"]:
            yield from strings(table(environments, name).get("dependencies"))
        tox = configparser.RawConfigParser(inline_comment_prefixes="#")
        with suppress(configparser.Error):
            tox.read_string(self._files.text("tox.ini"))
            yield from (line for line in tox.get("testenv", "deps").split("\n") if line and not re.search("[:{]", line))

    def _of_poetry(self, dependencies: dict[str, Any]) -> Iterator[str]:
        for name, value in dependencies.items():
            detail = {"version": value} if isinstance(value, str) else table(value)
            if name == "python" or detail.get("optional"):
                continue
            extras = f"[{','.join(strings(detail['extras']))}]" if detail.get("extras") else ""
            if "path" in detail:
                yield f"./{detail['path']}{extras}"
            elif "git" in detail:
                revision = next((f"@{detail[key]}" for key in ("rev", "tag", "branch") if key in detail), "")
                yield f"{name}{extras} @ git+{detail['git']}{revision}"
            else:
                versions = "" if self._lock else specifiers(str(detail.get("version", "*")))
                yield name + extras + versions + (f"; {detail['markers']}" if "markers" in detail else "")

    def _members(self) -> Iterator[str]:
        """What only uv's lock file says where to find."""
        for each in self._locked():
            source = table(each, "source")
            if (folder := source.get("editable") or source.get("directory")) and folder != ".":
                yield from ("-e", f"./{folder}")
            elif found := re.fullmatch(r"([^?#]+).*#(\w+)", str(source.get("git", ""))):
                yield f"{each.get('name')} @ git+{found[1]}@{found[2]}"

    def _locked(self) -> list[dict[str, Any]]:
        return [table(each) for each in items(toml_of(self._files, self._lock).get("package"))]


def specifiers(constraint: str) -> str:
    """Poetry's constraint in the standard's words. Alternatives have none, so they allow any version."""
    if "|" in constraint:
        return ""
    said = []
    for operator, version in re.findall(r"(\^|~=?|[<>=!]*)\s*(\d[\w.*+!]*)", constraint):
        if operator in ("^", "~"):
            parts = [int(each) for each in re.findall(r"(?:^|(?<=\d)\.)(\d{1,100})", version)[:3]]
            first_not_zero = next((index for index, part in enumerate(parts) if part), len(parts) - 1)
            place = first_not_zero if operator == "^" else min(1, len(parts) - 1)
            said.append(f">={version},<{'.'.join(map(str, [*parts[:place], parts[place] + 1]))}")
        else:
            said.append(("==" if operator in ("", "=") else operator) + version)
    return ",".join(said)


def _for_tests(names: Collection[str]) -> list[str]:
    """Those meant for development count only where none is meant for tests: they bring linters and the like."""
    return next(filter(None, ([name for name in tier if name in names] for tier in _FOR_TESTS)), [])


def _pins(versions: list[dict[str, Any]]) -> list[str]:
    """A package is locked in several versions, oldest first, where they differ by interpreter or platform."""
    if len(versions) == 1:
        return [f"=={versions[0]['version']}"]
    conditions = [strings(each.get("resolution-markers") or [each.get("markers")]) for each in versions]
    every = [condition for each in conditions for condition in each]
    if not all(conditions) or len(set(every)) < len(every):
        return [f"<={versions[-1]['version']}"]
    return [f"=={each['version']}; ({') or ('.join(when)})" for each, when in zip(versions, conditions, strict=True)]


def _is_from_an_index(locked: dict[str, Any]) -> bool:
    source = table(locked, "source")
    return not (locked.keys() & {"git", "path"}) and (not source or "registry" in source or "legacy" in source.values())
