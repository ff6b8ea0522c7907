"""The table of options: one row for each key of the configuration files.

The flags of a run, what a resume may change, the MCP tools' arguments, what a repository may set without trust, and
the tables in `docs/reference/configuration.md` all come from it. A new option is a row here, a typed field with its default in
`Options`, and a line of `RunOptions`; a test fails if one of them is missing.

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
        "Use a planner and an evaluator beside the solver.",
        "turn_on",
        Flag("--multi-agent", "main", "on", "add a planner and an evaluator to the solver"),
        off_flag=Flag("--no-multi-agent", None, "off", "the solver alone"),
        mcp=McpArgument("Use a planner and an evaluator beside the solver."),
    ),
    Option(
        "model",
        "The [model](models.md) of every role, as `PROVIDER/NAME`.",
        "needs_trust",
        Flag("--model", "main", "text", "such as anthropic/claude-sonnet-5-5 (RESOLVE_MODEL)", "P/NAME"),
        mcp=McpArgument("PROVIDER/NAME, in place of the configured one."),
        default_text="by the key that is set",
        is_resumable=True,
    ),
    *(
        Option(
            role.model_key,
            f"The {name}'s own model.",
            "needs_trust",
            Flag(f"--{name}-model", "work", "text", f"the {name}'s own model", "P/NAME"),
            is_resumable=True,
        )
        for name, role in ROLES.items()
    ),
    Option(
        "fallback_model",
        "Takes over, for the rest of the turn, when a role's model fails for good.",
        "needs_trust",
        Flag("--fallback-model", "work", "text", "takes over when a model fails for good", "P/NAME"),
        is_resumable=True,
    ),
    Option("providers", "Tables that define [providers](models.md).", "needs_trust", is_run_option=False),
    Option("prices", "Tables that give [models](models.md) a price.", "needs_trust", is_run_option=False),
    Option("mcp_servers", "Tables that define [MCP servers](mcp.md).", "needs_trust", is_run_option=False),
    Option("tools_off", "Tools that no role is offered.", "add_items"),
    Option("fast_path", "[Answer what can be computed](fast-path.md) with no model.", "turn_off"),
    Option("detectors", "Write and use [detectors](fast-path.md#detectors).", "turn_off"),
    Option(
        "chat_edit",
        "In a [chat](chat.md), the model may propose edits.",
        "turn_off",
        Flag("--edit", None, "on_or_off", "let the model propose edits"),
    ),
)

# A repository may set `attempts`, `max_rounds` and the time limits of its commands: they spend within the budget, and
# the right value depends on the project.
_BUDGET = (
    Option(
        "attempts",
        "Independent attempts of the solver, at most 16.",
        "up_to_the_users",
        Flag("--attempts", "work", "positive", "independent attempts, side by side (1)", "N"),
    ),
    Option(
        "max_rounds",
        "Solve-and-judge rounds.",
        "up_to_the_users",
        Flag("--max-rounds", "work", "positive", "solve-and-judge rounds (3)", "N"),
    ),
    Option(
        "max_steps",
        "Model calls, over all roles.",
        "lower",
        Flag("--max-steps", "work", "positive", "model calls, over all roles (200)", "N"),
        mcp=McpArgument("Model calls."),
        is_resumable=True,
    ),
    Option(
        "max_tokens",
        "Input and output tokens, over all roles.",
        "lower",
        Flag("--max-tokens", "work", "positive", "tokens, over all roles", "N"),
        is_resumable=True,
    ),
    Option(
        "max_cost",
        "US dollars, over all roles.",
        "lower",
        Flag("--max-cost", "work", "dollars", "dollars, over all roles", "USD"),
        mcp=McpArgument("US dollars."),
        is_resumable=True,
    ),
    Option(
        "timeout",
        "Seconds, from the start or from a resume.",
        "lower",
        Flag("--timeout", "work", "duration", "seconds, or such as 30m", "TIME"),
        mcp=McpArgument("Seconds that the whole run may take.", in_verify=True),
        is_resumable=True,
    ),
)

_GATE = (
    Option(
        "checks",
        "Commands that must pass.",
        "add_items",
        Flag("--check", "checks", "list", "a command that must pass", "CMD"),
        mcp=McpArgument("Shell commands that must pass, such as `pytest -q`.", in_verify=True),
    ),
    Option(
        "guards",
        "Commands that must get no worse.",
        "add_items",
        Flag("--guard", "gate", "list", "must get no worse (the detected test suite)", "CMD"),
        mcp=McpArgument("Shell commands that must get no worse.", in_verify=True),
    ),
    Option(
        "detect_guard",
        "With no `guards`, guard the detected test suite.",
        "turn_on",
        off_flag=Flag("--no-guard", "gate", "off", "do not run the detected suite"),
        mcp=McpArgument("With no `guards`, guard the repository's own suite (true).", in_verify=True),
    ),
    Option(
        "holdout",
        "A folder of tests that no model sees.",
        "needs_trust",  # It reads a folder of the host.
        Flag("--holdout", "gate", "text", "tests to lay over the tree, unseen by any model", "DIR"),
        mcp=McpArgument("A folder of tests that no model sees, under the roots.", in_verify=True),
    ),
    Option(
        "kind",
        "The kind of task, which sets [what proof is enough](verdicts.md).",
        "strict_kind",
        Flag("--kind", "gate", "text", ", ".join(get_args(Kind)), "KIND", get_args(Kind)),
        mcp=McpArgument("Sets what proof is enough (fix).", in_verify=True),
    ),
    Option(
        "require_proof",
        "[Pass](verdicts.md) only what a test shows red, then green.",
        "turn_on",
        Flag("--require-proof", "gate", "on", "pass only what a test shows red, then green"),
        mcp=McpArgument("Pass only what a test shows red, then green.", in_verify=True),
    ),
    Option(
        "fail_on",
        "With `fail`, the [verdicts](verdicts.md) `unverified` and `partial` exit 0, unless `require_proof` is on.",
        "fail_on_any",
        Flag("--fail-on", "gate", "text", "with fail, unverified and partial exit 0 (any)", choices=get_args(FailOn)),
    ),
    Option(
        "accept",
        "The ids of the [sign-offs](verdicts.md) to accept. A repository cannot set it, even with trust.",
        "needs_trust",
        Flag("--accept", "gate", "list", "accept this sign-off; may be repeated", "ID"),
    ),
    Option(
        "allow_test_changes",
        "Accept every [sign-off](verdicts.md) on tests and their settings.",
        "turn_off",
        Flag("--allow-test-changes", "gate", "on", "accept every sign-off on tests and their settings"),
    ),
    Option(
        "check_timeout",
        "Seconds that one check may take.",
        "up_to_the_users",
        Flag("--check-timeout", "gate", "positive", "seconds for one check (900)", "S"),
    ),
    Option("suite_timeout", "Seconds that a detected suite may take.", "up_to_the_users"),
)

_SUPERVISION = (
    Option(
        "ask",
        "The lowest risk that [waits for a person](supervision.md).",
        "stricter_ask",
        Flag("--ask", "supervision", "text", "the lowest risk that waits for you (never)", choices=get_args(AskLevel)),
        default_text="`never`; in the workbenches, `medium`",
        is_resumable=True,
    ),
    Option(
        "review_plan",
        "Each plan waits for a person.",
        "turn_on",
        Flag("--review-plan", "supervision", "on", "approve, edit or refuse the plan first"),
    ),
    Option(
        "rules",
        "[Rules](supervision.md#rules) for the paths and commands that are allowed, wait, or stop the run.",
        "add_strict_rules",
        adds_up=True,
    ),
    Option("core", "Patterns of files whose every change is a medium risk.", "add_patterns", adds_up=True),
)

_UNATTENDED_WORK = (
    Option(
        "auto_continue",
        "How many times a run that has no pass may [continue](unattended.md#continuing-by-itself).",
        "lower",
        Flag(
            "--auto-continue", "supervision", "count", "grant the rounds again up to N times, while it gains (0)", "N"
        ),
    ),
    Option("continue_if_passes", "Continue only while this check or guard passes.", "unless_the_user_chose"),
    Option("continue_if_fails", "Continue only while this check or guard fails.", "unless_the_user_chose"),
    Option(
        "judge",
        "A model decides whether to continue, pause or stop.",
        "turn_on",
        Flag("--judge", "supervision", "on", "let a model decide that"),
    ),
    Option(
        "auto_retries",
        "Retries after a provider's or a sandbox's error.",
        "fewer_retries",
        default_text="2 with `auto_continue`, else 0",
    ),
    Option(
        "retry_wait", "Seconds before the first retry. Each later one waits twice as long.", "unless_the_user_chose"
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
        "The command that [installs dependencies](environments.md); or `auto`, or `none`.",
        "setup",
        Flag("--setup", "sandbox", "text", "installs dependencies, once and online; or auto, or none (auto)", "CMD"),
        default_text="`auto`; with `image` or `dockerfile`, `none`",
    ),
    Option("setup_timeout", "Seconds that the set-up may take.", "up_to_the_users"),
    Option(
        "image",
        "The image that tools and checks run in.",
        "any_value",
        Flag("--image", "sandbox", "text", "the image that tools and checks run in (by language)", "NAME"),
        default_text="by language",
    ),
    Option(
        "dockerfile",
        "A file of the repository that builds that image.",
        "unless_setup_is_off",
        Flag("--dockerfile", "sandbox", "text", "build that image from a file of the repository", "FILE"),
    ),
    Option(
        "install_changes",
        "Set up again, with the network, from manifests that a patch changes.",
        "turn_off",
        Flag("--install-changes", "sandbox", "on", "install from manifests that the patch changes, online"),
    ),
    Option(
        "pull",
        "`never` turns [image pulls](images.md#pulls) off. A repository cannot turn them back on, even with trust.",
        "stop_pulls",
        is_run_option=False,
    ),
    Option(
        "sandbox",
        "What confines tools and checks.",
        "needs_trust",
        Flag("--sandbox", "sandbox", "text", "bwrap needs no engine (docker)", choices=get_args(SandboxKind)),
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
        Flag("--exclude", "sandbox", "list", "files that never enter the sandbox", "GLOB"),
        adds_up=True,
    ),
    Option(
        "include",
        "Patterns of [ignored files](files.md#ignored-files) that enter each sandbox, and no patch.",
        "needs_trust",
        Flag("--include", "sandbox", "list", "ignored files that the tests need", "GLOB"),
        adds_up=True,
    ),
    Option("limits", "A table that [sizes each sandbox](#limits).", "lower_limits", is_run_option=False),
)

_SERVER = (
    Option(
        "server",
        "A table of settings for [a shared server](teams.md). A repository cannot set it, even with trust.",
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
