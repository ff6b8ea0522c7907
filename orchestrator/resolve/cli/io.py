"""Prints escaped text, so that nothing that a model or a file says can control a terminal or a CI system."""

import json
import os
import sys
from typing import Any

from resolve.core.escaping import for_log, json_for_log


def say(text: str) -> None:
    """Prints progress or an error on stderr."""
    print(for_log(text), file=sys.stderr, flush=True)


def show(text: str) -> None:
    """Prints data for a person on stdout. Characters that its encoding lacks are escaped."""
    encoding = sys.stdout.encoding
    print(for_log(text).encode(encoding, "backslashreplace").decode(encoding))


def print_json(value: Any) -> None:
    print(json_for_log(json.dumps(value, indent=2)))


def warn(text: str) -> None:
    """Prints a warning or an error on stderr, after the program's name."""
    say(f"resolve: {text}")


def discard_stdout() -> None:
    """Sends all further output to /dev/null, so that a closed pipe or a full disk raises no second error."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
