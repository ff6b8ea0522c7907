"""Plays a reader who follows a page of the manual, in the project that its examples speak of."""

import re
import shlex
import socket
from contextlib import ExitStack

from tests.manual import shown
from tests.manual.pages import SOURCE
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
# Whatever the task, it fixes the first function that still rounds down, and adds a test of that.
MEND = sh(r"""
name=$(grep -B1 -m1 // stats.py | sed -n 's/^def \(.*\)(.*/\1/p')
sed -i '0,\,//,s,//,/,' stats.py
printf 'import stats\n\n\ndef test_half():\n    assert stats.%s([1, 2]) == 1.5\n' $name >tests/test_$name.py
""")
_ADDRESS = re.compile(r"\w+://[^\s/'\"]+|localhost\S*")
_MARK = "\x1e"  # It sets off the output and the exit code of each command of a `console` block.
_MARKED = re.compile(f"(?s){_MARK}(.*?){_MARK}(.*?){_MARK}")


def _mend_then_finish(request):
    """Answers every message of a conversation alike, however many came before it."""
    calls = [call for message in request.messages for call in message.get("tool_calls", ())]
    return FINISH if calls and calls[-1]["function"]["name"] == "shell" else MEND


class Reader(ExitStack):
    def __init__(self, user):
        super().__init__()
        self.user = user
        self.script = self.enter_context(Script(solver=[_mend_then_finish], other=[Say("See stats.py:1.")]))
        self.replacements = {}  # It maps a text of the page to what is typed in its place.
        # It maps a text that is printed here to what a page shows in its place.
        self.shown_as = {str(user.home): "/home/you/.local/share/resolve", str(user.root): "/home/you"}
        self.printed = ""
        user.variables |= {"HOME": str(user.root), "no_proxy": "127.0.0.1"}
        user.commit(PROJECT)
        write(user.root, {".curlrc": "fail-with-body\nsilent\n"})

    def follow(self, page, steps):
        """Takes blocks, each with those of its parts that are run. Files come first; then one shell runs the rest."""
        text = "\n".join(self._to_shell_input(block, part) for block, parts in steps for part in parts)
        assert [old for old in self.replacements if old not in text] == [], "The page no longer says this."
        for old, new in self.replacements.items():
            text = text.replace(old, new)
        elsewhere = [address for address in _ADDRESS.findall(text) if not address.startswith("http://127.0.0.1:")]
        assert elsewhere == [], "A test reaches only servers of its own: name one in `replacements`."
        printed = bash(self.user, text, self.user.environment(self.script))
        self.printed = _MARKED.sub(r"\1", printed)
        for here, there in self.shown_as.items():
            printed = printed.replace(here, there)
        shown.compare(page, steps, _MARKED.findall(printed))

    def runs(self):
        return self.user.resolve("runs", "list", "--json").json["runs"][::-1]

    def _to_shell_input(self, block, part):
        if block.path:
            write(self.user.repo, {block.path: part})
        elif block.language == "diff":
            _apply_diff(self.user.repo / SOURCE, part)
        elif block.language == "python":
            return f"python -c {shlex.quote(part)}"
        elif block.language == "console":
            return f"printf {_MARK}; code=0; {{ {part}\n}} || code=$?; printf {_MARK}$code{_MARK}"
        else:
            assert block.language == "sh", f"Give this block a path, or add it to NOT_RUN:\n{part}"
            return part
        return ""


def _apply_diff(source, diff):
    """Applies a diff that has no line numbers, so what each part of it replaces must occur once."""
    for path, lines in re.findall(r"(?m)^--- (.+)\n((?:(?!--- ).*\n)+)", diff):
        old, new = ("".join(re.findall(rf"(?m)^[ {sign}](.*\n)", lines)) for sign in "-+")
        text = (source / path).read_text()
        assert text.count(f"\n{old}") == 1, f"{path} has changed, so the page must too:\n{old}"
        (source / path).write_text(text.replace(f"\n{old}", f"\n{new}"))


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]
