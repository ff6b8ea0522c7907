import hashlib
import json

import pytest

from resolve.adapters.docker import engine
from resolve.core.errors import SandboxError
from tests.support.files import write


def test_the_current_context_names_the_engine_unless_docker_host_does(tmp_path, monkeypatch):
    meta = {"Name": "mine", "Metadata": {}, "Endpoints": {"docker": {"Host": f"unix://{tmp_path}/mine.sock"}}}
    place = f"contexts/meta/{hashlib.sha256(b'mine').hexdigest()}/meta.json"
    write(tmp_path, {"config.json": '{"currentContext": "mine"}', place: json.dumps(meta)})
    monkeypatch.setenv("DOCKER_CONFIG", str(tmp_path))
    for name in ("DOCKER_HOST", "DOCKER_CONTEXT"):
        monkeypatch.delenv(name, raising=False)
    assert engine.endpoint() == f"unix://{tmp_path}/mine.sock"
    monkeypatch.setenv("DOCKER_HOST", f"unix://{tmp_path}/other.sock")
    with pytest.raises(SandboxError, match=r"other\.sock"):
        engine.connect()


def test_an_engine_that_cannot_mount_our_folders_is_refused_without_being_contacted(monkeypatch):
    monkeypatch.setenv("DOCKER_HOST", "ssh://localhost:1")
    with pytest.raises(SandboxError, match="on this machine"):
        engine.connect()
