import pytest
from hypothesis import given
from hypothesis import strategies as st

from resolve.core.tool import ToolError
from resolve.tools.editing import replace_once

PLAIN = st.text("ab \t.\\\n", max_size=20)
MIXED = st.lists(st.sampled_from(["a", "b", "\n", "\r\n"]), max_size=12).map("".join)


def plain(text):
    return text.replace("\r\n", "\n")


@given(PLAIN, PLAIN, PLAIN, PLAIN, st.sampled_from(["\n", "\r\n", "\r"]))
def test_a_file_with_one_kind_of_line_end_keeps_it(before, old, new, after, ending):
    text, expected = (f"{before}{passage}{after}\n".replace("\n", ending) for passage in (f"<{old}>", new))
    assert replace_once(text, f"<{old}>", new) == (expected, before.count("\n") + 1)


@given(MIXED, MIXED, MIXED, MIXED)
def test_among_mixed_line_ends_nothing_outside_the_passage_changes(before, old, new, after):
    text, _ = replace_once(f"{before}<{old}>{after}", plain(f"<{old}>"), plain(new))
    assert text.startswith(before)
    assert text.endswith(after)
    assert plain(text) == plain(before + new + after)


@given(st.text("ab\n", max_size=8), st.text("ab\n", min_size=1, max_size=3))
def test_a_passage_must_be_there_once_counting_overlaps(text, old):
    if sum(text.startswith(old, start) for start in range(len(text))) == 1:
        assert replace_once(text, old, "new")[0] == text.replace(old, "new")
    else:
        with pytest.raises(ToolError):
            replace_once(text, old, "new")
