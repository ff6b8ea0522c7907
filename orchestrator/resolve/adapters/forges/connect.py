"""Finds the forge behind a web address or a git remote."""

from collections.abc import Collection
from contextlib import closing

from resolve.adapters.forges.client import Client
from resolve.adapters.forges.gitea import Gitea
from resolve.adapters.forges.github import GitHub
from resolve.adapters.forges.gitlab import GitLab
from resolve.adapters.forges.remotes import Remote
from resolve.adapters.forges.sites import Site, known_sites, normal_url, with_stored_token
from resolve.core.errors import ForbiddenError, UsageError
from resolve.core.forge import Forge, ForgeAddress, ForgeError, GitAccess
from resolve.core.issue import Issue

_MAX_ISSUE_SECONDS = 60
_SITE_VARIABLES = "GITHUB_SERVER_URL, GITLAB_HOST or GITEA_SERVER_URL"


def forge_of_address(address: ForgeAddress) -> Forge:
    """Returns the project of an issue or a pull request. It makes no request."""
    site, project = _locate_address(address)
    return _forge(Client(with_stored_token(site)), project)


def forge_of_remote(git_url: str) -> Forge:
    """Returns the project of a git remote. It makes no request, and never uses a login that the address holds."""
    remote = Remote.parse(git_url)
    if not remote:
        remedy = f"Use a remote on GitHub, GitLab or Gitea. For a server of your own, also set {_SITE_VARIABLES}."
        raise UsageError("The git remote is a local path, or names no project on a forge", remedy)
    site, project = _locate_remote(remote)
    return _forge(Client(with_stored_token(site)), project)


def git_access(git_url: str) -> GitAccess:
    """Returns the way to fetch from a git URL: with its forge's token if it is an HTTP address and there is one."""
    if (remote := Remote.parse(git_url)) and remote.is_http:
        try:
            site, project = _locate_remote(remote)
        except UsageError:  # A git server need not be a forge.
            return GitAccess(git_url)
        if (site := with_stored_token(site)).token:
            with closing(_forge(Client(site), project)) as forge:
                return forge.git
    return GitAccess(git_url)


def fetch_issue(url: str, hosts: Collection[str] | None = None) -> Issue:
    """Fetches the issue at `url`.

    A server gives `hosts`. Then any other host is refused, and the logins of `gh` and `glab` are not lent to a client.
    """
    address = ForgeAddress.parse(url)
    if not address or address.is_pull_request:
        examples = "https://github.com/OWNER/REPO/issues/7 or https://gitlab.com/GROUP/PROJECT/-/issues/7"
        raise UsageError("That is not the address of an issue", f"Give one such as {examples}.")
    if hosts is not None and address.site.partition("://")[2] not in map(str.lower, hosts):
        raise ForbiddenError("The server does not read issues from that host", "See `resolve serve --issue-host`.")
    site, project = _locate_address(address)
    try:
        client = Client(with_stored_token(site) if hosts is None else site, _MAX_ISSUE_SECONDS)
        with closing(_forge(client, project)) as forge:
            return forge.issue(address.number).model_copy(update={"url": url})
    except ForgeError as error:
        raise UsageError(error.cause, error.remedy) from error


def _forge(client: Client, project: str) -> Forge:
    if client.site.kind == "gitlab":
        return GitLab(client, project)
    return GitHub(client, project) if client.site.kind == "github" else Gitea(client, project)


def _locate_address(address: ForgeAddress) -> tuple[Site, str]:
    """Returns the site and the project. The form of the address tells the kind of a site that is not known."""
    url, is_gitlab = normal_url(address.site), address.section.startswith("-/")
    for site in known_sites():
        if (site.kind == "gitlab" or not is_gitlab) and (project := _project_on(site, url, address.path)):
            return site, project
    if is_gitlab:
        return Site("gitlab", url), address.path
    *folder, owner, name = address.path.split("/")
    is_gitea = bool(folder) or address.section == "pulls"
    return Site("gitea" if is_gitea else "github", "/".join([url, *folder])), f"{owner}/{name}"


def _locate_remote(remote: Remote) -> tuple[Site, str]:
    for site in known_sites():
        if remote.is_http:
            project = _project_on(site, remote.site, remote.path)
        else:  # SSH has a port of its own, and its paths leave out the site's folder.
            is_same_host = remote.site == f"https://{site.host.partition(':')[0]}"
            project = (is_same_host and _project_on(site, site.url, site.folder + remote.path)) or ""
        if project:
            return site, project
    for site in map(with_stored_token, (Site("github", remote.site), Site("gitlab", remote.site))):
        is_certain = site.token or (site.kind == "github" and site.host.endswith(".ghe.com"))
        if is_certain and _project_on(site, remote.site, remote.path):
            return site, remote.path
    cause = f"It is not known what kind of forge holds {remote.site}/{remote.path}"
    raise UsageError(cause, f"Set {_SITE_VARIABLES} to the forge's web address.")


def _project_on(site: Site, url: str, path: str) -> str:
    """Returns the project that a path at `url` names, or nothing if it is not on the site."""
    is_same_host = url.split("/")[2] == site.host and (site.url.startswith("https:") or url.startswith("http:"))
    if not (is_same_host and path.lower().startswith(site.folder.lower())):
        return ""
    project = path[len(site.folder) :]
    return project if project.count("/") == 1 or (site.kind == "gitlab" and "/" in project) else ""
