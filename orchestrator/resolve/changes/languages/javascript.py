"""JavaScript and TypeScript: ES modules and CommonJS."""

import posixpath
import re
from collections.abc import Iterator
from functools import cached_property

from resolve.changes.languages.language import Language, Signature, Surface, folders_above
from resolve.changes.languages.lexing import MAX_LEXED, bare, bracketed, brackets_match, in_code

_IMPORT = re.compile(r"""\b(?:from|import|require)\s*+\(?\s*+["']([^"'\n]+)["']""")
_ENDING = re.compile(r"(\.d)?\.[cm]?[jt]sx?$")
_DECLARED = re.compile(
    r"\bexport\s+(?:(default)\b\s*)?(?:(?:declare|abstract|async)\s+)*"
    r"(?:(?:function\b\s*\*?|class\b|(?:const\s+)?enum\b|const\b|let\b|var\b|interface\b|type\b|namespace\b)\s*([\w$]+)?)?"
    r"|\bexports\.([\w$]+)(?=\s*=[^=])"
)
_LIST = re.compile(r"\b(?:export\s*(?:type\s*|const\s*)?|module\.exports\s*=\s*)(?={)")
_PASSED_ON = re.compile(r"""\bexport\s*\*\s*(?:as\s+([\w$]+)\s+)?from\s*["']([^"'\n]+)""")
_PARAMETERS = re.compile(r"\s*(?:=\s*(?:async\s*)?(?:function\b[\s\w$*]*)?)?(?:<[^()]*>)?(?=\()")


class JavaScript(Language):
    endings = (".js", ".jsx", ".mjs", ".cjs", ".ts", ".tsx", ".mts", ".cts")
    max_characters = MAX_LEXED

    @staticmethod
    def parses(text: str) -> bool:
        return brackets_match(text, "typescript")

    def unit(self, path: str) -> str:
        return _ENDING.sub("", path).removesuffix("/index")

    def word(self, path: str) -> str:
        return "" if self.unit(path) == "index" else super().word(path)

    def imports(self, path: str, text: str) -> set[str]:
        found = ([*self._meant(path, each[1])] for each in in_code(_IMPORT, text, "typescript"))
        return {next((unit for unit in units if unit in self._units), "") for units in found} - {""}

    def _meant(self, importer: str, name: str) -> Iterator[str]:
        if name.startswith("."):
            unit = self.unit(posixpath.normpath(posixpath.join(posixpath.dirname(importer), name)))
            yield "index" if unit == "." else unit
        elif "/" in name:  # the usual aliases of a project's own source
            for folder in folders_above(importer):
                for root in ("src", ""):
                    yield self.unit(posixpath.join(folder, root, re.sub("^[@~#]/", "", name)))

    @cached_property
    def _units(self) -> set[str]:
        return {self.unit(path) for path in self.files.paths if path.endswith(self.endings)}

    def surface(self, path: str, text: str) -> Surface | None:
        if len(text) > self.max_characters:
            return None
        code, names = bare(text, "typescript"), Surface()
        for found in _DECLARED.finditer(code):
            if name := found[1] or found[2] or found[3]:
                names[name] = _signature(code, found.end())
        for found in _LIST.finditer(code):
            for item in bracketed(code, found.end())[0]:
                if named := re.match(r"(?:type |async )?([\w$]+)(?: as ([\w$]+))?", item):
                    own = re.search(rf"\b(?:function|const|let)\s+{re.escape(named[1])}\b", code)
                    names[named[2] or named[1]] = _signature(code, own.end()) if own else None
        return names | {each[1] or f"* from {each[2]}": None for each in in_code(_PASSED_ON, text, "typescript")}


def _signature(code: str, at: int) -> Signature | None:
    """A caller may pass more than is taken, so only a parameter that is newly needed, or gone, breaks one."""
    if not (found := _PARAMETERS.match(code, at)):
        return None
    items, _ = bracketed(code, found.end())
    named = [item for item in items if not item.startswith("...")]
    needed = [item for item in named if not re.search(r"^[\w$]+ ?\?|=(?!>)", re.sub(r"{.*}", "", item))]
    return Signature(("",) * len(named), len(needed), takes_more=len(named) < len(items))
