"""How the languages' projects and the CI's jobs are put together."""

import subprocess
import sys

import pytest

from resolve.projects.reading import read_repository
from resolve.projects.selection import MAX_INSTALLED_PROJECTS
from tests.languages.trees import files_of

CI = ".github/workflows/ci.yml"
PYTEST = {"shop.py": "", "tests/test_shop.py": "def test_shop():\n    pass\n"}
COMPOSE = """\
services:
  web:
    build: .
    environment: [DATABASE_URL=postgres://app@db/shop, DEBUG=0]
  db:
    image: postgres:16
    env_file: .env
  cache:
    image: redis
"""


def module(folder="", requires=""):
    files = {"go.mod": f"module example.com/{folder or 'top'}\n{requires}", "a_test.go": "package a\n"}
    return {f"{folder}/{name}".lstrip("/"): text for name, text in files.items()}


def read(tree):
    return read_repository(files_of(tree))


def suites(tree):
    return [step.script() for project in read(tree).projects if not project.language for step in project.tests]


def test_each_project_gets_the_job_that_tests_it():
    workflow = """\
on: pull_request
jobs:
  nightly: {env: {JOB: nightly}, steps: [{run: cd api && go test ./...}]}
  lint: {env: {JOB: lint}, steps: [{run: cd api && go vet ./...}]}
  api:
    env: {JOB: api}
    services: {db: {image: postgres}, queue: {image: "rabbitmq:4"}}
    steps: [{run: sudo apt-get install jq}, {run: go test ./..., working-directory: api}]
  cli: {env: {JOB: cli}, steps: [{run: cd cli && go test ./...}]}
"""
    reading = read(module("api") | module("cli") | module("worker") | {CI: workflow})
    api, cli, _ = reading.projects
    assert [project.variables.get("JOB") for project in reading.projects] == ["api", "cli", None]
    assert ([each.kind for each in api.services], [each.name for each in api.system_packages]) == (
        ["postgresql"],
        ["jq"],
    )
    assert (cli.services, cli.system_packages) == ((), ())
    assert [step.script() for step in api.checks if step.purpose == "lint"] == ["cd api && go vet ./..."]
    assert reading.skipped == (f"{CI}:7 starts rabbitmq:4, which the sandbox cannot provide.",)


def test_the_tests_of_a_second_job_bring_its_services():
    workflow = """\
on: push
jobs:
  unit:
    steps: [{run: pytest tests/unit}]
  integration:
    services: {cache: {image: redis}}
    steps: [{run: pytest tests/integration}]
"""
    tests = dict.fromkeys(["tests/unit/test_a.py", "tests/integration/test_b.py"], "def test_it():\n    pass\n")
    [project] = read(tests | {CI: workflow}).projects
    assert "tests/integration" in " ".join(step.command for step in project.tests)
    assert [service.kind for service in project.services] == ["redis"]


def test_compose_gives_only_the_servers_that_the_project_has_a_driver_for():
    tree = {"compose.yaml": COMPOSE, ".env.example": "POSTGRES_USER='app'\n"}
    [project] = read(tree | module(requires="require github.com/jackc/pgx/v5 v5.7.1\n")).projects
    assert [(each.kind, each.host_names, each.variables) for each in project.services] == [
        ("postgresql", ("db",), {"POSTGRES_USER": "app"})
    ]
    assert project.variables["DATABASE_URL"] == "postgres://app@db/shop"
    assert "DEBUG" not in project.variables
    assert read(tree | module()).projects[0].services == ()


@pytest.mark.parametrize(
    ("tree", "count"),
    [
        ({"docker-compose.prod.yml": COMPOSE}, 0),
        ({".devcontainer/db.yml": COMPOSE, ".devcontainer/devcontainer.json": '{"dockerComposeFile": "db.yml"}'}, 1),
    ],
)
def test_only_compose_files_for_developers_count(tree, count):
    assert len(read(tree | module(requires="require github.com/lib/pq v1.10.9\n")).projects[0].services) == count


def test_examples_and_test_data_are_no_projects_unless_the_ci_tests_them():
    tree = {CI: "on: push\njobs: {test: {steps: [{run: cd examples/real && go test}]}}\n"}
    for folder in ["", "tools", "examples/toy", "examples/real", "third_party/x", "tests/cases/one", "docs"]:
        tree |= module(folder)
    assert [project.root for project in read(tree).projects] == ["", "examples/real", "tools"]


