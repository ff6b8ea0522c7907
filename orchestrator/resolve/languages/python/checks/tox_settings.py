"""Reads tox's settings, from an INI or a TOML file, and works out their values for one environment."""

from __future__ import annotations

import configparser
import posixpath
import re
import shlex
from collections.abc import Mapping, Sequence
from itertools import islice, product
from typing import TYPE_CHECKING, Any

from resolve.languages.commands.command import UNKNOWN, in_sandbox
from resolve.languages.manifests import as_list, read_toml, strings_in, table_at
from resolve.languages.project import Location
from resolve.languages.python.checks.tasks import MAX_FILE_LENGTH, SITE_PACKAGES, line_of, split_words
from resolve.languages.python.checks.tox_factors import MAX_NAMES, expand_names, has_factor, lines_for, number_range

if TYPE_CHECKING:
    from resolve.core.files import Files

_BASE, _CORE = "testenv", "tox"
_SUBSTITUTION = re.compile(r"(?<!\\)\{((?:[^{}\\]|\\.)*)\}")
_TERM = re.compile(r"""(not )?(factor|env)[.\['"]+([\w.]+)['"\]]*(?: *([=!])= *['"](.*)['"])?""")
_MAX_SUBSTITUTIONS = 500
_MAX_DEPTH = 20
_MAX_VALUE_LENGTH = 20_000


class ToxSettings:
    """One file of tox's settings. Its sections have their INI names, and their keys have no underscores."""

    def __init__(self, path: str, text: str, sections: Mapping[str, Mapping[str, Any]], is_toml: bool) -> None:
        self.path, self.folder, self.is_toml = path, posixpath.dirname(path), is_toml
        self._text = text
        self.sections = {
            section: {key.replace("_", "").lower(): value for key, value in options.items()}
            for section, options in sections.items()
        }
        self._section_of: dict[str, str] = {}
        for section in filter(lambda section: section.startswith(f"{_BASE}:"), sections):
            if len(self._section_of) < MAX_NAMES:
                self._section_of = dict.fromkeys(expand_names(section.partition(":")[2]), section) | self._section_of

    def default_names(self) -> list[str]:
        listed = self.sections.get(_CORE, {}).get("envlist", "")
        if isinstance(listed, str):
            return expand_names(listed)
        return [name for entry in as_list(listed)[:100] for name in _names_in_toml(entry)][:MAX_NAMES]

    def all_names(self) -> list[str]:
        return list(dict.fromkeys([*self.default_names(), *sorted(self._section_of)]))

    def labelled(self, labels: Sequence[str]) -> list[str]:
        """Returns the environments that have one of the labels, by the core's table or by their own setting."""
        table = self.sections.get(_CORE, {}).get("labels")
        if isinstance(table, str):
            table = {key.strip(): [rest] for key, _, rest in (line.partition("=") for line in table.split("\n"))}
        names = expand_names(",".join(name for label in labels for name in strings_in(table_at(table).get(label))))
        for name in self.all_names() if labels else ():
            own = self.sections.get(self.section_with(name, "labels"), {}).get("labels")
            names += [name] if set(labels) & set(re.findall(r"[\w.-]+", str(own))) else []
        return list(dict.fromkeys(names))

    def section_with(self, name: str, key: str) -> str:
        """Returns the section from which an environment takes a key."""
        own = self._section_of.get(name, _BASE)
        bases = self.sections.get(own, {}).get("base", [])
        bases = re.split(r"[,\s]+", bases) if isinstance(bases, str) else strings_in(bases)
        inherited = [each for base in bases for each in (base, f"{_BASE}:{base.removeprefix('env.')}")]
        return next((each for each in (own, *inherited) if key in self.sections.get(each, {})), _BASE)

    def location_of_commands(self, name: str) -> Location:
        section = self.section_with(name, "commands")
        if self.is_toml and section == _BASE:
            header = "env_run_base"
        elif self.is_toml:
            header = rf"""env\.["']?{re.escape(section.partition(":")[2])}\b"""
        else:
            header = rf"^\[{re.escape(section)}\]"
        return Location(self.path, line_of(self._text, header, r"\bcommands *="))


