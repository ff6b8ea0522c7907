"""Finds the ignored files that a patch's new code names. They are on the author's disk, and in no patch."""

import posixpath
import re
from collections.abc import Collection, Iterable, Iterator

from resolve.core.credentials import is_credential
from resolve.core.files import Files
from resolve.languages.file_endings import is_shell_script
from resolve.languages.paths import is_source

_FILE_NAME = re.compile(r"""["'`/ ](\w[\w./-]{0,200}\.\w+)(?=["'`]|$)""")
_IMPORT = re.compile(r"\s*(import|from|(pub )?mod) |.*\brequire\(")
_WRITES = re.compile(r"""(?i)["'][wax]b?\+?["']|write|save|dump|create|output|unlink|remove|exists| >|\bto_\w+\(""")
_PRODUCT = re.compile(r"(^|/)(build|dist|target|out|coverage|logs?|te?mp)/|\.log$")


def needed_files(
    base: Files, head: Files, changed: Iterable[str], ignored: Collection[str]
) -> Iterator[tuple[str, str, int]]:
    """Yields an ignored path, and the file and line that name it. A folder in `ignored` ends in a slash."""
    candidates = [path for path in ignored if not (is_credential(path) or _PRODUCT.search(path) or path in head.paths)]
    for user in changed if candidates else ():
        if not (is_source(user) or is_shell_script(user)):
            continue
        old_lines = set(base.text(user).split("\n"))
        for number, line in enumerate(head.text(user).split("\n"), 1):
            if line not in old_lines and not _WRITES.search(line) and not line.lstrip().startswith(("# ", "//")):
                yield from ((path, user, number) for path in _named_in(line, candidates, base, head))


def _named_in(line: str, ignored: Collection[str], base: Files, head: Files) -> Iterator[str]:
    """Yields the ignored paths that a line names, unless the patch has such a file or the base's code knew of it."""
    names = [f"/{name}" for name in _FILE_NAME.findall(line)]
    modules = set(re.findall(r"[\w-]+", line)) if _IMPORT.match(line) else set()
    for path in ignored if names or modules else ():
        stem = posixpath.splitext(posixpath.basename(path))[0]
        found = [name for name in names if f"/{path}".endswith(name) or (path.endswith("/") and f"/{path}" in name)]
        if found:
            word, is_there = posixpath.basename(found[0]), any(f"/{each}".endswith(found[0]) for each in head.paths)
        elif is_source(path) and stem in modules:
            word, is_there = stem, any(f"/{stem}." in f"/{each}" or f"/{stem}/" in f"/{each}" for each in head.paths)
        else:
            continue
        if not is_there and not any(map(is_source, base.files_mentioning(word))):
            yield path
