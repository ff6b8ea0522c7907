"""Opens the sandboxes of a home."""

from resolve.adapters.docker.sandboxes import DockerSandboxes
from resolve.bootstrap.bundled import bundled
from resolve.bootstrap.config import user_config
from resolve.service.home import Home


def open_sandboxes(home: Home) -> DockerSandboxes:
    return DockerSandboxes(home.label, bundled("sandbox-images"), user_config().limits)
