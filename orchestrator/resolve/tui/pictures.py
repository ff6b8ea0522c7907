"""Finds the pictures that a person pastes or drops, and keeps them until their message is sent."""

import os
import re
import shlex
import subprocess
from contextlib import suppress
from pathlib import Path
from urllib.parse import unquote

from resolve.config.files import read_pictures
from resolve.core.errors import UsageError
from resolve.core.messages import Picture
from resolve.core.pictures import MAX_PICTURES, attached_pictures, fit_together

_SUFFIXES = (".png", ".jpg", ".jpeg", ".gif", ".webp")
_MARKER = re.compile(r"\[picture \d+\]")
_MAX_PATHS_CHARACTERS = 10_000
_CLIPBOARD_TIMEOUT_SECONDS = 5
_CLIPBOARD_COMMANDS = (
    ("wl-paste", "--type", "image/png"),
    ("xclip", "-selection", "clipboard", "-target", "image/png", "-out"),
    ("osascript", "-e", "the clipboard as «class PNGf»"),
)
_APPLESCRIPT_DATA = re.compile("«data PNGf((?:[0-9A-F]{2})+)»".encode())


class Attachments:
    """The pictures that have been pasted. Each goes with any message that holds its marker, such as `[picture 1]`."""

    def __init__(self) -> None:
        self._pictures: dict[str, Picture] = {}

    def add(self, pictures: tuple[Picture, ...]) -> str:
        """Keeps the pictures, and returns the text that stands for them in the input."""
        added = {f"[picture {number}]": each for number, each in enumerate(pictures, len(self._pictures) + 1)}
        self._pictures |= added
        return "".join(f"{marker} " for marker in added)

    def named_in(self, text: str) -> tuple[Picture, ...]:
        markers = dict.fromkeys(_MARKER.findall(text))
        pictures = tuple(self._pictures[marker] for marker in markers if marker in self._pictures)
        if not fit_together(pictures):
            raise UsageError("The message has too many pictures, or too large ones", "Delete one from the input.")
        return pictures


def dropped_pictures(pasted: str) -> tuple[Picture, ...]:
    """Reads the pictures if the pasted text is nothing but their full paths, which is how a terminal reports a drop."""
    if len(pasted) > _MAX_PATHS_CHARACTERS:
        return ()
    readings = [[pasted.strip()]]
    with suppress(ValueError):
        readings.append(shlex.split(pasted))
    for words in readings:
        paths = [unquote(word.removeprefix("file://")) if word.startswith("file://") else word for word in words]
        paths = [os.path.expanduser(path) for path in paths]
        if paths and all(
            os.path.isabs(each) and each.lower().endswith(_SUFFIXES) and os.path.isfile(each) for each in paths
        ):
            return read_pictures(map(Path, paths[: MAX_PICTURES + 1]))
    return ()


def clipboard_picture() -> tuple[Picture, ...]:
    """Reads the picture in the desktop's clipboard, which a terminal cannot paste."""
    for command in _CLIPBOARD_COMMANDS:
        with suppress(OSError, subprocess.SubprocessError):
            data = subprocess.check_output(
                command, stdin=subprocess.DEVNULL, stderr=subprocess.DEVNULL, timeout=_CLIPBOARD_TIMEOUT_SECONDS
            )
            spelled = _APPLESCRIPT_DATA.match(data)
            return attached_pictures([("clipboard.png", bytes.fromhex(spelled[1].decode()) if spelled else data)])
    raise UsageError(
        "No picture could be read from the clipboard",
        "On Linux that needs wl-paste or xclip. You can also drop the file here, or paste its full path.",
    )
