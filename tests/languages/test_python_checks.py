"""Which commands test and check a Python project, and what they need installed."""

import shlex
from types import SimpleNamespace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from resolve.core.files import Files
from resolve.languages.commands.command import UNKNOWN
from resolve.languages.project import CiJob, Location, Project, Service, Step
from resolve.languages.python.checks.needs import Needs
from resolve.languages.python.checks.reading import read_checks
from resolve.languages.python.checks.tools import check_purpose
from resolve.languages.python.checks.tox_factors import expand_names, lines_for
from resolve.projects.reading import read_repository
from tests.languages.trees import files_of
from tests.support.strategies import jumbles

PYTEST = "python3 -m pytest -q"
TESTS = {"tests/unit/test_a.py": "", "tests/db/test_b.py": ""}
WORKFLOW = Location(".github/workflows/ci.yml", 7)
DJANGO_TESTS = "from django.test import TestCase\n"
MANAGE = 'os.environ.setdefault("DJANGO_SETTINGS_MODULE", "shop.settings")\n'


def job_of(*commands, others=(), **fields):
    def steps(texts):
        return tuple(Step("test", text, location=WORKFLOW, language="python") for text in texts)

    return CiJob("test", WORKFLOW, steps=steps(commands), other_tests=steps(others), **fields)


def read(tree, job=None, root="", **options):
    return read_checks(Project(root, "python"), files_of(tree), job, **({"python": "3.13"} | options))


def scripts(checks, purpose="test"):
    return [step.script() for step in checks.steps if step.purpose == purpose]


@pytest.mark.parametrize(
    ("written", "run"),
    [
        ("pytest", PYTEST),
        ("uv run --frozen --with rich pytest -xvv --tb short -ra", PYTEST),
        ("poetry run coverage run --source src -p -m pytest tests; coverage report", f"{PYTEST} tests"),
        (".venv/bin/python -Im pytest --cov src --cov-fail-under=99 --junitxml out.xml --maxfail=1", PYTEST),
        ("python -bb -Werror -X dev -m pytest", "python3 -b -b -W error -X dev -m pytest -q"),
        (
            "pytest -m 'not network' --ds app.settings -p no:randomly",
            f"{PYTEST} -m 'not network' --ds app.settings -p no:randomly",
        ),
        ("pytest --splits 4 --group 2 --shard-id=1 --num-shards 3", PYTEST),
        ('pytest -k "$PICK" tests/$(part) $(cat list)', PYTEST),
        ("pytest -m $UNSET -s -k", f"{PYTEST} -s"),
        ("pytest --browser $(pick) -s", f"{PYTEST} -s"),
        ("pytest tests/*/test_*.py tests/gone", f"{PYTEST} tests/*/test_*.py"),
        ("pytest tests/db/test_[a-m]*.py", f"{PYTEST} tests/db/test_[a-m]*.py"),
        ("pytest tests/unit $(cat list)", f"{PYTEST} tests/db tests/unit"),
        ("pytest tests/unit tests/d?", f"{PYTEST} tests/db tests/unit"),
        ("pytest tests/unit -k $(pick)", f"{PYTEST} tests/unit"),
        ("ARGS='-k fast'; pytest $ARGS", f"{PYTEST} -k fast"),
        ("PYTEST_ADDOPTS='--splits 2 --group 1 -s' pytest", f"export PYTEST_ADDOPTS= && {PYTEST} -s"),
        ("export A=1\ncd tests\nB=$PWD pytest unit", f"cd tests && export A=1 B=/workspace/tests && {PYTEST} unit"),
        ("if [ -n $X ]; then export A=1; fi\n(cd tests; ls)\npytest | tee log", PYTEST),
        ("uv run --directory tests pytest", f"cd tests && {PYTEST}"),
        ("bash -c 'pytest tests/db'", f"{PYTEST} tests/db"),
        ("pytest tests/db; pytest tests", f"{PYTEST} tests"),
        ("pytest; twine upload dist/*; curl -T report x", PYTEST),
        ("cp a.env .env && pytest", f"cp a.env .env; {PYTEST}"),
        ("coverage run -m unittest discover -p '*.py' --failfast", "python3 -m unittest discover -p '*.py'"),
        ("coverage run `which django-admin` test shop", "python3 -m django test shop"),
        ("django-admin test --settings=a.b --tag $(pick)", "python3 -m django test --settings=a.b"),
    ],
)
def test_a_workflows_step_keeps_what_selects_or_configures_tests(written, run):
    checks = read(TESTS, job_of(written))
    assert scripts(checks) == [run]
    assert checks.steps[0].location.path == WORKFLOW.path


