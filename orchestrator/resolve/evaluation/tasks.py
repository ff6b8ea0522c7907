"""Reads a file of evaluation tasks, in our own format or in SWE-bench's."""

import hashlib
import json
import os
import re
import shlex
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any

from pydantic import AliasChoices, BeforeValidator, ConfigDict, Field, StringConstraints

from resolve.config.files import validate
from resolve.core.encoding import decode
from resolve.core.errors import ResolveError, UsageError
from resolve.core.record import Record
from resolve.core.text import fix_surrogates

_SEPARATOR = re.compile(r"[\s,\ufeff]*")
_FORMAT_HINT = "Write one JSON object for each task, one a line or in an array."


class UnfitTaskError(ResolveError):
    """The task cannot be tried or judged on this machine, so it says nothing about a model."""


@dataclass(frozen=True)
class Task:
    """A task, whichever format it was written in. Its run is given only its repository, statement, checks and image.

    `fingerprint` changes with the task's record. `repos` and `usual_images` are candidates, best first.
    With `may_use_testbed`, a repository in the image's /testbed is preferred to `repos`.
    """

    id: str
    fingerprint: str
    statement: str
    test_command: str
    repos: tuple[Path, ...]
    commit: str | None = None
    hidden_tests: Path | None = None
    test_patch: str = ""
    reference_patch: str = ""
    fail_to_pass: tuple[str, ...] = ()
    pass_to_pass: tuple[str, ...] | None = None
    already_failing: tuple[str, ...] = ()
    checks: tuple[str, ...] = ()
    image: str | None = None
    usual_images: tuple[str, ...] = ()
    may_use_testbed: bool = False


def _as_list(value: Any) -> Any:
    """Reads a string as a list. SWE-bench keeps its lists as JSON inside a string; any other string is one item."""
    if not isinstance(value, str):
        return value
    if re.match(r"""\s*\[\s*["'\]]""", value):
        return json.loads(value)
    return [value] if value.strip() else []


Text = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1)]
Texts = Annotated[tuple[Text, ...], BeforeValidator(_as_list)]


class _TaskRecord(Record):
    model_config = ConfigDict(coerce_numbers_to_str=True)

    @property
    def fingerprint(self) -> str:
        return hashlib.sha256(self.model_dump_json(exclude_defaults=True).encode()).hexdigest()[:16]


class TaskRecord(_TaskRecord):
    """A task in our own format."""

    model_config = ConfigDict(extra="forbid")

    id: Text
    repo: Text
    statement: Text
    hidden_tests: Text
    test_command: Text
    fail_to_pass: Texts = ()
    already_failing: Texts = ()
    checks: Texts = ()
    image: Text | None = None
    commit: Text | None = None

    def to_task(self, tasks_folder: Path) -> Task:
        """Returns the task, with its folders taken as relative to `tasks_folder`."""
        return Task(
            **self.model_dump(exclude={"repo", "hidden_tests"}),
            fingerprint=self.fingerprint,
            repos=(_resolve_folder(tasks_folder, self.repo),),
            hidden_tests=_resolve_folder(tasks_folder, self.hidden_tests),
        )


class SweBenchRecord(_TaskRecord):
    """A task in SWE-bench's format. Its many other keys are ignored, `hints_text` among them."""

    instance_id: Text
    repo: Text
    base_commit: Text
    problem_statement: Text
    test_patch: str = Field(min_length=1)
    patch: str = ""
    FAIL_TO_PASS: Texts = Field(min_length=1)
    PASS_TO_PASS: Texts = ()
    image: Text | None = Field(None, validation_alias=AliasChoices("image", "image_name", "docker_image"))
    test_command: Texts = Field((), validation_alias=AliasChoices("test_command", "test_cmd", "test_cmds"))

    def to_task(self, clones: Path | None) -> Task:
        """Returns the task. Its repository is searched for in `clones`, under each of its usual names."""
        names = (self.repo, self.repo.replace("/", "__"), self.repo.rpartition("/")[2])
        image = f"sweb.eval.x86_64.{self.instance_id.lower()}:latest"
        return Task(
            id=self.instance_id,
            fingerprint=self.fingerprint,
            statement=self.problem_statement,
            test_command="\n".join(self.test_command) or shlex.join(["python3", "-m", "pytest", *self._test_files()]),
            repos=tuple(clones / f"{name}{end}" for name in names for end in ("", ".git")) if clones else (),
            commit=self.base_commit,
            test_patch=self.test_patch,
            reference_patch=self.patch,
            fail_to_pass=self.FAIL_TO_PASS,
            pass_to_pass=self.PASS_TO_PASS,
            image=self.image,
            usual_images=(image, "swebench/" + image.replace("__", "_1776_")),
            may_use_testbed=True,
        )

    def _test_files(self) -> list[str]:
        named = {test.partition("::")[0] for test in self.FAIL_TO_PASS + self.PASS_TO_PASS if ".py::" in test}
        return sorted(named or set(re.findall(r"(?m)^\+\+\+ b/(.+\.py)\s*$", self.test_patch)))


