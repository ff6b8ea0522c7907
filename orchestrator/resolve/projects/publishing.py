"""Recognises the commands that publish or deploy."""

import posixpath
import re
from collections.abc import Sequence

from resolve.languages.registry import LANGUAGES
from resolve.languages.shell_wrappers import unwrap

_PUBLISHING_PROGRAM = re.compile(
    r"semantic-release|vercel|netlify|surge|wrangler|heroku"
    r"|fly(ctl)?|serverless|ansible-playbook|scp|sftp|ssh|aws|gcloud|gsutil|az|codecov|coveralls"
    r"|(deploy|publish|release|upload)([-_.].*)?|"
    + "|".join(language.ci_terms.publishing_programs for language in LANGUAGES)
)
_PUBLISHING_WORD = re.compile(r"(un)?publish|(gh-)?deploy|upload|push|(publish|deploy|release):.*")
_PUBLISHING_SUBCOMMANDS = {
    "gh": ("release", "pr", "api"),
    "kubectl": ("apply", "rollout", "set"),
    "helm": ("install", "upgrade"),
    "terraform": ("apply", "destroy"),
    "pulumi": ("up",),
    "docker": ("--push",),
    **{name: words for language in LANGUAGES for name, words in language.ci_terms.publishing_subcommands.items()},
}


def publishes(words: Sequence[str]) -> bool:
    """Tells whether a simple command, or one that it wraps, sends something to a registry or a server."""
    return any(map(_calls_a_publisher, unwrap(tuple(words))))


def _calls_a_publisher(words: Sequence[str]) -> bool:
    if not words or words[0] in ("echo", "printf", "mkdir", "rm", "cp", "mv", "touch"):
        return False
    program = posixpath.basename(words[0]).partition("@")[0]
    if _PUBLISHING_PROGRAM.fullmatch(program) or {*words} & {*_PUBLISHING_SUBCOMMANDS.get(program, ())}:
        return True
    # In `pytest -k upload` or `prisma migrate deploy`, the word is no subcommand.
    subcommands = words[3:] if words[1:2] == ("-m",) else words[1:]
    if subcommands[:1] and subcommands[0] in ("run", "run-script", "setup.py", "compose", "-r", "--recursive"):
        return any(map(_PUBLISHING_WORD.fullmatch, subcommands[1:3]))
    return any(map(_PUBLISHING_WORD.fullmatch, subcommands[:1]))
