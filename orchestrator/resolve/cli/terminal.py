"""Writes text so that it stays text: nothing that a model or a file says can drive the terminal."""

import json
import sys
from typing import Any

from resolve.core.text import harmless


def say(text: str) -> None:
    """Progress and errors, on stderr."""
    print(harmless(text), file=sys.stderr, flush=True)


def show(text: str) -> None:
    """Data for a person, on stdout."""
    encoding = sys.stdout.encoding
    print(harmless(text).encode(encoding, "backslashreplace").decode(encoding))


def print_json(value: Any) -> None:
    print(json.dumps(value, indent=2))
