"""Tells which kind of forge is at an address, and which token is meant for it."""

import os
import subprocess
from dataclasses import dataclass, field, replace
from typing import Literal

from resolve.core.errors import UsageError

Kind = Literal["github", "gitlab", "gitea"]

_VARIABLES = {
    "github": ("GITHUB_TOKEN", "GITHUB_SERVER_URL"),
    "gitlab": ("GITLAB_TOKEN", "GITLAB_HOST"),
    "gitea": ("GITEA_TOKEN", "GITEA_SERVER_URL"),
}
_PUBLIC: dict[str, Kind] = {
    "https://github.com": "github",
    "https://gitlab.com": "gitlab",
    "https://codeberg.org": "gitea",
    "https://gitea.com": "gitea",
}
_MAX_PROGRAM_SECONDS = 10


@dataclass(frozen=True)
class Site:
    """A forge's web address, with any folder that it is under. `token_source` names where the token came from."""

    kind: Kind
    url: str
    token: str = field(default="", repr=False)
    token_source: str = ""
    given_api: str = ""

    @property
    def host(self) -> str:
        """The host, with its port if the address has one."""
        return self.url.split("/")[2]

    @property
    def folder(self) -> str:
        """The path that every project's address begins with. Unless it is empty, it ends in a slash."""
        return f"{self.url}/".split("/", 3)[3]

    @property
    def api(self) -> str:
        if self.given_api:
            return self.given_api
        if self.kind == "github" and (self.host == "github.com" or self.host.endswith(".ghe.com")):
            return self.url.replace("://", "://api.")
        return f"{self.url}/api/{ {'github': 'v3', 'gitlab': 'v4', 'gitea': 'v1'}[self.kind] }"

    @property
    def how_to_set_token(self) -> str:
        token, site = _VARIABLES[self.kind]
        return f"set {token}" if self.url == _default_url(self.kind) else f"set {token}, and {site} to {self.url}"


def known_sites() -> list[Site]:
    """Returns the sites that the variables name, and the public ones. Those with a token come first."""
    github, github_api = _default_url("github"), ""
    if _url_in("GITHUB_SERVER_URL"):
        github_api = _url_in("GITHUB_API_URL")
    if github_api.endswith("/api/v1"):  # Gitea's Actions set GitHub's variables.
        sites = [_site("gitea", github, "GITEA_TOKEN", "FORGEJO_TOKEN", "GH_TOKEN", "GITHUB_TOKEN")]
    else:
        sites = [_site("github", github, "GH_TOKEN", "GITHUB_TOKEN")]
    sites = [replace(sites[0], given_api=github_api)]
    if (enterprise := _url_in("GH_HOST")) not in ("", "https://github.com"):
        sites.append(_site("github", enterprise, "GH_ENTERPRISE_TOKEN", "GITHUB_ENTERPRISE_TOKEN"))
    sites.append(_site("gitlab", _default_url("gitlab"), "GITLAB_TOKEN"))
    gitea, forgejo = _url_in("GITEA_SERVER_URL"), _url_in("FORGEJO_SERVER_URL")
    if gitea and forgejo and gitea != forgejo:
        sites += [_site("gitea", gitea, "GITEA_TOKEN"), _site("gitea", forgejo, "FORGEJO_TOKEN")]
    elif gitea or forgejo:
        sites.append(_site("gitea", gitea or forgejo, "GITEA_TOKEN", "FORGEJO_TOKEN"))
    sites += [Site(kind, url) for url, kind in _PUBLIC.items()]
    return sorted(sites, key=lambda site: (not site.token, -len(site.folder)))


def with_stored_token(site: Site) -> Site:
    """Gives a site that has no token the one that `gh` or `glab` keeps for its host. That is only sent over HTTPS."""
    if site.token or not site.url.startswith("https:") or site.kind == "gitea":
        return site
    if site.kind == "github":
        program, token = "gh", _output("gh", "auth", "token", f"--hostname={site.host}")
    else:
        program, token = "glab", _output("glab", "config", "get", "token", f"--host={site.host}")
        # For a host that it does not know, glab answers with the token that is set for no host in particular.
        if token and token == _output("glab", "config", "get", "token", "--host=unknown.invalid"):
            token = ""
    return replace(site, token=token, token_source=f"{program}'s token") if token else site


def normal_url(text: str) -> str:
    """Returns a site's address with a scheme, in lower case up to its path, and with no login or default port."""
    scheme, _, rest = (text if "://" in text else f"https://{text}").partition("://")
    host, _, path = rest.partition("/")
    scheme = scheme.lower()
    host = host.rpartition("@")[2].lower().removesuffix(":443" if scheme == "https" else ":80")
    return f"{scheme}://{host}/{path}".rstrip("/") if host else ""


def _default_url(kind: Kind) -> str:
    """Returns the site that the usual token of that kind is meant for."""
    if kind == "github":
        return _url_in("GITHUB_SERVER_URL") or "https://github.com"
    if kind == "gitlab":
        return _url_in("GITLAB_HOST") or _url_in("CI_SERVER_URL") or "https://gitlab.com"
    return _url_in("GITEA_SERVER_URL") or _url_in("FORGEJO_SERVER_URL")


def _url_in(variable: str) -> str:
    return normal_url(os.environ.get(variable, "").strip())


def _site(kind: Kind, url: str, *token_variables: str) -> Site:
    for variable in token_variables:
        if token := os.environ.get(variable, "").strip():
            return Site(kind, url, token, variable)
    return Site(kind, url)


def check_token(site: Site) -> None:
    if not (site.token.isascii() and site.token.isprintable()):
        raise UsageError(
            f"{site.token_source} contains a character that is not allowed in an HTTP header", "Copy it again."
        )


def _output(*command: str) -> str:
    """Returns the one word that a program prints, or nothing.

    It gets no token from the environment, since both programs would answer with that for any host. It runs outside
    any repository, whose settings glab would read.
    """
    variables = {name: value for name, value in os.environ.items() if "TOKEN" not in name.upper()}
    variables |= {"GH_NO_UPDATE_NOTIFIER": "1", "GLAB_CHECK_UPDATE": "false", "GLAB_SEND_TELEMETRY": "false"}
    try:
        done = subprocess.run(
            command, env=variables, cwd="/", stdin=subprocess.DEVNULL, capture_output=True, timeout=_MAX_PROGRAM_SECONDS
        )
    except (OSError, subprocess.TimeoutExpired):
        return ""
    words = done.stdout.decode(errors="replace").split()
    return words[0] if done.returncode == 0 and len(words) == 1 else ""
