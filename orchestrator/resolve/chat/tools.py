"""A chat's tools: the reading tools with smaller limits, and an `edit_file` that only proposes."""

import asyncio
import difflib
import re
from collections.abc import Collection
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import islice
from pathlib import Path

from resolve.chat.files import VisibleFiles, follow_links
from resolve.chat.records import ProposedEdit
from resolve.core.encoding import Decoded, decode
from resolve.core.events import AnswerEvent, FileRead, ToolResult
from resolve.core.masking import MASK, Masker, shared_length, unmask
from resolve.core.pictures import MAX_PICTURE_BYTES
from resolve.core.ports import Shell
from resolve.core.record import Record
from resolve.core.text_files import MAX_FILE_BYTES, split_lines
from resolve.core.tool import AnyTool, Tool, ToolError
from resolve.tools.editing import apply_edits
from resolve.tools.files import EditFile, ReadFile, show_picture
from resolve.tools.grep import GREP
from resolve.tools.paging import PAGE_LINES
from resolve.tools.paths import workspace_only, workspace_path
from resolve.tools.search import GLOB, LIST_DIR

MAX_RESULT_BYTES = 64 << 10
_MAX_TEXT_BYTES = MAX_RESULT_BYTES - 200  # The rest is for a last line that says what was left out.
_MASK_OR_CHARACTER = re.compile(f"{MASK.pattern}|.", re.ASCII | re.DOTALL)
_READ_DESCRIPTION = "Read a text file, or see a picture. Each line follows its number and a tab."
_EDIT_DESCRIPTION = (
    "Propose to replace old_string, which must match exactly once, with new_string. "
    "The user decides after your answer. One call a file; leave out the line numbers."
)


@dataclass
class ChatTools:
    """The tools for one question. `copy` is a folder that holds `files`.

    Proposals collect in `edits`, and are numbered after the chat's `earlier_edits`.
    """

    files: VisibleFiles
    copy: Path
    chat_id: str
    earlier_edits: int
    masker: Masker
    edits: list[ProposedEdit] = field(default_factory=list)

    def select(self, names: Collection[str]) -> dict[str, AnyTool]:
        """Returns the chat's tools that have those names. It has no others, whatever a role asks for."""
        tools: list[AnyTool] = [
            Tool("read_file", _READ_DESCRIPTION, ReadFile, self._read),
            *(replace(tool, use=partial(_use_within_limit, workspace_only(tool))) for tool in (LIST_DIR, GLOB, GREP)),
            Tool("edit_file", _EDIT_DESCRIPTION, EditFile, self._edit),
        ]
        return {tool.name: tool for tool in tools if tool.name in names}

    def read_page(self, call: ReadFile) -> str:
        """Returns numbered lines of a file, with secrets masked, and says how to get the rest."""
        text = self.masker.text(self.files.text(follow_links(self.copy, workspace_path(call.path))))
        lines, first = split_lines(text), call.offset or 1
        if first > len(lines):
            return f"[The file has {len(lines)} lines.]"
        chosen = lines[first - 1 :][: call.limit or PAGE_LINES]
        chosen[0] = chosen[0][(call.column or 1) - 1 :]
        whole = "\n".join(f"{number}\t{line}" for number, line in enumerate(chosen, first))
        shown = _truncate(whole)
        if shown != whole and "\n" not in shown:
            column = (call.column or 1) + len(shown.partition("\t")[2])
            return f"{shown}\n[Part of line {first} of {len(lines)}. For more: offset={first}, column={column}.]"
        last = first + shown.count("\n")
        if last < len(lines):
            return f"{shown}\n[Lines {first}-{last} of {len(lines)}. For more: offset={last + 1}.]"
        return shown

    async def _read(self, _: Shell, call: ReadFile) -> FileRead:
        return await asyncio.to_thread(self._picture_or_page, call)

    def _picture_or_page(self, call: ReadFile) -> FileRead:
        path = workspace_path(call.path)
        data = self.files.data(follow_links(self.copy, path), MAX_PICTURE_BYTES)
        return show_picture(path, data or b"") or FileRead(path=path, output=self.read_page(call))

    async def _edit(self, _: Shell, call: EditFile) -> ToolResult:
        edit = await asyncio.to_thread(self._propose, workspace_path(call.path), call)
        self.edits.append(edit)
        return ToolResult(output=f"Proposed, at line {edit.line}. The file stays as it is until the user applies it.")

    def _propose(self, path: str, call: EditFile) -> ProposedEdit:
        real = follow_links(self.copy, path)
        if real != path:
            raise ToolError(f"{path} is reached through a link. Edit {real}.")
        if any(edit.path == path for edit in self.edits):
            raise ToolError(f"An edit to {path} waits already. Say in your answer what else should change.")
        old = self.files.text(path)
        edits = call.all_edits()
        if not all(edit.old_string for edit in edits):
            raise ToolError("old_string is empty. You cannot make a file, only replace a passage.")
        byte_order_mark = "\ufeff" if old.startswith("\ufeff") else ""
        new, lines = apply_edits(self.masker, old.removeprefix(byte_order_mark), edits)
        new = byte_order_mark + new
        codec = (decode(old.encode()) or Decoded("")).codec
        if codec != "utf-8" and not new.isascii():
            raise ToolError(f"{path} declares the encoding {codec}. Keep to ASCII, or use an escape.")
        if "\0" in new or len(new.encode()) > MAX_FILE_BYTES or new == old:
            raise ToolError(f"That would leave {path} as it is, over 1 MiB, or no longer text.")
        shown_old, shown_new = self.masker.text(old), self.masker.text(new)
        hidden = self.masker.hidden_in(old)
        start, old_passage, new_passage = _changed_part(shown_old, shown_new)
        if set(MASK.findall(old_passage)) != set(MASK.findall(new_passage)):
            raise ToolError(
                "An edit cannot add or remove a secret, because it is stored. Tell the user what to change."
            )
        return ProposedEdit(
            id=f"{self.chat_id}.{self.earlier_edits + len(self.edits) + 1}",
            path=path,
            line=min(lines),
            diff=_diff(shown_old, shown_new),
            offset=len(unmask(start, hidden)),
            old=old_passage,
            new=new_passage,
            secret_lengths={mask: len(value) for mask, value in hidden.items() if mask in old_passage},
            before=self.files.digest(path),
            after=self.files.with_text(path, new).digest(path),
        )


async def _use_within_limit(tool: AnyTool, shell: Shell, call: Record) -> AnswerEvent:
    assert tool.use
    answer = await tool.use(shell, call)
    shown = _truncate(answer.output)
    return answer if shown == answer.output else answer.model_copy(update={"output": f"{shown}\n[There is more.]"})


def _truncate(text: str) -> str:
    """Cuts a text to the limit at the end of a line, unless the first line is too long by itself."""
    head = text.encode()[:_MAX_TEXT_BYTES].decode(errors="ignore")
    return text if head == text else head.rpartition("\n")[0] or head


def _changed_part(old: str, new: str) -> tuple[str, str, str]:
    """Returns the start that both texts share, and the passage that differs as each has it. No mask is split."""
    before, after = _MASK_OR_CHARACTER.findall(old), _MASK_OR_CHARACTER.findall(new)
    head = shared_length(before, after)
    tail = shared_length(before[head:][::-1], after[head:][::-1])
    return "".join(before[:head]), "".join(before[head : len(before) - tail]), "".join(after[head : len(after) - tail])


def _diff(old: str, new: str) -> str:
    hunks = islice(difflib.unified_diff(split_lines(old), split_lines(new), lineterm=""), 2, None)
    return "\n".join(hunks) or "Only line ends change."
