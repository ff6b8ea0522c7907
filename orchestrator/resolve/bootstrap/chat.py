"""Puts together the chat."""

from functools import partial
from pathlib import Path

from resolve.chat.answering import Means
from resolve.chat.chats import Chats
from resolve.chat.subjects import Subjects
from resolve.config.load import load_config, resolve_options
from resolve.config.roles import load_role
from resolve.config.secrets import known_secrets
from resolve.core.options import Options
from resolve.runs.store import Runs
from resolve.sessions.named import NamedWorkspaces
from resolve.tools.catalogue import TOOLS


def wire_chats(runs: Runs) -> Chats:
    return Chats(runs, Subjects(NamedWorkspaces(runs), resolve_options), partial(_means, runs))


def _means(runs: Runs, folder: Path | None, options: Options) -> Means:
    config, names = load_config(folder), [options.model, *filter(None, [options.fallback_model])]
    models = [runs.backends.model(config, name, bool(options.max_cost)) for name in names]
    plain = options.model_copy(update={"image": None})
    sandboxes, _ = runs.backends.sandboxes(config, folder or runs.home.work("elsewhere"), plain)
    return Means(load_role("chat", TOOLS), models, sandboxes, known_secrets(config))
