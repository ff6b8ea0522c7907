"""Works out the terms on which all tasks of an evaluation are tried, and refuses unfair ones."""

import hashlib
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

from resolve.config.files import read_text
from resolve.config.load import Configuration, UserConfig
from resolve.config.paths import bundled, config_folder
from resolve.core.errors import UsageError
from resolve.core.options import Options
from resolve.evaluation.sources import folder_digest
from resolve.evaluation.tasks import Task
from resolve.knowledge.memory import read_memory
from resolve.knowledge.skills import Skill
from resolve.runs.backends import Backends

_ROLE_FILES = ("prompt.md", "role.toml")


def options_to_try(backends: Backends, config: UserConfig, flags: Mapping[str, Any], *, compare: bool) -> list[Options]:
    """Returns the options of each configuration: one, or with `compare` both one agent and three roles.

    No repository's `resolve.toml` is read, so that all tasks are tried on the same terms. A model that cannot be
    used is refused now, before any task is prepared.
    """
    given = Configuration(config).options({**flags, "holdout": None, "sandbox": "docker"})
    configurations = [given]
    if compare:
        configurations = [given.model_copy(update={"multi_agent": is_on}) for is_on in (False, True)]
    for name in dict.fromkeys(options.model_of(role) for options in configurations for role in options.roles):
        backends.model(config, name, needs_price=bool(given.max_cost))
    return configurations


def refuse_leaks(tasks: Sequence[Task], task_file: Path, out: Path) -> None:
    """Refuses a repository that is used as it lies on disk, if it holds hidden tests, the task file or the results."""
    task_by_repo = {task.repos[0]: task.id for task in tasks if not task.commit}
    hidden_tests = [task.hidden_tests for task in tasks if task.hidden_tests]
    for secret in (*hidden_tests, task_file.resolve(), out):
        for folder in (secret, *secret.parents):
            if folder in task_by_repo:
                cause = f"The models would see {secret}: it lies in the repository of the task {task_by_repo[folder]!r}"
                raise UsageError(cause, "Keep it elsewhere.")


def digest_other_settings(config: UserConfig, skills: Iterable[Skill]) -> dict[str, str]:
    """Returns digests, by name, of all that the user adds to every run beside its options."""
    memory = ""
    with suppress(UsageError):  # A run goes on without a memory that cannot be read.
        memory = read_memory()
    own_skills = [skill for skill in skills if not Path(skill.path).is_relative_to(bundled("skills"))]
    role_files = [path for path in sorted((config_folder() / "roles").glob("*/*")) if path.name in _ROLE_FILES]
    settings = {
        "roles": [(path.parent.name, path.name, read_text(path)) for path in role_files],
        "MEMORY.md": memory,
        "skills": [(skill.name, folder_digest(Path(skill.path).parent), skill.data) for skill in own_skills],
        "limits": config.limits.model_dump_json(exclude_defaults=True),
        "mcp_servers": {
            name: server.model_dump_json(exclude_defaults=True) for name, server in config.mcp_servers.items()
        },
    }
    return {name: hashlib.sha256(ascii(value).encode()).hexdigest()[:16] for name, value in settings.items()}
