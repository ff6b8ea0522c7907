"""Names the files that stayed out of the base or of a patch as credentials."""

from collections.abc import Iterable

from resolve.core.changes import LeftOut
from resolve.core.credentials import is_credential

REMEDY = "Use `git add` on each that belongs to the change, and ignore or --exclude the others."


def credential_paths(left_out: Iterable[LeftOut]) -> list[str]:
    return [file.path for file in left_out if file.why == "credential"]


def withheld_for_content(left_out: Iterable[LeftOut]) -> list[str]:
    """Returns the files that stayed out for what they hold, and not for their names. They may be code or settings."""
    return [path for path in credential_paths(left_out) if not (path.endswith("/") or is_credential(path))]
