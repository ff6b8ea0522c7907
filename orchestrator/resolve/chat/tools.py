"""The read tools within a chat's limits, and an `edit_file` that only proposes."""

import asyncio
import difflib
import re
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import islice
from pathlib import Path

from resolve.chat.records import Edit
from resolve.chat.tree import MAX_FILE_BYTES, Tree, followed, lines_of
from resolve.core.encoding import Decoded, decode
from resolve.core.events import AnswerEvent, FileRead, ToolResult
from resolve.core.masking import MASK, Masker, shared_length, unmasked
from resolve.core.ports import Shell
from resolve.core.record import Record
from resolve.core.tool import AnyTool, Tool, ToolError
from resolve.tools.files import EditFile, ReadFile
from resolve.tools.masked_edits import with_real_values
from resolve.tools.paging import PAGE_LINES
from resolve.tools.paths import relative
from resolve.tools.replacement import replace_once
from resolve.tools.search import GLOB, GREP, LIST_DIR

MAX_RESULT_BYTES = 64 << 10
_ROOM = MAX_RESULT_BYTES - 200  # the rest is for a last line that says what was left out
_MASK_OR_CHARACTER = re.compile(f"{MASK.pattern}|.", re.ASCII | re.DOTALL)
_READ = "Read a text file. Each line follows its number and a tab."
_EDIT = (
    "Propose to replace old_string, which must match exactly once, with new_string. "
    "The user decides after your answer. One edit a file; leave out the line numbers."
)


@dataclass
class ChatTools:
    """`copy` is the tree's. Proposals gather in `edits`, and are numbered after the `earlier` ones of the `thread`."""

    tree: Tree
    copy: Path
    thread: str
    earlier: int
    masker: Masker
    edits: list[Edit] = field(default_factory=list)

    def offered(self, names: tuple[str, ...]) -> dict[str, AnyTool]:
        """Whatever a role names, there is no other."""
        tools: list[AnyTool] = [
            Tool("read_file", _READ, ReadFile, self._read),
            *(replace(each, use=partial(_bounded, each)) for each in (LIST_DIR, GLOB, GREP)),
            Tool("edit_file", _EDIT, EditFile, self._edit),
        ]
        return {tool.name: tool for tool in tools if tool.name in names}

    def page(self, call: ReadFile) -> str:
        text = self.masker.text(self.tree.text(followed(self.copy, relative(call.path))))
        lines, first = lines_of(text), call.offset or 1
        if first > len(lines):
            return f"[The file has {len(lines)} lines.]"
        chosen = lines[first - 1 :][: call.limit or PAGE_LINES]
        chosen[0] = chosen[0][(call.column or 1) - 1 :]
        whole = "\n".join(f"{number}\t{line}" for number, line in enumerate(chosen, first))
        if (shown := _cut(whole)) != whole and "\n" not in shown:
            column = (call.column or 1) + len(shown.partition("\t")[2])
            return f"{shown}\n[Part of line {first} of {len(lines)}. For more: offset={first}, column={column}.]"
        last = first + shown.count("\n")
        return shown + f"\n[Lines {first}-{last} of {len(lines)}. For more: offset={last + 1}.]" * (last < len(lines))

    async def _read(self, _: Shell, call: ReadFile) -> FileRead:
        return FileRead(path=relative(call.path), output=await asyncio.to_thread(self.page, call))

    async def _edit(self, _: Shell, call: EditFile) -> ToolResult:
        self.edits.append(edit := await asyncio.to_thread(self._proposal, relative(call.path), call))
        return ToolResult(output=f"Proposed, at line {edit.line}. The file stays as it is until the user applies it.")

    def _proposal(self, path: str, call: EditFile) -> Edit:
        if (real := followed(self.copy, path)) != path:
            raise ToolError(f"{path} is reached through a link. Edit {real}.")
        if any(each.path == path for each in self.edits):
            raise ToolError(f"An edit to {path} waits already. Say in your answer what else should change.")
        old = self.tree.text(path)
        if not call.old_string:
            raise ToolError("old_string is empty. You cannot make a file, only replace a passage.")
        mark = "\ufeff" * old.startswith("\ufeff")
        passages = (with_real_values(self.masker, old, passage) for passage in (call.old_string, call.new_string))
        new, line = replace_once(old.removeprefix(mark), *passages)
        new = mark + new
        if (codec := (decode(old.encode()) or Decoded("")).codec) != "utf-8" and not new.isascii():
            raise ToolError(f"{path} declares the encoding {codec}. Keep to ASCII, or use an escape.")
        if "\0" in new or len(new.encode()) > MAX_FILE_BYTES or new == old:
            raise ToolError(f"That would leave {path} as it is, over 1 MiB, or no longer text.")
        shown_old, shown_new = self.masker.text(old), self.masker.text(new)
        hidden = self.masker.hidden_in(old)
        start, had, wanted = _changed_part(shown_old, shown_new)
        if set(MASK.findall(had)) != set(MASK.findall(wanted)):
            raise ToolError(
                "An edit cannot add or remove a secret, because it is stored. Tell the user what to change."
            )
        return Edit(
            id=f"{self.thread}.{self.earlier + len(self.edits) + 1}",
            path=path,
            line=line,
            diff=_diff(shown_old, shown_new),
            offset=len(unmasked(start, hidden)),
            old=had,
            new=wanted,
            secret_lengths={mask: len(value) for mask, value in hidden.items() if mask in had},
            before=self.tree.digest(path),
            after=self.tree.having(path, new).digest(path),
        )


async def _bounded(tool: AnyTool, shell: Shell, call: Record) -> AnswerEvent:
    assert tool.use
    answer = await tool.use(shell, call)
    shown = _cut(answer.output)
    return answer if shown == answer.output else answer.model_copy(update={"output": f"{shown}\n[There is more.]"})


def _cut(text: str) -> str:
    """At the end of a line, unless the first is too long."""
    head = text.encode()[:_ROOM].decode(errors="ignore")
    return text if head == text else head.rpartition("\n")[0] or head


def _changed_part(old: str, new: str) -> tuple[str, str, str]:
    """Returns the start that both texts share, and the passage that differs as each has it. No mask is split."""
    before, after = _MASK_OR_CHARACTER.findall(old), _MASK_OR_CHARACTER.findall(new)
    head = shared_length(before, after)
    tail = shared_length(before[head:][::-1], after[head:][::-1])
    return "".join(before[:head]), "".join(before[head : len(before) - tail]), "".join(after[head : len(after) - tail])


def _diff(old: str, new: str) -> str:
    hunks = islice(difflib.unified_diff(lines_of(old), lines_of(new), lineterm=""), 2, None)
    return "\n".join(hunks) or "Only line ends change."
