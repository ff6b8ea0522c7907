"""Runs a detector's code, always in a sandbox."""

import json
import shlex
from collections.abc import Sequence

from pydantic import TypeAdapter, ValidationError

from resolve.core.ports import Shell

_TIMEOUT_SECONDS = 5
_MAX_CHARACTERS = 2000
_HARNESS = """
import contextlib, json, os, sys
job, names = json.load(sys.stdin), {"__name__": "detector"}
with open(os.devnull, "w") as null, contextlib.redirect_stdout(null), contextlib.redirect_stderr(null):
    exec(job["code"], names)
    results = [names["detect"](text) for text in job["texts"]]
print(json.dumps(results))
"""


class Broken(Exception):
    """A detector failed to run. The message is a clause that follows the detector's name."""


async def detect(shell: Shell, code: str, texts: Sequence[str]) -> dict[str, str | None]:
    """Returns the detector's answer to each text, or None where it declines. Raises `Broken` if it misbehaves."""
    job = json.dumps({"code": code, "texts": texts}).encode()
    output = await shell.run(f"python3 -I -S -c {shlex.quote(_HARNESS)}", _TIMEOUT_SECONDS, stdin=job, keep=1 << 18)
    if output.exit_code is None:
        raise Broken(f"it took over {_TIMEOUT_SECONDS} s")
    if output.exit_code:
        last = output.text().strip().rpartition("\n")[2][:200]
        raise Broken(f"it failed with {last or f'exit code {output.exit_code}'}")
    try:
        results = TypeAdapter(list[str | None]).validate_json(output.data)
    except ValidationError as error:
        raise Broken("it returned neither a text nor None") from error
    if len(results) != len(texts) or any(len(result or "") > _MAX_CHARACTERS for result in results):
        raise Broken("it returned too much")
    return {text: (result or "").strip() or None for text, result in zip(texts, results, strict=True)}
