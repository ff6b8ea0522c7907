"""PostgreSQL, with PostGIS or pgvector where the image has them."""

import re
import shlex
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

from resolve.environments.services.kind import (
    Daemon,
    ServerKind,
    first_variable,
    long_options,
    nearest_toolchain,
    split_words,
    write_file,
)
from resolve.languages.project import Service, Toolchain

_EXTENSIONS = ("postgis", "pgvector")  # Each is a package, and a word in the names of the images that have it.
_INITDB_OPTION = re.compile(r"encoding|(no-|icu-|builtin-)?locale|locale-provider|lc-[a-z]+|(no-)?data-checksums")
# A setting that names a file, or that needs a certificate, refers to what only the container has.
_PORTABLE_SETTING = re.compile(r"(?!ssl)[\w.-]+=[^/]*")
_THROWAWAY_SETTINGS = ("fsync=off", "full_page_writes=off", "min_wal_size=32MB", "max_wal_size=128MB")

# The official image sorts text as en_US does. Small log segments, from version 11, make the data quicker to copy.
_BEGIN = """
locale=C
for name in C.UTF-8 en_US.UTF-8; do
    if [ "$(LC_ALL=$name locale charmap 2>/dev/null)" = UTF-8 ]; then locale=$name; fi
done
segments=$(initdb --help | grep -o -e --wal-segsize=) || true
export TZ=UTC PGHOST="$PWD" PGDATA=data PGDATABASE=postgres
run_sql() { psql --no-psqlrc --quiet --command "$1"; }
"""
_INITDB = 'initdb --nosync --auth=trust --encoding=UTF8 --locale="$locale" ${segments:+--wal-segsize=1}'
_START = """pg_ctl start -w -o "-c listen_addresses= -c fsync=off -k $PWD"
trap 'pg_ctl stop -w -m fast' EXIT"""


@dataclass(frozen=True)
class _Account:
    """The superuser and the database that one container's variables ask for. With no password, anyone may log in."""

    user: str
    password: str
    database: str

    @classmethod
    def of(cls, service: Service) -> "_Account":
        user = first_variable(service, "POSTGRES_USER", "POSTGRESQL_USERNAME", "POSTGRESQL_USER") or "postgres"
        password = first_variable(service, "POSTGRES_PASSWORD", "POSTGRESQL_PASSWORD")
        if first_variable(service, "POSTGRES_HOST_AUTH_METHOD") == "trust":
            password = ""
        return cls(user, password, first_variable(service, "POSTGRES_DB", "POSTGRESQL_DATABASE") or user)


class PostgreSql(ServerKind):
    name = "postgresql"
    title = "PostgreSQL"
    port = 5432

    def toolchain(self, services: Sequence[Service]) -> Toolchain:
        first = services[0]
        extensions = tuple(name for name in _EXTENSIONS if any(name in service.image for service in services))
        # From version 10, the second number counts only fixes.
        version = first.version if first.version.startswith("9.") else first.version.partition(".")[0]
        return nearest_toolchain("postgresql", version, first, extensions)

    def initialise(self, services: Sequence[Service]) -> str:
        accounts = [_Account.of(service) for service in services]
        lines = [
            _BEGIN,
            f"export PGUSER={shlex.quote(accounts[0].user)}",
            f'{_INITDB} --username="$PGUSER" {shlex.join(_initdb_options(services[0]))}',
            write_file("data/pg_hba.conf", _access_rules(accounts)),
            _START,
            *(f"run_sql {shlex.quote(statement)}" for statement in _statements(accounts)),
        ]
        for service, account in zip(services, accounts, strict=True):
            if "postgis" in service.image:
                lines.append(f"export PGDATABASE={shlex.quote(account.database)}")
                lines.append("run_sql 'CREATE EXTENSION IF NOT EXISTS postgis'")
        return "\n".join(lines)

    def daemons(self, services: Sequence[Service], address: str) -> list[Daemon]:
        given = (value for service in services for flag, value in pairwise(service.arguments) if flag == "-c")
        place = (f"listen_addresses={address}", f"port={self.port}", "unix_socket_directories=")
        settings = [*_THROWAWAY_SETTINGS, *filter(_PORTABLE_SETTING.fullmatch, given), *place]
        serve = shlex.join(["postgres", "-D", "data", *(word for setting in settings for word in ("-c", setting))])
        # Without a name, it would look for the user's own, which not every image has.
        return [Daemon(self.title, serve, f"pg_isready --host={address} --port={self.port} --username=postgres")]


def _initdb_options(service: Service) -> list[str]:
    given = split_words(first_variable(service, "POSTGRES_INITDB_ARGS"))
    words = ["--encoding" if word == "-E" else word for word in given]
    return [
        f"--{name}" if value is None else f"--{name}={value}"
        for name, value in long_options(words)
        if _INITDB_OPTION.fullmatch(name)
    ]


def _access_rules(accounts: Sequence[_Account]) -> str:
    """Returns `pg_hba.conf`. It asks for no password if an account has none, or if two give one user different ones."""
    passwords = {account.user: account.password for account in accounts}
    has_passwords = all(account.password and account.password == passwords[account.user] for account in accounts)
    method = "md5" if has_passwords else "trust"  # `md5` means SCRAM wherever the server stores passwords that way.
    return f"local all all trust\nhost all all all {method}\nhost replication all all {method}\n"


def _statements(accounts: Sequence[_Account]) -> Iterator[str]:
    users, databases = {accounts[0].user}, {"postgres", "template0", "template1"}
    for account in accounts:
        user = _quote(account.user, '"')
        if account.user not in users:
            yield f"CREATE ROLE {user} SUPERUSER LOGIN"
        if account.password:
            yield f"ALTER ROLE {user} PASSWORD " + _quote(account.password, "'")
        if account.database not in databases:
            yield "CREATE DATABASE " + _quote(account.database, '"') + f" OWNER {user}"
        users.add(account.user)
        databases.add(account.database)


def _quote(text: str, mark: str) -> str:
    return mark + text.replace(mark, mark * 2) + mark
