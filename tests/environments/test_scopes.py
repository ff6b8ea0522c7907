"""Which project's programs and variables a command sees, in a real set-up and a real sandbox."""

import asyncio
import os

import pytest

from resolve.adapters.bwrap.setup import BwrapSetupSandboxes
from resolve.core.setup_request import SetupRequest
from resolve.environments.component import Component
from resolve.environments.installing import Installation
from resolve.environments.scopes import scope_of
from resolve.languages.project import Step
from tests.languages.trees import files_of
from tests.support.files import write
from tests.support.sandbox import Box, bwrap_sandboxes

pytestmark = pytest.mark.needs("bubblewrap")

ODD = "it's a $(dir)"
FILES = {f"{folder}/file": "" for folder in ("a", "a/deep", "a/member", ODD, "plain", "docs")}


def project(root, *programs, kind="one", **fields):
    """Each of its programs prints the project's first letter, and then the variable NAME."""
    text = f"#!/bin/sh\necho {root[:1]} ${{NAME-unset}}"
    steps = [
        Step("install", f"cd $RESOLVE_PROJECT_DIR; mkdir -p bin; echo '{text}' >bin/{name}; chmod +x bin/*", root)
        for name in programs
    ]
    return Component(kind, root, installs=tuple(steps), is_project=True, **fields)


@pytest.fixture(scope="module")
def box(tmp_path_factory):
    components = [
        project("a", "tool", "uname", variables={"NAME": "first", "ONLY_A": "1", "PATH": "/nowhere", "a b": ""}),
        project("a/member", workspace="a", variables={"NAME": "member"}),
        project(ODD, "tool", "rare", variables={"NAME": ODD}),
        project("plain"),
        project("a", "other", kind="two"),
    ]
    with box_with(components, tmp_path_factory.mktemp("scopes")) as box:
        yield box


def box_with(components, folder):
    sandboxes = bwrap_sandboxes()
    sandboxes.kept = folder / "kept"

    async def set_up():
        write(folder / "setup", FILES)
        for path in (folder / "setup").rglob("*"):
            os.chown(path, *sandboxes.owner)
        async with BwrapSetupSandboxes(sandboxes).open(
            SetupRequest("host", folder / "setup", "test"), print
        ) as sandbox:
            installation = Installation(sandbox, files_of(FILES), 60)
            for component in components:
                await installation.install(component, components)
            return await sandbox.keep("key", (await installation.finish(components))[0])

    image = asyncio.run(set_up()).image
    write(folder / "work", FILES)
    return Box(sandboxes, image, folder / "work")


@pytest.mark.parametrize(
    ("command", "expected"),
    [
        ("tool", "a first"),
        ("cd docs && tool", "a first"),
        ("cd a/deep && tool", "a first"),
        ("cd a/member && tool", "a member"),
        ("cd it* && tool", f"i {ODD}"),
        ("cd it* && echo ${ONLY_A-unset} $NAME", f"unset {ODD}"),
        ("cd it* && NAME=mine tool", "i mine"),
        ("cd it* && cd /tmp && tool", f"i {ODD}"),
        ("sh -c 'cd it* && tool'", f"i {ODD}"),
        ("cd a && rare", "i first"),
        ("cd a && uname", "a first"),
        ("cd plain && uname", "Linux"),
        ("cd plain && other", "a unset"),
        ("bash -c 'type -t cd'", "builtin"),
        ("ls /opt/resolve/shims | xargs", "tool uname"),
    ],
)
def test_a_command_sees_the_project_of_its_folder(box, command, expected):
    assert box.run(command).data.decode().strip() == expected


def test_with_no_project_the_current_folder_is_not_on_the_path(tmp_path):
    with box_with([], tmp_path) as box:
        assert "" not in box.run('printf %s "$PATH"').data.decode().split(":")


def test_a_variable_can_name_the_projects_own_folder():
    component = project("a", variables={"PLACE": "${RESOLVE_PROJECT_DIR}/x:$RESOLVE_PROJECT_DIRS"})
    assert scope_of("a", [component]).variables == (("PLACE", f"{component.folder}/x:$RESOLVE_PROJECT_DIRS"),)
    assert not component.without_installs().variables
