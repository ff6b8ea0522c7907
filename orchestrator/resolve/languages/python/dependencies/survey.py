"""Runs in a sandbox, with the project's Python. Prints what is installed, and which of the given modules exist."""

import json
import sys
from importlib import metadata, util


def describe(package: metadata.Distribution) -> "dict[str, object]":
    return {
        "name": package.metadata["Name"] or "",
        "modules": sorted({file.parts[0].partition(".")[0] for file in package.files or ()}),
        "requires": package.requires or [],
        "is_plugin": any(entry.group == "pytest11" for entry in package.entry_points),
    }


if __name__ == "__main__":
    found = [name for name in sys.argv[1:] if util.find_spec(name)]
    sys.stdout.write("\n" + json.dumps({"packages": [*map(describe, metadata.distributions())], "found": found}))
