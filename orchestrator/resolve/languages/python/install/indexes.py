"""Reads the package indexes that a project names for itself."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass

from resolve.languages.commands.command import UNKNOWN
from resolve.languages.manifests import strings_in, table_at
from resolve.languages.python.checks.calls import option_values
from resolve.languages.python.checks.install_arguments import index_options
from resolve.languages.python.install.folder import PythonFolder, tables_in

_PUBLIC_INDEX = re.compile(r"https?://pypi\.(python\.)?org/")
_ADDRESS = re.compile(r"(?:[\w.-]+=)?(https?://)(?:[^/\s]*@)?([^\s@]+)")


@dataclass(frozen=True)
class Indexes:
    """`default` takes the place of the public index. The `extra` ones are searched before it, and `links` too.

    `has_secret` tells that an address comes from a secret of the CI, so that there is no knowing where to look.
    """

    default: str = ""
    extra: tuple[str, ...] = ()
    has_secret: bool = False
    links: tuple[str, ...] = ()

    def options(self) -> list[str]:
        """Returns options for pip or `uv pip`. Unlike a line in a list, they override the user's mirror in both."""
        extra = [word for address in self.extra for word in ("--extra-index-url", address)]
        links = [word for address in self.links for word in ("--find-links", address)]
        return [*(["--index-url", self.default] if self.default else []), *extra, *links]


def read_indexes(folder: PythonFolder, arguments: Sequence[str], variables: Mapping[str, str]) -> Indexes:
    """Returns the indexes in pip's `arguments`, in the job's `variables`, and in the project's manifests."""
    arguments = [*arguments, *index_options({name: value or UNKNOWN for name, value in variables.items()})]
    defaults = option_values(arguments, "-i", "--index-url", "--default-index")
    settings = folder.uv_settings
    defaults += [str(index.get("url")) for index in tables_in(settings.get("index")) if index.get("default") is True]
    defaults += strings_in([table_at(settings, "pip").get("index-url"), settings.get("index-url")])
    extra = option_values(arguments, "--extra-index-url", "--index") + _sources_of_other_tools(folder)
    has_secret = any(_is_secret(address) for address in (*defaults[:1], *extra))
    links = tuple(dict.fromkeys(_addresses(option_values(arguments, "-f", "--find-links"))))
    return Indexes(next(_addresses(defaults), ""), tuple(dict.fromkeys(_addresses(extra))), has_secret, links)


def _sources_of_other_tools(folder: PythonFolder) -> list[str]:
    """Returns the indexes that Poetry, PDM or Pipenv use, for what is installed beside those tools."""
    sources = [source for tool in ("poetry", "pdm") for source in tables_in(folder.tool(tool).get("source"))]
    addresses = strings_in([source.get("url") for source in (*sources, *tables_in(folder.pipfile.get("source")))])
    return [address for address in addresses if not _PUBLIC_INDEX.match(address)]


def _is_secret(address: str) -> bool:
    """Tells whether the place is unknown. A secret is empty, so its option may have taken the next word."""
    place = address.rpartition("@")[2]
    return not place or UNKNOWN in place or "$" in place or "://" not in address


def _addresses(written: Iterable[str]) -> Iterator[str]:
    """Yields the addresses. A login that comes from a variable is left out, since that variable is not set here."""
    for address in written:
        if (found := _ADDRESS.fullmatch(address)) and not _is_secret(address):
            is_literal = UNKNOWN not in address and "$" not in address and address.startswith("http")
            yield address if is_literal else found[1] + found[2]
