"""The interface of a language. Nearly every member has a default, so a language states only what applies to it."""

from __future__ import annotations

from collections.abc import Collection, Mapping, Sequence
from pathlib import Path, PurePosixPath
from typing import TYPE_CHECKING, ClassVar

from resolve.languages.ci_terms import CiTerms
from resolve.languages.functions import Outliner
from resolve.languages.manifests import Manifest
from resolve.languages.project import CiJob, Project, Purpose, Step, Toolchain
from resolve.languages.syntax import Syntax
from resolve.languages.written_tests import PartReader

if TYPE_CHECKING:
    from resolve.core.files import Files
    from resolve.languages.commands.command import Command
    from resolve.languages.dependencies import Ecosystem


class Installer:
    """Finds the projects of one language, and knows how they install their dependencies."""

    usual_toolchains: ClassVar[tuple[Toolchain, ...]] = ()
    """What `--image LANGUAGE` and `resolve images build LANGUAGE` install."""
    is_often_embedded: ClassVar[bool] = False
    """Whether other languages' projects often hold a few files of it. Outnumbered there, they are no project."""
    program_folders: ClassVar[tuple[str, ...]] = ()
    """The folders inside a project in which its installs leave programs. They come last on its PATH."""
    mirror_variables: ClassVar[tuple[str, ...]] = ()
    """The host's environment variables that name a package mirror, and that a set-up gets too."""
    files_with_indexes: ClassVar[tuple[str, ...]] = ()
    """Globs for the names of files that may hold the address of a private index, which then leads to the relay."""
    certificate_variables: ClassVar[tuple[str, ...]] = ()
    """The environment variables that point its tools at a bundle of certificates."""
    host_config_name: ClassVar[str] = ""
    """What the mask of a login from one of its `host_config_files` is called."""
    kept_products: ClassVar[tuple[str, ...]] = ()
    """Regular expressions for the names of what a set-up writes into the repository, and every sandbox needs."""
    build_folders: ClassVar[tuple[str, ...]] = ()
    """The names of the folders that a set-up leaves behind, and that are dropped without a note."""

    def find_projects(self, files: Files) -> list[Project]:
        """Returns each project with its root, name, location, workspace and what it depends on.

        Test files that no manifest covers make a project at the top.
        """
        return []

    def purpose_of(self, words: Sequence[str], folder: str, files: Files) -> Purpose | None:
        """Tells what a simple command is for, if it calls one of the language's tools and does not publish.

        Only an `install` ever gets a network.
        """
        return None

    def task_commands(self, command: Command, files: Files) -> list[Command]:
        """Returns the commands that a call of one of the language's task runners, such as tox, requires to pass."""
        return []

    def build_in_sandbox(self, step: Step) -> Step:
        """Returns a job's build as a sandbox can run it. A program that it installs goes under `INSTALL_ROOT`."""
        return step

    def describe(self, project: Project, files: Files, job: CiJob | None) -> Project:
        """Adds the project's toolchains, installs, inputs and checks. `job` is the CI job that tests it, if any."""
        return project

    def with_linters(self, project: Project, files: Files, jobs: Sequence[CiJob]) -> Project:
        """Adds installs, which may fail, of the tools that the jobs check with.

        A check whose tool no install can bring is taken out of the `required_checks`.
        """
        return project

    def check_in_sandbox(self, step: Step, files: Files) -> list[Step]:
        """Returns a lint, type or format check as the steps that run it with no network."""
        return [step]

    def host_config_files(self, environ: Mapping[str, str]) -> list[Path]:
        """Returns the places of its package manager's settings on the host. Logins in them are masked."""
        return []

    def host_variables(self, environ: Mapping[str, str]) -> dict[str, str]:
        """Returns the variables that tell a set-up of the user's indexes. A login must be part of an address."""
        return {name: environ[name] for name in self.mirror_variables if environ.get(name)}

    def toolchain_preparation(self, package: str) -> str:
        """Returns shell text that runs once in the folder of a new toolchain, with no file of any repository."""
        return ""

    def prelude(self) -> str:
        """Returns shell text that runs before each of the language's install steps, and before a user's own set-up.

        It runs at the top of the repository, with the project active. `$RESOLVE_OWN_SETUP` is set for a user's own.
        """
        return ""

    def on_start(self) -> str:
        """Returns POSIX shell text that is sourced as each sandbox that was set up starts. Its exports last."""
        return ""

    def relink_script(self) -> str:
        """Returns POSIX shell text that points installed copies of the project at the workspace, after all installs.

        Its arguments are the `project_name` and a file, to which it adds each compiled module of the project that lies
        outside the workspace, with a NUL after its path. It prints the folders that editable installs lead to.
        """
        return ""

    def project_name(self, files: Files) -> str:
        """Returns the name under which an image may hold an installed copy of the project, or ""."""
        return ""

    def copied_folders(self, files: Files, built: Collection[str]) -> tuple[str, ...]:
        """Returns the files, and the folders with their slash, that a set-up copied into its products `built`."""
        return ()

    def outdated_copies(self, files: Files, changed: Collection[str]) -> list[str]:
        """Returns a sentence for each copy in the repository that tests use in place of a `changed` file."""
        return []

    def marks_packages(self, product: PurePosixPath) -> bool:
        """Tells whether this file shows that the new folder above it holds installed packages."""
        return False

    def hides_source(self, product: PurePosixPath, source: Collection[str]) -> bool:
        """Tells whether this product of a set-up would be loaded in place of one of the `source` files."""
        return False


