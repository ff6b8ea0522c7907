"""Adds and removes tables of `config.toml`. The rest of the file stays as it is, byte for byte."""

import difflib
import fcntl
import os
import stat
import tempfile
import tomllib
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from itertools import takewhile
from pathlib import Path
from typing import Any

import tomlkit
from tomlkit.exceptions import TOMLKitError

from resolve.config.files import parse_toml, read_toml
from resolve.core.encoding import Decoded, decode
from resolve.core.errors import ConflictError, NotFoundError, StorageError, UsageError

Values = Mapping[str, Any]


def add_table(path: Path, parent: str, name: str, values: Values) -> None:
    def change(tables: Values) -> Values:
        if name in tables:
            raise ConflictError(f"{path} has `{parent}.{name}` already", "Remove it first.")
        return {**tables, name: values}

    def at_the_end(text: str) -> str:
        """Beside its kin, it would part the next table from the comment above that."""
        table, outer = tomlkit.table(), tomlkit.table(is_super_table=True)
        table.update({key: _inline(value) for key, value in values.items()})
        gap = "\n" * (2 - len(text[-2:]) + len(text[-2:].rstrip("\n"))) if text.strip() else ""
        return text + gap + tomlkit.dumps({parent: outer.add(name, table)})

    def within(text: str) -> str:
        document: Any = tomlkit.parse(text)
        document[parent][name] = _inline(values)
        return tomlkit.dumps(document)

    _edit(path, parent, change, at_the_end, within)


def remove_table(path: Path, parent: str, name: str) -> None:
    def change(tables: Values) -> Values:
        if name not in tables:
            raise NotFoundError(f"{path} has no `{parent}.{name}`", f"It has: {', '.join(tables) or 'none'}.")
        return {key: value for key, value in tables.items() if key != name}

    def without(text: str) -> str:
        document: Any = tomlkit.parse(text)
        del document[parent][name]
        return tomlkit.dumps(document)

    _edit(path, parent, change, lambda text: _with_closing_comments(text, without(text)), without)


def _edit(path: Path, parent: str, change: Callable[[Values], Values], *ways: Callable[[str], str]) -> None:
    """The first of `ways` counts whose text holds exactly what is meant."""
    try:
        path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        with _locked(path.parent):
            before = read_toml(path)
            if not isinstance(tables := before.pop(parent, {}), dict):
                raise UsageError(f"{path}: `{parent}` is no table", "Correct it.")
            meant = {**before, parent: change(tables)}
            file = (decode(path.read_bytes()) if path.is_file() else None) or Decoded("")
            ending = next((each for each in ("\r\n", "\r") if _ends_all_lines(file.text, each)), "\n")
            for way in ways:
                with suppress(TOMLKitError, tomllib.TOMLDecodeError, UsageError, UnicodeError):
                    text = way(file.text.replace(ending, "\n"))
                    if {parent: {}} | parse_toml(text, path) == meant:
                        return _replace(Path(os.path.realpath(path)), file.encode(text.replace("\n", ending)))
    except OSError as error:
        remedy = "Check the disk's free space and permissions."
        raise StorageError(f"Cannot write {path}: {error.strerror}", remedy) from error
    raise UsageError(f"That change does not fit the layout or the encoding of {path}", "Make it in an editor.")


def _ends_all_lines(text: str, ending: str) -> bool:
    return ending in text and not {"\r", "\n"} & set(text.replace(ending, ""))


def _inline(value: Any) -> Any:
    if not isinstance(value, Mapping):
        return value
    table = tomlkit.inline_table()
    table.update({key: _inline(each) for key, each in value.items()})
    return table


def _with_closing_comments(old: str, new: str) -> str:
    """To tomlkit, comments up to the next header are part of a table. To a reader, they are about what follows."""
    before, after, lines = old.split("\n"), new.split("\n"), []
    for tag, start, end, new_start, new_end in difflib.SequenceMatcher(None, before, after, False).get_opcodes():
        lines += after[new_start:new_end]
        if tag == "delete":
            closing = list(takewhile(lambda line: line.lstrip()[:1] in ("", "#"), reversed(before[start:end])))
            while closing and not closing[-1].strip():
                closing.pop()
            lines += reversed(closing)
    text = "\n".join(lines)
    return text.rstrip("\n") + "\n" if text.endswith("\n\n") and not old.endswith("\n\n") else text


@contextmanager
def _locked(folder: Path) -> Iterator[None]:
    descriptor = os.open(folder, os.O_RDONLY)
    try:
        fcntl.flock(descriptor, fcntl.LOCK_EX)
        yield
    finally:
        os.close(descriptor)


def _replace(path: Path, data: bytes) -> None:
    if path.exists():
        path.open("ab").close()  # a rename would pay no heed to a read-only file
    descriptor, draft = tempfile.mkstemp(dir=path.parent, prefix=f".{path.name}.")
    try:
        with open(descriptor, "wb") as file:
            if path.exists():
                os.fchmod(descriptor, stat.S_IMODE(path.stat().st_mode))
            file.write(data)
            file.flush()
            os.fsync(descriptor)
        os.replace(draft, path)
    finally:
        Path(draft).unlink(missing_ok=True)
