"""Toolchains in volumes, against the real engine and conda-forge."""

import asyncio
import random
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import pytest
from docker.errors import NotFound

from resolve.adapters.docker.setup import DockerSetupSandboxes
from resolve.core.errors import SandboxError, SetupError
from resolve.core.setup_request import SetupRequest
from resolve.core.toolchains import ToolchainRequest
from tests.support.packages import LOGIN, Index
from tests.support.sandbox import Box, docker_sandboxes


def quiet(line):
    pass


@pytest.fixture
def sandboxes():
    sandboxes = docker_sandboxes()
    yield sandboxes
    sandboxes.forget()


@pytest.fixture
def wanted(sandboxes):
    """A small package, in a version that does not exist and then in any. No other test shares its volume."""
    request = ToolchainRequest("jq", (f"0.0.{random.getrandbits(30)}", ""))
    yield request
    for volume in sandboxes.api.volumes({"name": request.name})["Volumes"]:
        with suppress(NotFound):
            sandboxes.api.remove_volume(volume["Name"])


def install(sandboxes, request, scratch, progress=quiet):
    return asyncio.run(DockerSetupSandboxes(sandboxes).toolchain(request, scratch, "test", 300, progress))


def test_a_toolchain_is_installed_once_never_written_to_and_missed_when_it_goes(sandboxes, wanted, image, tmp_path):
    lines, together, setups = [], threading.Barrier(2), DockerSetupSandboxes(sandboxes)

    def install_in_another_home(name):
        together.wait()
        return install(docker_sandboxes(), wanted, tmp_path / name, lines.append)

    with ThreadPoolExecutor() as pool:
        [installed] = set(pool.map(install_in_another_home, "ab"))
    assert sum(line.startswith("Installing jq") for line in lines) == 1
    assert (installed.specifier, installed in sandboxes.toolchains.installed()) == ("", True)

    workspace = tmp_path / "workspace"
    workspace.mkdir()

    async def set_up():
        request = SetupRequest(image, workspace, "test", toolchains=(installed,))
        async with setups.open(request, quiet) as sandbox:
            assert b"Read-only" in (await sandbox.run(f"touch {wanted.folder}/new", 60)).data
            return await sandbox.keep("key", ())

    environment = asyncio.run(set_up())
    with Box(sandboxes, environment.image, workspace) as box:
        listing = box.run(f"cd {wanted.folder} && ls programs && programs/jq -n 1+1 && ! ls conda-meta 2>/dev/null")
    assert (listing.exit_code, listing.data.split()) == (0, [b"jq", b"2"])

    sandboxes.api.remove_volume(installed.source)
    assert (setups.kept(image, "key"), sandboxes.toolchains.find(wanted.name)) == (None, None)
    with pytest.raises(SandboxError, match="no longer on"):
        sandboxes.prepare(environment.image, quiet)


@pytest.mark.thorough
def test_one_run_at_a_time_makes_a_layer_that_all_homes_share(sandboxes, image, tmp_path):
    setups, request = DockerSetupSandboxes(sandboxes), SetupRequest(image, tmp_path, "test", is_shared=True)
    order = []

    async def make():
        async with setups.open(request, quiet) as sandbox:
            order.append("opened")
            await sandbox.run("sleep 1", 60)
            order.append("done")

    async def both():
        await asyncio.gather(make(), make())

    asyncio.run(both())
    assert order == ["opened", "done"] * 2


@pytest.mark.thorough
def test_what_a_killed_install_left_is_not_used_and_is_removed(sandboxes, wanted, image, tmp_path):
    mount = sandboxes.toolchains.new_mount(wanted)
    sandboxes.api.create_volume(mount["Source"], labels=mount["VolumeOptions"]["Labels"])

    assert install(sandboxes, wanted, tmp_path / "a").source != mount["Source"]
    assert not sandboxes.api.volumes({"name": mount["Source"]})["Volumes"]


def test_an_index_without_the_installer_is_named_as_the_cause(sandboxes, wanted, image, tmp_path, monkeypatch):
    with Index() as index:
        for name in ("PIP_INDEX_URL", "PIP_EXTRA_INDEX_URL"):
            monkeypatch.setenv(name, index.variables["PIP_INDEX_URL"])
        with pytest.raises(SetupError, match=r"could not get py-rattler.*PIP_EXTRA_INDEX_URL") as caught:
            install(sandboxes, wanted, tmp_path / "a")
        index.shutdown()
    assert LOGIN.partition(":")[2] not in str(caught.value)


@pytest.mark.thorough
def test_the_users_mirror_is_asked_and_its_login_is_not_shown(sandboxes, wanted, image, tmp_path, monkeypatch):
    with Index() as index:
        monkeypatch.setenv("CONDA_CHANNEL_ALIAS", f"http://{LOGIN}@127.0.0.1:{index.server_port}/mirror")
        with pytest.raises(SetupError) as caught:
            install(sandboxes, wanted, tmp_path / "a")
        index.shutdown()
    assert index.asked
    assert all(path.startswith("/mirror/conda-forge/") for path in index.asked)
    assert LOGIN.partition(":")[2] not in str(caught.value)
    assert not sandboxes.api.volumes({"name": wanted.name})["Volumes"]
