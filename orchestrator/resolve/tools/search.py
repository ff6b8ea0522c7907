"""The tools that search the sandbox's files: `list_dir`, `glob` and `grep`."""

import re
import shlex

from pydantic import Field, PositiveInt

from resolve.core.command_output import MAX_OUTPUT_CHARACTERS
from resolve.core.events import ToolResult
from resolve.core.globs import Glob
from resolve.core.ports import Shell
from resolve.core.text import decode_escaped
from resolve.core.tool import Arguments, Tool, ToolError
from resolve.languages.registry import UNSEARCHED_FOLDERS
from resolve.tools.paths import MUST_EXIST, escape_name, run_on

_MAX_LISTING_BYTES = 64 << 20
_MAX_GLOB_MATCHES = 200
_SKIPPED_FOLDERS = (".git", *UNSEARCHED_FOLDERS)
# BusyBox's `ls` garbles names that are not ASCII.
_LIST = r"""
[ -d "$path" ] || { echo "it is not a folder"; exit 2; }
[ -r "$path" ] && cd "$path" || { echo "permission denied"; exit 2; }
for name in .[!.]* ..?* *; do
    if [ -d "$name" ]; then printf '%s/\0' "$name"
    elif [ -e "$name" ] || [ -L "$name" ]; then printf '%s\0' "$name"
    fi
done
"""
# Both searches pass over files that cannot be read. Searching nothing tells whether the pattern is at fault.
_RIPGREP = """
[ -d "$path" ] || [ -f "$path" ] || {{ echo "it is not a regular file"; exit 2; }}
command -v rg >/dev/null || exit 1
search() {{ rg --no-config -Hn --no-heading --hidden --sort path {glob} -g '!.git' -e {pattern} "$@"; }}
search --max-columns 300 --max-columns-preview "$path" 2>/dev/null || search /dev/null || [ $? = 1 ] || exit 2
"""
_GREP = """
export LC_ALL=C
echo | grep -qE -e {pattern} || [ $? = 1 ] || exit 2
xargs -0 grep -IHnE -e {pattern} /dev/null 2>/dev/null | cut -c 1-500
"""
_MAX_MATCH_BYTES = 1 << 20
# Brackets, or an escape.
_PATTERN_PIECE = re.compile(r"\[\^?\]?(?:\[:\w+:\]|[^]])*\]|\\.")
_CLASSES = {r"\d": "0-9", r"\w": "[:alnum:]_", r"\s": "[:space:]"}


class ListDir(Arguments):
    path: str | None = None


class FindFiles(Arguments):
    pattern: str = Field(min_length=1)
    limit: PositiveInt | None = None


class Grep(Arguments):
    pattern: str = Field(min_length=1)
    path: str | None = None
    glob: str | None = Field(None, description="Only files like this, such as *.py.")


async def _list_dir(shell: Shell, call: ListDir) -> ToolResult:
    output = await run_on(shell, call.path or ".", MUST_EXIST + _LIST, keep=_MAX_LISTING_BYTES)
    names = sorted(escape_name(name) for name in output.data.split(b"\0")[:-1] if name != b".git/")
    return ToolResult(output=_truncate(names, len(names), "Use glob.") or "The folder is empty.")


async def _glob(shell: Shell, call: FindFiles) -> ToolResult:
    paths = [escape_name(name[2:]) for name in await _find_files(shell, ".", call.pattern, "! -type d")]
    return ToolResult(
        output=_truncate(paths, call.limit or _MAX_GLOB_MATCHES, "Narrow the pattern.") or "No file matches."
    )


async def _grep(shell: Shell, call: Grep) -> ToolResult:
    if "\0" in call.pattern + (call.glob or ""):
        raise ToolError("A pattern cannot hold a NUL character.")
    path = call.path or "."
    glob = call.glob and call.glob.removeprefix("/workspace/").removeprefix("./")
    script = _RIPGREP.format(pattern=shlex.quote(call.pattern), glob=f"-g {shlex.quote(glob)}" if glob else "")
    output = await run_on(shell, path, MUST_EXIST + script, keep=_MAX_MATCH_BYTES)
    if output.exit_code:  # the image has no ripgrep
        names = b"\0".join(await _find_files(shell, path, glob or "*", "-type f"))
        script = _GREP.format(pattern=shlex.quote(_to_posix_pattern(call.pattern)))
        output = await run_on(shell, path, script, stdin=names, keep=_MAX_MATCH_BYTES)
    lines = [line.removeprefix("./").rstrip("\r")[:500] for line in decode_escaped(output.data).split("\n")[:-1]]
    return ToolResult(output=_truncate(lines, len(lines), "Narrow the search.", bool(output.skipped)) or "No match.")


async def _find_files(shell: Shell, path: str, pattern: str, test: str) -> list[bytes]:
    """Returns the paths in order, each after `./`. A skipped folder is entered if the call names it."""
    named = f"{path}/{pattern}".split("/")
    skipping = "".join(f"-name {name} -prune -o " for name in _SKIPPED_FOLDERS if name not in named)
    script = f'find -H "$path" {skipping} {test} -print0 2>/dev/null; :'
    output = await run_on(shell, path, script, keep=_MAX_LISTING_BYTES)
    glob = Glob(pattern.removeprefix("/workspace/"))
    return sorted(name for name in output.data.split(b"\0")[:-1] if glob.matches(escape_name(name[2:])))


def _to_posix_pattern(pattern: str) -> str:
    """Translates Perl's classes, which models write, and of which `grep -E` would silently match nothing."""

    def translate(piece: re.Match[str]) -> str:
        if piece[0] in _CLASSES:
            return f"[{_CLASSES[piece[0]]}]"
        return re.sub(r"\\.", lambda escape: _CLASSES.get(escape[0], escape[0]), piece[0])

    return _PATTERN_PIECE.sub(translate, pattern)


def _truncate(lines: list[str], limit: int, advice: str, incomplete: bool = False) -> str:
    kept, room = [], MAX_OUTPUT_CHARACTERS
    for line in lines[:limit]:
        room -= len(line) + 1
        if room < 0:
            break
        kept.append(line)
    if len(kept) < len(lines):
        over = "Over " if incomplete else ""
        kept.append(f"[{over}{len(lines) - len(kept):,} more. {advice}]")
    return "\n".join(kept)


LIST_DIR = Tool("list_dir", "List a folder.", ListDir, _list_dir)
GLOB = Tool("glob", "Find files by a pattern such as src/**/*.py.", FindFiles, _glob)
GREP = Tool("grep", "Search files for a regular expression. Gives path:line:text.", Grep, _grep)
