"""The route `/v1/tables`, from which the web workbench takes its lists of roles, options, statuses and verdicts."""

from typing import Any, get_args

from fastapi import APIRouter
from pydantic import BaseModel, Field

from resolve.api.access import Reader
from resolve.config.load import WORKBENCH_DEFAULTS
from resolve.core.enums import Status, Verdict
from resolve.core.findings import SEVERITY_VERDICTS, Severity
from resolve.core.options import Options
from resolve.core.result import Result
from resolve.core.role_table import ROLES
from resolve.reports.formatting import Tone, outcome_tone


class RoleEntry(BaseModel):
    name: str
    takes_part: str = Field(description="In which runs: `always`, `multi_agent` or `judged`.")
    model_key: str = Field(description="The option that gives the role a model of its own.")


class OptionEntry(BaseModel):
    description: str
    default: Any = Field(description="In a workbench, before any configuration file is read.")
    choices: list[str] | None
    minimum: float | None = Field(description="No lower value is allowed, and for some options not this one either.")
    maximum: float | None
    is_integer: bool


class Tables(BaseModel):
    roles: list[RoleEntry] = Field(description="In the order in which they work.")
    options: dict[str, OptionEntry]
    statuses: list[Status]
    active_statuses: list[Status] = Field(description="The statuses of a run that is under way.")
    tones: dict[str, Tone] = Field(description="The tone of each verdict and status.")
    verdicts: dict[Severity, Verdict] = Field(description="The verdict that a finding gives, worst first.")


def table_routes() -> APIRouter:
    router, tables = APIRouter(), build_tables()

    @router.get("")
    def get_tables(_caller: Reader) -> Tables:
        """Returns the roles, the options of a run, and the statuses and verdicts that this release has."""
        return tables

    return router


def build_tables() -> Tables:
    defaults = Options().model_dump(mode="json") | WORKBENCH_DEFAULTS
    schemas = Options.model_json_schema()["properties"]
    statuses = list(get_args(Status))
    return Tables(
        roles=[
            RoleEntry(name=role.name, takes_part=role.takes_part, model_key=role.model_key) for role in ROLES.values()
        ],
        options={key: _option_entry(schema, defaults[key]) for key, schema in schemas.items()},
        statuses=statuses,
        active_statuses=[status for status in statuses if Result(run_id=None, status=status).is_under_way],
        tones={outcome: outcome_tone(outcome) for outcome in (*get_args(Verdict), *statuses)},
        verdicts={severity: SEVERITY_VERDICTS[severity] for severity in get_args(Severity)},
    )


def _option_entry(schema: dict[str, Any], default: object) -> OptionEntry:
    """Reads an option's JSON schema. One that may be null has its own type as the first alternative."""
    value_schema = schema.get("anyOf", [schema])[0]
    return OptionEntry(
        description=schema["description"],
        default=default,
        choices=value_schema.get("enum"),
        minimum=value_schema.get("minimum", value_schema.get("exclusiveMinimum")),
        maximum=value_schema.get("maximum"),
        is_integer=value_schema.get("type") == "integer",
    )
