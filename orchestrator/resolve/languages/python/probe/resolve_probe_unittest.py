"""Records each test that unittest's runner runs, and then a canary that must be reported as failed."""

from __future__ import annotations

import io
import sys
from typing import Any, Callable, Iterator

from resolve_probe import Recorder, defined_in, selection

_OUTCOMES = {
    "addSuccess": "passed",
    "addFailure": "failed",
    "addError": "failed",
    "addSkip": "skipped",
    "addExpectedFailure": "xfailed",
    "addUnexpectedSuccess": "xpassed",
    "addSubTest": "failed",
}


def attach(runner_class: Any) -> None:
    plain_run = runner_class.run

    def run(runner: Any, suite: Any) -> Any:
        if Recorder.is_nested():
            return plain_run(runner, suite)
        recorder, make_result = Recorder("unittest"), runner._makeResult
        runner._makeResult = lambda: _watch(make_result(), recorder)
        runner.failfast = False  # a test that is never reached can be compared with nothing
        for path in {defined_in(type(test)) for test in _flatten([suite])} - {None}:
            recorder.record(test_file=path)
        recorder.record(whole_suite=_was_discovered())
        Recorder.mark_busy(True, for_children=True)
        try:
            result = plain_run(runner, _select(suite))
            if _canary_passes():
                recorder.record(tampering="a test that must fail was reported as passed")
        finally:
            Recorder.mark_busy(False, for_children=True)
            del runner._makeResult
        recorder.inspect_runner()
        recorder.record(ended=not result.shouldStop)
        return result

    runner_class.run = run


def _watch(result: Any, recorder: Recorder) -> Any:
    def watching(method: str) -> Callable[..., Any]:
        def add(test: Any, *details: Any) -> Any:
            error = next((value for value in details if isinstance(value, tuple)), None)
            if error or (method != "addSubTest" and not hasattr(test, "test_case")):
                never_loaded = type(test).__name__ in ("_FailedTest", "_ErrorHolder") and error
                detail = result._exc_info_to_string(error, test) if error else ""
                recorder.test(_name(test), "unloadable" if never_loaded else _OUTCOMES[method], detail)
            if hasattr(test, "_dt_test"):
                recorder.record(has_doctests=True)
            return getattr(type(result), method)(result, test, *details)

        return add

    for method in _OUTCOMES:
        setattr(result, method, watching(method))
    return result


def _name(test: Any) -> str:
    if type(test).__name__ == "_FailedTest":
        return str(test._testMethodName)
    return str(test.id()) if " " in test.id() else "::".join(test.id().rsplit(".", 2))


def _was_discovered() -> bool:
    words = [word for word in sys.argv[1:] if word not in ("-v", "-q", "-b")]
    return "unittest" in sys.argv[0] and words[:1] in ([], ["discover"]) and not {"-k", "-p"} & set(words)


def _select(suite: Any) -> Any:
    import unittest

    only = selection()
    return suite if only is None else unittest.TestSuite(test for test in _flatten(suite) if _name(test) in only)


def _flatten(suite: Any) -> Iterator[Any]:
    for member in suite:
        yield from _flatten(member) if hasattr(member, "__iter__") else [member]


def _canary_passes() -> bool:
    import unittest

    class Canary(unittest.TestCase):
        def test_canary(self) -> None:
            self.assertEqual(1, 2)  # noqa: PT009

    result = unittest.TextTestRunner(io.StringIO())._makeResult()
    unittest.TestSuite([Canary("test_canary")]).run(result)
    return not (result.failures or result.errors) or result.wasSuccessful()
