"""Describes how a language's tools appear in a CI workflow."""

from collections.abc import Mapping
from dataclasses import dataclass, field

_NOTHING = "(?!)"


@dataclass(frozen=True)
class CiTerms:
    """The names of one language's variables, actions and publishers. A single text is a regular expression."""

    setup_variables: str = _NOTHING
    """The variables that the set-up decides, such as where packages lie. A workflow's values are dropped."""
    index_variables: str = _NOTHING
    """Those among them that name a package index, and which an install keeps."""
    step_variables: str = _NOTHING
    """The variables that steer a runner, and so stay with the steps that have them."""
    setup_actions: Mapping[str, Mapping[str, str]] = field(default_factory=dict)
    """For each action, by the end of its name, the packages that it installs and the input with each one's version."""
    action_scripts: Mapping[str, str] = field(default_factory=dict)
    """The shell text that each action runs, with its inputs in braces."""
    task_runners: tuple[str, ...] = ()
    """The programs whose tasks the language reads itself, so that a job's call of one adds no lint or type check."""
    publishing_programs: str = _NOTHING
    publishing_subcommands: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    """For each program, those that publish, beside `publish`, `upload`, `deploy` and `push`."""
    drivers: Mapping[str, str] = field(default_factory=dict)
    """For each kind of service, how a manifest names the clients that do not bear the server's name."""
