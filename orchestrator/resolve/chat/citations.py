"""Finds the citations in an answer, and checks each against the files."""

import re

from resolve.chat.records import Citation
from resolve.chat.tree import Tree
from resolve.core.text import pluralize
from resolve.core.tool import ToolError

_MOST = 100
_PLACE = r"(?::L?(?P<start>\d{1,9})(?:[-\u2013]L?(?P<end>\d{1,9}))?(?!\w)|#(?P<heading>HEADING))"
_BARE = re.compile(r"(?<![\w./:@+-])(?P<path>[\w./@+-]{1,400})" + _PLACE.replace("HEADING", r"\w(?:[\w-]*\w)?"))
# Only code marks can show where a name with spaces or brackets begins, and where such a heading ends.
_MARKED = re.compile(r"(?<=`)(?P<path>[^`\n]{1,400}?)" + _PLACE.replace("HEADING", r"[^`\n]{1,200}") + "(?=`)")
_FENCED = re.compile(r"(?ms)^ *(`{3,}+(?![^\n]*`)|~{3,}+).*?(?:^ *\1[`~]*[ \t\r]*$|\Z)")
_FILE_NAME = re.compile(r"(?!.*\.(com|org|net|io|dev|local|internal)$).*\.[A-Za-z]\w{0,9}")
_HEADING = re.compile(r" {0,3}(#{1,6})[ \t]+(.*)")


def citations_in(answer: str, tree: Tree) -> tuple[Citation, ...]:
    """Each once, in order. Blocks of code hold none, and neither do addresses or times."""
    prose = _FENCED.sub("", answer)
    marked = [each for each in _MARKED.finditer(prose) if _plain(each["path"]) in tree.paths]
    taken = {at for each in marked for at in range(*each.span())}
    bare = [
        each
        for each in _BARE.finditer(prose)
        if each.start() not in taken and (_plain(each["path"]) in tree.paths or _FILE_NAME.fullmatch(each["path"]))
    ]
    found = {each[0]: each for each in sorted([*marked, *bare], key=lambda each: each.start())}
    return tuple(_checked(each, tree) for each in list(found.values())[:_MOST])


def _plain(path: str) -> str:
    return path.removeprefix("/workspace/").removeprefix("./")


def _checked(found: re.Match[str], tree: Tree) -> Citation:
    path = _plain(found["path"])
    if path not in tree.paths and len(longer := [each for each in tree.paths if each.endswith(f"/{path}")]) == 1:
        [path] = longer
    try:
        start, end = _span(found, path, tree.lines(path))
    except ToolError as fault:
        return Citation(text=found[0], path=path, fault=str(fault))
    return Citation(text=found[0], path=path, start=start, end=end)


def _span(found: re.Match[str], path: str, lines: list[str]) -> tuple[int, int]:
    numbers = re.fullmatch(r"L(\d{1,9})(?:-L?(\d{1,9}))?", found["heading"] or "")
    if found["heading"] and not numbers:
        return _section(path, lines, found["heading"])
    first, last = numbers.groups() if numbers else (found["start"], found["end"])
    start, end = int(first), int(last or first)
    if not 1 <= start <= end <= len(lines):
        raise ToolError(f"{path} has {pluralize(len(lines), 'line')}.")
    return start, end


def _section(path: str, lines: list[str], wanted: str) -> tuple[int, int]:
    """From the heading to the next that is as high."""
    prose = _FENCED.sub(lambda block: "\n" * block[0].count("\n"), "\n".join(lines)).split("\n")
    headings = [(number, found) for number, line in enumerate(prose, 1) if (found := _HEADING.match(line))]
    for number, heading in headings:
        if _letters(heading[2]) == _letters(wanted):
            later = (at for at, other in headings if at > number and len(other[1]) <= len(heading[1]))
            return number, next(later, len(lines) + 1) - 1
    raise ToolError(f"{path} has no such heading.")


def _letters(heading: str) -> str:
    """Sites differ in what they do with the rest."""
    return re.sub(r"[\W_]", "", heading.casefold())
