"""Builds and pulls images: finds a base, runs the build and removes the scaffolding."""

import re
import warnings
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from io import BytesIO
from pathlib import Path
from typing import Any

import docker
from docker import auth
from docker.errors import APIError, DockerException, NotFound
from urllib3.exceptions import HTTPError

from resolve.adapters.docker.build_log import BuildLog, one_line
from resolve.adapters.docker.debian_base import DebianBase
from resolve.adapters.docker.dockerfile import Recipe, UsedImage, used_images
from resolve.adapters.docker.engine import engine_errors
from resolve.adapters.docker.host_network import as_seen_from_engine
from resolve.adapters.runner.host_settings import HostSettings
from resolve.adapters.runner.setup import strip_proxy_logins
from resolve.core.environment import Dockerfile
from resolve.core.errors import SandboxError, SetupError, UsageError
from resolve.core.ports import Progress

_HOST = r"(?:[A-Za-z0-9][A-Za-z0-9.-]*|\[[0-9A-Fa-f:]+\])(?::\d+)?"
_PART = r"[a-z0-9]+(?:(?:\.|__?|-+)[a-z0-9]+)*"
_REFERENCE = re.compile(rf"(?:{_HOST}/)?{_PART}(?:/{_PART})*(?::\w[\w.-]{{0,127}})?(?:@\w+:[0-9a-f]{{32,}})?", re.ASCII)
_SCAFFOLD_LABEL = "resolve.scaffold"
_PULLS_ARE_OFF = "pulls are turned off by RESOLVE_PULL or the setting `pull`"


