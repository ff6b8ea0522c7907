"""What the manual draws from the code is as the code has it. `tests/manual` runs its examples."""

import re
import tomllib
from pathlib import Path
from typing import get_args

import pytest

from resolve.config.load import UserConfig
from resolve.config.providers import PRESETS, ProviderTable
from resolve.core import events
from resolve.core.config_tables import Hook, Limits
from resolve.core.enums import Status
from resolve.core.mcp_settings import McpServer
from resolve.core.result import Result
from resolve.tui.commands.table import COMMANDS
from resolve.workflow.graph import drawing

DOCS = Path(__file__).parents[2] / "docs/reference"
ARCHITECTURE = DOCS.parent / "internals/architecture.md"


def rows(page):
    """Returns each name in a table's first column, with the cells that follow it."""
    lines = (line.strip("| ").split(" | ") for line in (DOCS / page).read_text().splitlines() if line.startswith("| `"))
    return {name: cells for first, *cells in lines for name in re.findall(r"`([\w-]+)`", first)}


def test_the_drawn_graph_is_the_real_one():
    assert drawing() in ARCHITECTURE.read_text(), f"Put this in the page:\n{drawing()}"


def test_the_layers_are_those_that_are_enforced():
    contracts = tomllib.loads((DOCS.parents[1] / "pyproject.toml").read_text())["tool"]["importlinter"]["contracts"]
    (layers,) = (contract["layers"] for contract in contracts if contract["type"] == "layers")
    enforced = {name: str(number) for number, layer in enumerate(reversed(layers), 1) for name in layer.split(" | ")}
    listed = re.findall(r"(?m)^\| (\d+) \| `(\w+)` \|", ARCHITECTURE.read_text())
    assert {name: number for number, name in listed} == enforced


@pytest.mark.parametrize(
    ("shape", "page"),
    [
        (UserConfig, "configuration.md"),
        (Limits, "configuration.md"),
        (Hook, "integrations.md"),
        (McpServer, "mcp.md"),
        (ProviderTable, "models.md"),
        (Result, "output.md"),
    ],
)
def test_every_key_is_described(shape, page):
    text = (DOCS / page).read_text()
    assert [key for key in shape.model_fields if not re.search(rf"`\[?{key}\b|^{key} = ", text, re.M)] == []


@pytest.mark.parametrize(
    ("settings", "page"),
    [
        (UserConfig(), "configuration.md"),
        (Limits(), "configuration.md"),
        (Hook(command="true"), "integrations.md"),
        (McpServer(command="true"), "mcp.md"),
    ],
)
def test_defaults_are_the_real_ones(settings, page):
    real, stated = settings.model_dump(mode="json"), {}
    for key, (cell, *_) in rows(page).items():
        if key in real and (value := re.fullmatch(r"`?(\d+|true|false|\[.*\])`?", cell)):
            stated[key] = tomllib.loads(f"value = {value[1]}")["value"]
    assert stated
    assert stated == {key: real[key] for key in stated}


def test_every_event_is_described():
    described = rows("output.md")
    assert {kind.model_fields["type"].default for kind in events.Event.__args__} - described.keys() == set()


def test_every_status_is_described():
    assert re.findall(r"`(\w+)`", rows("output.md")["status"][0]) == list(get_args(Status))


def test_each_preset_is_described_with_its_key_and_model():
    described = {name: " ".join(cells) for name, cells in rows("models.md").items()}
    facts = [(name, fact) for name, preset in PRESETS.items() for fact in (preset.key_env, preset.default_model)]
    assert [(name, fact) for name, fact in facts if fact not in described[name]] == []


def test_every_command_of_the_workbench_is_described():
    assert [name for name in COMMANDS if f"`/{name}" not in (DOCS / "workbench.md").read_text()] == []
