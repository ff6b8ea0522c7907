"""The bundled demo: a small repository with a bug, and a recording of a model that fixed it."""

import shutil
from pathlib import Path

from resolve.adapters.models.replay import Replay
from resolve.config.paths import bundled
from resolve.core.options import Options
from resolve.core.ports import Model

DEMO_CHECK = "pytest -q"


def demo_task() -> str:
    return (bundled("demo") / "task.md").read_text(encoding="utf-8").strip()


def copy_demo_repository(folder: Path) -> None:
    shutil.copytree(bundled("demo") / "repo", folder, ignore=shutil.ignore_patterns("__pycache__"))


def replayed_models(options: Options) -> dict[str, Model]:
    return {role: Replay("replay/demo", bundled("demo") / "replies.json", role) for role in options.roles}
