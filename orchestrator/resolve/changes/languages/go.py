"""Go, where a package is a folder."""

import posixpath
import re
from functools import cached_property

from resolve.changes.languages.language import Language, Signature, Surface
from resolve.changes.languages.lexing import MAX_LEXED, bare, bracketed, brackets_match, in_code

_IMPORT = re.compile(r"(?m)^import\s*(\([^)]*\)|[^\n]*)")
_FUNCTION = re.compile(r"(?m)^func\s*(?:\((?:\w+\s+)?\*?(\w+)[^)]*\)\s*)?([A-Z]\w*)(?:\[[^(]*\])?(?=\()")
_SINGLE = re.compile(r"(?m)^(?:type|var|const)\s+([A-Z]\w*)")
_BLOCK = re.compile(r"(?ms)^(?:(?:type|var|const)\s*\(|type\s+([A-Z]\w*)\s+(?:struct|interface)\s*{)\s*?$(.*?)^[)}]")


class Go(Language):
    endings = (".go",)
    max_characters = MAX_LEXED

    @staticmethod
    def parses(text: str) -> bool:
        return brackets_match(text, "go")

    def unit(self, path: str) -> str:
        return path if path.endswith("_test.go") else posixpath.dirname(path)

    def word(self, path: str) -> str:
        named = [name for name, folder in self._modules.items() if folder == self.unit(path)]
        return posixpath.basename(named[0]) if named else super().word(path)

    def imports(self, path: str, text: str) -> set[str]:
        blocks = "\n".join(each[1] for each in in_code(_IMPORT, text, "go"))
        return {
            posixpath.join(folder, name[len(module) + 1 :]).rstrip("/")
            for name in re.findall(r'(?m)^[^/"\n]*"([^"\n]+)"', blocks)
            for module, folder in self._modules.items()
            if f"{name}/".startswith(f"{module}/")
        }

    @cached_property
    def _modules(self) -> dict[str, str]:
        paths = [path for path in self.files.paths if posixpath.basename(path) == "go.mod"]
        found = {path: re.search(r'(?m)^module\s+"?([^\s"]+)', self.files.text(path)) for path in sorted(paths)}
        return {each[1]: posixpath.dirname(path) for path, each in found.items() if each}

    def surface(self, path: str, text: str) -> Surface | None:
        if len(text) > self.max_characters:
            return None
        code = bare(text, "go")
        if "/internal/" in f"/{path}" or re.search(r"(?m)^package main\b", code):
            return {}
        names: Surface = dict.fromkeys(_SINGLE.findall(code))
        for owner, body in _BLOCK.findall(code):
            names |= {f"{owner}.{name}".lstrip("."): None for name in re.findall(r"(?m)^\t([A-Z]\w*)", body)}
        for found in _FUNCTION.finditer(code):
            if not found[1] or found[1][0].isupper():
                taken, end = bracketed(code, found.end())
                rest = code[end : code.find("\n", end)].partition(" {")[0].strip()
                given = bracketed(code, code.index("(", end))[0] if rest.startswith("(") else [rest]
                names[".".join(filter(None, found.groups()))] = Signature(fixed=f"{_types(taken)} {_types(given)}")
        return names


def _types(items: list[str]) -> list[str]:
    """In `a, b int`, the type of `b` is also that of `a`."""
    if not any(re.match(r"(?!chan |func\b)\w+ ", item) for item in items):
        return items
    types: list[str] = []
    for item in reversed(items):
        types.insert(0, item.partition(" ")[2] or "".join(types[:1]))
    return types
