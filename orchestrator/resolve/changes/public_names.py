"""Finds what a change takes away from the public API."""

from collections.abc import Mapping

from resolve.core.text import join_names
from resolve.languages.syntax import PublicNames, Syntax


def breaking_changes(syntax: Syntax, before: PublicNames, texts: Mapping[str, str | None]) -> list[str] | None:
    """Compares a file's public names with the `texts` of the changed files that now make up its module.

    Returns a phrase for each kind of break, or None if one of those files cannot be read.
    """
    after: PublicNames = {}
    for path, text in texts.items():
        names = None if text is None else syntax.public_names(path, text)
        if names is None:
            return None
        after |= names
    missing = before.keys() - after.keys()
    for text in texts.values():
        missing -= syntax.still_offered(text or "", missing)
    # The members of a removed class go without saying.
    removed = [name for name in sorted(missing) if name.rpartition(".")[0] not in missing]
    changed = []
    for name, old in before.items():
        new = after.get(name)
        if old and new and not new.accepts_calls_of(old):
            changed.append(name)
    breaks = []
    if removed:
        breaks.append(f"removes public {join_names(removed, 3)}")
    if changed:
        breaks.append(f"changes the signature of {join_names(changed, 3)}")
    return breaks
