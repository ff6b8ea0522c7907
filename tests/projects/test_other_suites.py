"""Each test that the CI requires becomes a suite, or is named as not run."""

import pytest
import yaml

from resolve.gate.suites import RepositorySuites
from resolve.projects.reading import read_repository
from tests.languages.trees import files_of

CI = ".github/workflows/ci.yml"
TEST = "def test_it():\n    pass\n"
PYTEST = "python3 -m pytest -q"
SHOP = {
    "shop.py": "",
    "tests/test_shop.py": TEST,
    "tests/cli.sh": "./shop\n",
    "tests/strict.sh": "#!/bin/bash -e\n./shop\n",
    "tests/cli.py": "import shop\n",
    "tests/all.sh": "pytest\n",
    "tests/setup.sh": "mkdir out\n",
    "tests/patch_lcov.py": "open('coverage.lcov')\n",
    "tests/test_update.sh": "./shop update\n",
    "tests/static.sh": "flake8\n",
    "tests/fuzz.sh": "./shop\n",
    "tests/stack.sh": "docker run app\n",
    "tests/online.sh": "curl https://shop.example/prices\n",
    "tests/local.sh": "./shop &\ncurl http://localhost:8000\n",
    "ci/run.sh": "./tests/cli.sh\n",
    "Makefile": "test:\n\tpytest\nstories:\n\trobot\ntrial:\n\t@-robot\n",
}


def with_jobs(tree, **jobs):
    return files_of(tree | {CI: yaml.safe_dump({"on": "pull_request", "jobs": jobs})})


def job(*commands, **settings):
    return {"steps": [{"run": each} if isinstance(each, str) else each for each in commands], **settings}


def required(files, changed="shop.py"):
    """Returns the suites that must run for a change, and the sentences on the tests that do not."""
    choice = RepositorySuites(files, read_repository(files)).choose([changed])
    return sorted(choice.required_commands), list(choice.unrun_tests)


@pytest.mark.parametrize(
    ("command", "suite"),
    [
        ("./tests/cli.sh", "./tests/cli.sh"),
        ("chmod +x tests/strict.sh && tests/strict.sh", "bash -e tests/strict.sh"),
        ("sh ci/run.sh", "./tests/cli.sh"),
        ("cd tests && MODE=quick sh cli.sh", "cd tests && export MODE=quick && sh cli.sh"),
        ("python tests/cli.py", "python3 tests/cli.py"),
        ("sh tests/local.sh", "sh tests/local.sh"),
        ("uv run robot --tags fast", "robot --tags fast"),
        ("make stories", "robot"),
        ("sh tests/test_update.sh", "sh tests/test_update.sh"),
        ("robot || exit 1", "robot"),
        ("robot &\nwait $!", "robot"),
        ("bundle exec rspec", "bundle exec rspec"),
        ("./gradlew --no-daemon test", "./gradlew --no-daemon test"),
    ],
)
def test_a_step_that_looks_like_a_test_is_a_suite(command, suite):
    assert required(with_jobs(SHOP, test=job("pytest", command))) == (sorted([PYTEST, suite]), [])


@pytest.mark.parametrize(
    "other",
    [
        job("sh tests/all.sh", "sh tests/setup.sh", "sh tests/static.sh", "sh tests/fuzz.sh", "make test", "echo test"),
        job("robot --version", "./gradlew build -x test", "mvn test deploy", "just test"),
        job("git clone x other && cd other && robot"),
        job("python tests/cli.py > log 2>&1 &\nsleep 1", "make stories || true", "(cd tests && sh cli.sh) || :"),
        job("make trial", "python tests/patch_lcov.py"),
        job({"run": "robot", "continue-on-error": True}),
        job("robot", **{"continue-on-error": True}),
        job("robot", **{"if": "contains(github.event.pull_request.labels.*.name, 'full')"}),
        job("robot", **{"if": "github.event.inputs.full == 'true'"}),
    ],
)
def test_a_step_that_no_change_must_pass_is_no_suite(other):
    assert required(with_jobs(SHOP, test=job("pytest"), other=other)) == ([PYTEST], [])


@pytest.mark.parametrize("name", ["browser", "release", "benchmarks", "fuzz", "downstream", "docker", "nightly"])
def test_a_job_for_something_else_asks_nothing_of_a_patch(name):
    assert required(with_jobs(SHOP, test=job("pytest"), **{name: job("robot", "sh tests/stack.sh")})) == ([PYTEST], [])


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        ("sh tests/stack.sh", "it calls docker"),
        ("sh tests/online.sh", "it needs a network"),
        ("./tests/cli.sh ${{ steps.build.outputs.program }}", "only the CI knows its arguments"),
    ],
)
def test_a_test_that_cannot_work_in_a_sandbox_is_named(command, cause):
    suites, [sentence] = required(with_jobs(SHOP, test=job("pytest", command)))
    assert suites == [PYTEST]
    assert f"({CI}:5) is not run, since {cause}." in sentence


