"""Tells from a path whether a file is source, a test, a manifest or a setting of the checks."""

import re
from collections.abc import Iterable
from fnmatch import translate

from resolve.languages.file_endings import OTHER_SOURCE_ENDINGS, is_shell_script
from resolve.languages.registry import LANGUAGES, language_of, manifest_of
from resolve.languages.runner_registry import RUNNERS

_SOURCE_ENDINGS = (
    *(ending for language in LANGUAGES for ending in language.endings),
    *OTHER_SOURCE_ENDINGS,
)

_TEST_FOLDER_NAMES = {"test", "tests", "testdata", "unittests"}
_TEST_FOLDER = re.compile(
    "|".join(
        [
            r"tests?[_-].*|.*[_-]tests?",
            *(translate(glob) for language in LANGUAGES for glob in language.test_folders),
        ]
    )
)
# Code in a folder of one of these names, inside a package, is mostly the product's own.
_AMBIGUOUS_FOLDERS = {"spec", "specs", "e2e", "fixtures", "golden", "snapshots"}
_TEST_FILE = re.compile(
    r"(?i:tests?([_.-].*)?|.*[_.-]tests?\.[^.]+|test(utils?|helpers?|lib|case|base)s?\..*)"
    r"|.*[a-z0-9](Tests?|IT)\.\w+|Test[A-Z].*|.*\.(snap|golden|bats|feature|t)"
)
_SPEC_FILE = re.compile(r"(?i).*[_.-]spec\.[^.]+")
_TEST_DATA = re.compile(r"(?i)(^|[_.-])(expected|expect|golden|snapshots?|baseline|cases|fixtures?|want)([_.-]|$)")
_CHECK_WORD = re.compile(
    r"(?i)(?<![a-z])((run|self|unit|smoke)?(tests?|checks?)|checker|testing|specs?|verify|validate|asserts?|lint|grader?"
    r"|smoke|repro(duce)?|ci|qa|e2e|unit|acceptance)(?![a-z])"
)
_OTHER_CHECK_SETTINGS = (
    r"resolve\.toml",
    r"\.pre-commit-config\.yaml",
    r"\.?[Jj]ustfile",
    r"phpunit\.xml[^/]*|\.rspec",
)


def _at_any_depth(patterns: Iterable[str]) -> re.Pattern[str]:
    return re.compile(f"(?s:.*/)?(?:{'|'.join(patterns)})")


_RUNNER_SETTING = _at_any_depth(pattern for runner in RUNNERS for pattern in runner.settings)
_CHECK_SETTING = _at_any_depth(
    [*_OTHER_CHECK_SETTINGS, *(pattern for language in LANGUAGES for pattern in language.check_settings)]
)


def is_source(path: str) -> bool:
    """Tells whether the file is written in a programming language other than shell. It may be a test."""
    return path.lower().endswith(_SOURCE_ENDINGS)


def is_test(path: str) -> bool:
    """Tells whether the file is a test, a helper of tests, or their data."""
    *folders, name = path.split("/")
    if any(map(_is_test_folder, folders)):
        return True
    if _AMBIGUOUS_FOLDERS.intersection(folders[:1] if is_source(name) else folders):
        return True
    if name in _TEST_FOLDER_NAMES or _TEST_FILE.fullmatch(name):
        return True
    if _SPEC_FILE.fullmatch(name):
        language = language_of(name)
        return not language or language.has_spec_files
    return not (is_source(name) or is_shell_script(name)) and sounds_like_test_data(name)


def is_manifest(path: str) -> bool:
    """Tells whether the file says what is installed, as a lock file does too."""
    return manifest_of(path) is not None


def is_runner_setting(path: str) -> bool:
    """Tells whether the file holds settings or hooks of a known test runner."""
    return bool(_RUNNER_SETTING.fullmatch(path))


def is_check_setting(path: str) -> bool:
    """Tells whether the file sets up any check: a test runner, a linter, or resolve itself."""
    return is_runner_setting(path) or bool(_CHECK_SETTING.fullmatch(path))


def sounds_like_a_check(name: str) -> bool:
    """Tells whether the name of a script, a folder or a make target has a word such as `test` or `lint`."""
    return bool(_CHECK_WORD.search(name))


def sounds_like_test_data(path: str) -> bool:
    """Tells whether the file's name has a word such as `expected` or `cases`. Source may have such a name too."""
    return bool(_TEST_DATA.search(path.rpartition("/")[2]))


def _is_test_folder(name: str) -> bool:
    return name.lower() in _TEST_FOLDER_NAMES or bool(_TEST_FOLDER.fullmatch(name))
