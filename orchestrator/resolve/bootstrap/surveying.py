"""Looks at a repository as a run would, without one."""

import tempfile
from pathlib import Path

from resolve.adapters.git.checkpoints import GitCheckpoints
from resolve.config.paths import state_folder
from resolve.core.files import Files
from resolve.core.options import Options
from resolve.environments.spec import EnvironmentSpec, detect_environment
from resolve.gate import suites


def survey(repo: Path, options: Options) -> tuple[EnvironmentSpec, list[str]]:
    """Its environment, and the commands of its test suites."""
    with tempfile.TemporaryDirectory(prefix="resolve-") as scratch:
        checkpoints = GitCheckpoints(Path(scratch), options.exclude)
        files = Files(checkpoints, checkpoints.take_base(repo, [state_folder(), Path(scratch)])[0].checkpoint)
        return detect_environment(files, options), [suite.command for suite in suites.detect(files)]
