"""Which Python projects a repository has, which Python each gets, and how each is installed."""

import json
import shlex
import subprocess
from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from resolve.languages.project import CiJob, Location, Step, Toolchain
from resolve.languages.python.install.interpreter import allows
from resolve.languages.python.language import PYTHON
from resolve.languages.versions import conda_specifier
from resolve.projects.reading import read_repository
from tests.languages.descriptions import commands_of, described
from tests.languages.trees import files_of

PLAIN = '[project]\nname = "app"\n'
PACKAGE = "[build-system]\nrequires = []\n" + PLAIN
POETRY = '[tool.poetry]\nname = "app"\n[tool.poetry.dependencies]\na = "^1"\n'
GROUPS = '[dependency-groups]\ndev = ["a"]\ntest = ["b"]\ndocs = ["c"]\n'
EXTRAS = '[project.optional-dependencies]\ntests = ["a"]\ndev = ["b"]\ncli = ["c"]\n'
NATIVE = "setup(ext_modules=[Extension('a', ['a.c'])])"
TEAM = "https://team.invalid/simple"
MINE = "https://mine.invalid/simple"
PUBLIC = "https://pypi.org/simple"


def job(*installs, variables=None, **fields):
    steps = [Step("install", command, "", variables or {}, Location("ci.yml", 7)) for command in installs]
    return CiJob("test", Location("ci.yml"), steps=tuple(steps), **fields)


def installs(texts, ci=None, root=""):
    commands = commands_of(described(PYTHON, texts, ci)[root].installs)
    assert commands[-1:] in ([], ["add_pytest"])
    return commands[:-1]


def package(name, more=""):
    return PACKAGE.replace("app", name) + more


@pytest.mark.parametrize(
    ("texts", "roots"),
    [
        ({"app.py": "", "pyproject.toml": "[tool.ruff]\n", "setup.cfg": "[flake8]\n"}, []),
        ({"test_app.py": ""}, [""]),
        (
            {"a/b/pyproject.toml": PLAIN, "a/b/test_it.py": "", "c/Pipfile": "", "d/setup.py": "setup()"},
            ["c", "d", "a/b"],
        ),
        ({"api/requirements.txt": "", "api/test_it.py": "", "docs/requirements.txt": "", "docs/conf.py": ""}, ["api"]),
        ({"api/requirements/base.txt": "", "api/manage.py": ""}, ["api"]),
        (
            {
                "setup.py": "setup()",
                "tests/requirements.txt": "",
                "tests/test_it.py": "",
                "tests/a/setup.py": "setup()",
            },
            [""],
        ),
        ({"pyproject.toml": PACKAGE, "app/setup.py": "class A:\n    def setup(self): ..."}, [""]),
        ({"lib/pyproject.toml": PLAIN, "tests/test_it.py": ""}, ["", "lib"]),
    ],
)
def test_projects_are_found_at_any_depth(texts, roots):
    assert list(described(PYTHON, texts)) == roots


@pytest.mark.parametrize(
    "texts",
    [
        {"app/pyproject.toml": PLAIN + 'dependencies = ["The.Lib>=1"]'},
        {"app/pyproject.toml": PLAIN + '[tool.uv.sources]\nother = { path = "../lib" }'},
        {"app/pyproject.toml": PLAIN + 'dependencies = ["other @ file:///${PROJECT_ROOT}/../lib"]'},
        {"app/pyproject.toml": POETRY + 'other = { path = "../lib", develop = true }'},
        {"app/Pipfile": '[packages]\nother = { path = "../lib" }'},
        {"app/requirements.txt": "-e ../lib[x]  # ours", "app/test_it.py": ""},
        {"app/setup.py": "setup(install_requires=['the-lib'])"},
    ],
)
def test_a_project_depends_on_the_neighbours_that_it_names(texts):
    projects = described(PYTHON, texts | {"lib/pyproject.toml": package("the_lib"), "z/pyproject.toml": package("z")})
    assert {root: project.depends_on for root, project in projects.items()} == {"app": ("lib",), "lib": (), "z": ()}


