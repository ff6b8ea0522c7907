"""Reads what a Go module requires, and fetches it from the base's proxies. Go runs none of a module's code for that."""

import re
import shlex
from collections.abc import Iterator, Sequence

from resolve.core.files import Files
from resolve.languages.dependencies import Dependency, DependencyChange, Ecosystem, Fetch
from resolve.languages.go.modules import find_modules, read_directives

_PLAIN = re.compile(r"[a-z0-9][\w.~/-]{0,200}@v\d[\w.+-]{0,100}", re.ASCII)


class GoEcosystem(Ecosystem):
    manifests = r"go\.(mod|sum)"
    builds_from_manifests = True

    def declared(self, files: Files, path: str) -> Iterator[Dependency]:
        directives = list(read_directives(files, path)) if path.endswith("go.mod") else []
        replaced = {each.words[0]: each.words for each in directives if each.verb == "replace"}
        own, lines = {module.name for module in find_modules(files)}, files.text(path).split("\n")
        for each in (each for each in directives if each.verb == "require" and each.words[0] not in own):
            name = each.words[0]
            wanted = " ".join(replaced[name]) if name in replaced else "@".join(each.words)
            is_indirect = "// indirect" in lines[each.location.line - 1]
            yield Dependency(name, wanted, path, is_plain=bool(_PLAIN.fullmatch(wanted)), is_indirect=is_indirect)

    def fetch(self, change: DependencyChange, wanted: Sequence[Dependency]) -> Fetch | str:
        if "vendor/modules.txt" in change.head.within(change.project.root).paths:
            return Fetch("")
        return Fetch(shlex.join(["fetch_go_modules", *(each.wanted for each in wanted)]))
