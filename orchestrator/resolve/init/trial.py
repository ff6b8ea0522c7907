"""Tries a repository's set-up, and runs the tests of its present files. It stores no run."""

import asyncio
import re
from collections.abc import Sequence
from contextlib import aclosing
from dataclasses import dataclass
from pathlib import Path

from resolve.config.load import UserConfig
from resolve.core import events
from resolve.core.command_output import OUT_OF_MEMORY
from resolve.core.concurrency import in_daemon_thread
from resolve.core.errors import SetupError
from resolve.core.files import Files
from resolve.core.journal import Journal
from resolve.core.masking import Masker
from resolve.core.options import Options
from resolve.core.ports import Checkpoints, Progress
from resolve.gate.comparison import is_green
from resolve.gate.missed_tests import why_tests_were_missed
from resolve.gate.suites import commands_without_setup
from resolve.languages.paths import is_check_setting, is_manifest
from resolve.projects.reading import read_repository
from resolve.runs.pipeline import RunDependencies, new_gate
from resolve.runs.prepare import prepare, read_files
from resolve.runs.start import build_run_started
from resolve.runs.store import Runs, new_run_id
from resolve.runs.surroundings import with_whole_repository
from resolve.runs.unstored_log import UnstoredLog
from resolve.workflow import excerpts

_LOCK_FILE = re.compile(r"[.-]lock(\.\w+)?$|\.sum$")


@dataclass(frozen=True)
class SetupTrial:
    """What came of one try. With no `problems`, the set-up works and the tests run, though some of them may fail.

    `files` has the listing and the set-up files of the repository, masked, for a model to read.
    """

    test_runs: Sequence[events.CheckRun]
    problems: Sequence[str]
    files: str


async def try_setup(runs: Runs, repo: Path, config: UserConfig, options: Options, progress: Progress) -> SetupTrial:
    started = build_run_started("Try the set-up", repo, options)
    started = await asyncio.to_thread(with_whole_repository, runs, started, repo)
    started = started.model_copy(update={"by_hand": True})  # No model is paid, so it goes on after a failed set-up.
    owner = f"init-{new_run_id()}"
    with runs.scratch_work_folder(owner):
        dependencies = RunDependencies.build(runs, owner, repo, config, options, models={})
        journal = Journal.begin(UnstoredLog(), owner, started, masker=Masker(dependencies.secrets))
        # The base is recorded first, so that it is known even if the set-up fails.
        prepared, _ = await in_daemon_thread(
            lambda: read_files(started, [runs.home.root], dependencies.user_repository, dependencies.checkpoints)
        )
        journal.record(prepared)
        try:
            test_runs, problems = await _run_tests(runs, dependencies, journal, progress)
        except SetupError as error:
            test_runs, problems = [], [journal.masker.text(str(error))]
        files = await asyncio.to_thread(_show_files, dependencies.checkpoints, journal.run.base)
        start = f"{prepared.workdir}/" if prepared.workdir else "the top folder"
        files = f"The `setup` and the `guards` start in {start}.\n\n{files}"
        return SetupTrial(test_runs, problems, journal.masker.text(files))


async def _run_tests(
    runs: Runs, dependencies: RunDependencies, journal: Journal, progress: Progress
) -> tuple[list[events.CheckRun], list[str]]:
    run, trees = journal.run, runs.home.trees(journal.run.id) / "trial"

    def masked_progress(text: str) -> None:
        progress(journal.masker.text(text))

    async with (
        dependencies.open_copies(journal, trees, masked_progress) as (copies, environments),
        aclosing(new_gate(copies, environments)) as gate,
    ):
        journal.record(*await prepare(run, runs.home.root, dependencies.user_repository, environments))
        progress("Running the tests")
        test_runs = await gate.run_tests_of_base()
        failed_setups = (await copies.stale_dependencies(run.base)).failed_setups
    projects = environments.readings.of(Files(dependencies.checkpoints, run.base)).projects
    explained = commands_without_setup(projects, failed_setups)
    causes = (_why_not_ready(test_run) for test_run in test_runs if test_run.command not in explained)
    problems = list(dict.fromkeys([*failed_setups.values(), *filter(None, causes), *gate.unrun_tests()]))
    if not (problems or any(run.report.passed or run.exit_code == 0 for run in test_runs)):
        problems.append("No test was found. Name the command that runs the tests as `guards` in resolve.toml.")
    return test_runs, problems


def _why_not_ready(run: events.CheckRun) -> str | None:
    if run.out_of_memory and not is_green(run):
        return f"`{run.command}`: {OUT_OF_MEMORY}"
    missed = why_tests_were_missed(run, is_suite=True)
    return run.service_failure or (str(missed) if missed else None)


def _show_files(checkpoints: Checkpoints, base: str) -> str:
    files = Files(checkpoints, base)
    steps = (step for project in read_repository(files).projects for step in (*project.installs, *project.checks))
    read = {step.location.path for step in steps if step.location}
    settings = {path for path in files.paths if is_manifest(path) or is_check_setting(path)}
    paths = sorted(
        (path for path in read | settings if not _LOCK_FILE.search(path)), key=lambda path: (path.count("/"), path)
    )
    listing = excerpts.listing(sorted(files.paths))
    return f"{listing}\n\n{excerpts.contents(checkpoints, base, paths)}"
