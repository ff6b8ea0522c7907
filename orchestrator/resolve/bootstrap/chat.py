"""Puts together the chat."""

from functools import partial
from pathlib import Path

from resolve.bootstrap.config import load_config, settle_options
from resolve.bootstrap.known_secrets import known_secrets
from resolve.bootstrap.models import priced_model
from resolve.bootstrap.roles import load_role
from resolve.bootstrap.sandboxes import chosen_sandboxes
from resolve.bootstrap.workspaces import wire_workspaces
from resolve.core.options import Options
from resolve.service.chat.answering import Means
from resolve.service.chat.chats import Chats
from resolve.service.chat.subjects import Subjects
from resolve.service.runs import Runs


def wire_chats(runs: Runs) -> Chats:
    return Chats(runs, Subjects(wire_workspaces(runs), settle_options), partial(_means, runs))


def _means(runs: Runs, folder: Path | None, options: Options) -> Means:
    config, names = load_config(folder), [options.model, *filter(None, [options.fallback_model])]
    models = [priced_model(config, name, bool(options.max_cost)) for name in names]
    plain = options.model_copy(update={"image": None})
    sandboxes, _ = chosen_sandboxes(runs.home, config, folder or runs.home.work("elsewhere"), plain)
    return Means(load_role("chat"), models, sandboxes, known_secrets(config))
