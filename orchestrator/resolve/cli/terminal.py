"""Writes text so that it stays text: nothing that a model or a file says can drive the terminal."""

import json
import re
import sys
from typing import Any

_CONTROLS = re.compile("[\0-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


def harmless(text: str) -> str:
    return _CONTROLS.sub(lambda found: found[0].encode("unicode_escape").decode(), text.replace("\r\n", "\n"))


def one_line(text: str, width: int = 100) -> str:
    line = harmless(" ".join(text[: width * 4].split()))
    return line if len(line) <= width else line[: width - 3] + "..."


def say(text: str) -> None:
    """Progress and errors, on stderr."""
    print(harmless(text), file=sys.stderr, flush=True)


def show(text: str) -> None:
    """Data for a person, on stdout."""
    encoding = sys.stdout.encoding
    print(harmless(text).encode(encoding, "backslashreplace").decode(encoding))


def print_json(value: Any) -> None:
    print(json.dumps(value, indent=2))