def test_a_project_depends_on_the_one_around_it_if_its_tests_import_that():
    texts = {"pyproject.toml": PACKAGE, "src/app/a.py": "", "it/requirements.txt": "", "own/pyproject.toml": PLAIN}
    texts |= dict.fromkeys(["it/test_a.py", "own/test_a.py"], "from app.a import b") | {"own/app.py": ""}
    projects = described(PYTHON, texts)
    assert {root: project.depends_on for root, project in projects.items()} == {"": (), "it": ("",), "own": ()}
    assert installs(texts, root="it") == ["pip install -e ..", "pip install -r requirements.txt"]


def test_a_folder_that_only_tests_an_application_at_the_top_is_part_of_that():
    texts = {"requirements.txt": "", "app.py": "", "it/requirements.txt": "", "it/test_a.py": "import app"}
    assert list(described(PYTHON, texts)) == [""]


def test_a_workspace_installs_for_all_of_its_members():
    texts = {
        "pyproject.toml": '[tool.uv.workspace]\nmembers = ["packages/*"]\nexclude = ["packages/out"]',
        "uv.lock": "",
        "packages/a/pyproject.toml": package("a", 'requires-python = ">=3.13"\ndependencies = ["b"]\n' + GROUPS),
        "packages/b/pyproject.toml": package("b"),
        "packages/out/pyproject.toml": package("out"),
    }
    top, first, second, excluded = described(PYTHON, texts).values()
    assert [each.workspace for each in (top, first, second, excluded)] == [None, "", "", None]
    assert (installs(texts), top.toolchains[0].version) == (["uv sync --frozen --all-packages --group test"], "3.13.*")
    assert (first.depends_on, first.installs, first.toolchains) == (("packages/b",), (), ())


@pytest.mark.parametrize(
    ("texts", "version", "location"),
    [
        ({"pyproject.toml": PLAIN + 'requires-python = ">=3.12"'}, "3.12.*", "pyproject.toml:3"),
        ({"pyproject.toml": PLAIN + 'requires-python = ">=3.8,<3.11"'}, "3.10.*", "pyproject.toml:3"),
        ({"pyproject.toml": PLAIN + 'requires-python = ">=3.11.4"'}, "3.12.*", "pyproject.toml:3"),
        ({"pyproject.toml": POETRY + 'python = "~3.9 || ^3.13"'}, "3.13.*", "pyproject.toml:5"),
        ({"Pipfile": '[requires]\npython_version = "3.9"'}, "3.9.*", "Pipfile:1"),
        ({"setup.cfg": "[options]\npython_requires = >=3.14"}, "3.14.*", "setup.cfg:2"),
        ({"setup.py": "setup(\n  python_requires='>=3.12, <4')"}, "3.12.*", "setup.py:2"),
        ({"test_a.py": "", ".python-version": "\ufeff3.13.1\r\n"}, "3.13.*", ".python-version:1"),
        ({"test_a.py": "", ".python-version": "3.99"}, "3.99.*", ".python-version:1"),
        ({"test_a.py": "", ".tool-versions": "nodejs 20\npython 3.10.4"}, "3.10.*", ".tool-versions:2"),
        ({"setup.cfg": "[options]\npython_requires = >=3.13", ".python-version": "3.9"}, "3.13.*", "setup.cfg:2"),
    ],
)
def test_the_python_is_one_that_the_project_asks_for(texts, version, location):
    (toolchain,) = described(PYTHON, texts)[""].toolchains
    assert (toolchain.package, toolchain.version, str(toolchain.location)) == ("python", version, location)


@pytest.mark.parametrize("version", ["2.7", "3.7"])
def test_a_python_that_is_too_old_is_not_replaced_in_silence(version):
    assert described(PYTHON, {"test_a.py": "", ".python-version": version})[""].notes == (
        f".python-version:1 asks for Python {version}, but the tests run on 3.11.",
    )


