"""The typed options of a run. They are stored with the run, so they never hold an API key."""

import re
from collections.abc import Mapping
from typing import Annotated, Any, Literal, Self

from pydantic import (
    AfterValidator,
    ConfigDict,
    Field,
    PositiveFloat,
    PositiveInt,
    PrivateAttr,
    StringConstraints,
    model_validator,
)

from resolve.core.enums import AskLevel, FailOn, Kind, SandboxKind
from resolve.core.globs import validate_pattern
from resolve.core.option_table import OPTIONS, RUN_OPTIONS
from resolve.core.record import Record
from resolve.core.role_table import ROLES, active_roles

ADDITIVE_KEYS = tuple(key for key, option in RUN_OPTIONS.items() if option.adds_up)
ROLE_MODELS = tuple(role.model_key for role in ROLES.values())
SETUP_KEYS = frozenset({"setup", "image", "dockerfile"})
NEVER_TRUSTED = ("pull", "accept", "server")  # Not even a trusted repository may loosen these.
MCP_JSON = ".mcp.json"  # Among the ignored keys of a `Provenance`, this stands for the whole file.
# Setting one of these keys also overrides the listed keys of every source with lower precedence.
_OVERRIDES = {"model": ROLE_MODELS, "image": ("dockerfile",), "dockerfile": ("image",)}
_MARKDOWN_LINK = re.compile(r"\[([^]]*)\]\([^)]*\)")

Command = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1)]
Pattern = Annotated[Command, AfterValidator(validate_pattern)]
Action = Literal["allow", "ask", "stop"]

_CONTINUE_PROMPT = "The task is not done yet. Go on with what remains, and keep what already works."
_RECOVER_PROMPT = "An outage interrupted you. Your files are as you left them, but /tmp is empty. Go on."


def overlay(lower: Mapping[str, Any], upper: Mapping[str, Any]) -> dict[str, Any]:
    """Returns `lower` with the settings of `upper` laid over it. `--model` also overrides a file's `solver_model`."""
    overridden = {key for name, keys in _OVERRIDES.items() if upper.get(name) for key in keys}
    return {key: value for key, value in lower.items() if key not in overridden} | dict(upper)


class ApprovalRule(Record):
    """Says what happens to a change of the files that `path` matches, or to the commands that `command` matches."""

    model_config = ConfigDict(extra="forbid")

    path: Annotated[str, AfterValidator(validate_pattern)] | None = Field(None, min_length=1)
    command: str | None = Field(None, min_length=1)
    action: Action

    @model_validator(mode="after")
    def _has_one_subject(self) -> Self:
        if (self.path is None) == (self.command is None):
            raise ValueError("a rule has either `path` or `command`")
        return self


class Provenance(Record):
    """Records how a repository's `resolve.toml` affected a run's options.

    The `ignored` keys needed trust, and were dropped in whole or in part. The `untrusted` keys have a value from that
    file which the user has not allowed. If the repository `is_trusted`, its set-up may read the user's logins.
    """

    ignored: tuple[str, ...] = ()
    untrusted: tuple[str, ...] = ()
    is_trusted: bool = False

    @property
    def warning(self) -> str | None:
        """A message that names the ignored keys, if there are any."""
        keys_by_sentence: dict[str, list[str]] = {}
        for key in self.ignored:
            keys_by_sentence.setdefault(_warning_template(key), []).append(f"`{key}`")
        return " ".join(sentence.format(", ".join(keys)) for sentence, keys in keys_by_sentence.items()) or None


def _warning_template(key: str) -> str:
    if key == MCP_JSON:
        return "Ignoring the MCP servers in {}: they are not trusted, or have changed. `resolve trust` allows them."
    if key in NEVER_TRUSTED:
        return "Ignoring {} in resolve.toml: only your own configuration can loosen that."
    if key in OPTIONS and OPTIONS[key].trust == "add_items":
        return "Adding {} in resolve.toml to your own. `resolve trust` lets them replace yours."
    return "Ignoring {} in resolve.toml: these values are not trusted. `resolve trust` allows them."


def _add_descriptions(schema: dict[str, Any]) -> None:
    """Gives each option in a JSON schema its description from the option table."""
    for key, field in schema["properties"].items():
        if key in OPTIONS:
            field["description"] = _MARKDOWN_LINK.sub(r"\1", OPTIONS[key].description)


class Options(Record):
    """What a user asks of a run. Each field is also a key of the configuration files."""

    # Each field has a row in `core.option_table`, which describes it.
    model_config = ConfigDict(extra="forbid", json_schema_extra=_add_descriptions)

    multi_agent: bool = False
    model: str | None = None
    planner_model: str | None = None
    solver_model: str | None = None
    evaluator_model: str | None = None
    fallback_model: str | None = None
    checks: tuple[Command, ...] = ()
    check_timeout: PositiveInt = 900
    guards: tuple[Command, ...] = ()
    detect_guard: bool = True
    suite_timeout: PositiveInt = 300
    holdout: str | None = None
    accept: tuple[Command, ...] = ()
    allow_test_changes: bool = False
    require_proof: bool = False
    fail_on: FailOn = "any"
    attempts: int = Field(1, ge=1, le=16)
    kind: Kind | None = None
    ask: AskLevel = "never"
    review_plan: bool = False
    rules: tuple[ApprovalRule, ...] = ()
    core: tuple[Pattern, ...] = ()
    tools_off: tuple[Command, ...] = ()
    chat_edit: bool = False
    fast_path: bool = True
    detectors: bool = True
    max_rounds: PositiveInt = 3
    auto_continue: int = Field(0, ge=0, le=1000)
    continue_prompt: Command = _CONTINUE_PROMPT
    continue_if_passes: Command | None = None
    continue_if_fails: Command | None = None
    judge: bool = False
    judge_model: str | None = None
    auto_retries: int | None = Field(None, ge=0, le=1000)
    retry_wait: float = Field(30, ge=0, le=86400)
    recover_prompt: Command = _RECOVER_PROMPT
    max_steps: PositiveInt = 200
    max_tokens: PositiveInt | None = None
    max_cost: float | None = Field(None, gt=0, allow_inf_nan=False)
    timeout: PositiveFloat | None = None
    exclude: tuple[Pattern, ...] = ()
    include: tuple[Pattern, ...] = ()
    sandbox: SandboxKind = "docker"
    image: str | None = None
    dockerfile: str | None = None
    setup: Command | None = None
    setup_timeout: PositiveInt = 1800
    install_changes: bool = False

    _provenance: Provenance | None = PrivateAttr(None)

    @property
    def provenance(self) -> Provenance | None:
        """Where newly resolved options came from. It is not a setting: a run stores it beside its options."""
        return self._provenance

    def with_provenance(self, provenance: Provenance) -> Self:
        options = self.model_copy()
        options._provenance = provenance
        return options

    def model_of(self, role: str) -> str | None:
        """Returns the role's own model, or else the model of every role."""
        own_model: str | None = getattr(self, ROLES[role].model_key) if role in ROLES else None
        return own_model or self.model

    @property
    def roles(self) -> tuple[str, ...]:
        """The names of the roles that take part in the run."""
        return active_roles(multi_agent=self.multi_agent, judged=self.judge and self.auto_continue > 0)
