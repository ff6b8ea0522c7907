"""Puts together what every reader makes of one check."""

import re
from collections.abc import Callable

from resolve.core.output import Output
from resolve.core.report import Outcome, Report, worse
from resolve.core.text import decode_escaped
from resolve.gate.readers import cargo, go, junit, node, probe
from resolve.gate.readers.tally import plain_lines

# Each is given all that every check prints, and gives None unless its own runner is among it.
READERS: dict[str, Callable[[str], Report | None]] = {"go": go.read, "cargo": cargo.read, "node": node.read}
SEPARATOR = b"\0next report\0"
# For a Python runner that the probe could not reach, as under `python -I`: its word is taken for failure alone.
_PYTHON_FAILED = re.compile(
    r"(?m)^(?>(?:=+ )?(?:\d+ \w+, )*?\d+ (?:failed|errors?)\b).* in [\d.]+s|^FAILED \((?:failures|errors)="
)


def read_report(output: Output, gathered: Output) -> Report:
    """`gathered` holds the probe's records, and then each XML file that the check wrote after a `SEPARATOR`."""
    text = decode_escaped(output.data)
    records, *documents = gathered.data.split(SEPARATOR)
    probed = probe.read(records)
    printed = [report for read in READERS.values() if (report := read(text))]
    written = [report for each in documents if (report := junit.read(each))]
    if probed.runners:  # what a Python runner prints is its tests' output, and its XML says the same again
        written = [report for report in written if report.runners != ("pytest",)]
    whole = _merged([probed, *printed, *written])
    if (printed and output.skipped) or gathered.skipped or gathered.exit_code is None:
        return whole.model_copy(update={"unfinished": True})
    if not whole.runners and (summary := _PYTHON_FAILED.search("\n".join(plain_lines(text)))):
        return whole.model_copy(update={"admits_failure": summary[0].strip("= ")})
    return whole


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
