"""Lists the programs that the tests and the lint need, finds them, and installs those that are missing.

python -m tests.support.programs                   installs what is missing
python -m tests.support.programs COMMAND [ARG...]  runs a command of one of the programs
"""

import asyncio
import functools
import glob
import os
import shutil
import subprocess
import sys
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import pytest
import yaml

from tests.support import debian_node

# Each fetched program has a prefix of its own here. `bin` links only the commands of the table, so that their
# dependencies do not hide the machine's own programs.
FOLDER = Path(__file__).parents[2] / ".venv/programs"
CHANNEL = "conda-forge"
BIOME_VERSION = "2.4.10"  # Another version may format differently.
MAX_FETCH_SECONDS = 600
_FOLDERS_OFF_PATH = ("/usr/lib/postgresql/*/bin", "/usr/sbin", "/Applications/Google Chrome.app/Contents/MacOS")


def is_ci():
    return os.environ.get("CI", "").lower() not in ("", "0", "false")


def unprivileged():
    """Returns the arguments with which `subprocess` runs a command as a user other than root."""
    return {"user": "nobody"} if os.getuid() == 0 else {}


def _succeeds(*command, **settings):
    try:
        return subprocess.run(command, capture_output=True, cwd="/", timeout=60, **settings).returncode == 0
    except (OSError, subprocess.TimeoutExpired):
        return False


def _can_make_sandbox(bwrap):
    """Tries it, because a kernel or AppArmor may forbid user namespaces. `--disable-userns` needs version 0.8."""
    isolation = ("--unshare-all", "--unshare-user", "--disable-userns")
    return _succeeds(bwrap, *isolation, "--ro-bind", "/", "/", "--proc", "/proc", "true", **unprivileged())


def _runs_unprivileged(path):
    """PostgreSQL refuses to run as root, and `nobody` may be unable to enter the checkout."""
    return _succeeds(path, "--version", **unprivileged())


def _is_static(path):
    return not _succeeds("ldd", path)


def _is_pinned_biome(path):
    return BIOME_VERSION in subprocess.run([path, "--version"], capture_output=True, text=True).stdout.split()


@dataclass(frozen=True)
class Program:
    """A program, and the packages that provide it.

    The first of `commands` stands for the program, unless one of its `alternatives` does. `works` is given its path.
    One that `is_unpacked` is a Node program or library that Debian has under its name.
    """

    name: str
    commands: tuple[str, ...]
    conda: str | None = None
    apt: tuple[str, ...] = ()
    alternatives: tuple[str, ...] = ()
    works: Callable[[str], bool] | None = None
    linux_only: bool = False
    is_unpacked: bool = False

    def find(self):
        """Returns the path of a working copy, or None."""
        if self.linux_only and sys.platform != "linux":
            return None
        for command in (self.commands[0], *self.alternatives):
            path = shutil.which(command, path=search_path())
            if path and (self.works is None or self.works(path)):
                return path
        return None

    @property
    def missing_reason(self):
        return f"needs {self.name}, which is missing or does not work here"