def read_tox_settings(files: Files, folder: str, path: str | None = None) -> ToxSettings | None:
    """Returns the settings in `path`, or else the first that tox would find in the folder."""
    names = ("tox.ini", "setup.cfg", "pyproject.toml", "tox.toml")
    for candidate in [path] if path else [posixpath.join(folder, name) for name in names]:
        text = files.text(candidate)
        if len(text) > MAX_FILE_LENGTH or not re.search("tox|testenv|env_run_base|commands", text):
            continue
        table = read_toml(files, candidate) if candidate.endswith(".toml") else {"legacy_tox_ini": text}
        table = table_at(table, "tool", "tox") if candidate.endswith("pyproject.toml") else table
        ini = table.get("legacy_tox_ini")
        sections = _ini_sections(ini) if isinstance(ini, str) else _toml_sections(table)
        if any(options for section, options in sections.items() if section.startswith(_BASE)):
            return ToxSettings(candidate, text, sections, is_toml=not isinstance(ini, str))
    return None


class ToxEnvironment:
    """The settings of one environment, when tox is started with `variables` and is given `arguments` to pass on."""

    def __init__(
        self, settings: ToxSettings, name: str, variables: Mapping[str, str], arguments: Sequence[str]
    ) -> None:
        self._settings, self._name, self._arguments = settings, name, arguments
        self._variables = dict(variables)
        self._substitutions = 0

    def values(self, key: str) -> list[str]:
        """Returns a setting's lines, or the strings of its list."""
        value = self._setting(key)
        return strings_in(value if isinstance(value, list) else [value])

    def is_on(self, key: str) -> bool:
        return self._setting(key) is True or [value.lower() for value in self.values(key)] == ["true"]

    def commands(self) -> list[tuple[tuple[str, ...], bool]]:
        """Returns the words of each command, and whether its failure is ignored."""
        written = [*as_list(self._setting("commandspre")), *as_list(self._setting("commands"))]
        if self._settings.is_toml:
            commands = [tuple(filter(None, strings_in(command))) for command in written]
        else:
            commands = [split_words(re.sub(r"^-(?=\w)", "- ", line)) for line in written]
        return [(words[1:], True) if words[0] == "-" else (words, False) for words in commands if words]

    def set_variables(self) -> dict[str, str]:
        """Returns what the environment sets. Later substitutions see these variables too."""
        value = self._setting("setenv")
        variables: dict[str, str] = {}
        for entry in value if isinstance(value, list) else [value]:
            if isinstance(entry, str) and "=" in entry:
                name, _, text = entry.partition("=")
                variables[name.strip()] = text.strip()
            variables |= {name: text for name, text in table_at(entry).items() if isinstance(text, str)}
        self._variables |= variables
        return variables

    def _setting(self, key: str, section: str = "") -> Any:
        value = self._settings.sections.get(section or self._settings.section_with(self._name, key), {}).get(key, "")
        if self._settings.is_toml:
            return self._resolve(value, 0)
        return [line.strip() for line in self._substitute(self._own_lines(value)).split("\n") if line.strip()]

    def _own_lines(self, value: str) -> str:
        return "\n".join(lines_for(self._name, re.sub(r"\\\n\s*", "", value)))

    def _substitute(self, text: str) -> str:
        """Replaces each `{...}`, innermost first. The count is capped, since a setting may refer to itself."""
        if not self._settings.is_toml:
            text = re.sub(r"(?<!\S)\[\](?!\S)", "{posargs}", text)
        while found := _SUBSTITUTION.search(text):
            self._substitutions += 1
            if self._substitutions > _MAX_SUBSTITUTIONS or len(text) > _MAX_VALUE_LENGTH:
                return UNKNOWN
            text = text[: found.start()] + self._replacement(found[1]) + text[found.end() :]
        return re.sub(r"\\([{}#])", r"\1", text)

    def _replacement(self, expression: str) -> str:
        kind, has_rest, rest = expression.partition(":")
        if reference := re.fullmatch(r"\[([^\]]+)\]([\w-]+)", expression):
            value = self._settings.sections.get(reference[1], {}).get(reference[2].replace("_", ""))
            return self._own_lines(value) if isinstance(value, str) else UNKNOWN
        if kind == "posargs":
            return shlex.join(self._arguments) or rest
        if kind == "env":
            name, has_default, default = rest.partition(":")
            return self._variables.get(name, default if has_default or name == "PYTHONPATH" else UNKNOWN)
        if kind == "tty":
            return rest.partition(":")[2]
        return ":" if has_rest and not kind else self._constants().get(kind.replace("_", ""), UNKNOWN)

    def _constants(self) -> dict[str, str]:
        return {
            **dict.fromkeys(("toxinidir", "toxroot"), in_sandbox(self._settings.folder)),
            **dict.fromkeys(("envpython", "basepython"), "python"),
            **dict.fromkeys(("envtmpdir", "tempdir", "toxworkdir", "workdir", "envlogdir"), "/tmp"),
            "envsitepackagesdir": SITE_PACKAGES,
            "envname": self._name,
            "/": "/",
        }

    def _resolve(self, value: Any, depth: int) -> Any:
        """Returns a TOML value with its substitutions and its `replace` tables worked out."""
        if depth > _MAX_DEPTH or self._substitutions > _MAX_SUBSTITUTIONS:
            return UNKNOWN
        if isinstance(value, str):
            return self._substitute(value)
        if isinstance(value, list):
            items = []
            for item in value:
                resolved = self._resolve(item, depth + 1)
                items += resolved if table_at(item).get("extend") and isinstance(resolved, list) else [resolved]
            return items
        if isinstance(value, dict) and "replace" in value:
            self._substitutions += 1
            return self._resolve(self._replaced(value), depth + 1)
        if isinstance(value, dict):
            return {key: self._resolve(item, depth + 1) for key, item in value.items()}
        return value

    def _replaced(self, table: dict[str, Any]) -> Any:
        kind = table["replace"]
        if kind == "posargs":
            return list(self._arguments) or table.get("default", [])
        if kind == "env":
            return self._variables.get(str(table.get("name")), table.get("default", UNKNOWN))
        if kind == "if":
            return table.get("then" if self._holds(str(table.get("condition"))) else "else", [])
        if kind != "ref":
            return UNKNOWN
        *place, key = strings_in(table.get("of")) or ["env", str(table.get("env")), str(table.get("key"))]
        key = key.replace("_", "")
        section = self._settings.section_with(place[-1], key) if place[-2:-1] == ["env"] else _BASE
        return self._settings.sections.get(section, {}).get(key, [])

    def _holds(self, condition: str) -> bool:
        """Evaluates terms such as `factor.a` and `env.B == 'c'`, joined by `not`, `and` and `or`."""
        return any(all(map(self._term_holds, each.split(" and "))) for each in condition.split(" or "))

    def _term_holds(self, term: str) -> bool:
        found = _TERM.fullmatch(term.strip())
        if not found:
            return False
        negated, kind, name, operator, expected = found.groups()
        value = has_factor(self._name, name) if kind == "factor" else self._variables.get(name, "")
        holds = (value == expected) == (operator == "=") if operator else bool(value)
        return holds != bool(negated)


