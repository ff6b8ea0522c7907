"""Reads the package indexes that a project names for itself."""

import posixpath
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

from resolve.languages.commands.command import UNKNOWN, in_repository
from resolve.languages.manifests import read_toml, strings_in, table_at
from resolve.languages.python.checks.calls import option_values
from resolve.languages.python.checks.install_arguments import index_options
from resolve.languages.python.install.folder import PythonFolder, tables_in

DEFAULT_INDEX_OPTIONS = ("-i", "--index-url", "--default-index", "--pypi-mirror")
EXTRA_INDEX_OPTIONS = ("--extra-index-url", "--index")
_PUBLIC_INDEX = re.compile(r"https?://pypi\.(python\.)?org/")
_ADDRESS = re.compile(r"(?:[\w.-]+=)?(https?://)(?:[^/\s]*@)?([^\s@]+)")
_LOCKED_INDEX = re.compile(r'registry = "(https?://[^"\s]+?)/?"')
# Several addresses may follow, also on further lines. After `-` or `.`, the name is that of an option or a key.
_PIP_SETTING = re.compile(
    r"""(?<![-.])((?:extra[-_])?index[-_]url|find[-_]links) *(?:=|:(?=\s+http))((?:\s*https?://[^\s"'\\]+)+|(?= *\S))"""
)
_SUBSTITUTION = re.compile(r"\$\{\{.{0,200}?\}\}|\$\([^()\n]{0,500}\)")
# These write the address of a private index into pip's settings.
_INDEX_LOGIN = re.compile(r"\bcodeartifact\s+login\b(?:.|\\\n){0,300}?--tool[ =]pip\b|\b(?:jf|jfrog)(?: rt)? pip-?c")
_CONFIG_FROM_A_VARIABLE = re.compile(r"""(?:echo|printf)(?: -\w| ["']?%s\S*)? ["']?\$.{0,200}pip\.conf""")
_CONFIG_FILE = re.compile(r"[\w./-]{0,100}pip[\w.-]{0,30}\.(?:conf|ini)\b")


@dataclass(frozen=True)
class Indexes:
    """`default` takes the place of the public index. The `extra` ones are searched before it, and `links` too.

    `has_unknown` tells that an address cannot be worked out, as when it comes from a secret of the CI.
    """

    default: str = ""
    extra: tuple[str, ...] = ()
    has_unknown: bool = False
    links: tuple[str, ...] = ()

    def with_public_last(self) -> "Indexes":
        """Makes the public index the default if it is an extra one, where uv would ask it for private names first."""
        private = _private(self.extra)
        if len(private) == len(self.extra):
            return self
        return replace(self, default="", extra=(*private, *filter(None, [self.default])))

    def options(self) -> list[str]:
        """Returns options for pip or `uv pip`. Unlike a line in a list, they override the user's mirror in both."""
        extra = [word for address in self.extra for word in ("--extra-index-url", address)]
        links = [word for address in self.links for word in ("--find-links", address)]
        return [*(["--index-url", self.default] if self.default else []), *extra, *links]

    def guarded(self, command: str) -> str:
        """Returns the command so that it fails if an index is unknown, and the user's own settings name none."""
        return f"require_own_index && {command}" if self.has_unknown else command


def read_indexes(folder: PythonFolder, arguments: Sequence[str], variables: Mapping[str, str]) -> Indexes:
    """Returns the indexes in pip's `arguments`, in the job's `variables`, and in the project's own files."""
    arguments = [*arguments, *index_options({name: value or UNKNOWN for name, value in variables.items()})]
    arguments += _options_in_config_files(folder, option_values(arguments, "--config-file"))
    defaults = option_values(arguments, *DEFAULT_INDEX_OPTIONS) + _uv_defaults(folder.uv_settings)
    pdm = table_at(read_toml(folder.files, folder.path("pdm.toml")), "pypi")
    defaults += _private(strings_in([pdm.get("url")]))
    extra = option_values(arguments, *EXTRA_INDEX_OPTIONS) + _sources_of_other_tools(folder, pdm)
    locked = list(dict.fromkeys(_LOCKED_INDEX.findall(folder.text("uv.lock"))))
    only_locked = _not_in_manifests(_private(locked), folder)
    if not any(map(_PUBLIC_INDEX.match, locked)):
        defaults += only_locked[:1]
    default = next(_addresses(defaults), "")
    extra += [address for address in only_locked if address != default.rstrip("/")]
    if _PUBLIC_INDEX.match(default):  # The user's mirror takes its place.
        default = ""
    links = option_values(arguments, "-f", "--find-links")
    # Most links are folders that the job fills, or pages of a public site for one version of a package.
    link_hosts = re.findall(r"https?://[^/ ]*", " ".join(links))
    has_unknown = any(map(_is_unknown, (*defaults[:1], *extra, *link_hosts)))
    return Indexes(default, (*dict.fromkeys(_addresses(extra)),), has_unknown, (*dict.fromkeys(_addresses(links)),))