class Language:
    """Describes one programming language: its files, its syntax and how it installs."""

    name: ClassVar[str]
    endings: ClassVar[tuple[str, ...]]
    syntax: ClassVar[type[Syntax] | None] = None
    """Reads imports and public names. Without it, a change to such a file is rated as not analysed."""
    outliner: ClassVar[type[Outliner] | None] = None
    """Finds a file's functions. Without it, the gate puts a change back hunk by hunk."""
    part_reader: ClassVar[PartReader | None] = None
    """Reads test files into their parts. Without it, old tests are compared line by line."""
    installer: ClassVar[Installer] = Installer()
    ci_terms: ClassVar[CiTerms] = CiTerms()
    manifests: ClassVar[tuple[Manifest, ...]] = ()
    programs: ClassVar[tuple[str, ...]] = ()
    """The programs that a sandbox usually needs for it."""

    test_folders: ClassVar[tuple[str, ...]] = ()
    """Globs for the names of folders that hold tests or steer them, beside those that all languages use."""
    has_spec_files: ClassVar[bool] = True
    """Whether a file such as `a_spec.ENDING` is a test."""
    check_settings: ClassVar[tuple[str, ...]] = ()
    """Regular expressions for the paths, at any depth, that set up its linters and other checks."""

    cache_folders: ClassVar[tuple[str, ...]] = ()
    """Globs for the names of folders that stay out of checkpoints."""
    cache_files: ClassVar[tuple[str, ...]] = ()
    cache_markers: ClassVar[tuple[str, ...]] = ()
    """The names of files that make their folder a cache, whatever it is called."""
    unsearched_folders: ClassVar[tuple[str, ...]] = ()
    """The names of large folders that searches pass over."""

    def ecosystem(self) -> Ecosystem | None:
        """Returns what reads, fetches and checks a patch's dependencies. Without it, none is fetched."""
        return None

    def inline_test_spans(self, text: str) -> list[tuple[int, int]]:
        """Returns where each test inside a source file begins and ends, in order and without overlap."""
        return []

    def doctests(self, text: str) -> list[str]:
        """Returns the examples in a file's documentation that a runner can run as tests."""
        return []

    def forwarding_module(self, old_path: str, new_path: str, old_text: str) -> str | None:
        """Returns a module for `old_path` that passes on the one moved to `new_path`, or None if none can."""
        return None

    def checks_itself_differently(self, old: str, new: str) -> bool | None:
        """Tells whether an edit to a program that checks itself touches more than the functions under test.

        Returns None if the language cannot tell.
        """
        return None

    def package_scripts(self, words: Sequence[str], folder: str, files: Files) -> list[str] | None:
        """Returns the shell text that a command such as `npm test` runs, or None for any other command."""
        return None

    def module_paths(self, word: str) -> tuple[str, ...]:
        """Returns the files that its interpreter would try for this word of a command line."""
        return ()
