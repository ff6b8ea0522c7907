"""A package index that wants a login, on loopback. It also stands in for a proxy that wants one."""

import base64
import hashlib

from tests.support.packages import Index, _Handler, _zipped

USER, PASSWORD = "me", "correct-horse-battery"
BASIC = "Basic " + base64.b64encode(f"{USER}:{PASSWORD}".encode()).decode()


class PrivateIndex(Index):
    """`logins` has the login of each request, and `redirects` maps a path to where it has moved.

    `accepted` is the value that the header with the login must have.
    """

    def __init__(self):
        super().__init__()
        self.RequestHandlerClass = _PrivateHandler
        self.logins, self.redirects, self.accepted = [], {}, BASIC
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.url_with_login = self.url.replace("//", f"//{USER}:{PASSWORD}@")

    def offer_package(self, name, version=1, source=""):
        """Offers a Python package of one module, beside its other versions. Returns its wheel's address and hash."""
        wheel, folder = f"/{name}-{version}-py3-none-any.whl", f"{name}-{version}.dist-info"
        files = {
            f"{name}.py": source,
            f"{folder}/METADATA": f"Metadata-Version: 2.1\nName: {name}\nVersion: {version}\n",
            f"{folder}/WHEEL": "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n",
        }
        self.pages[wheel] = _zipped(files | {f"{folder}/RECORD": "".join(f"{path},,\n" for path in files)})
        digest = hashlib.sha256(self.pages[wheel]).hexdigest()
        page = self.pages.get(f"/simple/{name}/", b"<!DOCTYPE html>")
        self.pages[f"/simple/{name}/"] = page + f'<a href="{wheel}#sha256={digest}">{wheel[1:]}</a>'.encode()
        return self.url + wheel, f"sha256:{digest}"

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()


class _PrivateHandler(_Handler):
    def do_GET(self):
        is_for_proxy = not self.path.startswith("/")
        login = self.headers["Proxy-Authorization" if is_for_proxy else "Authorization"]
        self.server.logins.append(login)
        if login != self.server.accepted:
            self.send_error(407 if is_for_proxy else 401)
        elif self.path in self.server.redirects:
            self.send_response(302)
            self.send_header("Location", self.server.redirects[self.path])
            self.end_headers()
        else:
            super().do_GET()

    def do_HEAD(self):
        self.send_error(405)

    def do_CONNECT(self):
        """Open a tunnel that leads nowhere, and echoes one line."""
        self.server.logins.append(self.headers["Proxy-Authorization"])
        self.send_response(200)
        self.end_headers()
        self.wfile.write(self.rfile.readline())
