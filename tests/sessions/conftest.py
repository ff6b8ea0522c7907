"""The drivers, as fixtures."""

from functools import partial

import pytest

from tests.sessions.drivers import SessionDriver, WorkspaceDriver


@pytest.fixture
def new_session(tmp_path, monkeypatch, own_environment):
    return partial(SessionDriver, tmp_path, monkeypatch)


@pytest.fixture
def session(new_session):
    return new_session()


@pytest.fixture
def workspace(tmp_path, monkeypatch, own_environment):
    monkeypatch.setenv("RESOLVE_HOME", str(tmp_path / "home"))
    return WorkspaceDriver(tmp_path)
