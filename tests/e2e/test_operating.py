"""Follows docs/reference/operating.md: retention, backup, restore, upgrade and TLS, with the page's own commands."""

import json
import os
import shutil
import ssl
import subprocess
import threading
from contextlib import contextmanager, suppress
from pathlib import Path

import httpx
import psycopg
import pytest
from websockets.sync.client import connect

from tests.e2e.test_erasure import MARK, READ, nosy, send, succeeded, traces
from tests.manual.pages import TOP, Page
from tests.manual.reader import free_port
from tests.manual.shell import bash
from tests.support.model import FINISH, Say, Script
from tests.support.service import Api, on_another_machine, serving, started
from tests.support.user import MEND, PROJECT, QUICK, TASK, TOKEN, User, eventually
from tests.surface.state import STATES, named_runs, restore

pytestmark = pytest.mark.any_sandbox

BLOCKS = [block.text for block in Page(TOP / "docs/reference/operating.md").blocks]
BACKUP = {"sqlite": "(umask 077; tar ", "postgres": "(umask 077; pg_dump "}
RESTORE = {"sqlite": "gzip --test ", "postgres": "pg_restore "}


def block(start):
    (text,) = (text for text in BLOCKS if text.startswith(start))
    return text


def follow(user, start):
    """Runs a block of the page. Without the last line, a failure before an `&&` would pass for success."""
    return bash(user, f"cd {user.root}\n{block(start)}test $? = 0", user.environment())


@pytest.fixture(params=["sqlite", "postgres"])
def database(request):
    return request.param


def use_database(user, database, request):
    if database == "postgres":
        user.variables["RESOLVE_DATABASE_URL"] = request.getfixturevalue("database_url")


def traces_in_postgres(url):
    with psycopg.connect(url, autocommit=True) as connection:
        connection.execute("CHECKPOINT")
        place = "SELECT current_setting('data_directory') || '/base/' || oid FROM pg_database WHERE datname = %s"
        return traces(Path(connection.execute(place, [connection.info.dbname]).fetchone()[0]))


def test_a_server_and_a_worker_erase_every_trace_of_what_is_past_the_retention_period(user, database, request):
    use_database(user, database, request)
    url = user.variables.get("RESOLVE_DATABASE_URL")
    user.commit(PROJECT | {"notes.txt": f"The recipe is {MARK}.\n" * 500})
    worker = on_another_machine(user, "worker") if url else user
    run_id = user.run(nosy(), *QUICK, task=f"Mend area(), {MARK}.").json["run_id"]
    send(user, nosy(), task=f"Mend area(), {MARK}.")
    with Script(other=[READ, Say(f"It is {MARK}.")]) as script:
        succeeded(user.resolve("chat", f"What is {MARK}?", script=script))
    succeeded(worker.resolve("runs", "show", run_id))  # It now has a copy of the patch.
    if url:
        with psycopg.connect(url, autocommit=True) as connection:
            connection.execute("ANALYZE")  # Its samples of the columns must not keep the mark either.
        assert traces_in_postgres(url)
    assert worker.home.joinpath("runs", run_id, "changes.patch").exists()
    assert all([traces(user.home), traces(worker.home)])

    for machine in {user, worker}:
        machine.configure("[server]\nretention_days = 0.00001")
    with started(worker, "worker"), serving(user, "--jobs", "0") as api:

        def sweeps():
            return [entry for entry in api.get("/v1/audit").json()["entries"] if entry["person"] == "(retention)"]

        eventually(lambda: any("1 chat" in entry["subject"] for entry in sweeps()))
        assert sum(int(entry["subject"].split()[0]) for entry in sweeps()) == 2
        assert api.get("/v1/runs").json()["runs"] == []

        def is_clean():
            with suppress(FileNotFoundError, subprocess.CalledProcessError):  # It went while it was being searched.
                return not (traces(user.home) or traces(worker.home) or (url and traces_in_postgres(url)))

        eventually(is_clean)
    assert (os.listdir(user.home / "work"), (worker.home / "runs" / run_id).exists()) == ([], False)


