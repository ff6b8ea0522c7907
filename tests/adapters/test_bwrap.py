"""What is asked of bubblewrap's sandbox alone. `test_sandbox.py` has the rest."""

import os
import platform
import socket
import subprocess
import sys
from pathlib import Path

import pytest

from resolve.adapters.bwrap.host_view import HostView
from resolve.adapters.bwrap.jail import Mount
from resolve.adapters.sandboxes import open_sandboxes
from resolve.config.home import Home
from resolve.config.load import UserConfig
from resolve.core.errors import SandboxError, UsageError
from resolve.core.options import Options
from tests.support.files import write
from tests.support.sandbox import Box, bwrap_sandboxes, lifeline
from tests.support.user import eventually

pytestmark = pytest.mark.needs("bubblewrap")

PYTHON = HostView(toolchains=[Path(sys.base_prefix)])


@pytest.fixture
def machine(tmp_path, monkeypatch):
    """A folder that holds all of a user's things, and a toolchain in each place where people keep one."""
    root = tmp_path / "machine"
    files = ["open", "me/.ssh/key", "state/work/other/file", "code/.git/config", "code/app/.env", "held/test.py"]
    write(root, dict.fromkeys(files, "text\n"))
    for folder, name in [("me/.tools", "mine"), ("code/app/.venv", "projects")]:
        write(root / folder, {f"bin/{name}": f"#!/bin/sh\necho {name}\n"})
    for path in [root, *root.rglob("*")]:
        path.chmod(0o755)
    monkeypatch.setenv("HOME", str(root / "me"))
    monkeypatch.setenv("RESOLVE_HOME", str(root / "state"))
    return root


def configured(machine, *toolchains, **options):
    config = UserConfig(toolchains=[folder.format(machine) for folder in toolchains])
    options = Options(sandbox="bwrap", holdout=str(machine / "held"), **options)
    return open_sandboxes(Home(machine / "state"), config, machine / "code/app", options)[0]


def workspace(tmp_path):
    (tmp_path / "workspace").mkdir()
    return tmp_path / "workspace"


@pytest.mark.parametrize("name", ["machine", "link"])
def test_the_users_folders_stay_hidden_inside_one_that_is_shown(machine, tmp_path, name):
    (tmp_path / "link").symlink_to(machine)
    sandboxes = configured(machine, str(tmp_path / name), "~/.ssh/../.tools", "{}/code/app/.venv")
    with Box(sandboxes, "host", workspace(tmp_path)) as box:
        seen = box.says(f"cd {tmp_path / name}; find . -type f | sort").split()
        assert seen == ["./code/app/.venv/bin/projects", "./me/.tools/bin/mine", "./open"]
        assert box.says("mine; projects") == "mine\nprojects\n"
        for folder in ("", "me", "me/.tools"):
            assert "Read-only" in box.run(f"touch {machine / folder}/new").text()


def test_a_folder_of_the_system_can_be_hidden(tmp_path):
    with Box(bwrap_sandboxes(HostView(private=[Path("/usr/share")])), "host", tmp_path) as box:
        assert box.says("ls -A /usr/share") == ""


@pytest.mark.parametrize(
    ("toolchain", "fault"),
    [
        ("~", "no sandbox may read"),
        ("~/.tools/..", "no sandbox may read"),
        ("{}/code", "no sandbox may read"),
        ("{}/state/work", "no sandbox may read"),
        ("{}/held", "no sandbox may read"),
        ("/", "in the way"),
        ("/etc", "in the way"),
        ("/proc/self", "in the way"),
        ("{}/open", "not a folder"),
        ("~/nul\0", "not a folder"),
        (".venv", "not an absolute path"),
        ("", "not an absolute path"),
    ],
)
def test_a_toolchain_that_cannot_be_shown_is_refused(machine, toolchain, fault):
    with pytest.raises(UsageError, match=fault):
        configured(machine, toolchain)


def test_an_image_is_refused(machine):
    with pytest.raises(UsageError, match="cannot use the image rust"):
        configured(machine, image="rust")


def test_little_of_the_system_is_there_and_the_kernel_is_kept_at_a_distance(tmp_path):
    keyctl = {"x86_64": 250, "aarch64": 219}[platform.machine()]
    keyring = f"import ctypes; c = ctypes.CDLL(None, use_errno=True); print(c.syscall({keyctl}, 0, -3, 0))"
    with Box(bwrap_sandboxes(PYTHON, cpus=0.5), "host", tmp_path) as box:
        assert box.run("ls -d /etc/shadow /etc/ssh /etc/ssl/private /var/lib /sys /run/user 2>/dev/null").data == b""
        assert box.says("id -un; nproc; getent hosts localhost >/dev/null") == "sandbox\n1\n"
        assert box.run("unshare --user true").exit_code == 1
        assert box.says(f"python3 -c '{keyring}'") == "-1\n"
        assert "not permitted" in box.run("python3 -c 'import socket; socket.socket(socket.AF_VSOCK)'").text()
        assert box.says("python3 -c 'import multiprocessing; multiprocessing.Lock()'") == ""


def test_a_common_locale_is_there_even_if_the_host_has_not_generated_it(tmp_path):
    with Box(bwrap_sandboxes(), "host", tmp_path) as box:
        assert box.says("LC_ALL=en_US.UTF-8 locale charmap; LC_ALL=C.UTF-8 locale charmap") == "UTF-8\nUTF-8\n"


def test_it_dies_with_an_owner_that_is_killed_even_if_its_runner_is_stopped(tmp_path):
    owner = (
        "import pathlib, sys; from tests.support.sandbox import Box, bwrap_sandboxes\n"
        "box = Box(bwrap_sandboxes(), 'host', pathlib.Path(sys.argv[1])).__enter__()\n"
        "box.run('exec 5>line; setsid sleep 600 & kill -STOP -1; touch stopped; sleep 600', 600)"
    )
    with lifeline(tmp_path) as is_held:
        with subprocess.Popen([sys.executable, "-c", owner, tmp_path], cwd=Path(__file__).parents[2]) as process:
            try:
                eventually((tmp_path / "stopped").exists)
                assert is_held()
            finally:
                process.kill()
        eventually(lambda: not is_held())


def test_a_command_can_be_given_the_network_and_another_folder(tmp_path):
    sandboxes = bwrap_sandboxes()
    os.chown(tmp_path, *sandboxes.owner)
    mounts = [Mount(workspace(tmp_path), "/workspace"), Mount(tmp_path, "/opt/resolve", writable=True)]
    with socket.create_server(("127.0.0.1", 0)) as listener:
        script = f": </dev/tcp/127.0.0.1/{listener.getsockname()[1]} && echo $WORD >/opt/resolve/made"
        streams = {"stdin": subprocess.DEVNULL, "output": subprocess.PIPE}
        process = sandboxes.jail.spawn(["bash", "-c", script], {"WORD": "word"}, mounts, network=True, **streams)
        assert process.communicate(timeout=30)[0] == b""
    assert (tmp_path / "made").read_text() == "word\n"


@pytest.mark.parametrize(
    ("program", "message"), [(None, "no `bwrap` on PATH"), ("echo bubblewrap 0.6.1", "too old: bubblewrap 0.6.1")]
)
def test_a_missing_or_old_bubblewrap_is_named(tmp_path, monkeypatch, program, message):
    if program:
        write(tmp_path, {"bwrap": f"#!/bin/sh\n{program}\n"})
        (tmp_path / "bwrap").chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises(SandboxError, match=f"{message}.*Install"):
        bwrap_sandboxes().prepare(None, print)
