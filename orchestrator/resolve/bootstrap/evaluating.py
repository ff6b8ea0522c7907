"""Puts together all that an evaluation needs."""

import hashlib
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from resolve.adapters.docker.task_images import DockerTaskImages
from resolve.adapters.git.exports import GitRepositories
from resolve.adapters.models.connect import priced_model
from resolve.adapters.sandboxes import open_sandboxes
from resolve.bootstrap.skills import find_skills
from resolve.bootstrap.storage import open_runs
from resolve.bootstrap.wiring import wire_run
from resolve.config.files import read_text
from resolve.config.load import UserConfig, load_config, resolve_options
from resolve.config.paths import bundled, config_folder
from resolve.core.errors import UsageError
from resolve.core.options import Options
from resolve.core.ports import Progress
from resolve.evaluation.evaluation import Evaluation, TrialObserver
from resolve.evaluation.inputs import InputReader, folder_digest
from resolve.evaluation.results_folder import ResultsFolder
from resolve.evaluation.sources import TaskSources
from resolve.evaluation.task import Task
from resolve.knowledge.extensions import LearningsExtension
from resolve.knowledge.memory import recall
from resolve.runs.executor import LocalExecutor
from resolve.runs.store import Runs, new_run_id

_ROLE_FILES = ("prompt.md", "role.toml")


def settle_configurations(flags: Mapping[str, Any], compare: bool) -> list[Options]:
    """No repository's `resolve.toml` has a say, so that all tasks are tried on the same terms."""
    settled = resolve_options(None, {**flags, "holdout": None, "sandbox": "docker"})
    configurations = [settled.model_copy(update={"multi_agent": on}) for on in (False, True)] if compare else [settled]
    for name in dict.fromkeys(options.model_of(role) for options in configurations for role in options.roles):
        priced_model(load_config(), name, bool(settled.max_cost))  # refuses a wrong one before any task is got ready
    return configurations


def refuse_leaks(tasks: Sequence[Task], task_file: Path, out: Path) -> None:
    """A repository that is taken as it lies on disk must hold nothing that gives a task away."""
    repos = {task.repos[0]: task.id for task in tasks if not task.commit}
    for secret in (*filter(None, (task.hidden_tests for task in tasks)), task_file.resolve(), out):
        if repo := next((each for each in (secret, *secret.parents) if each in repos), None):
            cause = f"The models would see {secret}: it lies in the repository of the task {repos[repo]!r}"
            raise UsageError(cause, "Keep it elsewhere.")


def open_ledger(out: Path, tasks: Sequence[Task], configurations: Sequence[Options]) -> ResultsFolder:
    home = open_runs().home
    sandboxes = open_sandboxes(home)
    images = DockerTaskImages(lambda: sandboxes.api, home.label)
    reader = InputReader(GitRepositories(), images, configurations[0].image, home.root)
    return ResultsFolder(out, tasks, configurations, reader.read, _other_settings())


def _other_settings() -> dict[str, str]:
    """Digests of all that the user adds to every run, beside its options."""
    config, memory = load_config(), ""
    with suppress(UsageError):  # a run goes on without a memory that cannot be read
        memory = recall()
    skills = [
        skill for skill in find_skills([]).skills.values() if not Path(skill.path).is_relative_to(bundled("skills"))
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
    runs = open_runs()
    sandboxes = open_sandboxes(runs.home)
    images = DockerTaskImages(lambda: sandboxes.api, runs.home.label)
    sources = TaskSources(sandboxes, images, GitRepositories(), f"eval-{new_run_id()}", progress)
    config = load_config().model_copy(update={"hooks": ()})  # nobody wants to hear of each task
    return Evaluation(runs, results_folder, sources, partial(_wire_trial, runs, config), observer)


def _wire_trial(runs: Runs, config: UserConfig, run_id: str, repo: Path, options: Options) -> LocalExecutor:
    """Without learnings, through which one trial would help the next."""
    executor = wire_run(runs, config, run_id, repo, options)
    return replace(
        executor, extensions=[each for each in executor.extensions if not isinstance(each, LearningsExtension)]
    )
