"""The table of the roles that take part in a run. Every list of roles comes from it.

It is plain data, so that the command line can read it without pydantic. Each role's prompt and tools are in
`roles/NAME/`, and its own model is the option `NAME_model`.
"""

from typing import Literal, NamedTuple


class RunRole(NamedTuple):
    """A role that a run can have.

    `takes_part` says in which runs: in all, in those with `multi_agent`, or in those whose continuations a model
    decides. `colour` is the name of the colour that shows the role in a terminal.
    """

    name: str
    takes_part: Literal["always", "multi_agent", "judged"]
    colour: str
    can_use_mcp_tools: bool = True

    @property
    def model_key(self) -> str:
        """The option that gives this role a model of its own."""
        return f"{self.name}_model"


# In the order in which they work.
_ROWS = (
    RunRole("planner", "multi_agent", "magenta"),
    RunRole("solver", "always", "blue"),
    RunRole("evaluator", "multi_agent", "green"),
    RunRole("judge", "judged", "cyan", can_use_mcp_tools=False),
)
ROLES = {role.name: role for role in _ROWS}
ON_CALL_ROLES = ("evaluator",)
"""The roles that a run may call although they take no part in it, as it does the evaluator for a sign-off."""
MCP_ROLES = tuple(role.name for role in _ROWS if role.can_use_mcp_tools)


def active_roles(*, multi_agent: bool, judged: bool) -> tuple[str, ...]:
    """Returns the names of the roles that take part in a run with these settings."""
    conditions = {"always": True, "multi_agent": multi_agent, "judged": judged}
    return tuple(role.name for role in _ROWS if conditions[role.takes_part])