def _ini_sections(text: str) -> dict[str, dict[str, Any]]:
    parser = configparser.RawConfigParser(inline_comment_prefixes="#")
    try:
        parser.read_string(text)
    except configparser.Error:
        return {}
    return {name.removeprefix("tox:"): dict(parser[name]) for name in parser.sections()}


def _toml_sections(table: dict[str, Any]) -> dict[str, dict[str, Any]]:
    environments = {f"{_BASE}:{name}": table_at(options) for name, options in table_at(table, "env").items()}
    return {_CORE: table, _BASE: table_at(table, "env_run_base"), **environments}


def _names_in_toml(entry: Any) -> list[str]:
    if isinstance(entry, str):
        return expand_names(entry)
    groups = [_factors_in_toml(group) for group in as_list(table_at(entry).get("product", [entry]))]
    return ["-".join(factors) for factors in islice(product(*groups), MAX_NAMES)]


def _factors_in_toml(group: Any) -> list[str]:
    start, stop = table_at(group).get("start"), table_at(group).get("stop")
    if isinstance(start, int):
        numbers = number_range(start, stop if isinstance(stop, int) else None)
        return [f"{group.get('prefix', '')}{number}" for number in numbers]
    return strings_in(group) or [name for values in table_at(group).values() for name in strings_in(values)]
