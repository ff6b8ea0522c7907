"""The tools. None writes to the user's files, chooses a sandbox or a set-up, or decides a review."""

import asyncio
import base64
import json
from typing import Annotated, Any, ClassVar

from mcp import types
from pydantic import ConfigDict, Field, PositiveFloat, PositiveInt, StringConstraints

from resolve.config.files import validated
from resolve.core.enums import Kind, LearningKind
from resolve.core.errors import NotFoundError, ResolveError
from resolve.core.learning import AGENT, LearningList, ProjectIdentity
from resolve.core.options import Options
from resolve.core.record import Record
from resolve.core.submission import MAX_TASK_CHARACTERS, Name
from resolve.mcp_server.runs import McpRuns, Report, patch_for_a_model
from resolve.runs.control import cancel

INSTRUCTIONS = (
    "resolve takes a task and a repository, and returns a patch with proof. It works on a copy in a sandbox, and "
    "never changes your files. Call run_start, then run_follow while `status` is `running`, then run_patch. "
    "Only the verdict `pass` means that a change is shown to work."
)
_PAGE_CHARACTERS = 60_000
Text = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, pattern=r"^[^\x00]*$")]
Wait = Annotated[float, Field(ge=0, le=600, description="Seconds to wait for the run's end. It goes on afterwards.")]


class Call(Record):
    """A tool: the docstring describes it to the client, and the fields are its arguments."""

    model_config = ConfigDict(extra="forbid")
    only_reads: ClassVar[bool] = False

    async def make(self, desk: McpRuns, report: Report) -> Record:
        raise NotImplementedError


class InFolder(Call):
    repo: Name = Field(".", description="A folder under the server's roots. A relative one starts at the first.")

    async def project(self, desk: McpRuns) -> ProjectIdentity:
        return await asyncio.to_thread(desk.app.identify_project, desk.roots.folder(self.repo))


class OfRun(Call):
    run_id: Name


class Judging(InFolder):
    checks: tuple[Text, ...] | None = Field(None, description="Shell commands that must pass, such as `pytest -q`.")
    guards: tuple[Text, ...] | None = Field(None, description="Shell commands that must get no worse.")
    detect_guard: bool | None = Field(None, description="With no `guards`, guard the repository's own suite (true).")
    holdout: Name | None = Field(None, description="A folder of tests that no model sees, under the roots.")
    kind: Kind | None = Field(None, description="Sets what proof is enough (fix).")
    allow_test_changes: bool | None = Field(None, description="The change is meant to alter existing tests.")
    require_proof: bool | None = Field(None, description="Pass only what a test shows red, then green.")
    timeout: PositiveFloat | None = Field(None, description="Seconds that the whole run may take.")
    wait: Wait = 45

    @property
    def flags(self) -> dict[str, Any]:
        return self.model_dump(include=set(Options.model_fields), exclude_none=True)


class RunStart(Judging):
    """Have a model do a coding task on a copy of a folder. Gives the result so far, with its `run_id`."""

    task: Text = Field(max_length=MAX_TASK_CHARACTERS)
    multi_agent: bool | None = Field(None, description="Use a planner and an evaluator beside the solver.")
    model: Name | None = Field(None, description="PROVIDER/NAME, in place of the configured one.")
    max_steps: PositiveInt | None = Field(None, description="Model calls.")
    max_cost: PositiveFloat | None = Field(None, description="US dollars.")

    async def make(self, desk: McpRuns, report: Report) -> Record:
        return await desk.follow(await desk.start(self.task, self.repo, self.flags), 0, self.wait, report)


class Verify(Judging):
    """Judge a folder's files against a commit, with no model: the checks run on both. It is a run like any other."""

    base: Name = Field("HEAD", description="The commit that the files are compared with.")

    async def make(self, desk: McpRuns, report: Report) -> Record:
        return await desk.follow(await desk.verify(self.base, self.repo, self.flags), 0, self.wait, report)


class RunFollow(OfRun):
    """Wait for a run. Gives its result so far, and in `progress` what it did lately."""

    only_reads = True
    after: int = Field(0, ge=0, lt=2**31, description="The `seq` of the last answer, to hear only what is new.")
    wait: Wait = 45

    async def make(self, desk: McpRuns, report: Report) -> Record:
        return await desk.follow(desk.find(self.run_id), self.after, self.wait, report)


class PatchPage(Record):
    patch: str
    encoding: str
    next_offset: int | None


class RunPatch(OfRun):
    """A run's patch so far, for `git apply`. A long one comes in pages; one that is not UTF-8, in Base64."""

    only_reads = True
    offset: int = Field(0, ge=0, description="The `next_offset` of the page before.")

    async def make(self, desk: McpRuns, report: Report) -> Record:
        data = await asyncio.to_thread(patch_for_a_model, desk.runs, desk.find(self.run_id))
        try:
            text, encoding = data.decode(), "utf-8"
        except UnicodeDecodeError:
            text, encoding = base64.b64encode(data).decode(), "base64"
        end = self.offset + _PAGE_CHARACTERS
        return PatchPage(patch=text[self.offset : end], encoding=encoding, next_offset=end if end < len(text) else None)


class RunCancel(OfRun):
    """Stop a run. Its work so far is kept."""

    async def make(self, desk: McpRuns, report: Report) -> Record:
        return await asyncio.to_thread(cancel, desk.runs, desk.find(self.run_id))


class LearningWrite(InFolder):
    """Keep one short fact about a project, which its later runs are told."""

    kind: LearningKind
    text: str

    async def make(self, desk: McpRuns, report: Report) -> Record:
        project = await self.project(desk)
        return await asyncio.to_thread(desk.runs.learnings.write, project, self.kind, self.text, AGENT)


class LearningListing(InFolder):
    """What was learnt about a project, the most trusted first."""

    only_reads = True

    async def make(self, desk: McpRuns, report: Report) -> Record:
        return LearningList(learnings=await asyncio.to_thread(desk.runs.learnings.of, await self.project(desk)))


class LearningDelete(InFolder):
    """Forget a learning of a project, unless a person wrote it."""

    id: Name

    async def make(self, desk: McpRuns, report: Report) -> Record:
        return await asyncio.to_thread(desk.runs.learnings.delete, self.id, await self.project(desk), AGENT)


_TOOLS: dict[str, type[Call]] = {
    "run_start": RunStart,
    "run_follow": RunFollow,
    "run_patch": RunPatch,
    "run_cancel": RunCancel,
    "verify": Verify,
    "learning_write": LearningWrite,
    "learning_list": LearningListing,
    "learning_delete": LearningDelete,
}


def listing() -> list[types.Tool]:
    return [
        types.Tool(
            name=name,
            description=tool.__doc__,
            input_schema={key: each for key, each in tool.model_json_schema().items() if key != "description"},
            annotations=types.ToolAnnotations(read_only_hint=tool.only_reads),
        )
        for name, tool in _TOOLS.items()
    ]


async def answer(desk: McpRuns, name: str, arguments: dict[str, Any], report: Report) -> types.CallToolResult:
    try:
        if name not in _TOOLS:
            raise NotFoundError(f"There is no tool {name[:80]!r}", f"The tools are: {', '.join(_TOOLS)}.")
        made = await validated(_TOOLS[name], arguments, name).make(desk, report)
    except ResolveError as error:
        return types.CallToolResult(content=[types.TextContent(text=str(error))], is_error=True)
    value = made.model_dump(mode="json", exclude={"holdout_failed"})  # the client is a model
    text = json.dumps(value, ensure_ascii=False)
    return types.CallToolResult(content=[types.TextContent(text=text)], structured_content=value)
