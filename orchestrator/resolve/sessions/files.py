"""A session as one file: a zip of `session.json`, the origin and the head as parcels, and each turn's events.

Nothing in one is trusted. Its turns never become runs, so none can be resumed, applied or counted as a `pass`.
"""

import io
import os
import re
import secrets
import zipfile
import zlib
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from pydantic import Field

from resolve.core.errors import ConflictError, UsageError
from resolve.core.events import Event, parse_event
from resolve.core.record import Record
from resolve.runs.store import new_run_id
from resolve.sessions.records import Turn

FORMAT = 1
MAX_BYTES = 1 << 30


class _Versioned(Record):
    format: int


class _Manifest(_Versioned):
    name: str | None = None
    turns: tuple[Turn, ...] = Field(max_length=10_000)


@dataclass(frozen=True)
class Contents:
    """`parcels` are the origin and the head, unless the session has no files yet."""

    name: str | None
    turns: Sequence[Turn]
    histories: Sequence[Sequence[Event]]
    blobs: tuple[bytes, bytes] | None


def packed(contents: Contents) -> bytes:
    manifest = _Manifest(format=FORMAT, name=contents.name, turns=tuple(contents.turns))
    with zipfile.ZipFile(data := io.BytesIO(), "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr("session.json", manifest.model_dump_json())
        for name, pack in zip(("origin", "head"), contents.blobs or (), strict=False):
            archive.writestr(name, pack, zipfile.ZIP_STORED)
        for number, history in enumerate(contents.histories):
            archive.writestr(f"events/{number}.jsonl", "".join(each.model_dump_json() + "\n" for each in history))
    return data.getvalue()


def unpacked(data: bytes) -> Contents:
    """Its turns are foreign, and have new ids."""
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            return _contents(archive)
    except (zipfile.BadZipFile, zlib.error, ValueError, LookupError, TypeError, RuntimeError, EOFError) as error:
        raise refusal("it is damaged, or is no session") from error


def is_path(address: str) -> bool:
    """A name has no slash and no dot, so the two are never confused."""
    return bool(re.search(r"[/.~]", address))


def read(given: str) -> bytes:
    path = Path(os.path.expanduser(given))
    try:
        if not path.is_file() or path.stat().st_size > MAX_BYTES:
            raise UsageError(f"{given} is no file, or is over 1 GiB", "Check the path.")
        return path.read_bytes()
    except OSError as error:
        raise UsageError(f"Cannot read {given}: {error.strerror}", "Check the path.") from error


def write(given: str, data: bytes) -> Path:
    """Private, because it holds the user's source. Only a saved session is ever replaced."""
    path = Path(os.path.abspath(os.path.expanduser(given)))
    draft = path.parent / f".{secrets.token_hex(4)}.draft"
    try:
        if os.path.lexists(path) and not _is_saved_session(path):
            raise ConflictError(f"{given} exists, and is no saved session", "Choose another path.")
        draft.touch(mode=0o600, exist_ok=False)
        draft.write_bytes(data)
        return draft.replace(path)
    except OSError as error:
        with suppress(OSError):
            draft.unlink()
        remedy = "Name a file in a folder that exists, is yours and has room."
        raise UsageError(f"Cannot write {given}: {error.strerror}", remedy) from error


def _is_saved_session(path: Path) -> bool:
    if not (path.is_file() and zipfile.is_zipfile(path)):
        return False
    with suppress(zipfile.BadZipFile), zipfile.ZipFile(path) as archive:
        return "session.json" in archive.namelist()
    return False


def refusal(why: str) -> UsageError:
    return UsageError(f"That file cannot be opened: {why}", "Make one with `resolve sessions save PATH`.")


def _contents(archive: zipfile.ZipFile) -> Contents:
    members = archive.infolist()
    if any(each.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED) for each in members):
        raise refusal("it is packed in an unknown way")
    if sum(each.file_size for each in members) > MAX_BYTES:
        raise refusal("it unpacks to over 1 GiB")

    def member(name: str) -> bytes:
        with archive.open(name) as file:  # asking for no more than it declares bounds what is inflated
            return file.read(archive.getinfo(name).file_size)

    if (version := _Versioned.model_validate_json(text := member("session.json")).format) != FORMAT:
        raise UsageError(f"That session is in format {version}, and this resolve reads {FORMAT}", "Upgrade resolve.")
    manifest, turns, histories = _Manifest.model_validate_json(text), [], []
    for number, turn in enumerate(manifest.turns):
        run_id, lines = f"file-{new_run_id()}", member(f"events/{number}.jsonl").splitlines()
        stamps = ({"run_id": run_id, "seq": seq} for seq in range(1, len(lines) + 1))
        histories.append([parse_event(line).model_copy(update=next(stamps)) for line in lines])
        result = turn.stopped().result.model_copy(update={"run_id": run_id, "patch": None})
        turns.append(Turn(run_id=run_id, result=result, events=len(lines), conflicts=turn.conflicts, is_foreign=True))
    blobs = (member("origin"), member("head")) if "origin" in archive.namelist() else None
    return Contents(manifest.name, turns, histories, blobs)
