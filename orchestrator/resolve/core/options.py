"""What a user asks of a run. Stored with the run, so it never holds a key."""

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

from resolve.core.enums import Kind
from resolve.core.globs import whole
from resolve.core.record import Record

ADDING_UP = ("exclude", "rules", "core")  # no layer can let a file back in, or drop a safeguard
ROLE_MODELS = ("planner_model", "solver_model", "evaluator_model", "judge_model")
SETUP_KEYS = frozenset({"setup", "image", "dockerfile"})
# Setting one of these keys also overrides the listed keys of every source with lower precedence.
_OVERRIDES = {"model": ROLE_MODELS, "image": ("dockerfile",), "dockerfile": ("image",)}
NEVER_TRUSTED = ("pull",)  # not even a trusted repository may loosen these
_IGNORED = "Ignoring {} in resolve.toml: these values are not trusted. `resolve trust` allows them."
_ADDED = "Adding {} in resolve.toml to your own. `resolve trust` lets them replace yours."
_FORBIDDEN = "Ignoring {} in resolve.toml: only your own configuration can loosen that."
_WARNINGS = dict.fromkeys(("checks", "guards", "tools_off"), _ADDED) | dict.fromkeys(NEVER_TRUSTED, _FORBIDDEN)
Command = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1)]
Pattern = Annotated[Command, AfterValidator(whole)]
_CONTINUE = "The task is not done yet. Go on with what remains, and keep what already works."
_RECOVER = "An outage interrupted you. Your files are as you left them, but /tmp is empty. Go on."


def overlaid(lower: Mapping[str, Any], upper: Mapping[str, Any]) -> dict[str, Any]:
    """Lay settings over those of lower precedence, so that `--model` also beats a file's `solver_model`."""
    overridden = {key for name, keys in _OVERRIDES.items() if upper.get(name) for key in keys}
    return {key: value for key, value in lower.items() if key not in overridden} | dict(upper)


Action = Literal["allow", "ask", "stop"]


class ApprovalRule(Record):
    """For changes to the files that `path` matches, or for the commands that `command` does."""

    model_config = ConfigDict(extra="forbid")

    path: Annotated[str, AfterValidator(whole)] | None = Field(None, min_length=1)
    command: str | None = Field(None, min_length=1)
    action: Action

    @model_validator(mode="after")
    def _has_one_subject(self) -> Self:
        if (self.path is None) == (self.command is None):
            raise ValueError("a rule has either `path` or `command`")
        return self


class Provenance(Record):
    """What a repository's `resolve.toml` had to do with a run's options.

    The `ignored` keys needed trust, and were dropped in whole or in part. The `untrusted` keys have a value from that
    file which the user has not allowed. If the repository `is_trusted`, its set-up may read the user's logins.
    """

    ignored: tuple[str, ...] = ()
    untrusted: tuple[str, ...] = ()
    is_trusted: bool = False

    @property
    def warning(self) -> str | None:
        keys_by_sentence: dict[str, list[str]] = {}
        for key in self.ignored:
            keys_by_sentence.setdefault(_WARNINGS.get(key, _IGNORED), []).append(f"`{key}`")
        return " ".join(sentence.format(", ".join(keys)) for sentence, keys in keys_by_sentence.items()) or None


