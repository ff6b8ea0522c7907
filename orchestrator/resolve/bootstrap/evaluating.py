"""Puts together all that an evaluation needs."""

import hashlib
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

from resolve.app import App
from resolve.config.files import read_text
from resolve.config.load import load_config, resolve_options
from resolve.config.paths import bundled, config_folder
from resolve.core.errors import UsageError
from resolve.core.options import Options
from resolve.core.ports import Progress
from resolve.evaluation.evaluation import Evaluation, TrialObserver
from resolve.evaluation.inputs import InputReader, folder_digest
from resolve.evaluation.results_folder import ResultsFolder
from resolve.evaluation.sources import TaskSources
from resolve.evaluation.task import Task
from resolve.knowledge.memory import recall
from resolve.runs.store import new_run_id

_ROLE_FILES = ("prompt.md", "role.toml")


def settle_configurations(flags: Mapping[str, Any], compare: bool) -> list[Options]:
    """No repository's `resolve.toml` has a say, so that all tasks are tried on the same terms."""
    settled = resolve_options(None, {**flags, "holdout": None, "sandbox": "docker"})
    configurations = [settled.model_copy(update={"multi_agent": on}) for on in (False, True)] if compare else [settled]
    for name in dict.fromkeys(options.model_of(role) for options in configurations for role in options.roles):
        App().model(load_config(), name, bool(settled.max_cost))  # refuses a wrong one before any task is got ready
    return configurations


def refuse_leaks(tasks: Sequence[Task], task_file: Path, out: Path) -> None:
    """A repository that is taken as it lies on disk must hold nothing that gives a task away."""
    repos = {task.repos[0]: task.id for task in tasks if not task.commit}
    for secret in (*filter(None, (task.hidden_tests for task in tasks)), task_file.resolve(), out):
        if repo := next((each for each in (secret, *secret.parents) if each in repos), None):
            cause = f"The models would see {secret}: it lies in the repository of the task {repos[repo]!r}"
            raise UsageError(cause, "Keep it elsewhere.")


def open_ledger(out: Path, tasks: Sequence[Task], configurations: Sequence[Options]) -> ResultsFolder:
    app = App()
    reader = InputReader(app.task_repositories(), app.task_images(), configurations[0].image, app.home.root)
    return ResultsFolder(out, tasks, configurations, reader.read, _other_settings())


def _other_settings() -> dict[str, str]:
    """Digests of all that the user adds to every run, beside its options."""
    config, memory = load_config(), ""
    with suppress(UsageError):  # a run goes on without a memory that cannot be read
        memory = recall()
    skills = [
        skill
        for skill in App().find_skills([]).skills.values()
        if not Path(skill.path).is_relative_to(bundled("skills"))
    ]
    roles = sorted((config_folder() / "roles").glob("*/*"))
    settings = {
        "roles": [(path.parent.name, path.name, read_text(path)) for path in roles if path.name in _ROLE_FILES],
        "MEMORY.md": memory,
        "skills": [(skill.name, folder_digest(Path(skill.path).parent), skill.data) for skill in skills],
        "limits": config.limits.model_dump_json(exclude_defaults=True),
        "mcp_servers": {
            name: server.model_dump_json(exclude_defaults=True) for name, server in config.mcp_servers.items()
        },
    }
    return {name: hashlib.sha256(ascii(value).encode()).hexdigest()[:16] for name, value in settings.items()}


def wire_evaluation(results_folder: ResultsFolder, observer: TrialObserver, progress: Progress) -> Evaluation:
    app = App()
    sources = TaskSources(
        app.docker_sandboxes(), app.task_images(), app.task_repositories(), f"eval-{new_run_id()}", progress
    )
    return Evaluation(app.runs, results_folder, sources, observer)
