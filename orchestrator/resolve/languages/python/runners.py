"""pytest, unittest and doctest. The files in `probe/` record their results from inside, so no output need be read."""

import re
from pathlib import Path

from resolve.core.check_report import Report
from resolve.core.files import Files
from resolve.languages.python.collection import PLAIN_PYTEST, is_pytest_file, single_test_modules
from resolve.languages.python.language import PYTHON
from resolve.languages.runner import Suite, TestRunner, plain_lines

_PROGRAMS = (
    *("python", "python3", *(f"python3.{minor}" for minor in range(7, 17))),
    *("pytest", "py.test", "coverage", "django-admin", "uv", "poetry", "pdm", "pipenv"),
)


class _ProbedRunner(TestRunner):
    language = PYTHON
    probe_folder = Path(__file__).with_name("probe")
    # A check may set its own PYTHONPATH; the wrapper adds the probe to it again.
    wrapped_programs = dict.fromkeys(_PROGRAMS, "python.sh")
    probe_variables = {"PYTHONPATH": "$RESOLVE_PROBE${PYTHONPATH:+:$PYTHONPATH}"}
    is_probed = True
    can_select_tests = True
    failure_summary: re.Pattern[str]

    def find_failure_summary(self, output: str) -> str | None:
        """Takes the runner's word for a failure where the probe could not reach it, as under `python -I`."""
        summary = self.failure_summary.search("\n".join(plain_lines(output)))
        return summary[0].strip("= ") if summary else None


class Pytest(_ProbedRunner):
    name = "pytest"
    settings = (r"conftest\.py", r"\.?pytest\.(ini|toml)", r"tox\.(ini|toml)")
    signs = (
        r"\b_pytest\b|PYTEST_(CURRENT_TEST|VERSION)|(?i:resolve.probe)",
        r"\bpytest\.(skip|xfail|importorskip|exit)\b|from pytest import.*\b(skip|xfail|importorskip)\b",
        r"""(sys\.modules|f_globals|f_code|\.filename).*["'](py|unit)?test|["'](py|unit)?test.*\bin sys\.modules""",
        r"""sys\.argv.*["'](py|unit)test|["'](py|unit)test.*\bsys\.argv""",
    )
    scratch_folders = ("pytest-of-*",)
    no_tests_exit_code = 5
    has_plugins = True
    progress_line = (
        r"(?:\S+ )?(?P<marks>[.FEsxX]+) +\[ *(?:\d+%|\d+/\d+)\]$"
        r"|(?:\S+::.* |\[gw\d+\] \[ *\d+%\] )(?:PASSED|FAILED|ERROR|SKIPPED|XFAIL|XPASS)\b"
    )
    partial_progress_line = r"(?:\S+\.py )?(?P<marks>[.FEsxX]+)$"
    failure_summary = re.compile(r"(?m)^(?>(?:=+ )?(?:\d+ \w+, )*?\d+ (?:failed|errors?)\b).* in [\d.]+s")

    def detect_suite(self, files: Files) -> Suite | None:
        has_src_layout = any(path.startswith("src/") and path.endswith(".py") for path in files.paths)
        command = f"PYTHONPATH=src {PLAIN_PYTEST}" if has_src_layout else PLAIN_PYTEST
        if any(map(is_pytest_file, files.paths)):
            return Suite(command, self, follows_from_tests=True)
        modules = single_test_modules(files)
        return Suite(" ".join([command, *modules]), self) if modules else None

    def normalize_command(self, command: str) -> str:
        return re.sub(r"\bpython3? -m pytest\b", "pytest", command)

    def collects(self, path: str) -> bool:
        return is_pytest_file(path)

    def is_suite_covered(self, report: Report, files: Files) -> bool:
        if not report.whole_suite or self.name in report.runners:
            return report.whole_suite
        # It was unittest, which finds only some of what pytest would.
        tests = set(filter(is_pytest_file, files.paths))
        if not tests <= set(report.test_files):
            return False
        return not any(re.search(r"(?m)^def test", files.text(path)) for path in tests)


class Unittest(_ProbedRunner):
    """Also Django's runner. It detects no suite: pytest runs its tests too, unless a project's files say otherwise."""

    name = "unittest"
    signs = (r"\bSkipTest\b",)
    progress_line = r".* \.\.\. (?:ok$|FAIL$|ERROR$|skipped '|expected failure$|unexpected success$)"
    failure_summary = re.compile(r"(?m)^FAILED \((?:failures|errors)=")


class Doctest(_ProbedRunner):
    """`python -m doctest`. A test is a docstring or a document, and its cases are its examples."""

    name = "doctest"
    can_select_tests = False
    failure_summary = re.compile(r"(?m)^\*\*\*Test Failed\*\*\* \d+ failures?")
