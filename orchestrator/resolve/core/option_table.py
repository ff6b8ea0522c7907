"""The table of options: one row for each key of the configuration files.

The flags of a run, what a resume may change, the MCP tools' arguments, what a repository may set without trust, and
the tables in `docs/reference/configuration.md` all come from it. A new option is a row here, a typed field with its
default in `Options`, and a line of `RunOptions`; a test fails if one of them is missing.

It is plain data, so that `resolve --help` can read it without pydantic.
"""

from typing import Literal, NamedTuple, get_args

from resolve.core.enums import AskLevel, FailOn, Kind, SandboxKind
from resolve.core.role_table import ROLES

FlagValue = Literal["on", "off", "on_or_off", "text", "list", "positive", "count", "dollars", "duration"]
"""What a flag takes. The first three are switches, and a `list` flag may be repeated."""

FlagSet = Literal["checks", "main", "gate", "sandbox", "supervision", "work"]
"""Flags that a command takes together, and that its help shows together."""

TrustRule = Literal[
    "needs_trust",
    "lower",
    "lower_limits",
    "fewer_retries",
    "up_to_the_users",
    "unless_the_user_chose",
    "stricter_ask",
    "turn_on",
    "turn_off",
    "stop_pulls",
    "add_items",
    "add_patterns",
    "add_strict_rules",
    "strict_kind",
    "fail_on_any",
    "setup",
    "unless_setup_is_off",
    "any_value",
]
"""What a repository's `resolve.toml` may do with a key without the user's trust. `config.trust_rules` has each rule.

Two questions decide it. Can a value widen the sandbox, spend more, send data elsewhere or lower the bar for a pass?
Then that value needs trust. Can a value ask for more care than the user did? Then that value needs none.
"""


class Flag(NamedTuple):
    """A flag that sets an option. One that is in no set is added by name, by the commands that take it."""

    name: str
    flag_set: FlagSet | None
    value: FlagValue
    help: str
    metavar: str | None = None
    choices: tuple[str, ...] | None = None


class McpArgument(NamedTuple):
    """Offers an option as an argument of the MCP tool `run_start`, and perhaps of `verify`.

    The client is a model, so no option is offered that chooses a sandbox or a set-up, decides what waits, or accepts
    a sign-off.
    """

    description: str
    in_verify: bool = False


class Option(NamedTuple):
    """A key of the configuration files. `description` is Markdown, with links to pages of the manual."""

    key: str
    description: str
    trust: TrustRule
    flag: Flag | None = None
    off_flag: Flag | None = None
    mcp: McpArgument | None = None
    default_text: str | None = None  # What the manual gives as the default, where the field's own would mislead.
    is_resumable: bool = False  # It can be changed when a run is resumed.
    adds_up: bool = False  # The lists of all sources are joined, so that none can drop another's safeguard.
    is_run_option: bool = True  # Otherwise only a file can set it, and a run does not store it.

    @property
    def flags(self) -> list[Flag]:
        return [flag for flag in (self.flag, self.off_flag) if flag]


