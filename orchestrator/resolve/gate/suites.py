"""Finds a repository's own test suites."""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass

from resolve.core.events import CheckRun
from resolve.core.files import Files
from resolve.languages.paths import is_pytest_file

_UNITTEST_FILE = re.compile(r"tests?\.py$")
_NODE_FILE = re.compile(r"((^|/)test/.*|[._-]test|(^|/)test(-[^/]*)?)\.[cm]?js$")
_MAKE_TARGET = re.compile(r"(?m)^(test|check)\s*:(?!=)")
_NOISE = {"-q", "-v", "--quiet", "--verbose", "-s", "--silent", "--offline", "--no-fail-fast", "run", "-count=1"}


@dataclass(frozen=True)
class Suite:
    command: str
    runner: str

    def is_covered_by(self, check: CheckRun, files: Files) -> bool:
        """Whether that check, which has run on these files, already runs all of this."""
        report = check.report
        if essence(check.command) == essence(self.command):
            return True
        if self.runner != "pytest" or not report.whole_suite or "pytest" in report.runners:
            return self.runner == "pytest" and report.whole_suite
        tests = set(filter(is_pytest_file, files.paths))  # unittest finds only some of what pytest would
        return tests <= set(report.test_files) and not any(
            re.search(r"(?m)^def test", files.text(each)) for each in tests
        )


def essence(command: str) -> list[str]:
    """Equal for two spellings of one command."""
    return [word for word in re.sub(r"\bpython3? -m pytest\b", "pytest", command).split() if word not in _NOISE]


def detect(files: Files) -> list[Suite]:
    """One for each language. A Makefile's target may do anything, so it is the last resort."""
    suites = [*_python(files), *_node(files)]
    if "go.mod" in files.paths:
        suites.append(Suite("go test ./...", "go"))
    if "Cargo.toml" in files.paths:
        suites.append(Suite("cargo test" + " --workspace" * ("[workspace]" in files.text("Cargo.toml")), "cargo"))
    if not suites and (target := _MAKE_TARGET.search(files.text("Makefile"))):
        suites.append(Suite(f"make {target[1]}", "make"))
    return suites


def _python(files: Files) -> Iterator[Suite]:
    in_src = any(path.startswith("src/") and path.endswith(".py") for path in files.paths)
    python = "PYTHONPATH=src python3" if in_src else "python3"
    if any(map(is_pytest_file, files.paths)):
        yield Suite(f"{python} -m pytest -q", "pytest")
    elif lone := sorted(filter(_UNITTEST_FILE.fullmatch, files.paths)):
        yield Suite(f"{python} -m pytest -q {' '.join(lone)}", "pytest")


def _node(files: Files) -> Iterator[Suite]:
    try:
        script = str(json.loads(files.text("package.json") or "{}")["scripts"]["test"])
    except (ValueError, LookupError, TypeError, RecursionError):
        script = ""
    if script and "no test specified" not in script:
        yield Suite("npm test", "node")
    elif any("node:test" in files.text(path) for path in sorted(filter(_NODE_FILE.search, files.paths))[:5]):
        yield Suite("node --test", "node")
