"""Tells the user when the files that a delivery leaves are not those that the checks ran on."""

import shlex
from collections.abc import Sequence

MOVED_ON = "Your files have changes that the checks did not see, so the merged tree is not the one that was proven."
PARTLY_APPLIED = "Only a part of the patch is on your files, so they are not the tree that was proven."


def how_to_verify(checks: Sequence[str] = ()) -> str:
    command = ["resolve", "verify", *(word for check in checks for word in ("--check", check))]
    return f"To check them as they are now, run `{shlex.join(command)}`."
