import re

from hypothesis import given
from hypothesis import strategies as st

from resolve.tools.paging import MAX_PAGE_CHARACTERS, page

LENGTHS = st.sampled_from(
    [0, 1, 5, MAX_PAGE_CHARACTERS // 2, *(MAX_PAGE_CHARACTERS * n + d for n in (1, 2) for d in (-1, 0, 1))]
)
FOOTER = re.compile(r"\n\[(Part of line|Lines) [^:]*(?:: offset=(\d+)(?:, column=(\d+))?\.)?\]\Z")


@given(st.lists(LENGTHS, min_size=1, max_size=6), st.integers(1, 7), st.sampled_from(["\n", "\r\n", "\r"]))
def test_following_the_footers_shows_every_character_once(lengths, limit, ending):
    lines = [(f"{number}abc\x0c\u2028z" * length)[:length] for number, length in enumerate(lengths)]
    text, seen, offset, column = "".join(line + ending for line in lines), "", 1, 1
    while offset:
        shown = page(text, offset, limit, column)
        assert len(shown) < MAX_PAGE_CHARACTERS + 100
        footer = FOOTER.search(shown)
        seen += shown[: footer.start()] + "\n" * (footer[1] == "Lines") if footer else shown
        offset, column = (int(footer[2] or 0), int(footer[3] or 1)) if footer else (0, 0)
    assert seen.split("\n") == [*lines, ""]
