import subprocess

import pytest

from resolve.adapters.docker.build_log import BuildLog
from resolve.adapters.docker.debian_base import DebianBase, pick_mirror
from resolve.adapters.runner.host_settings import HostSettings
from resolve.core.errors import SandboxError


def pem(kind, body):
    return f"-----BEGIN {kind}-----\n{body}\n-----END {kind}-----\n"


def test_pip_settings_follow_pips_precedence(tmp_path):
    system, user = tmp_path / "system.conf", tmp_path / "user.conf"
    system.write_text("[global]\nindex-url = https://system.invalid\ntimeout = 1\nretries = 1\n")
    user.write_text("[global]\nindex_url = https://user.invalid/%2F\nretries = 2\n[install]\nretries = 3\n")

    settings = HostSettings.read({"PIP_DEFAULT_TIMEOUT": "9"}, [system, tmp_path / "absent.conf", user])

    assert settings.pip == {"index-url": "https://user.invalid/%2F", "timeout": "9", "retries": "3"}


def test_settings_that_only_make_sense_on_the_host_stay_there():
    environ = {"PIP_FIND_LINKS": "/wheels https://a.invalid", "PIP_INDEX_URL": "file:///index", "PIP_USER": "1"}

    assert HostSettings.read(environ, []).pip == {"find-links": "https://a.invalid"}


def test_a_broken_pip_config_is_named_and_not_quoted(tmp_path):
    config = tmp_path / "pip.conf"
    config.write_text("index-url = https://me:hunter2@a.invalid\n")

    with pytest.raises(SandboxError, match=r"pip\.conf") as caught:
        HostSettings.read({}, [config])

    assert "hunter2" not in str(caught.value)


def test_the_env_file_survives_a_shell():
    url = "https://me:p'a$s`s@a.invalid/simple"
    script = HostSettings.read({"PIP_INDEX_URL": url}, []).files()[".host/env"]

    assert subprocess.check_output(["sh"], input=script + b'printf %s "$PIP_INDEX_URL"').decode() == url


def test_certificates_are_merged_without_private_keys(tmp_path):
    first, second = tmp_path / "first.pem", tmp_path / "second.pem"
    first.write_text(pem("CERTIFICATE", "one!") + pem("PRIVATE KEY", "secret"))
    second.write_text(pem("CERTIFICATE", "one!") + pem("CERTIFICATE", "two!"))
    environ = {"PIP_CERT": str(first), "SSL_CERT_FILE": str(second), "CURL_CA_BUNDLE": str(tmp_path / "absent")}

    bundle = HostSettings.read(environ, []).files()[".host/ca.pem"]

    assert (bundle.count(b"one!"), bundle.count(b"two!"), bundle.count(b"PRIVATE KEY")) == (1, 1, 0)


def test_proxies_get_both_spellings():
    proxy = "http://proxy.invalid:3128"

    assert HostSettings.read({"HTTP_PROXY": proxy}, []).proxies == {"http_proxy": proxy, "HTTP_PROXY": proxy}


@pytest.mark.parametrize(
    ("environ", "needed"),
    [
        ({"https_proxy": "http://me:pw@127.0.0.1:3128"}, True),
        ({"https_proxy": "localhost:3128"}, True),
        ({"PIP_INDEX_URL": "http://[::1]/simple"}, True),
        ({"https_proxy": "http://localhost.invalid", "NO_PROXY": "localhost"}, False),
        ({}, False),
    ],
)
def test_only_a_server_on_loopback_needs_the_host_network(environ, needed):
    assert HostSettings.read(environ, []).needs_host_network is needed


def test_the_mirror_is_debians_main_archive_without_a_login():
    targets = [
        "Debian-Security|http://a.invalid/debian-security/",
        "Ubuntu|http://a.invalid/ubuntu/",
        "Debian|http://me:pw@a.invalid/debian/",
        "Debian|https://b.invalid/debian/",
    ]

    assert pick_mirror("\n".join(targets)) == "https://b.invalid/debian"
    assert pick_mirror("\n".join(targets[:-1])) is None


def test_only_debian_has_a_stand_in_and_it_has_its_own_name():
    assert DebianBase.in_place_of("debian:bookworm-slim").name == "resolve-debian-base:bookworm"
    assert DebianBase.in_place_of("node:22-bookworm") is None


def test_progress_is_the_headlines_however_the_log_is_cut():
    log = BuildLog()
    text = "Step 1/2 : FROM a\n ---> 12ab\nStep 2/2 : RUN make\nnoise\n\x1b[91m==> Fetching http://me:pw@a.invalid\n"

    shown = [line for character in text for line in log.feed(character)]

    assert shown == ["Step 2/2: RUN make", "Fetching http://***@a.invalid"]


def test_a_failure_is_told_by_its_complaints():
    log = BuildLog()
    log.feed("Temporary failure resolving 'a.invalid'\nE: Failed to fetch\nbye\nRemoving intermediate container 12\n")

    assert log.ending() == "E: Failed to fetch"
    assert log.network_failed
