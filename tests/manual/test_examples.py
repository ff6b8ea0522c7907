"""Each page's blocks are run in order, in a new project, with a scripted model."""

from contextlib import contextmanager, nullcontext

import pytest

from resolve.config.load import load_config
from tests.manual import guide, settings
from tests.manual.pages import GUIDE, PAGES, README, Page
from tests.manual.reader import Reader


def steps_of(page):
    blocks = (block for block in page.blocks if not block.is_configuration)
    return [(block, [part for part in block.parts if not part.startswith(tuple(settings.NOT_RUN))]) for block in blocks]


@pytest.mark.any_sandbox
@pytest.mark.parametrize("page", [page for page in PAGES if any(parts for _, parts in steps_of(page))], ids=str)
def test_a_page_can_be_followed(page, user):
    setting = getattr(guide if page in (README, *GUIDE) else settings, page.setting_name, None)
    with Reader(user) as reader, contextmanager(setting)(reader) if setting else nullcontext():
        reader.follow(page, steps_of(page))


@pytest.mark.parametrize(
    "page", [page for page in PAGES if any(block.is_configuration for block in page.blocks)], ids=str
)
def test_its_configuration_loads(page, tmp_path, monkeypatch):
    monkeypatch.setenv("RESOLVE_HOME", str(tmp_path))
    for block in (block for block in page.blocks if block.is_configuration):
        (tmp_path / "config.toml").write_text(block.text)
        assert load_config().model_fields_set


def test_each_reason_not_to_run_is_still_needed():
    texts = [text for page in PAGES for text in (*page.code, *(part for block in page.blocks for part in block.parts))]
    assert [start for start in settings.NOT_RUN if not any(text.startswith(start) for text in texts)] == []


@pytest.mark.any_sandbox
@pytest.mark.parametrize(
    ("block", "complaint"),
    [
        ("sh\nresolve runs show none\ntrue", r"FAILED \(2\): resolve runs show none"),
        ("console\n$ echo one\ntwo", "one"),
        ("console\n$ echo one\ntwo\n$ echo two", "echo one"),
        ("console\n$ seq 3\n3\n...\n1", "seq 3"),
        ("console exit=2\n$ false", "FAILED"),
        ("yaml\nkey: value", "NOT_RUN"),
        ("sh\necho https://hosted.example", "servers of its own"),
    ],
)
def test_a_wrong_page_is_noticed(user, block, complaint, monkeypatch):
    monkeypatch.delenv("RESOLVE_TEST_RECORD", raising=False)
    path = user.root / "page.md"
    path.write_text(f"```{block}\n```\n")
    with Reader(user) as reader, pytest.raises(AssertionError, match=complaint):
        reader.follow(Page(path), steps_of(Page(path)))
