"""Finds the Redis server that a project's tests connect to, where no CI job starts one."""

import re

from resolve.languages.project import Location, Service
from resolve.languages.python.checks.scope import Scope
from resolve.languages.python.checks.tasks import line_of

_DEPENDS_ON_REDIS = re.compile(r"""(?im)(^|["' \t])(django-)?redis\b ?["'<>=~\[\n]""")
_LOCAL_ADDRESS = r"redis://(localhost|127\.0\.0\.1)(:6379)?(?![\w:.])"
_SOCKET = re.compile(r"unix://(/tmp/\w[\w.-]{0,60})")
_SENTINEL_PORT = re.compile(r"\b26379\b")
_MASTER_NAME = re.compile(r"""(?:redis://|master_for\(["'])(\w[\w.-]{0,60})""")
_MAX_NAMES = 10


def undeclared_services(scope: Scope) -> tuple[Service, ...]:
    """Returns a server if the project depends on Redis's client, and its tests name the usual local address."""
    own = scope.files.within(scope.root)
    declared = "\n".join(map(own.text, ("pyproject.toml", "setup.py", "setup.cfg", "requirements.txt")))
    if not _DEPENDS_ON_REDIS.search(declared):
        return ()
    texts = scope.test_texts
    first = next((path for path, text in texts.items() if re.search(_LOCAL_ADDRESS, text)), None)
    if not first:
        return ()
    sockets = {path for text in texts.values() for path in _SOCKET.findall(text)}
    # A client that asks a Sentinel for its server gives the master's name in the place of the host.
    masters = {name for text in texts.values() if _SENTINEL_PORT.search(text) for name in _MASTER_NAME.findall(text)}
    return (
        Service(
            "redis",
            location=Location(first, line_of(texts[first], _LOCAL_ADDRESS)),
            sockets=tuple(sorted(sockets)[:_MAX_NAMES]),
            sentinel_masters=tuple(sorted(masters)[:_MAX_NAMES]),
        ),
    )
