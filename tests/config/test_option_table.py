"""The option table agrees with the typed options, and with the tables of the manual that are generated from it."""

import json
import os
from pathlib import Path
from typing import get_args

import pytest
from pydantic import ValidationError

from resolve.config.load import UserConfig
from resolve.config.paths import bundled
from resolve.core.option_table import OPTIONS, RUN_OPTIONS, SECTIONS, TrustRule
from resolve.core.options import Options
from resolve.core.role_table import ROLES
from resolve.core.submission import Resumption
from resolve.library import RunOptions
from resolve.mcp_server.tools import RunStart

PAGE = Path(__file__).parents[2] / "docs/reference/configuration.md"
RECORD = "RESOLVE_TEST_RECORD=1 pytest tests/config/test_option_table.py"
SETUP = "Set them, unless your own `setup` is `none`. They get [none of your logins](environments.md#logins)."
WITHOUT_TRUST = {
    "needs_trust": "Not set them",
    **dict.fromkeys(("lower", "lower_limits", "fewer_retries"), "Lower them"),
    "up_to_the_users": "Set them, but not above a value in your `config.toml`",
    "unless_the_user_chose": "Set those that your `config.toml` does not",
    "stricter_ask": "Make it stricter than yours, or than the default of the command or workbench",
    "turn_on": "Turn them on",
    **dict.fromkeys(("turn_off", "stop_pulls"), "Turn them off"),
    **dict.fromkeys(("add_items", "add_patterns"), "Add to yours"),
    "add_strict_rules": "Add rules that ask or stop",
    "strict_kind": "Set `fix` or `feature`",
    **dict.fromkeys(("setup", "unless_setup_is_off"), SETUP),
    "fail_on_any": "Set `any`",
    "any_value": "Set it",
}


def test_every_key_of_the_files_has_a_row():
    assert OPTIONS.keys() == UserConfig.model_fields.keys()


def test_every_option_of_a_run_has_a_typed_field():
    assert RUN_OPTIONS.keys() == Options.model_fields.keys()


def test_every_option_of_a_run_is_a_keyword_of_the_library():
    assert RUN_OPTIONS.keys() == RunOptions.__annotations__.keys()


def test_every_trust_rule_is_described():
    assert WITHOUT_TRUST.keys() == set(get_args(TrustRule))


@pytest.mark.parametrize("role", ROLES)
def test_every_role_has_its_files(role):
    assert {"prompt.md", "role.toml"} <= {path.name for path in (bundled("roles") / role).iterdir()}


@pytest.mark.parametrize("role", ROLES)
def test_every_roles_model_can_change_on_a_resume(role):
    changes = Resumption.model_validate({f"{role}_model": "ollama/other"})
    assert Options(**changes.model_dump(exclude_none=True)).model_of(role) == "ollama/other"


@pytest.mark.parametrize(
    "changes",
    [{"max_steps": 0}, {"max_cost": 0}, {"max_cost": float("inf")}, {"ask": "low"}, {"model": ""}, {"image": "node"}],
)
def test_a_resume_refuses_what_is_out_of_bounds_or_cannot_change(changes):
    with pytest.raises(ValidationError):
        Resumption.model_validate(changes)


@pytest.mark.parametrize(("request_type", "required"), [(Resumption, {}), (RunStart, {"task": "Fix it."})])
@pytest.mark.parametrize("value", ["a\0b", ["a\0b"]])
def test_no_option_from_a_client_can_hold_a_nul(request_type, required, value):
    for key in request_type.model_fields.keys() & OPTIONS.keys():
        with pytest.raises(ValidationError):
            request_type.model_validate(required | {key: value})


def test_a_schema_describes_an_option_without_the_manuals_links():
    described = Options.model_json_schema()["properties"]["fast_path"]["description"]
    assert described == "Answer what can be computed with no model."


def as_code(names):
    return ", ".join(f"`{name}`" for name in names)


def table(heading, rows):
    lines = [f"| {' | '.join(cells)} |" for cells in (heading, *rows)]
    return "\n".join([lines[0], "|---" * len(heading) + "|", *lines[1:]])


def default_of(option):
    if option.default_text is not None:
        return option.default_text
    value = UserConfig().model_dump(mode="json")[option.key]
    if value is None or isinstance(value, dict):
        return ""
    return f"`{value if isinstance(value, str) else json.dumps(value).removesuffix('.0')}`"


def meaning_of(option):
    sentences = [option.description]
    if option.flag and option.flag.choices:
        sentences.append(f"One of {as_code(option.flag.choices)}.")
    if option.adds_up:
        sentences.append("Those of all sources add up.")
    return " ".join(sentences)


def options_reference():
    parts = []
    for title, options in SECTIONS.items():
        rows = [
            (f"`{option.key}`", default_of(option), as_code(flag.name for flag in option.flags), meaning_of(option))
            for option in options
        ]
        parts += [f"### {title}", table(("Key", "Default", "Flag", "Meaning"), rows)]
    resumable = as_code(key for key, option in OPTIONS.items() if option.is_resumable)
    return "\n\n".join([*parts, "### On a resume", f"These can be changed when a run is resumed: {resumable}."])


def trust_reference():
    rows = [
        (allowed, as_code(key for key, option in OPTIONS.items() if WITHOUT_TRUST[option.trust] == allowed))
        for allowed in dict.fromkeys(WITHOUT_TRUST.values())
    ]
    return table(("Without trust, a repository may", "Keys"), rows)


@pytest.mark.parametrize(("name", "generate"), [("options", options_reference), ("trust", trust_reference)])
def test_the_manual_has_the_generated_tables(name, generate):
    start, end = f"<!-- {name}: generated from core/option_table.py -->\n\n", f"\n\n<!-- {name}: end -->"
    before, rest = PAGE.read_text().split(start)
    written, after = rest.split(end)
    if os.environ.get("RESOLVE_TEST_RECORD"):
        PAGE.write_text(before + start + generate() + end + after)
    else:
        assert written == generate(), f"To write the page again, run: {RECORD}"
