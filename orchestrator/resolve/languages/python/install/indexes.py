"""Reads the package indexes that a project names for itself."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass

from resolve.languages.commands.command import UNKNOWN
from resolve.languages.manifests import strings_in
from resolve.languages.python.checks.calls import option_values
from resolve.languages.python.install.folder import PythonFolder, tables_in

_DEFAULT_VARIABLES = ("UV_DEFAULT_INDEX", "UV_INDEX_URL", "PIP_INDEX_URL")
_EXTRA_VARIABLES = ("UV_INDEX", "UV_EXTRA_INDEX_URL", "PIP_EXTRA_INDEX_URL")
_ADDRESS = re.compile(r"(?:[\w.-]+=)?(https?://)(?:[^/\s]*@)?([^\s@]+)")


@dataclass(frozen=True)
class Indexes:
    """`default` takes the place of the public index. The `extra` ones are searched before it.

    `has_secret` tells that an address comes from a secret of the CI, so that there is no knowing where to look.
    """

    default: str = ""
    extra: tuple[str, ...] = ()
    has_secret: bool = False

    def options(self) -> list[str]:
        """Returns options for pip or `uv pip`. Unlike a line in a list, they override the user's mirror in both."""
        extra = [word for address in self.extra for word in ("--extra-index-url", address)]
        return [*(["--index-url", self.default] if self.default else []), *extra]


def read_indexes(folder: PythonFolder, arguments: Sequence[str], variables: Mapping[str, str]) -> Indexes:
    """Returns the indexes in pip's `arguments`, in the job's `variables`, and in the project's manifests."""
    defaults = option_values(arguments, "-i", "--index-url", "--default-index")
    defaults += [variables[name] for name in _DEFAULT_VARIABLES if name in variables]
    settings = folder.uv_settings
    defaults += [str(index.get("url")) for index in tables_in(settings.get("index")) if index.get("default") is True]
    defaults += strings_in([settings.get("index-url")])
    extra = option_values(arguments, "--extra-index-url", "--index") + _sources_of_other_tools(folder)
    extra += [word for name in _EXTRA_VARIABLES if name in variables for word in variables[name].split() or [""]]
    has_secret = any(_is_secret(address) for address in (*defaults[:1], *extra))
    return Indexes(next(_addresses(defaults), ""), tuple(dict.fromkeys(_addresses(extra))), has_secret)


def _sources_of_other_tools(folder: PythonFolder) -> list[str]:
    """Returns the indexes that Poetry, PDM or Pipenv use, for what is installed beside those tools."""
    sources = [source for tool in ("poetry", "pdm") for source in tables_in(folder.tool(tool).get("source"))]
    sources += [source for source in tables_in(folder.pipfile.get("source")) if source.get("name") != "pypi"]
    return strings_in([source.get("url") for source in sources])


def _is_secret(address: str) -> bool:
    place = address.rpartition("@")[2]
    return not place or UNKNOWN in place or "$" in place


def _addresses(written: Iterable[str]) -> Iterator[str]:
    """Yields the addresses. A login that comes from a variable is left out, since that variable is not set here."""
    for address in written:
        if (found := _ADDRESS.fullmatch(address)) and not _is_secret(address):
            is_literal = UNKNOWN not in address and "$" not in address and address.startswith("http")
            yield address if is_literal else found[1] + found[2]
