"""Looks up the user's login for an image's registry."""

import warnings
from typing import Any

from docker import auth
from docker.errors import DockerException

from resolve.core.ports import Progress


def registry_login(image: str, progress: Progress) -> dict[str, Any]:
    """Return the login for that one registry, which is empty if there is none.

    A credential helper that fails is passed over, because most images need no login.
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
