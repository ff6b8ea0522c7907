"""Ways to the local engine that look like ways to a remote one."""

import asyncio
import hashlib
import json
import ssl
import subprocess
import threading
from contextlib import contextmanager, suppress

import pytest

from resolve.adapters.docker import engine
from tests.support.files import write
from tests.support.programs import require
from tests.support.sandbox import docker_sandboxes


def volume_sandboxes(**limits):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("RESOLVE_MOUNT", "volume")
        sandboxes = docker_sandboxes(**limits)
        assert sandboxes.why_volumes
    return sandboxes


def use_context(folder, monkeypatch, host, certificates=None):
    """Make a Docker context in `folder` the current one."""
    meta = {"Name": "mine", "Metadata": {}, "Endpoints": {"docker": {"Host": host, "SkipTLSVerify": False}}}
    key = hashlib.sha256(b"mine").hexdigest()
    write(folder, {"config.json": '{"currentContext": "mine"}', f"contexts/meta/{key}/meta.json": json.dumps(meta)})
    for file in certificates.iterdir() if certificates else ():
        write(folder, {f"contexts/tls/{key}/docker/{file.name}": file.read_text()})
    monkeypatch.setenv("DOCKER_CONFIG", str(folder))
    for name in ("DOCKER_HOST", "DOCKER_CONTEXT"):
        monkeypatch.delenv(name, raising=False)


def certify(folder):
    """One certificate that serves as the authority's, the engine's and the client's."""
    require("openssl")
    folder.mkdir()
    request = "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -keyout key.pem -out cert.pem"
    names = "-subj /CN=engine -addext subjectAltName=IP:127.0.0.1"
    subprocess.run(f"{request} {names}".split(), cwd=folder, check=True, capture_output=True)
    (folder / "ca.pem").write_bytes((folder / "cert.pem").read_bytes())
    return folder


@contextmanager
def behind_tls(certificates):
    """Gives an address on loopback at which the local engine serves those who hold that certificate."""
    path = engine.endpoint().removeprefix("unix://")
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(certificates / "cert.pem", certificates / "key.pem")
    context.load_verify_locations(certificates / "ca.pem")
    context.verify_mode = ssl.CERT_REQUIRED

    async def copy(reader, writer):
        with suppress(OSError):
            while data := await reader.read(1 << 16):
                writer.write(data)
                await writer.drain()
        writer.close()

    async def serve(from_client, to_client):
        from_engine, to_engine = await asyncio.open_unix_connection(path)
        with suppress(asyncio.CancelledError):
            await asyncio.gather(copy(from_client, to_engine), copy(from_engine, to_client))

    with asyncio.Runner(loop_factory=asyncio.new_event_loop) as runner:
        server, done = runner.run(asyncio.start_server(serve, "127.0.0.1", 0, ssl=context)), asyncio.Event()
        thread = threading.Thread(target=runner.run, args=(done.wait(),))
        thread.start()
        try:
            yield f"tcp://127.0.0.1:{server.sockets[0].getsockname()[1]}"
        finally:
            runner.get_loop().call_soon_threadsafe(done.set)
            thread.join()
            server.close()
