"""Decides what a set-up gets of the logins in the user's index and proxy addresses."""

from resolve.core.environment import LoginAccess
from resolve.core.options import SETUP_KEYS, Provenance
from resolve.environments.spec import EnvironmentSpec


def login_access(spec: EnvironmentSpec, provenance: Provenance | None, is_patch: bool) -> LoginAccess:
    """Returns a set-up's access. Only a command of the user's or of a trusted repository may read logins.

    A detected install never may, since it runs the build scripts of any dependency. Nor may a patch's set-up.
    """
    if spec.are_commands_detected:
        return "relayed"
    if _is_untrusted("setup", provenance):
        return "none"
    is_trusted = bool(provenance and provenance.is_trusted)
    is_users = not _repository_chose_image(spec, provenance)
    return "given" if (is_trusted or is_users) and not is_patch else "relayed"


def build_gets_logins(spec: EnvironmentSpec, provenance: Provenance | None, is_patch: bool) -> bool:
    """Tells whether the build of the spec's Dockerfile may read the logins of the proxies."""
    is_trusted = bool(provenance and provenance.is_trusted)
    return (is_trusted or not _repository_chose_image(spec, provenance)) and not is_patch


def _repository_chose_image(spec: EnvironmentSpec, provenance: Provenance | None) -> bool:
    if not (spec.dockerfile or spec.image):
        return False
    return spec.is_image_detected or _is_untrusted("dockerfile" if spec.dockerfile else "image", provenance)


def _is_untrusted(key: str, provenance: Provenance | None) -> bool:
    return key in (provenance.untrusted if provenance else SETUP_KEYS)
