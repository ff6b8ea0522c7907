"""The table of commands, from which the help, the shell completion and the manual's reference are made.

Each command has a module of its name in `commands`.
"""

GROUPS: dict[str, dict[str, str]] = {
    "Working on a repository": {
        "run": "ask for a change, or ask a question",
        "continue": "follow up the last run with another message",
        "apply": "apply a run's patch to your files, or open a pull request",
        "undo": "revert a patch that was applied to your files",
        "runs": "list, inspect, resume and supervise runs",
        "chat": "ask about the code, and get an answer with citations",
        "sessions": "list and manage conversations",
        "workspaces": "manage conversations that have a name and a branch",
        "demo": "watch a run fix a sample bug, with no API key",
    },
    "Checking someone else's change": {
        "verify": "check a change from anyone, without calling a model",
        "review": "verify a branch or pull request, then have a model review it",
        "hook": "check the work of Claude Code or Codex each time it stops",
    },
    "Setting up": {
        "doctor": "check that Docker, the sandbox image and the model work",
        "init": "detect how a repository is tested, and write a resolve.toml",
        "trust": "let a repository choose providers, MCP servers and the sandbox",
        "models": "list the models that a provider offers",
        "images": "list and build sandbox images",
        "mcp": "manage MCP servers, or offer resolve's tools to another agent",
        "skills": "list or show the skills that are available to runs",
        "learnings": "manage the notes about a project that its runs are given",
        "completion": "print a completion script for bash, zsh or fish",
    },
    "Serving a team": {
        "serve": "start the HTTP API and the web workbench",
        "worker": "execute the runs in a server's queue",
        "tokens": "manage the access tokens of a shared server",
        "schedules": "start runs at set times",
    },
    "Other commands": {
        "eval": "measure runs on tasks that have hidden tests",
        "codegen": "manage the saved programs that answer repeated questions",
        "clean": "remove the containers and folders that runs left behind",
        "help": "show the help of a command, or list all commands",
    },
}
COMMANDS = {name: summary for group in GROUPS.values() for name, summary in group.items()}
