"""A package index that wants a login, on loopback. It also stands in for a proxy that wants one."""

import base64

from tests.support.packages import Index, _Handler, _zipped

USER, PASSWORD = "me", "correct-horse-battery"
BASIC = "Basic " + base64.b64encode(f"{USER}:{PASSWORD}".encode()).decode()


class PrivateIndex(Index):
    """`logins` has the login of each request, and `redirects` maps a path to where it has moved."""

    def __init__(self):
        super().__init__()
        self.RequestHandlerClass = _PrivateHandler
        self.logins, self.redirects = [], {}
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.url_with_login = self.url.replace("//", f"//{USER}:{PASSWORD}@")

    def offer_empty_package(self, name):
        wheel, folder = f"/{name}-1-py3-none-any.whl", f"{name}-1.dist-info"
        self.pages[f"/simple/{name}/"] = f'<!DOCTYPE html><a href="{wheel}">it</a>'.encode()
        self.pages[wheel] = _zipped(
            {
                f"{folder}/METADATA": f"Metadata-Version: 2.1\nName: {name}\nVersion: 1",
                f"{folder}/WHEEL": "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any",
                f"{folder}/RECORD": "",
            }
        )

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()


class _PrivateHandler(_Handler):
    def do_GET(self):
        is_for_proxy = not self.path.startswith("/")
        login = self.headers["Proxy-Authorization" if is_for_proxy else "Authorization"]
        self.server.logins.append(login)
        if login != BASIC:
            self.send_error(407 if is_for_proxy else 401)
        elif self.path in self.server.redirects:
            self.send_response(302)
            self.send_header("Location", self.server.redirects[self.path])
            self.end_headers()
        else:
            super().do_GET()

    def do_CONNECT(self):
        """Open a tunnel that leads nowhere, and echoes one line."""
        self.server.logins.append(self.headers["Proxy-Authorization"])
        self.send_response(200)
        self.end_headers()
        self.wfile.write(self.rfile.readline())
