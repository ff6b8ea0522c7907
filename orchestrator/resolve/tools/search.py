"""`list_dir`, `glob` and `grep`."""

import shlex

from pydantic import Field, PositiveInt

from resolve.core.events import ToolResult
from resolve.core.globs import Glob
from resolve.core.output import OUTPUT_LIMIT
from resolve.core.ports import Shell
from resolve.core.text import readable
from resolve.core.tool import Tool, ToolError
from resolve.tools.arguments import Arguments
from resolve.tools.paths import MUST_EXIST, run_on

_LISTING_BYTES = 64 << 20
_GLOB_LIMIT = 200
_SKIPPED = (".git", "node_modules", "__pycache__", ".venv")
_FIND = f"find . \\( {' -o '.join(f'-name {name}' for name in _SKIPPED)} \\) -prune -o ! -type d -print0 2>/dev/null; :"
_GREP = """
if command -v rg >/dev/null; then
    rg -Hn --no-heading --hidden --sort path --max-columns 300 --max-columns-preview {rg_glob} -g '!.git' \\
        -e {pattern} "$path"
else
    find "$path" -name .git -prune -o -type f {find_glob} -exec grep -HnE -e {pattern} {{}} +
fi
"""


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
    output = await run_on(shell, call.path or ".", MUST_EXIST + 'ls -Ap "$path" || exit 2', keep=_LISTING_BYTES)
    names = [name for name in readable(output.data).split("\n")[:-1] if name != ".git/"]
    return ToolResult(output=_first(names, len(names), "Use glob.") or "The folder is empty.")


async def _glob(shell: Shell, call: FindFiles) -> ToolResult:
    pattern = Glob(call.pattern.removeprefix("/workspace"))
    output = await run_on(shell, ".", _FIND, keep=_LISTING_BYTES)
    paths = sorted(path for name in output.data.split(b"\0")[:-1] if pattern.matches(path := readable(name[2:])))
    return ToolResult(output=_first(paths, call.limit or _GLOB_LIMIT, "Narrow the pattern.") or "No file matches.")


async def _grep(shell: Shell, call: Grep) -> ToolResult:
    if "\0" in call.pattern + (call.glob or ""):
        raise ToolError("A pattern cannot hold a NUL character.")
    script = _GREP.format(
        pattern=shlex.quote(call.pattern),
        rg_glob=f"-g {shlex.quote(call.glob)}" if call.glob else "",
        find_glob=f"-name {shlex.quote(call.glob.rpartition('/')[2])}" if call.glob else "",
    )
    output = await run_on(shell, call.path or ".", MUST_EXIST + script, keep=1 << 20)
    lines = [line.removeprefix("./").rstrip("\r")[:500] for line in readable(output.data).split("\n")[:-1]]
    return ToolResult(output=_first(lines, len(lines), "Narrow the search.", bool(output.skipped)) or "No match.")


def _first(lines: list[str], most: int, advice: str, incomplete: bool = False) -> str:
    shown, room = [], OUTPUT_LIMIT
    for line in lines[:most]:
        if (room := room - len(line) - 1) < 0:
            break
        shown.append(line)
    if len(shown) < len(lines):
        shown.append(f"[{'Over ' * incomplete}{len(lines) - len(shown):,} more. {advice}]")
    return "\n".join(shown)


LIST_DIR = Tool("list_dir", "List a folder.", ListDir, _list_dir)
GLOB = Tool("glob", "Find files by a pattern such as src/**/*.py.", FindFiles, _glob)
GREP = Tool("grep", "Search files for a regular expression. Gives path:line:text.", Grep, _grep)
