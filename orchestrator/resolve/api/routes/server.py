"""The route `/v1/server`, which tells a client what its person can do here, so that it offers nothing else."""

import re
import threading
import time
from collections.abc import Sequence
from pathlib import Path

from fastapi import APIRouter
from pydantic import BaseModel, Field

from resolve.api.access import Caller, Reader
from resolve.config.load import Configuration, load_config
from resolve.core.enums import AccessScope
from resolve.core.errors import ResolveError, UsageError
from resolve.core.globs import Glob
from resolve.core.submission import is_url
from resolve.core.text import fix_surrogates, without_logins
from resolve.delivery.job import is_read_only
from resolve.runs.allowed_roots import AllowedRoots
from resolve.runs.store import Runs
from resolve.runs.workers import live_workers

_PROBE_EVERY_SECONDS, _PROBE_WAIT_SECONDS = 30, 10

Setting = bool | int | float | str


class SignedInPerson(BaseModel):
    name: str
    scope: AccessScope
    repos: list[str] = Field(description="The folders and patterns of URLs that they are confined to, if any.")


class RepositoryChoice(BaseModel):
    name: str = Field(description="What to give as `repo`.")
    path: str
    is_writable: bool = Field(description="Whether the server can put a patch on its files.")


class PersonLimits(BaseModel):
    """The limits that apply to the person. Amounts are in US dollars, and a day begins at midnight UTC."""

    ceilings: dict[str, Setting] = Field(description="Those of the server's `settings` that they may not loosen.")
    allowed_models: list[str] | None
    max_runs_per_person: int | None
    daily_budget_per_person: float | None
    spent_today: float
    daily_budget: float | None
    spent_today_by_everyone: float | None = Field(description="Only if there is a `daily_budget`.")


class ServerInfo(BaseModel):
    person: SignedInPerson
    repositories: list[RepositoryChoice]
    git_urls: list[str] = Field(description="Patterns of the git URLs that the person may give as `repo`.")
    can_open_terminal: bool = Field(description="Whether the server's own machine can start a sandbox.")
    workers: int = Field(description="How many are alive. With none, runs stay queued.")
    settings: dict[str, Setting] = Field(description="The server's `ask`, and its switches and numbers.")
    limits: PersonLimits


def server_routes(runs: Runs, first_root: Path) -> APIRouter:
    router, sandbox = APIRouter(), _SandboxProbe(runs, first_root)

    @router.get("")
    def get_server(caller: Reader) -> ServerInfo:
        """Returns who you are, what you may choose from, your limits, and what this server can do."""
        person, roots, settings = caller.person, caller.roots, _settings()
        return ServerInfo(
            person=SignedInPerson(name=person.name, scope=person.scope, repos=list(map(fix_surrogates, person.repos))),
            repositories=[
                RepositoryChoice(
                    name=roots.name_of(folder), path=fix_surrogates(str(folder)), is_writable=not is_read_only(folder)
                )
                for folder in roots.repositories()
            ],
            git_urls=[without_logins(url) if url.startswith("http") else url for url in _url_patterns(roots)],
            can_open_terminal=sandbox.is_available(),
            workers=len(live_workers(runs)),
            settings=settings,
            limits=_limits(caller, settings),
        )

    return router


def _url_patterns(roots: AllowedRoots) -> list[str]:
    """Returns the server's patterns. A confined person gets the narrower of the server's and their own."""
    if not roots.confined_to:
        return list(roots.urls)
    own = [pattern for pattern in roots.confined_to if is_url(pattern)]
    return list(dict.fromkeys(_within(own, roots.urls) + _within(roots.urls, own)))


def _within(patterns: Sequence[str], wider: Sequence[str]) -> list[str]:
    """Keeps the patterns whose own text one of the `wider` ones matches."""
    globs = [Glob(f"/{pattern.removesuffix('.git')}") for pattern in wider]
    paths = {pattern: re.sub("/+", "/", pattern).removesuffix(".git") for pattern in patterns}
    return [pattern for pattern, path in paths.items() if any(glob.matches(path) for glob in globs)]


def _settings() -> dict[str, Setting]:
    """Leaves out the options that are text, because paths and commands may tell of any repository."""
    options = Configuration.load().given_options({}).model_dump(mode="json")
    return {key: value for key, value in options.items() if key == "ask" or isinstance(value, int | float)}


def _limits(caller: Caller, settings: dict[str, Setting]) -> PersonLimits:
    quota, spending = caller.submissions.quota, caller.runs.spending
    server = quota.settings
    has_model_list = quota.is_limited and server.allowed_models is not None
    return PersonLimits(
        ceilings={key: value for key, value in settings.items() if _is_ceiling(caller, key, value)},
        allowed_models=list(server.allowed_models or ()) if has_model_list else None,
        max_runs_per_person=server.max_runs_per_person if quota.is_limited else None,
        daily_budget_per_person=quota.own_budget,
        spent_today=spending.today(caller.person.name),
        daily_budget=server.daily_budget,
        spent_today_by_everyone=spending.today() if server.daily_budget else None,
    )


def _is_ceiling(caller: Caller, key: str, value: Setting) -> bool:
    """Tells whether a request is refused if it never asks, turns the switch over, or raises the number."""
    other = "never" if isinstance(value, str) else not value if isinstance(value, bool) else value + 1
    try:
        caller.submissions.require_within_ceilings({key: other})
    except UsageError:
        return True
    return False


class _SandboxProbe:
    """Finds out whether this machine can start a sandbox. An engine that hangs holds requests up once, briefly."""

    def __init__(self, runs: Runs, folder: Path) -> None:
        self._runs, self._folder, self._lock = runs, folder, threading.Lock()
        self._is_available, self._next_probe = False, 0.0

    def is_available(self) -> bool:
        with self._lock:
            if time.monotonic() >= self._next_probe:
                self._next_probe = float("inf")
                probing = threading.Thread(target=self._probe, daemon=True)
                probing.start()
                probing.join(_PROBE_WAIT_SECONDS)
        return self._is_available

    def _probe(self) -> None:
        backends = self._runs.backends
        try:
            config = load_config()
            if config.sandbox == "bwrap":
                sandboxes, _ = backends.sandboxes(config, self._folder, config)
                sandboxes.prepare(None, lambda _: None)
            else:
                backends.require_docker()
            self._is_available = True
        except ResolveError:
            self._is_available = False
        finally:
            self._next_probe = time.monotonic() + _PROBE_EVERY_SECONDS
