"""The set-up fetches programs from the user's mirror, and a program that is missing is named."""

import hashlib
import io
import json
import os
import ssl
import subprocess
import sys
import tarfile
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest
import rattler

from tests.support import programs
from tests.support.programs import Program

ROOT = Path(__file__).parents[2]
GREETER = Program("greeter", ("test-greeter",), conda="greeter")
UNOBTAINABLE = Program("unobtainable", ("test-unobtainable",), apt=("test-unobtainable",))


@pytest.fixture(autouse=True)
def laptop(tmp_path, monkeypatch):
    """Gives the set-up an empty folder and home, no settings, and no `apt-get`."""
    monkeypatch.setattr(programs, "FOLDER", tmp_path / "programs")
    monkeypatch.setattr(programs, "may_use_apt", lambda: False)
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    for name in ("CI", "CONDARC", "CONDA_CHANNEL_ALIAS", "MAMBA_CHANNEL_ALIAS", "XDG_CONFIG_HOME", "PIXI_HOME"):
        monkeypatch.delenv(name, raising=False)


def write_channel(folder):
    """Writes a conda channel whose one package has the command `test-greeter`."""
    index = {"name": "greeter", "version": "1", "build": "0", "build_number": 0, "depends": [], "subdir": "noarch"}
    files = {
        "info/index.json": json.dumps(index),
        "info/files": "bin/test-greeter\n",
        "bin/test-greeter": "#!/bin/sh\necho hello\n",
    }
    archive = folder / "noarch/greeter-1-0.tar.bz2"
    archive.parent.mkdir(parents=True)
    with tarfile.open(archive, "w:bz2") as tar:
        for name, text in files.items():
            member = tarfile.TarInfo(name)
            member.size, member.mode = len(text), 0o755
            tar.addfile(member, io.BytesIO(text.encode()))
    record = index | {"sha256": hashlib.sha256(archive.read_bytes()).hexdigest()}
    (folder / "noarch/repodata.json").write_text(json.dumps({"packages": {archive.name: record}}))
    native = folder / str(rattler.Subdir.current())
    native.mkdir()
    (native / "repodata.json").write_text('{"packages": {}}')


@pytest.fixture
def mirror(tmp_path, monkeypatch):
    """Yields the address of a mirror on loopback. `SSL_CERT_FILE` names its self-signed certificate."""
    request = "req -x509 -newkey rsa:2048 -nodes -keyout key.pem -out cert.pem -subj /CN=mirror"
    extensions = "-addext subjectAltName=IP:127.0.0.1 -addext basicConstraints=critical,CA:FALSE"
    command = [programs.require("openssl"), *request.split(), *extensions.split()]
    subprocess.run(command, cwd=tmp_path, check=True, capture_output=True)
    monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "cert.pem"))
    write_channel(tmp_path / "mirror" / programs.CHANNEL)
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(tmp_path / "cert.pem", tmp_path / "key.pem")
    handler = partial(SimpleHTTPRequestHandler, directory=tmp_path / "mirror")
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        server.socket = context.wrap_socket(server.socket, server_side=True)
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        yield f"https://127.0.0.1:{server.server_port}"
        server.shutdown()


def test_a_program_is_fetched_from_the_mirror_of_the_environment(mirror, monkeypatch):
    monkeypatch.setenv("CONDA_CHANNEL_ALIAS", mirror)
    assert programs.install_missing([GREETER]) == []
    assert subprocess.check_output([GREETER.find()]) == b"hello\n"


def test_a_program_is_fetched_from_the_mirror_of_the_condarc(mirror, tmp_path):
    (tmp_path / ".condarc").write_text(f"channel_alias: {mirror}\n")
    assert programs.install_missing([GREETER]) == []


def test_a_program_is_fetched_from_the_mirror_of_pixis_settings(mirror, tmp_path, monkeypatch):
    monkeypatch.setenv("CONDA_CHANNEL_ALIAS", f"{mirror}/nothing")
    (tmp_path / ".pixi").mkdir()
    (tmp_path / ".pixi/config.toml").write_text(f'[mirrors]\n"{mirror}/nothing/conda-forge" = ["{mirror}/conda-forge"]')
    assert programs.install_missing([GREETER]) == []


def test_a_failed_fetch_is_reported(mirror, monkeypatch, capsys):
    monkeypatch.setenv("CONDA_CHANNEL_ALIAS", f"{mirror}/nothing")
    assert programs.install_missing([GREETER]) == [GREETER]
    assert "Cannot fetch greeter" in capsys.readouterr().err


def test_a_fetched_program_that_does_not_work_hides_no_other_copy(mirror, monkeypatch):
    monkeypatch.setenv("CONDA_CHANNEL_ALIAS", mirror)
    broken = Program("greeter", ("test-greeter",), conda="greeter", works=lambda path: False)
    assert programs.install_missing([broken]) == [broken]
    assert list((programs.FOLDER / "bin").iterdir()) == []


@pytest.mark.parametrize(("ci", "code"), [("", 0), ("false", 0), ("true", 1)])
def test_the_set_up_names_what_it_cannot_get_and_fails_only_in_ci(monkeypatch, capsys, ci, code):
    monkeypatch.setenv("CI", ci)
    assert programs.set_up([UNOBTAINABLE]) == code
    assert "unobtainable is missing" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("ci", "code", "expected"),
    [("", 0, "Tests skipped for a missing program: absent (1)"), ("true", 1, "needs absent, which is missing")],
)
def test_a_test_that_lacks_a_program_is_skipped_by_name_or_fails_in_ci(tmp_path, ci, code, expected):
    (tmp_path / "test_it.py").write_text(
        "import pytest\n"
        "from tests.support.programs import PROGRAMS, Program\n"
        "PROGRAMS['absent'] = Program('absent', ('test-absent',))\n"
        "@pytest.mark.needs('absent')\n"
        "def test_it(): pass\n"
    )
    command = [sys.executable, "-m", "pytest", "-p", "tests.conftest", tmp_path]
    environment = os.environ | {"CI": ci, "PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1", "PYTHONPATH": str(ROOT)}
    done = subprocess.run(command, cwd=tmp_path, env=environment, capture_output=True, text=True)
    assert done.returncode == code, done.stdout
    assert expected in done.stdout


def test_the_manual_lists_every_program():
    manual = (ROOT / "docs/internals/testing.md").read_text()
    assert [name for name in programs.PROGRAMS if f"| `{name}` |" not in manual] == []
