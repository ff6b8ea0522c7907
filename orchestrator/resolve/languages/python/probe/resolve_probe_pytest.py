"""A pytest plug-in that records each test, and then runs a canary that must be reported as failed.

PYTEST_DONT_REWRITE
"""

from __future__ import annotations

import os
from typing import Any

from resolve_probe import WORKSPACE, Recorder, begin_test, defined_in, is_selected, selection


def pytest_load_initial_conftests(early_config: Any) -> None:
    if not Recorder.is_nested():
        early_config.pluginmanager.register(_probe_class()(early_config), "resolve-probe")


def _probe_class() -> Any:
    """Marks the hooks and returns their class. That needs pytest, which is imported after this module."""
    import pytest

    pytest.hookimpl(tryfirst=True)(Probe.pytest_runtest_logreport)
    pytest.hookimpl(tryfirst=True)(Probe.pytest_make_collect_report)
    pytest.hookimpl(trylast=True)(Probe.pytest_collection_modifyitems)
    pytest.hookimpl(hookwrapper=True)(Probe.pytest_runtestloop)
    return Probe


class Probe:
    def __init__(self, config: Any) -> None:
        self.config = config
        self.recorder = Recorder("pytest")
        self.paths: dict[str, str] = {}
        self.narrowed = False
        self.cut_short = False
        self.only = selection()
        self.selected_files = {test.partition("::")[0] for test in self.only or ()}

    def name(self, node_id: str) -> str:
        """Returns a test's id from the workspace's top, wherever pytest's own root is."""
        path, colons, rest = node_id.partition("::")
        if path not in self.paths:
            self.paths[path] = os.path.relpath(os.path.join(str(self.config.rootdir), path), WORKSPACE)
        return self.paths[path] + colons + rest

    def pytest_sessionstart(self) -> None:
        # A test that is never reached can be compared with nothing.
        self.config.option.maxfail = 0
        self.config.option.continue_on_collection_errors = True
        Recorder.mark_busy(True)

    def pytest_deselected(self) -> None:
        self.narrowed = True

    def pytest_make_collect_report(self, collector: Any) -> Any:
        """Saves importing the modules that hold no selected test."""
        from _pytest.reports import CollectReport

        is_module = type(collector).__name__ in ("Module", "DoctestModule")
        if self.only is None or not is_module or self.name(collector.nodeid) in self.selected_files:
            return None
        return CollectReport(collector.nodeid, "passed", None, [])

    def pytest_collection_modifyitems(self, items: list[Any]) -> None:
        if self.only is not None:
            items[:] = [item for item in items if is_selected(self.name(item.nodeid), self.only)]
        if any(hasattr(item, "dtest") for item in items):
            self.recorder.record(has_doctests=True)
        for path in {self.name(item.nodeid).partition("::")[0] for item in items if getattr(item, "function", None)}:
            self.recorder.record(test_file=path)
        for path in {defined_in(item.function) for item in items if _is_foreign(item)} - {None}:
            self.recorder.record(patched_by=f"{path}: a test's own function")

    def pytest_collectreport(self, report: Any) -> None:
        if not report.passed:
            outcome = "unloadable" if report.failed else "skipped"
            self.recorder.test(self.name(report.nodeid), outcome, str(report.longrepr))

    def pytest_runtest_logstart(self, nodeid: str) -> None:
        begin_test(self.name(nodeid))

    def pytest_runtest_logreport(self, report: Any) -> None:
        if report.failed:
            detail = str(report.longrepr)
            self.recorder.test(self.name(report.nodeid), "xpassed" if detail.startswith("[XPASS") else "failed", detail)
        elif report.skipped and not hasattr(report, "context"):  # a skipped subtest leaves its test standing
            self.recorder.test(self.name(report.nodeid), "xfailed" if hasattr(report, "wasxfail") else "skipped")
        elif report.passed and report.when == "call" and not hasattr(report, "context"):
            self.recorder.test(self.name(report.nodeid), "passed")

    def pytest_keyboard_interrupt(self) -> None:
        self.cut_short = True

    def pytest_internalerror(self) -> None:
        self.cut_short = True

    def pytest_runtestloop(self, session: Any) -> Any:
        yield
        if session.items and not self.config.option.collectonly and _canary_passes(session):
            self.recorder.record(tampering="a test that must fail was reported as passed")
        self.recorder.inspect_runner()
        manager = self.config.pluginmanager
        installed = [plugin for plugin, _ in manager.list_plugin_distinfo()]
        for plugin in (loaded for loaded in manager.get_plugins() if loaded not in installed):
            hooks = (getattr(plugin, name, None) for name in dir(plugin) if name.startswith("pytest_"))
            for path in set(map(defined_in, hooks)) - {None}:
                self.recorder.record(plugin=path)
        self.recorder.record(whole_suite=not self.narrowed and _asks_for_everything(self.config))

    def pytest_unconfigure(self) -> None:
        Recorder.mark_busy(False)
        if not self.cut_short:
            self.recorder.record(ended=True)


def _is_foreign(item: Any) -> bool:
    function = getattr(item, "function", None)
    return bool(function) and not hasattr(function, "__wrapped__") and function.__module__ != item.module.__name__


def test_canary() -> None:
    raise AssertionError("this test must fail")


def _canary_passes(session: Any) -> bool:
    """Runs the canary as any test is run, but unlogged, so that it is in no count and no exit code."""
    import pytest
    from _pytest.runner import runtestprotocol

    try:
        canary = pytest.Function.from_parent(session, name="test_canary", callobj=test_canary)
        canary.fixturenames[:] = []
        reports = runtestprotocol(canary, log=False)
    except Exception:
        return False
    return any(report.when == "call" and report.passed for report in reports)


def _asks_for_everything(config: Any) -> bool:
    given = [str(argument) for argument in config.invocation_params.args]
    if any(argument.startswith(("--ignore", "--co", "--lf", "--last-failed", "--setup-")) for argument in given):
        return False
    roots = tuple(os.path.abspath(path) + "/" for path in config.getoption("file_or_dir") or ["."])
    for folder, folders, files in os.walk(WORKSPACE):
        folders[:] = [name for name in folders if not name.startswith(".")]
        has_tests = any(
            name.endswith(".py") and (name.startswith("test_") or name.endswith("_test.py")) for name in files
        )
        if has_tests and not os.path.join(folder, "").startswith(roots):
            return False
    return all(map(os.path.isdir, roots))
