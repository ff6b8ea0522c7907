"""Leads the addresses that a repository's files have for one of the user's private indexes to the login relay."""

import re
import shlex
from collections.abc import Mapping
from dataclasses import dataclass, field

from resolve.languages.registry import INSTALLERS

_PLAIN_ADDRESS = re.compile(r"(https?)://([\w.:-]+)((?:/[\w.:~%@+=-]+)*)/*")


@dataclass(frozen=True)
class RelayRoutes:
    """`roots` maps the address of each index, without its login, to the relay's address for the root of its host.

    Only what the relay serves is led there: the index's own pages, and package files on the same host.
    """

    roots: Mapping[str, str] = field(default_factory=dict)

    def in_text(self, text: str) -> str:
        for pattern, replacement in self._substitutions():
            text = re.sub(pattern, replacement, text)
        return text

    def out_of(self, log: bytes) -> bytes:
        """Puts the indexes' own hosts back, so that an installer's error names the index that it is about."""
        for address, root in sorted(self.roots.items(), key=lambda item: len(item[1]), reverse=True):
            log = log.replace(root.encode(), "/".join(address.split("/")[:3]).encode(errors="replace"))
        return log

    def script(self) -> str:
        """Returns shell text that changes the manifests and lock files in the set-up's own copy of the repository."""
        edits = [word for pattern, new in self._substitutions() for word in ("-e", f"s#{pattern}#{new}#g")]
        globs = [glob for installer in INSTALLERS for glob in installer.files_with_indexes]
        names = [word for glob in globs for word in ("-o", "-name", glob)][1:]
        found = ["find", ".", "-name", ".git", "-prune", "-o", "-type", "f", "(", *names, ")"]
        return shlex.join([*found, "-exec", "sed", "-i", "-E", *edits, "{}", "+"]) if edits else ""

    def _substitutions(self) -> list[tuple[str, str]]:
        """Returns patterns that mean the same to Python and to `sed -E`. They pass over `git+https:` and its like."""
        pages, packages_nearby, packages = [], [], []
        for address in sorted(self.roots, key=len, reverse=True):
            if found := _PLAIN_ADDRESS.fullmatch(address):
                host, path = (re.sub(r"[.+]", r"[\g<0>]", part) for part in (found[2], found[3]))
                start = f"""(^|[^+]){found[1]}://([^/ "']*@)?{host}"""
                replacement = rf"\1{self.roots[address]}\3"
                pages.append((f"{start}({path}([^A-Za-z0-9_.:@-]|$))", replacement))
                # Indexes on one host may have different logins, and each mostly has its files beside its pages.
                file = """/[^ "']*[.](whl|zip|tgz|tar[.]gz)"""
                packages_nearby.append((f"{start}({path.rpartition('/')[0]}{file})", replacement))
                packages.append((f"{start}({file})", replacement))
        return [*pages, *packages_nearby, *packages]
