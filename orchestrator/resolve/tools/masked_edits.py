"""Lets a model edit a file whose secrets it has seen only as masks."""

import re

from resolve.core.masking import MASK_LABEL, Masker, unmasked
from resolve.core.tool import ToolError

_MASK_OR_ITS_START = re.compile(rf"{MASK_LABEL}[\w./:#-]*\]?")


def with_real_values(masker: Masker, file_text: str, written: str) -> str:
    """Replaces each mask in what a model wrote with the value that it hides in this file.

    Any other mask is refused. A mask therefore never ends up in a file, and never carries a secret to another file.
    """
    if MASK_LABEL not in written:
        return written
    hidden = masker.hidden_in(file_text)
    restored = unmasked(written, hidden)
    for mask in _MASK_OR_ITS_START.findall(restored):
        if mask not in file_text:
            raise ToolError(
                f"[{mask} stands for a secret that this file does not hold, so nothing was written. "
                "Keep a mask whole and in the file where you read it. Elsewhere, have the code read the value."
            )
    masker.follow_edit(written, hidden)
    return restored