_TABLE = (
    Program("actionlint", ("actionlint",), conda="actionlint"),
    Program("biome", ("biome",), conda=f"biome =={BIOME_VERSION}", works=_is_pinned_biome),
    # conda-forge's build leaves the kernel's newest capabilities in a sandbox's bounding set.
    Program("bubblewrap", ("bwrap",), apt=("bubblewrap",), works=_can_make_sandbox, linux_only=True),
    # A busybox that is not static cannot run alone in an image.
    Program("busybox", ("busybox",), apt=("busybox-static",), works=_is_static, linux_only=True),
    Program("caddy", ("caddy",), conda="caddy"),
    Program("chai", ("chai",), is_unpacked=True),
    Program(
        "chromium",
        ("chromium-headless-shell",),
        apt=("chromium-headless-shell", "fonts-dejavu-core"),
        alternatives=("chromium", "google-chrome", "Google Chrome"),
    ),
    Program("compose", ("docker-compose",), conda="docker-compose", apt=("docker-compose",)),
    Program("mmdebstrap", ("mmdebstrap",), apt=("mmdebstrap",), linux_only=True),
    Program("fish", ("fish",), conda="fish", apt=("fish",)),
    Program("git-lfs", ("git-lfs",), conda="git-lfs", apt=("git-lfs",)),
    Program("gitea", ("gitea",), conda="gitea", works=_runs_unprivileged),
    Program("jest", ("jest",), is_unpacked=True),
    Program("mocha", ("mocha",), is_unpacked=True),
    Program("node", ("node",), conda="nodejs", apt=("nodejs",)),
    Program("openssl", ("openssl",), conda="openssl", apt=("openssl",)),
    Program("postgresql", ("initdb", "pg_ctl"), conda="postgresql", apt=("postgresql",), works=_runs_unprivileged),
    Program("shellcheck", ("shellcheck",), conda="shellcheck", apt=("shellcheck",)),
    Program("tmux", ("tmux",), conda="tmux", apt=("tmux",)),
    Program("zsh", ("zsh",), conda="zsh", apt=("zsh",)),
)
PROGRAMS = {program.name: program for program in _TABLE}


def search_path():
    """Returns PATH with the fetched programs first, and last the folders where packages put theirs off PATH."""
    off_path = [folder for pattern in _FOLDERS_OFF_PATH for folder in sorted(glob.glob(pattern), reverse=True)]
    return os.pathsep.join(dict.fromkeys([str(FOLDER / "bin"), *os.get_exec_path(), *off_path]))


@functools.cache
def locate(name):
    """Returns the path of a program of the table, or None. It looks once in each process."""
    return PROGRAMS[name].find()


def require(name):
    """Returns the path of a program of the table. Without it, the current test is skipped, or fails in CI."""
    path = locate(name)
    if path:
        return path
    if is_ci():
        pytest.fail(PROGRAMS[name].missing_reason, pytrace=False)
    pytest.skip(PROGRAMS[name].missing_reason)


def _read_channel_alias():
    """Returns the mirror that the user has set for conda or mamba, or None."""
    for variable in ("CONDA_CHANNEL_ALIAS", "MAMBA_CHANNEL_ALIAS"):
        if os.environ.get(variable):
            return os.environ[variable]
    for name in filter(None, (os.environ.get("CONDARC"), "~/.mambarc", "~/.condarc", "/etc/conda/.condarc")):
        file = Path(name).expanduser()
        settings = yaml.safe_load(file.read_text()) if file.is_file() else None
        if settings and settings.get("channel_alias"):
            return settings["channel_alias"]
    return None


async def _install_conda_package(spec, prefix):
    import rattler  # Only the set-up needs it, and every test process loads this file.

    config = rattler.Config.load_from_default_locations("pixi")
    alias = _read_channel_alias()
    channel = rattler.Channel(CHANNEL, rattler.ChannelConfig(alias.rstrip("/") + "/") if alias else None)
    client = rattler.Client.from_config(config)
    gateway = rattler.Gateway.from_config(config, cache_dir=FOLDER / "cache/index", client=client)
    records = await rattler.solve([channel], [spec], gateway=gateway, virtual_packages=rattler.VirtualPackage.detect())
    await rattler.install(records, prefix, cache_dir=FOLDER / "cache/packages", client=client, show_progress=False)


def fetch(program):
    """Installs a program from conda-forge into the checkout. A failure is printed, and leaves no command behind."""
    print(f"Fetching {program.name} from {CHANNEL}", flush=True)
    prefix = FOLDER / program.name
    try:
        asyncio.run(asyncio.wait_for(_install_conda_package(program.conda, prefix), MAX_FETCH_SECONDS))
    except Exception as error:  # rattler's errors have no common base.
        print(f"Cannot fetch {program.name}: {error!r}", file=sys.stderr)
        return
    links = [FOLDER / "bin" / command for command in program.commands]
    (FOLDER / "bin").mkdir(exist_ok=True)
    for link in links:
        link.unlink(missing_ok=True)
        link.symlink_to(prefix / "bin" / link.name)
    if not program.find():
        for link in links:
            link.unlink()  # It would hide a copy that apt installs.


