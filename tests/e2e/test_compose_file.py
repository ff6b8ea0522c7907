"""What `compose.yaml` promises, read from the file."""

import re
from pathlib import Path

import yaml

from resolve.cli.arguments import parse_duration

TOP = Path(__file__).parents[2]
TEXT = (TOP / "compose.yaml").read_text()
SERVICES = yaml.safe_load(TEXT)["services"]


def having(test):
    return [name for name, service in SERVICES.items() if test(service)]


def binds(service):
    return {each["target"]: each.get("read_only") for each in service["volumes"] if isinstance(each, dict)}


def test_no_secret_has_a_default():
    secrets = [
        value
        for service in SERVICES.values()
        for name, value in service["environment"].items()
        if re.search("TOKEN|PASSWORD|KEY", name) and value is not None
    ]
    assert len(secrets) == 4
    assert all(re.fullmatch(r"\$\{\w+:\?[^}]+\}", each) for each in secrets)


def test_only_the_api_is_published_and_on_loopback():
    assert having(lambda service: "ports" in service or "network_mode" in service) == ["api"]
    assert all(port.startswith("127.0.0.1:") for port in SERVICES["api"]["ports"])


def test_only_workers_have_the_socket_and_keys_and_no_other_file_of_the_host_can_be_written():
    assert having(lambda service: "docker.sock" in str(service)) == ["worker"]
    assert having(lambda service: "API_KEY" in str(service) or "env_file" in service) == ["worker"]
    writable = [target for service in SERVICES.values() for target, safe in binds(service).items() if not safe]
    assert (writable, binds(SERVICES["api"])["/repos"]) == (["/var/run/docker.sock"], True)


def test_a_worker_has_time_to_drain_and_its_health_check_reads_its_heartbeat():
    worker = SERVICES["worker"]
    flags = dict(zip(worker["command"][1::2], worker["command"][2::2], strict=True))
    assert parse_duration(worker["stop_grace_period"]) >= parse_duration(flags["--drain"]) + 10
    assert flags["--heartbeat"] in worker["healthcheck"]["test"]


def test_every_service_has_a_health_check_and_a_dockerfile_that_is_no_sandbox_recipe():
    for service in SERVICES.values():
        dockerfile = TOP / service["build"]["context"] / service["build"]["dockerfile"]
        assert service["healthcheck"]["test"]
        assert (dockerfile.is_file(), "sandbox-images" in dockerfile.parts) == (True, False)


def test_every_variable_is_described():
    manual = (TOP / "docs/deploying.md").read_text()
    assert [name for name in re.findall(r"\$\{(\w+)", TEXT) if name not in manual] == []