def test_the_workflows_python_counts():
    ci = job(toolchains=(Toolchain("python", "3.14.*"),))
    assert described(PYTHON, {"pyproject.toml": PLAIN}, ci)[""].toolchains == ci.toolchains


@pytest.mark.parametrize(
    "texts", [{}, {"pyproject.toml": PLAIN + 'requires-python = ">=3.9"'}, {".python-version": "3.11"}]
)
def test_a_tiny_project_needs_no_set_up(texts):
    project = described(PYTHON, texts | {"test_a.py": ""}, job("python -m pip install -U pip pytest"))[""]
    assert (project.toolchains, project.installs, project.variables) == ((), (), {})


@given(st.lists(st.tuples(st.sampled_from(["<", ">=", "!="]), st.integers(7, 15)), min_size=1), st.integers(7, 15))
def test_a_range_allows_what_its_comparisons_do(bounds, minor):
    written = ",".join(f"{sign}3.{limit}{'.*' if sign == '!=' else ''}" for sign, limit in bounds[:8])
    holds = [{"<": minor < limit, ">=": minor >= limit, "!=": minor != limit}[sign] for sign, limit in bounds[:8]]
    assert allows(conda_specifier(written), (3, minor, 5)) == all(holds)


@pytest.mark.parametrize(
    ("texts", "commands"),
    [
        ({"pyproject.toml": PACKAGE}, ["pip install -e ."]),
        ({"pyproject.toml": "\ufeff" + PACKAGE.replace("\n", "\r\n")}, ["pip install -e ."]),
        ({"pyproject.toml": "[project", "test_a.py": ""}, []),
        ({"pyproject.toml": PLAIN + 'dependencies = ["a>=1", "--pre"]'}, ["pip install 'a>=1'"]),
        ({"pyproject.toml": PACKAGE + EXTRAS}, ["pip install -e '.[tests]'"]),
        ({"pyproject.toml": PACKAGE + GROUPS}, ["uv pip install -e . --group test"]),
        ({"setup.py": "setup(extras_require={'test': ['a'], 'doc': []})"}, ["pip install -e '.[test]'"]),
        ({"setup.cfg": "[options]\n[options.extras_require]\ntesting =\n  a"}, ["pip install -e '.[testing]'"]),
        ({"setup.py": NATIVE}, ["pip install -e ."]),
        (
            {"setup.py": "setup()", "tox.ini": "[testenv]\ndeps =\n  a>=1  # why\n  py38: b\ncommands = pytest"},
            ["pip install -e . 'a>=1' pytest"],
        ),
        (
            dict.fromkeys(["requirements-test.txt", "requirements-dev.txt", "requirements.txt"], ""),
            ["pip install -r requirements.txt", "pip install -r requirements-test.txt"],
        ),
        (
            dict.fromkeys(["requirements/dev.txt", "requirements/docs.txt", "docs/requirements.txt"], ""),
            ["pip install -r requirements/dev.txt"],
        ),
        ({"pyproject.toml": PLAIN + EXTRAS + GROUPS, "uv.lock": ""}, ["uv sync --frozen --group test --extra tests"]),
        ({"pyproject.toml": POETRY}, ["poetry install --no-root"]),
        (
            {"pyproject.toml": POETRY + "[tool.poetry.group.test]", "app/__init__.py": ""},
            ["poetry install --with test"],
        ),
        (
            {"pyproject.toml": PLAIN + GROUPS, "pdm.lock": 'groups = ["default", "test"]'},
            ["pdm sync --group test --no-self"],
        ),
        ({"pyproject.toml": PLAIN + GROUPS, "pdm.lock": 'groups = ["default"]'}, ["pdm sync --no-self"]),
        ({"Pipfile": "[packages]", "Pipfile.lock": "{}"}, ["pipenv sync --dev"]),
        ({"Pipfile": "[packages]", "setup.py": "setup()"}, ["pipenv install --dev", "pip install --no-deps -e ."]),
    ],
)
def test_a_project_installs_with_its_own_package_manager(texts, commands):
    assert installs(texts) == commands