@pytest.mark.parametrize(
    ("chosen", "others", "run"),
    [
        ("pytest tests/unit", ["pytest tests/db"], ["tests/unit", "tests/db"]),
        ("pytest -m 'not slow'", ["pytest -m slow"], ["-m 'not slow'", "-m slow"]),
        ("pytest tests/unit", ["pytest tests"], ["tests"]),
        ("pytest tests", ["DB=mysql pytest tests/db", "pytest -k one -W error tests"], ["tests"]),
        ("pytest tests", ["pytest --run-slow tests/db"], ["tests", "--run-slow tests/db"]),
        ("pytest --only-db tests", ["pytest tests"], ["--only-db tests", "tests"]),
        ("pytest tests", ["pytest tests/check_c.py"], ["tests", "tests/check_c.py"]),
        ("pytest tests/unit", ["pytest -m benchmark"], ["tests/unit"]),
        ("pytest tests/unit", ["pytest -m fuzzy", "pytest -m workbench"], ["tests/unit", "-m fuzzy", "-m workbench"]),
    ],
)
def test_a_suite_that_is_split_over_rows_or_jobs_runs_whole(chosen, others, run):
    assert scripts(read(TESTS | {"tests/check_c.py": ""}, job_of(chosen, others=others))) == [
        f"{PYTEST} {each}" for each in run
    ]


@pytest.mark.parametrize(
    ("tree", "other", "run"),
    [
        ({"pytest.ini": "[pytest]\naddopts = -m 'not slow'"}, "pytest -m slow", f"{PYTEST} -m slow"),
        ({"pytest.ini": "[pytest]\nnorecursedirs = db"}, "pytest tests/db", f"{PYTEST} tests/db"),
        ({"tests/conftest.py": "collect_ignore = ['db']"}, "pytest tests/db", f"{PYTEST} tests/db"),
        ({}, "RUN_SLOW=1 pytest", f"export RUN_SLOW=1 && {PYTEST}"),
    ],
)
def test_what_a_plain_run_leaves_out_runs_if_another_job_runs_it(tree, other, run):
    assert scripts(read(TESTS | tree, job_of("pytest", others=[other]))) == [PYTEST, run]


@pytest.mark.parametrize(
    ("arguments", "is_whole"), [("discover -s tests", True), ("tests.db.test_b", False), ("discover tests/db", False)]
)
def test_pytest_runs_too_where_a_makefiles_unittest_misses_test_files(arguments, is_whole):
    tree = TESTS | {"tests/unit/__init__.py": "", "tests/db/__init__.py": ""}
    found = scripts(read(tree | {"Makefile": f"test:\n\tpython -m unittest {arguments}\n"}))
    assert found == [f"python3 -m unittest {arguments}", *([] if is_whole else [PYTEST])]


@pytest.mark.parametrize("arguments", ["-m doctest README.md", "tests/db/test_b.py"])
def test_a_job_whose_suite_is_not_recognised_gets_the_usual_one_too(arguments):
    assert scripts(read(TESTS, job_of(f"python {arguments}"))) == [f"python3 {arguments}", PYTEST]


