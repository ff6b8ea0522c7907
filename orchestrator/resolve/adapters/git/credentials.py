"""Keeps untracked files out of a listing if their content is a credential."""

from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from resolve.adapters.git.objects import LINK
from resolve.adapters.git.reading import open_beneath
from resolve.adapters.git.walk import Listing
from resolve.core.text import decode_escaped
from resolve.secret_scan import MAX_SCANNED_BYTES, holds_credential


def leave_out_credentials(listing: Listing, root: Path, untracked: Iterable[bytes]) -> None:
    for path in untracked:
        if listing.files.get(path) and _holds_credential(root, path):
            listing.forget(path)
            listing.left_out[path] = "credential"


def _holds_credential(root: Path, path: bytes) -> bool:
    with suppress(OSError):  # A file that cannot be read is listed as such when it is copied.
        mode, size, content = open_beneath(root, path)
        with content:
            return mode != LINK and holds_credential(decode_escaped(path), content.read(min(size, MAX_SCANNED_BYTES)))
    return False