@pytest.mark.parametrize(
    ("lock", "written", "commands"),
    [
        ("", ["python -m pip install -U pip tox", "pip install .[cli]"], ["pip install -e '.[cli]'"]),
        (
            "",
            ["pip install -r ci.txt django==4.2 -e .[cli]"],
            ["pip install -r ci.txt django==4.2", "pip install -e '.[cli]'"],
        ),
        ("", ["pip install ./lib .[cli]"], ["pip install -e ./lib -e '.[cli]'", "pip install -e '.[cli]'"]),
        ("uv.lock", ["uv sync --locked --no-dev --group docs"], ["uv sync --frozen --no-default-groups --group docs"]),
        ("poetry.lock", ["poetry install --with docs -E cli"], ["poetry install --no-root --with docs --extras cli"]),
        ("pdm.lock", ["pdm install -G:all"], ["pdm sync --group :all"]),
    ],
)
def test_the_jobs_installs_say_what_the_tests_need(lock, written, commands):
    texts = {"pyproject.toml": PACKAGE + EXTRAS + GROUPS, "ci.txt": "", "lib/pyproject.toml": package("lib"), lock: ""}
    assert installs(texts, job(*written)) == commands


@pytest.mark.parametrize(
    ("command", "purpose"),
    [
        *(
            (each, "install")
            for each in ("pip3 install a", "python -Im pip install .", "uv pip sync a.txt", "pdm sync")
        ),
        *((each, None) for each in ("poetry publish", "uv publish", "twine upload a", "python -m", "pip")),
        ("uv run pytest", "test"),
    ],
)
def test_only_an_install_is_taken_for_one(command, purpose):
    assert PYTHON.installer.purpose_of(command.split(), "", files_of({})) == purpose


@pytest.mark.parametrize(
    ("line", "start"),
    [
        (f"--index-url {TEAM}", f"pip install --index-url {TEAM} "),
        ("-i https://${NAME}:${TOKEN}@team.invalid/simple", f"pip install --index-url {TEAM} "),
        (f"--extra-index-url={TEAM}", f"uv pip install --extra-index-url {TEAM} "),
        ("--extra-index-url ${TEAM_INDEX}", "require_own_index && "),
        (f"-i {TEAM}\n--extra-index-url {PUBLIC}", f"uv pip install --extra-index-url {TEAM} "),
        (f"-i {PUBLIC}\n--extra-index-url {TEAM}", f"uv pip install --extra-index-url {TEAM} "),
    ],
)
def test_an_index_in_one_list_holds_for_every_install(line, start):
    texts = {
        "pyproject.toml": PACKAGE,
        "requirements.txt": "-r in/dex.txt",
        "in/dex.txt": line,
        "test-requirements.txt": "",
    }
    assert [command.startswith(start) for command in installs(texts)] == [True] * 3
    assert "in/dex.txt" in described(PYTHON, texts)[""].inputs


def test_an_index_in_the_jobs_variables_holds_and_one_in_a_command_is_that_commands():
    texts = {"pyproject.toml": PACKAGE}
    assert installs(texts, job("pip install tox", variables={"PIP_INDEX_URL": TEAM})) == [
        f"pip install --index-url {TEAM} -e ."
    ]
    assert installs(texts, job(f"pip install -i {TEAM} a", "pip install .")) == [
        f"pip install --index-url {TEAM} a",
        "pip install -e .",
    ]
    assert installs(texts, job(f"pip install -i {TEAM} 'a==2.*'", "pip install ."))[1] == "pip install -e ."
    assert installs(texts, job("pip install .", variables={"PIP_INDEX_URL": ""}))[0].startswith("require_own_index")