TOX_INI = """\
[tox]
envlist = lint, py{311,313}-dj{52,60,main}-{sqlite,postgres}, pypy3, bench

[shared]
deps = pytest>=8  # the runner

[testenv]
deps =
    {[shared]deps}
    -r{toxinidir}/needs.txt
    dj52: Django>=5.2,<6
    dj60: Django >= 6.0
    djmain: https://example.invalid/django.tar.gz
    !py311-postgres: psycopg[binary]
extras = cli, yaml
dependency_groups = test
changedir = tests
setenv =
    SETTINGS = {env:SETTINGS:app.test}
    postgres: DB = postgres
    COVERAGE_FILE = {toxworkdir}/.coverage
commands =
    coverage run -m pytest --basetemp={envtmpdir} \\
        {posargs:unit db}
    coverage report --fail-under=100

[testenv:lint]
deps = ruff
changedir = .
setenv =
commands =
    ruff check {toxinidir}/src
    - ruff format --check
    {envpython} -m mypy src

[testenv:bench]
commands = pytest --benchmark-only

[testenv:release]
commands = twine upload dist/*
"""
WITH_TOX = TESTS | {"tox.ini": TOX_INI, "needs.txt": ""}


def test_tox_gives_the_command_of_the_newest_released_environment_for_this_python():
    checks = read(WITH_TOX)
    assert scripts(checks) == [f"cd tests && export SETTINGS=app.test && {PYTEST} unit db"]
    assert checks.steps[0].location == Location("tox.ini", 22)
    assert checks.needs == Needs(
        ("pytest>=8", "Django>=6.0"), ("needs.txt",), (), ("cli", "yaml"), ("test",), frozenset({"tox.ini"})
    )
    others = [scripts(checks, purpose) for purpose in ("lint", "format", "types")]
    assert others == [["ruff check src"], ["ruff format --check"], ["python3 -m mypy src"]]


@pytest.mark.parametrize(
    ("job", "requirements", "ending"),
    [
        (job_of("tox -e py311-dj52-sqlite -- db"), ("Django>=5.2,<6",), f"app.test && {PYTEST} db"),
        (job_of("uvx --with tox-uv tox run -e $(python-name)-dj52-sqlite"), ("Django>=5.2,<6",), "unit db"),
        (job_of("tox -f dj52"), ("Django>=5.2,<6",), "unit db"),
        (job_of("tox", variables={"TOXENV": "py", "SETTINGS": "ci"}), (), f"cd tests && {PYTEST} unit db"),
        (
            job_of("tox", services=(Service("postgresql"),)),
            ("Django>=6.0", "psycopg[binary]"),
            f"postgres && {PYTEST} unit db",
        ),
    ],
)
def test_the_job_chooses_toxs_environment(job, requirements, ending):
    checks = read(WITH_TOX, job)
    assert checks.needs.requirements == ("pytest>=8", *requirements)
    assert [script.endswith(ending) for script in scripts(checks)] == [True]


TOX_TOML = """\
env_list = [{ product = [{ prefix = "py3", start = 12, stop = 14 }, ["a", "b"]] }, "docs"]
[env_run_base]
deps = [{ replace = "if", condition = "factor.b and not env.OLD", then = ["six"], extend = true }]
set_env.DATA = { replace = "env", name = "DATA", default = "{tox_root}{/}data" }
commands = [["pytest", "{tty:--color=yes}", { replace = "posargs", default = ["tests"], extend = true }]]
[env.docs]
commands = [["sphinx-build"]]
"""


@pytest.mark.parametrize(
    "tree",
    [
        {"tox.toml": TOX_TOML},
        {"pyproject.toml": "[tool.tox]\n" + TOX_TOML.replace("\n[", "\n[tool.tox.")},
        {"setup.cfg": "[tox:tox]\n[testenv]\ndeps = six\nsetenv = DATA={toxinidir}/data\ncommands = pytest tests []"},
        {
            "pyproject.toml": '[tool.tox]\nlegacy_tox_ini = """\n[testenv]\ndeps = six\n'
            'setenv = DATA=/workspace/data\ncommands = pytest tests"""'
        },
    ],
)
def test_tox_is_read_wherever_it_keeps_its_settings(tree):
    checks = read(TESTS | tree)
    assert scripts(checks) == [f"export DATA=/workspace/data && {PYTEST} tests"]
    assert checks.needs.requirements == ("six", "pytest")


