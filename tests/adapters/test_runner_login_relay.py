"""The relay that adds the user's logins to a set-up's requests, in a real sandbox and against real servers."""

import asyncio
import base64
import socket
import ssl
from contextlib import contextmanager
from functools import partial

import httpx
import pytest

from resolve.adapters.bwrap.jail import Mount
from resolve.adapters.runner.host_settings import HostSettings
from resolve.adapters.runner.relay_routes import RelayRoutes
from resolve.adapters.runner.setup import has_logins, settings_for, strip_logins
from resolve.adapters.sandboxes import open_bwrap
from resolve.config.home import Home
from resolve.config.load import UserConfig
from resolve.core.options import Options
from tests.support.engines import certify
from tests.support.private_index import BASIC, PASSWORD, PrivateIndex
from tests.support.programs import require

WHEEL = "/double-1-py3-none-any.whl"
get = partial(httpx.get, trust_env=False, follow_redirects=True)


@pytest.fixture
def index():
    with PrivateIndex() as index:
        yield index


@contextmanager
def relaying(folder, environ, access="relayed"):
    require("bubblewrap")
    sandboxes = open_bwrap(Home(folder / "home"), UserConfig(), folder / "repo", Options())
    (empty := folder / "empty").mkdir()
    start = partial(sandboxes.start_with, [Mount(empty, "/workspace", False)], network=True)
    relay = settings_for(access, HostSettings.read(environ, []), start)
    with asyncio.Runner() as runner:
        settings = runner.run(relay.__aenter__())
        try:
            yield settings
        finally:
            runner.run(relay.__aexit__(None, None, None))


@pytest.fixture
def simple(index, tmp_path):
    """The address that a set-up gets in place of the index's."""
    with relaying(tmp_path, {"PIP_INDEX_URL": f"{index.url_with_login}/simple"}) as settings:
        yield settings.pip["index-url"]


@pytest.mark.parametrize("start", ["", "../..", "//127.0.0.1:{server_port}", "{url}", "{url_with_login}"])
def test_every_form_of_link_to_a_package_leads_through_the_relay(index, simple, start):
    index.pages["/simple/double/"] = f'<a href="{start.format(**vars(index))}{WHEEL}">'.encode()
    page = get(f"{simple}/double/")
    assert PASSWORD not in simple + page.text
    assert get(page.url.join(page.text.split('"')[1])).content == index.pages[WHEEL]


def test_an_index_may_lie_in_a_folder_with_the_name_of_a_forges(index, tmp_path):
    index.pages["/artifacts/files/a-1.tar.gz"] = b"package"
    with relaying(tmp_path, {"PIP_INDEX_URL": f"{index.url_with_login}/artifacts/simple"}) as settings:
        assert get(settings.pip["index-url"].removesuffix("simple") + "files/a-1.tar.gz").content == b"package"


def test_a_redirect_on_the_same_host_keeps_the_login(index, simple):
    index.redirects["/simple/moved/"], index.pages["/download/7"] = "/download/7", b"moved"
    assert get(f"{simple}/moved/").content == b"moved"


def test_no_login_follows_a_redirect_to_another_server(index, simple):
    with PrivateIndex() as other:
        index.redirects["/simple/moved/"] = f"{other.url}{WHEEL}"
        assert (get(f"{simple}/moved/").status_code, other.logins) == (401, [None])


@pytest.mark.parametrize(
    "path",
    [
        *("/account", "/simple-admin", "/simple/%2e%2e/account", "/account;.whl", "/simple/-/whoami"),
        *("/account%00a-1.whl", "/backup.zip", "/api/v4/projects/7/repository/archive.zip"),
        *("/team/other/-/archive/main/other-1.zip", "/team/other/-/jobs/7/artifacts/raw/build-1.tgz"),
    ],
)
def test_the_hosts_other_pages_are_closed(index, simple, path):
    assert (get(simple.removesuffix("/simple") + path).status_code, index.logins) == (403, [])


def answering(index, answer):
    """Makes the server send these bytes for each request, with the request's headers in place of HEADERS."""

    class Handler(index.RequestHandlerClass):
        def do_GET(self):
            self.wfile.write(answer.replace(b"HEADERS", bytes(self.headers)))

    index.RequestHandlerClass = Handler


def test_a_page_that_breaks_off_is_an_error(index, simple):
    answering(index, b"HTTP/1.0 200 OK\r\nContent-Length: 99\r\n\r\n<html>")
    assert get(f"{simple}/double/").status_code == 502


def test_a_proxys_error_page_does_not_give_its_login_away(index, tmp_path):
    answering(index, b"HTTP/1.0 503 No way\r\nContent-Length: 9999\r\n\r\nHEADERS")
    with relaying(tmp_path, {"http_proxy": index.url_with_login}) as settings:
        answer = get(f"{index.url}/page", proxy=settings.proxies["http_proxy"])
    assert (answer.status_code, answer.text) == (503, "")


