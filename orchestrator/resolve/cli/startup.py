"""Spares the command's process what its libraries import and it never uses.

Nothing here depends on a library's version. A package that is put off is imported whole once a name in it is wanted,
and one that is withheld is one that its importer does without when it is not installed.
"""

import sys
import threading
from collections.abc import Sequence
from functools import partial
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from types import ModuleType
from typing import Any

# LangGraph needs one small module of each, and their `__init__` imports hundreds.
_PUT_OFF = ("langsmith.types", "langgraph_sdk")
# For httpx's own command line, and structlog's coloured tracebacks.
_WITHHELD_FROM = {"httpx": "click", "structlog": "rich"}

_here = threading.local()


def trim() -> None:
    """For a process that is resolve's own."""
    if not any(isinstance(finder, _Finder) for finder in sys.meta_path):
        sys.meta_path.insert(0, _Finder())


class _Finder:
    def find_spec(self, name: str, path: Sequence[str] | None, target: ModuleType | None = None) -> ModuleSpec | None:
        if name == getattr(_here, "withheld", None):
            raise ModuleNotFoundError(f"No module named {name!r}", name=name)
        if name not in _PUT_OFF and name not in _WITHHELD_FROM:
            return None
        spec = PathFinder.find_spec(name, path)
        if not (spec and spec.origin and type(spec.loader) is SourceFileLoader):
            return None
        spec.loader = (_PuttingOff if name in _PUT_OFF else _Withholding)(name, spec.origin)
        return spec


class _PuttingOff(SourceFileLoader):
    def exec_module(self, module: ModuleType) -> None:
        vars(module)["__getattr__"] = partial(self._wanted, module)

    def _wanted(self, module: ModuleType, name: str) -> Any:
        if vars(module).pop("__getattr__", None):
            super().exec_module(module)
        return getattr(module, name)


class _Withholding(SourceFileLoader):
    def exec_module(self, module: ModuleType) -> None:
        before, _here.withheld = getattr(_here, "withheld", None), _WITHHELD_FROM[self.name]
        try:
            super().exec_module(module)
        finally:
            _here.withheld = before
