"""`resolve models`: lists the models that a provider offers."""

from argparse import ArgumentParser, Namespace

from resolve.app import App
from resolve.cli.arguments import add_json_flag, set_handler
from resolve.cli.inputs import warn_if_untrusted
from resolve.cli.io import print_json, say, show
from resolve.config.paths import existing_folder


def define(parser: ArgumentParser) -> None:
    parser.add_argument(
        "provider",
        nargs="?",
        metavar="PROVIDER",
        help="a provider, such as ollama (default: the provider of your model)",
    )
    add_json_flag(parser)
    set_handler(parser, models)


def models(arguments: Namespace) -> int:
    repo = existing_folder(".")
    warn_if_untrusted(repo)
    offer = App().model_catalog(repo).offer(arguments.provider)
    if offer.stale:
        say(f"{offer.stale}. This list was saved on {offer.fetched:%Y-%m-%d %H:%M} UTC.")
    if arguments.json:
        print_json(offer.model_dump(mode="json"))
    else:
        show("\n".join(offer.models) or f"{offer.provider} does not list any models.")
    return 0