@pytest.mark.parametrize(
    ("settings", "options", "order"),
    [
        ({"PIP_EXTRA_INDEX_URL": MINE}, f"--extra-index-url {TEAM}", [TEAM, MINE]),
        ({"UV_INDEX": MINE}, f"--index {TEAM}", [TEAM, MINE]),
        ({"PIP_EXTRA_INDEX_URL": f"{PUBLIC} {MINE}"}, "", [MINE, PUBLIC]),
        ({"PIP_INDEX_URL": MINE, "PIP_EXTRA_INDEX_URL": PUBLIC}, "", [MINE, PUBLIC]),
        ({"PIP_EXTRA_INDEX_URL": PUBLIC}, f"--index-url {TEAM}", [TEAM, PUBLIC]),
    ],
)
def test_uv_gets_the_users_indexes_beside_the_projects_and_the_public_one_last(settings, options, order):
    script = f"{PYTHON.installer.prelude()}with_pips_settings echo install {options}"
    words = subprocess.check_output(["sh", "-c", script], env={"PATH": "/usr/bin:/bin"} | settings, text=True).split()
    assert [address for option, address in pairwise(words) if option in ("--index", "--extra-index-url")] == order


def test_what_poetry_does_not_install_is_looked_for_in_its_sources_first():
    texts = {"pyproject.toml": POETRY + f'[[tool.poetry.source]]\nname = "team"\nurl = "{TEAM}"'}
    texts["tox.ini"] = "[testenv]\ndeps = ours\ncommands = pytest"
    assert installs(texts) == ["poetry install --no-root", f"uv pip install --extra-index-url {TEAM} ours"]


def workflow(*commands, env="{}"):
    steps = json.dumps([{"run": command} for command in commands])
    return {".github/workflows/ci.yml": f"on: push\njobs:\n  test:\n    env: {env}\n    steps: {steps}\n"}


def all_installs(texts):
    """Returns the installs of the top project, as the whole reading gives them."""
    tree = {"pyproject.toml": PACKAGE, "tests/test_a.py": ""} | texts
    return commands_of(read_repository(files_of(tree)).projects[0].installs)[:-1]


@pytest.mark.parametrize(
    "texts",
    [
        workflow("uv run --directory tests pytest"),
        workflow("uv run --project stranger --env-file stranger pytest"),
        workflow("conda run -n stranger pytest"),
        workflow("pip install --progress-bar stranger --trusted-host stranger -qUr stranger", "pytest"),
        workflow("pip install --no-index --find-links dist stranger", "pytest"),
        workflow("pdm install -dG stranger --with stranger", "pytest") | {"pdm.lock": ""},
        workflow("conda env update -n stranger", "pytest") | {"poetry.lock": ""},
        {"tox.ini": "[testenv]\ndeps = -e stranger\ncommands = pytest"},
        {"noxfile.py": "@nox.session\ndef tests(s):\n s.install('--editable', 'stranger')\n s.run('pytest')"},
    ],
)
def test_the_value_of_an_option_is_never_installed(texts):
    assert not {"stranger", "tests"} & {word for command in all_installs(texts) for word in command.split()}


def test_a_package_after_a_flag_is_installed():
    written = "pip install -qU a --no-cache-dir b --upgrade c --no-binary d --timeout=9 e"
    assert all_installs(workflow(written, "pytest"))[0] == "pip install a b c e"


WITH_TOKEN = TEAM.replace("//", "//aws:$(aws codeartifact get-authorization-token --output text)@")
PIP_CONF = f"[global]\n# index-url = ${{OLD}}\nextra-index-url =\n  https://other.invalid\n  {TEAM}\ntimeout = 9\n"
TOX = "[testenv]\ncommands = pytest\ndeps =\n ours\n"


