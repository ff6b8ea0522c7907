"""What a change takes away from the public API."""

from collections.abc import Mapping

from resolve.changes.languages.language import Language, Surface
from resolve.core.text import join_names


def breaches(language: Language, before: Surface, after: Mapping[str, str | None]) -> list[str] | None:
    """Compares a file's public names with `after`, the texts of the changed files that now make up its unit.

    Returns None if one of those cannot be read.
    """
    surfaces = [None if text is None else language.surface(path, text) for path, text in after.items()]
    if None in surfaces:
        return None
    found = []
    now = {name: signature for surface in surfaces for name, signature in (surface or {}).items()}
    missing = {name for name in before if name not in now}
    missing -= {name for text in after.values() for name in language.still_offered(text or "", missing)}
    if gone := [name for name in sorted(missing) if name.rpartition(".")[0] not in missing]:
        found.append(f"removes public {join_names(gone, 3)}")
    if changed := [
        name for name, old in before.items() if old and (new := now.get(name)) and not new.serves_callers_of(old)
    ]:
        found.append(f"changes the signature of {join_names(changed, 3)}")
    return found
