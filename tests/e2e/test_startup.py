"""What a quick command must not import. The time itself is in `python -m benchmarks.startup`."""

import sys

import pytest

_REPORTING = """import atexit, sys
atexit.register(lambda: print("imported:", *(name for name, module in sys.modules.items() if module), file=sys.stderr))
from resolve.cli.main import main
main()
"""


def imported_by(user, *arguments):
    user.program = [sys.executable, "-c", _REPORTING]
    done = user.resolve(*arguments)
    assert done.code == 0, done.stderr
    return done.stdout, set(done.stderr.rpartition("imported:")[2].split())


@pytest.mark.parametrize(("arguments", "shown"), [(["--help"], "--multi-agent"), (["runs", "list"], "6 * 7")])
def test_help_and_the_list_of_runs_need_no_pydantic(user, arguments, shown):
    user.resolve("6 * 7")
    output, modules = imported_by(user, *arguments)
    assert shown in output
    assert not modules & {"pydantic", "asyncio", "httpx", "docker"}
