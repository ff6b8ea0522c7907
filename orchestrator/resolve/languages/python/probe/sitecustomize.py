"""Python loads this at start-up inside the gate's sandbox. It attaches the probe to a test runner, if one is imported.

The files of this folder run in the user's image, so they need only the standard library of Python 3.7.
"""

from __future__ import annotations

import os
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


def _attach_to_pytest(config: Any) -> None:
    __import__("resolve_probe_pytest")  # now, before anything alters sys.path
    config.default_plugins = (*config.default_plugins, "resolve_probe_pytest")


def _attach_to_unittest(unittest: Any) -> None:
    __import__("resolve_probe_unittest").attach(unittest)


class _AfterImport:
    def __init__(self) -> None:
        self.waiting = {"_pytest.config": _attach_to_pytest, "unittest": _attach_to_unittest}

    def find_spec(self, name: str, path: Any = None, target: Any = None) -> Any:
        if name not in self.waiting:
            return None
        from importlib.machinery import PathFinder

        # It keeps waiting, because `python -m` looks a module up once before it imports it.
        attach, spec = self.waiting[name], PathFinder.find_spec(name, path)
        loader: Any = spec and spec.loader
        if loader:
            execute = loader.exec_module

            def execute_and_attach(module: Any) -> None:
                execute(module)
                attach(module)

            loader.exec_module = execute_and_attach
        return spec


def _run_the_one_that_this_hides() -> None:
    here = os.path.dirname(__file__)
    for folder in sys.path:
        hidden = os.path.join(folder, "sitecustomize.py")
        if folder != here and os.path.isfile(hidden):
            with open(hidden, "rb") as file:
                exec(compile(file.read(), hidden, "exec"), {"__name__": __name__, "__file__": hidden})
            return


sys.meta_path.insert(0, _AfterImport())
if os.path.exists(os.path.join(os.path.dirname(__file__), "watch.json")):
    __import__("resolve_probe_watch")
_run_the_one_that_this_hides()
