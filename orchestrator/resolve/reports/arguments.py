"""A call's arguments, as far as they can be read."""

import json
from typing import Any

from pydantic_core import from_json

from resolve.core.messages import Call


def arguments_of(call: Call) -> dict[str, Any] | None:
    """None unless they are an object that strict JSON can hold."""
    try:
        arguments = from_json(call.arguments.strip() or "{}")
        json.dumps(arguments, allow_nan=False)
    except ValueError:
        return None
    return arguments if isinstance(arguments, dict) else None
