"""Citations among any prose, against a real checkpoint."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from resolve.adapters.git.checkpoints import GitCheckpoints
from resolve.chat.files import VisibleFiles
from resolve.core.citations import find_citations
from tests.support.files import write
from tests.support.strategies import jumbles

LINES = {"src/a.py": 3, "漢.md": 5, "my [id].md": 4}


@pytest.fixture(scope="module")
def files(tmp_path_factory):
    write(folder := tmp_path_factory.mktemp("files"), {path: "# A\n" * count for path, count in LINES.items()})
    checkpoints = GitCheckpoints(tmp_path_factory.mktemp("work"))
    return VisibleFiles(checkpoints, checkpoints.store_base(folder, [])[0].checkpoint)


@given(
    st.sampled_from(list(LINES)),
    st.integers(0, 6),
    st.integers(0, 6),
    st.sampled_from(["`{}:{}-{}`", "(`/workspace/{}:L{}-L{}`)", "`./{}#L{}-L{}`."]),
    jumbles("See ", "10:30 ", "\n", "`x` ", "**", "http://x.de:80/a ", "\n```\nb.py:1\n```\n", most=5),
)
def test_a_citation_is_found_once_and_holds_only_if_its_lines_exist(files, path, start, end, form, prose):
    [found] = find_citations(prose + form.format(path, start, end) + prose, files)
    holds = 1 <= start <= end <= LINES[path]
    assert (found.path, not found.fault) == (path, holds)
    assert not holds or (found.start, found.end) == (start, end)


@given(jumbles(*LINES, *"`:#L-019A\n /.٣", "```", "9" * 5000))
def test_no_answer_cites_a_line_that_is_not_there(files, answer):
    assert all(
        citation.fault or 1 <= citation.start <= citation.end <= LINES[citation.path]
        for citation in find_citations(answer, files)
    )
