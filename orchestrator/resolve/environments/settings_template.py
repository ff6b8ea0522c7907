"""Writes the text of the `resolve.toml` that `resolve init` creates."""

import json
from collections.abc import Sequence

from resolve.environments.spec import EnvironmentSpec


def settings_file(spec: EnvironmentSpec, suites: Sequence[str]) -> str:
    """Returns the file. Each setting is commented out and shows what applies without it, so detection stays on."""
    if spec.dockerfile:
        image = _setting("dockerfile", spec.dockerfile.path)
    else:
        image = _setting("image", spec.image or spec.recipe or "python")
    installs = [f"#   {json.dumps(command)[1:-1]}" for command in spec.commands]
    sections = [
        ["# Settings of resolve for this repository. Each line shows what applies now; remove its # to change it."],
        [
            "# The test suite, which must get no worse. Until `resolve trust`, the detected one runs too."
            if suites
            else "# No test suite was found. Name it here.",
            _setting("guards", list(suites)),
        ],
        ["# Commands that must pass, such as a linter or a type checker.", _setting("checks", [])],
        [
            "# Installs dependencies once, with the network: a command, `none`, or `auto`, which here "
            + ("runs" if installs else "finds nothing to do."),
            *installs,
            _setting("setup", "auto"),
        ],
        ["# Where tools and checks run. If you set this, set `setup` too: it then defaults to `none`.", image],
        ["# Files that never enter the sandbox, beside those that git ignores.", _setting("exclude", [])],
        ["# Add a planner and an evaluator to the solver.", _setting("multi_agent", False)],
    ]
    return "\n\n".join("\n".join(lines) for lines in sections) + "\n"


def _setting(key: str, value: object) -> str:
    return f"# {key} = {json.dumps(value, ensure_ascii=False)}"
