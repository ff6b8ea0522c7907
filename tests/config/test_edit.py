"""Edits of `config.toml` leave the rest of it alone."""

import tomllib
from concurrent.futures import ThreadPoolExecutor

import pytest

from resolve.config.edit import add_table, remove_table
from resolve.core.errors import UsageError

VALUES = {"command": "x", "args": ['a "b"\n', "\\"], "env": {"K": "${K}"}}
TEXT = """# Café
model   = 'a/b'  # mine

[mcp_servers.one]
command = "1"

[mcp_servers.one.env]
A = "b"

# About two
[mcp_servers.two]
# inside
command = "2"

# About limits
[limits]
cpus = 2
"""


@pytest.fixture
def path(tmp_path):
    return tmp_path / "config.toml"


@pytest.mark.parametrize("codec", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("ending", ["\n", "\r\n"])
def test_adding_and_removing_give_back_the_same_bytes(path, codec, ending):
    path.write_bytes(before := TEXT.replace("\n", ending).encode(codec))
    add_table(path, "mcp_servers", "a.b", VALUES)
    text = path.read_bytes().decode(codec)
    assert path.read_bytes().startswith(before)
    assert (text.count("\n"), tomllib.loads(text)["mcp_servers"]["a.b"]) == (text.count(ending), VALUES)
    remove_table(path, "mcp_servers", "a.b")
    assert path.read_bytes() == before


def test_removing_keeps_the_comment_above_the_next_table(path):
    path.write_text(TEXT)
    remove_table(path, "mcp_servers", "one")
    assert path.read_text() == TEXT[: TEXT.index("[mcp")] + TEXT[TEXT.index("# About two") :]
    remove_table(path, "mcp_servers", "two")
    assert path.read_text().endswith("# About limits\n[limits]\ncpus = 2\n")
    assert "inside" not in path.read_text()


@pytest.mark.parametrize(
    "text",
    [
        "[mcp_servers.one]\ncommand = '1'",
        "mcp_servers = { one = { command = '1' } }\n",
        "mcp_servers.one.command = '1'\n[limits]\n",
        "[mcp_servers]\none = { command = '1' }\r\n",
        "[mcp_servers.one]\ncommand = '1'\n[limits]\n[mcp_servers.one.env]\n",
    ],
)
def test_each_way_to_write_the_table(path, text):
    path.write_text(text)
    add_table(path, "mcp_servers", "new", VALUES)
    remove_table(path, "mcp_servers", "one")
    assert tomllib.loads(path.read_text())["mcp_servers"] == {"new": VALUES}


@pytest.mark.parametrize(("text", "why"), [(TEXT, "already"), ("a = ", "not valid TOML"), ("mcp_servers = 1", "table")])
def test_a_refusal_changes_nothing(path, text, why):
    path.write_text(text)
    with pytest.raises(UsageError, match=why):
        add_table(path, "mcp_servers", "one", VALUES)
    assert (path.read_text(), list(path.parent.iterdir())) == (text, [path])


def test_a_link_and_a_mode_stay_and_a_new_file_is_private(path, tmp_path):
    add_table(real := tmp_path / "dotfiles" / "real.toml", "mcp_servers", "one", VALUES)
    assert real.stat().st_mode & 0o777 == 0o600
    real.chmod(0o640)
    path.symlink_to(real)
    with ThreadPoolExecutor() as pool:
        list(pool.map(lambda name: add_table(path, "mcp_servers", name, VALUES), "abcd"))
    assert (path.is_symlink(), real.stat().st_mode & 0o777) == (True, 0o640)
    assert sorted(tomllib.loads(real.read_text())["mcp_servers"]) == [*"abcd", "one"]
