"""The two ways to write a task down: our own, and SWE-bench's."""

import hashlib
import json
import os
import re
import shlex
from pathlib import Path
from typing import Annotated, Any

from pydantic import AliasChoices, BeforeValidator, ConfigDict, Field, StringConstraints

from resolve.core.record import Record
from resolve.evaluation.task import Task


def _as_list(value: Any) -> Any:
    """SWE-bench keeps its lists as JSON inside a string. Any other string is a list of one."""
    if not isinstance(value, str):
        return value
    return json.loads(value) if re.match(r"""\s*\[\s*["'\]]""", value) else [value] * bool(value.strip())


Text = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1)]
Texts = Annotated[tuple[Text, ...], BeforeValidator(_as_list)]


class _TaskRecord(Record):
    model_config = ConfigDict(coerce_numbers_to_str=True)

    @property
    def fingerprint(self) -> str:
        return hashlib.sha256(self.model_dump_json(exclude_defaults=True).encode()).hexdigest()[:16]


class OwnRecord(_TaskRecord):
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

    def task(self, beside: Path) -> Task:
        """Folders count from `beside`."""
        return Task(
            **self.model_dump(exclude={"repo", "hidden_tests"}),
            fingerprint=self.fingerprint,
            repos=(_folder(beside, self.repo),),
            hidden_tests=_folder(beside, self.hidden_tests),
        )


class SweBenchRecord(_TaskRecord):
    """Its many other keys are ignored, `hints_text` among them."""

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

    def task(self, clones: Path | None) -> Task:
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


def _folder(beside: Path, written: str) -> Path:
    return Path(os.path.realpath(beside / os.path.expanduser(written.replace("\\", "/").replace("\0", ""))))
