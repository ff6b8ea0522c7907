"""Implements the tools `read_file`, `write_file` and `edit_file`."""

import shlex
from dataclasses import replace
from functools import partial

from pydantic import Field, NonNegativeInt, PositiveInt

from resolve.core.encoding import Decoded, decode
from resolve.core.events import FileRead, ToolResult
from resolve.core.masking import Masker
from resolve.core.ports import Shell
from resolve.core.text import decode_escaped, encode_escaped, ends_lines_with_cr
from resolve.core.tool import AnyTool, Arguments, Tool, ToolError
from resolve.tools.editing import replace_once, with_real_values
from resolve.tools.paging import PAGE_LINES, page
from resolve.tools.paths import run_on, workspace_path

MAX_TEXT_BYTES = 32 << 20

_READ = f"""
[ -e "$path" ] || exit 1
[ -f "$path" ] || {{ [ -d "$path" ] && echo "it is a folder" || echo "it is not a regular file"; exit 2; }}
head -c {MAX_TEXT_BYTES + 1} "$path" || exit 2
"""
# Writing in place keeps the file's mode, and a link stays a link.
_WRITE = '{ [ -d "${path%/*}" ] || mkdir -p "${path%/*}"; } && CONTENT >"$path" || exit 2'
_MAX_INLINE_BYTES = 8192  # Up to this size, putting the text in the script is quicker than starting `cat`.


class ReadFile(Arguments):
    path: str
    offset: NonNegativeInt | None = Field(None, description="First line, from 1.")
    limit: PositiveInt | None = Field(None, description=f"Lines; {PAGE_LINES} by default.")
    column: PositiveInt | None = None


class WriteFile(Arguments):
    path: str
    content: str


class EditFile(Arguments):
    path: str
    old_string: str
    new_string: str


def render_page(file: Decoded, offset: int = 1, limit: int = PAGE_LINES, column: int = 1) -> str:
    """Returns one page of a file as a model is shown it, under a note of its encoding unless that is UTF-8."""
    text = decode_escaped(page(file.text, offset, limit, column).encode("utf-8", "surrogateescape"))
    return text if file.codec == "utf-8" else f"[Stored as {file.codec}; edits keep that.]\n{text}"


async def _read_file(masker: Masker, shell: Shell, call: ReadFile) -> FileRead:
    file = await _read_text(shell, call.path)
    file = replace(file, text=masker.text(file.text))  # Before paging, which could split a secret.
    output = render_page(file, call.offset or 1, call.limit or PAGE_LINES, call.column or 1)
    return FileRead(path=workspace_path(call.path), output=output)


async def _write_file(masker: Masker, shell: Shell, call: WriteFile) -> ToolResult:
    """Writes a file. One that exists keeps its line ends if they are uniform, and its encoding if the text fits it."""
    before = await _read_bytes(shell, call.path)
    old = (decode(before) if before else None) or Decoded("")
    content = with_real_values(masker, old.text, call.content)
    if old.mark:
        content = content.removeprefix("\ufeff")
    kept = []
    if "\r" not in content and 0 < old.text.count("\r\n") == old.text.count("\n"):
        content = content.replace("\n", "\r\n")
        kept.append("CRLF line ends")
    elif "\r" not in content and ends_lines_with_cr(old.text):
        content = content.replace("\n", "\r")
        kept.append("CR line ends")
    conversion = ""
    try:
        data = old.encode(content)
        if old.codec != "utf-8":
            kept.append(f"{old.codec} encoding")
    except UnicodeEncodeError:
        data = content.encode()
        conversion = f" It is now UTF-8, because {old.codec} cannot hold this text."
    await _write_bytes(shell, call.path, data)
    keeping = f", keeping its {' and '.join(kept)}" if kept else ""
    return ToolResult(output=f"Wrote {call.path}{keeping}.{conversion}")


async def _edit_file(masker: Masker, shell: Shell, call: EditFile) -> ToolResult:
    file = await _read_text(shell, call.path)
    old, new = (with_real_values(masker, file.text, passage) for passage in (call.old_string, call.new_string))
    text, line = replace_once(file.text, *_restore_stray_bytes(file, old, new))
    try:
        data = file.encode(text)
    except UnicodeEncodeError as error:
        missing = error.object[error.start]
        raise ToolError(f"{call.path} is stored as {file.codec}, which has no {missing!r}. Use an escape.") from error
    await _write_bytes(shell, call.path, data)
    return ToolResult(output=f"Edited {call.path} at line {line}.")


def _restore_stray_bytes(file: Decoded, old: str, new: str) -> tuple[str, str]:
    r"""Turns `\xNN` in the passages back into the invalid bytes that the model was shown in that form.

    Source code can hold those four characters too, so a passage that matches as it is stays unchanged.
    """
    raw_old, raw_new = (encode_escaped(passage).decode("utf-8", "surrogateescape") for passage in (old, new))
    lines = file.text.replace("\r\n", "\n")
    return (raw_old, raw_new) if old not in lines and raw_old in lines else (old, new)


async def _read_bytes(shell: Shell, path: str) -> bytes | None:
    """Returns the file's content, or None if there is no such file."""
    output = await run_on(shell, path, _READ, keep=MAX_TEXT_BYTES)
    if output.skipped:
        raise ToolError(f"{path} is over {MAX_TEXT_BYTES >> 20} MiB. Use grep or the shell.")
    return None if output.exit_code else output.data


async def _read_text(shell: Shell, path: str) -> Decoded:
    data = await _read_bytes(shell, path)
    if data is None:
        raise ToolError(f"{path}: no such file. Use glob to find it.")
    file = decode(data)
    if file is None:
        raise ToolError(f"{path} is a binary file of {len(data):,} bytes.")
    return file


async def _write_bytes(shell: Shell, path: str, data: bytes) -> None:
    if ".git" in workspace_path(path).lower().split("/"):
        raise ToolError(f"{path} is inside .git, which is never part of the patch.")
    if len(data) > _MAX_INLINE_BYTES or b"\0" in data:
        await run_on(shell, path, _WRITE.replace("CONTENT", "cat"), stdin=data)
    else:
        text = shlex.quote(data.decode("utf-8", "surrogateescape"))
        await run_on(shell, path, _WRITE.replace("CONTENT", f"printf %s {text}"))


def _written_path(call: WriteFile | EditFile) -> str:
    return workspace_path(call.path)


def file_tools(masker: Masker) -> list[AnyTool]:
    """Makes the three tools. They show the secrets of `masker` as masks, and keep the real values in the files."""
    return [
        Tool("read_file", "Read a text file, a large page at a time.", ReadFile, partial(_read_file, masker)),
        Tool(
            "write_file",
            "Make or replace a file, and its folders.",
            WriteFile,
            partial(_write_file, masker),
            changes_files=True,
            writes=_written_path,
        ),
        Tool(
            "edit_file",
            "Replace old_string, which must match exactly once, with new_string.",
            EditFile,
            partial(_edit_file, masker),
            changes_files=True,
            writes=_written_path,
        ),
    ]