def test_tox_environments_that_each_run_a_part_all_run():
    text = "[tox]\nenvlist = py313-{unit,db}\n[testenv]\ndeps = db: six\n"
    text += "commands =\n unit: pytest tests/unit\n db: pytest tests/db"
    checks = read(TESTS | {"tox.ini": text})
    assert sorted(scripts(checks)) == [f"{PYTEST} tests/db", f"{PYTEST} tests/unit"]
    assert "six" in checks.needs.requirements


@pytest.mark.parametrize(("core", "own"), [("labels = test = py, db", ""), ("", "labels = test")])
def test_toxs_label_chooses_its_environments(core, own):
    text = f"[tox]\nenvlist = py\n{core}\n[testenv]\n{own}\ncommands = pytest tests/unit\n"
    checks = read(TESTS | {"tox.ini": text + "[testenv:db]\ncommands = pytest tests/db"}, job_of("tox -m test"))
    assert sorted(scripts(checks)) == [f"{PYTEST} tests/db", f"{PYTEST} tests/unit"]


@pytest.mark.parametrize(
    ("command", "variable"), [("tox", "TOXENV: "), ("pytest", "PYTEST_ADDOPTS: -m "), ("pytest", "TEST_GROUP: ")]
)
def test_rows_that_choose_their_tests_by_a_variable_all_run(command, variable):
    lines = ["on: push", "jobs:", " test:", "  strategy: {matrix: {part: [unit, db]}}", "  env:"]
    lines += [f"   {variable}${{{{ matrix.part }}}}", f"  steps: [run: {command}]"]
    tox = "[testenv]\ncommands =\n !db: pytest tests/unit\n db: pytest tests/db"
    (project,) = read_repository(files_of(TESTS | {WORKFLOW.path: "\n".join(lines), "tox.ini": tox})).projects
    assert ["db" in step.script() for step in project.tests] == [False, True]


def test_the_installed_copy_is_tested_in_its_source():
    text = "[testenv]\nchangedir = {envtmpdir}\ncommands = pytest --doctest-modules {envsitepackagesdir}/app"
    assert scripts(read({"tox.ini": text, "src/app/a.py": ""})) == [f"{PYTEST} --doctest-modules src/app"]


NOXFILE = """\
import os, pathlib, nox
open("/tmp/never", "w")
ROOT = pathlib.Path(__file__).parent
TOOLS = ["pytest", "six"]
nox.options.sessions = ["lint", "tests", "db-tests"]

def run_tests(session, *, flags=()):
    session.install("-r", ROOT / "needs.txt", *TOOLS, "-e", ".[cli]")
    session.run("pytest", *flags, *(session.posargs or [f"{ROOT}/tests"]), env={"MODE": os.getenv("MODE", "ci")})

@nox.session(python=["3.12", "3.13"])
@nox.parametrize("django", ["5.2", "6.0"])
def tests(session, django):
    session.install(f"django=={django}", *nox.project.dependency_groups(PYPROJECT, "test"))
    if is_windows():
        session.install("pywin32")
    run_tests(session, flags=["-s"])

@nox.session
def lint(session):
    session.install("ruff")
    session.run("ruff", "check")

@nox.session(name="db-tests")
def database(s):
    s.chdir("tests")
    s.run("pytest", "db")
"""


def test_nox_is_read_without_being_run():
    checks = read(TESTS | {"noxfile.py": NOXFILE, "needs.txt": ""})
    assert scripts(checks) == [f"export MODE=ci && {PYTEST} -s tests"]
    assert checks.steps[0].location == Location("noxfile.py", 9)
    assert checks.needs == Needs(
        ("django", "pytest", "six"), ("needs.txt",), (), ("cli",), ("test",), frozenset({"noxfile.py"})
    )
    assert scripts(checks, "lint") == ["ruff check"]


@pytest.mark.parametrize(
    ("written", "run"),
    [
        ("nox -s 'tests-3.13(django=\"6.0\")' -- -k a", f"export MODE=ci && {PYTEST} -s -k a"),
        ("nox --session lint db-tests", f"cd tests && {PYTEST} db"),
    ],
)
def test_the_job_chooses_noxs_session(written, run):
    assert scripts(read(TESTS | {"noxfile.py": NOXFILE}, job_of(written))) == [run]