def options_written_by(workflow: str, project: PythonFolder) -> tuple[str, ...]:
    """Returns the indexes that a workflow puts in pip's files, by writing or copying one or by logging in.

    They may be another job's, so they do not hide the public index.
    """
    workflow = re.sub(r"(?m)^[ \t]*#.*", "", workflow)
    names = _CONFIG_FILE.findall(workflow) if "pip.conf" in workflow else []
    paths = {in_repository(root, name.lstrip("/")) or "" for name in names for root in (project.root, "")}
    texts = [workflow, *map(project.files.text, sorted(paths & project.files.paths))] if names else []
    options = [option for text in texts for option in _pip_settings_in(text)]
    if _INDEX_LOGIN.search(workflow) or (_CONFIG_FROM_A_VARIABLE.search(workflow) and not options):
        options.append(f"--index-url={UNKNOWN}")
    return tuple(option.replace("--index-url=", "--extra-index-url=") for option in options)


def _pip_settings_in(text: str) -> list[str]:
    """Returns, as options, the indexes in a `pip.conf` or in a script that writes one."""
    text = _SUBSTITUTION.sub(UNKNOWN, re.sub(r"(?m)^[ \t]*[#;].*", "", text))
    return [
        f"--{name.replace('_', '-')}={address}"
        for name, value in _PIP_SETTING.findall(text)
        for address in value.split() or [UNKNOWN]
    ]


def _options_in_config_files(folder: PythonFolder, named: Sequence[str]) -> Iterator[str]:
    """Yields the options in the `named` files of pip or uv, or else in the project's `pip.conf`."""
    files, roots = folder.files, (folder.root, "")
    for name in named or ["pip.conf"]:
        path = next((path for root in roots if (path := in_repository(root, name)) and path in files.paths), "")
        if path.endswith(".toml"):
            settings = read_toml(files, path)
            extra = [index.get("url") for index in tables_in(settings.get("index")) if not index.get("default")]
            extra += strings_in(settings.get("extra-index-url"))
            yield from (f"--index-url={address}" for address in _uv_defaults(settings))
            yield from (f"--extra-index-url={address}" for address in extra)
        elif path:
            yield from _pip_settings_in(files.text(path))
        elif named and name != "/dev/null":
            yield f"--extra-index-url={UNKNOWN}"


def _uv_defaults(settings: Mapping[str, object]) -> list[str]:
    defaults = [str(index.get("url")) for index in tables_in(settings.get("index")) if index.get("default") is True]
    return defaults + strings_in([table_at(settings, "pip").get("index-url"), settings.get("index-url")])


def _not_in_manifests(addresses: Sequence[str], folder: PythonFolder) -> list[str]:
    """Leaves out the indexes that uv finds by itself, in the settings of the project or of a member."""
    names = folder.own.paths if addresses else ()
    texts = [folder.text(name) for name in names if posixpath.basename(name) in ("pyproject.toml", "uv.toml")]
    return [address for address in addresses if not any(address.partition("://")[2] in text for text in texts)]


def _sources_of_other_tools(folder: PythonFolder, pdm: Mapping[str, object]) -> list[str]:
    """Returns the indexes that Poetry, PDM or Pipenv use, for what is installed beside those tools."""
    lists = [*(folder.tool(tool).get("source") for tool in ("poetry", "pdm")), folder.pipfile.get("source")]
    return _private(strings_in([source.get("url") for each in (*lists, *pdm.values()) for source in tables_in(each)]))


def _private(addresses: Iterable[str]) -> list[str]:
    return [address for address in addresses if not _PUBLIC_INDEX.match(address)]


def _is_unknown(address: str) -> bool:
    """Tells whether the place is unknown. A secret is empty, so its option may have taken the next word."""
    place = address.rpartition("@")[2]
    has_host = re.match(r"([\w.-]+=)?https?://([^/]*@)?[^/@]+(/|$)", address)
    return not has_host or UNKNOWN in place or "$" in place


def _addresses(written: Iterable[str]) -> Iterator[str]:
    """Yields the addresses. A login that comes from a variable is left out, since that variable is not set here."""
    for address in written:
        if (found := _ADDRESS.fullmatch(address)) and not _is_unknown(address):
            is_literal = UNKNOWN not in address and "$" not in address and address.startswith("http")
            yield address if is_literal else found[1] + found[2]
