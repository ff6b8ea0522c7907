"""Citations, against real checkpoints."""

import pytest

from resolve.adapters.git.checkpoints import GitCheckpoints
from resolve.chat.files import VisibleFiles
from resolve.core.citations import find_citations
from tests.support.files import write

FILES = {
    "src/a.py": "one\r\ntwo\r\nthree\r\n",
    "Makefile": "all:\n",
    "my notes.md": "# Top\n\n## Set-up, again\n```\n# no heading\n```\n### Inner\n## Next\ntext\n",
}


@pytest.fixture(scope="module")
def files(tmp_path_factory):
    write(folder := tmp_path_factory.mktemp("files"), FILES)
    checkpoints = GitCheckpoints(tmp_path_factory.mktemp("work"))
    return VisibleFiles(checkpoints, checkpoints.store_base(folder, [])[0].checkpoint)


@pytest.mark.parametrize(
    ("answer", "found"),
    [
        ("See src/a.py:2, (/workspace/src/a.py:1-3) and src/a.py:2.", [("src/a.py", 2, 2), ("src/a.py", 1, 3)]),
        (
            "**a.py:3** and [it](src/a.py#L1-L2), Makefile:1",
            [("src/a.py", 3, 3), ("src/a.py", 1, 2), ("Makefile", 1, 1)],
        ),
        ("`my notes.md#set-up-again`, `my notes.md#Next`", [("my notes.md", 3, 7), ("my notes.md", 8, 9)]),
        ("src/a.py:4 src/a.py:0 src/a.py:3-2 gone.rs:1 `my notes.md#no-heading` ../../etc/x.conf:1", [None] * 6),
        ("````\n```\nb.py:1\n````\n```x``` a.py:1\n~~~\n~~~py\nb.py:1", [("src/a.py", 1, 1)]),
        ("At 10:30, http://x.de/a.py:3 on localhost:80, example.com:443, 1.2:3, C#\n```\nb.py:1\n```", []),
    ],
)
def test_what_is_cited(files, answer, found):
    assert [
        None if citation.fault else (citation.path, citation.start, citation.end)
        for citation in find_citations(answer, files)
    ] == found