HATCH = """\
[tool.hatch.envs.default]
dependencies = ["pytest", "six"]
env-vars = { MODE = "ci" }
[tool.hatch.envs.default.scripts]
test = "pytest {args:tests}"
cover = ["test --cov=app {args}", "coverage report"]
[tool.hatch.envs.more]
features = ["cli"]
[tool.hatch.envs.types]
detached = true
scripts.check = "mypy {args:src}"
"""


def test_hatch_gives_its_scripts_with_what_their_environment_inherits():
    tree = TESTS | {"pyproject.toml": HATCH}
    checks = read(tree, job_of("hatch run +py=3.13 more:cover tests/db"))
    assert scripts(checks) == [f"export MODE=ci && {PYTEST} tests/db"]
    assert (checks.needs.requirements, checks.needs.extras) == (("pytest", "six"), ("cli",))
    assert scripts(checks, "types") == ["mypy src"]
    assert scripts(read(tree)) == [f"export MODE=ci && {PYTEST} tests"]


def test_hatch_test_is_pytest_with_hatchs_plugins():
    tree = TESTS | {"hatch.toml": '[envs.hatch-test]\nextra-dependencies = ["six"]\nextra-args = ["-s"]'}
    checks = read(tree, job_of("hatch test --cover -py 3.13"))
    assert scripts(checks) == [f"{PYTEST} -s"]
    assert {"six", "pytest", "pytest-mock"} <= set(checks.needs.requirements)


@pytest.mark.parametrize(
    ("tree", "run", "location"),
    [
        (
            {
                "Makefile": "PY ?= python\nexport A = 1\ntest: lint\n"
                "\t@$(PY) -m pytest \\\n\t  -s $(MORE)\nlint:\n\truff check"
            },
            f"export A=1 && {PYTEST} -s",
            "Makefile:4",
        ),
        ({"Makefile": "test:\n\tpytest -m 'not live' tests/unit\n"}, f"{PYTEST} -m 'not live'", "Makefile:2"),
        (
            {"scripts/test": '#!/bin/sh\nset -e\nexport A=1\n${PREFIX}pytest "$@"\n'},
            f"export A=1 && {PYTEST}",
            "scripts/test:4",
        ),
        ({"pyproject.toml": '[tool.pdm.scripts]\ntest = "pytest -s {args}"'}, f"{PYTEST} -s", "pyproject.toml:2"),
        ({"runtests.py": ""}, "python3 runtests.py", "runtests.py:1"),
        ({"pytest.ini": "[pytest]\npython_files = check_*.py", "check_a.py": ""}, PYTEST, "pytest.ini:1"),
        ({"manage.py": MANAGE, "shop/tests.py": DJANGO_TESTS}, "python3 manage.py test", "manage.py:1"),
        (
            {"manage.py": MANAGE, "shop/test_a.py": DJANGO_TESTS + "def test_a():\n    pass"},
            f"{PYTEST} --ds=shop.settings",
            "manage.py:1",
        ),
        (
            {"tests/settings.py": "INSTALLED_APPS = []", "tests/test_c.py": DJANGO_TESTS},
            "python3 -m django test --settings=tests.settings",
            "tests/settings.py:1",
        ),
    ],
)
def test_without_a_job_the_projects_files_give_the_command(tree, run, location):
    assert [(step.script(), str(step.location)) for step in read(TESTS | tree).steps] == [(run, location)]


@pytest.mark.parametrize(
    "tree",
    [
        {},
        {"Makefile": "test:\n\t./build-and-upload\n"},
        {"tox.ini": "[flake8]\nmax-line-length = 100\n"},
        {"runtests.py": "", "conftest.py": "import os\n"},
        {"examples/manage.py": MANAGE, "examples/tests.py": DJANGO_TESTS},
        {"tox.ini": "[testenv\n", "noxfile.py": "def (", "pyproject.toml": "[tool.tox"},
    ],
)
def test_where_nothing_says_otherwise_the_usual_command_stands_and_needs_no_set_up(tree):
    checks = read(TESTS | tree)
    assert (checks.steps, checks.needs) == ((), Needs())


