"""Writes the `resolve.toml` of `resolve init`."""

import json
import posixpath
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path

import tomlkit

from resolve.config.files import read_text
from resolve.core.errors import UsageError
from resolve.core.text import fix_surrogates
from resolve.environments.installing import describe_install
from resolve.environments.spec import EnvironmentSpec
from resolve.filesystem import atomic_write


def create_settings_file(path: Path, spec: EnvironmentSpec, suites: Sequence[str], workdir: str = "") -> None:
    with _writing(path), path.open("x", encoding="utf-8") as file:
        file.write(fix_surrogates(_template(spec, suites, workdir)))


def update_settings_file(path: Path, values: Mapping[str, object]) -> None:
    """Sets keys at the top of the file, and keeps all else that it holds."""
    if path.is_symlink():
        raise UsageError(f"{path} is a link, so it was left as it is", "Add the settings to it yourself.")
    document = tomlkit.parse(read_text(path))
    document.update(_readable(values))
    with _writing(path):
        atomic_write(path, tomlkit.dumps(document).encode(), mode=path.stat().st_mode & 0o777)


def as_toml(values: Mapping[str, object]) -> str:
    return tomlkit.dumps(_readable(values))


def _readable(values: Mapping[str, object]) -> dict[str, object]:
    """Has a script written line by line, for a person to read. TOML would drop a carriage return from such lines."""
    scripts = {key: text for key, text in values.items() if isinstance(text, str) and "\n" in text and "\r" not in text}
    return {**values, **{key: tomlkit.string(text, multiline=True) for key, text in scripts.items()}}


@contextmanager
def _writing(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise UsageError(f"Cannot write {path}: {error.strerror}") from error


def _template(spec: EnvironmentSpec, suites: Sequence[str], workdir: str) -> str:
    """Returns the file. Each setting is commented out and shows what applies without it, so detection stays on."""
    if spec.dockerfile:
        image = _setting("dockerfile", posixpath.relpath(f"/{spec.dockerfile.path}", f"/{workdir}"))
    else:
        image = _setting("image", spec.image or "python")
    installs = [f"#   {json.dumps(describe_install(command))[1:-1]}" for command in spec.commands]
    sections = [
        ["# Settings of resolve. Each line shows what applies by default; remove its # to change it."],
        [
            "# The test suite, which must get no worse. Until `resolve trust`, the detected one runs too."
            if suites
            else "# No test suite was found. Name it here.",
            _setting("guards", list(suites)),
        ],
        ["# Commands that must pass, such as a linter or a type checker.", _setting("checks", [])],
        [
            "# Installs dependencies once, with the network: a command, `none`, or `auto`, which here "
            + ("runs" if installs else "finds nothing to do."),
            *installs,
            _setting("setup", "auto"),
        ],
        ["# Where tools and checks run. If you set this, set `setup` too: it then defaults to `none`.", image],
        ["# Files that never enter the sandbox, beside those that git ignores.", _setting("exclude", [])],
        ["# Add a planner and an evaluator to the solver.", _setting("multi_agent", False)],
    ]
    return "\n\n".join("\n".join(lines) for lines in sections) + "\n"


def _setting(key: str, value: object) -> str:
    return f"# {key} = {json.dumps(value, ensure_ascii=False)}"