@pytest.mark.needs("bubblewrap")
def test_a_first_release_is_upgraded_backed_up_and_restored_and_then_serves_its_work(tmp_path, database, request):
    user = User(tmp_path)
    use_database(user, database, request)
    answers, _ = restore(user, STATES / "0.1.0" / database)
    runs, stored = named_runs(answers["runs list"]), [run["run_id"] for run in answers["runs list"]["runs"]]
    backup = tmp_path / ("resolve.dump" if database == "postgres" else "resolve.tar.gz")

    follow(user, BACKUP[database])
    before_upgrade = backup.read_bytes()
    assert runs["team"] in follow(user, "resolve runs list")
    token = user.resolve("tokens", "add", "ada", "--scope", "approve", "--json").json["token"]
    patch = succeeded(user.resolve("runs", "diff", runs["team"])).raw
    follow(user, BACKUP[database])
    assert backup.stat().st_mode & 0o077 == 0
    whole = backup.read_bytes()

    succeeded(user.resolve("runs", "rm", runs["team"]))
    later_token = user.resolve("tokens", "add", "later", "--json").json["token"]
    backup.write_bytes(whole[: len(whole) * 3 // 4])
    with pytest.raises(AssertionError, match="end of file"):
        follow(user, RESTORE[database])
    assert "later" in user.resolve("tokens", "list").stdout  # A backup that was cut short has replaced nothing.

    backup.write_bytes(whole)
    follow(user, RESTORE[database])
    if database == "postgres":
        for cache in ("runs", "work"):
            shutil.rmtree(user.home / cache)
    with Script(solver=[MEND, FINISH]) as script, serving(user, "--jobs", "1", script=script) as api:
        assert api.get("/v1/runs", headers={"Authorization": f"Bearer {later_token}"}).status_code == 401
        api.headers["Authorization"] = f"Bearer {token}"
        assert [run["run_id"] for run in api.get("/v1/runs").json()["runs"]][-len(stored) :] == stored
        assert api.get(f"/v1/runs/{runs['team']}/patch").content == patch != b""
        assert api.outcome(runs["queued"])["proof"] == "red_to_green"  # Its checkpoints came back too.
        result = api.outcome(api.submit(task="2 + 2", checks=[]))
        assert (result["summary"], result["started_by"]) == ("2 + 2 = 4", "ada")

    for replaced in tmp_path.glob("home.*"):
        shutil.rmtree(replaced)
    backup.write_bytes(before_upgrade)
    follow(user, RESTORE[database])
    assert [run["run_id"] for run in user.resolve("runs", "list", "--json").json["runs"]] == stored
    assert user.resolve("tokens", "list", "--json").json["tokens"] == []


@contextmanager
def caddy_before(api, folder):
    """Runs the page's Caddyfile on loopback, with Caddy's own authority. Yields the port and that authority's file."""
    port = free_port()
    site = block("resolve.example.com {").replace("127.0.0.1:8765", api.base_url.netloc.decode())
    site = site.replace("resolve.example.com {", f"resolve.example.com:{port}, localhost:{port} {{\ntls internal")
    settings = "admin off\nskip_install_trust\nauto_https disable_redirects\ndefault_bind 127.0.0.1"
    folder.mkdir()
    (folder / "Caddyfile").write_text(f"{{\n{settings}\n}}\n{site}")
    with (folder / "log").open("w") as log:
        environment = {"PATH": os.environ["PATH"], "HOME": str(folder), "XDG_DATA_HOME": str(folder)}
        caddy = subprocess.Popen(["caddy", "run"], cwd=folder, env=environment, stdout=log, stderr=log)
    try:
        eventually(lambda: caddy.poll() or (folder / "log").read_text().count("certificate obtained") == 2)
        assert caddy.poll() is None, (folder / "log").read_text()
        yield port, folder / "caddy/pki/authorities/local/root.crt"
    finally:
        caddy.kill()
        caddy.wait()


@pytest.mark.needs("caddy")
def test_the_proxy_for_tls_carries_a_remote_run_its_live_events_and_a_terminal(user):
    user.commit()
    succeeded(user.resolve("workspaces", "new", "w", *QUICK))
    client = on_another_machine(user, "client")
    user.configure(block("[server]\nhosts"))
    was_seen = threading.Event()

    def mend_once_seen(_):
        return MEND if was_seen.wait(60) else FINISH

    with (
        Script(solver=[mend_once_seen, FINISH]) as script,
        serving(user, script=script) as api,
        caddy_before(api, user.root / "caddy") as (port, authority),
    ):
        trust, headers = ssl.create_default_context(cafile=authority), {"Authorization": f"Bearer {TOKEN}"}
        by_name = {"headers": headers | {"Host": "resolve.example.com"}}
        with Api(base_url=f"https://localhost:{port}", verify=trust, trust_env=False, **by_name) as proxied:
            eventually(lambda: _is_healthy(proxied))
            assert proxied.get("/v1/runs", extensions={"sni_hostname": "resolve.example.com"}).status_code == 200

        remote = ("--server", f"https://localhost:{port}", "--repo", user.repo, "--events", *QUICK, TASK)
        client.variables = {"no_proxy": "localhost", "SSL_CERT_FILE": str(authority)}
        running = client.start(*remote)
        first = json.loads(running.stdout.readline())  # The model answers only once an event has come through.
        was_seen.set()
        assert (first["type"], client.finish(running).code) == ("run_started", 0)

        address, origin = f"wss://localhost:{port}/v1/workspaces/w/terminal", f"https://localhost:{port}"
        with connect(address, ssl=trust, proxy=None, origin=origin, additional_headers=headers) as socket:
            socket.send(json.dumps({"keys": "echo new >new.txt; exit\n"}))
            last = [json.loads(message) for message in socket][-1]
        assert [file["path"] for file in last["ended"]["files"]] == ["new.txt"]


def _is_healthy(api):
    try:
        return api.get("/healthz").is_success
    except httpx.TransportError:
        return False
