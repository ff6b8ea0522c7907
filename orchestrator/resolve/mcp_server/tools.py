"""The tools that the MCP server offers.

None writes to the user's files, chooses a sandbox or a set-up, decides an approval, or accepts a sign-off.
"""

import asyncio
import base64
from typing import Annotated, Any, ClassVar

from mcp import MCPError, types
from pydantic import ConfigDict, Field

from resolve.config.files import validate
from resolve.core.enums import LearningKind
from resolve.core.errors import ResolveError
from resolve.core.learning import AGENT, LearningList, ProjectIdentity
from resolve.core.option_table import RUN_OPTIONS
from resolve.core.options import Options
from resolve.core.record import Record
from resolve.core.submission import MAX_TASK_CHARACTERS, Name, Text, with_options
from resolve.mcp_server.result_size import fit, page_end, to_json
from resolve.mcp_server.runs import McpRuns, ReportProgress, patch_for_a_model
from resolve.runs.control import cancel

INSTRUCTIONS = (
    "resolve takes a task and a repository, and returns a patch with proof. It works on a copy in a sandbox, and "
    "never changes your files. Call run_start, then run_follow while `status` is `running`, then run_patch. "
    "Only the verdict `pass` means that a change is shown to work."
)
Wait = Annotated[
    float, Field(ge=0, le=600, description="Seconds to wait for the run to end. The run continues after that time.")
]
_MCP_OPTIONS = {key: option.mcp for key, option in RUN_OPTIONS.items() if option.mcp}


class McpCall(Record):
    """A call of a tool. A subclass's docstring describes the tool to the client, and its fields are the arguments."""

    model_config = ConfigDict(extra="forbid")
    is_read_only: ClassVar[bool] = False
    is_destructive: ClassVar[bool] = False  # A client assumes that it is, unless it is told.

    async def execute(self, service: McpRuns, report: ReportProgress) -> Record:
        raise NotImplementedError


class FolderCall(McpCall):
    repo: Name = Field(".", description="A folder under the server's roots. A relative one starts at the first.")

    async def project(self, service: McpRuns) -> ProjectIdentity:
        return await asyncio.to_thread(service.app.identify_project, service.roots.folder(self.repo))


class RunCall(McpCall):
    run_id: Name


class NewRunCall(FolderCall):
    """A call that starts a run. The option table says which options each such tool takes."""

    wait: Wait = 45

    @property
    def flags(self) -> dict[str, Any]:
        return self.model_dump(include=set(Options.model_fields), exclude_none=True)


@with_options({key: argument.description for key, argument in _MCP_OPTIONS.items()})
class RunStart(NewRunCall):
    """Have a model do a coding task on a copy of a folder. Gives the result so far, with its `run_id`."""

    task: Text = Field(max_length=MAX_TASK_CHARACTERS)

    async def execute(self, service: McpRuns, report: ReportProgress) -> Record:
        run_id = await service.start(self.task, self.repo, self.flags)
        return await service.follow(run_id, 0, self.wait, report)


@with_options({key: argument.description for key, argument in _MCP_OPTIONS.items() if argument.in_verify})
class Verify(NewRunCall):
    """Judge a folder's files against a commit, with no model: the checks run on both. It is a run like any other."""

    base: Name = Field("HEAD", description="The commit that the files are compared with.")

    async def execute(self, service: McpRuns, report: ReportProgress) -> Record:
        run_id = await service.verify(self.base, self.repo, self.flags)
        return await service.follow(run_id, 0, self.wait, report)


class RunFollow(RunCall):
    """Wait for a run. Gives its result so far, and in `progress` what it did lately."""

    is_read_only = True
    after: int = Field(0, ge=0, lt=2**31, description="The `seq` of the last answer, to get only what is new.")
    wait: Wait = 45

    async def execute(self, service: McpRuns, report: ReportProgress) -> Record:
        return await service.follow(service.find(self.run_id), self.after, self.wait, report)


class PatchPage(Record):
    patch: str
    encoding: str
    next_offset: int | None


class RunPatch(RunCall):
    """A run's patch so far, for `git apply`. A long one comes in pages; one that is not UTF-8, in Base64."""

    is_read_only = True
    offset: int = Field(0, ge=0, description="The `next_offset` of the page before.")

    async def execute(self, service: McpRuns, report: ReportProgress) -> Record:
        data = await asyncio.to_thread(patch_for_a_model, service.runs, service.find(self.run_id))
        try:
            text, encoding = data.decode(), "utf-8"
        except UnicodeDecodeError:
            text, encoding = base64.b64encode(data).decode(), "base64"
        end = page_end(text, self.offset)
        return PatchPage(patch=text[self.offset : end], encoding=encoding, next_offset=end if end < len(text) else None)


class RunCancel(RunCall):
    """Stop a run. Its work so far is kept."""

    is_destructive = True

    async def execute(self, service: McpRuns, report: ReportProgress) -> Record:
        return await asyncio.to_thread(cancel, service.runs, service.find(self.run_id))


class LearningWrite(FolderCall):
    """Keep one short fact about a project, which its later runs are told."""

    kind: LearningKind
    text: str

    async def execute(self, service: McpRuns, report: ReportProgress) -> Record:
        project = await self.project(service)
        return await asyncio.to_thread(service.runs.learnings.write, project, self.kind, self.text, AGENT)


class LearningListing(FolderCall):
    """What was learnt about a project, the most trusted first."""

    is_read_only = True

    async def execute(self, service: McpRuns, report: ReportProgress) -> Record:
        return LearningList(learnings=await asyncio.to_thread(service.runs.learnings.of, await self.project(service)))


class LearningDelete(FolderCall):
    """Forget a learning of a project, unless a person wrote it."""

    is_destructive = True
    id: Name

    async def execute(self, service: McpRuns, report: ReportProgress) -> Record:
        return await asyncio.to_thread(service.runs.learnings.delete, self.id, await self.project(service), AGENT)


_TOOLS: dict[str, type[McpCall]] = {
    "run_start": RunStart,
    "run_follow": RunFollow,
    "run_patch": RunPatch,
    "run_cancel": RunCancel,
    "verify": Verify,
    "learning_write": LearningWrite,
    "learning_list": LearningListing,
    "learning_delete": LearningDelete,
}


def list_tools() -> list[types.Tool]:
    return [
        types.Tool(
            name=name,
            description=tool.__doc__,
            input_schema={key: value for key, value in tool.model_json_schema().items() if key != "description"},
            annotations=types.ToolAnnotations(read_only_hint=tool.is_read_only, destructive_hint=tool.is_destructive),
        )
        for name, tool in _TOOLS.items()
    ]


async def call_tool(
    service: McpRuns, name: str, arguments: dict[str, Any], report: ReportProgress
) -> types.CallToolResult:
    """Executes a call. A tool's failure is its result, for the client's model to read. An unknown tool is an error."""
    if name not in _TOOLS:
        raise MCPError(types.INVALID_PARAMS, f"There is no tool {name[:80]!r}. The tools are: {', '.join(_TOOLS)}.")
    try:
        record = await validate(_TOOLS[name], arguments, name).execute(service, report)
    except ResolveError as error:
        return types.CallToolResult(content=[types.TextContent(text=str(error))], is_error=True)
    # The client is a model, which must learn nothing of held-out tests.
    value = fit(record.model_dump(mode="json", exclude={"holdout_failed"}))
    return types.CallToolResult(content=[types.TextContent(text=to_json(value))], structured_content=value)