@pytest.mark.parametrize("path", ["tox.ini", "tox.toml", "hatch.toml", "noxfile.py"])
def test_a_file_that_cannot_be_read_is_named(path):
    assert [note.partition(",")[0] for note in read(TESTS | {path: "[a"}).notes] == [f"{path} cannot be read"]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
@pytest.mark.parametrize("tree", [{"tox.ini": TOX_INI}, {"tox.toml": TOX_TOML}, {"noxfile.py": NOXFILE}])
def test_a_file_that_was_saved_on_windows_gives_the_same(tree, encoding):
    saved = {path: text.replace("\n", "\r\n").encode(encoding) for path, text in tree.items()}
    checkpoints = SimpleNamespace(paths=lambda _: [*TESTS, *saved], read=lambda _, path: saved.get(path, b""))
    assert read_checks(Project("", "python"), Files(checkpoints, ""), None, python="3.13") == read(TESTS | tree)


def test_a_redis_that_only_the_tests_name_is_a_service():
    settings = 'A = "redis://127.0.0.1:6379", "unix:///tmp/redis.sock?db=1"\nB = ("localhost", 26379), "redis://main"'
    tree = TESTS | {"requirements.txt": "redis>=5\n", "tests/settings.py": settings}
    location = Location("tests/settings.py")
    assert read(tree).services == (
        Service("redis", location=location, sockets=("/tmp/redis.sock",), sentinel_masters=("127.0.0.1", "main")),
    )
    assert not read(tree, job_of("pytest")).services
    assert not read(tree | {"requirements.txt": "fakeredis\n"}).services


def test_pytests_settings_bring_their_plugins_and_lose_their_coverage_threshold():
    checks = read(TESTS | {"setup.cfg": "[tool:pytest]\naddopts = --cov=a --cov-fail-under=100\nasyncio_mode = auto"})
    assert scripts(checks) == [f"{PYTEST} --no-cov"]
    assert checks.needs.requirements == ("pytest", "pytest-cov", "pytest-asyncio")


def test_a_runner_that_is_not_known_leaves_its_packages_and_variables_to_pytest():
    checks = read(TESTS | {"tox.ini": "[testenv]\ndeps = six\nsetenv = A=1\ncommands = trial app"})
    assert (scripts(checks), checks.needs.requirements) == ([f"export A=1 && {PYTEST}"], ("six", "pytest"))


def test_each_project_runs_its_own_tests_in_its_own_folder():
    tree = TESTS | {"api/tests/test_c.py": "", "lib/a.py": ""}
    nested = ["api", "lib"]
    assert scripts(read(tree, nested=nested)) == [f"{PYTEST} --ignore=api"]
    job = job_of("pytest -s tests api/tests")
    assert scripts(read(tree, job, nested=nested)) == [f"{PYTEST} -s tests"]
    assert scripts(read(tree, job, root="api")) == [f"cd api && {PYTEST} -s tests"]
    assert scripts(read(tree, job_of("pytest"), root="api")) == [f"cd api && {PYTEST}"]


def test_an_example_that_the_job_collects_is_not_ignored():
    tree, nested = TESTS | {"examples/a/test_c.py": ""}, ["examples/a"]
    assert scripts(read(tree, job_of("pytest"), nested=nested)) == [PYTEST]
    assert scripts(read(tree, nested=nested)) == [f"{PYTEST} --ignore=examples/a"]


def test_only_well_known_packages_are_guessed_and_only_if_none_is_declared_for_tests():
    manifest = '[project]\nname = "app"\n[project.optional-dependencies]\nzip = ["brotli"]\ngpu = ["torch"]\n'
    tree = {
        "pyproject.toml": manifest,
        "tests/test_a.py": "import yaml\nimport acme_private\ndef test_brotli(mocker): 0",
    }
    assert read(tree).needs == Needs(("pytest-mock", "pyyaml"), extras=("zip",))
    assert read(tree | {"pyproject.toml": manifest + 'test = ["pytest"]'}).needs == Needs()
    importing = {"pyproject.toml": manifest + 'test = ["pytest"]', "tests/test_a.py": "import brotli"}
    assert read(importing).needs == Needs(extras=("zip",))


