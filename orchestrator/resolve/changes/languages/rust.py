"""Rust, with modules where Cargo expects them."""

import posixpath
import re
from collections.abc import Iterator
from functools import cached_property

from resolve.changes.languages.language import Language, Signature, Surface, folders_above
from resolve.changes.languages.lexing import MAX_LEXED, bare, bracketed, brackets_match, in_code

_IMPORT = re.compile(r"\buse\s+([\w\s:{},*]+);|\bmod\s+(\w+)\s*;|\b((?:crate|super)(?:::\w+)+)")
_PUBLIC = re.compile(
    r"(?m)^impl\b(?:<[^{]*?>)?\s+(?:[^{]*?\bfor\s+)?(\w+)|^(})|\bpub\s+use\s+([^;]+);"
    r"|\bpub\s+(?:(?:async|unsafe|const|extern)\s+)*(fn|struct|enum|trait|type|const|static|mod|union)\s+(?:mut\s+)?(\w+)"
)


class Rust(Language):
    endings = (".rs",)
    max_characters = MAX_LEXED

    @staticmethod
    def parses(text: str) -> bool:
        return brackets_match(text, "rust")

    def unit(self, path: str) -> str:
        return re.sub(r"(/mod|(?<=src)/lib)?\.rs$", "", path)

    def word(self, path: str) -> str:
        return next((name for name, root in self._crates.items() if root == self.unit(path)), super().word(path))

    def imports(self, path: str, text: str) -> set[str]:
        own = re.sub(r"/(main|lib)$", "", self.unit(path))
        crate = next((each for each in folders_above(path) if posixpath.basename(each) == "src"), own)
        starts, found = self._crates | {"crate": crate, "self": own}, set()
        for each in in_code(_IMPORT, text, "rust"):
            for first, *rest in (name.partition(" as ")[0].split("::") for name in _used(each[each.lastindex or 0])):
                names = rest if first in starts else [first, *rest]
                steps = [".." if name == "super" else name for name in names if name not in ("self", "*")]
                least = steps.count("..") if first in (*starts, "super") else 1
                depths = range(len(steps), least - 1, -1)
                units = (posixpath.normpath(posixpath.join(starts.get(first, own), *steps[:n])) for n in depths)
                found.add(next((unit for unit in units if unit in self._units), ""))
        return found - {""}

    @cached_property
    def _units(self) -> set[str]:
        return {self.unit(path) for path in self.files.paths if path.endswith(self.endings)}

    @cached_property
    def _crates(self) -> dict[str, str]:
        paths = sorted(path for path in self.files.paths if posixpath.basename(path) == "Cargo.toml")
        found = {path: re.search(r'(?ms)^\[package\].*?^name\s*=\s*"(.+?)"', self.files.text(path)) for path in paths}
        return {
            each[1].replace("-", "_"): path.removesuffix("Cargo.toml") + "src" for path, each in found.items() if each
        }

    def surface(self, path: str, text: str) -> Surface | None:
        if len(text) > self.max_characters:
            return None
        code, names, owner = bare(text, "rust"), Surface(), ""
        for found in _PUBLIC.finditer(code):
            if found[1] or found[2]:
                owner = f"{found[1]}." if found[1] else ""
            elif found[3]:
                names |= {re.split(r"::(?!\*)| as ", name)[-1]: None for name in _used(found[3])}
            elif found[4] == "fn" and (start := code.find("(", found.end())) > 0:
                taken, end = bracketed(code, start)
                given = re.split(r"[{;]|\bwhere\b", code[end : end + 500])[0]
                types = [item.partition(":")[2] or item.removeprefix("mut ") for item in taken]
                names[owner + found[5]] = Signature(fixed="".join(f"{types}{given}".split()))
            else:
                names[owner + found[5]] = None
        return names


def _used(tree: str) -> Iterator[str]:
    """Each path of `a::{b, c::{d, e}}`."""
    prefixes, name = [""], ""
    for piece in re.split(r"([{},])", " ".join(tree.split()) + ","):
        if piece == "{":
            prefixes.append(prefixes[-1] + name)
        elif piece in (",", "}") and name:
            yield prefixes[-1] + name
        if piece == "}" and len(prefixes) > 1:
            prefixes.pop()
        name = "" if piece in ("{", "}", ",") else piece.strip()
