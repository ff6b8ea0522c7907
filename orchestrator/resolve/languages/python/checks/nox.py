"""Turns a call of nox into the tasks of its sessions, by reading the noxfile."""

from __future__ import annotations

import ast
import posixpath
import re
from dataclasses import replace
from itertools import takewhile
from typing import TYPE_CHECKING, Any

from resolve.languages.commands.command import UNKNOWN, Command, in_repository, in_sandbox
from resolve.languages.project import Location
from resolve.languages.python.checks.calls import Call, option_values
from resolve.languages.python.checks.needs import Needs
from resolve.languages.python.checks.nox_values import Evaluator, as_text, dotted_name, is_known
from resolve.languages.python.checks.tasks import MAX_FILE_LENGTH, Task
from resolve.languages.python.syntax import parse_module

if TYPE_CHECKING:
    from resolve.core.files import Files

_SESSION_OPTIONS = ("-s", "-e", "--session", "--sessions")
_USUAL_SESSION = re.compile(r"unit|integration|functional|e2e|lint|ruff|flake8|mypy|typ|format|style")
_MAX_SESSIONS = 60
_MAX_STATEMENTS = 1000
_MAX_CALL_DEPTH = 4


def nox_tasks(call: Call, start: Command, files: Files, python: str) -> list[Task]:
    """Returns a task for each session that the call names, or else for each that nox runs by default."""
    options = list(takewhile(lambda word: word != "--", call.arguments))
    path = in_repository(start.folder, next(iter(option_values(options, "-f", "--noxfile")), "noxfile.py")) or ""
    module = parse_module(files.text(path)) if len(files.text(path)) <= MAX_FILE_LENGTH else None
    if not module or {"--list", "-l", "--list-sessions", "--install-only"}.intersection(options):
        return []
    place = replace(start, folder=posixpath.dirname(path), location=Location(path))
    try:
        noxfile = _Noxfile(module, place, list(call.arguments[len(options) + 1 :]), python)
        named = [*_named_sessions(options), *start.variables.get("NOXSESSION", "").split(",")]
        chosen = noxfile.sessions_named(named) or noxfile.default_sessions()
        return noxfile.tasks(chosen)
    except RecursionError:  # an expression that is too deep to follow
        return []


def _named_sessions(options: list[str]) -> list[str]:
    names = option_values(options, *_SESSION_OPTIONS)
    for index, word in enumerate(options):
        if word in _SESSION_OPTIONS:
            names += takewhile(lambda name: not name.startswith("-"), options[index + 2 :])
    return names


