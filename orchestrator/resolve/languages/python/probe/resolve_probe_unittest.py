"""Records each test of a unittest suite, and then runs a canary that must be reported as failed.

It watches the outermost suite and not the runner, because Django and many projects bring a runner of their own.
"""

from __future__ import annotations

import io
import os
import re
import sys
from typing import Any, Callable, Iterator

from resolve_probe import WORKSPACE, Recorder, begin_test, defined_in, in_workspace, is_selected, selection

_OUTCOMES = {
    "addSuccess": "passed",
    "addFailure": "failed",
    "addError": "failed",
    "addSkip": "skipped",
    "addExpectedFailure": "xfailed",
    "addUnexpectedSuccess": "xpassed",
    "addSubTest": "failed",
}
_STANDS_FOR_A_MODULE = ("_FailedTest", "ModuleSkipped")
_FIXTURE = re.compile(r"(\w+) \((.*)\)")


def attach(unittest: Any) -> None:
    unittest.BaseTestSuite.__call__ = _recording(unittest.BaseTestSuite.__call__)
    unittest.TestSuite.run = _recording(unittest.TestSuite.run)
    plain_run = unittest.TextTestRunner.run

    def run(runner: Any, test: Any) -> Any:
        is_alone = isinstance(test, unittest.TestCase) and not Recorder.is_nested()
        return plain_run(runner, unittest.BaseTestSuite([test]) if is_alone else test)

    unittest.TextTestRunner.run = run


def _recording(plain_run: Callable[..., Any]) -> Callable[..., Any]:
    def run(suite: Any, result: Any, *arguments: Any, **options: Any) -> Any:
        if Recorder.is_nested():
            return plain_run(suite, result, *arguments, **options)
        watcher = _Watcher(suite, result)
        Recorder.mark_busy(True, for_children=True)
        try:
            returned = plain_run(suite, result, *arguments, **options)
            watcher.finish()
        finally:
            Recorder.mark_busy(False, for_children=True)
        return returned

    return run


class _Watcher:
    """Records what one suite reports to its result. Django's parallel workers report through that result too."""

    def __init__(self, suite: Any, result: Any) -> None:
        self._result, self._recorder = result, Recorder("unittest")
        self._folder = os.path.relpath(os.getcwd(), WORKSPACE)
        only = selection()
        if only is not None:
            self._select(suite, only)
        tests = list(_flatten(suite))
        self._names = [(type(test), self._name(test)) for test in tests]
        for path in {defined_in(type(test)) for test in tests} - {None}:
            self._recorder.record(test_file=path)
        self._recorder.record(whole_suite=_was_discovered())
        self._recorder.record(has_doctests=any(hasattr(test, "_dt_test") for test in tests))
        suite.failfast = result.failfast = False  # a test that is never reached can be compared with nothing
        self._methods = {method: getattr(result, method) for method in _OUTCOMES if hasattr(result, method)}
        for method in self._methods:
            setattr(result, method, self._watching(method))
        if hasattr(result, "startTest"):
            self._methods["startTest"], result.startTest = result.startTest, self._start_test

    def finish(self) -> None:
        for method, plain in self._methods.items():
            setattr(self._result, method, plain)
        if _canary_passes():
            self._recorder.record(tampering="a test that must fail was reported as passed")
        self._recorder.inspect_runner()
        self._recorder.record(ended=not getattr(self._result, "shouldStop", False))

    def _start_test(self, test: Any) -> Any:
        begin_test(self._name(test))
        return self._methods["startTest"](test)

    def _watching(self, method: str) -> Callable[..., Any]:
        def add(test: Any, *details: Any, **named: Any) -> Any:
            error = next((value for value in (*details, *named.values()) if isinstance(value, tuple)), None)
            if hasattr(test, "test_case"):  # a subtest. One that is skipped leaves its test standing.
                self._recorder.test(self._name(test.test_case), "failed" if error else "passed")
            elif error or method != "addSubTest":
                outcome = "unloadable" if error and type(test).__name__ == "_FailedTest" else _OUTCOMES[method]
                for name in self._reported_names(test):
                    self._recorder.test(name, outcome, _describe(error, test) if error else "")
            return self._methods[method](test, *details, **named)

        return add

    def _reported_names(self, test: Any) -> list[str]:
        """Returns the tests that a report is about. That of a class's or a module's fixture is about all of theirs."""
        fixture = _FIXTURE.fullmatch(test.id()) if type(test).__name__ == "_ErrorHolder" else None
        if not fixture:
            return [self._name(test)]
        names = [name for owner, name in self._names if fixture[2] in _fixture_owners(owner)]
        return names or [f"{self._folder}::{test.id()}"]

    def _name(self, test: Any) -> str:
        """Returns the id that pytest would give a test: its file from the workspace's top, its class and its method."""
        if type(test).__name__ in _STANDS_FOR_A_MODULE:
            return _file_of_module(test._testMethodName) or f"{self._folder}::{test._testMethodName}"
        if hasattr(test, "_dt_test"):
            return f"{in_workspace(test._dt_test.filename or '') or self._folder}::{test._dt_test.name}"
        path, name, prefix = defined_in(type(test)), str(test.id()), type(test).__module__ + "."
        if path and name.startswith(prefix):
            return f"{path}::{name[len(prefix) :].replace('.', '::', 1)}"
        return f"{path or self._folder}::{name}"

    def _select(self, suite: Any, only: set[str]) -> None:
        """Removes the other tests in place, since a suite of a special class may prepare for its tests."""
        for member in filter(_is_suite, suite):
            self._select(member, only)
        tests = getattr(suite, "_tests", ())
        suite._tests = [test for test in tests if _is_suite(test) or is_selected(self._name(test), only)]


def _is_suite(member: Any) -> bool:
    return hasattr(member, "__iter__")


def _flatten(suite: Any) -> Iterator[Any]:
    for member in suite:
        if _is_suite(member):
            yield from _flatten(member)
        elif member is not None:  # a suite forgets each test that it has run
            yield member


def _fixture_owners(test_class: type) -> tuple[str, str]:
    return test_class.__module__, f"{test_class.__module__}.{test_class.__qualname__}"


def _file_of_module(name: str) -> str | None:
    stems = (os.path.join(folder, *name.split(".")) for folder in map(str, sys.path))
    paths = (stem + ending for stem in stems for ending in (".py", "/__init__.py"))
    return next((in_workspace(path) for path in paths if os.path.isfile(path)), None)


def _describe(error: Any, test: Any) -> str:
    result: Any = sys.modules["unittest"].TestResult()
    return str(result._exc_info_to_string(error, test))


def _was_discovered() -> bool:
    words = [word for word in sys.argv[1:] if word not in ("-v", "-q", "-b")]
    return "unittest" in sys.argv[0] and words[:1] in ([], ["discover"]) and not {"-k", "-p"} & set(words)


def _canary_passes() -> bool:
    import unittest

    class Canary(unittest.TestCase):
        def test_canary(self) -> None:
            self.assertEqual(1, 2)  # noqa: PT009

    result = unittest.TextTestRunner(io.StringIO())._makeResult()
    unittest.TestSuite([Canary("test_canary")]).run(result)
    return not (result.failures or result.errors) or result.wasSuccessful()
