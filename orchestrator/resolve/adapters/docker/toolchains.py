"""Keeps each toolchain in a volume, which all homes on the engine share and only its installer may write to.

A volume's labels cannot change, so a second, empty volume is the record that the first is complete. Without a record,
a volume that no container uses is what a killed install left.
"""

import json
import secrets
from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import asdict
from typing import Any

import docker
from docker.errors import APIError, NotFound
from docker.types import Mount

from resolve.adapters.docker.builder import image_details
from resolve.adapters.docker.engine import engine_errors
from resolve.core.errors import SandboxError
from resolve.core.toolchains import TOOLCHAINS_FOLDER, InstalledToolchain, ToolchainRequest

SETUP_REPOSITORY = "resolve-setup"
MOUNTS_LABEL = "resolve.toolchains"
_FILES_LABEL = "resolve.toolchain-files"
_RECORD_LABEL = "resolve.toolchain"


class ToolchainVolumes:
    """The toolchains on one engine. All calls block."""

    def __init__(self, api: docker.APIClient) -> None:
        self._api = api

    def find(self, name: str) -> InstalledToolchain | None:
        record = self._labels(_record_volume(name)).get(_RECORD_LABEL)
        toolchain = InstalledToolchain(**json.loads(record)) if record else None
        return toolchain if toolchain and self._holds(toolchain.source, name) else None

    def installed(self) -> list[InstalledToolchain]:
        names = (json.loads(volume["Labels"][_RECORD_LABEL])["name"] for volume in self._volumes(_RECORD_LABEL))
        return list(filter(None, map(self.find, sorted(names))))

    def new_mount(self, request: ToolchainRequest) -> Mount:
        """Returns the writable mount of a volume that the engine makes together with the installer's container."""
        name = f"{_record_volume(request.name)}-{secrets.token_hex(4)}"
        return Mount(request.folder, name, no_copy=True, labels={_FILES_LABEL: request.name})

    def record(self, toolchain: InstalledToolchain) -> InstalledToolchain:
        """Marks a volume as complete. If another machine was first, returns that one's toolchain instead."""
        name = _record_volume(toolchain.name)
        with engine_errors("keep a toolchain"):
            if not self.find(toolchain.name):
                with suppress(NotFound):
                    self._api.remove_volume(name)
                self._api.create_volume(name, labels={_RECORD_LABEL: json.dumps(asdict(toolchain))})
        return self.find(toolchain.name) or toolchain

    def mounts_of(self, image: str) -> list[Mount]:
        """Returns the mounts that a set-up's image needs. Raises `SandboxError` if one of its toolchains is gone."""
        if not image.startswith(f"{SETUP_REPOSITORY}:"):
            return []
        details = image_details(self._api, image) or {}
        if not self.has_all_of(details):
            raise SandboxError(f"A toolchain of {image} is no longer on the Docker engine", "Run again.")
        return read_only_mounts(sources_in(details))

    def has_all_of(self, image: Mapping[str, Any]) -> bool:
        return all(self._holds(source, name) for name, source in sources_in(image).items())

    def remove_unfinished(self) -> None:
        # Listed first: an install is recorded before its container lets go of the volume.
        unused = self._volumes(_FILES_LABEL, dangling=True)
        complete = {toolchain.source for toolchain in self.installed()}
        for volume in unused:
            if volume["Name"] not in complete:
                with suppress(APIError):
                    self._api.remove_volume(volume["Name"])

    def remove(self, dry_run: bool = False) -> list[InstalledToolchain]:
        """Removes the toolchains that no container uses, and returns them."""
        unused = {volume["Name"] for volume in self._volumes(_FILES_LABEL, dangling=True)}
        removed = [toolchain for toolchain in self.installed() if toolchain.source in unused]
        if not dry_run:
            for toolchain in removed:
                with suppress(APIError):  # a run has just begun to use it
                    self._api.remove_volume(toolchain.source)
                    self._api.remove_volume(_record_volume(toolchain.name))
            self.remove_unfinished()
        return removed

    def _holds(self, volume: str, name: str) -> bool:
        """Checks the label, since the engine makes an empty volume in place of one that a container misses."""
        return self._labels(volume).get(_FILES_LABEL) == name

    def _labels(self, volume: str) -> Mapping[str, str]:
        with engine_errors("look up a toolchain"):
            try:
                return self._api.inspect_volume(volume)["Labels"] or {}
            except NotFound:
                return {}

    def _volumes(self, label: str, **filters: bool) -> list[dict[str, Any]]:
        with engine_errors("list the toolchains"):
            return list(self._api.volumes({"label": label, **filters})["Volumes"] or ())


def sources_of(toolchains: Iterable[InstalledToolchain]) -> dict[str, str]:
    return {toolchain.name: toolchain.source for toolchain in toolchains}


def read_only_mounts(sources: Mapping[str, str]) -> list[Mount]:
    return [
        Mount(f"{TOOLCHAINS_FOLDER}/{name}", source, read_only=True, no_copy=True) for name, source in sources.items()
    ]


def sources_in(image: Mapping[str, Any]) -> dict[str, str]:
    labels = image.get("Config", {}).get("Labels") or {}
    return dict(json.loads(labels.get(MOUNTS_LABEL) or "{}"))


def _record_volume(name: str) -> str:
    return f"resolve-toolchain-{name}"
