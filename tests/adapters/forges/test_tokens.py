"""Which forge an address leads to, and which token it gets. No test here makes a request."""

import base64
import os
from contextlib import closing

import pytest

from resolve.adapters.forges.connect import forge_of_address, forge_of_remote
from resolve.adapters.forges.sites import known_sites
from resolve.core.errors import UsageError
from resolve.core.forge import ForgeAddress
from tests.support.files import write

ALL = "GITHUB_TOKEN=hub GH_ENTERPRISE_TOKEN=firm GITLAB_TOKEN=lab GITEA_TOKEN=tea"
GITEA_ACTIONS = "GITHUB_TOKEN=job GITHUB_SERVER_URL=https://a.test GITHUB_API_URL=https://a.test/api/v1"
# Like the real programs, these prefer a token in the environment, whatever the host.
PROGRAMS = {
    "gh": """#!/bin/sh
if [ "$GH_TOKEN$GITHUB_TOKEN$GH_ENTERPRISE_TOKEN" ]; then echo leaked; exit; fi
[ "$*" = "auth token --hostname=hub.test" ] && echo stored-hub
""",
    "glab": """#!/bin/sh
if [ "$GITLAB_TOKEN" ]; then echo "leaked$4"; exit; fi
if [ "$*" = "config get token --host=lab.test" ]; then echo stored-lab; else echo for-no-host; fi
""",
}


@pytest.fixture
def connect(tmp_path, monkeypatch):
    write(tmp_path, PROGRAMS)
    for name in PROGRAMS:
        (tmp_path / name).chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path), prepend=os.pathsep)

    def connect(variables, text):
        for assignment in variables.split(" "):
            monkeypatch.setenv(*assignment.split("="))
        address = ForgeAddress.parse(text)
        with closing(forge_of_address(address) if address else forge_of_remote(text)) as forge:
            token = base64.b64decode(forge.git.authorization.removeprefix("Basic ")).decode().partition(":")[2]
            return f"{type(forge).__name__} {forge.url} {token}".strip()

    return connect


@pytest.mark.parametrize(
    ("variables", "text", "expected"),
    [
        (ALL, "git@github.com:o/r.git", "GitHub https://github.com/o/r hub"),
        (f"{ALL} GH_TOKEN=first", "http://me:pw@GitHub.com/o/r", "GitHub https://github.com/o/r first"),
        (ALL, "ssh://git@ssh.github.com:443/o/r.git", "GitHub https://github.com/o/r hub"),
        (ALL, "https://github.com.a.test/o/r/pull/1", "GitHub https://github.com.a.test/o/r"),
        (ALL, "https://github.com:8443/o/r/pull/1", "GitHub https://github.com:8443/o/r"),
        (ALL, "git@firm.ghe.com:o/r", "GitHub https://firm.ghe.com/o/r"),
        (f"{ALL} GITHUB_SERVER_URL=https://a.test", "https://github.com/o/r/issues/1", "GitHub https://github.com/o/r"),
        (f"{ALL} GITHUB_SERVER_URL=http://a.test:81/", "git@a.test:o/r", "GitHub http://a.test:81/o/r hub"),
        (f"{ALL} GH_HOST=a.test", "https://a.test:443/o/r.git", "GitHub https://a.test/o/r firm"),
        (f"{ALL} GH_HOST=a.test", "https://github.com/o/r", "GitHub https://github.com/o/r hub"),
        (ALL, "https://gitlab.com/g/s/p/-/merge_requests/1/diffs", "GitLab https://gitlab.com/g/s/p lab"),
        (ALL, "https://a.test/g/p/-/issues/1", "GitLab https://a.test/g/p"),
        (f"{ALL} CI_SERVER_URL=https://a.test", "git@a.test:g/p", "GitLab https://a.test/g/p lab"),
        (f"{ALL} CI_SERVER_URL=https://a.test", "git@gitlab.com:g/p", "GitLab https://gitlab.com/g/p"),
        (f"{ALL} GITLAB_HOST=a.test/lab", "ssh://git@a.test:22/g/p", "GitLab https://a.test/lab/g/p lab"),
        (f"{ALL} GITLAB_HOST=a.test/lab", "https://a.test/lab2/g/p/-/issues/1", "GitLab https://a.test/lab2/g/p"),
        (ALL, "git@codeberg.org:o/r", "Gitea https://codeberg.org/o/r"),
        (ALL, "https://a.test/tea/o/r/pulls/1", "Gitea https://a.test/tea/o/r"),
        ("FORGEJO_TOKEN=jo FORGEJO_SERVER_URL=a.test", "https://a.test/o/r/issues/1", "Gitea https://a.test/o/r jo"),
        (f"{ALL} GITEA_SERVER_URL=a.test FORGEJO_SERVER_URL=b.test", "git@b.test:o/r", "Gitea https://b.test/o/r"),
        (GITEA_ACTIONS, "https://a.test/o/r", "Gitea https://a.test/o/r job"),
        (GITEA_ACTIONS, "https://github.com/o/r", "GitHub https://github.com/o/r"),
        (ALL, "git@hub.test:o/r", "GitHub https://hub.test/o/r stored-hub"),
        (ALL, "git@lab.test:g/p", "GitLab https://lab.test/g/p stored-lab"),
        (ALL, "http://hub.test/o/r/pull/1", "GitHub http://hub.test/o/r"),
    ],
)
def test_a_token_goes_only_to_the_host_that_it_is_meant_for(connect, variables, text, expected):
    assert connect(variables, text) == expected


@pytest.mark.parametrize("remote", ["/srv/o/r.git", "../o/r", "file:///o/r", "C:\\o\\r", "https://me:pw@a.test/o/r"])
def test_a_remote_on_no_known_forge_names_the_variables_and_no_login(connect, remote):
    with pytest.raises(UsageError, match="GITHUB_SERVER_URL, GITLAB_HOST or GITEA_SERVER_URL") as raised:
        connect(ALL, remote)
    assert "pw" not in str(raised.value)


def test_a_token_that_no_header_can_carry_is_named_and_not_shown(connect):
    with pytest.raises(
        UsageError, match=r"^GITLAB_TOKEN contains a character that is not allowed in an HTTP header\. Copy it again\.$"
    ):
        connect("GITLAB_TOKEN=a\nb", "git@gitlab.com:g/p")


@pytest.mark.parametrize(
    ("site", "api"),
    [
        ("github.com", "https://api.github.com"),
        ("firm.ghe.com", "https://api.firm.ghe.com"),
        ("a.test", "https://a.test/api/v3"),
    ],
)
def test_each_kind_of_github_has_its_api(monkeypatch, site, api):
    monkeypatch.setenv("GITHUB_SERVER_URL", site)
    assert known_sites()[0].api == api
