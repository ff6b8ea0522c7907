"""Finds the imports that a patch points at other code, after which old tests check something else."""

from collections.abc import Iterable, Iterator
from functools import cached_property

from resolve.core.files import Files
from resolve.languages.registry import part_reader_of
from resolve.languages.written_tests import Import

_Origin = tuple[str, ...]


class ImportEdits:
    """Compares the imports of the two versions of a test file. `changed` are all the paths of the patch."""

    def __init__(self, base: Files, head: Files, changed: Iterable[str]) -> None:
        self._base, self._head, self._changed = base, head, changed

    def pointed_elsewhere(self, old: Iterable[Import], new: Iterable[Import]) -> Iterator[Import]:
        """Yields each new import that takes the place of an old one, and that may give its name another meaning."""
        old, new = list(old), list(new)
        before, after = ({(each.name, each.origin) for each in imports} for imports in (old, new))
        dropped = dict(sorted(before - after))
        for each in new:
            is_replacement = each.name in dropped and (each.name, each.origin) not in before
            if is_replacement and not self._is_the_same(dropped[each.name], each.origin):
                yield each

    def _is_the_same(self, old: _Origin, new: _Origin) -> bool:
        """Tells whether the import follows a move, uses a package's own export, or swaps one library for another."""
        is_exported_above = old[-1:] == new[-1:] and 1 < len(new) < len(old) and old[: len(new) - 1] == new[:-1]
        is_from_outside = self._own_names.isdisjoint({*old, *new})
        return is_exported_above or is_from_outside or not self._gone.isdisjoint(old)

    @cached_property
    def _own_names(self) -> set[str]:
        """The names of the repository's folders and files of code."""
        return set(map(_name_of, _places_of_code(self._head)))

    @cached_property
    def _gone(self) -> set[str]:
        """The names of the modules, folders and definitions that are no longer where they were."""
        gone = set(map(_name_of, _places_of_code(self._base) - _places_of_code(self._head)))
        for path in self._changed:
            gone |= _defined_in(self._base, path) - _defined_in(self._head, path)
        return gone


def _places_of_code(files: Files) -> set[str]:
    """Returns the files of code, and the folders above them."""
    paths = (path.split("/") for path in files.paths if part_reader_of(path))
    return {"/".join(words[:count]) for words in paths for count in range(1, len(words) + 1)}


def _name_of(place: str) -> str:
    return place.rpartition("/")[2].partition(".")[0]


def _defined_in(files: Files, path: str) -> set[str]:
    reader = part_reader_of(path)
    parts = reader.read(path, files.text(path)) if reader else None
    return {part.name for part in parts or () if not part.scope}
