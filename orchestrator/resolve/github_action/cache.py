"""Fills the cache that jobs share, and restores it.

It is filled from a commit of the default branch alone, by runs that have no change, no task and no model. Nothing is
taken from the state folder, so no other run can get into it.
"""

import asyncio
import json
import os
from collections.abc import Iterator, Mapping
from contextlib import aclosing
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from resolve.cli.inputs import option_flags
from resolve.cli.main import parse
from resolve.config.load import Configuration
from resolve.config.paths import existing_folder
from resolve.core import events
from resolve.core.errors import UsageError
from resolve.core.forge import Forge
from resolve.core.masking import Masker
from resolve.core.run import Run
from resolve.gate.baselines import Baselines
from resolve.gate.check_runner import Check
from resolve.gate.probe import probe_digest
from resolve.github_action.images import load_images, save_images
from resolve.github_action.inputs import settings
from resolve.github_action.runner import log
from resolve.pull_requests.projects import open_mirror
from resolve.runs.pipeline import RunDependencies, new_gate
from resolve.runs.prepare import prepare
from resolve.runs.start import FLAGS_OF_JOB, build_run_started
from resolve.runs.store import Runs, new_run_id
from resolve.runs.surroundings import with_whole_repository

_TASK = "Fill the cache"


@dataclass
class _NewBaselines(Baselines):
    """Offers no earlier baseline, and notes which events are new ones."""

    seqs: list[int] = field(default_factory=list)

    def find(self, run: Run, check: Check) -> None:
        return None

    def keep(self, run: Run, check: Check, result: events.CheckRun) -> None:
        self.seqs.append(result.seq)


def fill_cache(runs: Runs, forge: Forge, folder: Path) -> str:
    """Sets up and tests the checkout, and saves what came of that. Returns a digest of the images."""
    arguments = parse(["verify", *settings()])
    repo, commit = existing_folder(arguments.repo), os.environ["GITHUB_SHA"]
    branch = f"refs/heads/{forge.default_branch()}"
    if os.environ["GITHUB_REF"] != branch or runs.backends.merge_base(repo, "HEAD") != commit:
        raise UsageError("Only the default branch may fill the cache", "Run on it, and check out the event's commit.")
    configuration, flags = Configuration.load(repo), {**option_flags(arguments), **FLAGS_OF_JOB["verify"]}
    started = build_run_started(_TASK, repo, configuration.options(flags))
    tested = [asyncio.run(_test(runs, configuration, with_whole_repository(runs, started, repo), repo))]
    # A run on a pull request has a checkout of its own, and keeps its set-up under the project's address.
    with open_mirror(runs, forge, repo, needs_history=True) as mirror:
        mirror.fetch(branch)
        mirror.check_out(commit)
        own = runs.backends.committed_file(mirror.folder, commit, "resolve.toml") or b""
        configuration = Configuration.load(repo, committed=own)
        fields = {"origin": "git", "repo": forge.url, "whole_repository": True, "options": configuration.options(flags)}
        tested.append(asyncio.run(_test(runs, configuration, started.model_copy(update=fields), mirror.folder)))
    saved = [{"events": [each.model_dump_json() for each in run.history], "seqs": seqs} for run, seqs in tested]
    folder.mkdir(exist_ok=True)
    (folder / "baselines.json").write_text(json.dumps({probe_digest(): saved}))
    return save_images({image for run, _ in tested for image in _images_of(run)}, folder / "images")


def restore_cache(runs: Runs, folder: Path) -> None:
    load_images(folder / "images")
    if (path := folder / "baselines.json").exists():
        for saved in json.loads(path.read_text()).get(probe_digest(), ()):
            _restore_baselines(runs, saved)


def _restore_baselines(runs: Runs, saved: Mapping[str, Any]) -> None:
    run = Run.fold(list(map(events.parse_event, saved["events"])))
    if not runs.store.length(run.id):
        runs.store.append(run.history, run.result())
    for event in run.history:
        if isinstance(event, events.CheckRun) and event.seq in saved["seqs"]:
            Baselines(runs.record_store, runs.store).keep(run, Check(event.command, "check"), event)


async def _test(
    runs: Runs, configuration: Configuration, started: events.RunStarted, repo: Path
) -> tuple[Run, list[int]]:
    """Returns a run of the checks on the files as they are, and the numbers of its events that are baselines."""
    run_id, baselines = new_run_id(), _NewBaselines()
    dependencies = RunDependencies.build(runs, run_id, repo, configuration.settings, started.options, models={})
    with runs.writing(run_id, started, masker=Masker(dependencies.secrets)) as (journal, _):
        trees = runs.home.trees(run_id) / "cache"
        opened = dependencies.open_copies(journal, trees, lambda text: log(journal.masker.text(text)))
        async with opened as (copies, environments), aclosing(new_gate(copies, environments, baselines)) as gate:
            journal.record(*await prepare(journal.run, runs.home.root, dependencies.user_repository, environments))
            for each in await gate.run_tests_of_base():
                log(f"`{each.command}`: exit {each.exit_code}, {len(each.report.passed)} passed")
        return journal.run, baselines.seqs


def _images_of(run: Run) -> Iterator[str]:
    if run.options.sandbox != "bwrap" and (prepared := run.newest(events.Prepared)):
        yield prepared.image
