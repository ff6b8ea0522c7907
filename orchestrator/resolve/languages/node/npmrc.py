"""Reads the registries and logins in the user's `.npmrc`, so that a set-up reaches the same registries."""

import base64
import re
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

from resolve.languages.index_logins import BEARER_TOKEN, KNOWN_INDEXES_ENDING, with_login
from resolve.languages.manifests import read_host_text

_MIRROR_VARIABLES = ("npm_config_registry", "NPM_CONFIG_REGISTRY", "YARN_REGISTRY")
_SETTING = re.compile(r"""(?m)^[ \t]*([^\s#;=]+)[ \t]*=[ \t]*["']?([^\s"']*)""")
_SCOPE = re.compile(r"(@[\w.-]+):registry")
_LOGIN_KEY = re.compile(r"(//[^\s@]+?)/?:(?:_authToken|_auth|_password)")


def config_files(environ: Mapping[str, str]) -> list[Path]:
    chosen = environ.get("npm_config_userconfig") or environ.get("NPM_CONFIG_USERCONFIG")
    if chosen:
        return [Path(chosen)]
    return [Path(environ["HOME"], ".npmrc")] if environ.get("HOME") else []


def registry_variables(environ: Mapping[str, str]) -> dict[str, str]:
    """Returns the default registry, those of the scopes, and the others that the user has a login for."""
    text = "\n".join(map(read_host_text, config_files(environ)))
    text = re.sub(r"\$\{(\w+)\??\}", lambda variable: environ.get(variable[1], ""), text)
    settings: dict[str, str] = dict(_SETTING.findall(text))
    default = next(filter(None, map(environ.get, _MIRROR_VARIABLES)), settings.get("registry", ""))
    scopes = {
        found[1]: address for key, address in settings.items() if (found := _SCOPE.fullmatch(key)) and "://" in address
    }
    named = {address.partition(":")[2].rstrip("/") for address in (default, *scopes.values())}
    places = {found[1] for found in map(_LOGIN_KEY.fullmatch, settings) if found} - named
    variables = {
        "npm_config_registry": _with_its_login(default, settings),
        "RESOLVE_NPM_SCOPES": " ".join(f"{scope}={_with_its_login(url, settings)}" for scope, url in scopes.items()),
        f"RESOLVE_NPM{KNOWN_INDEXES_ENDING}": " ".join(
            _with_its_login(f"https:{each}/", settings) for each in sorted(places)
        ),
    }
    return {name: value for name, value in variables.items() if value}


def _with_its_login(address: str, settings: Mapping[str, str]) -> str:
    """Adds the login that is set for the address, or for the nearest one above it on the same host."""
    place = address.partition(":")[2].rstrip("/")
    while len(place) > len("//"):
        login = {
            key.rpartition(":")[2]: value
            for key, value in settings.items()
            if key.rpartition(":")[0].rstrip("/") == place
        }
        if login.get("_authToken"):
            return with_login(address, BEARER_TOKEN, login["_authToken"])
        if login.get("_auth"):
            user, _, password = _from_base64(login["_auth"]).partition(":")
            return with_login(address, user, password)
        if login.get("_password"):
            return with_login(address, login.get("username", ""), _from_base64(login["_password"]))
        place = place.rpartition("/")[0]
    return address


def _from_base64(text: str) -> str:
    with suppress(ValueError):
        return base64.b64decode(text).decode()
    return ""
