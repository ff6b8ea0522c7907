"""Puts together what every reader makes of one check."""

import re

from resolve.core.output import Output
from resolve.core.report import Outcome, Report, worse
from resolve.core.text import readable
from resolve.gate.readers import cargo, go, junit, node, probe

# For a Python runner that the probe could not reach, as under `python -I`: its word is taken for failure alone.
_PYTHON_FAILED = re.compile(
    r"(?m)^(?:=+ )?(?:\d+ \w+, )*\d+ (?:failed|errors?)\b.* in [\d.]+s|^FAILED \((?:failures|errors)="
)


def read_report(output: Output, records: bytes, documents: list[bytes]) -> Report:
    text = readable(output.data)
    probed = probe.read(records)
    printed = [report for reader in (go, cargo, node) if (report := reader.read(text))]
    written = [report for each in documents if (report := junit.read(each))]
    if probed.runners:  # what a Python runner prints is its tests' output, and its XML says the same again
        written = [report for report in written if report.runners != ("pytest",)]
    whole = _merged([probed, *printed, *written])
    if not whole.runners and (summary := _PYTHON_FAILED.search(text)):
        return whole.model_copy(update={"admits_failure": summary[0].strip("= ")})
    return whole.model_copy(update={"unfinished": True}) if printed and output.skipped else whole


def _merged(reports: list[Report]) -> Report:
    tests: dict[str, Outcome] = {}
    for report in reports:
        tests |= {name: worse(tests.get(name, "passed"), outcome) for name, outcome in report.tests.items()}
    return reports[0].model_copy(
        update={
            "runners": tuple(dict.fromkeys(runner for report in reports for runner in report.runners)),
            "tests": tests,
            "details": {name: detail for report in reports for name, detail in report.details.items()},
            "unfinished": any(report.unfinished for report in reports),
            "has_doctests": any(report.has_doctests for report in reports),
        }
    )
