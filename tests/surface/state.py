"""Writes all that a user has as text, and lays it out again somewhere else.

A kept state is a folder of `files.yaml`, a dump of each database, and `answers.json`: what commands said then.
"""

import hashlib
import io
import json
import re
import socket
import sqlite3
import subprocess
import zipfile
from contextlib import closing
from pathlib import Path

import psycopg
import yaml

STATES = Path(__file__).with_name("states")
# SQLite's own files are dumped, and nothing reads the rest.
_NOT_KEPT = re.compile(r"\.db(-wal|-shm)?$|/\.git/(hooks|logs|index|description|info/exclude)|log.jsonl|__pycache__")


def keep(user, folder, answers):
    folder.mkdir(parents=True)
    places = _places(user)

    def neutral(text):
        for mark, place in places.items():
            text = text.replace(place, mark)
        return re.sub(rf"\b{re.escape(socket.gethostname())}(?=-\d+-)", "host", text)  # a worker's name

    paths = (path for path in sorted(user.root.rglob("*")) if not _NOT_KEPT.search(str(path)))
    files = {
        neutral(str(path.relative_to(user.root))): None if path.is_dir() else _written(path.read_bytes(), neutral)
        for path in paths
        if path.is_file() or not any(path.iterdir())
    }
    texts = {f"{path.stem}.sql": _sqlite_dump(path) for path in user.home.glob("*.db") if path.stat().st_size}
    if url := user.variables.get("RESOLVE_DATABASE_URL"):
        texts["postgres.sql"] = _postgres_dump(url)
    lines = (f"{json.dumps(command)}: {json.dumps(answer)}" for command, answer in answers.items())
    texts["answers.json"] = "{\n" + ",\n".join(lines) + "\n}\n"
    for name, text in texts.items():
        (folder / name).write_text(neutral(text), encoding="utf-8")
    (folder / "files.yaml").write_text(yaml.dump(files, Dumper=_Dumper, allow_unicode=True), encoding="utf-8")


def restore(user, folder):
    """Restores a state with none of resolve's code. Returns the answers, and each run's events as they were stored."""
    places = _places(user)

    def read(name):
        text = (folder / name).read_text(encoding="utf-8")
        return re.sub("|".join(places), lambda mark: places[mark[0]], text)

    for name, content in yaml.load(read("files.yaml"), yaml.CSafeLoader).items():
        (user.root / name if content is None else (user.root / name).parent).mkdir(parents=True, exist_ok=True)
        if content is not None:
            (user.root / name).write_bytes(_as_bytes(content))
    select = "SELECT run_id, body FROM {}events ORDER BY seq"
    if (folder / "postgres.sql").exists():
        with psycopg.connect(user.variables["RESOLVE_DATABASE_URL"]) as database:
            database.execute(read("postgres.sql"))
            rows = database.execute(select.format("resolve.")).fetchall()
    else:
        for name in ("queue", "resolve"):
            with closing(sqlite3.connect(user.home / f"{name}.db")) as database:
                database.executescript(read(f"{name}.sql"))
                rows = database.execute(select.format("")).fetchall() if name == "resolve" else []
    logs = {}
    for run_id, body in rows:
        logs.setdefault(run_id, []).append(json.loads(body))
    return json.loads(read("answers.json")), logs


def named_runs(listing):
    """The ids of the runs whose tasks hold a <name>."""
    return {name: run["run_id"] for run in listing["runs"] for name in re.findall(r"<(\w+)>", run["task"])}


def _places(user):
    """What depends on where the files lie. A folder's trust is filed under the digest of its path."""
    return {"@PROJECT_SHA256@": hashlib.sha256(bytes(user.repo)).hexdigest(), "@ROOT@": str(user.root)}


def _written(data, neutral):
    """Text, bytes, or the members of a zip."""
    if data.startswith(b"PK\3\4"):
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            return {name: _written(archive.read(name), neutral) for name in archive.namelist()}
    try:
        return data if b"\0" in data else neutral(data.decode())
    except UnicodeDecodeError:
        return data


def _as_bytes(content):
    if not isinstance(content, dict):
        return content if isinstance(content, bytes) else content.encode()
    with zipfile.ZipFile(data := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, member in content.items():
            archive.writestr(name, _as_bytes(member))
    return data.getvalue()


def _sqlite_dump(path):
    with closing(sqlite3.connect(path)) as database:
        (version,) = database.execute("PRAGMA user_version").fetchone()
        return "\n".join([*database.iterdump(), f"PRAGMA user_version = {version};\n"])


def _postgres_dump(url):
    """Less comments, and the settings and commands that only one version of `psql` knows."""
    command = ["pg_dump", "--inserts", "--no-owner", "--no-privileges", url]
    dump = subprocess.check_output(command, encoding="utf-8")
    return re.sub(r"^(--.*|\\(un)?restrict .*|SET \w+_timeout .*|)\n", "", dump, flags=re.MULTILINE)


class _Dumper(yaml.SafeDumper):
    def represent_str(self, text):
        return self.represent_scalar("tag:yaml.org,2002:str", text, "|" if "\n" in text else None)


_Dumper.add_representer(str, _Dumper.represent_str)