class _Noxfile:
    def __init__(self, module: ast.Module, start: Command, arguments: list[str], python: str) -> None:
        self._start, self._arguments, self._python = start, arguments, python
        self._path = start.location.path if start.location else ""
        self._evaluator = Evaluator(start.variables)
        self._functions = {node.name: node for node in module.body if isinstance(node, ast.FunctionDef)}
        self._globals: dict[str, Any] = {"__file__": in_sandbox(self._path), "sys.platform": "linux"}
        self._begin()
        self._follow(module.body, self._globals, "", 0)
        self._sessions: dict[str, tuple[ast.FunctionDef, bool]] = {}
        for function in self._functions.values():
            self._note_session(function)

    def sessions_named(self, names: list[str]) -> list[str]:
        """Returns the sessions that names such as `tests-3.13(django='5.2')` mean."""
        plain = (re.sub(r"(-(\d|pypy|\0).*|\(.*)", "", name) for name in names)
        return [name for name in dict.fromkeys([*names, *plain]) if name in self._sessions]

    def default_sessions(self) -> list[str]:
        """Returns the sessions that nox runs by default. Beside one named for the tests, odd ones are left out."""
        listed = self._globals.get("nox.options.sessions")
        named = self.sessions_named(list(map(as_text, listed))) if isinstance(listed, list) else []
        defaults = named or [name for name, (_, is_default) in self._sessions.items() if is_default]
        main = self.sessions_named(["test", "tests"])
        return [*main, *filter(_USUAL_SESSION.search, defaults)] if main else defaults

    def tasks(self, names: list[str]) -> list[Task]:
        """Returns the tasks of these sessions, and of those that they add with `session.notify`."""
        waiting, tasks = list(names), list[Task]()
        while waiting and len(tasks) < _MAX_SESSIONS:
            name = waiting.pop(0)
            if all(task.name != name for task in tasks):
                self._begin()
                self._enter(self._sessions[name][0], {}, 0, 0)
                tasks.append(Task(tuple(self._commands), Needs(inputs=frozenset([self._path])), name=name))
                waiting += self.sessions_named(self._notified)
        return tasks

    def _begin(self) -> None:
        self._commands: list[Command] = []
        self._notified: list[str] = []
        self._folder, self._variables = self._start.folder, dict(self._start.variables)
        self._statements = self._doubts = 0

    def _note_session(self, function: ast.FunctionDef) -> None:
        for decorator in function.decorator_list:
            keywords = decorator.keywords if isinstance(decorator, ast.Call) else []
            if dotted_name(decorator.func if isinstance(decorator, ast.Call) else decorator).endswith("session"):
                given = {keyword.arg: self._evaluator.value(keyword.value, self._globals) for keyword in keywords}
                self._sessions[as_text(given.get("name", function.name))] = function, given.get("default") is not False

    def _enter(self, function: ast.FunctionDef, given: dict[int | str, Any], session_index: int, depth: int) -> None:
        """Follows a function that gets the session. A parameter of nox's own stays unknown, so it narrows nothing."""
        positional = function.args.args
        if session_index >= len(positional) or depth > _MAX_CALL_DEPTH:
            return
        defaults = dict(zip(reversed(positional), reversed(function.args.defaults), strict=False))
        defaults |= {
            key: value for key, value in zip(function.args.kwonlyargs, function.args.kw_defaults, strict=True) if value
        }
        names = dict(self._globals)
        for index, parameter in enumerate([*positional, *function.args.kwonlyargs]):
            default = self._evaluator.value(defaults.get(parameter), self._globals)
            names[parameter.arg] = given.get(parameter.arg, given.get(index, default))
        session = positional[session_index].arg
        names |= {f"{session}.posargs": self._arguments, f"{session}.python": self._python}
        self._follow(function.body, names, session, depth)

    def _follow(self, statements: list[ast.stmt], names: dict[str, Any], session: str, depth: int) -> None:
        for statement in statements:
            self._statements += 1
            if self._statements > _MAX_STATEMENTS:
                return
            match statement:
                case ast.Assign([target], value) | ast.AnnAssign(target, _, ast.expr() as value):
                    self._assign(target, self._evaluator.value(value, names), names, session)
                case ast.AugAssign(target, operator, value):
                    self._assign(
                        target, self._evaluator.value(ast.BinOp(target, operator, value), names), names, session
                    )
                case ast.Expr(ast.Call() as call) | ast.Return(ast.Call() as call):
                    self._call(call, names, session, depth)
                case ast.If():
                    self._branch(statement, names, session, depth)
                case ast.With(items, body):
                    folder = self._folder
                    self._follow([*(ast.Expr(item.context_expr) for item in items), *body], names, session, depth)
                    self._folder = folder
                case ast.Try(body) | ast.For(_, _, body):
                    self._follow(body, names, session, depth)

    def _branch(self, statement: ast.If, names: dict[str, Any], session: str, depth: int) -> None:
        """Follows the branch that is taken. Of a doubtful condition, the first branch may only add commands."""
        condition = self._evaluator.value(statement.test, names)
        if not is_known(condition):
            self._doubts += 1
            folder, variables = self._folder, dict(self._variables)
            self._follow(statement.body, dict(names), session, depth)
            self._folder, self._variables = folder, variables
            self._doubts -= 1
        self._follow(statement.body if is_known(condition) and condition else statement.orelse, names, session, depth)

    def _assign(self, target: ast.expr, value: Any, names: dict[str, Any], session: str) -> None:
        if not isinstance(target, ast.Subscript):
            names[dotted_name(target) or UNKNOWN] = value
            return
        owner, key = dotted_name(target.value), as_text(self._evaluator.value(target.slice, names))
        if owner == f"{session}.env":
            self._variables[key] = as_text(value)
        elif isinstance(names.get(owner), dict):
            names[owner] = names[owner] | {key: value}

    def _call(self, call: ast.Call, names: dict[str, Any], session: str, depth: int) -> None:
        owner, _, method = dotted_name(call.func).rpartition(".")
        arguments = self._evaluator.values(call.args, names)
        keywords = {keyword.arg or "": self._evaluator.value(keyword.value, names) for keyword in call.keywords}
        passed = list(map(dotted_name, call.args))
        if session and owner == session:
            self._call_session(method, tuple(map(as_text, arguments)), keywords.get("env"), call.lineno)
        elif session and not owner and method in self._functions and session in passed:
            given: dict[Any, Any] = dict(enumerate(arguments))
            self._enter(self._functions[method], given | keywords, passed.index(session), depth + 1)
        elif method in ("append", "extend") and isinstance(names.get(owner), list) and arguments:
            added = arguments[0] if method == "extend" and isinstance(arguments[0], list) else arguments[:1]
            names[owner] = [*names[owner], *added][:_MAX_STATEMENTS]

    def _call_session(self, method: str, words: tuple[str, ...], own_variables: Any, line: int) -> None:
        if method in ("chdir", "cd") and words:
            folder = in_repository(self._folder, words[0])
            self._folder = self._folder if folder is None else folder
        elif method == "notify":
            self._notified += words[:1]
        elif method in ("run", "run_install", "run_always") or (method == "install" and not self._doubts):
            own = own_variables if isinstance(own_variables, dict) else {}
            variables = self._variables | {name: as_text(value) for name, value in own.items()}
            words = ("pip", "install", *words) if method == "install" else words
            self._commands.append(Command(words, self._folder, variables, Location(self._path, line)))