@dataclass(frozen=True)
class ImageBuilder:
    """Builds and pulls images. Nothing is pulled unless `may_pull` is set."""

    api: docker.APIClient
    progress: Callable[[str], None]
    may_pull: bool = False

    def build(self, recipe: Recipe, base_image: str | None, lock: int) -> None:
        """Builds a bundled recipe. The caller must hold the build lock, whose descriptor is `lock`."""
        settings = as_seen_from_engine(HostSettings.of_host(), self.api)
        arguments = dict(settings.proxies)
        if base_image:
            arguments["BASE_IMAGE"] = self._ensure_base(base_image)
        elif recipe.default_base:
            base = self._find_default_base(recipe.default_base)
            if isinstance(base, DebianBase):
                base.make(self.api, recipe, self.progress, lock)
                return
            arguments["BASE_IMAGE"] = base
        text = recipe.files["Dockerfile"].decode(errors="replace")
        self._fetch_used_images(text, arguments, f"the recipe {recipe.name}")
        try:
            self._build_recipe(recipe, settings, arguments)
        finally:
            self._remove_scaffolds()

    def build_own(
        self, dockerfile: Dockerfile, tree: Path, tag: str, labels: dict[str, str], with_logins: bool = False
    ) -> None:
        """Builds a repository's Dockerfile.

        Of the host's settings it gets only the proxies, since it could copy any other into the image.
        """
        settings, log = as_seen_from_engine(HostSettings.of_host(), self.api), BuildLog()
        # The SDK would add the proxies of Docker's config.json by itself, logins included.
        configured = self.api._proxy_configs.get_environment()  # type: ignore[attr-defined]
        proxies = {**configured, **settings.proxies}
        if (tree / dockerfile.context / ".dockerignore").is_symlink() or (tree / dockerfile.path).is_symlink():
            raise SandboxError(f"Cannot build {dockerfile.path}: it, or .dockerignore, is a link", "Make it a file.")
        text = (tree / dockerfile.path).read_bytes().decode(errors="replace")
        self._fetch_used_images(text, dockerfile.arguments, f"the repository's {dockerfile.path}")
        self.progress(f"Building {dockerfile.path}")
        failure = self._build(
            dockerfile.path,
            log,
            path=str(tree / dockerfile.context),
            dockerfile=str(tree / dockerfile.path),
            tag=tag,
            labels=labels,
            buildargs={**dockerfile.arguments, **(proxies if with_logins else strip_proxy_logins(proxies))},
            network_mode="host" if settings.needs_host_network else None,
        )
        if failure:
            raise SetupError(f"Building {dockerfile.path} failed", [*log.last_lines(), failure])

    def build_offline(self, dockerfile: str, tag: str, labels: dict[str, str]) -> None:
        """Builds a Dockerfile from its text alone, with no context, no network and none of the host's settings."""
        text = BytesIO(dockerfile.encode())
        failure = self._build(tag, BuildLog(), fileobj=text, tag=tag, labels=labels, network_mode="none")
        if failure:
            raise SandboxError(f"Cannot build {tag}: {failure}", "Run `resolve doctor`.")

    def fetch(self, image: UsedImage, named_by: str) -> dict[str, Any]:
        """Returns the image's details. If the engine lacks it, reports which file asks for it and then pulls it."""
        details = image_details(self.api, image.name)
        if details and _is_for_platform(details, image.platform):
            return details
        if self.may_pull:
            self.progress(f"The image {image.name}, which {named_by} names, is not on the engine and will be pulled")
        failure = self._pull(image.name, image.platform)
        if failure:
            cause = f"The image {image.name}, which {named_by} names, cannot be pulled: {failure}"
            raise SandboxError(cause, "Put it on the engine with `docker pull` or `docker load`.")
        return image_details(self.api, image.name) or {}

    def _fetch_used_images(self, text: str, arguments: Mapping[str, str], named_by: str) -> None:
        """Fetches every image that a Dockerfile uses, so that the engine pulls nothing by itself during the build."""
        images = used_images(text, arguments)
        triggers = [trigger for image in images for trigger in self._fetch_for_build(image, named_by)]
        for image in used_images("\n".join([text, *triggers]), arguments):
            if image not in images:
                self._fetch_for_build(image, f"an ONBUILD trigger in a base image of {named_by}")

    def _fetch_for_build(self, image: UsedImage, named_by: str) -> list[str]:
        """Fetches one image and returns its ONBUILD triggers, which may name more images."""
        if _REFERENCE.fullmatch(image.name):
            return (self.fetch(image, named_by).get("Config") or {}).get("OnBuild") or []
        cause = f"Cannot tell which image {named_by} means by {one_line(image.name)!r}"
        if not self.may_pull:
            raise SandboxError(f"{cause}, and {_PULLS_ARE_OFF}", "Write the image's name out, or set it with ARG.")
        self.progress(f"{cause}; the engine may pull it")
        return []

    def _ensure_base(self, image: str) -> str:
        if image_size(self.api, image) is not None:
            return image
        failure = self._pull(image)
        if failure:
            remedy = "Give `--base-image` a Debian-based image that `docker images` lists."
            raise SandboxError(f"The base image {image} is not on the engine and cannot be pulled: {failure}", remedy)
        return image

    def _find_default_base(self, image: str) -> str | DebianBase:
        """Returns the name of a recipe's default base or of its substitute, or else the substitute to be made."""
        substitute = DebianBase.in_place_of(image)
        if substitute is None:
            return self._ensure_base(image)
        for name in (image, substitute.name):
            if image_size(self.api, name) is not None:
                return name
        failure = self._pull(image)
        if failure is None:
            return image
        self.progress(f"Cannot pull {image}: {one_line(failure, width=100)}")
        return substitute

    def _pull(self, image: str, platform: str | None = None) -> str | None:
        """Pulls an image, and returns the reason if that failed. Every pull goes through here."""
        if not self.may_pull:
            return _PULLS_ARE_OFF
        self.progress(f"Pulling {image}")
        with engine_errors(f"pull {image}"):
            login = _registry_login(image, self.progress)
            try:
                events = self.api.pull(image, stream=True, decode=True, auth_config=login, platform=platform)
                return self._read_events(events, BuildLog())
            except APIError as error:
                return one_line(str(error.explanation or error))

    def _build_recipe(self, recipe: Recipe, settings: HostSettings, arguments: dict[str, str]) -> None:
        # The engine's own network comes first: not every engine lets a build use the host's.
        for network in ["host"] if settings.needs_host_network else [None, "host"]:
            self.progress(f"Building {recipe.tag}" + (" on the host's network" if network else ""))
            log = BuildLog()
            failure = self._build(
                recipe.tag,
                log,
                fileobj=recipe.context(settings.files()),
                custom_context=True,
                tag=recipe.tag,
                buildargs=arguments,
                network_mode=network,
                nocache=True,
            )
            if failure is None:
                return
            if not log.network_failed:
                break
        cause = " | ".join(filter(None, [log.ending(), failure]))
        remedy = (
            "Check the network, HTTPS_PROXY, PIP_INDEX_URL and SSL_CERT_FILE, then run "
            f"`resolve images build {recipe.name}`; `--base-image NAME` starts from another Debian-based image."
        )
        raise SandboxError(f"Cannot build {recipe.tag}: {cause}", remedy)

    def _build(self, name: str, log: BuildLog, **settings: Any) -> str | None:
        """Runs one build, and returns the reason if it failed."""
        with engine_errors(f"build {name}"):
            # The engine cancels a build whose client is gone, and `forcerm` then removes its container.
            return self._read_events(self.api.build(**settings, rm=True, forcerm=True, decode=True), log)

    def _read_events(self, events: Iterable[dict[str, Any]], log: BuildLog) -> str | None:
        """Reads a pull or a build to its end, and returns the engine's error message if there is one."""
        failure = None
        try:
            for event in events:
                for line in log.feed(event.get("stream", "")):
                    self.progress(line)
                if "error" in event:
                    failure = one_line(event["error"])
        except HTTPError as error:
            raise SandboxError("Docker stopped answering during a build", "Start Docker and try again.") from error
        return failure

    def _remove_scaffolds(self) -> None:
        """Removes the build stages that saw the host's settings, including those of any build that was killed."""
        with engine_errors("remove a build's scaffolding"):
            for image in self.api.images(quiet=True, filters={"dangling": True, "label": _SCAFFOLD_LABEL}):
                # A stage that a cancelled build's container still uses is removed by the next build.
                with suppress(APIError):
                    self.api.remove_image(image)


