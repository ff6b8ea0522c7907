"""Reads a server's refusal: what it says, and whether a retry can help."""

import json
import math
import re
import time
from collections.abc import Mapping
from contextlib import suppress
from email.utils import parsedate_to_datetime

from resolve.core.text import decode_escaped

_PERMANENT = re.compile(rb"insufficient_quota|billing_|credit_balance|spend_limit|usage_limit_exceeded")
_TRANSIENT = re.compile(
    rb"(?i)overloaded|rate.?limit|slow_down|(server|api)_error|timeout|temporar|\"code\": ?(429|5\d\d)"
)
_OVERFLOW = re.compile(
    rb"(?i)context_length_exceeded|exceed_context_size|maximum context length|prompt is too long|exceed context limit"
    rb"|exceeds the context window|exceeds the maximum number of tokens"
)
_WINDOW = re.compile(
    rb'(?i)(?:"n_ctx": ?|maximum context length (?:is |of |\()|configured limit of |number of tokens allowed \(?'
    rb"|too long: \d+ tokens (?:>|\\u003e) |context limit: \d+ \+ \d+ (?:>|\\u003e) )([1-9]\d{2,8})\b"
)


def is_overflow(status: int, body: bytes) -> bool:
    """Tells whether the request was too long for the model's context window."""
    return status == 413 or (status != 429 and bool(_OVERFLOW.search(body)))


def stated_window(body: bytes) -> int | None:
    """Returns the size of the context window, if the refusal names it."""
    found = _WINDOW.search(body)
    return int(found[1]) if found else None


def is_transient(status: int, headers: Mapping[str, str], body: bytes) -> bool:
    """Tells whether a failure is transient, so that a retry can help. A `status` of 200 means an error in a stream."""
    advice = headers.get("x-should-retry")
    if advice:
        return advice == "true"
    if _PERMANENT.search(body):
        return False
    if status == 402:
        return "retry-after" in headers
    return status in (408, 409, 429) or status >= 500 or (status == 200 and bool(_TRANSIENT.search(body)))


def requested_pause(headers: Mapping[str, str]) -> float:
    """Returns the seconds that the server asks us to wait, or 0 if it names none that can be read."""
    for name, unit in (("retry-after-ms", 0.001), ("retry-after", 1)):
        with suppress(ValueError):
            seconds = float(headers.get(name, "")) * unit
            if math.isfinite(seconds):
                return max(seconds, 0)
    with suppress(ValueError, OverflowError):
        return max(parsedate_to_datetime(headers.get("retry-after", "")).timestamp() - time.time(), 0)
    return 0


def message_of(body: bytes) -> str:
    """Returns the message of an error body, in any of the shapes that servers use."""
    try:
        return _message_in(json.loads(body))[:400]
    except (ValueError, RecursionError):
        return decode_escaped(body[:200]) or "no reason given"


def _message_in(value: object) -> str:
    for _ in range(4):
        if isinstance(value, list) and value:
            value = value[0]
        elif isinstance(value, dict):
            value = value.get("error") or value.get("message") or value.get("detail") or json.dumps(value)
    return str(value)
