"""Writes a patch or an export to a terminal, a pipe or a file."""

import sys
from argparse import Namespace
from pathlib import Path

from resolve.cli.io import print_json, say
from resolve.core.errors import UsageError
from resolve.core.text import decode_escaped


def print_patch(patch: bytes, about: dict[str, str], if_empty: str, arguments: Namespace) -> int:
    """Prints a patch: in colour on a terminal, byte for byte to a pipe, or as JSON beside the fields of `about`."""
    if arguments.json:
        print_json(about | {"diff": decode_escaped(patch)})
    elif not patch:
        say(if_empty)
    elif sys.stdout.isatty():
        from resolve.cli.views.summary import show_diff

        show_diff(decode_escaped(patch))
    else:
        sys.stdout.buffer.write(patch)
    return 0


def write_export(text: str, output: str, what: str) -> None:
    """Writes `text` to the file that `--output` names, and says that `what` was written."""
    try:
        Path(output).expanduser().write_bytes(text.encode())
    except OSError as error:
        remedy = "Choose a file in an existing folder that you can write to, on a disk with free space."
        raise UsageError(f"--output cannot write {output}: {error.strerror}", remedy) from error
    say(f"Wrote {what} to {output}.")
