"""Decides what a sandbox sees of the host: its programs, and none of the user's own files."""

import os
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from resolve.core.errors import UsageError

SYSTEM_PATH = "/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin"

_SYSTEM = ("usr", "bin", "sbin", "lib", "lib32", "lib64", "libx32")
_ETC = (
    *("alternatives", "ld.so.cache", "ld.so.conf", "ld.so.conf.d", "ld-musl-*.path", "os-release"),
    *("mime.types", "protocols", "services", "fonts", "python3*", "java", "java-*"),
    *("ssl/certs", "ssl/cert.pem", "ssl/openssl.cnf", "ca-certificates", "crypto-policies"),
    *("pki/ca-trust", "pki/tls/certs", "pki/tls/cert.pem", "pki/tls/openssl.cnf"),
)
_LOCALES = Path("/usr/lib/locale")
# A toolchain may neither cover these, nor lie in the first five.
_SANDBOX_FOLDERS = tuple(
    map(Path, ("/dev", "/proc", "/sys", "/workspace", "/opt/resolve", "/etc", "/run/resolve", "/tmp", "/var/tmp"))
)


@dataclass(frozen=True)
class HostView:
    """The host folders that a sandbox sees: the system and the `toolchains`, but no `private` or `secret` folder.

    A toolchain may lie in a private folder, such as the home, but not in a secret one.
    """

    toolchains: Sequence[Path] = ()
    private: Collection[Path] = ()
    secret: Collection[Path] = ()

    def check(self) -> None:
        """Raises a `UsageError` for a toolchain that cannot be shown."""
        for folder in self.toolchains:
            if problem := self._problem_with(folder):
                remedy = "In config.toml, name the folder that holds the toolchain's `bin`."
                raise UsageError(f"`toolchains` names {folder}, which {problem}", remedy)

    @property
    def path(self) -> str:
        return ":".join([*(str(folder / "bin") for folder in self.toolchains), SYSTEM_PATH])

    def arguments(self, source_of: Callable[[Path], str]) -> Iterator[str]:
        """Yields bwrap's mount arguments. `source_of` gives the path by which bwrap can open a toolchain."""
        system = [Path("/", name) for name in _SYSTEM if Path("/", name).is_dir()]
        named, hidden = [*system, *self.toolchains], _real_paths([*self.private, *self.secret])
        shown, masks = _real_paths(named) - hidden, []
        # Outermost first, so that the innermost mount wins.
        for folder in sorted(shown | hidden):
            is_visible = next(
                (parent in shown for parent in folder.parents if parent in shown or parent in hidden), False
            )
            if folder in shown and not is_visible:
                yield from ("--ro-bind", str(folder) if folder in system else source_of(folder), str(folder))
            elif folder in hidden and is_visible and folder.is_dir():
                masks.append(str(folder))
                yield from ("--tmpfs", str(folder))
        for link in sorted(set(named) - _real_paths(named)):
            if not any(parent in named for parent in link.parents):
                yield from ("--symlink", os.path.realpath(link), str(link))
        for mask in masks:
            yield from ("--remount-ro", mask)
        for path in (found for pattern in _ETC for found in sorted(Path("/etc").glob(pattern))):
            yield from ("--ro-bind-try", str(path), str(path))
        yield from _english_locale_arguments()

    def _problem_with(self, folder: Path) -> str | None:
        if not folder.is_absolute() or ":" in str(folder):
            return "is not an absolute path without a colon"
        if not os.path.isdir(folder):
            return "is not a folder"
        real = folder.resolve()
        if real in _real_paths(self.private) or any(map(real.is_relative_to, _real_paths(self.secret))):
            return "no sandbox may read"
        if any(own.is_relative_to(real) for own in _SANDBOX_FOLDERS) or any(
            map(real.is_relative_to, _SANDBOX_FOLDERS[:5])
        ):
            return "is in the way of a sandbox's own folders"
        return None


def _english_locale_arguments() -> Iterator[str]:
    """Yields the mounts that make `en_US.UTF-8` a second name of `C.UTF-8`, for a host that has not generated it.

    The C library looks in its archive of locales first, so a real one in there still wins.
    """
    english, plain = _LOCALES / "en_US.utf8", next(_LOCALES.glob("C.[Uu]*8"), None)
    if english.exists() or plain is None:
        return
    yield from ("--tmpfs", str(_LOCALES))
    for entry in sorted(_LOCALES.iterdir()):
        yield from ("--ro-bind-try", str(entry), str(entry))
    yield from ("--symlink", plain.name, str(english), "--remount-ro", str(_LOCALES))


def _real_paths(folders: Iterable[Path]) -> set[Path]:
    return {Path(os.path.realpath(folder)) for folder in folders}
