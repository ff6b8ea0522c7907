"""A coding agent that returns a patch with proof. Each name is imported when first used, so that starting is quick."""

import importlib
from typing import TYPE_CHECKING

__all__ = ["Event", "ResolveError", "Result", "UsageError", "run", "stream"]

if TYPE_CHECKING:
    from resolve.core.errors import ResolveError, UsageError
    from resolve.core.events import Event
    from resolve.core.result import Result
    from resolve.library import run, stream
else:
    _MODULES = {
        "Event": "core.events",
        "ResolveError": "core.errors",
        "Result": "core.result",
        "UsageError": "core.errors",
        "run": "library",
        "stream": "library",
    }

    def __getattr__(name):
        if name not in _MODULES:
            raise AttributeError(f"module 'resolve' has no attribute {name!r}")
        return getattr(importlib.import_module(f"resolve.{_MODULES[name]}"), name)

    def __dir__():
        return __all__
