"""Lists the languages, and gathers what they say. It imports neither pydantic nor a grammar."""

from resolve.languages.base import Language
from resolve.languages.bats.language import BATS
from resolve.languages.c.language import C
from resolve.languages.go.language import GO
from resolve.languages.manifests import OTHER_MANIFESTS, Manifest
from resolve.languages.node.language import NODE
from resolve.languages.python.language import PYTHON
from resolve.languages.rust.language import RUST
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
    return language.part_reader if language else None


def manifest_of(path: str) -> Manifest | None:
    return next((manifest for manifest in MANIFESTS if manifest.matches(path)), None)
