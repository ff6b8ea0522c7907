"""Lists the languages, and gathers what they say. It imports neither pydantic nor a grammar."""

from collections.abc import Callable
from typing import Any

from resolve.languages.base import Language
from resolve.languages.bats.language import BATS
from resolve.languages.c import cmake
from resolve.languages.c.language import C
from resolve.languages.go.language import GO
from resolve.languages.go.written_tests import GoPartReader
from resolve.languages.manifests import OTHER_MANIFESTS, Manifest
from resolve.languages.node import check_settings as node_settings
from resolve.languages.node.language import NODE
from resolve.languages.node.written_tests import JavaScriptPartReader
from resolve.languages.python import check_settings as python_settings
from resolve.languages.python.language import PYTHON
from resolve.languages.python.written_tests import PythonPartReader
from resolve.languages.rust import check_settings as rust_settings
from resolve.languages.rust.language import RUST
from resolve.languages.rust.written_tests import RustPartReader
from resolve.languages.syntax import Syntax
from resolve.languages.written_tests import PartReader

LANGUAGES: tuple[Language, ...] = (
    PYTHON,
    NODE,
    GO,
    RUST,
    C,
    BATS,
)

_PART_READERS: dict[str, PartReader] = {
    PYTHON.name: PythonPartReader(),
    NODE.name: JavaScriptPartReader(),
    GO.name: GoPartReader(),
    RUST.name: RustPartReader(),
}
_CHECK_COMPARISONS: dict[str, Callable[[Any, Any], bool]] = {
    **python_settings.CHECK_COMPARISONS,
    **node_settings.CHECK_COMPARISONS,
    **rust_settings.CHECK_COMPARISONS,
    **cmake.CHECK_COMPARISONS,
}

INSTALLERS = tuple(language.installer for language in LANGUAGES)
MANIFESTS = (*(manifest for language in LANGUAGES for manifest in language.manifests), *OTHER_MANIFESTS)
PROGRAMS = tuple(program for language in LANGUAGES for program in language.programs)
UNSEARCHED_FOLDERS = tuple(name for language in LANGUAGES for name in language.unsearched_folders)


def language_of(path: str) -> Language | None:
    return next((language for language in LANGUAGES if path.endswith(language.endings)), None)


def syntax_of(path: str) -> type[Syntax] | None:
    language = language_of(path)
    return language.syntax if language else None


def part_reader_of(path: str) -> PartReader | None:
    language = language_of(path)
    return _PART_READERS.get(language.name) if language else None


def check_comparison_of(manifest: Manifest) -> Callable[[Any, Any], bool] | None:
    return next((differ for name, differ in _CHECK_COMPARISONS.items() if manifest.matches(name)), None)


def manifest_of(path: str) -> Manifest | None:
    return next((manifest for manifest in MANIFESTS if manifest.matches(path)), None)
