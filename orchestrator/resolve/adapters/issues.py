"""Reads an issue of GitHub or GitLab, with its comments, through the REST API."""

import asyncio
import json
import os
import re
from collections.abc import Collection
from dataclasses import dataclass
from typing import Any
from urllib.parse import quote

import httpx

from resolve.core.errors import ForbiddenError, UsageError
from resolve.core.issue import Issue

_SECONDS, _MAX_PAGES, _MAX_REDIRECTS, _MAX_BYTES = 60, 30, 3, 16 << 20
_PART = r"(?!\.\.?/)[\w.-]+"
_ADDRESS = re.compile(
    rf"(?P<site>https?://(?P<host>[\w.-]+(:\d{{1,5}})?))/"
    rf"((?P<project>{_PART}(/{_PART})+)/-/(issues|work_items)|(?P<repo>{_PART}/{_PART})/issues)/(?P<number>\d+)/?([?#].*)?",
    re.ASCII,
)


@dataclass(frozen=True)
class _Tracker:
    """The token of `variable` is meant for the site that `site_variable` names, and `headers` has it only there."""

    issue: str
    comments: str
    headers: dict[str, str]
    variable: str
    site_variable: str


def fetch_issue(url: str, hosts: Collection[str] | None = None) -> Issue:
    """With `hosts`, only from one of those."""
    if not (found := _ADDRESS.fullmatch(url)):
        examples = "https://github.com/OWNER/REPO/issues/7 or https://gitlab.com/GROUP/PROJECT/-/issues/7"
        raise UsageError("That is not the address of an issue", f"Give one such as {examples}.")
    if hosts is not None and found["host"].lower() not in map(str.lower, hosts):
        raise ForbiddenError("The server does not read issues from that host", "See `resolve serve --issue-host`.")
    site, number = found["site"].lower(), found["number"]
    tracker = _github(site, found["repo"], number) if found["repo"] else _gitlab(site, found["project"], number)
    try:
        return Issue.of(asyncio.run(asyncio.wait_for(_read(tracker), _SECONDS)), url)
    except (TimeoutError, httpx.HTTPError, httpx.InvalidURL, OverflowError) as error:
        raise UsageError(
            f"Cannot reach {site} ({type(error).__name__})", "Check the address and the network."
        ) from error
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError) as error:
        raise UsageError(f"What {site} sent is no issue", "Check the address.") from error


def _github(site: str, repo: str, number: str) -> _Tracker:
    scheme, _, host = site.partition("://")
    api = f"{scheme}://api.{host}" if host == "github.com" or host.endswith(".ghe.com") else f"{site}/api/v3"
    headers = {"Accept": "application/vnd.github+json"}
    if site == _site("GITHUB_SERVER_URL", "github.com").lower():
        headers |= _authorization("GITHUB_TOKEN")
    issue = f"{api}/repos/{repo}/issues/{number}"
    return _Tracker(issue, f"{issue}/comments?per_page=100", headers, "GITHUB_TOKEN", "GITHUB_SERVER_URL")


def _gitlab(site: str, project: str, number: str) -> _Tracker:
    own, whole, headers = _site("GITLAB_HOST", "gitlab.com"), f"{site}/{project}", {}
    if whole.lower().startswith(f"{own.lower()}/"):  # which may have a path
        site, project, headers = own, whole[len(own) + 1 :], _authorization("GITLAB_TOKEN")
    issue = f"{site}/api/v4/projects/{quote(project, safe='')}/issues/{number}"
    notes = f"{issue}/notes?per_page=100&sort=asc&order_by=created_at"
    return _Tracker(issue, notes, headers, "GITLAB_TOKEN", "GITLAB_HOST")


def _site(variable: str, default: str) -> str:
    site = os.environ.get(variable, "").strip().rstrip("/") or default
    return site if "://" in site else f"https://{site}"


def _authorization(variable: str) -> dict[str, str]:
    token = os.environ.get(variable, "").strip()
    if not (token.isascii() and token.isprintable()):
        raise UsageError(f"{variable} holds a character that no header can carry", "Copy it again.")
    return {"Authorization": f"Bearer {token}"} if token else {}


class _RefusedError(UsageError):
    def __init__(self, tracker: _Tracker, status: int) -> None:
        self.status = status
        remedy = "Try again later."
        if status < 500 and "Authorization" in tracker.headers:
            remedy = f"Check the address, and that {tracker.variable} may read it and is within its rate limit."
        elif status < 500:
            remedy = (
                f"If it is private, set {tracker.variable}; for a server of your own, also {tracker.site_variable}."
            )
        super().__init__(f"{tracker.issue} answered {status}", remedy)


async def _read(tracker: _Tracker) -> str:
    async with httpx.AsyncClient(headers=tracker.headers | {"User-Agent": "resolve"}, timeout=None) as client:
        issue, _ = await _get(client, tracker, tracker.issue)
        parts = [f"# {issue['title']}", issue.get("body") or issue.get("description") or ""]
        page: str | None = tracker.comments
        for _ in range(_MAX_PAGES):
            if not page:
                break
            try:
                comments, page = await _get(client, tracker, page)
            except _RefusedError as error:  # GitLab may show an issue to all, and its notes only to a user
                if error.status != 401 or "Authorization" in tracker.headers:
                    raise
                break
            parts += [_worded(each) for each in comments if not (each.get("system") or each.get("internal"))]
    return "\n\n".join(filter(None, [*parts, page and "(Not all of its comments could be read.)"]))


def _worded(comment: dict[str, Any]) -> str:
    author = comment.get("user") or comment.get("author") or {}
    return f"## Comment by {author.get('login') or author.get('username') or 'someone'}\n\n{comment['body'] or ''}"


async def _get(client: httpx.AsyncClient, tracker: _Tracker, address: str) -> tuple[Any, str | None]:
    """Its JSON, and the next page. An issue that has moved is followed, but nothing leads to another host."""
    url, home = httpx.URL(address), httpx.URL(tracker.issue)
    for _ in range(_MAX_REDIRECTS + 1):
        if (url.scheme, url.netloc) != (home.scheme, home.netloc):
            raise UsageError(f"{home.host} points to another host for that issue", "Give its address there.")
        async with client.stream("GET", url) as answer:
            if answer.has_redirect_location:
                url = url.join(answer.headers["Location"])
                continue
            if not answer.is_success:
                raise _RefusedError(tracker, answer.status_code)
            body = bytearray()
            async for piece in answer.aiter_bytes():
                body += piece
                if len(body) > _MAX_BYTES:
                    raise ValueError("too long")
            following = answer.links.get("next", {}).get("url")
            return json.loads(body), following and str(url.join(following))
    raise UsageError(f"{home.host} redirects that issue again and again", "Check the address.")
