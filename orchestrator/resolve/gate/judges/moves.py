"""Stand-ins at the old paths of moved modules, so that the base's tests can still reach the code."""

import json
import posixpath

_PYTHON = """\
import importlib, os, sys

_root = os.path.abspath(__file__)
for _ in range(__name__.count(".") + 1 + __file__.endswith("__init__.py")):
    _root = os.path.dirname(_root)
_new = os.path.relpath(os.path.join(os.path.dirname(__file__), {target}), _root)[: -len(".py")]
sys.modules[__name__] = importlib.import_module(_new.replace(os.sep, ".").replace(".__init__", ""))
"""


def forwarder(old_path: str, new_path: str, old_text: str) -> bytes | None:
    """None for a language whose modules cannot be forwarded."""
    target = json.dumps("./" + posixpath.relpath(new_path, posixpath.dirname(old_path) or "."))
    if old_path.endswith(".py") and new_path.endswith(".py"):
        return _PYTHON.format(target=target).encode()
    if not old_path.endswith((".js", ".cjs", ".mjs")):
        return None
    if "module.exports" in old_text or "exports." in old_text:
        return f"module.exports = require({target});\n".encode()
    default = f"export {{ default }} from {target};\n" if "export default" in old_text else ""
    return f"export * from {target};\n{default}".encode()
