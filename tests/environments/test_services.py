"""Which servers stand for the projects' services. tests/e2e/test_services.py runs real ones."""

import subprocess

import pytest
from hypothesis import given
from hypothesis import strategies as st

from resolve.core.environment import Environment
from resolve.environments.services.components import service_components, service_notes, with_services
from resolve.environments.services.kind import long_options
from resolve.environments.services.servers import KINDS, plan_servers
from resolve.languages.project import Project, Service


def project(*services, root=""):
    return Project(root, "python", services=services)


def places(*projects):
    return [(server.name, server.address, server.forwarded_ports) for server in plan_servers(projects)]


@pytest.mark.parametrize(
    ("service", "package", "versions", "companions"),
    [
        (Service("postgresql"), "postgresql", [""], ()),
        (Service("postgresql", "16.2"), "postgresql", ["16.*", "17.*", "18.*", ""], ()),
        (Service("postgresql", "9.6.3"), "postgresql", ["9.6.*", "9.*", "10.*", "11.*", ""], ()),
        (Service("postgresql", image="postgis/postgis", ports=(5433,)), "postgresql", [""], ("postgis", "socat")),
        (Service("postgresql", image="ankane/pgvector", ports=(5432,)), "postgresql", [""], ("pgvector",)),
        (Service("mysql", "8.4.1"), "mysql-server", ["8.4.*", "8.*", "9.*", "10.*", ""], ("mysql-client",)),
        (Service("mysql", "5.7"), "mysql-server", ["8.0.*", "8.*", "9.*", "10.*", ""], ("mysql-client",)),
        (Service("redis", "$(touch ran)"), "redis-server", [""], ()),
        (Service("redis", "8", image="valkey/valkey"), "valkey-server", ["8.*", "9.*", "10.*", ""], ()),
    ],
)
def test_the_image_chooses_the_packages(service, package, versions, companions):
    [component] = service_components([project(service)])
    [toolchain] = component.toolchains
    assert (toolchain.package, [toolchain.version, *toolchain.fallbacks]) == (package, versions)
    assert toolchain.companions == companions


def test_a_stand_in_is_named():
    projects = [project(Service("mysql", "11.4", image="mariadb"))]
    assert service_components(projects)[0].toolchains[0].version == "8.0.*"
    assert "MySQL 8.0 stands in for MariaDB" in service_notes(projects)[0]
    assert service_notes([project(Service("mysql", "8.4", image="mysql"))]) == []


def test_the_server_that_maps_the_usual_port_is_at_localhost():
    queue = Service("redis", ports=(6380,), host_names=("queue",))
    cache = Service("redis", ports=(6379, 7000), host_names=("Cache",))
    assert places(project(queue, cache)) == [("redis", "127.0.0.1", (7000,)), ("redis-2", "127.0.0.2", (6380,))]
    environment = with_services(Environment("image"), [project(queue, cache)])
    assert (environment.has_services, environment.hosts) == (True, {"cache": "127.0.0.1", "queue": "127.0.0.2"})


def test_projects_share_a_server_only_where_they_expect_it_in_the_same_place():
    shop = project(Service("postgresql", "17", {"POSTGRES_DB": "shop"}, (5432,)), root="shop")
    mail = project(Service("postgresql", "16", {"POSTGRES_DB": "mail"}, (5432,)), root="mail")
    apart = project(Service("postgresql", "15", ports=(5433,)), root="apart")
    components = service_components([shop, mail, apart])
    assert [component.needed_by for component in components] == [("shop", "mail"), ("apart",)]
    assert "share one PostgreSQL" in service_notes([shop, mail, apart])[0]


def test_projects_of_one_job_get_each_of_its_services_once():
    services = [Service("redis", host_names=("redis", name)) for name in ("cache", "queue")]
    servers = plan_servers([project(*services, root="a"), project(*reversed(services), root="b")])
    assert [(server.services, server.needed_by) for server in servers] == [([each], ["a", "b"]) for each in services]


def test_what_is_no_host_name_or_port_is_dropped():
    names = ("db", "localhost", "two words", "line\n", "evil:10.0.0.1", "-x", "")
    service = Service("redis", ports=(0, -1, 70_000), host_names=names)
    assert with_services(Environment("image"), [project(service)]).hosts == {"db": "127.0.0.1"}
    assert places(project(service)) == [("redis", "127.0.0.1", ())]


def test_a_repository_without_services_gets_nothing():
    assert service_components([project()]) == []
    assert with_services(Environment("image"), [project()]) == Environment("image")


def test_options_are_read_in_each_form():
    words = ["mysqld", "--a=1=2", "--b", "2", "--c", "--d", "", "-x", "stray", "--e"]
    assert list(long_options(words)) == [("a", "1=2"), ("b", "2"), ("c", None), ("d", ""), ("e", None)]


VARIABLES = [f"{prefix}_{name}" for prefix in ("POSTGRES", "MYSQL") for name in ("USER", "PASSWORD")]
VARIABLES += ["POSTGRES_DB", "POSTGRES_INITDB_ARGS", "MYSQL_DATABASE", "REDIS_ARGS"]
TEXT = st.text(st.sampled_from("'\"`\\$(){};#\n\0\ud800 -=aé"), max_size=12)


@given(st.sampled_from(KINDS), TEXT, st.dictionaries(st.sampled_from(VARIABLES), TEXT))
def test_no_value_breaks_a_script(kind, text, variables):
    arguments = ("-c", f"a={text}", "--sql-mode", text, "--requirepass", text)
    service = Service(kind.name, text, variables, image="a/b", arguments=arguments, sentinel_masters=("a", text))
    projects = [project(service)]
    [server], [component] = plan_servers(projects), service_components(projects)
    scripts = [component.installs[0].script(), kind.initialise(server.services)]
    scripts += [daemon.serve for daemon in kind.daemons(server.services, server.address)]
    assert subprocess.run(["sh", "-n", "-c", "\n".join(scripts)]).returncode == 0
