"""A package index on loopback for pip, npm and Go, each with the package `double`; and projects that need it."""

import base64
import hashlib
import io
import json
import tarfile
import threading
import zipfile
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import urlsplit

LOGIN = "user:secret-of-the-index"

# Builds wheels with no other package's help, so that an install needs nothing but this index.
BACKEND = """
import pathlib, zipfile

def _wheel(folder, files):
    about = "Metadata-Version: 2.1\\nName: shapes\\nVersion: 1\\nRequires-Dist: double"
    files |= {"shapes-1.dist-info/METADATA": about}
    files |= {"shapes-1.dist-info/WHEEL": "Wheel-Version: 1.0\\nRoot-Is-Purelib: true\\nTag: py3-none-any"}
    with zipfile.ZipFile(f"{folder}/shapes-1-py3-none-any.whl", "w") as wheel:
        for name, text in {**files, "shapes-1.dist-info/RECORD": ""}.items():
            wheel.writestr(name, text)
    return "shapes-1-py3-none-any.whl"

def build_wheel(folder, *_, **__):
    made = {"shapes/_version.py": "VERSION = 1"}
    return _wheel(folder, made | {"shapes/__init__.py": pathlib.Path("lib/shapes/__init__.py").read_text()})

def build_editable(folder, *_, **__):
    pathlib.Path("lib/shapes/_version.py").write_text("VERSION = 1")
    return _wheel(folder, {"shapes.pth": str(pathlib.Path("lib").resolve())})
"""
PYTHON_PROJECT = {
    "pyproject.toml": '[build-system]\nrequires = []\nbuild-backend = "backend"\nbackend-path = ["."]\n'
    '[project]\nname = "shapes"\n',
    "backend.py": BACKEND,
    "lib/shapes/__init__.py": "from double import double\n\nfrom ._version import VERSION\n\n"
    "def perimeter(w, h):\n    return double(w) + h\n",
    "tests/test_shapes.py": "from shapes import perimeter\n\ndef test_it():\n    assert perimeter(2, 3) == 10\n",
}
PYTHON_FIX = {"lib/shapes/__init__.py": PYTHON_PROJECT["lib/shapes/__init__.py"].replace("(w) + h", "(w + h)")}


class Index(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.asked, host = [], f"127.0.0.1:{self.server_port}"
        self.variables = {
            "PIP_INDEX_URL": f"http://{LOGIN}@{host}/simple",
            "npm_config_registry": f"http://{host}/npm",
            "GOPROXY": f"http://{host}/go",
            "GOSUMDB": "off",
        }
        self.pages = wheel_pages() | npm_package(f"http://{host}/npm") | go_pages()
        threading.Thread(target=self.serve_forever, args=[0.05], daemon=True).start()


class _Handler(BaseHTTPRequestHandler):
    def log_message(self, *_):
        pass

    def do_GET(self):
        self.server.asked.append(self.path)
        page = self.server.pages.get(self.path)
        self.send_response(200 if page else 404)
        kind = "application/json" if page and page.startswith(b"{") else "application/octet-stream"
        self.send_header("Content-Type", "text/html" if self.path.endswith("/") else kind)
        self.end_headers()
        self.wfile.write(page or b"")


def _zipped(files):
    with zipfile.ZipFile(buffer := io.BytesIO(), "w") as archive:
        for name, text in files.items():
            archive.writestr(name, text)
    return buffer.getvalue()


def wheel_pages(more=None, requires=""):
    files = {
        "double.py": "def double(x):\n    return 2 * x\n",
        "double-1.dist-info/METADATA": "Metadata-Version: 2.1\nName: double\nVersion: 1"
        + (f"\nRequires-Dist: {requires}" if requires else ""),
        "double-1.dist-info/WHEEL": "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any",
        "double-1.dist-info/RECORD": "",
    }
    wheel = "/double-1-py3-none-any.whl"
    return {
        "/simple/double/": f'<!DOCTYPE html><a href="{wheel}">it</a>'.encode(),
        wheel: _zipped(files | (more or {})),
    }


def npm_package(registry, name="double", source="module.exports = x => 2 * x"):
    """Returns the pages of version 1.0.0 of a package, for the registry with this address."""
    about, folder = {"name": name, "version": "1.0.0"}, urlsplit(registry).path
    with tarfile.open(fileobj=(buffer := io.BytesIO()), mode="w:gz") as archive:
        for path, text in {"package.json": json.dumps(about), "index.js": source}.items():
            (entry := tarfile.TarInfo(f"package/{path}")).size = len(text)
            archive.addfile(entry, io.BytesIO(text.encode()))
    file = f"{name}/-/{name.rpartition('/')[2]}-1.0.0.tgz"
    dist = {"tarball": f"{registry}/{file}", "shasum": hashlib.sha1(buffer.getvalue()).hexdigest()}
    versions = {"1.0.0": about | {"dist": dist}}
    listing = json.dumps({"name": name, "dist-tags": {"latest": "1.0.0"}, "versions": versions}).encode()
    listings = {f"{folder}/{name.replace('/', slash)}": listing for slash in ("%2f", "%2F")}
    return listings | {f"{folder}/{file}": buffer.getvalue()}


GO_MODULE = {
    "go.mod": "module example.org/double\n",
    "it.go": "package double\n\nfunc Of(x int) int { return 2 * x }\n",
}


def go_sums():
    """Returns the `go.sum` of a module that requires `double`."""

    def summed(files):
        lines = "".join(f"{hashlib.sha256(text.encode()).hexdigest()}  {name}\n" for name, text in sorted(files))
        return "h1:" + base64.b64encode(hashlib.sha256(lines.encode()).digest()).decode()

    name = "example.org/double v1.0.0"
    whole = summed((f"{name.replace(' ', '@')}/{path}", text) for path, text in GO_MODULE.items())
    return f"{name} {whole}\n{name}/go.mod {summed([('go.mod', GO_MODULE['go.mod'])])}\n"


def go_pages(module="example.org/double", files=GO_MODULE):
    stem = f"/go/{module}/@v/v1.0.0"
    return {
        f"/go/{module}/@v/list": b"v1.0.0\n",
        f"{stem}.info": b'{"Version": "v1.0.0"}',
        f"{stem}.mod": files["go.mod"].encode(),
        f"{stem}.zip": _zipped({f"{module}@v1.0.0/{name}": text for name, text in files.items()}),
    }
