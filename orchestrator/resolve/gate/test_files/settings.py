"""Tells whether a patch changes how the project is tested, linted or checked by its CI."""

import re

from resolve.core.files import Files
from resolve.languages import make
from resolve.languages.paths import is_check_setting, is_test
from resolve.languages.registry import manifest_of

_CI_FILE = re.compile(
    r"\.(github|gitea|forgejo)/(workflows/[^/]+|actions/.+/action)\.ya?ml|\.(gitlab|circleci|buildkite|woodpecker)/.+\.ya?ml"
    r"|(.*/)?([^/]*\.gitlab-ci|\.travis|\.?appveyor|\.drone|\.cirrus|\.woodpecker|(azure|bitbucket)-pipelines[^/]*)\.ya?ml"
    r"|(.*/)?Jenkinsfile"
)
_MAKEFILE = re.compile(r"(.*/)?((GNU)?[Mm]akefile|[^/]+\.mk)")


def is_setting(path: str) -> bool:
    """Tells whether all or a part of the file may set up checks. A manifest among the tests is their data."""
    is_mixed = _MAKEFILE.fullmatch(path) or (manifest_of(path) and not is_test(path))
    return bool(is_mixed or _CI_FILE.fullmatch(path)) or is_check_setting(path)


def changes_checks(base: Files, head: Files, path: str) -> bool:
    """Tells whether the change to a file that `is_setting` bears on the checks."""
    old, new = base.text(path), head.text(path)
    if _CI_FILE.fullmatch(path) or is_check_setting(path):
        return (path in base.paths, _without_comments(old)) != (path in head.paths, _without_comments(new))
    manifest = manifest_of(path)
    return manifest.changes_checks(old, new) if manifest else make.changes_checks(old, new)


def _without_comments(text: str) -> list[str]:
    return [line.rstrip() for line in text.split("\n") if line.strip() and not line.lstrip().startswith("#")]
