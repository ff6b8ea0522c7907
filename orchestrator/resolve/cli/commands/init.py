"""`resolve init`: writes a `resolve.toml` from what the repository shows."""

import os
from argparse import ArgumentParser, Namespace

from resolve.app import App
from resolve.cli.arguments import add_json_flag, add_repo_flag, set_handler
from resolve.cli.io import print_json, show
from resolve.config.load import load_config
from resolve.config.paths import existing_folder
from resolve.core.errors import UsageError
from resolve.core.files import Files
from resolve.core.text import fix_surrogates
from resolve.environments.settings_template import settings_file
from resolve.environments.spec import detect_environment
from resolve.gate.suites import detect


def define(parser: ArgumentParser) -> None:
    add_repo_flag(parser)
    add_json_flag(parser)
    set_handler(parser, init)


def init(arguments: Namespace) -> int:
    repo = existing_folder(arguments.repo)
    path = repo / "resolve.toml"
    if os.path.lexists(path):
        raise UsageError(f"{path} is there already", "Edit it, or move it aside first.")
    config = load_config()
    with App().snapshot(repo, config.exclude) as (checkpoints, base):
        files = Files(checkpoints, base)
        spec, suites = detect_environment(files, config), [suite.command for suite in detect(files)]
    try:
        with path.open("x", encoding="utf-8") as file:
            file.write(fix_surrogates(settings_file(spec, suites)))
    except OSError as error:
        raise UsageError(f"Cannot write {path}: {error.strerror}") from error
    image = spec.dockerfile.path if spec.dockerfile else spec.image or spec.recipe or "python"
    if arguments.json:
        print_json({"path": fix_surrogates(str(path)), "image": image, "setup": spec.commands, "guards": suites})
    else:
        found = {"Image": [image], "Set-up": spec.commands, "Tests": suites}
        show("\n".join(f"{name:8}{' && '.join(values) or 'none found'}" for name, values in found.items()))
        show(f"Wrote {path}.")
    return 0
