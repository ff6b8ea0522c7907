"""A session as one file: a zip of `session.json`, packs of the origin and the head, and each message's events.

Nothing in an archive is trusted. Its messages never become runs, so none can be resumed, applied or counted as a pass.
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
from resolve.sessions.records import SessionMessage

FORMAT = 1
MAX_BYTES = 1 << 30
_MANIFEST = "session.json"


class _Versioned(Record):
    format: int


class _Manifest(_Versioned):
    name: str | None = None
    workdir: str = ""
    turns: tuple[SessionMessage, ...] = Field(max_length=10_000)


@dataclass(frozen=True)
class SessionArchive:
    """What an archive holds. `events` are each message's. `packs` are the origin and the head, if there are files.

    With a `workdir`, those are of the whole repository, and the session was started in that subfolder.
    """

    name: str | None
    messages: Sequence[SessionMessage]
    events: Sequence[Sequence[Event]]
    packs: tuple[bytes, bytes] | None
    workdir: str = ""


def pack(contents: SessionArchive) -> bytes:
    manifest = _Manifest(format=FORMAT, name=contents.name, workdir=contents.workdir, turns=tuple(contents.messages))
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr(_MANIFEST, manifest.model_dump_json())
        if contents.packs:
            origin, head = contents.packs
            archive.writestr("origin", origin, zipfile.ZIP_STORED)
            archive.writestr("head", head, zipfile.ZIP_STORED)
        for number, events in enumerate(contents.events):
            archive.writestr(f"events/{number}.jsonl", "".join(event.model_dump_json() + "\n" for event in events))
    return buffer.getvalue()


def unpack(data: bytes) -> SessionArchive:
    """Reads an archive. Its messages are marked as foreign, and get new ids."""
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            return _read_contents(archive)
    except (zipfile.BadZipFile, zlib.error, ValueError, LookupError, TypeError, RuntimeError, EOFError) as error:
        raise cannot_open("it is damaged, or is not a saved conversation") from error


def is_path(address: str) -> bool:
    """Tells the path of an archive from the name of a session, which has no slash, dot or tilde."""
    return bool(re.search(r"[/.~]", address))


def read_file(given: str) -> bytes:
    path = Path(os.path.expanduser(given))
    try:
        if not path.is_file() or path.stat().st_size > MAX_BYTES:
            raise UsageError(f"{given} is not a file, or is over 1 GiB", "Check the path.")
        return path.read_bytes()
    except OSError as error:
        raise UsageError(f"Cannot read {given}: {error.strerror}", "Check the path.") from error


def write_file(given: str, data: bytes) -> Path:
    """Writes an archive, and returns its absolute path. It replaces no file but another archive.

    The file holds the user's source, so only its owner can read it, even if the one that it replaces was public.
    """
    path = Path(os.path.abspath(os.path.expanduser(given)))
    draft = path.parent / f".{secrets.token_hex(4)}.draft"
    try:
        if os.path.lexists(path) and not _is_archive(path):
            raise ConflictError(f"{given} already exists, and is not a saved conversation", "Choose another path.")
        draft.touch(mode=0o600, exist_ok=False)
        draft.write_bytes(data)
        return draft.replace(path)
    except OSError as error:
        with suppress(OSError):
            draft.unlink()
        remedy = "Name a file in an existing folder that you can write to."
        raise UsageError(f"Cannot write {given}: {error.strerror}", remedy) from error


def cannot_open(reason: str) -> UsageError:
    return UsageError(f"That file cannot be opened: {reason}", "Make one with `resolve sessions save PATH`.")


def _is_archive(path: Path) -> bool:
    if not (path.is_file() and zipfile.is_zipfile(path)):
        return False
    with suppress(zipfile.BadZipFile), zipfile.ZipFile(path) as archive:
        return _MANIFEST in archive.namelist()
    return False


def _read_contents(archive: zipfile.ZipFile) -> SessionArchive:
    members = archive.infolist()
    if any(member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED) for member in members):
        raise cannot_open("it uses an unknown compression method")
    if sum(member.file_size for member in members) > MAX_BYTES:
        raise cannot_open("it unpacks to over 1 GiB")
    manifest = _parse_manifest(_read_member(archive, _MANIFEST))
    messages, events = [], []
    for number, message in enumerate(manifest.turns):
        run_id = f"file-{new_run_id()}"
        lines = _read_member(archive, f"events/{number}.jsonl").splitlines()
        numbered = enumerate(lines, 1)
        events.append([parse_event(line).model_copy(update={"run_id": run_id, "seq": seq}) for seq, line in numbered])
        result = message.as_stopped().result.model_copy(update={"run_id": run_id, "patch": None})
        messages.append(
            SessionMessage(
                run_id=run_id, result=result, events=len(lines), conflicts=message.conflicts, is_foreign=True
            )
        )
    packs = (_read_member(archive, "origin"), _read_member(archive, "head")) if "origin" in archive.namelist() else None
    return SessionArchive(name=manifest.name, messages=messages, events=events, packs=packs, workdir=manifest.workdir)


def _parse_manifest(text: bytes) -> _Manifest:
    version = _Versioned.model_validate_json(text).format
    if version != FORMAT:
        raise UsageError(
            f"That file has format {version}, but this version of resolve reads format {FORMAT}", "Upgrade resolve."
        )
    return _Manifest.model_validate_json(text)


def _read_member(archive: zipfile.ZipFile, name: str) -> bytes:
    with archive.open(name) as file:  # Asking for no more than its declared size bounds what is inflated.
        return file.read(archive.getinfo(name).file_size)
