"""Lists every built-in tool that a role can name."""

from resolve.core.masking import Masker
from resolve.core.role import EvaluatorVerdict, Finish, GiveUp, JudgeRuling, Plan
from resolve.core.tool import AnyTool, Tool
from resolve.tools.files import file_tools
from resolve.tools.search import GLOB, GREP, LIST_DIR
from resolve.tools.shell import SHELL

_OTHER_TOOLS: tuple[AnyTool, ...] = (
    LIST_DIR,
    GLOB,
    GREP,
    SHELL,
    Tool("submit_plan", "Hand the plan to the solver.", Plan),
    Tool("finish", "Hand in the work, to be checked.", Finish),
    Tool("give_up", "Stop, because the task cannot be done honestly here.", GiveUp),
    Tool("submit_verdict", "Give your verdict on the patch.", EvaluatorVerdict),
    Tool("submit_decision", "Say what happens next.", JudgeRuling),
)


def tools_by_name(masker: Masker) -> dict[str, AnyTool]:
    """Returns the built-in tools. The file tools hide the secrets that `masker` knows."""
    return {tool.name: tool for tool in (*file_tools(masker), *_OTHER_TOOLS)}


TOOLS = tools_by_name(Masker())
