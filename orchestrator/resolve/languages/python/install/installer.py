"""Python's part in a set-up. What reads a repository is imported late, since every command loads this module."""

from __future__ import annotations

import shlex
from collections.abc import Collection, Mapping, Sequence
from pathlib import Path, PurePosixPath
from typing import TYPE_CHECKING

from resolve.languages.base import Installer
from resolve.languages.project import CiJob, Project, Purpose, Step
from resolve.languages.python import pip_config, uv_config

if TYPE_CHECKING:
    from resolve.core.files import Files
    from resolve.languages.commands.command import Command


class PythonInstaller(Installer):
    files_with_indexes = (
        *("pyproject.toml", "uv.toml", "pdm.toml", "Pipfile", "*.txt", "*.in"),
        *("uv.lock", "poetry.lock", "pdm.lock", "Pipfile.lock"),
    )
    certificate_variables = ("PIP_CERT",)
    host_config_name = "pip.conf"
    kept_products = (r"__pypackages__|.*\.egg-info|.*\.so", r"_*version_*\.(py|txt)")
    build_folders = ("build", "__pycache__", ".eggs", ".pytest_cache", ".pdm-build")

    def host_config_files(self, environ: Mapping[str, str]) -> list[Path]:
        return [*pip_config.config_files(environ), *uv_config.config_files(environ)]

    def host_variables(self, environ: Mapping[str, str]) -> dict[str, str]:
        return uv_config.index_variables(environ)

    def find_projects(self, files: Files) -> list[Project]:
        from resolve.languages.python.install.discovery import find_projects

        return find_projects(files)

    def purpose_of(self, words: Sequence[str], folder: str, files: Files) -> Purpose | None:
        from resolve.languages.python.checks.tools import check_purpose
        from resolve.languages.python.install.commands import parse_install

        return "install" if parse_install(words) else check_purpose(words, folder, files)

    def task_commands(self, command: Command, files: Files) -> list[Command]:
        from resolve.languages.python.checks.expansion import task_commands

        return task_commands(command, files)

    def describe(self, project: Project, files: Files, job: CiJob | None) -> Project:
        from resolve.languages.python.install.description import describe

        return describe(project, files, job)

    def with_linters(self, project: Project, files: Files, jobs: Sequence[CiJob]) -> Project:
        from resolve.languages.python.install.linters import with_linters

        return with_linters(project, files, jobs)

    def check_in_sandbox(self, step: Step, files: Files) -> list[Step]:
        from resolve.languages.python.install.linters import bare_checks

        return bare_checks(step, files)

    def prelude(self) -> str:
        # In a user's own set-up, `pip` and `uv` are the programs themselves.
        return f'{_script("prelude.sh")}if [ -z "${{RESOLVE_OWN_SETUP-}}" ]; then\n{_script("managers.sh")}fi\n'

    def on_start(self) -> str:
        return _script("on_start.sh")

    def relink_script(self) -> str:
        return f"relink_program={shlex.quote(_script('relink.py'))}\n{_script('relink.sh')}"

    def project_name(self, files: Files) -> str:
        from resolve.languages.python.install.folder import PythonFolder

        return PythonFolder(files, "").name

    def marks_packages(self, product: PurePosixPath) -> bool:
        return product.name == "pyvenv.cfg" or product.parent.suffix == ".dist-info"

    def hides_source(self, product: PurePosixPath, source: Collection[str]) -> bool:
        """Tells whether it is a module that mypyc or Cython compiled from a `.py` file beside it."""
        return product.suffix == ".so" and str(product.with_name(product.name.partition(".")[0] + ".py")) in source


def _script(name: str) -> str:
    return Path(__file__).with_name(name).read_text()
