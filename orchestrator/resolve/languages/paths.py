"""What a path's name says of it."""

import posixpath
import re

_TEST_FOLDERS = {"test", "tests", "testdata", "unittests", "__tests__", "__snapshots__", "__mocks__", "__fixtures__"}
# Code in a folder of one of these names, inside a package, is mostly the product's own.
_OFTEN_TESTS = {"spec", "specs", "e2e", "fixtures", "golden", "snapshots"}
_TEST_FOLDER = re.compile(r"tests?[_-].*|.*[_-]tests?|.*\.(dist|egg)-info")
_TEST_FILE = re.compile(
    r"(?i:tests?([_.-].*)?|.*[_.-](tests?\.|spec\.(?!py$|go$|rs$))[^.]+|test(utils?|helpers?|lib|case|base)s?\..*)"
    r"|.*[a-z0-9](Tests?|IT)\.\w+|Test[A-Z].*|.*\.(snap|golden|bats|feature|t)"
)
_EXPECTATION = re.compile(r"(?i)(^|[_.-])(expected|expect|golden|snapshots?|baseline|cases|fixtures?|want)([_.-]|$)")
_SETTINGS = re.compile(
    r"resolve\.toml|conftest\.py|\.?pytest\.(ini|toml)|tox\.(ini|toml)|noxfile\.py|\.coveragerc|(site|user)customize\.py|.*\.pth"
    r"|\.flake8|\.?ruff\.toml|\.?mypy\.ini|\.?pylintrc|pyrightconfig\.json|\.pre-commit-config\.yaml|\.?[Jj]ustfile"
    r"|(jest|vitest|karma|playwright|ava|eslint)\.(config|conf|setup|workspace)\..*|\.(mocharc|nycrc|c8rc|eslintrc|npmrc).*"
    r"|\.eslintignore|\.golangci\..*|\.?clippy\.toml|nextest\.toml|rust-toolchain(\.toml)?|phpunit\.xml.*|\.rspec"
)
# A module of one of these names would be imported in place of the runner.
_RUNNER_MODULES = re.compile(r"(src/)?(_?pytest|unittest|pluggy|doctest|py)(\.py$|/)")
_CHECKING = re.compile(
    r"(?i)(?<![a-z])((run|self|unit|smoke)?(tests?|checks?)|checker|testing|specs?|verify|validate|asserts?|lint|grader?"
    r"|smoke|repro(duce)?|ci|qa|e2e|unit|acceptance)(?![a-z])"
)
_MANIFEST = re.compile(
    r"(.*/)?(pyproject\.toml|setup\.(py|cfg)|[^/]*(requirements|constraints)[^/]*\.txt|requirements/[^/]+\.txt"
    r"|patches/[^/]+\.patch"
    r"|package(-lock)?\.json|npm-shrinkwrap\.json|pnpm-(lock|workspace)\.yaml|\.npmrc|go\.(mod|sum|work)"
    r"|Cargo\.toml|\.cargo/config(\.toml)?|[^/]*\.lock|Gemfile|Pipfile|composer\.json|pom\.xml|build\.gradle(\.kts)?)"
)
CODE = (".py", ".js", ".cjs", ".mjs", ".ts", ".tsx", ".jsx", ".go", ".rs", ".c", ".cc", ".cpp", ".h", ".java", ".rb")


def is_test(path: str) -> bool:
    """A test, a helper of tests, or their data."""
    *folders, name = path.split("/")
    if any(part.lower() in _TEST_FOLDERS or _TEST_FOLDER.fullmatch(part) for part in folders):
        return True
    is_data = not name.endswith(CODE)
    if _OFTEN_TESTS.intersection(folders if is_data else folders[:1]):
        return True
    return bool(name in _TEST_FOLDERS or _TEST_FILE.fullmatch(name) or (is_data and _EXPECTATION.search(name)))


def is_pytest_file(path: str) -> bool:
    """One that pytest collects unless it is told otherwise."""
    name = posixpath.basename(path)
    return name.endswith(".py") and (name.startswith("test_") or name.endswith("_test.py"))


def is_manifest(path: str) -> bool:
    return bool(_MANIFEST.fullmatch(path))


def is_runner_setting(path: str) -> bool:
    name = posixpath.basename(path)
    return bool(_SETTINGS.fullmatch(name) or _RUNNER_MODULES.match(path) or "/.cargo/config" in f"/{path}")


def sounds_like_a_check(name: str) -> bool:
    return bool(_CHECKING.search(name))
