import re

from hypothesis import given
from hypothesis import strategies as st

from resolve.workflow.excerpts import MAX_LISTING_CHARACTERS, listing


def test_a_small_repository_is_listed_whole():
    assert listing(["a.py", "src/b.py"]) == "a.py\nsrc/b.py"


@given(st.integers(1, 12), st.integers(1, 12), st.integers(1, 30))
def test_a_large_one_is_folded_and_every_file_is_accounted_for(tops, middles, leaves):
    paths = [f"top{a}/middle{b}/leaf{c}.py" for a in range(tops) for b in range(middles) for c in range(leaves)]
    lines = listing(["README.md", *paths]).split("\n")
    assert sum(map(len, lines)) <= MAX_LISTING_CHARACTERS + 1000
    folded = [re.search(r"\((\d+) files", line) for line in lines]
    assert sum(int(count[1]) if count else 1 for count in folded) == len(paths) + 1
    assert "README.md" in lines
