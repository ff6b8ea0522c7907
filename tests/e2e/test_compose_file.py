"""What `compose.yaml` promises, read from the file."""

import re
from pathlib import Path

import yaml

from resolve.cli.arguments import parse_duration

TOP = Path(__file__).parents[2]
TEXT = (TOP / "compose.yaml").read_text()
SERVICES = yaml.safe_load(TEXT)["services"]


def services_where(test):
    return [name for name, service in SERVICES.items() if test(service)]


def bind_mounts(service):
    return {volume["target"]: volume.get("read_only") for volume in service["volumes"] if isinstance(volume, dict)}


def test_no_secret_has_a_default():
    secrets = [
        value
        for service in SERVICES.values()
        for name, value in service["environment"].items()
        if re.search("TOKEN|PASSWORD|KEY", name) and value is not None
    ]
    assert len(secrets) == 4
    assert all(re.fullmatch(r"\$\{\w+:\?[^}]+\}", secret) for secret in secrets)


def test_only_the_api_is_published_and_on_loopback():
    assert services_where(lambda service: "ports" in service or "network_mode" in service) == ["api"]
    assert all(port.startswith("127.0.0.1:") for port in SERVICES["api"]["ports"])


def test_only_workers_have_the_socket():
    assert services_where(lambda service: "docker.sock" in str(service)) == ["worker"]


def test_only_workers_have_keys():
    assert services_where(lambda service: "API_KEY" in str(service) or "env_file" in service) == ["worker"]


def test_no_file_of_the_host_but_the_socket_can_be_written():
    writable = [target for service in SERVICES.values() for target, safe in bind_mounts(service).items() if not safe]
    assert writable == ["/var/run/docker.sock"]
    short = [volume for service in SERVICES.values() for volume in service["volumes"] if isinstance(volume, str)]
    assert [volume for volume in short if not volume[0].isalpha()] == [
        "${RESOLVE_REPOS:-no-repos}:/repos:${RESOLVE_REPOS_MODE:-ro}"
    ]


def worker_flags():
    command = SERVICES["worker"]["command"]
    return dict(zip(command[1::2], command[2::2], strict=True))


def test_a_worker_has_time_to_drain():
    assert parse_duration(SERVICES["worker"]["stop_grace_period"]) >= parse_duration(worker_flags()["--drain"]) + 10


def test_a_workers_health_check_reads_its_heartbeat():
    assert worker_flags()["--heartbeat"] in SERVICES["worker"]["healthcheck"]["test"]


def test_every_service_has_a_health_check():
    assert all(service["healthcheck"]["test"] for service in SERVICES.values())


def test_every_service_has_a_dockerfile_that_is_no_sandbox_recipe():
    for service in SERVICES.values():
        dockerfile = TOP / service["build"]["context"] / service["build"]["dockerfile"]
        assert (dockerfile.is_file(), "sandbox-images" in dockerfile.parts) == (True, False)


def test_every_variable_is_described():
    manual = (TOP / "docs/reference/deploying.md").read_text()
    passed_on = [name for service in SERVICES.values() for name, value in service["environment"].items() if not value]
    names = [*re.findall(r"\$\{(\w+)", TEXT), *passed_on]
    manual += (TOP / "docs/reference/forges.md").read_text()
    assert [name for name in names if name.upper() not in manual.upper()] == []
