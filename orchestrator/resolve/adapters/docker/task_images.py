"""Adapts the images of SWE-bench's tasks, each of which has its project installed from /testbed."""

from collections.abc import Callable

import docker

from resolve.adapters.docker.builder import ImageBuilder, image_size
from resolve.adapters.docker.engine import engine_errors
from resolve.adapters.docker.sandboxes import SETUP_IMAGE_LABEL
from resolve.core.errors import SandboxError

# The link hides the history in /testbed, and makes an editable install import the workspace's code.
# These images activate their environment in root's .bashrc, which no sandbox reads.
_DOCKERFILE = """\
FROM {image}
USER 0
WORKDIR /
RUN rm -rf /testbed && ln -s /workspace /testbed
ENV PATH=/opt/miniconda3/envs/testbed/bin:$PATH
"""


class DockerTaskImages:
    """Looks up and adapts task images. Those that it builds are labelled for `home`'s `resolve clean --all`."""

    def __init__(self, connect: Callable[[], docker.APIClient], home: str) -> None:
        self._connect, self._labels = connect, {SETUP_IMAGE_LABEL: home}

    def has(self, image: str) -> bool:
        api = self._connect()
        try:
            return image_size(api, image) is not None
        except SandboxError:
            with engine_errors("reach Docker"):
                api.version()
            return False  # the engine is there, and refuses the name

    def id_of(self, image: str) -> str | None:
        return self._id(image) if self.has(image) else None

    def _id(self, image: str) -> str:
        with engine_errors(f"inspect the image {image}"):
            return str(self._connect().inspect_image(image)["Id"])  # type: ignore[no-untyped-call]

    def without_testbed(self, image: str) -> str:
        """Returns an image derived from `image`, in which /testbed is a link to /workspace."""
        api, digest = self._connect(), self._id(image)
        tag = f"resolve-testbed:{digest.rpartition(':')[2][:12]}"
        if not self.has(tag):
            ImageBuilder(api, progress=lambda _: None).build_offline(
                _DOCKERFILE.format(image=digest), tag, self._labels
            )
        return tag
