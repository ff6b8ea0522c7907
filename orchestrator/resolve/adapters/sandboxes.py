"""Opens Docker or bubblewrap sandboxes. Each kind is imported on use, so that neither needs the other's packages."""

import os
import pwd
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, get_args

from resolve.config.home import Home
from resolve.config.load import UserConfig, load_config
from resolve.config.paths import bundled, config_folder, repository_around
from resolve.core.enums import PullPolicy
from resolve.core.errors import UsageError
from resolve.core.options import Options
from resolve.core.ports import Sandboxes, SetupSandboxes

if TYPE_CHECKING:
    from resolve.adapters.bwrap.sandboxes import BwrapSandboxes
    from resolve.adapters.docker.sandboxes import DockerSandboxes


def open_sandboxes(home: Home, config: UserConfig, repo: Path, options: Options) -> tuple[Sandboxes, SetupSandboxes]:
    """Opens the kind of sandbox that `options` choose, both for commands and for set-up."""
    if options.sandbox == "bwrap":
        from resolve.adapters.bwrap.setup import BwrapSetupSandboxes

        bwrap = open_bwrap(home, config, repo, options)
        return bwrap, BwrapSetupSandboxes(bwrap)
    from resolve.adapters.docker.setup import DockerSetupSandboxes

    docker = open_docker(home, config)
    return docker, DockerSetupSandboxes(docker)


def open_docker(home: Home, config: UserConfig | None = None) -> "DockerSandboxes":
    from resolve.adapters.docker.sandboxes import DockerSandboxes

    config = config or load_config()
    pull = os.environ.get("RESOLVE_PULL", "").strip() or config.pull
    if pull not in get_args(PullPolicy):
        raise UsageError(f"RESOLVE_PULL is {pull!r}", "Set it to `missing` or `never`.")
    return DockerSandboxes(home.label, bundled("sandbox-images"), config.limits, may_pull=pull == "missing")


def open_bwrap(home: Home, config: UserConfig, repo: Path, options: Options) -> "BwrapSandboxes":
    from resolve.adapters.bwrap.host_view import HostView
    from resolve.adapters.bwrap.jail import Jail
    from resolve.adapters.bwrap.sandboxes import BwrapSandboxes

    if options.image is not None:
        cause = f"The bwrap sandbox runs this machine's programs, so it cannot use the image {options.image}"
        raise UsageError(cause, "Leave out --image (`image` in a configuration file), or use `--sandbox docker`.")
    checkout = repository_around(repo) or repo
    view = HostView(
        toolchains=[Path(os.path.normpath(_expand_user(folder))) for folder in config.toolchains],
        private=[*_home_folders(), repo, checkout],
        secret=[home.root, config_folder(), *map(_expand_user, filter(None, [options.holdout]))],
    )
    view.check()
    return BwrapSandboxes(Jail(view, config.limits), home.setups)


def _home_folders() -> list[Path]:
    """Returns the user's home folder by both `HOME` and the account's entry, which may differ."""
    folders = [_expand_user("~")]
    with suppress(KeyError):
        folders.append(Path(pwd.getpwuid(os.getuid()).pw_dir))
    return folders


def _expand_user(given: str) -> Path:
    return Path(os.path.expanduser(given))
