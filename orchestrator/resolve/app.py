"""The composition root: the one place that connects the rest of the program to its adapters.

An adapter is imported when it is first used, because a command should not pay for those that it does not need.
"""

from __future__ import annotations

import os
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from resolve.adapters.store.database import Database
from resolve.adapters.store.file_locks import FileLocks
from resolve.adapters.store.index import SqlIndex
from resolve.adapters.store.shared import Leases
from resolve.adapters.store.sqlite import SqliteDatabase
from resolve.config.home import Home
from resolve.config.paths import config_folder, repository_around, state_folder
from resolve.core.errors import NotFoundError
from resolve.runs.listing import RunListing

if TYPE_CHECKING:
    from resolve.adapters.docker.sandboxes import DockerSandboxes
    from resolve.adapters.mcp.extension import McpTools
    from resolve.config.load import UserConfig
    from resolve.core.delivery import UserFiles
    from resolve.core.events import Prepared
    from resolve.core.extension import Extension
    from resolve.core.forge import Forge, ForgeAddress, GitAccess
    from resolve.core.issue import Issue
    from resolve.core.journal import Observer
    from resolve.core.learning import ProjectIdentity
    from resolve.core.mcp_settings import McpServer, ServerStatus
    from resolve.core.mirror import Mirror, Remotes
    from resolve.core.model_catalog import ModelCatalog
    from resolve.core.options import Options
    from resolve.core.ports import Checkpoints, Model, Progress, Sandboxes, SetupSandboxes, UserRepository
    from resolve.evaluation.sources import TaskImages, TaskRepositories
    from resolve.knowledge.skills import Catalogue, SkillSource
    from resolve.runs.backends import RemoteServer
    from resolve.runs.store import Runs
    from resolve.stop_hook.ports import WatchedTree
    from resolve.worker import RunQueue


