"""Records which lines of the changed functions each test runs, and on request what those functions give.

It is loaded only in runs that the gate makes for this purpose. The runs that decide whether tests pass are not traced.
"""

from __future__ import annotations

import json
import os
import re
import sys
import threading
import zlib
from typing import Any

from resolve_probe import FOLDER, WORKSPACE

_CURRENT_TEST = "RESOLVE_PROBE_TEST"  # for the programs that a test starts
_SUSPENDS = 0x20 | 0x80 | 0x200  # the flags of a generator, a coroutine and an asynchronous generator
_ADDRESS = re.compile(r"0x[0-9a-f]+")
_MAX_DEPTH, _MAX_ITEMS, _MAX_CALLS = 4, 50, 200
# Held from the start, because tests replace such things.
_write, _dumps, _settrace, _normpath = os.write, json.dumps, sys.settrace, os.path.normpath


class Watcher:
    """`spans` has the first and last line of each watched function, by file."""

    def __init__(self, spans: dict[str, list[list[int]]], records_results: bool) -> None:
        self._spans, self._records_results = spans, records_results
        self._file = os.open(f"{FOLDER}/watched", os.O_WRONLY | os.O_CREAT | os.O_APPEND)
        self._test, self._folder = os.environ.get(_CURRENT_TEST, ""), os.getcwd()
        self._paths: dict[str, str] = {}
        self._seen: set[tuple[str, int, str, str]] = set()
        self._calls = 0

    def start(self) -> None:
        """Takes the place of any other tracer, such as that of coverage.py."""
        _settrace(self._on_call)
        threading.settrace(self._on_call)

    def begin_test(self, name: str) -> None:
        self._test = os.environ[_CURRENT_TEST] = name
        self._seen, self._calls = set(), 0
        self.start()

    def _on_call(self, frame: Any, event: str, argument: Any) -> Any:
        code = frame.f_code
        path = self._paths.get(code.co_filename)
        if path is None:
            path = _normpath(os.path.join(self._folder, code.co_filename))[len(WORKSPACE) :]
            path = self._paths[code.co_filename] = path if path in self._spans else ""
        if not path:
            return None
        if code.co_name == "<module>":
            self._record(path, 0)
            return None
        for first, last in self._spans[path]:
            if first <= code.co_firstlineno <= last:
                return self._tracer_of(frame, path, first if code.co_firstlineno == first else 0)
        return None

    def _tracer_of(self, frame: Any, path: str, first_line: int) -> Any:
        """Returns the tracer of one call. `first_line` is 0 for a function that lies inside a watched one."""
        code, arguments, before = frame.f_code, None, None
        is_outermost = first_line and not code.co_name.startswith("<")
        self._calls += 1
        if is_outermost and self._records_results and self._calls <= _MAX_CALLS:
            arguments = [frame.f_locals.get(name) for name in code.co_varnames[: code.co_argcount]]
            before = _describe(arguments)
        raised = [""]

        def trace(frame: Any, event: str, value: Any) -> Any:
            if event == "line":
                raised[0] = ""
                self._record(path, frame.f_lineno)
            elif event == "exception":
                raised[0] = value[0].__name__
            elif is_outermost:
                kind = "" if code.co_flags & _SUSPENDS or value is None else type(value).__name__
                self._record(path, first_line, kind, _result(value, raised[0], arguments, before))
            return trace

        return trace

    def _record(self, path: str, line: int, kind: str = "", result: str = "") -> None:
        if (path, line, kind, result) not in self._seen:
            self._seen.add((path, line, kind, result))
            _write(self._file, _dumps([self._test, path, line, kind, result]).encode() + b"\n")


def _result(value: Any, raised: str, arguments: list[Any] | None, before: str | None) -> str:
    """Returns a digest of what a call gave, and did to its arguments. It is empty if the call showed no effect."""
    if arguments is None:
        return ""
    after = _describe(arguments)
    if value is None and not raised and after == before:
        return ""
    return str(zlib.crc32(f"{before} {after} {raised} {_describe(value)}".encode(errors="replace")))


def _describe(value: Any, depth: int = 0) -> str:
    """Writes a value out without running any code of the project's, which could change what the test sees."""
    kind = type(value)
    if depth > _MAX_DEPTH or (isinstance(kind, type) and issubclass(kind, (type, type(sys)))):
        return kind.__name__
    for plain in (bool, int, float, str, bytes):
        if issubclass(kind, plain):
            return hex(value) if kind is int else _ADDRESS.sub("", plain.__repr__(value))
    for container in (dict, list, tuple, set, frozenset):
        if issubclass(kind, container):
            items = list(dict.items(value) if container is dict else container.__iter__(value))
            if container in (set, frozenset):
                return str(sorted(_describe(item, depth + 1) for item in items))
            return f"{len(items)} {[_describe(item, depth + 1) for item in items[:_MAX_ITEMS]]}"
    if kind.__module__ in ("datetime", "decimal", "fractions", "pathlib", "uuid"):
        return repr(value)
    try:
        return kind.__name__ + _describe(object.__getattribute__(value, "__dict__"), depth)
    except (AttributeError, TypeError):
        return kind.__name__


with open(f"{FOLDER}/watch.json") as _request:
    WATCHER = Watcher(**json.load(_request))
WATCHER.start()
sys.settrace = lambda function: None
os.environ["COVERAGE_CORE"] = "pytrace"  # its other tracers do not go through `sys.settrace`
