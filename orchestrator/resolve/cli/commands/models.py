"""`resolve models`."""

from argparse import Namespace

from resolve.app import App
from resolve.cli.inputs import folder_of, warn_of_untrusted
from resolve.cli.io import print_json, say, show


def models(arguments: Namespace) -> int:
    warn_of_untrusted(repo := folder_of("."))
    offer = App().model_catalog(repo).offer(arguments.provider)
    if offer.stale:
        say(f"{offer.stale}. This is its list of {offer.fetched:%Y-%m-%d %H:%M} UTC.")
    if arguments.json:
        print_json(offer.model_dump(mode="json"))
    else:
        show("\n".join(offer.models) or f"{offer.provider} lists no model.")
    return 0