@pytest.mark.parametrize(
    "texts",
    [
        {"tox.ini": f"{TOX} --extra-index-url {TEAM}"},
        {"tox.ini": f"{TOX}setenv = PIP_INDEX_URL={TEAM}"},
        {"tox.ini": f"{TOX}install_command = pip install -i {TEAM} {{packages}}"},
        {"tox.ini": TOX, "Pipfile": f'[[source]]\nname = "pypi"\nurl = "{TEAM}"'},
        {"tox.ini": TOX, "pyproject.toml": f'{PACKAGE}[tool.uv.pip]\nindex-url = "{TEAM}"'},
        {"noxfile.py": f"@nox.session\ndef tests(s):\n s.install('-i', '{TEAM}', 'ours')\n s.run('pytest')"},
        {"hatch.toml": f'[envs.default]\ndependencies = ["ours", "pytest"]\nenv-vars.UV_INDEX = "{TEAM}"'},
        workflow(f"pip config set global.index-url {TEAM}", "pip install ours", "pytest"),
        workflow("tox", env=f"{{PIP_INDEX_URL: '{TEAM}'}}") | {"tox.ini": TOX},
        workflow("uv run --with ours pytest", env=f"{{UV_INDEX: '{TEAM}'}}"),
        workflow(f"pip install -f {TEAM} ours", "pytest"),
        workflow("poetry install", f"pip install -i {TEAM} ours", "pytest") | {"poetry.lock": ""},
        workflow(f"pip install --index-url {WITH_TOKEN} ours", "pytest"),
        workflow(f"pip3.12 -q install -i {TEAM} ours dist/$(get-name).whl", "pytest"),
        workflow(f"pip config set global.extra-index-url {WITH_TOKEN}", "pip install ours", "pytest"),
        workflow(f"uv pip sync --index-url {TEAM} ours.txt", "pytest") | {"ours.txt": ""},
        workflow("pip install ours", "pytest") | {"pip.conf": PIP_CONF},
        workflow("pip install ours", "pytest", env="{PIP_CONFIG_FILE: ci/a.ini}") | {"ci/a.ini": PIP_CONF},
        workflow("PIP_CONFIG_FILE=$PWD/ci/a.ini pip install ours", "pytest") | {"ci/a.ini": PIP_CONF},
        workflow("cp ci/pip.conf ~/.pip/", "pip install ours", "pytest") | {"ci/pip.conf": PIP_CONF},
        workflow(f"cat >~/.pip/pip.conf <<END\nindex-url = {WITH_TOKEN}\nEND", "pip install ours", "pytest"),
        workflow("uv run --with ours pytest", env="{UV_CONFIG_FILE: a.toml}") | {"a.toml": f'index-url = "{TEAM}"'},
        {"tox.ini": f"{TOX}setenv = PIP_CONFIG_FILE={{toxinidir}}/a.ini", "a.ini": PIP_CONF},
        {"tox.ini": TOX, "pdm.toml": f'[pypi.team]\nurl = "{TEAM}"'},
    ],
)
def test_a_package_is_looked_for_where_the_project_says(texts):
    assert [TEAM in command for command in all_installs(texts) if "ours" in command] == [True]


@pytest.mark.parametrize(
    "texts",
    [
        workflow("pip install --extra-index-url ${{ secrets.INDEX }} ours .", "pytest"),
        workflow("pip config set global.index-url ${{ secrets.INDEX }}", "pytest"),
        workflow("pip install .", "pytest", env="{PIP_INDEX_URL: '${{ secrets.INDEX }}'}"),
        workflow("uv run pytest", env="{UV_INDEX: '${{ vars.INDEX }}'}") | {"uv.lock": ""},
        {".gitlab-ci.yml": "test:\n  script: ['export PIP_INDEX_URL=$(get-index)', pip install ., pytest]"},
        {".gitlab-ci.yml": "variables: {PIP_INDEX_URL: $CI_API_V4_URL/a}\ntest:\n  script: [pip install ., pytest]"},
        {"tox.ini": TOX + "setenv = PIP_INDEX_URL={env:INDEX}"},
        workflow("pip install --index-url $(get-index) ours .", "pytest"),
        workflow("pip install -f https://$(get-host)/wheels ours .", "pytest"),
        workflow("pip install .", "pytest", env="{PIP_CONFIG_FILE: /tmp/made.conf}"),
        workflow("aws codeartifact login --domain d --tool pip", "pip install .", "pytest"),
        workflow("echo ${{ secrets.CONF }} > ~/.pip/pip.conf", "pip install .", "pytest"),
        workflow("pdm config pypi.url ${{ secrets.INDEX }}", "pdm sync", "pytest") | {"pdm.lock": ""},
    ],
)
def test_nothing_is_installed_without_an_index_that_is_a_secret(texts):
    assert {command.split()[0] for command in all_installs(texts)} == {"require_own_index"}


