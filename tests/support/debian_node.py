"""Unpacks Debian's Node programs into a folder. apt cannot install them beside a Node that is not Debian's own."""

import subprocess
import tempfile
from pathlib import Path

# Debian's Jest reads this setting, which only Debian's build of Node has.
_DEBIANS_SETTING = "process.config.variables.node_relative_path"


def unpack(packages, folder):
    """Puts the packages and their libraries in `folder/node_modules`, and returns a script for each, by its name.

    The script of a package that has no program prints the package's folder.
    """
    folder.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=folder) as name:
        work = Path(name)
        _download(packages, work)
        for archive in work.glob("*_all.deb"):
            subprocess.run(["dpkg-deb", "--extract", archive, work / "root"], check=True)
        programs = {package: (work / "root/usr/bin" / package).resolve() for package in packages}
        programs = {package: path for package, path in programs.items() if path.exists()}
        libraries = (work / "root/usr/share/nodejs").resolve()
        modules = libraries.rename(folder / "node_modules")
    for path in modules.glob("jest-*/build/*.js"):
        if _DEBIANS_SETTING in (text := path.read_text()):
            path.write_text(text.replace(_DEBIANS_SETTING, "''"))
    return {package: f'#!/bin/sh\necho "{modules / package}"\n' for package in packages} | {
        package: f'#!/bin/sh\nNODE_PATH="{modules}" exec node "{modules / path.relative_to(libraries)}" "$@"\n'
        for package, path in programs.items()
    }


def _download(packages, folder):
    """Downloads as for a machine on which nothing is installed. That needs no root, and changes nothing."""
    (folder / "partial").mkdir()
    (folder / "status").touch()
    settings = (f"Dir::State::status={folder}/status", f"Dir::Cache::archives={folder}", "Debug::NoLocking=1")
    command = ["apt-get", "install", "-qq", "--download-only", "--no-install-recommends", *packages]
    subprocess.run([*command, *(f"-o{setting}" for setting in settings)], check=True)
