"""Opens the sandboxes of a home. Each kind is imported when it is wanted, so that none needs the other's package."""

import os
import pwd
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

from resolve.config.home import Home
from resolve.config.load import UserConfig, load_config
from resolve.config.paths import bundled, config_folder
from resolve.core.errors import UsageError
from resolve.core.options import Options
from resolve.core.ports import Sandboxes, SetupSandboxes

if TYPE_CHECKING:
    from resolve.adapters.bwrap.sandboxes import BwrapSandboxes
    from resolve.adapters.docker.sandboxes import DockerSandboxes


def chosen_sandboxes(home: Home, config: UserConfig, repo: Path, options: Options) -> tuple[Sandboxes, SetupSandboxes]:
    if options.sandbox == "bwrap":
        from resolve.adapters.bwrap.setup import BwrapSetupSandboxes

        return (jails := open_bwrap(home, config, repo, options)), BwrapSetupSandboxes(jails)
    from resolve.adapters.docker.setup import DockerSetupSandboxes

    return (containers := open_sandboxes(home, config)), DockerSetupSandboxes(containers)


def open_sandboxes(home: Home, config: UserConfig | None = None) -> "DockerSandboxes":
    from resolve.adapters.docker.sandboxes import DockerSandboxes

    config = config or load_config()
    pull = os.environ.get("RESOLVE_PULL", "").strip() or config.pull
    if pull not in ("missing", "never"):
        raise UsageError(f"RESOLVE_PULL is {pull!r}", "Set it to `missing` or `never`.")
    return DockerSandboxes(home.label, bundled("sandbox-images"), config.limits, may_pull=pull == "missing")


def open_bwrap(home: Home, config: UserConfig, repo: Path, options: Options) -> "BwrapSandboxes":
    from resolve.adapters.bwrap.jail import Jail
    from resolve.adapters.bwrap.sandboxes import BwrapSandboxes
    from resolve.adapters.bwrap.view import HostView

    if options.image is not None:
        cause = f"The bwrap sandbox runs this machine's programs, so it cannot use the image {options.image}"
        raise UsageError(cause, "Leave out --image (`image` in a configuration file), or use `--sandbox docker`.")
    checkout = next((each for each in (repo, *repo.parents) if os.path.lexists(each / ".git")), repo)
    view = HostView(
        toolchains=[Path(os.path.normpath(_expanded(each))) for each in config.toolchains],
        private=[*_home_folders(), repo, checkout],
        secret=[home.root, config_folder(), *map(_expanded, filter(None, [options.holdout]))],
    )
    view.check()
    return BwrapSandboxes(Jail(view, config.limits), home.setups)


def _home_folders() -> list[Path]:
    """HOME and the account's entry may differ."""
    folders = [_expanded("~")]
    with suppress(KeyError):
        folders.append(Path(pwd.getpwuid(os.getuid()).pw_dir))
    return folders


def _expanded(given: str) -> Path:
    return Path(os.path.expanduser(given))