@pytest.mark.parametrize(
    "texts",
    [
        workflow("pip install $(cat options) ours", "pytest"),
        workflow("pip install --find-links $RUNNER_TEMP/wheels $(ls dist/*.whl)", "pytest"),
        workflow("pip install .", "pytest", env="{PIP_CONFIG_FILE: /dev/null}") | {"pip.conf": PIP_CONF},
        workflow("mkdir $HOME/.pip && echo 'timeout = 9' >>$HOME/.pip/pip.conf", "pytest"),
        workflow("aws codeartifact login --tool twine", "pytest"),
        {"tests/data/pip.conf": PIP_CONF},
    ],
)
def test_what_names_no_index_neither_stops_an_install_nor_adds_to_it(texts):
    assert [command.removesuffix(" pytest") for command in all_installs(texts)] == ["pip install -e ."]


def test_the_index_for_a_wheel_that_the_job_built_serves_the_project():
    (command,) = all_installs(workflow(f"pip install -i {TEAM} dist/*.whl", "pytest"))
    assert command.startswith(f"uv pip install --extra-index-url {TEAM} -e .")


LOCKED, PUBLIC = f'source = {{ registry = "{TEAM}/" }}\n', 'source = { registry = "https://pypi.org/simple" }\n'


@pytest.mark.parametrize(
    ("texts", "command"),
    [
        ({"uv.lock": PUBLIC}, "uv sync --frozen"),
        ({"uv.lock": LOCKED}, f"uv sync --frozen --default-index {TEAM}"),
        ({"uv.lock": PUBLIC + LOCKED}, f"uv sync --frozen --index {TEAM}"),
        ({"uv.lock": LOCKED, "uv.toml": f'[[index]]\nurl = "{TEAM}"\nexplicit = true'}, "uv sync --frozen"),
        ({"pdm.lock": "", "pdm.toml": f'[pypi]\nurl = "{TEAM}"'}, f"PDM_PYPI_URL={TEAM} pdm sync --no-self"),
        ({"pdm.lock": "", "pdm.toml": '[pypi]\nurl = "https://pypi.org/simple"'}, "pdm sync --no-self"),
    ],
)
def test_a_mirror_takes_the_place_of_the_public_index_alone(texts, command):
    assert installs({"pyproject.toml": PLAIN} | texts) == [command]


def test_an_index_that_this_row_of_a_matrix_lacks_is_no_secret():
    texts = workflow("pip install .", "pytest", env="{PIP_EXTRA_INDEX_URL: '${{ matrix.nightly }}'}")
    assert all_installs(texts) == ["pip install -e . pytest"]


@pytest.mark.parametrize("manifest", [package("ours"), '[project]\nname = "ours"'])
def test_a_neighbour_that_the_job_leaves_to_tox_comes_from_the_repository(manifest):
    texts = {"pyproject.toml": PACKAGE + 'dependencies = ["ours"]', "lib/pyproject.toml": manifest}
    assert installs(texts, job("pip install tox")) == ["pip install -e ./lib", "pip install -e ."]
    assert [TEAM in command for command in installs(texts, job(f"pip install -i {TEAM} ."))] == [True, True]


def test_a_package_of_the_repository_is_not_looked_for_on_an_index():
    needs = {"a": "b", "b": "c", "c": "six"}
    texts = {f"{name}/pyproject.toml": package(name, f'dependencies = ["{needs[name]}"]') for name in needs}
    assert installs(texts, root="a") == ["pip install -e ../b -e ../c", "pip install -e ."]


