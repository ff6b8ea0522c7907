"""Tells the user when the files that a delivery leaves are not those that the checks ran on."""

import shlex
from collections.abc import Sequence

MOVED_ON = "Your files have changes that the checks did not see, so the merged tree is not the one that was proven."
PARTLY_APPLIED = "Only a part of the patch is on your files, so they are not the tree that was proven."


def how_to_verify(checks: Sequence[str] = (), exclude: Sequence[str] = ()) -> str:
    command = ["resolve", "verify"]
    for flag, values in (("--check", checks), ("--exclude", exclude)):
        command += [word for value in values for word in (flag, value)]
    return f"To check them as they are now, run `{shlex.join(command)}`."
