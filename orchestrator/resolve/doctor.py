"""Tries each thing that a run needs, and says what to do about those that fail."""

import asyncio
import tempfile
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Literal

from resolve.adapters.docker import engine
from resolve.adapters.docker.images import DEFAULT_RECIPE
from resolve.adapters.docker.sandboxes import DockerSandboxes
from resolve.adapters.git.command import Git
from resolve.adapters.models.trial import try_tool_call
from resolve.adapters.sandboxes import open_bwrap, open_docker
from resolve.app import App
from resolve.config.home import Home
from resolve.config.load import Configuration, load_config, resolve_options
from resolve.config.paths import config_folder
from resolve.core.errors import ResolveError, SandboxError, ServerError
from resolve.core.options import Options
from resolve.core.ports import Sandboxes
from resolve.core.record import Record
from resolve.core.role_table import ROLES, active_roles
from resolve.environments.spec import toolchains_named_by
from resolve.languages.registry import PROGRAMS
from resolve.runs.remote.client import ServerClient
from resolve.runs.scratch_sandbox import scratch_sandbox
from resolve.runs.store import new_run_id

_USUAL_PROGRAMS = " ".join([*PROGRAMS, "git", "make", "rg"])


class Diagnosis(Record):
    """The result of trying one thing. `exit_code` is what a run would exit with because of it."""

    name: str
    state: Literal["ok", "problem"]
    detail: str
    remedy: str | None = None
    exit_code: int = 0


def diagnose(repo: Path, flags: dict[str, object], server: str | None = None) -> Iterator[Diagnosis]:
    """Yields a diagnosis of each thing that a run needs. What depends on something that failed is not tried.

    A run on a `server` needs no sandbox and no model here.
    """
    yield _diagnosis("git", lambda: Git.users(repo)("--version").decode().strip())
    storage = _diagnosis("storage", _check_storage)
    yield storage
    config = _diagnosis("config", lambda: _check_config(repo, flags))
    yield config
    if config.remedy or storage.remedy:
        return
    if server:
        yield _diagnosis("server", lambda: _check_server(server))
        return
    options, home = resolve_options(repo, flags), App().runs.home
    if options.sandbox == "bwrap":
        yield _diagnosis("sandbox", lambda: _check_bwrap(home, repo, options))
    else:
        sandboxes = open_docker(home, load_config(repo))
        docker = _diagnosis("engine", lambda: _check_engine(sandboxes))
        yield docker
        if not docker.remedy:
            yield _diagnosis("image", lambda: _check_image(sandboxes, home, options))
    for name in _models_to_try(options):
        yield _diagnosis("model", partial(_check_model, repo, name, options))


def _models_to_try(options: Options) -> list[str | None]:
    """Returns the models of a multi-agent run with these options, any other role's own, and the fallback."""
    active = {*options.roles, *active_roles(multi_agent=True, judged=False)}
    roles = [name for name, role in ROLES.items() if name in active or getattr(options, role.model_key)]
    fallback = [options.fallback_model] if options.fallback_model else []
    return list(dict.fromkeys([*map(options.model_of, roles), *fallback]))


def _diagnosis(name: str, probe: Callable[[], str]) -> Diagnosis:
    try:
        return Diagnosis(name=name, state="ok", detail=probe())
    except ResolveError as error:
        return Diagnosis(name=name, state="problem", detail=error.cause, remedy=error.remedy, exit_code=error.exit_code)


def _check_storage() -> str:
    app = App()
    runs = app.runs
    runs.listing.results(1)
    if not app.database_url:
        return f"{runs.home.root}; runs are in SQLite, in {runs.home.database.name}"
    from resolve.adapters.store.postgres import PostgresDatabase

    return f"{runs.home.root}; runs are in PostgreSQL, in {PostgresDatabase(app.database_url).place}"


def _check_config(repo: Path, flags: dict[str, object]) -> str:
    resolve_options(repo, flags)
    if warning := Configuration.load(repo).warning:
        return warning
    found = [str(path) for path in (config_folder() / "config.toml", repo / "resolve.toml") if path.is_file()]
    return ", ".join(found) or f"defaults; there is no {config_folder() / 'config.toml'}"


def _check_server(address: str) -> str:
    app, warnings = App(), list[str]()
    client = ServerClient(app.runs, app.remote_server(address, warnings.append))
    info = client.info()
    if not info.workers:
        raise ServerError(f"{client.server} has no worker, so runs stay queued", "Ask its admin to start one.")
    found = f"{client.server} knows you as {info.person.name}, with the scope {info.person.scope}"
    return "; ".join([found, *warnings])


def _check_engine(sandboxes: DockerSandboxes) -> str:
    with engine.engine_errors("reach Docker"):
        how = f"; files are copied into volumes, because {sandboxes.why_volumes}" if sandboxes.why_volumes else ""
        return f"Docker {sandboxes.api.version()['Version']} at {engine.endpoint()}{how}"


def _check_image(sandboxes: DockerSandboxes, home: Home, options: Options) -> str:
    own_image = options.image if toolchains_named_by(options.image) is None else None
    for known in sandboxes.images.list():
        if not own_image and known.recipe == DEFAULT_RECIPE and not known.built:
            raise SandboxError(
                f"{known.name} is not built", "Run `resolve images build`, or let your first run build it."
            )
    image = sandboxes.prepare(own_image, lambda _: None)
    asyncio.run(_try_sandbox(sandboxes, image, home, "true"))
    return f"{image} starts as a sandbox"


def _check_bwrap(home: Home, repo: Path, options: Options) -> str:
    sandboxes = open_bwrap(home, load_config(repo), repo, options)
    image = sandboxes.prepare(None, lambda _: None)
    script = f"for name in {_USUAL_PROGRAMS}; do command -v $name >/dev/null && echo $name; done"
    found = asyncio.run(_try_sandbox(sandboxes, image, home, script)).split()
    return f"{sandboxes.jail.version()} starts a sandbox, with {', '.join(found) or 'none of the usual tools'}"


async def _try_sandbox(sandboxes: Sandboxes, image: str, home: Home, script: str) -> str:
    with tempfile.TemporaryDirectory(dir=home.work()) as folder:
        Path(folder).chmod(0o755)
        async with scratch_sandbox(
            sandboxes, image, Path(folder), owner=new_run_id(), role="doctor", writable=False
        ) as sandbox:
            return (await sandbox.run(script, 30)).text()


def _check_model(repo: Path, name: str | None, options: Options) -> str:
    return asyncio.run(try_tool_call(load_config(repo), name, needs_price=bool(options.max_cost)))