def test_tests_with_no_manifest_get_what_they_import():
    texts = {"tests/test_it.py": "import the_lib\nfrom api.views import index\n", "api/requirements.txt": ""}
    texts |= {"lib/pyproject.toml": package("The-Lib", 'requires-python = ">=3.13"'), "z/pyproject.toml": package("z")}
    assert installs(texts) == ["pip install -e ./lib", "pip install -r api/requirements.txt"]
    assert described(PYTHON, texts)[""].toolchains[0].version == "3.13.*"


def test_a_conda_environment_is_solved_with_its_python():
    entries = "[python=3.10, pip, numpy>=1.26, scipy=1.11, 'zlib=1.3=h5_0', conda-forge::pytest, {pip: [a==1]}]"
    texts = {"environment.yml": f"channels: [conda-forge, bioconda]\ndependencies: {entries}"}
    project = described(PYTHON, texts)[""]
    (python,) = project.toolchains
    assert (python.version, python.companions) == ("3.10.*", ("numpy >=1.26", "scipy 1.11.*", "zlib 1.3.*", "pytest"))
    assert (installs(texts), "bioconda" in project.notes[0]) == (["pip install a==1"], True)


def test_a_private_conda_channels_packages_are_not_looked_for_on_conda_forge():
    texts = {"environment.yml": f"channels: [{TEAM}]\ndependencies: [ours]"}
    assert (described(PYTHON, texts)[""].toolchains, installs(texts)) == ((), [f"refuse_channel {TEAM}"])


KEYS = ["test", "dev", "dependencies", "requires-python", "python", "extras", "path", "name", "source", "group", "url"]
KEYS += ["workspace", "members", "index", "default", "optional-dependencies", "dev-dependencies", "required-version"]
VALUES = st.recursive(
    st.booleans() | st.text("a^~1.-*/;$' \n", max_size=4),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(st.sampled_from(KEYS), inner),
    max_leaves=8,
)


def as_toml(value):
    if isinstance(value, dict):
        return "{" + ", ".join(f"{key} = {as_toml(item)}" for key, item in value.items()) + "}"
    return "[" + ", ".join(map(as_toml, value)) + "]" if isinstance(value, list) else json.dumps(value)


@given(VALUES, st.sampled_from(["uv.lock", "poetry.lock", "pdm.lock", "Pipfile.lock", "requirements.txt"]))
def test_no_shape_of_manifest_breaks_the_reading_or_becomes_shell_syntax(value, other):
    keys = ["project", "dependency-groups", "tool.poetry", "tool.uv", "tool.pdm", "packages", "requires"]
    text = "".join(f"{key} = {as_toml(value)}\n" for key in keys)
    texts = {"pyproject.toml": text, "a/pyproject.toml": text, "Pipfile": text, other: f"-r {value}\n-i {value}"}
    texts["environment.yml"] = f"# pytest\ndependencies: {json.dumps(value)}"
    for project in described(PYTHON, texts).values():
        for command in commands_of(project.installs):
            plain = command.removeprefix("require_own_index && ")
            assert shlex.join(shlex.split(plain)) == plain


@pytest.mark.parametrize(("version", "has_headers"), [("3.11", True), ("3.13", False)])
def test_a_native_module_gets_its_compiler_as_system_packages(version, has_headers):
    [project] = described(PYTHON, {"setup.py": NATIVE, ".python-version": version}).values()
    names = {package.name for package in project.system_packages}
    assert ("g++" in names, "python3-dev" in names) == (True, has_headers)


@pytest.mark.parametrize(
    ("more", "fallback"),
    [
        ('dependencies = ["a>1"]\n' + EXTRAS, "pip install 'a>1' a && put_source_on_path"),
        (GROUPS, "uv pip install --group test && put_source_on_path"),
        ('[dependency-groups]\ntest = ["App[cli]"]\n', ""),
        ('[project.optional-dependencies]\ntest = ["app[cli]"]\n', ""),
    ],
)
def test_a_package_that_cannot_be_built_gets_its_dependencies_but_never_itself_from_an_index(more, fallback):
    assert described(PYTHON, {"pyproject.toml": PACKAGE + more})[""].installs[0].fallback == fallback
