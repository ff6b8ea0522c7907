"""Judges that no name gives away, known by what they hold and by who uses them."""

import ast
import posixpath
import re

from resolve.core.files import Files
from resolve.gate.kinds import parsed_python
from resolve.languages.paths import CODE, is_test

_VERDICT_LINE = re.compile(r"(?im)^.*(?:assert|exit|expect).*$")
_ASSERTS = re.compile(r"(?i)\bassert|\.assert")
_DATA = re.compile(
    r"(?i)(?!.*(config|settings|schema|package|version|requirements)).*\.(jsonl?|[ct]sv|txt|ya?ml|xml|out)"
)
_HELPER = re.compile(r"_?(helpers?|support|assertions?|asserts|matchers?|harness)\.\w+")


def changes_its_own_checking(path: str, old: str, new: str) -> bool:
    """For a program that checks itself: whether the patch touches more than the plain functions under test."""
    if path.endswith(".py") and _ASSERTS.search(old) and (before := parsed_python(old)):
        after = parsed_python(new)
        try:
            return not after or _checking_part(before) != _checking_part(after)
        except (RecursionError, ValueError):  # an expression too deep, or a number too long, to write out
            return old != new
    return not {*map(str.strip, _VERDICT_LINE.findall(old))} <= {*map(str.strip, _VERDICT_LINE.findall(new))}


def serves_only_tests(base: Files, path: str) -> bool:
    """Data, or a helper that asserts, which tests name and no other code does."""
    if path not in base.paths:
        return False
    folder, name = posixpath.split(path)
    if _DATA.fullmatch(name):
        users, by_folder = base.mentioning(name), base.mentioning(posixpath.basename(folder)) if folder else []
    elif _HELPER.fullmatch(name) and _ASSERTS.search(base.text(path)):
        users, by_folder = base.mentioning(name.partition(".")[0]), []
    else:
        return False

    def is_source(other: str) -> bool:
        return other != path and other.endswith(CODE) and not is_test(other)

    return any(map(is_test, users)) and not any(map(is_source, users + by_folder)) and any(map(is_source, base.paths))


def _checking_part(module: ast.Module) -> list[str]:
    def is_under_test(node: ast.stmt) -> bool:
        if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef):
            return not (re.match(r"(?i)test|check|main$", node.name) or _ASSERTS.search(ast.unparse(node)))
        return isinstance(node, ast.Import)

    return [ast.dump(node) for node in module.body if not is_under_test(node)]
