"""Reads and adds to the user's `MEMORY.md`, which every run sees."""

import os
import re
from pathlib import Path

from resolve.config.files import read_text
from resolve.config.paths import config_folder
from resolve.core.encoding import Decoded, decode
from resolve.core.errors import UsageError
from resolve.core.text import fix_surrogates


def memory_file() -> Path:
    return config_folder() / "MEMORY.md"


def read_memory() -> str:
    """Returns the file's text, which is empty if there is no such file."""
    path = memory_file()
    if not os.path.lexists(path):
        return ""
    if not os.path.isfile(path):
        raise UsageError(f"{path} is not a file", "Remove it.")
    return read_text(path).replace("\0", "")


def add_to_memory(fact: str) -> None:
    """Appends a fact as one line, unless it is there already. The file's encoding and line ends are kept."""
    fact = " ".join(fix_surrogates(fact).replace("\0", " ").split())
    if not fact:
        raise UsageError("There is nothing to remember", "Give a fact.")
    line = f"- {fact}"
    if line in read_memory().split("\n"):
        return
    path = memory_file()
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with open(path, "ab+", opener=lambda name, flags: os.open(name, flags, 0o600)) as file:
            os.fchmod(file.fileno(), 0o600)
            file.seek(0)
            file.write(_bytes_to_append(decode(file.read()) or Decoded(""), line))
    except UnicodeEncodeError as error:
        raise UsageError(f"The encoding of {path} lacks {error.object[error.start]!r}", "Save it as UTF-8.") from error
    except OSError as error:
        raise UsageError(f"Cannot write {path}: {error.strerror}", "Check its permissions and the disk.") from error


def _bytes_to_append(old: Decoded, line: str) -> bytes:
    first_line_end = re.search("\r\n|\r|\n", old.text)
    line_end = first_line_end[0] if first_line_end else "\n"
    if old.text and not old.text.endswith(("\n", "\r")):
        line = line_end + line
    return (line + line_end).encode(old.codec)
