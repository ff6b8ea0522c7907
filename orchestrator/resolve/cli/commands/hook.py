"""`resolve hook`: the gate as the stop hook of another agent. `resolve hook install` sets that up.

The hook runs after each reply of the agent, so all that needs pydantic is imported late.
"""

from __future__ import annotations

import os
import threading
import traceback
from argparse import ArgumentParser, Namespace
from contextlib import suppress
from typing import TYPE_CHECKING

from resolve.app import App
from resolve.cli.arguments import add_json_flag, add_repo_flag, as_sentence, set_handler
from resolve.cli.io import print_json, say, show, warn
from resolve.config.paths import existing_folder
from resolve.core.errors import ResolveError
from resolve.core.text import fix_surrogates
from resolve.stop_hook.decide import decide
from resolve.stop_hook.install import AGENTS, PORTABLE_COMMAND, default_agents, find_project, hook_command
from resolve.stop_hook.protocol import TIMEOUT_SECONDS, Decision, read_event

if TYPE_CHECKING:
    from resolve.core.result import Result
    from resolve.runs.executor import LocalExecutor, Watcher

_NOT_CHECKED = "The change was not checked."
_OUTCOMES = {  # By whether the hook is to be removed, and whether the file has changed.
    (False, True): "Added the hook to",
    (False, False): "The hook is already in",
    (True, True): "Removed the hook from",
    (True, False): "The hook is not in",
}


def define(parser: ArgumentParser) -> None:
    parser.epilog = "Without an action, this is the hook itself: it reads an agent's event and prints a decision."
    set_handler(parser, hook)
    summary = "install resolve as the SessionStart and Stop hook of Claude Code or Codex"
    actions = parser.add_subparsers(title="actions", metavar="ACTION")
    action = actions.add_parser("install", help=summary, description=as_sentence(summary))
    action.add_argument(
        "--agent",
        choices=list(AGENTS),
        help="install it for this agent only (default: Claude Code, and Codex if you have it)",
    )
    action.add_argument("--user", action="store_true", help="install it in your user settings, for all your projects")
    action.add_argument("--remove", action="store_true", help="remove the hook")
    add_repo_flag(action)
    add_json_flag(action)
    set_handler(action, install)


def hook(_: Namespace) -> int:
    """Always returns 0, because an agent takes the exit code 2 as an order to go on."""
    if os.isatty(0):
        warn("This command is meant to be run by another agent. To set that up, run `resolve hook install`.")
        return 0
    watchdog = threading.Timer(TIMEOUT_SECONDS - 20, _give_up)
    watchdog.daemon = True
    watchdog.start()
    try:
        with open(0, "rb", closefd=False) as stdin:
            event = read_event(stdin)
        decision = decide(App(), event, _run_to_end) if event else Decision()
    except (ResolveError, OSError) as error:
        decision = Decision(message=f"{_NOT_CHECKED} {error}")
    except Exception as error:
        say(traceback.format_exc())
        decision = Decision(message=f"{_NOT_CHECKED} resolve hit an internal error ({type(error).__name__}).")
    watchdog.cancel()
    print(decision.to_json())
    return 0


def _run_to_end(executor: LocalExecutor, watcher: Watcher) -> Result:
    from resolve.cleanup.clean import clean_after_run
    from resolve.cli.signals import Interruption

    result = Interruption().run(executor.execute(watcher))
    clean_after_run(executor)
    return result


def _give_up() -> None:
    """Ends a process that the run's own timeout has not stopped. Its containers then stop by themselves."""
    with suppress(OSError):
        print(Decision(message=f"{_NOT_CHECKED} The time ran out. Try `resolve verify`.").to_json(), flush=True)
    os._exit(0)


def install(arguments: Namespace) -> int:
    from resolve.stop_hook.settings_file import SettingsFile

    project = None if arguments.user else find_project(existing_folder(arguments.repo))
    names = [arguments.agent] if arguments.agent else list(AGENTS) if arguments.remove else default_agents(project)
    command = hook_command(is_shared=project is not None)
    files = {name: SettingsFile(AGENTS[name].settings_file(project)) for name in names}
    changed = {}
    for name, file in files.items():
        if arguments.remove:
            file.remove()
        else:
            file.add(command)
        changed[name] = file.save()
        if file.disables_hooks and not arguments.remove:
            warn(f"No hook runs while {file.path} has `disableAllHooks`.")
    if arguments.json:
        listed = [
            {"agent": name, "path": fix_surrogates(str(files[name].path)), "changed": changed[name]} for name in files
        ]
        print_json({"installed": not arguments.remove, "files": listed})
        return 0
    for name, file in files.items():
        advice = "" if arguments.remove else f" {AGENTS[name].advice}"
        show(f"{AGENTS[name].title}: {_OUTCOMES[arguments.remove, changed[name]]} {file.path}.{advice}")
    if project and command != PORTABLE_COMMAND and any(changed.values()) and not arguments.remove:
        show(f"It runs `{command}`. To share it with others, change that to `{PORTABLE_COMMAND}`.")
    return 0
