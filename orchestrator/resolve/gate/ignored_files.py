"""Finds the ignored files on the user's disk that the checks looked for and did not find."""

import posixpath
import re
import shlex
from collections.abc import Collection, Iterable, Iterator

from resolve.core.events import CheckRun
from resolve.core.text import join_names

_MAX_NAMED = 5
_NOT_FOUND = re.compile(
    r"(?i)no such file|not ?found|no module named|ENOENT|does(?: not|n't) exist|no matching files|no rule to make"
    r"|(?:cannot|can't|could not|couldn't|failed to|unable to) (?:find|open|read|load|resolve|import|stat)"
    r"|is not in (?:std|GOROOT)|provides package"
)
# A name is in quotes or has a dot or a slash, which tells it from the words of the message.
_NAME = re.compile(r"""['"`\u2018]([^'"`\u2018\u2019]+)['"`\u2019]|([\w@+./-]+)""")
_RELATIVE_START = re.compile(r"^(?:/workspace/|\.*/)+")


def missing_names(runs: Iterable[CheckRun]) -> set[str]:
    """Returns the modules and paths that failing checks say they cannot find. Held-out tests have no say."""
    names = set()
    for run in runs:
        if run.tree.startswith("holdout") or (run.exit_code == 0 and not run.report.failed):
            continue
        lines = "\n".join([run.output, *run.report.details.values()]).splitlines()
        for line in filter(_NOT_FOUND.search, lines):
            for quoted, word in _NAME.findall(line):
                if quoted or re.search(r"[./]\w", word):
                    names.add(_RELATIVE_START.sub("", posixpath.normpath(quoted or word.rstrip("."))))
    return names


def describe_needed_files(
    missing: Collection[str], ignored: Iterable[str], base: Iterable[str], workdir: str
) -> str | None:
    """Names the `ignored` files that go by a `missing` name, and the option that lets them in, if there are any.

    A whole folder is named only if the `base` has no file in it.
    """
    names = {*missing, *(name.replace(".", "/") for name in missing)}
    endings = {ending for name in names for ending in _endings(name) if "/" in ending}
    base_folders = {folder for path in base for folder in _folders_above(path)}

    def is_missed(path: str) -> bool:
        spellings = (path, posixpath.splitext(path)[0], re.sub(r"(?<=\w)\.[^/]*$", "", path))
        return any(spelling in endings or not names.isdisjoint(_endings(spelling)) for spelling in spellings)

    needed = set()
    for path in ignored:
        candidates = [*(folder for folder in _folders_above(path) if folder not in base_folders), path]
        needed.update([*filter(is_missed, candidates)][:1])
    if not needed:
        return None
    named = sorted(needed)
    flags = [word for path in named[:_MAX_NAMED] for word in ("--include", _as_pattern(path, workdir))]
    return (
        f"The checks cannot find {join_names(named, _MAX_NAMED)}, which you have on disk. What git ignores, and "
        f"untracked credentials, stay out of the sandbox. To let that in, pass `{shlex.join(flags)}` or set `include`."
    )


def _endings(path: str) -> Iterator[str]:
    """Yields the path, and then the path without each of its leading folders."""
    parts = path.split("/")
    return ("/".join(parts[start:]) for start in range(len(parts)))


def _folders_above(path: str) -> Iterator[str]:
    return (path[: slash.start()] for slash in re.finditer("/", path))


def _as_pattern(path: str, workdir: str) -> str:
    """Returns a pattern for that path alone. Without a slash, it would match the name in every folder."""
    relative = posixpath.relpath(f"/{path}", f"/{workdir}")
    return relative if "/" in relative else f"./{relative}"