@pytest.mark.parametrize(
    "files",
    [
        with_jobs(SHOP, test=job("behave")),
        with_jobs(SHOP, test=job("pytest"), stories=job("uv run behave")),
        files_of(SHOP | {"tox.ini": "[testenv]\ncommands =\n  pytest\n  behave\n"}),
    ],
    ids=["alone", "another job", "tox"],
)
def test_behave_runs_beside_pytest(files):
    assert required(files) == (["python3 -m behave", PYTEST], [])


NOTIFYING_NOXFILE = """import nox
@nox.session
def ci(session):
    session.run("pytest")
    session.notify("stories")
@nox.session
def stories(session):
    session.run("robot")
    session.notify("ci")
"""


@pytest.mark.parametrize(
    ("command", "tree", "others"),
    [
        ("hatch run ci", {"hatch.toml": '[envs.default.extra-scripts]\nci = ["pytest", "robot"]'}, ["robot"]),
        ("hatch run ci", {"hatch.toml": '[envs.default.scripts]\nci = ["pytest", "- robot"]'}, []),
        ("nox -s ci", {"noxfile.py": NOTIFYING_NOXFILE}, ["robot"]),
    ],
)
def test_the_tests_that_a_task_runner_requires_are_suites(command, tree, others):
    assert required(with_jobs(SHOP | tree, test=job(command))) == ([PYTEST, *others], [])


@pytest.mark.parametrize("options", ["-dp 5433:5432", "-d -p5433:5432", "-itd --rm -p=5433:5432"])
def test_a_job_has_the_server_that_docker_starts_with_joined_options(options):
    [project] = read_repository(with_jobs(SHOP, test=job(f"docker run {options} postgres:16", "pytest"))).projects
    assert [(service.kind, service.ports) for service in project.services] == [("postgresql", (5433,))]


def test_a_script_gets_the_builds_and_the_services_of_its_job():
    tree = {"go.mod": "module shop\n", "tests/cli.sh": "./shop\n"}
    files = with_jobs(tree, cli=job("go build -o shop", "tests/cli.sh", services={"db": {"image": "redis"}}))
    project = read_repository(files).projects[-1]
    assert [step.command for step in project.tests] == ["(cd /workspace && go build -o shop) && tests/cli.sh"]
    assert [service.kind for service in project.services] == ["redis"]


GO = {"go.mod": "module shop\n", "tests/cli.sh": "shop\n"}
RUST = {"Cargo.toml": '[package]\nname = "shop"\n', "tests/cli.sh": "shop\n"}
INSTALLED = 'export PATH="/tmp/resolve-installed/bin:$PATH"'


@pytest.mark.parametrize(
    ("tree", "before", "after", "parts"),
    [
        (GO, "go build", "GOOS=windows go build", ["(cd /workspace && go build)"]),
        (GO, "go install x.org/tool@latest", "true", []),
        (
            GO,
            "go install ./cmd/shop",
            "true",
            ["(cd /workspace && export GOBIN=/tmp/resolve-installed/bin && go install ./cmd/shop)", INSTALLED],
        ),
        (
            RUST,
            "cargo install ripgrep; cargo install --locked --path .",
            "true",
            ["(cd /workspace && cargo install --debug --root=/tmp/resolve-installed --locked --path=.)", INSTALLED],
        ),
    ],
)
def test_a_script_gets_only_the_builds_before_it_and_finds_the_programs_that_they_install(tree, before, after, parts):
    project = read_repository(with_jobs(tree, cli=job(before, "tests/cli.sh", after))).projects[-1]
    assert [step.command for step in project.tests] == [" && ".join([*parts, "tests/cli.sh"])]


@pytest.mark.parametrize(
    ("command", "tasks"),
    [
        ("tox", {"tox.ini": "[testenv]\ncommands =\n  pytest\n  robot\n  - sh tests/cli.sh\n"}),
        ("tox -e stories,docs", {"tox.ini": "[testenv:stories]\ncommands = robot\n[testenv:docs]\ncommands = cram\n"}),
        ("nox", {"noxfile.py": "import nox\n@nox.session\ndef tests(s):\n    s.run('pytest')\n    s.run('robot')\n"}),
    ],
)
def test_a_runner_that_a_job_calls_through_tox_or_nox_is_a_suite(command, tasks):
    assert required(with_jobs(SHOP | tasks, test=job(command))) == ([PYTEST, "robot"], [])


def test_a_script_of_both_the_makefile_and_a_job_is_run_once():
    files = with_jobs(SHOP | {"Makefile": "test:\n\ttests/strict.sh\n"}, test=job("pytest", "MODE=ci make test"))
    assert required(files) == (["bash -e tests/strict.sh", PYTEST], [])


