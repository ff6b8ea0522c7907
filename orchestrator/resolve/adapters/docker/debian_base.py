"""Makes an image from Debian's packages alone, for an engine that can pull no base.

A recipe's `install.sh` runs in the folder that holds the new system. That is much faster than a build, which would
copy the whole system through the engine's storage several times.
"""

import os
import re
import shlex
import shutil
import subprocess
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import IO

import docker

from resolve.adapters.docker.build_log import BuildLog
from resolve.adapters.docker.dockerfile import Recipe
from resolve.adapters.docker.engine import engine_errors
from resolve.adapters.runner.host_settings import HostSettings
from resolve.core.errors import SandboxError

_OTHER_BASE_REMEDY = "`resolve images build --base-image NAME` takes a local Debian-based image."
_DEBIAN_IMAGE = re.compile(r"(?:.+/)?debian:([a-z]+)(?:-slim)?")
_STAGES = {
    "I: downloading packages with apt": "Downloading Debian's packages",
    "I: installing essential packages": "Installing Debian's packages",
    "I: Retrieving Packages": "Downloading Debian's packages",
    "I: Installing core packages": "Installing Debian's packages",
}

# One fixed place, so that leftovers cannot pile up; and not /tmp, which is often mounted nodev or noexec.
_ROOT = "/var/cache/resolve-debootstrap"

# Reads the recipe as an archive on stdin. Writes its log to stderr, closes that, and writes the system to stdout.
# If the reader dies, the next write fails and the trap removes the tree.
_SCRIPT = """
set -eu
top=$1 root=$1/root; shift
remove() {
    umount "$root/proc" "$root/sys" 2>/dev/null || true
    rm -rf --one-file-system "$top"
}
trap remove EXIT
trap 'exit 1' HUP INT TERM PIPE
remove
umask 022
tool=$1 suite=$2; shift 2
mkdir -m 700 "$top" # The host's settings will lie in it.
if [ "$tool" = mmdebstrap ]; then
    mmdebstrap --variant=minbase --dpkgopt=force-unsafe-io --skip=cleanup/apt/lists "$suite" "$root" "$@"
else
    debootstrap --variant=minbase "$suite" "$root" "$@"
fi </dev/null >&2
mkdir "$root/run/recipe"
tar --extract --directory "$root/run/recipe"
cp /etc/hosts "$root/etc/hosts"
env -i PATH=/usr/sbin:/usr/bin:/sbin:/bin HOME=/root "$(command -v chroot)" "$root" \\
    sh -c '. /run/recipe/.host/proxies && sh /run/recipe/install.sh' </dev/null >&2
rm -rf "$root/run/recipe" "$root/etc/hosts"
rm -rf "$root"/var/cache/apt/* "$root"/var/lib/apt/lists/* "$root"/var/log/bootstrap.log
: >"$root/etc/resolv.conf"
: >"$root/etc/hostname"
exec 2>/dev/null
tar --create --numeric-owner --one-file-system --exclude './dev/*' --directory "$root" .
"""


@dataclass(frozen=True)
class DebianBase:
    """A base image that is made from the packages of one Debian suite."""

    suite: str

    @classmethod
    def in_place_of(cls, image: str) -> "DebianBase | None":
        """Returns the substitute for `debian:SUITE[-slim]`. Other images have none."""
        match = _DEBIAN_IMAGE.fullmatch(image)
        return cls(match[1]) if match else None

    @property
    def name(self) -> str:
        return f"resolve-debian-base:{self.suite}"

    def make(self, api: docker.APIClient, recipe: Recipe, progress: Callable[[str], None], lock: int) -> None:
        """Makes the recipe's image, and gives it this base's name too, for later builds.

        The process inherits `lock`, so that no build starts while an orphaned one is still cleaning up.
        """
        tool = _bootstrap_tool(progress)
        progress(f"Making {recipe.tag} with {tool}")
        command = [*_private_mounts_prefix(), "sh", "-c", _SCRIPT, "sh", _ROOT, tool, self.suite]
        command += filter(None, [_host_mirror()])
        pipe = subprocess.PIPE
        with (
            _context_file(recipe) as context,
            subprocess.Popen(
                command, stdin=context, stdout=pipe, stderr=pipe, env=_environment(), pass_fds=[lock]
            ) as process,
        ):
            assert process.stdout
            assert process.stderr
            log = _read_log(process.stderr, progress)
            first = process.stdout.read(1)
            if not first:
                remedy = f"Check the network, apt's Debian mirror and pip's index. Or, {_OTHER_BASE_REMEDY}"
                raise SandboxError(f"Cannot make {recipe.tag} with {tool}: {log.ending()}", remedy)
            progress(f"Importing {recipe.tag}")
            repository, tag = recipe.tag.split(":")
            with engine_errors(f"import {recipe.tag}"):
                archive = _stream_archive(first, process)
                reply = api.import_image_from_stream(archive, repository, tag, changes=recipe.settings)
        if '"error"' in reply:
            raise SandboxError(f"Cannot import {recipe.tag}: {reply[-300:]}", "Check the engine's free disk space.")
        with engine_errors(f"name {self.name}"):
            api.tag(recipe.tag, self.name.partition(":")[0], self.suite)


