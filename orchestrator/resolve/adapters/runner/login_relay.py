"""Adds the user's logins to a set-up's requests, so that the repository's install code never sees them.

This script runs in a sandbox of its own, on the set-up's loopback, and uses only Python's standard library. It reads
its settings as JSON on stdin, prints its port, and serves in the background until that sandbox ends.

- `GET /TOKEN/N/PATH` fetches PATH from the host of the Nth index, with that index's login.
- A proxy request with the login `N:TOKEN` goes on to the Nth proxy, with that proxy's login.
"""

from __future__ import annotations

import base64
import hmac
import json
import os
import posixpath
import re
import shutil
import socket
import ssl
import sys
import threading
import urllib.request
from contextlib import suppress
from http.client import HTTPException
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any
from urllib.error import HTTPError
from urllib.parse import SplitResult, unquote, unquote_to_bytes, urljoin, urlsplit

_PACKAGE_FILE = re.compile(r".*\.(whl|zip|tgz|tar\.\w+|mod|crate)(\.metadata)?|.*/[\w-]+/\d+\.\d+\.[^/]+/download")
# A forge serves its repositories, their files and their jobs' results as archives too.
_RELEASED_FILE = re.compile(r"(?i)(?!.*/(archive|raw|artifacts|repository/files)[/.]).*(-v?\d[^/]*|/download)")
_NEEDS_A_TOKEN = re.compile(rb'("auth-required":\s*)true')  # With this in its `config.json`, Cargo would ask for one.
_ROOT_LINK = re.compile(rb"""(href=["']|"(?:url|tarball)":\s*")(?=/[^/])""")
_LINK_WITHOUT_SCHEME = re.compile(rb"""(href=["']|"(?:url|tarball)":\s*")(?=//)""")
_BODY_HEADER = re.compile(rb"(?im)^(content-length|transfer-encoding):.*\n")
_DEFAULT_PORTS = {"http": 80, "https": 443}
_MIN_MASKED_LENGTH = 12
_TIMEOUT_SECONDS = 300


def _basic_login(url: SplitResult) -> str:
    login = unquote_to_bytes(url.username or "") + b":" + unquote_to_bytes(url.password or "")
    return base64.b64encode(login).decode()


def _authorization(url: SplitResult, token_prefixes: dict[str, str]) -> str:
    """Returns the header's value. A user's name that is among `token_prefixes` marks the password as a token."""
    prefix = token_prefixes.get(url.username or "")
    return f"Basic {_basic_login(url)}" if prefix is None else prefix + unquote(url.password or "")


class _NoRedirects(urllib.request.HTTPRedirectHandler):
    """Leaves each redirect to the installer, so that no login follows one to another host."""

    def redirect_request(self, *_: Any) -> None:
        return None


class _Index:
    """One package index that needs a login. `local` is the relay's address for the root of its host."""

    def __init__(self, url: str, local: str, settings: dict[str, Any]) -> None:
        self._url, self._local = urlsplit(url), local
        self._authorization = _authorization(self._url, settings["token_prefixes"])
        host = self._url.netloc.rpartition("@")[2]
        self._origin = f"{self._url.scheme}://{host}"
        self._redirected_to: set[str] = set()
        default_port = f":{_DEFAULT_PORTS[self._url.scheme]}"
        port = "" if self._url.port not in (None, int(default_port[1:])) else f"(?:{default_port})?"
        name = re.escape(re.sub(f"{default_port}$", "", host))
        self._own_link = re.compile(rf"""(?i){self._url.scheme}://(?:[^/\s"'@]*@)?{name}{port}(?=/)""".encode())
        context = ssl.create_default_context()
        if {host, self._url.hostname} & set(settings["unverified_hosts"]):  # This is pip's `trusted-host`.
            context.check_hostname, context.verify_mode = False, ssl.CERT_NONE
        self._opener = urllib.request.build_opener(_NoRedirects, urllib.request.HTTPSHandler(context=context))

    def serves(self, path: str) -> bool:
        """Tells whether the path is one of the index's pages or a package. The host's other pages stay closed."""
        plain = unquote(path)
        if re.search(r"(^|/)\.\.(/|$)|[;\\%?#\0-\x1f]", plain):
            return False
        is_page = posixpath.join(plain, "").startswith(posixpath.join(unquote(self._url.path) or "/", ""))
        is_page = is_page and "/-/" not in plain  # An npm registry has the user's account there.
        # The folders that it shares with the index may have any name.
        rest = plain[len(posixpath.commonprefix([plain, unquote(self._url.path)]).rpartition("/")[0]) :]
        is_package = _PACKAGE_FILE.fullmatch(plain) and _RELEASED_FILE.fullmatch(rest)
        return is_page or path in self._redirected_to or bool(is_package)

    def fetch(self, method: str, target: str, headers: dict[str, str]) -> Any:
        headers = {**headers, "Authorization": self._authorization}
        request = urllib.request.Request(self._origin + target, headers=headers, method=method)
        try:
            return self._opener.open(request, timeout=_TIMEOUT_SECONDS)
        except HTTPError as response:
            return response

    def redirect(self, target: str, location: str) -> str:
        """Returns a redirect's location as the installer should see it, and allows that path from now on."""
        absolute = urljoin(self._origin + target, location)
        if self._own_link.match(absolute.encode()):
            self._redirected_to.add(urlsplit(absolute).path)
        return self.rewrite(absolute.encode()).decode()

    def rewrite(self, page: bytes) -> bytes:
        """Points the page's links to this host at the relay, and masks the login if the page repeats it."""
        page = _ROOT_LINK.sub(lambda link: link[1] + self._local.encode(), page)
        page = _LINK_WITHOUT_SCHEME.sub(lambda link: link[1] + f"{self._url.scheme}:".encode(), page)
        page = self._own_link.sub(self._local.encode(), page)
        page = _NEEDS_A_TOKEN.sub(rb"\1false", page)
        for secret in (_basic_login(self._url), unquote(self._url.password or self._url.username or "")):
            if len(secret) >= _MIN_MASKED_LENGTH:  # A shorter one could be part of a package's name.
                page = page.replace(secret.encode(), b"***")
        return page


