"""`docker compose down` forgets anonymous volumes, so that a later `down --volumes` would leave the source in them."""

import re
from pathlib import Path

import yaml

TOP = Path(__file__).parents[2]


def test_every_volume_of_the_stack_has_a_name():
    stack = yaml.safe_load((TOP / "compose.yaml").read_text())
    mounts = [mount for service in stack["services"].values() for mount in service["volumes"]]
    volumes = [mount for mount in mounts if isinstance(mount, str) or mount["type"] != "bind"]
    defaults = [re.sub(r"\$\{\w+:-([^}]*)\}", r"\1", volume) for volume in volumes]
    assert {volume.partition(":")[0] for volume in defaults} == set(stack["volumes"])


def test_no_image_of_the_stack_declares_a_volume():
    dockerfiles = {path.name: path.read_text() for path in (TOP / "orchestrator/deploy").glob("*.Dockerfile")}
    assert dockerfiles
    assert [name for name, text in dockerfiles.items() if "\nVOLUME" in text] == []