def _resolve_folder(tasks_folder: Path, written: str) -> Path:
    return Path(os.path.realpath(tasks_folder / os.path.expanduser(written.replace("\\", "/").replace("\0", ""))))


def read_tasks(path: Path, clones: Path | None) -> list[Task]:
    """Reads JSON objects, one after another or in an array. Raises `UsageError` with the line of the first error."""
    tasks: list[Task] = []
    lines: dict[str, int] = {}
    for line, value in _parse_json_values(_read_text(path), path):
        task = _parse_task(value, f"{path}, line {line}", path.absolute().parent, clones)
        if task.id in lines:
            cause = f"{path}, line {line}: the id {task.id!r} is taken by line {lines[task.id]}"
            raise UsageError(cause, "Give each task its own.")
        lines[task.id] = line
        tasks.append(task)
    if not tasks:
        raise UsageError(f"{path} holds no task", _FORMAT_HINT)
    return tasks


def _read_text(path: Path) -> str:
    """Reads a text file of any size. A benchmark's file is far over the limit of `config.files.read_text`."""
    try:
        decoded = decode(path.read_bytes())
    except OSError as error:
        raise UsageError(f"Cannot read {path}: {error.strerror}", "Check the path.") from error
    if decoded is None:
        raise UsageError(f"{path} is not text", _FORMAT_HINT)
    return decoded.text.replace("\r\n", "\n").replace("\r", "\n").rstrip()


def _parse_json_values(text: str, path: Path) -> Iterator[tuple[int, Any]]:
    """Yields each value with the number of the line that it begins on."""
    is_array = text.lstrip().startswith("[")
    position = text.index("[") + 1 if is_array else 0
    end = len(text.removesuffix("]")) if is_array else len(text)
    decoder, line, counted_to = json.JSONDecoder(), 1, 0
    while True:
        separator = _SEPARATOR.match(text, position)
        start = separator.end() if separator else position
        if start >= end:
            break
        line += text.count("\n", counted_to, start)
        counted_to = start
        try:
            value, position = decoder.raw_decode(text, start)
        except (ValueError, RecursionError) as error:
            raise UsageError(f"{path}, {_describe_syntax_error(error, line)}", _FORMAT_HINT) from error
        yield line, value
    if is_array and not (text.endswith("]") and position <= end):
        raise UsageError(f"{path}, line {line}: the array is never closed", "Check that the file is whole.")


def _describe_syntax_error(error: Exception, line: int) -> str:
    if not isinstance(error, json.JSONDecodeError):
        return f"line {line}: not valid JSON"
    return f"line {line}: not valid JSON ({error.msg.removesuffix(' at')} at {error.lineno}:{error.colno})"


def _parse_task(value: Any, source: str, tasks_folder: Path, clones: Path | None) -> Task:
    if not isinstance(value, dict):
        raise UsageError(f"{source}: this is not an object", _FORMAT_HINT)
    given = {
        fix_surrogates(key): fix_surrogates(field) if isinstance(field, str) else field
        for key, field in value.items()
        if field not in (None, "")
    }
    if given.keys() & {"instance_id", "problem_statement"}:
        return validate(SweBenchRecord, given, source).to_task(clones)
    return validate(TaskRecord, given, source).to_task(tasks_folder)