def test_a_locked_file_gets_the_login_of_its_own_index_on_a_shared_host():
    routes = RelayRoutes({f"https://a.invalid/{name}/simple": f"http://relay/{name}" for name in ("one", "second")})
    assert routes.in_text("https://a.invalid/one/files/a-1.whl") == "http://relay/one/one/files/a-1.whl"


def test_nothing_can_be_uploaded(index, simple):
    assert (httpx.post(f"{simple}/", trust_env=False).status_code, index.logins) == (403, [])


def test_a_request_without_the_token_is_refused(index, simple):
    token = simple.split("/")[3]
    assert (get(f"{simple.replace(token, 'wrong')}/double/").status_code, index.logins) == (403, [])


def test_a_page_that_repeats_the_login_is_masked(index, simple):
    index.pages["/simple/auth"] = f"{BASIC} {PASSWORD}".encode()
    assert get(f"{simple}/auth").text == "Basic *** ***"


@pytest.mark.parametrize(("variable", "status"), [("PIP_CERT", 200), ("PIP_TRUSTED_HOST", 200), (None, 502)])
def test_an_index_behind_tls_gets_the_login_only_if_pip_would_trust_it(index, tmp_path, variable, status):
    certificates = certify(tmp_path / "certificates")
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(certificates / "cert.pem", certificates / "key.pem")
    index.socket = context.wrap_socket(index.socket, server_side=True)
    trust = {"PIP_CERT": str(certificates / "ca.pem"), "PIP_TRUSTED_HOST": "127.0.0.1"}
    environ = {"PIP_INDEX_URL": f"{index.url_with_login.replace('http', 'https')}/simple"}
    with relaying(tmp_path, environ | ({variable: trust[variable]} if variable else {})) as settings:
        assert get(f"{settings.pip['index-url']}/double/").status_code == status
    assert index.logins == ([BASIC] if variable else [])


@pytest.mark.parametrize("access", ["relayed", "given"])
def test_a_token_is_never_handed_to_a_set_up(index, tmp_path, access):
    index.accepted = f"Bearer {PASSWORD}"
    (tmp_path / ".npmrc").write_text(f"registry={index.url}/npm\n{index.url[5:]}/npm/:_authToken={PASSWORD}")
    with relaying(tmp_path, {"HOME": str(tmp_path)}, access) as settings:
        listing = get(f"{settings.mirrors['npm_config_registry']}/double").json()
        tarball = get(listing["versions"]["1.0.0"]["dist"]["tarball"])
        assert tarball.content == index.pages["/npm/double/-/double-1.0.0.tgz"]
        assert PASSWORD not in repr(settings.files())


def test_a_proxy_gets_its_login_and_the_setup_does_not(index, tmp_path):
    index.pages[page := f"{index.url}/page"] = b"proxied"
    with relaying(tmp_path, {"http_proxy": index.url_with_login}) as settings:
        assert PASSWORD not in repr(dict(settings.proxies))
        assert get(page, proxy=settings.proxies["http_proxy"]).content == b"proxied"
        assert get(page, proxy=str(httpx.URL(settings.proxies["http_proxy"], userinfo=b""))).status_code == 407


def test_a_tunnel_through_the_proxy_carries_data_both_ways(index, tmp_path):
    with relaying(tmp_path, {"https_proxy": index.url_with_login}) as settings:
        proxy = httpx.URL(settings.proxies["https_proxy"])
        head = b"CONNECT 127.0.0.1:%d HTTP/1.1\r\nProxy-Authorization: Basic %s\r\n\r\nhello\n"
        with socket.create_connection((proxy.host, proxy.port)) as tunnel, tunnel.makefile("rb") as answer:
            tunnel.sendall(head % (index.server_port, base64.b64encode(proxy.userinfo)))
            assert (answer.read().endswith(b"\r\n\r\nhello\n"), index.logins) == (True, [BASIC])


@pytest.mark.parametrize(
    ("name", "value", "stripped"),
    [
        ("PIP_EXTRA_INDEX_URL", "https://a:b@x.invalid/s https://t@y.invalid", "https://x.invalid/s https://y.invalid"),
        ("PIP_INDEX_URL", "https://me@corp:a,b|c@x.invalid:8443/s", "https://x.invalid:8443/s"),
        ("GOPROXY", "https://x.invalid,https://a:b@y.invalid|direct", "https://x.invalid,https://y.invalid|direct"),
        ("GOPROXY", "direct,https://a:b@x.invalid,https://c@y.invalid", "direct,https://x.invalid,https://y.invalid"),
        ("UV_DEFAULT_INDEX", "team=https://a:b@x.invalid/s", "team=https://x.invalid/s"),
        ("npm_config_registry", "https://a:b@x.invalid/@team/", "https://x.invalid/@team/"),
        ("https_proxy", "a:b@x.invalid:3128", "x.invalid:3128"),
        ("PIP_PROXY", "socks5h://a:b@x.invalid", "socks5h://x.invalid"),
    ],
)
def test_each_form_of_login_is_found(name, value, stripped):
    with_login, without = (HostSettings.read({name: address}, []) for address in (value, stripped))
    assert (strip_logins(with_login), has_logins(with_login), has_logins(without)) == (without, True, False)