@pytest.mark.parametrize("tree", [{}, {"shop.py": "", "test_shop.py": TEST}], ids=["the goal", "its script"])
def test_a_script_that_a_makefiles_suite_runs_is_not_run_twice(tree):
    files = with_jobs(tree | {"Makefile": "test:\n\ttests/cli.sh\n", "tests/cli.sh": "./shop\n"}, test=job("make test"))
    assert required(files)[0] == ([PYTEST, "tests/cli.sh"] if tree else ["make test"])


@pytest.mark.parametrize(
    ("command", "changed", "is_required"),
    [
        ("mvn test", "client/client.py", False),
        ("mvn test", "src/Shop.java", True),
        ("cd server && bundle exec rspec", "client/client.py", False),
        ("cd server && bundle exec rspec", "server/shop.rb", True),
        ("sh client/tests/cli.sh", "src/Shop.java", True),
        ("sh client/tests/cli.sh", "client/client.py", True),
        ("sh client/tests/cli.sh", "worker/worker.py", False),
        ("sh tests/cli.sh", "worker/worker.py", True),
    ],
)
def test_such_a_suite_is_required_only_of_the_projects_that_it_may_test(command, changed, is_required):
    tree = dict.fromkeys(["src/Shop.java", "server/shop.rb", "tests/cli.sh", "client/tests/cli.sh"], "")
    for name in ("client", "worker"):
        tree |= {f"{name}/pyproject.toml": f'[project]\nname = "{name}"\n', f"{name}/test_{name}.py": TEST}
    assert (command in required(with_jobs(tree, test=job(command)), changed)[0]) == is_required


def test_a_makefiles_script_does_not_take_a_change_away_from_the_project_above():
    tool = {"tool/go.mod": "module tool\n", "tool/a_test.go": "", "tool/Makefile": "test:\n\tsh test.sh\n"}
    tree = {"shop.py": "", "test_shop.py": TEST, "tool/test.sh": "./tool\n"} | tool
    assert required(files_of(tree), "tool/generate.py")[0] == ["cd tool && sh test.sh", PYTEST]


SPLIT = {"shop.py": "", "tests/unit/test_a.py": TEST, "tests/wide/test_b.py": TEST}
QUEUE = {"queue": {"image": "rabbitmq"}}


@pytest.mark.parametrize(
    ("name", "other", "is_run"),
    [
        ("integration", job("pytest tests/wide", services=QUEUE), True),
        ("acceptance", job("pytest tests/wide"), True),
        ("slow", job("pytest tests/wide"), True),
        ("e2e", job("pytest tests/wide"), True),
        ("e2e", job("playwright install", "pytest tests/wide"), False),
        ("e2e", job({"uses": "helm/kind-action@v1"}, "pytest tests/wide"), False),
        ("smoke", job("pytest tests/wide", env={"API_KEY": "${{ secrets.API_KEY }}"}), False),
    ],
)
def test_the_tests_of_another_job_are_run_unless_it_tries_a_browser_or_a_deployment(name, other, is_run):
    suites, _ = required(with_jobs(SPLIT, test=job("pytest tests/unit"), **{name: other}))
    assert suites == [f"{PYTEST} tests/unit", *[f"{PYTEST} tests/wide"] * is_run]


def shards(names, key="shard", **settings):
    tree = {"shop.py": "", **{f"tests/{name}/test_{name}.py": TEST for name in names}}
    steps = job(f"pytest tests/${{{{ matrix.{key} }}}}", strategy={"matrix": {key: names}}, **settings)
    return with_jobs(tree, test=steps)


@pytest.mark.parametrize(
    ("names", "settings"),
    [
        ([1, 2, 3], {}),
        (["s3", "ec2"], {}),
        (["unit", "api"], {"key": "target"}),
        (["unit", "api"], {"services": QUEUE}),
        (["unit", "api"], {"continue-on-error": True}),
        ([f"part_{number}" for number in range(40)], {}),
    ],
)
def test_every_shard_of_a_matrix_is_run(names, settings):
    assert required(shards(names, **settings)) == (sorted(f"{PYTEST} tests/{name}" for name in names), [])


def test_shards_beyond_the_limit_are_named():
    suites, [sentence] = required(shards([f"part_{number}" for number in range(110)]))
    assert (len(suites), "so 9 are not run" in sentence) == (101, True)


def test_the_rounds_of_a_long_loop_are_not_lost():
    names = [f"part_{number}" for number in range(30)]
    tree = {"shop.py": "", **{f"tests/{name}/test_{name}.py": TEST for name in names}}
    files = with_jobs(tree, test=job(f"for part in {' '.join(names)}; do pytest tests/$part; done"))
    assert required(files) == ([PYTEST], [])


def test_a_workflow_of_tests_that_is_too_large_to_read_is_named():
    many = job(*[{"uses": f"some/action@v{number}"} for number in range(100)])
    files = with_jobs(SHOP, test=many | {"strategy": {"matrix": {"part": [f"part_{n}" for n in range(250)]}}})
    assert f"The tests of {CI} are not run" in required(files)[1][0]
