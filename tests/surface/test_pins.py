"""The public surface is as `pins/` has it. See docs/reference/compatibility.md."""

import argparse
import inspect
import json
import re
import typing
from pathlib import Path

import pytest
import yaml
from pydantic import TypeAdapter

import resolve
from resolve.config.load import UserConfig
from resolve.config.providers import PRESETS
from resolve.core.mcp_settings import ServerStatus
from resolve.core.result import CANCELLED_EXIT_CODE, EXIT_CODES, WAITING_EXIT_CODE
from resolve.evaluation.scores import Scores
from resolve.evaluation.tasks import TaskRecord
from resolve.mcp_server.tools import list_tools
from resolve.tools.registry import TOOLS
from tests.support.service import serving
from tests.surface.grammar import parsers
from tests.surface.pinning import hold
from tests.surface.shapes import REQUIRED, either, of_schema, of_value

CHECKOUT = Path(__file__).parents[2]


def of_type(kind, is_input, named=()):
    schema = TypeAdapter(kind).json_schema(mode="validation" if is_input else "serialization")
    return of_schema(schema, is_input, named=named)


def of_argument(action):
    kind = getattr(action.type, "__name__", "text").removeprefix("parse_")
    words = ["switch"] if action.nargs == 0 else [*map(json.dumps, action.choices or ())] or [kind]
    words += {"?": ["no value"], "*": ["many"], "+": ["many"], 2: ["two"]}.get(action.nargs, [])
    if isinstance(action, argparse._AppendAction):
        words.append("repeats")
    if action.default and action.nargs != 0:
        words.append(f"default {json.dumps(action.default)}")
    return either(*words)


def of_parser(parser):
    shape, required, words = {}, [], 0
    for action in parser._actions:
        words += not action.option_strings
        for name in action.option_strings or [f"word {words}"]:
            shape[name] = of_argument(action)
            if action.required and action.nargs != "*":
                required.append(name)
    for group in parser._mutually_exclusive_groups:
        flags = [action.option_strings[0] for action in group._group_actions]
        required += [f"{'one' if group.required else 'at most one'} of {' '.join(flags)}"]
    del shape["-h"], shape["--help"]
    return shape | ({REQUIRED: " | ".join(required)} if required else {})


def test_commands_and_flags():
    hold("commands", {f"resolve {name}".strip(): of_parser(parser) for name, parser in parsers()}, is_input=True)


def test_files_that_users_write():
    action = yaml.safe_load((CHECKOUT / "action.yml").read_text())
    inputs = {
        name: either("text", f"default {declared.get('default', '')!r}") for name, declared in action["inputs"].items()
    }
    shape = {"config": of_type(UserConfig, True), "evaluation task": of_type(TaskRecord, True), "action": inputs}
    hold("settings", shape | {"action outputs": dict.fromkeys(action["outputs"], "text")}, is_input=True)


def test_results_and_events():
    shape = {"Result": of_type(resolve.Result, False), "Event": of_type(resolve.Event, False, named=["Result"])}
    hold("results", shape | {"Scores": of_type(Scores, False), "MCP server": of_type(ServerStatus, False)})


def test_tools():
    served = {tool.name: of_schema(tool.input_schema, True) for tool in list_tools()}
    offered = {name: of_type(tool.arguments, True) for name, tool in TOOLS.items()}
    hold("tools", {"resolve mcp serve": served, "offered to models": offered}, is_input=True)


def of_function(function):
    shape, required = {}, []
    for at, parameter in enumerate(inspect.signature(function).parameters.values(), 1):
        if parameter.kind is parameter.VAR_KEYWORD:
            (options,) = typing.get_args(parameter.annotation)
            shape |= dict.fromkeys(options.__annotations__, "keyword")
        else:
            is_positional = parameter.kind is parameter.POSITIONAL_OR_KEYWORD
            shape[parameter.name] = either("keyword", f"argument {at}") if is_positional else "keyword"
            if parameter.default is parameter.empty:
                required.append(parameter.name)
    return shape | {REQUIRED: " | ".join(required)}


def of_export(value):
    if inspect.isfunction(value):
        return of_function(value)
    if inspect.isclass(value) and issubclass(value, Exception):
        return either(*(f"a {base.__name__}" for base in value.__mro__[:-2]), f"exit_code {value.exit_code}")
    return "as in results.yaml"


def test_python_names():
    hold("python", {name: of_export(getattr(resolve, name)) for name in resolve.__all__}, is_input=True)


def test_exit_codes_and_variables():
    source = "".join(path.read_text() for path in Path(resolve.__file__).parent.rglob("*.py"))
    own = set(re.findall(r"""["'](RESOLVE_(?!PROBE)[A-Z_]+)["']""", source))  # the probe's are the gate's own
    codes = EXIT_CODES | {"waiting": WAITING_EXIT_CODE, "cancelled": CANCELLED_EXIT_CODE}
    shape = {
        "exit codes": {name: f"exits {code}" for name, code in codes.items()},
        "variables": dict.fromkeys(sorted(own), "text"),
        "providers": {name: either(preset.key_env or "no key", preset.url_name) for name, preset in PRESETS.items()},
    }
    hold("names", shape, is_input=True)


def of_request(operation, document):
    given = {
        f"{parameter['in']} {parameter['name']}": parameter
        for parameter in operation.get("parameters", ())
        if parameter["in"] != "path"
    }
    shape = {name: of_schema(parameter["schema"], True, document) for name, parameter in given.items()}
    required = [name for name, parameter in given.items() if parameter["required"]]
    body = operation.get("requestBody", {})
    for media, content in body.get("content", {}).items():
        shape[media] = of_schema(content["schema"], True, document)
        if body.get("required"):
            required.append(media)
    return shape | ({REQUIRED: " | ".join(required)} if required else {})


def of_responses(operation, document):
    def content(response):
        return {
            media: of_schema(body["schema"], False, document, named=["Result", "Event"])
            for media, body in response.get("content", {}).items()
        }

    return {status: content(response) for status, response in operation["responses"].items() if status.startswith("2")}


@pytest.mark.any_sandbox
def test_routes(user):
    with serving(user, "--jobs", "0") as api:
        document, metrics = api.get("/openapi.json").json(), api.get("/metrics").text
        refusal = api.get("/v1/runs/absent").json()
    routes = {
        f"{method.upper()} {re.sub(r'{[^}]*}', '{}', path)}": operation
        for path, methods in document["paths"].items()
        for method, operation in methods.items()
    }
    hold("requests", {name: of_request(operation, document) for name, operation in routes.items()}, is_input=True)
    shape = {name: of_responses(operation, document) for name, operation in routes.items()}
    kinds = dict(re.findall(r"^# TYPE (\w+) (\w+)$", metrics, re.MULTILINE))
    hold("responses", shape | {"metrics": kinds, "a refusal": of_value(refusal, {})})
