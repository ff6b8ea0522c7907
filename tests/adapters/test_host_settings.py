import re
import subprocess

import pytest
from hypothesis import given
from hypothesis import strategies as st

from resolve.adapters.docker.build_log import BuildLog
from resolve.adapters.docker.debian_base import DebianBase, pick_mirror
from resolve.adapters.runner.host_settings import HostSettings
from resolve.adapters.runner.relay_routes import RelayRoutes
from resolve.core.errors import SandboxError
from tests.support.files import write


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


@pytest.mark.parametrize(
    ("environ", "folder"),
    [
        ({"PIP_INDEX_URL": "file:///index"}, "file:///index"),
        ({"PIP_EXTRA_INDEX_URL": "https://a.invalid /index"}, "/index"),
        ({"PIP_FIND_LINKS": "/wheels", "PIP_NO_INDEX": "1"}, "/wheels"),
        ({"UV_INDEX": "team=file:///index"}, "team=file:///index"),
        ({"PIP_FIND_LINKS": "/wheels", "UV_INDEX": "team=https://a.invalid"}, None),
    ],
)
def test_an_index_that_is_a_folder_is_not_replaced_by_the_public_one(environ, folder):
    assert HostSettings.read(environ, []).mirrors.get("UNREACHABLE_PYTHON_INDEX") == folder


def test_a_folder_of_packages_that_stays_behind_is_named(tmp_path):
    assert HostSettings.read({"PIP_FIND_LINKS": str(tmp_path)}, []).notes == ()
    (tmp_path / "a-1-py3-none-any.whl").touch()
    assert str(tmp_path) in HostSettings.read({"PIP_FIND_LINKS": str(tmp_path)}, []).notes[0]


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


def settings_with(home, files, **environ):
    write(home, files)
    return HostSettings.read({"HOME": str(home), **environ}, [])


def test_netrc_gives_a_login_only_to_an_index_that_the_user_names(tmp_path):
    netrc = "machine a.invalid login me password p@ss\nmachine b.invalid login b password b\ndefault login c password c"
    indexes = "https://a.invalid:8443/s https://a.invalid.example/s https://own:one@a.invalid/s"
    settings = settings_with(tmp_path, {".netrc": netrc}, PIP_EXTRA_INDEX_URL=indexes)

    assert settings.pip == {"extra-index-url": indexes.replace("//a.invalid:", "//me:p%40ss@a.invalid:")}
    assert settings.mirrors == {}


def test_uvs_login_variables_count_only_for_a_name_that_the_user_gave_an_address(tmp_path):
    config = '[[index]]\nname = "our-team"\nurl = "https://a.invalid/s"\ndefault = true'
    logins = {
        f"UV_INDEX_{name}_{part}": part.lower() for name in ("OUR_TEAM", "OTHER") for part in ("USERNAME", "PASSWORD")
    }
    settings = settings_with(tmp_path, {".config/uv/uv.toml": config}, **logins)

    assert settings.mirrors == {"UV_DEFAULT_INDEX": "our-team=https://username:password@a.invalid/s"}


@pytest.mark.parametrize("mark", ["", "\ufeff"])
def test_each_npm_login_goes_with_its_own_registry(tmp_path, mark):
    lines = [
        *("registry = https://a.invalid/npm/", "//a.invalid/:_auth=bWU6cHc=", "; registry=https://old.invalid"),
        *("@team:registry=https://b.invalid/", "@open:registry=https://b.invalid.example/"),
        *("//b.invalid/:_authToken=${TOKEN}", "//localhost:4873/:_authToken=old"),
    ]
    settings = settings_with(tmp_path, {".npmrc": mark + "\r\n".join(lines)}, TOKEN="t")

    assert settings.mirrors["npm_config_registry"] == "https://me:pw@a.invalid/npm/"
    assert settings.mirrors["RESOLVE_NPM_SCOPES"].split() == [
        "@team=https://resolve-bearer:t@b.invalid/",
        "@open=https://b.invalid.example/",
    ]
    assert not settings.needs_host_network


def test_a_cargo_token_counts_only_for_a_registry_whose_address_the_user_set(tmp_path):
    files = {
        ".cargo/config.toml": '[source.crates-io]\nreplace-with = "m"\n[source.m]\nregistry = "sparse+https://a.invalid/"',
        ".cargo/credentials.toml": '[registry]\ntoken = "publish"\n[registries.unnamed]\ntoken = "other"',
    }
    team = {"CARGO_REGISTRIES_TEAM_INDEX": "sparse+https://b.invalid/", "CARGO_REGISTRIES_TEAM_TOKEN": "t"}

    assert settings_with(tmp_path, files, **team).mirrors == {
        "RESOLVE_CARGO_MIRROR": "m",
        "RESOLVE_CARGO_REGISTRIES": "team=https=b.invalid/=https://resolve-token:t@b.invalid/ "
        "m=https=a.invalid/=https://a.invalid/",
    }


@given(st.text('[]="/:@${}_ \n' + "aregistyuhTokn"))
def test_no_settings_file_breaks_the_reading(tmp_path_factory, text):
    files = dict.fromkeys((".netrc", ".npmrc", ".cargo/config.toml", ".config/uv/uv.toml"), text)

    assert settings_with(tmp_path_factory.mktemp("home"), files).pip == {}


@pytest.mark.parametrize(
    ("written", "is_led"),
    [
        ('url = "https://a.invalid/team/simple"', True),
        ("-i https://${NAME}:${TOKEN}@a.invalid/team/simple/", True),
        ('"https://a.invalid/files/six-1.whl"', True),
        ("https://a.invalid/team/simple-admin", False),
        ("https://a.invalid/other/simple", False),
        ("https://a.invalid.example/team/simple", False),
        ("https://a.invalid:8443/team/simple", False),
        ("git+https://a.invalid/team/simple", False),
    ],
)
def test_only_the_users_own_index_leads_to_the_relay(tmp_path, written, is_led):
    routes = RelayRoutes({"https://a.invalid/team/simple/": "http://relay"})
    write(tmp_path, {"api/requirements.txt": written + "\n"})
    subprocess.run(["sh", "-c", routes.script()], cwd=tmp_path, check=True)

    assert (tmp_path / "api/requirements.txt").read_text() == routes.in_text(written) + "\n"
    assert routes.in_text(written) == (re.sub("https://.*a.invalid", "http://relay", written) if is_led else written)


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
