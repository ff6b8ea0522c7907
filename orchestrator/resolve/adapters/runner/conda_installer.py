"""Installs one toolchain from conda-forge. It runs in a sandbox that has py-rattler and no file of a repository.

Takes a request as JSON on stdin. Prints what it installed as JSON on its last line, or else why it could not.
"""

import asyncio
import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path
from typing import Any

import rattler
from rattler.exceptions import InvalidMatchSpecError, SolverError

NO_SUCH_VERSION = 3
MAX_LISTED_VERSIONS = 12


async def main(request: dict[str, Any]) -> None:
    prefix, package = Path(request["folder"]), request["package"]
    # On the same file system, a package's files are linked into place, not copied.
    cache = prefix / ".downloads"
    gateway = rattler.Gateway(cache_dir=cache / "index")
    specifier, records = await solve(request, gateway)
    await rattler.install(
        records, prefix, cache_dir=cache / "packages", execute_link_scripts=False, show_progress=False
    )
    shutil.rmtree(cache)
    link_own_programs(prefix, {re.split("[ <>=!~]", spec)[0].lower() for spec in (package, *request["companions"])})
    # The packages' records name the mirror, perhaps with its login.
    shutil.rmtree(prefix / "conda-meta")
    # Its environment has none of the host's logins.
    subprocess.run(["/bin/sh", "-ec", request["preparation"]], cwd=prefix, env={"HOME": "/tmp"}, check=True)
    version = next(str(record.version) for record in records if record.name.normalized == package)
    print(json.dumps({"version": version, "specifier": specifier, "size_bytes": make_readable(prefix)}))


async def solve(request: dict[str, Any], gateway: rattler.Gateway) -> tuple[str, list[rattler.RepoDataRecord]]:
    """Returns the first of the request's versions that can be installed, and the packages that it takes."""
    channels, package, system = [request["channel"]], request["package"], rattler.VirtualPackage.detect()
    reasons = []
    for specifier in request["versions"]:
        try:
            specs = [rattler.MatchSpec(spec) for spec in (f"{package} {specifier}".strip(), *request["companions"])]
            return specifier, await rattler.solve(channels, specs, gateway=gateway, virtual_packages=system)
        except (SolverError, InvalidMatchSpecError) as error:
            reasons.append(" ".join(str(error).split()).rpartition("because of: ")[2])
    found = await gateway.query(channels, [rattler.Subdir.current(), "noarch"], [package], recursive=False)
    versions = sorted(record.version for records in found for record in records)
    series = list(dict.fromkeys(".".join(str(version).split(".")[:2]) for version in versions))
    print(reasons[0][:300], f"It has {', '.join(series[-MAX_LISTED_VERSIONS:])}." if series else "")
    sys.exit(NO_SUCH_VERSION)


def link_own_programs(prefix: Path, packages: set[str]) -> None:
    """Links the programs of `packages` into `programs`, so that those of their dependencies need hide no others."""
    records = (json.loads(path.read_text()) for path in (prefix / "conda-meta").glob("*.json"))
    files = (Path(file) for record in records if record["name"] in packages for file in record["files"])
    names = {file.name for file in files if str(file.parent) == "bin"}
    (prefix / "programs").mkdir()
    # A package with no program of its own stands for those of its dependencies.
    for name in names or {path.name for path in prefix.glob("bin/*")}:
        (prefix / "programs" / name).symlink_to(f"../bin/{name}")


def make_readable(prefix: Path) -> int:
    """Lets every user read the toolchain, and returns its size."""
    size = 0
    for path in (prefix, *prefix.rglob("*")):
        if not path.is_symlink():
            status = path.stat()
            os.chmod(path, 0o755 if status.st_mode & 0o100 else 0o644)
            size += status.st_size
    return size


if __name__ == "__main__":
    asyncio.run(main(json.load(sys.stdin)))
