"""Decides which of a workflow's variables reach the sandbox, and which of them apply to a whole project."""

import re
from collections.abc import Mapping

from resolve.languages.commands.command import UNKNOWN
from resolve.languages.runner_registry import RUNNERS

_MAX_VARIABLES = 100
_MAX_VALUE_LENGTH = 4000
_NAME = re.compile(r"[A-Za-z_]\w{0,99}", re.ASCII)
_STEERS_THE_SANDBOX = (
    r"PATH|HOME|USER|LOGNAME|SHELL|SHELLOPTS|ENV|IFS|CDPATH|PS4|PROMPT_COMMAND|PWD|UID|EUID|PPID|TMPDIR|TMP|TEMP|BASH\w*"
    r"|(RESOLVE|LD|DYLD|GIT|XDG|SSL_CERT|DOCKER|DEBIAN)_\w+|\w*_PROXY|\w*CA_(BUNDLE|CERTS)|GLIBC_TUNABLES|GCONV_PATH"
)
_SERVES_THE_CI = (
    r"(GITHUB|GH|RUNNER|ACTIONS|CODECOV|COVERALLS|CODSPEED|SONAR|TWINE|SCCACHE|CCACHE|FF)_\w+|CI_\w+|TERM|COLUMNS"
    r"|\w*COLOU?RS?(_FORCE)?|\w*CACHE_(DIR|KEY|FOLDER|VERSION|NUMBER)|(NODE_AUTH|NPM|PYPI|CARGO_REGISTRY)_TOKEN"
)
# The set-up decides where toolchains, caches and installed packages lie.
_MOVES_AN_INSTALL = (
    r"(PIP|UV|POETRY|PDM|PIPENV|PIPX|CONDA|MAMBA|NPM_CONFIG|YARN|PNPM|COREPACK|RUSTUP|RUSTC)_\w+|VIRTUAL_ENV|NODE_PATH"
    r"|PYTHON(HOME|USERBASE|STARTUP|OPTIMIZE|UNBUFFERED|DONTWRITEBYTECODE)|(PYTHON|NODE|GO|RUST)_?VERSION"
    r"|GO(PATH|ROOT|BIN|CACHE|MODCACHE|PROXY|TOOLCHAIN|OS|ARCH)|CARGO_(HOME|TARGET_\w+|BUILD_\w+|INCREMENTAL|NET_\w+)"
)
_DROPPED = re.compile("|".join([_STEERS_THE_SANDBOX, _SERVES_THE_CI, _MOVES_AN_INSTALL]), re.IGNORECASE)
_NAMES_AN_INDEX = re.compile(r"(?i)(PIP|UV|NPM_CONFIG)_(\w*INDEX(_URL)?|FIND_LINKS|REGISTRY)")
_NAMES_A_SECRET = re.compile(r"(?i)secret|token|key|pass|credential|auth")
_STEERS_A_RUNNER = re.compile(r"CI|PYTHON(PATH|WARNINGS)|PYTEST_\w+|NODE_(OPTIONS|ENV)|COVERAGE_\w+|TOX_?\w+|NOX\w+")


def usable_variables(variables: Mapping[str, str], *, for_install: bool = False) -> dict[str, str]:
    """Returns the variables whose values are known, and which leave the sandbox and the set-up as they are.

    An empty one is mostly a column that this row of a matrix lacks, so it stays only if it is a secret.
    An install keeps those that name its index, so that a private package is not looked for on a public one.
    """
    usable = [
        (str(name), str(value))
        for name, value in variables.items()
        if _NAME.fullmatch(name) and UNKNOWN not in value and len(value) <= _MAX_VALUE_LENGTH
        if value or _NAMES_A_SECRET.search(name)
        if not _DROPPED.fullmatch(name) or (for_install and _NAMES_AN_INDEX.fullmatch(name))
    ]
    return dict(usable[:_MAX_VARIABLES])


def project_variables(variables: Mapping[str, str]) -> dict[str, str]:
    """Returns those of a job's variables that every command in a project may see. The rest stay with their steps."""
    of_probes = {name for runner in RUNNERS for name in runner.probe_variables}
    return {
        name: value
        for name, value in usable_variables(variables).items()
        if value and name not in of_probes and not _STEERS_A_RUNNER.fullmatch(name)
    }
