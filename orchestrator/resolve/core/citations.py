"""Finds the citations in an answer, and checks each against the files."""

import re

from resolve.core.ports import CheckpointReader
from resolve.core.result import Citation
from resolve.core.text import pluralize
from resolve.core.text_files import TextFiles
from resolve.core.tool import ToolError

_MAX_CITATIONS = 100
_LOCATION = r"(?::L?(?P<start>\d{1,9})(?:[-\u2013]L?(?P<end>\d{1,9}))?(?!\w)|#(?P<heading>HEADING))"
_BARE = re.compile(r"(?<![\w./:@+-])(?P<path>[\w./@+-]{1,400})" + _LOCATION.replace("HEADING", r"\w(?:[\w-]*\w)?"))
# Only backticks can show where a name with spaces or brackets begins, and where such a heading ends.
_QUOTED = re.compile(r"(?<=`)(?P<path>[^`\n]{1,400}?)" + _LOCATION.replace("HEADING", r"[^`\n]{1,200}") + "(?=`)")
_CODE_BLOCK = re.compile(r"(?ms)^ *(`{3,}+(?![^\n]*`)|~{3,}+).*?(?:^ *\1[`~]*[ \t\r]*$|\Z)")
_FILE_NAME = re.compile(r"(?!.*\.(com|org|net|io|dev|local|internal)$).*\.[A-Za-z]\w{0,9}")
_HEADING = re.compile(r" {0,3}(?P<level>#{1,6})[ \t]+(?P<title>.*)")


def find_citations(answer: str, files: TextFiles[CheckpointReader]) -> tuple[Citation, ...]:
    """Returns each citation once, in order. Blocks of code hold none, and network addresses and times are none."""
    prose = _CODE_BLOCK.sub("", answer)
    quoted = [match for match in _QUOTED.finditer(prose) if _relative(match["path"]) in files.paths]
    covered = {position for match in quoted for position in range(*match.span())}
    bare = [
        match
        for match in _BARE.finditer(prose)
        if match.start() not in covered
        and (_relative(match["path"]) in files.paths or _FILE_NAME.fullmatch(match["path"]))
    ]
    unique = {match[0]: match for match in sorted([*quoted, *bare], key=lambda match: match.start())}
    return tuple(_check_citation(match, files) for match in list(unique.values())[:_MAX_CITATIONS])


def _relative(path: str) -> str:
    return path.removeprefix("/workspace/").removeprefix("./")


def _check_citation(match: re.Match[str], files: TextFiles[CheckpointReader]) -> Citation:
    path = _relative(match["path"])
    if path not in files.paths:
        longer_paths = [candidate for candidate in files.paths if candidate.endswith(f"/{path}")]
        if len(longer_paths) == 1:
            path = longer_paths[0]
    try:
        start, end = _cited_lines(match, path, files.lines(path))
    except ToolError as error:
        return Citation(text=match[0], path=path, fault=str(error))
    return Citation(text=match[0], path=path, start=start, end=end)


def _cited_lines(match: re.Match[str], path: str, lines: list[str]) -> tuple[int, int]:
    line_anchor = re.fullmatch(r"L(\d{1,9})(?:-L?(\d{1,9}))?", match["heading"] or "")
    if match["heading"] and not line_anchor:
        return _section_lines(path, lines, match["heading"])
    first, last = line_anchor.groups() if line_anchor else (match["start"], match["end"])
    start, end = int(first), int(last or first)
    if not 1 <= start <= end <= len(lines):
        raise ToolError(f"{path} has {pluralize(len(lines), 'line')}.")
    return start, end


def _section_lines(path: str, lines: list[str], title: str) -> tuple[int, int]:
    """Returns the first and last line of a Markdown section, which ends at the next heading that is as high."""
    prose = _CODE_BLOCK.sub(lambda block: "\n" * block[0].count("\n"), "\n".join(lines))
    matches = enumerate(map(_HEADING.match, prose.split("\n")), 1)
    headings = [(number, len(match["level"]), match["title"]) for number, match in matches if match]
    for start, level, found_title in headings:
        if _normalize_title(found_title) == _normalize_title(title):
            following = (number for number, other_level, _ in headings if number > start and other_level <= level)
            return start, next(following, len(lines) + 1) - 1
    raise ToolError(f"{path} has no such heading.")


def _normalize_title(title: str) -> str:
    """Keeps only letters and digits, because sites differ in how their anchors spell the rest."""
    return re.sub(r"[\W_]", "", title.casefold())
