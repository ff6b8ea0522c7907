"""`MEMORY.md`, as editors leave it."""

import pytest

from resolve.core.errors import UsageError
from resolve.knowledge.memory import add_to_memory, read_memory


@pytest.fixture
def file(tmp_path, monkeypatch):
    monkeypatch.setenv("RESOLVE_HOME", str(tmp_path / "home"))
    return tmp_path / "home/MEMORY.md"


def test_a_fact_is_one_private_line_and_is_not_doubled(file):
    assert read_memory() == ""
    for fact in ("Use\n tabs", "用中文", "Use tabs"):
        add_to_memory(fact)
    assert (read_memory(), file.stat().st_mode & 0o777) == ("- Use tabs\n- 用中文\n", 0o600)


@pytest.mark.parametrize("codec", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
def test_appending_keeps_the_encoding_and_the_line_ends(file, codec, end):
    file.parent.mkdir()
    file.write_bytes(f"# Café{end}no line end".encode(codec))
    add_to_memory("Zoë reviews")
    assert file.read_bytes() == f"# Café{end}no line end{end}- Zoë reviews{end}".encode(codec)
    assert file.stat().st_mode & 0o777 == 0o600


@pytest.mark.parametrize(("old", "why"), [("Café\n".encode("cp1252"), "lacks '中'"), (b"\0\0\1\2", "is not text")])
def test_a_fact_that_cannot_be_added_changes_nothing(file, old, why):
    file.parent.mkdir()
    file.write_bytes(old)
    with pytest.raises(UsageError, match=why):
        add_to_memory("中")
    assert file.read_bytes() == old
