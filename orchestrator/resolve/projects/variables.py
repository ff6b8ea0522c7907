"""Decides which of a workflow's variables reach the sandbox, and which of them apply to a whole project."""

import re
from collections.abc import Mapping

from resolve.languages.commands.command import UNKNOWN, UNKNOWN_IN_SHELL
from resolve.languages.registry import LANGUAGES
from resolve.languages.runner_registry import RUNNERS

_MAX_VARIABLES = 100
_MAX_VALUE_LENGTH = 4000
_NAME = re.compile(r"[A-Za-z_]\w{0,99}", re.ASCII)
_STEERS_THE_SANDBOX = (
    r"PATH|HOME|USER|LOGNAME|SHELL|SHELLOPTS|ENV|IFS|CDPATH|PS4|PROMPT_COMMAND|PWD|UID|EUID|PPID|TMPDIR|TMP|TEMP|BASH\w*"
    r"|(RESOLVE|LD|DYLD|GIT|XDG|SSL_CERT|DOCKER|DEBIAN)_\w+|\w*_PROXY|\w*CA_(BUNDLE|CERTS)|GLIBC_TUNABLES|GCONV_PATH"
)
_SERVES_THE_CI = (
    r"(GITHUB|GH|RUNNER|ACTIONS|CODECOV|COVERALLS|CODSPEED|SONAR|SCCACHE|CCACHE|FF)_\w+|CI_\w+|TERM|COLUMNS"
    r"|\w*COLOU?RS?(_FORCE)?|\w*CACHE_(DIR|KEY|FOLDER|VERSION|NUMBER)"
)
_TERMS = [language.ci_terms for language in LANGUAGES]
_DROPPED = re.compile(
    "|".join([_STEERS_THE_SANDBOX, _SERVES_THE_CI, *(terms.setup_variables for terms in _TERMS)]), re.IGNORECASE
)
_NAMES_AN_INDEX = re.compile("|".join(terms.index_variables for terms in _TERMS), re.IGNORECASE)
_NAMES_A_SECRET = re.compile(r"(?i)secret|token|key|pass|credential|auth")
_STEERS_A_RUNNER = re.compile("|".join(["CI", *(terms.step_variables for terms in _TERMS)]))


def usable_variables(variables: Mapping[str, str], *, for_install: bool = False) -> dict[str, str]:
    """Returns the variables whose values are known, and which leave the sandbox and the set-up as they are.

    An empty one is mostly a column that this row of a matrix lacks, so it stays only if it is a secret.
    A step that may install keeps those that name its index, known or not, so that a private package is not looked for
    on a public one.
    """
    if for_install:
        variables = {
            name: value.replace(UNKNOWN, UNKNOWN_IN_SHELL) if names_an_index(name) else value
            for name, value in variables.items()
        }
    usable = [
        (str(name), str(value))
        for name, value in variables.items()
        if _NAME.fullmatch(name) and UNKNOWN not in value and len(value) <= _MAX_VALUE_LENGTH
        if value or _NAMES_A_SECRET.search(name)
        if not _DROPPED.fullmatch(name) or (for_install and names_an_index(name))
    ]
    return dict(usable[:_MAX_VARIABLES])


def names_an_index(variable: str) -> bool:
    return bool(_NAMES_AN_INDEX.fullmatch(variable))


def project_variables(variables: Mapping[str, str]) -> dict[str, str]:
    """Returns those of a job's variables that every command in a project may see. The rest stay with their steps."""
    of_probes = {name for runner in RUNNERS for name in runner.probe_variables}
    return {
        name: value
        for name, value in usable_variables(variables).items()
        if value and name not in of_probes and not _STEERS_A_RUNNER.fullmatch(name)
    }