class App:
    """The program's stored state and its adapters, as the environment configures them. It implements `Backends`."""

    # Stored state

    @cached_property
    def home(self) -> Home:
        home = Home(state_folder())
        home.create()
        return home

    @cached_property
    def database_url(self) -> str:
        """The address of a shared PostgreSQL database. It is empty where runs are kept on this machine alone."""
        return os.environ.get("RESOLVE_DATABASE_URL", "").strip()

    @cached_property
    def database(self) -> Database:
        home = self.home
        if not self.database_url:
            return SqliteDatabase(home.database)
        from resolve.adapters.store.postgres import PostgresDatabase

        return PostgresDatabase(self.database_url)

    @cached_property
    def listing(self) -> RunListing:
        """The list of runs, which can be read without importing pydantic."""
        locks = Leases(self.database) if self.database_url else FileLocks(self.home)
        return RunListing(self.home, SqlIndex(self.database), locks)

    @cached_property
    def runs(self) -> Runs:
        from resolve.adapters.store.audit import SqlAuditLog
        from resolve.adapters.store.event_log import SqlStore
        from resolve.adapters.store.records import SqlRecordStore
        from resolve.adapters.store.shared import PostgresBlobStore
        from resolve.adapters.store.spending import SqlSpending
        from resolve.runs.store import Runs

        return Runs(
            listing=self.listing,
            store=SqlStore(self.database, self.home.require_free_space),
            record_store=SqlRecordStore(self.database),
            spending=SqlSpending(self.database),
            audit=SqlAuditLog(self.database),
            blobs=PostgresBlobStore(self.database) if self.database_url else None,
            backends=self,
        )

    def queue(self, worker_name: str, jobs: int) -> RunQueue:
        """Opens the queue. With SQLite it has a file of its own, so that its polling never holds up an event."""
        from resolve.adapters.queue import DbosQueue

        shared = self.database_url.replace("postgres://", "postgresql://", 1)
        return DbosQueue(shared or f"sqlite:///{self.home.root / 'queue.db'}", worker_name, jobs)

    # Git and the user's files

    def checkpoints(self, work_folder: Path, exclude: tuple[str, ...] = ()) -> Checkpoints:
        from resolve.adapters.git.checkpoints import GitCheckpoints

        return GitCheckpoints(work_folder, exclude)

    def open_repository(
        self, repo: Path, work_folder: Path, exclude: tuple[str, ...]
    ) -> tuple[Checkpoints, UserRepository]:
        from resolve.adapters.git.checkpoints import GitCheckpoints
        from resolve.adapters.git.user_repository import GitUserRepository

        checkpoints = GitCheckpoints(work_folder, exclude)
        return checkpoints, GitUserRepository(repo, checkpoints)

    @contextmanager
    def snapshot(self, repo: Path, options: Options) -> Iterator[tuple[Checkpoints, Prepared]]:
        """Yields the base that a run in `repo` would start from, without starting one."""
        import tempfile

        from resolve.runs.prepare import read_files
        from resolve.runs.start import build_run_started
        from resolve.runs.surroundings import with_whole_repository

        started = with_whole_repository(self.runs, build_run_started("Read the files", repo, options), repo)
        with tempfile.TemporaryDirectory(prefix="resolve-") as scratch:
            checkpoints, user_repository = self.open_repository(repo, Path(scratch), started.options.exclude)
            prepared, _ = read_files(started, [state_folder(), Path(scratch)], user_repository, checkpoints)
            yield checkpoints, prepared

    def user_files(self) -> UserFiles:
        from resolve.adapters.delivery.user_files import JournaledFiles

        return JournaledFiles(self.home.deliveries)

    def identify_project(self, folder: Path) -> ProjectIdentity:
        from resolve.adapters.git.history import identify_project

        return identify_project(folder)

    def merge_base(self, repo: Path, ref: str) -> str:
        from resolve.adapters.git.history import merge_base

        return merge_base(repo, ref)

    def base_branch(self, repo: Path, ref: str | None) -> tuple[str, str]:
        from resolve.adapters.git.history import base_branch

        return base_branch(repo, ref)

    def committed_file(self, repo: Path, commit: str, name: str) -> bytes | None:
        from resolve.adapters.git.history import committed_file

        return committed_file(repo, commit, name)

    def files_named(self, top: Path, name: str, commit: str | None) -> list[str]:
        from resolve.adapters.git.history import files_named

        return files_named(top, name, commit)

    def clone(self, url: str, ref: str | None, folder: Path) -> None:
        from resolve.adapters.forges.connect import git_access
        from resolve.adapters.git.repositories import clone

        clone(git_access(url), ref, folder)

    def commit_messages(self, repo: Path, base: str) -> str:
        from resolve.adapters.git.history import commit_messages

        return commit_messages(repo, base)

    def remotes(self, repo: Path) -> Remotes:
        from resolve.adapters.git.mirror import remotes_of

        return remotes_of(repo)

    def mirror(self, folder: Path, access: GitAccess, clone: Path | None, needs_history: bool) -> Mirror:
        from resolve.adapters.git.mirror import GitMirror

        return GitMirror(folder, access, clone, needs_history)

    def task_repositories(self) -> TaskRepositories:
        from resolve.adapters.git.repositories import GitRepositories

        return GitRepositories()

    def watched_tree(self, store: Path) -> WatchedTree:
        from resolve.adapters.git.watched_tree import GitWatchedTree

        return GitWatchedTree(store)

    # Sandboxes

    def sandboxes(self, config: UserConfig, repo: Path, options: Options) -> tuple[Sandboxes, SetupSandboxes]:
        from resolve.adapters.sandboxes import open_sandboxes

        return open_sandboxes(self.home, config, repo, options)

    def docker_sandboxes(self) -> DockerSandboxes:
        from resolve.adapters.sandboxes import open_docker

        return open_docker(self.home)

    def docker_setup_sandboxes(self) -> SetupSandboxes:
        from resolve.adapters.docker.setup import DockerSetupSandboxes

        return DockerSetupSandboxes(self.docker_sandboxes())

    def require_docker(self) -> None:
        from resolve.adapters.docker.engine import connect

        connect().close()

    def task_images(self) -> TaskImages:
        from resolve.adapters.docker.task_images import DockerTaskImages

        sandboxes = self.docker_sandboxes()
        return DockerTaskImages(lambda: sandboxes.api, self.home.label)

    # Models, and what extends them

    def model(self, config: UserConfig, name: str | None, needs_price: bool) -> Model:
        from resolve.adapters.models.connect import priced_model

        return priced_model(config, name, needs_price)

    def model_catalog(self, repo: Path | None) -> ModelCatalog:
        from resolve.adapters.models.catalog import ConfiguredCatalog

        return ConfiguredCatalog(repo)

    def find_skills(self, in_repository: Sequence[SkillSource]) -> Catalogue:
        """Finds the user's skills and the bundled ones, beside those in the given folders of a repository."""
        from resolve.adapters.skill_folders import SkillFolder
        from resolve.knowledge.skill_search import find_skills

        return find_skills(in_repository, SkillFolder)

    def skills_for(self, repo: Path) -> Catalogue:
        """Finds the skills that a run in `repo` would have. Files beside the repository's cannot be read afterwards."""
        from resolve.config.load import resolve_options
        from resolve.knowledge.skill_search import REPOSITORY_FOLDERS, sources_in

        top = repository_around(repo) or repo
        if not any(os.path.lexists(place / folder) for place in (repo, top) for folder in REPOSITORY_FOLDERS):
            return self.find_skills([])
        with self.snapshot(repo, resolve_options(repo, {})) as (checkpoints, prepared):
            return self.find_skills(sources_in(checkpoints, prepared.base, prepared.workdir))

    def skills_extension(self) -> Extension:
        from resolve.knowledge.extensions import SkillsExtension

        return SkillsExtension(self.find_skills)

    def mcp_extension(self, servers: Mapping[str, McpServer], repo: Path) -> McpTools:
        from resolve.adapters.mcp.extension import McpTools
        from resolve.core.mcp_settings import folder_variables

        return McpTools(servers, {**os.environ, **folder_variables(repo)})

    async def check_mcp_servers(self, repo: Path, name: str | None = None) -> list[ServerStatus]:
        """Connects to each configured MCP server, or to the one that is named, and returns what it offers."""
        from resolve.config.load import load_config

        servers = load_config(repo).mcp_servers
        if name is not None and name not in servers:
            raise NotFoundError(f"There is no MCP server {name!r}", f"There are: {', '.join(servers) or 'none'}.")
        return await self.mcp_extension(servers if name is None else {name: servers[name]}, repo).survey()

    # Other services

    def observers(self, config: UserConfig) -> list[Observer]:
        from resolve.config.load import traces_endpoint
        from resolve.config.secrets import variables_holding_keys

        observers: list[Observer] = []
        if endpoint := traces_endpoint():
            from resolve.adapters.traces import Traces

            observers.append(Traces(endpoint))
        if config.hooks:
            from resolve.adapters.hooks import Hooks

            # Hooks do not run in the repository: after `--apply`, a relative name there could be a model's file.
            folder = config_folder() if config_folder().is_dir() else Path("/")
            observers.append(Hooks(config.hooks, folder, variables_holding_keys(config)))
        return observers

    def fetch_issue(self, url: str, allowed_hosts: Collection[str] | None = None) -> Issue:
        from resolve.adapters.forges.connect import fetch_issue

        return fetch_issue(url, allowed_hosts)

    def forge(self, place: ForgeAddress | str) -> Forge:
        from resolve.adapters.forges.connect import forge_of_address, forge_of_remote

        return forge_of_remote(place) if isinstance(place, str) else forge_of_address(place)

    def remote_server(self, address: str, warn: Progress) -> RemoteServer:
        from resolve.adapters.server_client import HttpServer, is_loopback, server_url
        from resolve.config.token import client_token

        url = server_url(address)
        token = client_token(self.home, is_loopback(url))
        if url.scheme == "http" and not is_loopback(url):
            warn(f"The token and your files go to {url.host} unencrypted. Prefer https.")
        return HttpServer(url, token)
