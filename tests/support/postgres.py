"""Runs a PostgreSQL server of the tests' own, on loopback."""

import os
import secrets
import shutil
import socket
import subprocess
import tempfile
from contextlib import contextmanager

import psycopg

from tests.support import programs


class Postgres:
    def __init__(self, folder):
        with socket.create_server(("127.0.0.1", 0)) as free:
            self._folder, self._port = folder, free.getsockname()[1]

    def control(self, action):
        settings = f"-p {self._port} -k {self._folder} -c listen_addresses=127.0.0.1 -c fsync=off"
        self.call("pg_ctl", action, "--wait", "--mode=fast", "--log=log", f"--options={settings}")

    def call(self, program, *arguments):
        path = shutil.which(program, path=programs.search_path())
        assert path, "PostgreSQL's server programs are missing. Run `make programs`."
        command = [path, *arguments, "--pgdata=data"]
        subprocess.run(command, cwd=self._folder, check=True, capture_output=True, **programs.unprivileged())

    def new_database(self):
        """Creates an empty database, and returns its address."""
        name, url = f"test_{secrets.token_hex(4)}", f"postgresql://resolve@127.0.0.1:{self._port}"
        with psycopg.connect(f"{url}/postgres", autocommit=True) as connection:
            connection.execute(f"CREATE DATABASE {name}")
        return f"{url}/{name}"


@contextmanager
def running_postgres():
    with tempfile.TemporaryDirectory(prefix="postgres-") as folder:
        if os.getuid() == 0:
            shutil.chown(folder, "nobody")
        server = Postgres(folder)
        server.call("initdb", "--no-sync", "--auth=trust", "--username=resolve", "--encoding=UTF8", "--locale=C")
        server.control("start")
        try:
            yield server
        finally:
            server.control("stop")
