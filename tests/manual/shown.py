"""Compares the output that a page shows with what its commands printed.

A line of `...` stands for lines that the page leaves out. Ids, dates and durations may differ. With
`RESOLVE_TEST_RECORD=1`, output that no longer matches is replaced in the page by all that was printed.
"""

import os
import re

_VARYING = re.compile(
    r"\b[0-9a-f]{12}\b"  # a run's id
    r"|\d{4}-\d\d-\d\d[ T]\d\d:\d\d(?::\d\d)?"
    r"|(?:\b\d+ min )?\b\d+(?:\.\d+)? s\b"
)


def matches(shown, printed):
    shown, printed = (re.sub(r"(?m) +$", "", _VARYING.sub("?", text)) for text in (shown, printed))
    parts = map(re.escape, re.split(r"(?m)^\.\.\.\n", shown))
    return bool(re.search("(?m)^" + r"(?:.*\n)*?".join(parts), printed))


def compare(page, steps, outcomes):
    """Takes the output and the exit code of each command of a `console` block that was run, in order."""
    expected = [
        (command, output, block.exit_code if command == block.parts[-1] else 0)
        for block, parts in steps
        if block.language == "console"
        for command, output in zip(block.parts, block.outputs, strict=True)
        if command in parts
    ]
    faults = []
    for (command, output, code), (printed, real_code) in zip(expected, outcomes, strict=True):
        if int(real_code) != code:
            faults.append(f"FAILED ({real_code}): {command}\n{printed}")
        if matches(output, printed):
            continue
        if os.environ.get("RESOLVE_TEST_RECORD"):
            text = page.path.read_text()
            page.path.write_text(text.replace(f"$ {command}\n{output}", f"$ {command}\n{printed}", 1))
        else:
            faults.append(f"The page shows other output than this:\n$ {command}\n{printed}")
    assert not faults, "\n".join(faults)
