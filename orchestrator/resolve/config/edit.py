"""Adds and removes tables of `config.toml`. The rest of the file stays as it is, byte for byte."""

import difflib
import fcntl
import os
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
from resolve.filesystem import atomic_write

Values = Mapping[str, Any]


def add_table(path: Path, parent: str, name: str, values: Values) -> None:
    """Adds the table `[parent.name]`, which must not exist yet."""

    def change(tables: Values) -> Values:
        if name in tables:
            raise ConflictError(f"{path} has `{parent}.{name}` already", "Remove it first.")
        return {**tables, name: values}

    def append(text: str) -> str:
        """Adds the table at the end. Beside its siblings, it would split the next table from its comment."""
        table, outer = tomlkit.table(), tomlkit.table(is_super_table=True)
        table.update({key: _inline(value) for key, value in values.items()})
        while text.strip() and not text.endswith("\n\n"):
            text += "\n"
        return text + tomlkit.dumps({parent: outer.add(name, table)})

    def insert_inline(text: str) -> str:
        document: Any = tomlkit.parse(text)
        document[parent][name] = _inline(values)
        return tomlkit.dumps(document)

    _edit(path, parent, change, append, insert_inline)


def remove_table(path: Path, parent: str, name: str) -> None:
    """Removes the table `[parent.name]`, which must exist."""

    def change(tables: Values) -> Values:
        if name not in tables:
            raise NotFoundError(f"{path} has no `{parent}.{name}`", f"It has: {', '.join(tables) or 'none'}.")
        return {key: value for key, value in tables.items() if key != name}

    def delete(text: str) -> str:
        document: Any = tomlkit.parse(text)
        del document[parent][name]
        return tomlkit.dumps(document)

    _edit(path, parent, change, lambda text: _restore_trailing_comments(text, delete(text)), delete)


def _edit(path: Path, parent: str, change: Callable[[Values], Values], *rewrites: Callable[[str], str]) -> None:
    """Applies `change` to the tables under `parent`, by the first of `rewrites` whose text parses to exactly that."""
    try:
        path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        with _lock_folder(path.parent):
            before = read_toml(path)
            tables = before.pop(parent, {})
            if not isinstance(tables, dict):
                raise UsageError(f"{path}: `{parent}` is no table", "Correct it.")
            expected = {**before, parent: change(tables)}
            file = (decode(path.read_bytes()) if path.is_file() else None) or Decoded("")
            ending = _line_ending(file.text)
            for rewrite in rewrites:
                with suppress(TOMLKitError, tomllib.TOMLDecodeError, UsageError, UnicodeError):
                    text = rewrite(file.text.replace(ending, "\n"))
                    if {parent: {}} | parse_toml(text, path) == expected:
                        _write(path, file.encode(text.replace("\n", ending)))
                        return
    except OSError as error:
        remedy = "Check the disk's free space and permissions."
        raise StorageError(f"Cannot write {path}: {error.strerror}", remedy) from error
    raise UsageError(f"That change does not fit the layout or the encoding of {path}", "Make the change in an editor.")


def _line_ending(text: str) -> str:
    """Returns the ending that all lines share, or LF if they differ."""
    for ending in ("\r\n", "\r"):
        rest = text.replace(ending, "")
        if ending in text and "\r" not in rest and "\n" not in rest:
            return ending
    return "\n"


def _inline(value: Any) -> Any:
    if not isinstance(value, Mapping):
        return value
    table = tomlkit.inline_table()
    table.update({key: _inline(item) for key, item in value.items()})
    return table


def _restore_trailing_comments(old: str, new: str) -> str:
    """Puts back the comments that ended a deleted table.

    To tomlkit, comments up to the next header are part of a table. To a reader, they are about what follows.
    """
    before, after = old.split("\n"), new.split("\n")
    lines = []
    for tag, start, end, new_start, new_end in difflib.SequenceMatcher(a=before, b=after, autojunk=False).get_opcodes():
        lines += after[new_start:new_end]
        if tag == "delete":
            trailing = list(takewhile(lambda line: line.lstrip()[:1] in ("", "#"), reversed(before[start:end])))
            while trailing and not trailing[-1].strip():
                trailing.pop()
            lines += reversed(trailing)
    text = "\n".join(lines)
    return text.rstrip("\n") + "\n" if text.endswith("\n\n") and not old.endswith("\n\n") else text


@contextmanager
def _lock_folder(folder: Path) -> Iterator[None]:
    descriptor = os.open(folder, os.O_RDONLY)
    try:
        fcntl.flock(descriptor, fcntl.LOCK_EX)
        yield
    finally:
        os.close(descriptor)


def _write(path: Path, data: bytes) -> None:
    """Replaces the file, or the one that it links to."""
    target = Path(os.path.realpath(path))
    if target.exists():
        target.open("ab").close()  # This fails for a read-only file, which a rename would replace regardless.
    atomic_write(target, data, mode=0o600, durable=True)