# A model's name or a provider sends the source and a key somewhere, and a price can misstate a cost.
_MODELS = (
    Option(
        "multi_agent",
        "Use a planner and an evaluator in addition to the solver.",
        "turn_on",
        Flag("--multi-agent", "main", "on", "add a planner before the solver, and an evaluator that reviews its work"),
        off_flag=Flag(
            "--no-multi-agent", None, "off", "use only the solver, even if the configuration sets multi_agent"
        ),
        mcp=McpArgument("Use a planner and an evaluator in addition to the solver."),
    ),
    Option(
        "model",
        "The [model](models.md) that every role uses, as `PROVIDER/NAME`.",
        "needs_trust",
        Flag(
            "--model",
            "main",
            "text",
            "the model to use, such as anthropic/claude-sonnet-5-5 "
            "(default: $RESOLVE_MODEL, or else chosen by the API key that is set)",
            "MODEL",
        ),
        mcp=McpArgument("The model to use instead of the configured one, as PROVIDER/NAME."),
        default_text="chosen by the API key that is set",
        is_resumable=True,
    ),
    *(
        Option(
            role.model_key,
            f"A separate model for the {name}.",
            "needs_trust",
            Flag(f"--{name}-model", "work", "text", f"use a separate model for the {name}", "MODEL"),
            is_resumable=True,
        )
        for name, role in ROLES.items()
    ),
    Option(
        "fallback_model",
        "The model that finishes a role's turn if that role's model still fails after its retries.",
        "needs_trust",
        Flag("--fallback-model", "work", "text", "switch to this model if another keeps failing", "MODEL"),
        is_resumable=True,
    ),
    Option("providers", "Tables that define [providers](models.md).", "needs_trust", is_run_option=False),
    Option("prices", "Tables that set the prices of [models](models.md).", "needs_trust", is_run_option=False),
    Option("mcp_servers", "Tables that define [MCP servers](mcp.md).", "needs_trust", is_run_option=False),
    Option("tools_off", "Tools that no role is offered.", "add_items"),
    Option("fast_path", "[Answer what can be computed](fast-path.md) with no model.", "turn_off"),
    Option(
        "detectors",
        "Write and use [detectors](fast-path.md#detectors), which are saved programs that answer repeated questions.",
        "turn_off",
    ),
    Option(
        "chat_edit",
        "Let the model propose edits in a [chat](chat.md).",
        "turn_off",
        Flag("--edit", None, "on_or_off", "let the model propose edits"),
    ),
)

# A repository may set `attempts`, `max_rounds` and the time limits of its commands: they spend within the budget, and
# the right value depends on the project.
_BUDGET = (
    Option(
        "attempts",
        "The number of independent attempts that the solver makes in parallel, at most 16.",
        "up_to_the_users",
        Flag("--attempts", "work", "positive", "make N independent attempts in parallel (default: 1)", "N"),
    ),
    Option(
        "max_rounds",
        "The maximum number of rounds. In each round, the solver works and its patch is checked.",
        "up_to_the_users",
        Flag("--max-rounds", "work", "positive", "stop after N rounds of solving and checking (default: 3)", "N"),
    ),
    Option(
        "max_steps",
        "The maximum number of model calls, for all roles together.",
        "lower",
        Flag("--max-steps", "work", "positive", "stop after N model calls in total (default: 200)", "N"),
        mcp=McpArgument("The maximum number of model calls."),
        is_resumable=True,
    ),
    Option(
        "max_tokens",
        "The maximum number of input and output tokens, for all roles together.",
        "lower",
        Flag("--max-tokens", "work", "positive", "stop after N tokens in total", "N"),
        is_resumable=True,
    ),
    Option(
        "max_cost",
        "The maximum cost in US dollars, for all roles together.",
        "lower",
        Flag("--max-cost", "work", "dollars", "stop after spending this many US dollars", "USD"),
        mcp=McpArgument("The maximum cost in US dollars."),
        is_resumable=True,
    ),
    Option(
        "timeout",
        "The time limit of a run, in seconds. It starts again when the run is resumed.",
        "lower",
        Flag("--timeout", "work", "duration", "stop after this long, such as 90s, 30m or 2h", "TIME"),
        mcp=McpArgument("The time limit of the whole run, in seconds.", in_verify=True),
        is_resumable=True,
    ),
)