def test_projects_beyond_the_limit_are_named():
    tree = module("deep/down")
    for number in range(MAX_INSTALLED_PROJECTS):
        tree |= module(f"p{number}")
    reading = read(tree)
    assert (len(reading.projects), reading.unread) == (MAX_INSTALLED_PROJECTS, ("deep/down",))
    assert "too many projects" in reading.skipped[0]


@pytest.mark.parametrize(
    ("tree", "expected"),
    [
        ({"Makefile": "check:\n\t./run\n"}, ["make check"]),
        ({"Makefile": "test:\n\t./run\n\tgit push\n"}, []),
        (
            module("api")
            | dict.fromkeys(["cli/Makefile", "cli/a/Makefile", "api/a/Makefile", "docs/Makefile"], "test:\n\t./run\n"),
            ["cd cli && make test"],
        ),
        (PYTEST | {"Makefile": "test:\n\tpython3 -m pytest\n"}, []),
        (
            PYTEST | {"Makefile": "test:\n\tpytest\n\tsh tests/cli.sh\n", "tests/cli.sh": "./shop\n"},
            ["sh tests/cli.sh"],
        ),
        (PYTEST | {"Makefile": "test:\n\tsh tests/all.sh\n", "tests/all.sh": "pytest\n"}, []),
        (PYTEST | {"Makefile": "test:\n\tsh tests/setup.sh\n\tpytest\n", "tests/setup.sh": "mkdir out\n"}, []),
        (PYTEST | {"Makefile": "test:\n\tsh tests/image.sh\n", "tests/image.sh": "docker run app\n"}, []),
    ],
)
def test_a_makefile_adds_the_tests_that_nothing_else_runs(tree, expected):
    assert suites(tree) == expected


def test_lint_steps_come_from_the_makefile_and_from_pre_commit():
    hooks = "repos:\n  - hooks:\n      - id: trailing-whitespace\n      - id: mypy\n      - id: ruff-format\n"
    [project] = read(PYTEST | {"Makefile": "lint:\n\tflake8 .\n", ".pre-commit-config.yaml": hooks}).projects
    assert [(step.purpose, step.command, step.location.line) for step in project.checks if step.purpose != "test"] == [
        ("lint", "flake8 .", 2),
        ("types", "pre-commit run mypy --all-files", 4),
        ("format", "pre-commit run ruff-format --all-files", 5),
    ]


def test_a_check_of_tox_is_shown_once_though_a_job_calls_it():
    tox = "[tox]\nenvlist = py, style\n[testenv]\ncommands = pytest\n[testenv:style]\ncommands = flake8\n"
    workflow = "on: push\njobs: {test: {steps: [{run: tox -e py}, {run: uv run tox -e style}, {run: pylint shop}]}}"
    [project] = read(PYTEST | {"tox.ini": tox, CI: workflow}).projects
    assert [step.command for step in project.checks if step.purpose == "lint"] == ["flake8", "pylint shop"]


def test_a_makefile_gives_neither_its_stamp_files_nor_a_second_formatter():
    makefile = (
        "test: .venv/ready\n\ttouch .env\n\tpytest\n.venv/ready:\n\ttouch $@\n"
        "lint:\n\truff format --check .\nformat:\n\truff format .\n"
    )
    [project] = read(PYTEST | {"Makefile": makefile}).projects
    assert [step.command for step in project.checks] == ["touch .env; python3 -m pytest -q", "ruff format --check ."]


def test_a_repository_without_yaml_is_read_without_importing_its_library():
    probe = (
        "import sys; from resolve.projects.reading import read_repository; from tests.languages.trees import files_of;"
        f"assert read_repository(files_of({PYTEST!r})).projects; sys.exit('yaml' in sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", probe], check=False).returncode == 0


@pytest.mark.parametrize("name", ["pyproject.toml", "package.json", "Cargo.toml"])
def test_a_manifest_that_cannot_be_parsed_is_named_unless_it_is_test_data(name):
    broken = "<<<<<<< HEAD\n"
    reading = read(PYTEST | {f"api/{name}": broken, f"tests/fixtures/bad/{name}": broken})
    sentences = [*reading.skipped, *(note for project in reading.projects for note in project.notes)]
    assert [sentence.split()[0] for sentence in sentences] == [f"api/{name}"]
