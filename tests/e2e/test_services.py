"""Real servers, installed from conda-forge as a workflow names them.

Most cases run on Docker, whose engine keeps the packages from one test to the next.
"""

import json

import pytest

from tests.e2e.test_terminal import in_a_terminal
from tests.support.model import FINISH, Script, sh
from tests.support.user import MEND, MENDED, PROJECT, QUICK_CHECK

FIX = {"shapes.py": MENDED}
PASSWORD = 'it\'s "odd" `id` $(id) \\n; é'
POSTGRES = {
    "image": "postgres:17",
    "env": {"POSTGRES_USER": "app", "POSTGRES_PASSWORD": PASSWORD, "POSTGRES_DB": 'my "shop"'},
    "ports": ["5433:5432"],
}
MYSQL = {
    "image": "mysql:8.4",
    "env": {
        "MYSQL_USER": "app",
        "MYSQL_PASSWORD": PASSWORD,
        "MYSQL_DATABASE": "my-shop",
        "MYSQL_INITDB_SKIP_TZINFO": "1",
    },
    "ports": ["3306:3306"],
}
REDIS = {"image": "redis:7.4", "ports": ["6379:6379"]}
LOGIN = "export PGUSER=app PGDATABASE='my \"shop\"' PGPASSWORD=$(cat password) MYSQL_PWD=$(cat password); "


def project(files=PROJECT, **services):
    job = {"runs-on": "ubuntu-latest", "services": services, "steps": [{"run": "python -m pytest"}]}
    workflow = json.dumps({"on": "push", "jobs": {"test": job}}, indent=2)
    return files | {".github/workflows/ci.yml": workflow, "password": PASSWORD}


@pytest.fixture(autouse=True)
def _leave_no_image(user):
    yield
    user.resolve("clean", "--all")


@pytest.mark.parametrize("kind", ["docker", pytest.param("any", marks=[pytest.mark.any_sandbox, pytest.mark.thorough])])
def test_the_solver_has_each_server_and_the_gate_has_it_afresh(user, kind):
    """A table that is left from the solver or from another tree would fail the check."""
    user.commit(project(db=POSTGRES, mysql=MYSQL, cache=REDIS))
    fill = (
        f"{LOGIN}psql -h localhost -p 5433 -c 'create table t (a int)'"
        " && mysql -h 127.0.0.1 -u app my-shop -e 'create table t (a int)'"
        ' && [ "$(redis-cli -h cache incr n)" = 1 ]'
    )
    commands = {
        fill: "CREATE TABLE",
        f"{LOGIN}psql -h db -Atc 'select version() from t union select version()'": "PostgreSQL 17.",
        f"{LOGIN}mysql -h mysql -u app -Ne 'select version()'": "8.4.",
        "redis-cli info server": "redis_version:7.4.",
        f"{LOGIN}PGPASSWORD=wrong psql -h db -c 'select 1'": "password authentication failed",
        "mysql -h mysql -u app -pwrong -e 'select 1'": "Access denied",
    }
    done = user.run(
        Script(solver=[*map(sh, commands), MEND, FINISH]), "--no-guard", "--check", f"{fill} && {QUICK_CHECK}"
    )
    assert done.ending == (0, "pass"), done.json
    for ran, expected in zip(user.events(done, "command_run"), commands.values(), strict=True):
        assert expected in ran.output
    assert all("CREATE TABLE" in ran.output for ran in user.events(done, "check_run"))


@pytest.mark.thorough
def test_a_server_keeps_its_data_through_a_timeout_and_starts_afresh_after_it_stops(user):
    user.commit(project(redis=REDIS))
    steps = [sh("redis-cli set a 1; sleep 600", timeout=2), sh("redis-cli get a")]
    steps += [sh("redis-cli shutdown; sleep 1"), sh("redis-cli exists a"), MEND, FINISH]
    done = user.run(Script(solver=steps), "--no-guard", "--check", QUICK_CHECK)
    stored, read, stopped, fresh = (ran.output for ran in user.events(done, "command_run"))
    assert (stored.split()[0], read, fresh) == ("OK", "1", "0")
    assert "Redis has stopped" in stopped


def test_each_rerun_of_a_test_has_fresh_data(user):
    """On the base, the test would pass from its second run in one sandbox, and so count as flaky."""
    test = (
        "import subprocess\nfrom shapes import area\n\n\ndef test_area():\n"
        "    assert int(subprocess.check_output(['redis-cli', 'incr', 'runs'])) > 1 or area(2, 3) == 6\n"
    )
    user.commit(project(PROJECT | {"tests/test_shapes.py": test}, redis=REDIS))
    done = user.verify(FIX)
    assert (done.ending, done.json["checks"][0]["flaky"]) == ((0, "pass"), [])


def test_a_server_that_cannot_start_says_why_and_withholds_the_pass(user):
    user.commit(project(redis={"image": "bitnami/redis:7.4", "env": {"REDIS_EXTRA_FLAGS": "--maxmemory-policy odd"}}))
    done = user.verify(FIX)
    assert done.ending == (1, "unverified")
    assert "Redis did not start" in str(done.json["reasons"])
    assert "maxmemory-policy" in str(done.json["reasons"])


@pytest.mark.thorough
@pytest.mark.parametrize("kind", ["docker", pytest.param("any", marks=pytest.mark.any_sandbox)])
def test_a_terminal_has_the_servers(user, kind):
    user.commit(project(cache=REDIS))
    assert user.resolve("workspaces", "new", "w").code == 0
    with in_a_terminal(user, None, "workspaces", "shell", "w") as screen_with:
        screen_with("sandbox:/workspace$")
        screen_with("PONG", after="redis-cli -h cache ping")


@pytest.mark.thorough
@pytest.mark.parametrize(
    ("service", "command"),
    [
        ({"image": "pgvector/pgvector:pg17"}, "psql -h db -U postgres -c 'create extension vector'"),
        ({"image": "postgis/postgis:17-3.5"}, "psql -h db -U postgres -c 'select postgis_version()'"),
        (
            {"image": "mariadb:11", "env": {"MARIADB_ROOT_PASSWORD": "secret", "MARIADB_DATABASE": "shop"}},
            "mysql -h db -u root -psecret shop -Ne \"select convert_tz(now(), 'UTC', 'Europe/Paris')\" | grep :",
        ),
        ({"image": "valkey/valkey:8", "ports": ["7000:6379"]}, "valkey-cli -p 7000 info server | grep valkey_version"),
    ],
    ids=["pgvector", "postgis", "mariadb", "valkey"],
)
def test_a_related_image_is_served(user, service, command):
    user.commit(project(db=service))
    done = user.verify(FIX, "--no-guard", "--check", f"{command} && {QUICK_CHECK}")
    assert done.ending == (0, "pass"), done.json
