"""Reads what a build or a set-up needs from the host to reach packages: certificates, mirrors and proxies."""

import netrc
import os
import re
import shlex
import ssl
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from pathlib import Path

from resolve.languages.index_logins import KNOWN_INDEXES_ENDING, with_login
from resolve.languages.python import pip_config, uv_config
from resolve.languages.registry import INSTALLERS

_FOLDER = ".host"
_LOCAL_LINKS = "A set-up cannot reach {}, which pip's `find-links` names. To use its packages, serve it over HTTP."

_PROXIES = ("http_proxy", "https_proxy", "ftp_proxy", "no_proxy")
_CERTIFICATE_VARIABLES = ("SSL_CERT_FILE", "REQUESTS_CA_BUNDLE", "CURL_CA_BUNDLE")
_OTHER_CERTIFICATE_VARIABLES = (
    *(name for installer in INSTALLERS for name in installer.certificate_variables),
    "GIT_SSL_CAINFO",
)
_SYSTEM_BUNDLES = ("/etc/ssl/certs/ca-certificates.crt", "/etc/pki/tls/certs/ca-bundle.crt", "/etc/ssl/cert.pem")
_CERTIFICATE = re.compile(rb"-----BEGIN CERTIFICATE-----[^-]+-----END CERTIFICATE-----")
_ORIGIN_WITHOUT_LOGIN = re.compile(r"https?://([\w.-]+)(?::\d+)?(?=[/\s,|]|$)")
_LOOPBACK = re.compile(r"(?:^|[/@\s])(?:localhost|127\.\d+\.\d+\.\d+|\[::1\])(?:[:/\s]|$)")


@dataclass(frozen=True)
class HostSettings:
    """The host's settings. `proxies` go in as build arguments, which stay out of the history; the rest as `files`."""

    proxies: Mapping[str, str] = field(repr=False)
    pip: Mapping[str, str] = field(repr=False)
    certificates: bytes = field(repr=False)
    mirrors: Mapping[str, str] = field(repr=False)
    relay_roots: Mapping[str, str] = field(default_factory=dict, repr=False)
    """For each index that is reached through the login relay, the relay's address for the root of its host."""
    notes: tuple[str, ...] = ()
    """A sentence for each setting that a set-up has to do without."""

    @classmethod
    def of_host(cls, mirrors: Mapping[str, str] | None = None) -> "HostSettings":
        return cls.read(os.environ, pip_config.config_files(os.environ), mirrors)

    @classmethod
    def read(
        cls, environ: Mapping[str, str], config_files: Iterable[Path], mirrors: Mapping[str, str] | None = None
    ) -> "HostSettings":
        """Reads the settings. `mirrors` are further variables that name an index of the user's."""
        options = pip_config.read_options(environ, config_files)
        bundles = [options.get("cert"), *map(environ.get, _CERTIFICATE_VARIABLES), _system_bundle()]
        variables = dict(item for installer in INSTALLERS for item in installer.host_variables(environ).items())
        if folders := pip_config.local_indexes(options):
            variables[uv_config.LOCAL_INDEX_VARIABLE] = " ".join(folders)
        logins = _netrc_logins(environ)
        return cls(
            _proxies(environ),
            _with_logins(pip_config.portable_options(options), logins),
            _certificates(filter(None, bundles)),
            _with_logins({**variables, **(mirrors or {})}, logins),
            notes=tuple(_LOCAL_LINKS.format(place) for place in pip_config.local_links(options)),
        )

    @property
    def needs_host_network(self) -> bool:
        """Whether a proxy or an index listens on the host's loopback, which no other network reaches."""
        settings = {**self.proxies, **self.pip, **self.mirrors}
        return any(
            _LOOPBACK.search(value)
            for key, value in settings.items()
            if key.lower() not in ("no_proxy", "trusted-host") and not key.endswith(KNOWN_INDEXES_ENDING)
        )

    def files(self, place: str = "/run/recipe") -> dict[str, bytes]:
        """Returns files for the folder `place`, by default a recipe's context. Source `.host/env` to use them."""
        inside = f"{place}/{_FOLDER}"
        variables = pip_config.as_variables(self.pip)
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


def _netrc_logins(environ: Mapping[str, str]) -> dict[str, tuple[str, str]]:
    """Returns the user's name and password for each host. The entry `default` belongs to no host, so it is left out."""
    path = environ.get("NETRC") or (os.path.join(environ["HOME"], ".netrc") if environ.get("HOME") else "")
    try:
        hosts = netrc.netrc(path).hosts if os.path.isfile(path) else {}
    except (OSError, ValueError, netrc.NetrcParseError):
        return {}
    return {host.lower(): (user, password or "") for host, (user, _, password) in hosts.items() if host != "default"}


def _with_logins(settings: Mapping[str, str], logins: Mapping[str, tuple[str, str]]) -> dict[str, str]:
    """Gives each index that the user's settings name the login for its host. No other host's login leaves the file."""

    def add_login(origin: re.Match[str]) -> str:
        return with_login(origin[0], *logins.get(origin[1].lower(), ("", "")))

    return {
        name: value if name == "proxy" else _ORIGIN_WITHOUT_LOGIN.sub(add_login, value)
        for name, value in settings.items()
    }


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
