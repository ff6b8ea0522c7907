"""The bundled demo: a small repository with a bug, and a recording of a model that fixed it."""

import json
import shutil
from collections.abc import Mapping
from typing import Any

from resolve.adapters.models.replay import Replay
from resolve.config.load import Configuration
from resolve.config.paths import bundled
from resolve.core.options import ROLE_MODELS
from resolve.core.ports import Model
from resolve.runs.executor import LocalExecutor
from resolve.runs.start import build_run_started, start_local_run
from resolve.runs.store import Runs, new_run_id

DEMO_CHECK = "pytest -q"
# A recording has no price, cannot answer a person, and has no judge.
_REPLAY_OPTIONS = {"max_cost": None, "ask": "never", "review_plan": False, "rules": (), "judge": False}


def is_replayed(flags: Mapping[str, Any]) -> bool:
    """Tells whether the recording does the work, which it does unless the user names a model."""
    return flags.keys().isdisjoint(("model", "fallback_model", *ROLE_MODELS))


def start_demo(runs: Runs, flags: Mapping[str, Any]) -> LocalExecutor:
    """Copies the demo's repository among the results of a new run, and returns that run's executor."""
    run_id, demo = new_run_id(), bundled("demo")
    repo = runs.home.results(run_id) / "demo"
    configuration = Configuration.load(repo)
    options = configuration.options({"multi_agent": True, "checks": [DEMO_CHECK], **flags})
    models: dict[str, Model] | None = None
    if is_replayed(flags):
        options = options.model_copy(update=_REPLAY_OPTIONS)
        recording = demo / "replies.json"
        recorded_roles = json.loads(recording.read_bytes())  # Any other role gets no model, and so takes no part.
        models = {role: Replay("replay/demo", recording, role) for role in options.roles if role in recorded_roles}
    started = build_run_started((demo / "task.md").read_text(encoding="utf-8").strip(), repo, options)
    executor = start_local_run(runs, configuration, started, repo, run_id=run_id, models=models)
    shutil.copytree(demo / "repo", repo, ignore=shutil.ignore_patterns("__pycache__"))
    return executor
