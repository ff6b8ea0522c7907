"""Reads what a linter, a type checker or a formatter reports, and finds what one report has beyond another."""

import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

from resolve.core.files import Files
from resolve.languages.commands.command import in_repository
from resolve.languages.paths import is_check_setting, is_manifest

_COLOUR = re.compile(r"\x1b\[[\d;]*m")
_PLACED = re.compile(
    r"\s*(?P<arrow>--> |Location: )?(?:vet: )?(?P<path>[^\s:(][^:(]*)[:(](?P<line>\d+)[\d:,)]*(?P<says>.*)"
)
_UNDER_A_FILE = re.compile(r"\s+(\d+):\d+\s+(.*)")
_ASIDE = re.compile(r"(note|help|info)\b")
_PARTICULARS = re.compile(r"""`[^`]*`|'[^']*'|"[^"]*"|\b\d+|\s+""")
_MISSING_PACKAGE = re.compile(r"import-(not-found|untyped|error)|could not be resolved|Cannot find module")


@dataclass(frozen=True)
class Complaint:
    """What a check says of one place. It has no `text` if the check only names the file, or rewrites it."""

    path: str
    text: str = ""
    line: int | None = None


def read_complaints(output: str, folder: str, files: Files, has_failed: bool) -> list[Complaint]:
    """Reads the output of a check that ran in `folder`. One that succeeds can only list files, as formatters do."""

    def file_named(word: str) -> str | None:
        return next((path for path in (in_repository(folder, word), word) if path in files.paths), None)

    lines = _COLOUR.sub("", output).splitlines()
    if not has_failed:
        listed = (file_named(line.removeprefix("+++ ").partition("\t")[0]) for line in lines)
        return [Complaint(path) for path in dict.fromkeys(listed) if path]
    if placed := list(_placed_complaints(lines, file_named)):
        return placed
    lines = [line for line in lines if not line.startswith(("> ", "$ "))]  # A script's runner repeats its command.
    named = dict.fromkeys(file_named(word) for line in lines for word in re.findall(r"[^\s:'\"`]+", line[:1000]))
    # A tool that names its own settings has mostly failed to start.
    return [Complaint(path) for path in named if path and not (is_check_setting(path) or is_manifest(path))]


def _placed_complaints(lines: Sequence[str], file_named: Callable[[str], str | None]) -> Iterator[Complaint]:
    """Reads `file:line: text`, a text above `--> file:line`, and `line:column text` below a file's name."""
    heading, title = None, ""
    for line in lines:
        placed, under = _PLACED.match(line), _UNDER_A_FILE.match(line)
        if placed and (path := file_named(placed["path"])):
            text = title if placed["arrow"] else placed["says"].strip(" :-")
            if text and not _ASIDE.match(text):
                yield Complaint(path, text, int(placed["line"]))
            title = ""
        elif under and heading:
            yield Complaint(heading, " ".join(under[2].split()), int(under[1]))
        elif line[:1].strip():
            heading, title = file_named(line.strip()), line.strip()


def new_complaints(
    old: Sequence[Complaint], new: Sequence[Complaint], old_path: Callable[[str], str]
) -> list[Complaint]:
    """Returns those of a kind that there is more of. So code can move, or be renamed, with its old complaints."""

    def kind(complaint: Complaint) -> str:
        return _PARTICULARS.sub("", complaint.text) or old_path(complaint.path)

    # The sandbox lacks something that the CI has, and the patch is not to blame for meeting that again.
    if any(_MISSING_PACKAGE.search(each.text) for each in old):
        new = [each for each in new if not _MISSING_PACKAGE.search(each.text)]
    grown = Counter(map(kind, new)) - Counter(map(kind, old))
    known = Counter((each.path, each.text) for each in old)
    found = []
    for each in new:
        known[old_path(each.path), each.text] -= 1
        if grown[kind(each)] and known[old_path(each.path), each.text] < 0:
            found.append(each)
    return found