class _Relay(ThreadingHTTPServer):
    request_queue_size = 128

    def __init__(self, settings: dict[str, Any]) -> None:
        super().__init__(("127.0.0.1", 0), _Handler)
        self.token: str = settings["token"]
        self.proxies = {str(number): urlsplit(url) for number, url in enumerate(settings["proxies"])}
        address = f"http://127.0.0.1:{self.server_port}/{self.token}"
        self.indexes = {
            str(number): _Index(url, f"{address}/{number}", settings) for number, url in enumerate(settings["indexes"])
        }

    def accepts(self, token: str) -> bool:
        return hmac.compare_digest(token.encode(), self.token.encode())


class _Handler(BaseHTTPRequestHandler):
    server: _Relay
    rbufsize = 0  # What follows the headers of a proxy request must stay in the socket.

    def log_message(self, *_: Any) -> None:
        pass

    def _handle(self) -> None:
        try:
            if self.path.startswith("/"):
                self._fetch_from_index()
            else:
                self._pass_to_proxy()
        except (OSError, HTTPException, ValueError) as error:
            self.send_error(502, f"The login relay failed: {type(error).__name__}")

    do_GET = do_HEAD = do_POST = do_CONNECT = _handle

    def _fetch_from_index(self) -> None:
        found = re.fullmatch(r"/(\w+)/(\d+)((/[^?#]*|)(?:\?.*)?)", self.path)
        index = self.server.indexes.get(found[2]) if found and self.server.accepts(found[1]) else None
        if not (found and index and index.serves(found[4] or "/") and self.command in ("GET", "HEAD")):
            self.send_error(403, "Only packages can be fetched through the login relay")
            return
        headers = {name: self.headers[name] for name in ("Accept", "User-Agent") if name in self.headers}
        with index.fetch(self.command, found[3], headers) as response:
            is_package = response.code == 200 and _PACKAGE_FILE.fullmatch(unquote(found[4]))
            # A page is read before the status is sent. One that broke off must not pass for a list with no packages.
            page = b"" if is_package else index.rewrite(response.read())
            self.send_response(response.code)
            self.send_header("Content-Type", response.headers.get("Content-Type", "application/octet-stream"))
            if location := response.headers.get("Location"):
                self.send_header("Location", index.redirect(found[3], location))
            length = response.headers.get("Content-Length") if is_package else str(len(page))
            if length:
                self.send_header("Content-Length", length)
            self.end_headers()
            self.wfile.write(page)
            shutil.copyfileobj(response, self.wfile)

    def _pass_to_proxy(self) -> None:
        login = base64.b64decode(self.headers.get("Proxy-Authorization", "").rpartition(" ")[2]).decode("latin-1")
        number, _, token = login.partition(":")
        proxy = self.server.proxies.get(number)
        if not (proxy and self.server.accepts(token)):
            self.send_response(407)
            self.send_header("Proxy-Authenticate", 'Basic realm="resolve"')
            self.end_headers()
            return
        replaced = {"Proxy-Authorization": f"Basic {_basic_login(proxy)}"}
        if self.command != "CONNECT":  # A second request on the connection would lack the login.
            replaced.update({"Connection": "close", "Proxy-Connection": "close"})
        headers = [*(item for item in self.headers.items() if item[0].title() not in replaced), *replaced.items()]
        head = "".join([f"{self.requestline}\r\n", *(f"{name}: {value}\r\n" for name, value in headers), "\r\n"])
        address = proxy.hostname, proxy.port or _DEFAULT_PORTS[proxy.scheme]
        with socket.create_connection(address, _TIMEOUT_SECONDS) as plain:
            upstream = plain
            if proxy.scheme == "https":
                upstream = ssl.create_default_context().wrap_socket(plain, server_hostname=proxy.hostname)
            upstream.sendall(head.encode("latin-1"))
            threading.Thread(target=_copy, args=(self.connection, upstream), daemon=True).start()
            answer = _read_head(upstream)
            # A proxy's error page may quote the request, with its login.
            is_error = re.match(rb"\S+ [45]", answer)
            self.wfile.write(_BODY_HEADER.sub(b"", answer) if is_error else answer)
            if not is_error:
                _copy(upstream, self.connection)


def _read_head(source: socket.socket) -> bytes:
    """Reads a response up to its body, and no further."""
    head = bytearray()
    while not head.endswith((b"\n\r\n", b"\n\n")) and (byte := source.recv(1)):
        head += byte
    return bytes(head)


def _copy(source: socket.socket, sink: socket.socket) -> None:
    with suppress(OSError):
        for data in iter(lambda: source.recv(1 << 16), b""):
            sink.sendall(data)


def main() -> None:
    relay = _Relay(json.load(sys.stdin))
    if os.fork():
        print(relay.server_port)
        return
    nowhere = os.open(os.devnull, os.O_RDWR)
    for descriptor in range(3):
        os.dup2(nowhere, descriptor)
    relay.serve_forever()


if __name__ == "__main__":
    main()
