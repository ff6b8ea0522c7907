"""Someone who follows a page of the manual, in the project that its examples speak of."""

import re
import shlex
import socket
from contextlib import ExitStack

from tests.manual.shell import bash
from tests.support.files import write
from tests.support.model import FINISH, Say, Script, sh

STATS = """def mean(values):
    return sum(values) // len(values)


def median(values):
    return (sorted(values)[len(values) >> 1] + sorted(values)[~(len(values) >> 1)]) // 2
"""
PROJECT = {
    "stats.py": STATS,
    "tests/test_stats.py": "from stats import mean\n\n\ndef test_whole():\n    assert mean([1, 3]) == 2\n",
    "pytest.ini": "[pytest]\npythonpath = .\n",
}
# Whatever the task, it mends the first function that still rounds down, and adds a test of that.
MEND = sh(r"""
name=$(grep -B1 -m1 // stats.py | sed -n 's/^def \(.*\)(.*/\1/p')
sed -i '0,\,//,s,//,/,' stats.py
printf 'import stats\n\n\ndef test_half():\n    assert stats.%s([1, 2]) == 1.5\n' $name >tests/test_$name.py
""")
_ADDRESS = re.compile(r"\w+://[^\s/'\"]+|localhost\S*")


class Reader(ExitStack):
    def __init__(self, user):
        super().__init__()
        self.user = user
        self.script = self.enter_context(Script(solver=[MEND, FINISH], other=[Say("See stats.py:1.")]))
        self.instead = {}  # a text of the page, and what is typed in its place
        self.files = {}  # how a block begins, and the path that it is saved at
        self.printed = ""
        user.variables |= {"HOME": str(user.root), "no_proxy": "127.0.0.1"}
        user.commit(PROJECT)
        write(user.root, {".curlrc": "fail-with-body\nsilent\n"})

    def follow(self, steps):
        """Takes blocks, each with those of its parts that are run. One shell runs them all, in order."""
        text = "\n".join(self._typed(block, part) for block, parts in steps for part in parts)
        assert [old for old in self.instead if old not in text] == [], "The page no longer says this."
        for old, new in self.instead.items():
            text = text.replace(old, new)
        elsewhere = [each for each in _ADDRESS.findall(text) if not each.startswith("http://127.0.0.1:")]
        assert elsewhere == [], "A test reaches only servers of its own: put one `instead`."
        self.printed = bash(self.user, text, self.user.environment(self.script))
        for shown in (block.text for block, parts in steps if block.language == "console" and parts):
            assert [each for each in re.split(r"(?m)^\$ .*\n", shown) if each not in self.printed] == [], self.printed

    def runs(self):
        return self.user.resolve("runs", "list", "--json").json["runs"][::-1]

    def _typed(self, block, part):
        if path := next((path for start, path in self.files.items() if part.startswith(start)), None):
            return f'mkdir -p "$(dirname {path})"; printf %s {shlex.quote(part)} >{path}'
        if block.language == "python":
            return f"python -c {shlex.quote(part)}"
        assert block.language in ("sh", "console"), f"In settings.py, save this block or say why it is not run:\n{part}"
        return part


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]
