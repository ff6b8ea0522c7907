"""The help that no single parser can give: the first screen, and the list of all commands."""

from resolve.cli.command_table import GROUPS

# It must fit a terminal of 80 by 24, together with the prompts above and below it.
OVERVIEW = """\
usage: resolve [OPTIONS] "task"
       resolve COMMAND [OPTIONS]

resolve changes your code in a sandbox, and proves the change with tests.

  resolve "fix the bug in mean()"    Ask for a change, or ask a question
  resolve continue "add a test too"  Follow up the last run
  resolve apply                      Apply the last run's patch to your files
  resolve verify                     Check your own change, without a model
  resolve                            Hold a conversation in the terminal
  resolve demo                       Watch a sample run, with no API key

Common options:
  --check CMD            Require this command to pass, such as "pytest -q"
  --model PROVIDER/NAME  Use this model (default: chosen by your API key)
  --multi-agent          Add a planner and a reviewer
  --pr                   Open a pull request if the change passes

More help:
  resolve help commands  List all commands (`resolve help --all` adds options)
  resolve help COMMAND   Show a command's options (`resolve help run` for tasks)
  resolve doctor         Check that Docker and your model work
"""


def command_list() -> str:
    """Returns every command with its summary, by group."""
    groups = (
        "\n".join([f"{title}:", *(f"  {name:12}{summary}" for name, summary in commands.items())])
        for title, commands in GROUPS.items()
    )
    ending = "Run `resolve help COMMAND` for a command's options, or `resolve help --all`\nfor those of every command."
    return "\n\n".join(["usage: resolve COMMAND [OPTIONS]", *groups, ending])