def test_no_address_index_or_outside_file_becomes_a_requirement():
    deps = ["--index-url https://a.invalid", "git+https://a.invalid/b", "c @ file:///c", "-r ../d.txt", "../e", "$(f)"]
    text = "[testenv]\ncommands = pytest\ndeps =\n " + "\n ".join(deps)
    indexes = ("--extra-index-url=https://a.invalid",)
    assert read(TESTS | {"tox.ini": text}).needs == Needs(("pytest",), inputs=frozenset({"tox.ini"}), indexes=indexes)


@pytest.mark.parametrize(
    ("command", "purpose"),
    [
        ("uv run --group test python -m pytest", "test"),
        ("coverage run tests/runtests.py", "test"),
        ("python manage.py test", "test"),
        ("tox", "test"),
        ("tox -e lint", "lint"),
        ("ruff format --check", "format"),
        ("python -m mypy src", "types"),
        ("tox -e release", None),
        ("tox --notest", None),
        ("tox exec -e py -- python a.py", None),
        ("python manage.py migrate", "build"),
        ("python manage.py runserver", None),
        ("python -c 'import pytest'", None),
        ("pip install pytest", None),
        ("hatch publish", None),
        ("test -f a", None),
    ],
)
def test_a_commands_purpose_is_that_of_the_tool_that_it_leads_to(command, purpose):
    assert check_purpose(shlex.split(command), "", files_of(WITH_TOX)) == purpose


FACTORS = st.lists(st.sampled_from(["py312", "3.13", "a", "b", "dj52"]), min_size=1, max_size=3, unique=True)


@given(FACTORS, FACTORS, FACTORS)
def test_toxs_braces_and_conditions_agree_with_sets(first, second, present):
    braces = f"{{{','.join(first)}}}-{{{', '.join(second)}}}"
    assert expand_names(braces) == [f"{left}-{right}" for left in first for right in second]
    holds = bool(set(first) & set(present) and set(second) & set(present))
    assert lines_for("-".join(present), f"{braces}: six") == (["six"] if holds else [])


PIECES = {
    "tox.ini": (
        "[testenv]\ncommands = pytest ",
        "{[testenv]commands}",
        "{posargs:",
        "{env:A:",
        "\ndeps = ",
        "a: ",
        "\\",
    ),
    "tox.toml": ("[env_run_base]\ncommands = [['pytest', ", "{replace='ref',of=['commands']}", "1", ",", "]]", "'{x}'"),
    "noxfile.py": ("@nox.session\ndef tests(s):\n s.run('pytest',", "*a", "f'{a}'", ",", ")", "\n tests(s)", "\n a+=a"),
    "hatch.toml": ("[envs.default.scripts]\ntest = '''pytest ", "{args}", "\ntest ", "'''", "\na = 'test'", "{env:"),
    "Makefile": ("test: test\n\tpytest ", "$(A)", "\nA = $(A)$(A)", "\n\tmake test", "$$", "$(shell a)", "\\"),
    "test.sh": ("pytest ", "$A", "\nA=$A$A", "\n./test.sh", "\ncd ..", "$(", ")", "; rm x", "`"),
}


@given(st.data(), st.sampled_from(sorted(PIECES)))
def test_any_file_gives_steps_that_only_start_a_runner(data, path):
    start, *pieces = PIECES[path]
    text = start + data.draw(jumbles(*pieces, " ", "\n", "\n ", "{", "}", "'", '"', "-k", "tests", most=12))
    for step in read(TESTS | {path: text}).steps:
        words = shlex.split(step.command)
        assert words[:3] == ["python3", "-m", "pytest"]
        assert shlex.join(words) == step.command
        assert UNKNOWN not in step.script()
        assert step.folder == ""
