"""Reads what a build or a set-up needs from the host to reach packages: certificates, mirrors and proxies."""

import configparser
import os
import re
import shlex
import ssl
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from pathlib import Path

from resolve.config.paths import pip_config_files
from resolve.core.errors import SandboxError
from resolve.languages.registry import INSTALLERS

_FOLDER = ".host"

_PROXIES = ("http_proxy", "https_proxy", "ftp_proxy", "no_proxy")
_PIP_OPTIONS = ("index-url", "extra-index-url", "find-links", "trusted-host", "proxy", "timeout", "retries")
_CERTIFICATE_VARIABLES = ("SSL_CERT_FILE", "REQUESTS_CA_BUNDLE", "CURL_CA_BUNDLE")
_OTHER_CERTIFICATE_VARIABLES = (
    *(name for installer in INSTALLERS for name in installer.certificate_variables),
    "GIT_SSL_CAINFO",
)
_MIRRORS = tuple(name for installer in INSTALLERS for name in installer.mirror_variables)
_SYSTEM_BUNDLES = ("/etc/ssl/certs/ca-certificates.crt", "/etc/pki/tls/certs/ca-bundle.crt", "/etc/ssl/cert.pem")
_CERTIFICATE = re.compile(rb"-----BEGIN CERTIFICATE-----[^-]+-----END CERTIFICATE-----")
_LOOPBACK = re.compile(r"(?:^|[/@\s])(?:localhost|127\.\d+\.\d+\.\d+|\[::1\])(?:[:/\s]|$)")


@dataclass(frozen=True)
class HostSettings:
    """The host's settings. `proxies` go in as build arguments, which stay out of the history; the rest as `files`."""

    proxies: Mapping[str, str] = field(repr=False)
    pip: Mapping[str, str] = field(repr=False)
    certificates: bytes = field(repr=False)
    mirrors: Mapping[str, str] = field(repr=False)

    @classmethod
    def of_host(cls) -> "HostSettings":
        return cls.read(os.environ, pip_config_files(os.environ))

    @classmethod
    def read(cls, environ: Mapping[str, str], config_files: Iterable[Path]) -> "HostSettings":
        """Reads the settings. As in pip, a later file overrides an earlier one, and the environment all of them."""
        options = _pip_options(environ, config_files)
        bundles = [options.get("cert"), *map(environ.get, _CERTIFICATE_VARIABLES), _system_bundle()]
        mirrors = {name: environ[name] for name in _MIRRORS if environ.get(name)}
        return cls(_proxies(environ), _portable(options), _certificates(filter(None, bundles)), mirrors)

    @property
    def needs_host_network(self) -> bool:
        """Whether a proxy or an index listens on the host's loopback, which no other network reaches."""
        settings = {**self.proxies, **self.pip, **self.mirrors}
        return any(
            _LOOPBACK.search(value)
            for key, value in settings.items()
            if key.lower() not in ("no_proxy", "trusted-host")
        )

    def files(self, place: str = "/run/recipe") -> dict[str, bytes]:
        """Returns files for the folder `place`, by default a recipe's context. Source `.host/env` to use them."""
        inside = f"{place}/{_FOLDER}"
        variables = {f"PIP_{option.upper().replace('-', '_')}": value for option, value in self.pip.items()}
        variables |= self.mirrors
        files = {}
        if self.certificates:
            files["ca.pem"] = self.certificates
            files["apt.conf"] = f'Acquire::https::CAInfo "{inside}/ca.pem";\n'.encode()
            variables |= dict.fromkeys((*_OTHER_CERTIFICATE_VARIABLES, *_CERTIFICATE_VARIABLES), f"{inside}/ca.pem")
            variables["APT_CONFIG"] = f"{inside}/apt.conf"
        files["env"] = os.fsencode("".join(f"export {key}={shlex.quote(value)}\n" for key, value in variables.items()))
        return {f"{_FOLDER}/{name}": content for name, content in files.items()}


def _proxies(environ: Mapping[str, str]) -> dict[str, str]:
    """Returns each proxy under both spellings: apt reads only the lower-case one."""
    proxies = {}
    for name in _PROXIES:
        if value := environ.get(name) or environ.get(name.upper()):
            proxies[name] = proxies[name.upper()] = value
    return proxies


def _pip_options(environ: Mapping[str, str], config_files: Iterable[Path]) -> dict[str, str]:
    config = configparser.RawConfigParser()
    for path in config_files:
        try:
            config.read(path, encoding="utf-8")
        except (configparser.Error, UnicodeDecodeError):
            # The parser's message quotes the line, which may hold a password.
            raise SandboxError(f"Cannot parse {path}", "Correct it; `pip config list` shows the fault.") from None
    pairs = [pair for section in ("global", "install") if section in config for pair in config.items(section)]
    pairs += [(key.removeprefix("PIP_"), value) for key, value in environ.items() if key.startswith("PIP_")]
    return {key.lower().replace("_", "-").removeprefix("default-"): value for key, value in pairs if value}


def _portable(options: Mapping[str, str]) -> dict[str, str]:
    """Returns the options that mean the same inside a container: a folder of the host is not there."""
    portable = {}
    for option in _PIP_OPTIONS:
        words = options.get(option, "").split()
        if option.endswith(("index-url", "find-links")):
            words = [word for word in words if word.startswith(("http://", "https://"))]
        if words:
            portable[option] = " ".join(words)
    return portable


def _system_bundle() -> str | None:
    candidates = (*_SYSTEM_BUNDLES, ssl.get_default_verify_paths().openssl_cafile)
    return next(filter(os.path.isfile, candidates), None)


def _certificates(bundles: Iterable[str]) -> bytes:
    """Returns every certificate in the readable bundles, once. A private key in the same file stays behind."""
    found: list[bytes] = []
    for bundle in bundles:
        try:
            found += _CERTIFICATE.findall(Path(os.path.expanduser(bundle)).read_bytes())
        except OSError:
            continue
    return b"".join(certificate + b"\n" for certificate in dict.fromkeys(found))
