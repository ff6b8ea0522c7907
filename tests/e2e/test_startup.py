"""What a command must not import. The time itself is in `python -m benchmarks.startup`."""

import subprocess
import sys

import pytest

from tests.support.model import FINISH, Script
from tests.support.user import MEND, QUICK, TASK

_REPORTING = """import atexit, sys
atexit.register(lambda: print("imported:", *(name for name, module in sys.modules.items() if module), file=sys.stderr))
from resolve.cli.main import main
main()
"""


def imported_by(user, *arguments, script=None):
    user.program = [sys.executable, "-c", _REPORTING]
    done = user.resolve(*arguments, script=script)
    assert done.code == 0, done.stderr
    return done.stdout, set(done.stderr.rpartition("imported:")[2].split())


@pytest.mark.parametrize(("arguments", "shown"), [(["--help"], "--multi-agent"), (["runs", "list"], "6 * 7")])
def test_help_and_the_list_of_runs_need_no_pydantic(user, arguments, shown):
    user.resolve("6 * 7")
    output, modules = imported_by(user, *arguments)
    assert shown in output
    assert not modules & {"pydantic", "asyncio", "httpx", "docker"}


def test_a_run_does_without_what_its_libraries_would_import_for_others(user):
    user.commit()
    with Script(solver=[MEND, FINISH]) as script:
        output, modules = imported_by(user, "--multi-agent", *QUICK, TASK, script=script)
    assert "PASS" in output
    assert {"langgraph", "httpx", "structlog"} <= modules
    assert not modules & {
        "rich",
        "click",
        "chardet",
        "langgraph_sdk.client",
        "fastapi",
        "dbos",
        "textual",
        "mcp",
        "psycopg",
        "httpx2",
    }
    assert not modules & {"tomlkit", "jsonschema", "opentelemetry.sdk", "resolve.adapters.mcp"}
    assert not modules & {"langsmith", "pydantic.v1.main", "charset_normalizer", "greenlet", "zstandard"}


def test_what_was_deferred_or_hidden_can_still_be_imported():
    wanting = """from resolve.cli import startup
startup.install_import_hooks()
import httpx, structlog, langgraph.graph, langgraph_sdk.auth, click, rich
from langgraph_sdk import get_client
print(get_client.__name__, click.__name__, rich.__name__, hasattr(langgraph_sdk, "nothing"))
"""
    assert subprocess.check_output([sys.executable, "-c", wanting], text=True) == "get_client click rich False\n"


def test_a_placeholder_does_the_work_of_what_it_stands_for():
    using = """from resolve.cli import startup
startup.install_import_hooks()
from langgraph.graph import add_messages
from langchain_core.utils.pydantic import is_basemodel_instance, is_pydantic_v1_subclass
from pydantic.v1.fields import FieldInfo
[message] = add_messages([], [("user", "hello")])
from pydantic import v1
class Old(v1.BaseModel):
    number: int = 1
print(message.content, is_pydantic_v1_subclass(Old), is_basemodel_instance(Old()), is_basemodel_instance(1))
"""
    assert subprocess.check_output([sys.executable, "-c", using], text=True) == "hello True True False\n"


def test_only_the_models_of_langgraph_are_built_late_and_they_still_validate():
    checking = """from resolve.cli import startup
startup.install_import_hooks()
import langgraph.graph, pydantic
from langchain_core.messages import HumanMessage
class Later(pydantic.BaseModel):
    number: int
print(HumanMessage.__pydantic_complete__, Later.__pydantic_complete__, HumanMessage("hello").content)
"""
    assert subprocess.check_output([sys.executable, "-c", checking], text=True) == "False True hello\n"
