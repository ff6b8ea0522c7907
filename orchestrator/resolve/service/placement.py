"""What a run has put on a folder. It is kept among the results, so it can come off whatever becomes of the patch."""

import json
import os
import posixpath
from collections.abc import Collection, Sequence
from pathlib import Path

from resolve.core.errors import DeliveryError, StorageError, UsageError
from resolve.core.patches import Piece, pieces_of
from resolve.core.ports import UsersTree
from resolve.core.text import listed, readable, well_formed
from resolve.service.home import Home

_FILE = "applied.json"


class Placement:
    """What one run has put on one folder. Only for the run's owner."""

    def __init__(self, home: Home, run_id: str, tree: UsersTree, prefix: str) -> None:
        self._tree, self._prefix, self._file = tree, prefix, home.results(run_id) / _FILE
        self._home, self._run_id = home, run_id
        self._key, self.name = os.path.realpath(tree.folder), well_formed(str(tree.folder))
        self._folders = _stored(self._file)

    @property
    def pieces(self) -> list[Piece]:
        return self._folders.get(self._key, [])

    def holds(self, patch: bytes) -> bool:
        return is_applied(self._home, self._run_id, patch)

    def put_on(self, patch: bytes, files: Collection[str] = ()) -> tuple[list[Piece], list[Piece]]:
        """Gives the pieces that changed a file, and those that were on. An earlier patch of those files comes off."""
        current = dict.fromkeys(pieces_of(patch))
        chosen = self._chosen([*current, *(each for each in self.pieces if each not in current)], files)
        wanted, paths = [each for each in chosen if each in current], {path for each in chosen for path in each.paths}
        stale = [each for each in self.pieces if each not in current and not paths.isdisjoint(each.paths)]
        off = self._present(stale)
        cleared = {path for each in off for path in each.paths}
        there = set(self._present([each for each in wanted if cleared.isdisjoint(each.paths)]))
        on = [each for each in wanted if each not in there]
        self._change(off, on, forgotten=stale)
        return off + on, [each for each in wanted if each in there]

    def take_off(self, files: Collection[str] = ()) -> tuple[list[Piece], list[Piece]]:
        """Gives the pieces that came off, and those that were off."""
        chosen = self._chosen(self.pieces, files)
        self._change(off := self._present(chosen), [], forgotten=chosen)
        return off, list(set(chosen) - set(off))

    def names(self, pieces: Sequence[Piece]) -> tuple[str, ...]:
        return tuple(sorted({each.paths[-1].removeprefix(self._prefix) for each in pieces}))

    def _chosen(self, pieces: list[Piece], files: Collection[str]) -> list[Piece]:
        chosen = set() if files else set(pieces)
        for name in files:
            plain = posixpath.normpath(readable(os.fsencode(name.removeprefix(f"{self._key}/"))))
            start = self._prefix + ("" if name and plain == "." else f"{plain}/" if name else "/")
            if not (found := [each for each in pieces if any(f"{path}/".startswith(start) for path in each.paths)]):
                raise UsageError(f"{plain[:200]!r} is none of these files: {listed([*self.names(pieces)])}")
            chosen.update(found)
        return [each for each in pieces if each in chosen]

    def _present(self, pieces: list[Piece]) -> list[Piece]:
        """Those that are on the files. Of one that fits both ways, only our own record can tell."""
        ours = set(self.pieces)
        found = dict(zip(pieces, self._tree.presence(pieces, self._prefix, ours), strict=True))
        if unclear := [each for each in pieces if found[each] == "unclear"]:
            raise DeliveryError(
                f"The patch conflicts with later changes, so no file was changed: {listed([*self.names(unclear)], 50)}",
                "Name the other files, or merge by hand from `resolve runs diff`.",
            )
        return [each for each in pieces if found[each] == "on"]

    def _change(self, off: list[Piece], on: list[Piece], forgotten: list[Piece]) -> None:
        """Noted first, so that a kill leaves nothing on the files that `undo` does not know."""
        before, gone = self.pieces, set(forgotten)
        self._keep([*before, *on])
        try:
            self._tree.apply(_joined(on), self._prefix, taking_off=_joined(off))
        except DeliveryError:
            self._keep(before)
            raise
        self._keep([*(each for each in before if each not in gone), *on])

    def _keep(self, pieces: list[Piece]) -> None:
        self._folders[self._key] = list(dict.fromkeys(pieces))
        stored = {key: [each.patch.decode("latin-1") for each in held] for key, held in self._folders.items() if held}
        self._file.parent.mkdir(exist_ok=True)  # a remote run is stored here only after it is applied
        (draft := self._file.with_suffix(".draft")).write_text(json.dumps(stored))
        draft.replace(self._file)


def is_applied(home: Home, run_id: str, patch: bytes) -> bool:
    """Whether all of it was put on some folder."""
    folders = _stored(home.results(run_id) / _FILE)
    whole = set(pieces_of(patch)) if folders else set()
    return bool(whole) and any(whole <= set(pieces) for pieces in folders.values())


def _stored(file: Path) -> dict[str, list[Piece]]:
    try:
        stored = json.loads(file.read_text()) if file.exists() else {}
        return {key: [Piece(each.encode("latin-1")) for each in held] for key, held in stored.items()}
    except (ValueError, AttributeError, TypeError) as error:
        raise StorageError(f"{file} is damaged", "Remove it; what it held cannot be undone.") from error


def _joined(pieces: list[Piece]) -> bytes:
    return b"".join(each.patch for each in pieces)
