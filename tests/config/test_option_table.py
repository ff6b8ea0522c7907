"""The option table agrees with the typed options."""

from typing import get_args

import pytest
from pydantic import ValidationError

from resolve.config.load import UserConfig
from resolve.config.paths import bundled
from resolve.core.option_table import OPTIONS, RUN_OPTIONS, TrustRule
from resolve.core.options import Options
from resolve.core.role_table import ROLES
from resolve.core.submission import Resumption
from resolve.library import RunOptions
from resolve.mcp_server.tools import RunStart
from tests.reference.settings import WITHOUT_TRUST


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
