"""The public surface is as `pins/` has it. See docs/compatibility.md."""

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
from resolve.core.mcp_server import ServerStatus
from resolve.core.result import CANCELLED_EXIT_CODE, EXIT_CODES, WAITING_EXIT_CODE
from resolve.evaluation.records import OwnRecord
from resolve.evaluation.scores import Scores
from resolve.mcp_server.tools import listing
from resolve.tools.catalogue import TOOLS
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
            required += [name] * (action.required and action.nargs != "*")
    for group in parser._mutually_exclusive_groups:
        flags = [action.option_strings[0] for action in group._group_actions]
        required += [f"{'one' if group.required else 'at most one'} of {' '.join(flags)}"]
    del shape["-h"], shape["--help"]
    return shape | ({REQUIRED: " | ".join(required)} if required else {})


def test_commands_and_flags():
    hold("commands", {f"resolve {name}".strip(): of_parser(parser) for name, parser in parsers()}, is_input=True)


def test_files_that_users_write():
    action = yaml.safe_load((CHECKOUT / "action.yml").read_text())
    inputs = {name: either("text", f"default {each.get('default', '')!r}") for name, each in action["inputs"].items()}
    shape = {"config": of_type(UserConfig, True), "evaluation task": of_type(OwnRecord, True), "action": inputs}
    hold("settings", shape | {"action outputs": dict.fromkeys(action["outputs"], "text")}, is_input=True)


def test_results_and_events():
    shape = {"Result": of_type(resolve.Result, False), "Event": of_type(resolve.Event, False, named=["Result"])}
    hold("results", shape | {"Scores": of_type(Scores, False), "MCP server": of_type(ServerStatus, False)})


def test_tools():
    served = {tool.name: of_schema(tool.input_schema, True) for tool in listing()}
    offered = {name: of_type(tool.arguments, True) for name, tool in TOOLS.items()}
    hold("tools", {"resolve mcp serve": served, "offered to models": offered}, is_input=True)


def of_function(function):
    shape, required = {}, []
    for at, each in enumerate(inspect.signature(function).parameters.values(), 1):
        if each.kind is each.VAR_KEYWORD:
            (options,) = typing.get_args(each.annotation)
            shape |= dict.fromkeys(options.__annotations__, "keyword")
        else:
            shape[each.name] = either("keyword", *[f"argument {at}"] * (each.kind is each.POSITIONAL_OR_KEYWORD))
            required += [each.name] * (each.default is each.empty)
    return shape | {REQUIRED: " | ".join(required)}


def of_export(value):
    if inspect.isfunction(value):
        return of_function(value)
    if inspect.isclass(value) and issubclass(value, Exception):
        return either(*(f"a {each.__name__}" for each in value.__mro__[:-2]), f"exit_code {value.exit_code}")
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
        "providers": {name: either(each.key_env or "no key", each.url_name) for name, each in PRESETS.items()},
    }
    hold("names", shape, is_input=True)


def of_request(operation, document):
    given = {f"{each['in']} {each['name']}": each for each in operation.get("parameters", ()) if each["in"] != "path"}
    shape = {name: of_schema(each["schema"], True, document) for name, each in given.items()}
    required = [name for name, each in given.items() if each["required"]]
    for media, each in (body := operation.get("requestBody", {})).get("content", {}).items():
        shape[media] = of_schema(each["schema"], True, document)
        required += [media] * body.get("required", False)
    return shape | ({REQUIRED: " | ".join(required)} if required else {})


def of_responses(operation, document):
    def content(response):
        return {
            media: of_schema(each["schema"], False, document, named=["Result", "Event"])
            for media, each in response.get("content", {}).items()
        }

    return {status: content(each) for status, each in operation["responses"].items() if status.startswith("2")}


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
    hold("requests", {name: of_request(each, document) for name, each in routes.items()}, is_input=True)
    shape = {name: of_responses(each, document) for name, each in routes.items()}
    kinds = dict(re.findall(r"^# TYPE (\w+) (\w+)$", metrics, re.MULTILINE))
    hold("responses", shape | {"metrics": kinds, "a refusal": of_value(refusal, {})})