def image_details(api: docker.APIClient, image: str) -> dict[str, Any] | None:
    """Returns the engine's description of an image, or None if it does not have it. Makes one engine call."""
    with engine_errors(f"look up the image {image}"):
        try:
            return dict(api.inspect_image(image))  # type: ignore[no-untyped-call]
        except NotFound:
            return None


def image_size(api: docker.APIClient, image: str) -> int | None:
    details = image_details(api, image)
    return int(details["Size"]) if details else None


def require_reference(image: str) -> None:
    """Raises a `UsageError` unless `image` is a well-formed image name."""
    if not _REFERENCE.fullmatch(image):
        raise UsageError(f"{image!r} is not an image name", "Write it as [HOST/]NAME[:TAG], with NAME in lower case.")


def _registry_login(image: str, progress: Progress) -> dict[str, Any]:
    """Returns the user's login for the registry of `image`, which is empty if there is none.

    A credential helper that fails is skipped, because most images need no login.
    """
    registry, _ = auth.resolve_repository_name(image)
    settings = auth.load_config()
    try:
        with warnings.catch_warnings(action="ignore"):  # The SDK both warns of a missing helper and raises.
            return dict(settings.resolve_authconfig(registry) or {})
    except (DockerException, ValueError, LookupError, TypeError):
        helper = f"docker-credential-{settings.get_credential_store(registry)}"
        progress(f"Docker's credential helper {helper} is missing or failed, so the pull goes on without it")
        return dict(auth.AuthConfig({"auths": settings.auths}).resolve_authconfig(registry) or {})


def _is_for_platform(details: Mapping[str, Any], platform: str | None) -> bool:
    """Tells whether the image's architecture is that of a platform such as `linux/arm64/v8`."""
    if platform is None or platform == "linux" or "$" in platform:
        return True
    words = platform.lower().replace("x86_64", "amd64").replace("aarch64", "arm64").split("/")
    return details.get("Architecture") in words
