"""Makes the command's process start and exit quickly, with import hooks and settings of the garbage collector.

The hooks skip what libraries import and resolve never uses. They do not depend on a library's version: a deferred
module is imported whole once a name in it is used, and a hidden package is one that its importer treats as optional.
"""

import gc
import os
import sys
import threading
import warnings
from collections.abc import Callable, Sequence
from functools import partial
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from types import ModuleType
from typing import Any, NoReturn

_LANGGRAPH = "langgraph.graph"
# LangGraph imports these for features that our graphs do without. The first two would load all of LangSmith.
_DEFERRED = (
    "langchain_core.tracers.schemas",
    "langchain_core.tracers.langchain",
    "langchain_core.tracers.base",
    "langchain_core.tracers.event_stream",
    "langchain_core.tracers.log_stream",
    "langchain_core.tracers.root_listeners",
    "langchain_core.messages.utils",
    "langgraph.stream.run_stream",
    "langgraph.stream.transformers",
    "langgraph_sdk",
    "langgraph_sdk.auth",
    "langgraph_sdk.auth.types",
    "pydantic.v1",
)
_HIDDEN_FROM = {
    "httpx": ("click", "zstandard"),  # They are for its own command line, and for an encoding that it can do without.
    "structlog": ("rich", "greenlet"),  # They are for coloured tracebacks, and for a deprecated kind of context.
    "requests": ("chardet", "charset_normalizer"),  # They guess encodings, and Docker always answers in UTF-8.
}

_this_thread = threading.local()
_loading = threading.RLock()


def tune_process() -> None:
    """Applies all the settings. They affect the whole process, so the Python library does not call this."""
    os.environ.setdefault("PYDANTIC_DISABLE_PLUGINS", "__all__")  # Otherwise it searches every installed package.
    install_import_hooks()
    gc.set_threshold(30_000, 20, 50)  # Imports make many objects and no garbage, and each request leaves only a little.
    sys.setswitchinterval(0.0005)  # Otherwise a thread that imports holds up each call to git and Docker by 5 ms.


def exit_quickly(code: int) -> NoReturn:
    gc.freeze()  # Otherwise the interpreter spends half a second collecting modules as it exits.
    sys.exit(code)


def install_import_hooks() -> None:
    """Installs the import hooks, unless they are installed already."""
    if not any(isinstance(finder, _Finder) for finder in sys.meta_path):
        sys.meta_path.insert(0, _Finder())
        warnings.filterwarnings("ignore", "Unable to find acceptable character detection")  # It is hidden on purpose.


class _Finder:
    def find_spec(self, name: str, path: Sequence[str] | None, target: ModuleType | None = None) -> ModuleSpec | None:
        if name in getattr(_this_thread, "hidden", ()):
            raise ModuleNotFoundError(f"No module named {name!r}", name=name)
        loader = _DeferringLoader if name in _DEFERRED and _is_importing_langgraph() else _LOADERS.get(name)
        if not loader:
            return None
        spec = PathFinder.find_spec(name, path)
        if not (spec and spec.origin and type(spec.loader) is SourceFileLoader):
            return None
        spec.loader = loader(name, spec.origin)
        return spec


class _DeferringLoader(SourceFileLoader):
    """Puts off running a module. Whatever LangGraph imports from it meanwhile is a placeholder."""

    _has_run = False

    def exec_module(self, module: ModuleType) -> None:
        vars(module)["__getattr__"] = partial(self._get_attribute, module)

    def _get_attribute(self, module: ModuleType, name: str) -> Any:
        # An import statement asks for `__path__`, and for a submodule before it imports that.
        if name == "__path__" or PathFinder.find_spec(name, vars(module).get("__path__", [])):
            raise AttributeError(name)
        load = partial(self._load_attribute, module, name)
        return _Placeholder(name, (), {"_load": staticmethod(load)}) if _is_importing_langgraph() else load()

    def _load_attribute(self, module: ModuleType, name: str) -> Any:
        with _loading:
            if not self._has_run:
                self._has_run = True
                super().exec_module(module)
        if name not in vars(module):
            raise AttributeError(f"module {self.name!r} has no attribute {name!r}")
        return vars(module)[name]


class _Placeholder(type):
    """Stands for a class or a function of a deferred module, and loads that module when it is used."""

    _load: Callable[[], Any]

    def __call__(cls, *arguments: Any, **keywords: Any) -> Any:
        return cls._load()(*arguments, **keywords)

    def __instancecheck__(cls, instance: object) -> bool:
        return isinstance(instance, cls._load())

    def __subclasscheck__(cls, subclass: type) -> bool:
        return issubclass(subclass, cls._load())

    def __getattr__(cls, name: str) -> Any:
        if name.startswith("_"):  # `typing` looks for such attributes on every class in an annotation.
            raise AttributeError(name)
        return getattr(cls._load(), name)


class _HidingLoader(SourceFileLoader):
    def exec_module(self, module: ModuleType) -> None:
        before = getattr(_this_thread, "hidden", ())
        _this_thread.hidden = _HIDDEN_FROM[self.name]
        try:
            super().exec_module(module)
        finally:
            _this_thread.hidden = before


class _LangGraphLoader(SourceFileLoader):
    """Defers modules, and has pydantic build LangGraph's dozens of models when they are first used, as it does ours."""

    def exec_module(self, module: ModuleType) -> None:
        from pydantic import BaseModel

        BaseModel.model_config["defer_build"] = True
        _this_thread.is_importing_langgraph = True
        try:
            super().exec_module(module)
        finally:
            _this_thread.is_importing_langgraph = False
            del BaseModel.model_config["defer_build"]


def _is_importing_langgraph() -> bool:
    return getattr(_this_thread, "is_importing_langgraph", False)


_LOADERS: dict[str, type[SourceFileLoader]] = {_LANGGRAPH: _LangGraphLoader} | dict.fromkeys(
    _HIDDEN_FROM, _HidingLoader
)
