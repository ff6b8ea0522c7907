"""`resolve init`: shows how a repository is read, writes a `resolve.toml`, and can try and repair the set-up."""

import asyncio
import os
import posixpath
from argparse import ArgumentParser, Namespace
from pathlib import Path
from typing import Any

from resolve.app import App
from resolve.cli.arguments import add_json_flag, add_repo_flag, set_handler
from resolve.cli.io import print_json, show, warn
from resolve.cli.run_flags import add_option_flag
from resolve.cli.setup_check import SetupCheck
from resolve.cli.signals import Interruption
from resolve.config.load import Configuration
from resolve.config.paths import existing_folder
from resolve.config.secrets import default_masker
from resolve.core.errors import UsageError
from resolve.core.files import Files
from resolve.core.text import fix_surrogates
from resolve.environments.installing import describe_install
from resolve.environments.spec import detect_environment
from resolve.gate.suites import suites_of
from resolve.init.description import describe_reading, projects_as_json
from resolve.init.settings_file import create_settings_file
from resolve.languages.project import in_folder

_KEYS_TO_TRY = {"--setup": "setup", "--image": "image", "--guard": "guards", "--no-guard": "detect_guard"}


def define(parser: ArgumentParser) -> None:
    parser.add_argument("--check", action="store_true", help="also install the dependencies, and run the tests")
    parser.add_argument(
        "--with-model", action="store_true", help="like --check, but let a model repair the set-up if it fails"
    )
    parser.add_argument("--model", metavar="MODEL", help="the model for --with-model (default: the configured model)")
    parser.add_argument("--yes", action="store_true", help="try the model's commands, and keep them, without asking")
    add_repo_flag(parser)
    add_json_flag(parser)
    group = parser.add_argument_group("settings to try with --check, without saving them")
    for flag in _KEYS_TO_TRY:
        add_option_flag(group, flag)
    set_handler(parser, init)


def init(arguments: Namespace) -> int:
    if (arguments.model or arguments.yes) and not arguments.with_model:
        raise UsageError("--model and --yes only apply with --with-model", "Add --with-model, or leave them out.")
    tried = {key: value for key in _KEYS_TO_TRY.values() if (value := getattr(arguments, key)) is not None}
    if tried and (arguments.with_model or not arguments.check):
        raise UsageError("Only --check tries settings from the command line", "To keep them, edit resolve.toml.")
    repo, app = existing_folder(arguments.repo), App()
    configuration = Configuration.load(repo)
    if configuration.warning:
        warn(configuration.warning)
    is_checked = arguments.check or arguments.with_model
    check = SetupCheck.from_arguments(app, configuration, arguments, tried) if is_checked else None
    reading, fields = _read_and_write(app, configuration, repo / "resolve.toml", is_quiet=arguments.json)
    exit_code = 0
    if check:
        interruption = Interruption()
        try:
            fields["check"] = interruption.run(check.run(reading))
        except asyncio.CancelledError:
            return interruption.exit_code
        exit_code = 1 if fields["check"]["problems"] else 0
    if arguments.json:
        print_json(fields)
    elif not check:
        show("`resolve init --check` installs all of this, and runs the tests.")
    return exit_code


def _read_and_write(app: App, configuration: Configuration, path: Path, is_quiet: bool) -> tuple[str, dict[str, Any]]:
    """Reads the repository and writes the file, if it is missing. Returns the reading in words and as JSON."""
    options = configuration.given_options({})
    with app.snapshot(configuration.repo, options) as (checkpoints, prepared):
        files = Files(checkpoints, prepared.base)
        spec = detect_environment(files, options, prepared.workdir)
        reading = spec.reading
    # The file's guards start in its own folder, and the suites start at the top.
    to_top = posixpath.relpath("/", f"/{prepared.workdir}") if prepared.workdir else ""
    suites = [in_folder(to_top, suite.command) for suite in suites_of(reading.projects)]
    description = default_masker().text(describe_reading(reading))
    is_new = not os.path.lexists(path)
    if is_new:
        create_settings_file(path, spec, suites, prepared.workdir)
    if not is_quiet:
        ending = f"Wrote {path}." if is_new else f"{path} already exists. Its settings override what is shown here."
        show(f"{description}\n\n{ending}")
    return description, {
        "path": fix_surrogates(str(path)),
        "written": is_new,
        "image": spec.dockerfile.path if spec.dockerfile else spec.image or "python",
        "setup": [describe_install(command) for command in spec.commands],
        "guards": suites,
        "projects": projects_as_json(reading),
        "skipped": reading.skipped,
    }
