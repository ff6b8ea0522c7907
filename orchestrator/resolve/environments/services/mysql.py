"""MySQL, which also stands in for MariaDB."""

import shlex
from collections.abc import Iterator, Sequence

from resolve.environments.services.kind import (
    Daemon,
    ServerKind,
    first_variable,
    long_options,
    nearest_toolchain,
    write_file,
)
from resolve.languages.project import Service, Toolchain

# MariaDB and MySQL 5 log in with a method that MySQL has dropped since. This version still has it.
_VERSION_WITH_OLD_LOGINS = "8.0"
_HONOURED_OPTIONS = frozenset(
    {"character-set-server", "collation-server", "default-authentication-plugin", "lower-case-table-names"}
    | {"local-infile", "max-allowed-packet", "max-connections", "mysql-native-password", "sql-mode"}
    | {"transaction-isolation"}
)
# These keep the data small and the start quick. A version that lacks an option marked `loose` ignores it.
_SERVER = """mysqld --no-defaults --datadir="$PWD/data" --socket="$PWD/socket" --tmpdir="$PWD" \
--skip-name-resolve --skip-log-bin --performance-schema=OFF --loose-mysqlx=OFF --innodb-use-native-aio=OFF \
--innodb-doublewrite=OFF --innodb-flush-method=fsync --loose-innodb-redo-log-capacity=16M"""

# `--binary-mode` turns off the client's own commands, such as `\\!`.
_CONNECT = """
server=$!
trap 'kill $server; wait $server' EXIT
until mysqladmin --no-defaults --socket=socket --user=root ping >/dev/null 2>&1; do
    kill -0 $server
    sleep 0.1
done
run_sql() { mysql --no-defaults --socket=socket --user=root --binary-mode --default-character-set=utf8mb4 mysql; }
"""
_LOAD_TIME_ZONES = "[ ! -d /usr/share/zoneinfo ] || mysql_tzinfo_to_sql /usr/share/zoneinfo 2>/dev/null | run_sql"


class MySql(ServerKind):
    name = "mysql"
    title = "MySQL"
    port = 3306

    def toolchain(self, services: Sequence[Service]) -> Toolchain:
        first = services[0]
        version = _VERSION_WITH_OLD_LOGINS if _has_old_logins(first) else first.version
        return nearest_toolchain("mysql-server", version, first, ("mysql-client",))

    def initialise(self, services: Sequence[Service]) -> str:
        server = _server_command(services[0])
        statements = "".join(f"{statement};\n" for statement in _statements(services))
        lines = [
            write_file("accounts.sql", statements),
            f"{server} --initialize-insecure",
            f"{server} --skip-networking &",
            _CONNECT,
            "run_sql <accounts.sql",
        ]
        if not _variable(services[0], "INITDB_SKIP_TZINFO"):
            lines.append(_LOAD_TIME_ZONES)
        return "\n".join(lines)

    def daemons(self, services: Sequence[Service], address: str) -> list[Daemon]:
        serve = f"{_server_command(services[0])} --bind-address={address} --port={self.port}"
        # A refused login counts as an answer.
        probe = f"mysqladmin --no-defaults --host={address} --port={self.port} --user=root ping"
        return [Daemon(self.title, serve, probe)]

    def notes(self, service: Service) -> list[str]:
        if "mariadb" in service.image:
            return [f"MySQL {_VERSION_WITH_OLD_LOGINS} stands in for MariaDB, so tests of MariaDB's own features fail."]
        return []


def _has_old_logins(service: Service) -> bool:
    return "mariadb" in service.image or service.version.partition(".")[0] == "5"


def _server_command(service: Service) -> str:
    options: dict[str, str | None] = {}
    if _has_old_logins(service):
        options["default-authentication-plugin"] = "mysql_native_password"
    options |= {name.replace("_", "-"): value for name, value in long_options(service.arguments)}
    words = [
        f"--loose-{name}" if value is None else f"--loose-{name}={value}"
        for name, value in options.items()
        if name in _HONOURED_OPTIONS
    ]
    return f"{_SERVER} {shlex.join(words)}"


def _variable(service: Service, name: str) -> str:
    return first_variable(service, f"MARIADB_{name}", f"MYSQL_{name}")


def _statements(services: Sequence[Service]) -> Iterator[str]:
    """Yields the SQL that makes the users and the databases. Of two passwords for one user, the first stands."""
    yield "SET SESSION sql_mode = ''"  # Another mode could change what a backslash means.
    yield f"CREATE USER 'root'@'%' IDENTIFIED BY {_literal(_variable(services[0], 'ROOT_PASSWORD'))}"
    yield "GRANT ALL ON *.* TO 'root'@'%' WITH GRANT OPTION"
    for service in services:
        user, database = _variable(service, "USER"), _variable(service, "DATABASE")
        account = f"{_literal(user)}@'%'"
        if database:
            yield f"CREATE DATABASE IF NOT EXISTS {_identifier(database)}"
        if user:
            yield f"CREATE USER IF NOT EXISTS {account} IDENTIFIED BY {_literal(_variable(service, 'PASSWORD'))}"
        if user and database:
            pattern = database.replace("\\", "\\\\").replace("_", "\\_").replace("%", "\\%")
            yield f"GRANT ALL ON {_identifier(pattern)}.* TO {account}"


def _literal(text: str) -> str:
    return "'" + text.replace("\\", "\\\\").replace("'", "''") + "'"


def _identifier(text: str) -> str:
    return "`" + text.replace("`", "``") + "`"