def unpack(programs):
    """Unpacks Debian's Node programs into the checkout. A failure is printed."""
    names = [program.name for program in programs]
    print(f"Unpacking Debian's {', '.join(names)}", flush=True)
    if may_use_apt():
        _run_as_root("apt-get", "update", "-qq")
    shutil.rmtree(FOLDER / "debian-node", ignore_errors=True)
    try:
        scripts = debian_node.unpack(names, FOLDER / "debian-node")
    except (OSError, subprocess.CalledProcessError) as error:
        print(f"Cannot unpack {', '.join(names)}: {error}", file=sys.stderr)
        return
    (FOLDER / "bin").mkdir(exist_ok=True)
    for name, text in scripts.items():
        (FOLDER / "bin" / name).write_text(text)
        (FOLDER / "bin" / name).chmod(0o755)


def may_use_apt():
    return bool(shutil.which("apt-get")) and (os.getuid() == 0 or is_ci())


def _run_as_root(*command):
    sudo = [] if os.getuid() == 0 else ["sudo", "--non-interactive"]
    subprocess.run([*sudo, "env", "DEBIAN_FRONTEND=noninteractive", *command], stdout=subprocess.DEVNULL)


def _install_with_apt(packages):
    print(f"Installing {', '.join(packages)} with apt-get", flush=True)
    install = ("apt-get", "install", "-qq", "--yes", "--no-install-recommends")
    _run_as_root("apt-get", "update", "-qq")
    if "postgresql" in packages:
        # The tests start servers of their own. By default, the package would make a cluster and start it.
        _run_as_root(*install, "postgresql-common")
        no_cluster = "s/^#* *create_main_cluster *=.*/create_main_cluster = false/"
        _run_as_root("sed", "-i", no_cluster, "/etc/postgresql-common/createcluster.conf")
    _run_as_root(*install, *packages)


def install_missing(programs):
    """Tries conda-forge, then apt where that is allowed. Returns the programs that are still missing."""
    missing = [program for program in programs if not program.find()]
    installable = [program for program in missing if sys.platform == "linux" or not program.linux_only]
    for program in installable:
        if program.conda:
            fetch(program)
    if any(program.is_unpacked for program in installable) and shutil.which("apt-get"):
        unpack([program for program in programs if program.is_unpacked])
    packages = [package for program in installable if not program.find() for package in program.apt]
    if packages and may_use_apt():
        _install_with_apt(packages)
    return [program for program in missing if not program.find()]


def set_up(programs):
    """Installs what is missing, and names the rest. Returns the exit code, which only in CI can be a failure."""
    missing = install_missing(programs)
    for program in missing:
        hint = f" Debian has it in: {' '.join(program.apt)}" if program.apt else ""
        consequence = "CI needs it." if is_ci() else "What needs it will be skipped."
        print(f"{program.name} is missing or does not work here. {consequence}{hint}", file=sys.stderr)
    return 1 if missing and is_ci() else 0


def run(command, *arguments):
    """Runs a command of a program of the table, and returns its exit code. A missing one fails only in CI."""
    program = next(program for program in _TABLE if command in program.commands)
    if not program.find():
        print(f"Not run: this {program.missing_reason}.", file=sys.stderr)
        return 1 if is_ci() else 0
    return subprocess.call([command, *arguments], env=os.environ | {"PATH": search_path()})


if __name__ == "__main__":
    sys.exit(run(*sys.argv[1:]) if sys.argv[1:] else set_up(_TABLE))