@contextmanager
def _context_file(recipe: Recipe) -> Iterator[IO[bytes]]:
    """Yields the recipe with the host's settings, in a file that has no name, since they may hold logins."""
    settings = HostSettings.of_host()
    proxies = "".join(f"export {name}={shlex.quote(value)}\n" for name, value in settings.proxies.items())
    with tempfile.TemporaryFile() as file:
        file.write(recipe.context(settings.files() | {".host/proxies": os.fsencode(proxies)}).getvalue())
        file.seek(0)
        yield file


def pick_mirror(index_targets: str) -> str | None:
    """Returns the first Debian archive among lines of `LABEL|URL`.

    A URL with credentials is skipped, because the mirror is written into the image.
    """
    matches = (re.fullmatch(r"Debian\|(https?://[^@\s]+)", line) for line in index_targets.splitlines())
    return next((match[1].rstrip("/") for match in matches if match), None)


def _host_mirror() -> str | None:
    if not shutil.which("apt-get"):
        return None
    labelled = _run("apt-get", "indextargets", "--format", "$(LABEL)|$(REPO_URI)").stdout
    if labelled:
        return pick_mirror(labelled)
    # Before the first `apt-get update` there are no labels, and an archive is known by its customary path.
    urls = _run("apt-get", "indextargets", "--no-release-info", "--format", "$(REPO_URI)").stdout.split()
    return pick_mirror("\n".join(f"Debian|{url}" for url in urls if re.fullmatch(r"\w+://[^/]+/debian/?", url)))


def _bootstrap_tool(progress: Callable[[str], None]) -> str:
    """Returns mmdebstrap, which needs apt and takes half the time, or else debootstrap. It may install the first."""
    cause = "The base image cannot be pulled, and making one needs"
    if os.geteuid() != 0:
        remedy = "On Debian or Ubuntu, run `resolve images build` once with sudo."
        raise SandboxError(f"{cause} root and debootstrap", f"{remedy} Otherwise, {_OTHER_BASE_REMEDY}")
    path, log = _environment()["PATH"], BuildLog()
    if not shutil.which("mmdebstrap", path=path) and shutil.which("apt-get"):
        progress("Installing mmdebstrap on this machine with apt-get")
        install = ("apt-get", "install", "--yes", "--no-install-recommends", "mmdebstrap", "debian-archive-keyring")
        if _run(*install).returncode:
            # An unrelated source that fails to update must not stop the install.
            _run("apt-get", "update")
            log.feed(_run(*install).stderr)
    for tool in ("mmdebstrap", "debootstrap"):
        if shutil.which(tool, path=path):
            return tool
    remedy = f"Install one with the system's package manager. Or, {_OTHER_BASE_REMEDY}"
    raise SandboxError(f"{cause} mmdebstrap or debootstrap. {log.ending()}", remedy)


def _private_mounts_prefix() -> list[str]:
    """Returns a command prefix under which the script's mounts vanish when it ends, or none if that is not allowed."""
    prefix = ["unshare", "--mount"]
    return prefix if shutil.which("unshare") and _run(*prefix, "true").returncode == 0 else []


def _read_log(output: IO[bytes], progress: Callable[[str], None]) -> BuildLog:
    log, stages = BuildLog(), dict(_STAGES)
    for raw in output:
        line = raw.decode(errors="replace")
        for announced in log.feed(line):
            progress(announced)
        if stage := stages.pop(line.strip(" .\n"), None):
            progress(stage)
    return log


def _stream_archive(first: bytes, process: "subprocess.Popen[bytes]") -> Iterator[bytes]:
    """Yields the script's archive. A failure aborts the upload, so that no partial system gets the image's name."""
    assert process.stdout
    yield first
    while chunk := process.stdout.read(1 << 20):
        yield chunk
    if process.wait():
        raise SandboxError("Cannot archive the base system", f"Try again. Or, {_OTHER_BASE_REMEDY}")


def _run(*command: str) -> "subprocess.CompletedProcess[str]":
    return subprocess.run(
        command, stdin=subprocess.DEVNULL, capture_output=True, text=True, errors="replace", env=_environment()
    )


def _environment() -> dict[str, str]:
    environment = dict(os.environ, DEBIAN_FRONTEND="noninteractive", LC_ALL="C")
    environment["PATH"] = f"{os.environ.get('PATH', os.defpath)}:/usr/sbin:/sbin"
    # Package scripts run inside the new root, where the host's temporary folder does not exist.
    environment.pop("TMPDIR", None)
    # wget and apt read only the lower-case names.
    for name in ("http_proxy", "https_proxy", "no_proxy"):
        if value := environment.get(name.upper()):
            environment.setdefault(name, value)
    return environment