_GATE = (
    Option(
        "checks",
        "Commands that must pass.",
        "add_items",
        Flag("--check", "checks", "list", "require this command to pass (can be repeated)", "CMD"),
        mcp=McpArgument("Shell commands that must pass, such as `pytest -q`.", in_verify=True),
    ),
    Option(
        "guards",
        "Commands whose results must not get worse. Tests that already failed may still fail.",
        "add_items",
        Flag(
            "--guard",
            "gate",
            "list",
            "require that this command has no new failures (can be repeated; default: the detected test suite)",
            "CMD",
        ),
        mcp=McpArgument("Shell commands that must have no new failures.", in_verify=True),
    ),
    Option(
        "detect_guard",
        "If there are no `guards`, use the detected test suite as the guard.",
        "turn_on",
        off_flag=Flag("--no-guard", "gate", "off", "do not run the detected test suite"),
        mcp=McpArgument(
            "If there are no `guards`, use the repository's test suite as one (default: true).", in_verify=True
        ),
    ),
    Option(
        "holdout",
        "A folder of tests that no model sees.",
        "needs_trust",  # It reads a folder of the host.
        Flag(
            "--holdout",
            "gate",
            "text",
            "add the tests in this folder when the checks run, and hide them from every model",
            "DIR",
        ),
        mcp=McpArgument("A folder of tests that no model sees. It must be inside one of the roots.", in_verify=True),
    ),
    Option(
        "kind",
        "The kind of task, which sets [what proof is enough](verdicts.md).",
        "strict_kind",
        Flag(
            "--kind",
            "gate",
            "text",
            f"the kind of task, which decides what proof is needed: {', '.join(get_args(Kind))} "
            "(default: inferred from the task)",
            "KIND",
            get_args(Kind),
        ),
        mcp=McpArgument("The kind of task, which decides what proof is needed (default: inferred).", in_verify=True),
    ),
    Option(
        "require_proof",
        "[Pass](verdicts.md) a patch only if a test fails without it and passes with it.",
        "turn_on",
        Flag("--require-proof", "gate", "on", "pass only if a test fails without the patch and passes with it"),
        mcp=McpArgument("Pass a patch only if a test fails without it and passes with it.", in_verify=True),
    ),
    Option(
        "fail_on",
        "With `fail`, the [verdicts](verdicts.md) `unverified` and `partial` exit 0, unless `require_proof` is on.",
        "fail_on_any",
        Flag(
            "--fail-on",
            "gate",
            "text",
            "with `fail`, exit with 0 for the verdicts unverified and partial (default: any)",
            choices=get_args(FailOn),
        ),
    ),
    Option(
        "accept",
        "The ids of the [sign-offs](verdicts.md) to accept. A repository cannot set it, even with trust.",
        "needs_trust",
        Flag(
            "--accept",
            "gate",
            "list",
            "accept the sign-off with this id, such as a changed test (can be repeated)",
            "ID",
        ),
    ),
    Option(
        "allow_test_changes",
        "Accept every [sign-off](verdicts.md) for changes to tests and their settings.",
        "turn_off",
        Flag("--allow-test-changes", "gate", "on", "accept every sign-off for changes to tests and their settings"),
    ),
    Option(
        "check_timeout",
        "The time limit of each check, in seconds.",
        "up_to_the_users",
        Flag("--check-timeout", "gate", "positive", "the time limit of each check (default: 900)", "SECONDS"),
    ),
    Option("suite_timeout", "The time limit of a detected test suite, in seconds.", "up_to_the_users"),
)

_SUPERVISION = (
    Option(
        "ask",
        "Changes of this risk or higher [wait for your approval](supervision.md).",
        "stricter_ask",
        Flag(
            "--ask",
            "supervision",
            "text",
            "wait for your approval of changes of this risk or higher (default: never; medium in the workbench)",
            choices=get_args(AskLevel),
        ),
        default_text="`never`; in the workbenches, `medium`",
        is_resumable=True,
    ),
    Option(
        "review_plan",
        "Each plan waits for your approval.",
        "turn_on",
        Flag("--review-plan", "supervision", "on", "wait for you to approve, edit or reject the plan"),
    ),
    Option(
        "rules",
        "[Rules](supervision.md#rules) that say which paths and commands are allowed, need approval, or stop the run.",
        "add_strict_rules",
        adds_up=True,
    ),
    Option(
        "core", "Patterns of important files. Any change to one counts as a medium risk.", "add_patterns", adds_up=True
    ),
)

_UNATTENDED_WORK = (
    Option(
        "auto_continue",
        "How many times a run that has not passed may [continue by itself](unattended.md#continuing-by-itself).",
        "lower",
        Flag(
            "--auto-continue",
            "supervision",
            "count",
            "when the rounds run out, continue up to N times while the run makes progress (default: 0)",
            "N",
        ),
    ),
    Option("continue_if_passes", "Continue only while this check or guard passes.", "unless_the_user_chose"),
    Option("continue_if_fails", "Continue only while this check or guard fails.", "unless_the_user_chose"),
    Option(
        "judge",
        "Let a model decide whether to continue, pause or stop.",
        "turn_on",
        Flag("--judge", "supervision", "on", "let a model decide whether to continue, pause or stop"),
    ),
    Option(
        "auto_retries",
        "How many times a run is retried after an error of the provider or the sandbox.",
        "fewer_retries",
        default_text="2 with `auto_continue`, else 0",
    ),
    Option(
        "retry_wait",
        "The wait before the first retry, in seconds. It doubles with each further retry.",
        "unless_the_user_chose",
    ),
    # A repository may set the prompts, because they are only text for the solver, as its AGENTS.md is.
    Option(
        "continue_prompt", "What the solver is told after a continuation.", "unless_the_user_chose", default_text=""
    ),
    Option("recover_prompt", "What the solver is told after a retry.", "unless_the_user_chose", default_text=""),
    Option(
        "hooks",
        "[Commands and webhooks](integrations.md#hooks) to notify when a run ends or waits.",
        "needs_trust",
        adds_up=True,
        is_run_option=False,
    ),
)

