"""The user's `MEMORY.md`, which every run sees."""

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


def recall() -> str:
    """Empty if there is no such file."""
    if not os.path.lexists(path := memory_file()):
        return ""
    if not os.path.isfile(path):
        raise UsageError(f"{path} is not a file", "Remove it.")
    return read_text(path).replace("\0", "")


def remember(fact: str) -> None:
    """Appends one line, unless it is there, in the file's own encoding and with its line ends."""
    if not (fact := " ".join(fix_surrogates(fact).replace("\0", " ").split())):
        raise UsageError("There is nothing to remember", "Give a fact.")
    if (line := f"- {fact}") in recall().split("\n"):
        return
    path = memory_file()
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with open(path, "ab+", opener=lambda name, flags: os.open(name, flags, 0o600)) as file:
            os.fchmod(file.fileno(), 0o600)
            file.seek(0)
            file.write(_addition(decode(file.read()) or Decoded(""), line))
    except UnicodeEncodeError as error:
        raise UsageError(f"The encoding of {path} lacks {error.object[error.start]!r}", "Save it as UTF-8.") from error
    except OSError as error:
        raise UsageError(f"Cannot write {path}: {error.strerror}", "Check its permissions and the disk.") from error


def _addition(old: Decoded, line: str) -> bytes:
    end = found[0] if (found := re.search("\r\n|\r|\n", old.text)) else "\n"
    is_open = bool(old.text) and not old.text.endswith(("\n", "\r"))
    return f"{end * is_open}{line}{end}".encode(old.codec)
