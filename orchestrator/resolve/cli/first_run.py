"""Tells a newcomer what is missing, a model or a sandbox or both, in at most three lines."""

from argparse import Namespace

from resolve.app import App
from resolve.cli.inputs import option_flags
from resolve.config.load import resolve_options
from resolve.config.paths import existing_folder
from resolve.core.errors import NoModelError, SandboxError
from resolve.core.options import Options


def require_setup(app: App, arguments: Namespace) -> None:
    """Raises an error if no model is set or Docker does not answer, unless this machine has had a run before."""
    if app.listing.results(1).runs:
        return
    options = _options(arguments)
    if not options.model_of("solver"):
        raise NoModelError
    if options.sandbox == "docker":
        app.require_docker()


def steps_after_no_model(arguments: Namespace) -> list[str]:
    """Returns the lines that follow the error about the model. They cover Docker, so that one try shows all."""
    try:
        if _options(arguments).sandbox == "docker":
            App().require_docker()
    except SandboxError as error:
        return [
            f"Docker is needed too. {error.remedy}",
            "Then run `resolve doctor` to check both. `resolve demo` needs only Docker.",
        ]
    return ["To see resolve work without a key, run `resolve demo`."]


def _options(arguments: Namespace) -> Options:
    return resolve_options(existing_folder(getattr(arguments, "repo", None) or "."), option_flags(arguments))