class Options(Record):
    """Each field is also a key of the configuration files."""

    model_config = ConfigDict(extra="forbid")

    multi_agent: bool = Field(False, description="Use a planner, a solver and an evaluator.")
    model: str | None = Field(None, description="The model of every role, as PROVIDER/NAME.")
    planner_model: str | None = Field(None, description="The planner's own model.")
    solver_model: str | None = Field(None, description="The solver's own model.")
    evaluator_model: str | None = Field(None, description="The evaluator's own model.")
    fallback_model: str | None = Field(None, description="Takes over when a role's model fails for good.")
    checks: tuple[Command, ...] = Field((), description="Commands that must pass.")
    check_timeout: PositiveInt = Field(900, description="Seconds that one check may take.")
    guards: tuple[Command, ...] = Field((), description="Commands that must get no worse.")
    detect_guard: bool = Field(True, description="With no `guards`, guard the repository's own suite.")
    suite_timeout: PositiveInt = Field(300, description="Seconds that a detected suite may take.")
    holdout: str | None = Field(None, description="A folder of tests that no model sees.")
    allow_test_changes: bool = Field(False, description="The task is meant to change existing tests.")
    require_proof: bool = Field(False, description="Pass only what a test shows red, then green.")
    attempts: int = Field(1, ge=1, le=16, description="Independent solver attempts.")
    kind: Kind | None = Field(None, description="The kind of task, which sets what proof is enough.")
    ask: Literal["never", "high", "medium"] = Field("never", description="The lowest risk that waits for a person.")
    review_plan: bool = Field(False, description="Each plan waits for a person.")
    rules: tuple[ApprovalRule, ...] = Field(
        (), description="Paths and commands that are allowed, wait, or stop the run."
    )
    core: tuple[Pattern, ...] = Field((), description="Patterns of files whose every change is a medium risk.")
    tools_off: tuple[Command, ...] = Field((), description="Tools that no role is offered.")
    chat_edit: bool = Field(False, description="In a chat, the model may propose edits.")
    fast_path: bool = Field(True, description="Answer what can be computed with no model.")
    detectors: bool = Field(True, description="Let a model add to that, with programs that run in the sandbox.")
    max_rounds: PositiveInt = Field(3, description="Solve-and-judge rounds.")
    auto_continue: int = Field(0, ge=0, le=1000, description="Times that a run with no pass may get `max_rounds` anew.")
    continue_prompt: Command = Field(_CONTINUE, description="What the solver is told then.")
    continue_if_passes: Command | None = Field(None, description="Continue only while this check or guard passes.")
    continue_if_fails: Command | None = Field(None, description="Continue only while this check or guard fails.")
    judge: bool = Field(False, description="A model decides whether to continue, pause or stop.")
    judge_model: str | None = Field(None, description="The judge's own model.")
    auto_retries: int | None = Field(None, ge=0, le=1000, description="Retries after a provider's or sandbox's error.")
    retry_wait: float = Field(
        30, ge=0, le=86400, description="Seconds before the first retry; each next waits twice as long."
    )
    recover_prompt: Command = Field(_RECOVER, description="What the solver is told after a retry.")
    max_steps: PositiveInt = Field(200, description="Model calls, over all roles.")
    max_tokens: PositiveInt | None = Field(None, description="Input and output tokens, over all roles.")
    max_cost: float | None = Field(None, gt=0, allow_inf_nan=False, description="US dollars, over all roles.")
    timeout: PositiveFloat | None = Field(None, description="Seconds, from the start or from a resume.")
    exclude: tuple[Pattern, ...] = Field((), description="Patterns of files that never enter a sandbox.")
    sandbox: Literal["docker", "bwrap"] = Field("docker", description="What confines tools and checks.")
    image: str | None = Field(None, description="The image that tools and checks run in.")
    dockerfile: str | None = Field(None, description="A file of the repository that builds that image.")
    setup: Command | None = Field(None, description="The command that installs dependencies; or `auto`, or `none`.")
    setup_timeout: PositiveInt = Field(1800, description="Seconds that the set-up may take.")
    install_changes: bool = Field(False, description="Set up again, with the network, from a patch's manifests.")

    _provenance: Provenance | None = PrivateAttr(None)

    @property
    def provenance(self) -> Provenance | None:
        """Where freshly settled options came from. It is no setting: a run stores it beside its options."""
        return self._provenance

    def with_provenance(self, provenance: Provenance) -> Self:
        options = self.model_copy()
        options._provenance = provenance
        return options

    def model_of(self, role: str) -> str | None:
        own = {"planner": self.planner_model, "solver": self.solver_model, "evaluator": self.evaluator_model}
        return (own | {"judge": self.judge_model}).get(role) or self.model

    @property
    def roles(self) -> tuple[str, ...]:
        team = ("planner", "solver", "evaluator") if self.multi_agent else ("solver",)
        return (*team, "judge") if self.judge and self.auto_continue else team
