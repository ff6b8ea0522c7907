"""Keeps LangChain from tracing our graphs, whatever the environment says. Other graphs in the process are left alone.

With LANGSMITH_TRACING it would send a run's state out, and with the older LANGCHAIN_TRACING it would refuse to run.
LangSmith's own switch covers only the first, and importing LangSmith takes a tenth of a run's start-up and memory.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any

from langchain_core.callbacks import AsyncCallbackManager

_is_tracing_off = ContextVar("is_tracing_off", default=False)
_configure_from_environment = vars(AsyncCallbackManager)["configure"].__func__


@contextmanager
def no_tracing() -> Iterator[None]:
    token = _is_tracing_off.set(True)
    try:
        yield
    finally:
        _is_tracing_off.reset(token)


def _configure(manager_class: type[AsyncCallbackManager], *arguments: Any, **keywords: Any) -> Any:
    if _is_tracing_off.get():
        return manager_class(handlers=[])
    return _configure_from_environment(manager_class, *arguments, **keywords)


AsyncCallbackManager.configure = classmethod(_configure)  # type: ignore[method-assign,assignment]
