"""Finds syntax errors in JSON, notebooks, TOML and YAML, and spares the dialects that tools accept."""

import json
import re
import tomllib
from contextlib import suppress

_STRING = r'"(?:[^"\\\n]++|\\.)*+"'
_COMMENT = re.compile(rf"({_STRING})|//.*|/\*(?s:.*?)(?:\*/|\Z)")
_LAST_COMMA = re.compile(rf"({_STRING})|,(?=\s*+[]}}])")
_LOOSE_JSON = re.compile(
    r"(.*/)?(\.(vscode|devcontainer|zed)/.*|\..*|([jt]sconfig|appsettings|deno|biome|turbo|tslint|typedoc)[^/]*)"
    r"|.*\.jsonc"
)
_QUOTED = re.compile(rf"{_STRING}|'[^'\n]*+'")
_PLACEHOLDER = re.compile(r"(?<!\$)\{\{|\{%|<%|@\w+@|\$\{?[A-Z_]{2}")


def is_data(path: str) -> bool:
    return path.endswith((".json", ".jsonc", ".ipynb", ".toml", ".yaml", ".yml"))


def data_error(path: str, text: str) -> str | None:
    """Returns the parser's complaint, which quotes no value. An empty file has none, and nor has a template."""
    parse = _parse_toml if path.endswith(".toml") else _parse_yaml if path.endswith("ml") else _parse_json
    try:
        if text.strip():
            parse(path, text.removeprefix("\ufeff"))
    except RecursionError:
        return None
    except ValueError as error:
        is_template = not path.startswith(".github/workflows/") and _has_placeholders(path, text)
        return None if is_template else str(error)
    return None


def _has_placeholders(path: str, text: str) -> bool:
    """In YAML, a variable of the shell is plain text, and so no excuse."""
    found = _PLACEHOLDER.findall(_QUOTED.sub("", text))
    return any(not (mark.startswith("$") and path.endswith((".yaml", ".yml"))) for mark in found)


def _parse_json(path: str, text: str) -> None:
    try:
        document = json.loads(text, parse_int=str)
    except json.JSONDecodeError as error:
        if error.msg == "Extra data" and text[error.pos] in "[{":  # one document on each line
            return
        bare = _COMMENT.sub(lambda found: found[1] or "\n" * found[0].count("\n"), text)
        if path.endswith(".ipynb") or (bare == text and not _LOOSE_JSON.fullmatch(path)):
            raise
        document = json.loads(_LAST_COMMA.sub(lambda found: found[1] or "", bare), parse_int=str)
    if path.endswith(".ipynb") and not (isinstance(document, dict) and {"cells", "worksheets"} & document.keys()):
        raise ValueError("a notebook needs a list of cells")


def _parse_toml(path: str, text: str) -> None:
    try:
        tomllib.loads(text)
    except tomllib.TOMLDecodeError:
        import tomlkit  # It is slower, and knows a newer TOML.

        with suppress(tomlkit.exceptions.TOMLKitError):
            tomlkit.parse(text)
            return
        raise


def _parse_yaml(path: str, text: str) -> None:
    """Builds no values, so that any tag will do. The two parsers differ on rare forms, and either may accept it."""
    import yaml

    for loader in (getattr(yaml, "CBaseLoader", yaml.BaseLoader), yaml.BaseLoader):
        try:
            for _ in yaml.parse(text, loader):
                pass
            return
        except yaml.MarkedYAMLError as error:
            complaint = f"{error.problem} (line {error.problem_mark.line + 1 if error.problem_mark else 1})"
        except yaml.YAMLError:
            complaint = "it has characters that YAML does not allow"
    raise ValueError(complaint)
