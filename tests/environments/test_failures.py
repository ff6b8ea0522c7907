"""The lines that say why a set-up failed."""

import pytest

from resolve.core.command_output import Output
from resolve.environments.failures import StepError, decisive_lines

PIP_BUILD = """\
Obtaining file:///workspace
  error: subprocess-exited-with-error
  × Getting requirements to build editable did not run successfully.
  ╰─> [3 lines of output]
      Traceback (most recent call last):
        File "<string>", line 3, in <module>
      RuntimeError: libfrob is missing
  note: This error originates from a subprocess, and is likely not a problem with pip.
ERROR: Failed to build 'file:///workspace' when getting requirements to build editable
"""  # noqa: RUF001
COMPILER = "gcc -c a.c\na.c:1:10: fatal error: frob.h: No such file\nerror: command 'gcc' failed with exit code 1\n"
NPM = "npm error code E404\nnpm error 404 Not Found - GET /absent\nnpm error A complete log of this run is in: a.log\n"


@pytest.mark.parametrize(
    ("log", "expected"),
    [
        (PIP_BUILD, ["RuntimeError: libfrob is missing"]),
        (COMPILER, ["a.c:1:10: fatal error: frob.h: No such file"]),
        (NPM, ["npm error 404 Not Found - GET /absent"]),
        ("one\ntwo\nthree\nfour\n", ["two", "three", "four"]),
        ("", []),
    ],
)
def test_the_cause_is_picked_from_among_the_installers_own_errors(log, expected):
    assert decisive_lines(log.splitlines()) == expected


def test_a_dependency_whose_build_script_fails_is_named():
    log = """\
Collecting redis>=5
  Downloading redis-5.0.0-py3-none-any.whl (250 kB)
Collecting PyYAML==5.4.1 (from shop==0.1.0)
  Downloading PyYAML-5.4.1.tar.gz (175 kB)
     175.1/175.1 kB 9.1 MB/s eta 0:00:00
  Getting requirements to build wheel: started
  Getting requirements to build wheel: finished with status 'error'
      AttributeError: cython_sources
"""
    error = StepError("The set-up", Output(1, log.encode()), 60)
    assert error.cause == "The set-up failed with exit code 1, at PyYAML==5.4.1"
