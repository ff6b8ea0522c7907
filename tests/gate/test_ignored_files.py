"""Which ignored files a failure's output points to."""

import pytest

from resolve.core.events import CheckRun
from resolve.gate.ignored_files import describe_needed_files, missing_names

BASE = ["app/__init__.py", "web/index.js", "main.go"]
IGNORED = [
    *("app/_version.py", "app/fast.cpython-313-x86_64-linux-gnu.so", "app/proto/a_pb2.py", "app/proto/b_pb2.py"),
    *("web/dist/bundle.js", "web/config.local.json", "internal/gen/api.go", "config.h", ".env", "file", "build/log"),
]


def advice(output, workdir="", tree="patched", exit_code=1):
    run = CheckRun(command="test", checkpoint="c", tree=tree, exit_code=exit_code, output=output, seconds=0)
    warning = describe_needed_files(missing_names([run]), IGNORED, BASE, workdir)
    return warning and warning.split("`")[1]


@pytest.mark.parametrize(
    ("output", "pattern"),
    [
        ("E   ModuleNotFoundError: No module named 'app._version'", "app/_version.py"),
        ("ModuleNotFoundError: No module named 'app.fast'", "app/fast.cpython-313-x86_64-linux-gnu.so"),
        ("ModuleNotFoundError: No module named 'app.proto'", "app/proto"),
        ("ImportError: cannot import name '_version' from 'app' (/workspace/app/__init__.py)", "app/_version.py"),
        ("FileNotFoundError: [Errno 2] No such file or directory: '/workspace/.env'", "./.env"),
        ("Error: Cannot find module '../dist/bundle'", "web/dist/bundle.js"),
        ("Error: ENOENT: no such file or directory, open 'config.local.json'", "web/config.local.json"),
        ("main.go:3:8: no required module provides package example.com/r/internal/gen; to add it:", "internal/gen"),
        ("main.c:1:10: fatal error: config.h: No such file or directory", "./config.h"),
    ],
)
def test_the_file_is_named(output, pattern):
    assert advice(output) == f"--include {pattern}"


@pytest.mark.parametrize(
    "output", ["No module named 'requests'", "No module named 'app'", "build: no such file", "assert 'config.h' == 1"]
)
def test_other_failures_name_nothing(output):
    assert advice(output) is None


def test_the_pattern_counts_from_the_starting_folder():
    assert advice("cat: config.h: No such file", workdir="web") == "--include ../config.h"


def test_passing_checks_and_held_out_tests_name_nothing():
    assert advice("cat: config.h: No such file", exit_code=0) is None
    assert advice("cat: config.h: No such file", tree="holdout") is None