# A repository may choose its own set-up, which then gets none of the user's logins.
_SANDBOX = (
    Option(
        "setup",
        "The command that [installs dependencies](environments.md). `auto` detects it, and `none` installs nothing.",
        "setup",
        Flag(
            "--setup",
            "sandbox",
            "text",
            "install dependencies with this command, which has network access; `auto` detects it and `none` skips it "
            "(default: auto)",
            "CMD",
        ),
        default_text="`auto`; with `image` or `dockerfile`, `none`",
    ),
    Option("setup_timeout", "The time limit of the set-up, in seconds.", "up_to_the_users"),
    Option(
        "image",
        "The image that tools and checks run in.",
        "any_value",
        Flag(
            "--image", "sandbox", "text", "the image that tools and checks run in (default: chosen by language)", "NAME"
        ),
        default_text="chosen by language",
    ),
    Option(
        "dockerfile",
        "A Dockerfile in the repository from which the image is built.",
        "unless_setup_is_off",
        Flag("--dockerfile", "sandbox", "text", "build the image from this Dockerfile in the repository", "FILE"),
    ),
    Option(
        "install_changes",
        "If a patch changes a dependency manifest, run the set-up again on it, with network access.",
        "turn_off",
        Flag(
            "--install-changes",
            "sandbox",
            "on",
            "if the patch changes dependencies, run the set-up again with network access",
        ),
    ),
    Option(
        "pull",
        "`never` turns [image pulls](images.md#pulls) off. A repository cannot turn them back on, even with trust.",
        "stop_pulls",
        is_run_option=False,
    ),
    Option(
        "sandbox",
        "The kind of sandbox that tools and checks run in.",
        "needs_trust",
        Flag(
            "--sandbox",
            "sandbox",
            "text",
            "the kind of sandbox; bwrap works on Linux without Docker (default: docker)",
            choices=get_args(SandboxKind),
        ),
    ),
    Option(
        "toolchains",
        "Folders that a [bwrap sandbox](engines.md#bubblewrap) may read, with their `bin` on `PATH`.",
        "needs_trust",
        is_run_option=False,
    ),
    Option(
        "exclude",
        "Patterns of files that never enter a sandbox.",
        "add_patterns",
        Flag("--exclude", "sandbox", "list", "keep matching files out of the sandbox (can be repeated)", "GLOB"),
        adds_up=True,
    ),
    Option(
        "include",
        "Patterns of [ignored files](files.md#ignored-files) that are copied into each sandbox, "
        "but never into a patch.",
        "needs_trust",
        Flag(
            "--include",
            "sandbox",
            "list",
            "copy matching files into the sandbox even though git ignores them (can be repeated)",
            "GLOB",
        ),
        adds_up=True,
    ),
    Option(
        "limits", "A table that [limits the resources of each sandbox](#limits).", "lower_limits", is_run_option=False
    ),
)

_SERVER = (
    Option(
        "server",
        "A table of settings for [a shared server](#server-settings). A repository cannot set it, even with trust.",
        "needs_trust",
        is_run_option=False,
    ),
)

SECTIONS: dict[str, tuple[Option, ...]] = {
    "Models and tools": _MODELS,
    "Budget": _BUDGET,
    "The gate": _GATE,
    "Supervision": _SUPERVISION,
    "Unattended work": _UNATTENDED_WORK,
    "The sandbox": _SANDBOX,
    "The server": _SERVER,
}
OPTIONS = {option.key: option for section in SECTIONS.values() for option in section}
RUN_OPTIONS = {key: option for key, option in OPTIONS.items() if option.is_run_option}
