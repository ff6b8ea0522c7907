"""Decides when a detector is tried and whether a new one is kept, and runs it.

A detector is a function that a model wrote to answer one kind of question. Its code runs only in a sandbox.
"""

import json
import re
import shlex
from collections.abc import Mapping, Sequence
from datetime import datetime
from typing import Annotated

from pydantic import Field, StringConstraints, TypeAdapter, ValidationError

from resolve.core.learning import ProjectIdentity
from resolve.core.ports import Shell
from resolve.core.record import Record
from resolve.fastpath.computing import is_one_line
from resolve.fastpath.question import Question

_ASKING = r"(?:what|which|how (?:many|much)|is|convert)\b|.*(?:多少|几|吗|什么)"
_ABOUT_CODE = (
    r"\b(?:fix|add|make|write|implement|refactor|rename|remove|change|update|show|print|why|should|this|our|my|here|we"
    r"|tests?|bugs?|fail\w*|errors?|returns?|functions?|methods?|class|modules?|files?|lines?|code|repo\w*|project"
    r"|commit|branch|issue|version)\b|[a-z]\.[a-z]|[a-z][(/_]|[`#]"
    r"|修|添加|实现|重构|删除|改|测试|代码|函数|文件|项目|仓库|报错|失败|为什么|返回"
)
_ORDINARY_TASKS = (
    "mean() rounds down; fix it",
    "Add a --verbose flag",
    "3/4 tests fail",
    "Upgrade to 1.2.3",
    "404",
    "2024-01-15",
    "#123",
    "What does this project do?",
    "How many retries are there after 3 failures?",
    "What is on port 8080?",
    "修复第 3 个测试",
)
_TASK_TEMPLATES = ("Fix the test for: {}", "{} is wrong in utils.py", "Write a function that answers {}", "修复 {}")
_Keyword = Annotated[str, StringConstraints(strip_whitespace=True, min_length=2, max_length=40, pattern=r"[^\d\s]")]


class Example(Record):
    text: str = Field(max_length=200)
    answer: str = Field(min_length=1, max_length=2000)


class DetectorDraft(Record):
    """A detector as the model submits it, before it has been tested."""

    name: str = Field(pattern=r"^[a-z][a-z0-9_-]{0,39}$", description="For the kind of question, such as nth-prime.")
    keywords: tuple[_Keyword, ...] = Field(
        min_length=1, max_length=5, description="Literal words, all of which every such question holds."
    )
    code: str = Field(max_length=20_000)
    examples: tuple[Example, ...] = Field(
        min_length=3,
        max_length=10,
        description="Other questions of the kind, each with exactly what `detect` returns.",
    )

    def is_triggered_by(self, task: str) -> bool:
        return all(word.casefold() in task.casefold() for word in self.keywords)


class Detector(DetectorDraft):
    """A detector that passed its tests. `question` is the task of the run in `project` that it was written after."""

    question: str
    run_id: str
    created: datetime
    project: ProjectIdentity | None = None


def looks_computable(task: str) -> bool:
    """Tells whether the task is a short question about a number or a quoted text, with no mention of code.

    Detectors are tried on no other task.
    """
    if len(task) > 200 or not is_one_line(task) or not re.search(r"""\d|["“「]|'.+'""", task):
        return False
    is_asked = Question.parse(task).is_asked or re.match(_ASKING, task.lower())
    return bool(is_asked) and not re.search(_ABOUT_CODE, task.lower(), re.ASCII)


def trial_texts(draft: DetectorDraft, question: str) -> list[str]:
    """Returns the texts to test a draft on: its question, its examples, and tasks that it must decline."""
    return [question, *(example.text for example in draft.examples), *_tasks_to_decline(question)]


def rejection_reason(draft: DetectorDraft, question: str, answer: str, given: Mapping[str, str | None]) -> str | None:
    """Returns why the draft cannot be kept, or None. `given` holds what it returned for each of `trial_texts`."""
    others = [example for example in draft.examples if example.text != question]
    if not all(map(draft.is_triggered_by, [question, *(example.text for example in others)])):
        return "its keywords miss its own questions"
    result = given[question]
    if not result or not _contains_word(answer, result) or _contains_word(question, result):
        return "it does not reproduce the answer"
    if len({example.text for example in others}) < 3 or len({example.answer for example in others}) < 2:
        return "its examples are too much alike"
    if wrong := [example.text for example in others if given[example.text] != example.answer.strip()]:
        return f"it fails its example {wrong[0]!r}"
    if taken := [text for text in _tasks_to_decline(question) if given[text] is not None]:
        return f"it takes the task {taken[0]!r}"
    return None


def _tasks_to_decline(question: str) -> list[str]:
    return [*_ORDINARY_TASKS, *(template.format(question) for template in _TASK_TEMPLATES)]


def _contains_word(text: str, result: str) -> bool:
    """Tells whether `text` holds `result` as a whole word or number.

    For example, 55 is not in 155, -55 or 55.5, but 6765 is in 6,765.
    """
    text, result = (re.sub(r"(?<=\d),(?=\d{3})", "", part.casefold()) for part in (text, result))
    return bool(re.search(rf"(?<![-\w])(?<!\d\.){re.escape(result)}(?!\w|\.\d)", text, re.ASCII))


_TIMEOUT_SECONDS = 5
_MAX_CHARACTERS = 2000
_HARNESS = """
import contextlib, json, os, sys
job, names = json.load(sys.stdin), {"__name__": "detector"}
with open(os.devnull, "w") as null, contextlib.redirect_stdout(null), contextlib.redirect_stderr(null):
    exec(job["code"], names)
    results = [names["detect"](text) for text in job["texts"]]
print(json.dumps(results))
"""


class DetectorError(Exception):
    """A detector failed to run. The message is a clause that follows the detector's name."""


async def run_detector(shell: Shell, code: str, texts: Sequence[str]) -> dict[str, str | None]:
    """Returns the detector's answer to each text, or None where it declines.

    Raises `DetectorError` if it misbehaves.
    """
    job = json.dumps({"code": code, "texts": texts}).encode()
    output = await shell.run(f"python3 -I -S -c {shlex.quote(_HARNESS)}", _TIMEOUT_SECONDS, stdin=job, keep=1 << 18)
    if output.exit_code is None:
        raise DetectorError(f"it took over {_TIMEOUT_SECONDS} s")
    if output.exit_code:
        last = output.text().strip().rpartition("\n")[2][:200]
        raise DetectorError(f"it failed with {last or f'exit code {output.exit_code}'}")
    try:
        results = TypeAdapter(list[str | None]).validate_json(output.data)
    except ValidationError as error:
        raise DetectorError("it returned neither a text nor None") from error
    if len(results) != len(texts) or any(len(result or "") > _MAX_CHARACTERS for result in results):
        raise DetectorError("it returned too much")
    return {text: (result or "").strip() or None for text, result in zip(texts, results, strict=True)}
