"""The lines that say why a set-up failed."""

import pytest

from resolve.environments.failures import decisive_lines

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
