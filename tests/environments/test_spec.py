"""What is detected of how a repository installs."""

import json
import tomllib

import pytest
from hypothesis import given
from hypothesis import strategies as st

from resolve.core.environment import Dockerfile
from resolve.core.errors import UsageError
from resolve.core.options import Options
from resolve.environments.build_outputs import sort_products
from resolve.environments.spec import detect_environment
from resolve.init.settings_file import settings_file
from resolve.languages.manifests import read_json
from resolve.languages.python.install import PINS, standard_specifiers
from tests.languages.trees import files_of

PACKAGE = '[build-system]\nrequires = []\n[project]\nname = "app"\n'
POETRY = '[build-system]\nrequires = []\n[tool.poetry]\nname = "app"\n'
NPM = json.dumps({"scripts": {"test": "jest"}, "devDependencies": {"jest": "*"}})


def spec(files, **options):
    return detect_environment(files_of(files), Options(**options))


@pytest.mark.parametrize(
    ("files", "commands"),
    [
        ({"app.py": "", "pyproject.toml": "[tool.pytest.ini_options]\n"}, []),
        ({"pyproject.toml": PACKAGE}, ["pip install -e ."]),
        ({"pyproject.toml": "\ufeff" + PACKAGE.replace("\n", "\r\n")}, ["pip install -e ."]),
        ({"pyproject.toml": "[project"}, []),
        ({"pyproject.toml": '[project]\nname = "app"\ndependencies = ["a>=1", "--pre"]'}, ["pip install 'a>=1'"]),
        (
            {"pyproject.toml": PACKAGE + '[project.optional-dependencies]\ntests = ["a"]\ndev = ["b"]\ndocs = []'},
            ["pip install -e '.[tests]'"],
        ),
        (
            {
                "pyproject.toml": PACKAGE + '[dependency-groups]\ndev = ["a", {include-group = "x"}]\n'
                'x = ["b", {include-group = "dev"}]\ndocs = ["c"]'
            },
            ["pip install -e . a b"],
        ),
        ({"setup.py": "setup(extras_require={'test': ['a'], 'doc': []})"}, ["pip install -e '.[test]'"]),
        ({"setup.cfg": "[options]\n[options.extras_require]\ntesting =\n  a"}, ["pip install -e '.[testing]'"]),
        ({"setup.cfg": "[flake8]\n"}, []),
        (
            {"setup.py": "setup()", "tox.ini": "[testenv]\ndeps =\n  a>=1  # why\n  py38: b\n  -r{toxinidir}/c.txt"},
            ["pip install -e . 'a>=1'"],
        ),
        (
            dict.fromkeys(["requirements-test.txt", "requirements-dev.txt", "requirements.txt"], ""),
            ["pip install -r requirements.txt", "pip install -r requirements-test.txt"],
        ),
        (
            dict.fromkeys(["requirements/dev.txt", "requirements/docs.txt", "docs/requirements.txt"], ""),
            ["pip install -r requirements/dev.txt"],
        ),
        (
            {"pyproject.toml": POETRY + '[tool.poetry.group.dev.dependencies]\na = {version = "^1.2", extras = ["x"]}'},
            ["pip install -e . 'a[x]>=1.2,<2'"],
        ),
        (
            {"pyproject.toml": POETRY + 'package-mode = false\n[tool.poetry.dependencies]\npython = "^3.9"\na = "*"'},
            ["pip install a"],
        ),
        ({"package.json": NPM, "package-lock.json": ""}, ["npm ci"]),
        ({"package.json": NPM}, ["npm install --no-package-lock"]),
        ({"package.json": NPM, "yarn.lock": "# yarn lockfile v1"}, ["npx --yes yarn@1 install --frozen-lockfile"]),
        ({"package.json": NPM, "pnpm-lock.yaml": ""}, ["npx --yes pnpm@9 install --frozen-lockfile"]),
        ({"package.json": "{}"}, []),
        ({"go.mod": "module a\n\nrequire b v1.0.0\n"}, ["go mod download"]),
        ({"go.mod": "module a\n\nrequire b v1.0.0\n", "vendor/modules.txt": ""}, []),
        ({"Cargo.toml": "[package]\n[dependencies]\n# none\n\n[features]\n"}, []),
        ({"Cargo.toml": "[workspace]\n", "a/Cargo.toml": '[dev-dependencies]\nb = "1"\n'}, ["cargo fetch"]),
    ],
)
def test_commands(files, commands):
    assert list(spec(files).commands) == commands


def test_a_lock_file_pins_versions_and_names_members():
    packages = [
        'name = "app"\nversion = "1"\nsource = { editable = "." }',
        'name = "part"\nversion = "1"\nsource = { editable = "packages/part" }',
        'name = "a"\nversion = "2.1"\nsource = { registry = "x" }',
        'name = "forked"\nversion = "1"\nsource = { registry = "x" }',
        'name = "forked"\nversion = "2"\nsource = { registry = "x" }',
        'name = "c"\nversion = "1"\nresolution-markers = ["os_name == \'nt\'", "os_name == \'java\'"]',
        'name = "c"\nversion = "2"\nmarkers = "os_name == \'posix\'"',
        'name = "b"\nversion = "3"\nsource = { git = "https://example.org/b?tag=v3#abc" }',
    ]
    found = spec({"pyproject.toml": PACKAGE, "uv.lock": "".join(f"[[package]]\n{package}\n" for package in packages)})
    assert found.commands == (f"pip install -c {PINS} -e ./packages/part 'b @ git+https://example.org/b@abc' -e .",)
    assert found.extra_files[PINS].splitlines() == [
        "a==2.1",
        "forked<=2",
        "c==1; (os_name == 'nt') or (os_name == 'java')",
        "c==2; (os_name == 'posix')",
    ]


@pytest.mark.parametrize(
    ("poetrys", "standard"),
    {
        "^1.2.3": ">=1.2.3,<2",
        "^0.2.3": ">=0.2.3,<0.3",
        "^0.0": ">=0.0,<0.1",
        "~1.2.3": ">=1.2.3,<1.3",
        "~1": ">=1,<2",
        "~=1.2": "~=1.2",
        "1.2.*": "==1.2.*",
        ">= 1.2, < 1.5": ">=1.2,<1.5",
        "*": "",
        "^1 || ^2": "",
    }.items(),
)
def test_poetrys_constraints(poetrys, standard):
    assert standard_specifiers(poetrys) == standard


@pytest.mark.parametrize(
    ("files", "recipe"),
    [
        ({"notes.md": ""}, None),
        ({"package.json": "{}", "index.js": ""}, "node"),
        ({"package.json": "{}", "app.py": ""}, None),
        ({"package.json": NPM, "tests/test_app.py": ""}, "node-python"),
        ({"go.mod": "", "tools/generate.py": ""}, "go"),
        ({"Cargo.toml": "", "pyproject.toml": PACKAGE}, "rust-python"),
        ({"a.test.js": "require('node:test')"}, "node"),
        ({"package.json": "{}", "test/a.mjs": "import 'node:test'", "go.mod": ""}, "go-node"),
        ({"package.json": "{}", "go.mod": ""}, "go"),
        ({"go.mod": "", "tests.py": ""}, "go-python"),
    ],
)
def test_recipes(files, recipe):
    assert spec(files).recipe == recipe


def test_a_given_image_is_taken_as_ready():
    files = {"requirements.txt": "a", "Dockerfile": "COPY run.sh /", "run.sh": "", "app.py": ""}
    assert not spec(files, image="mine").commands
    assert spec(files, image="mine", setup="auto").commands
    assert not spec(files, setup="none").commands
    assert spec(files, dockerfile="./Dockerfile").inputs == {"requirements.txt", "Dockerfile", "run.sh"}
    with pytest.raises(UsageError, match="has no file"):
        spec(files, dockerfile="../Dockerfile")


def test_a_command_hangs_on_the_files_that_it_names():
    files = dict.fromkeys(["Makefile", "ci/deps.sh", "app.py", "web/package.json"], "")
    assert spec(files, setup="make deps && ./ci/deps.sh").inputs == files.keys() - {"app.py"}


@pytest.mark.parametrize("options", [{"setup": "make"}, {"dockerfile": "Dockerfile"}])
def test_what_may_compile_hangs_on_the_sources(options):
    sources = {"fast.c", "src/fast.hh", "src/table.pxi.in", "CMakeLists.txt"}
    found = spec(dict.fromkeys([*sources, "Dockerfile", "app.py", "a.sh"], ""), **options)
    assert found.inputs - {"Dockerfile"} == sources


def test_a_node_set_up_hangs_on_what_it_copies_and_patches():
    package = json.dumps({"dependencies": {"lib": "file:../lib", "linked": "link:../linked"}})
    files = dict.fromkeys(["lib/a.js", "library/a.js", "linked/a.js", "patches/jest+1.patch"], "")
    files |= {"package.json": NPM, "web/package.json": package}
    always = {"package.json", "web/package.json", "patches/jest+1.patch"}
    assert spec(files).inputs == always
    assert spec(files | {"pnpm-lock.yaml": ""}).inputs == always | {"pnpm-lock.yaml", "lib/a.js"}


def test_a_devcontainer_gives_only_its_image():
    settings = '{ // a "comment"\n "image": "mine:1", /* more */ "initializeCommand": "touch // x",\n}'
    found = spec({".devcontainer/devcontainer.json": settings, "requirements.txt": ""})
    assert (found.image, found.commands) == ("mine:1", ("pip install -r requirements.txt",))
    files = {".devcontainer/Dockerfile": ""}
    for context, expected in {"..": Dockerfile(".devcontainer/Dockerfile", "."), "../..": None, "/": None}.items():
        files[".devcontainer/devcontainer.json"] = json.dumps(
            {"build": {"dockerfile": "Dockerfile", "context": context}}
        )
        assert spec(files).dockerfile == expected


VALUES = st.recursive(
    st.booleans() | st.text("a^~1.-*/", max_size=4),
    lambda inner: (
        st.lists(inner, max_size=2)
        | st.dictionaries(
            st.sampled_from(["test", "dev", "dependencies", "version", "extras", "path", "git", "name", "source"]),
            inner,
        )
    ),
    max_leaves=6,
)


def as_toml(value):
    if isinstance(value, dict):
        return "{" + ", ".join(f"{key} = {as_toml(item)}" for key, item in value.items()) + "}"
    return "[" + ", ".join(map(as_toml, value)) + "]" if isinstance(value, list) else json.dumps(value)


@given(VALUES)
def test_no_shape_of_manifest_breaks_detection(value):
    keys = ["project", "dependency-groups", "tool.poetry", "tool.uv", "tool.hatch.envs"]
    files = {
        "pyproject.toml": "".join(f"{key} = {as_toml(value)}\n" for key in keys),
        "uv.lock": f"package = [{as_toml(value)}]",
        "package.json": json.dumps(value),
        ".devcontainer.json": json.dumps({"build": value, "image": value}),
    }
    assert all(command.startswith(("pip install ", "npm ")) for command in spec(files).commands)


@given(st.dictionaries(st.text('/*",]} \\a'), st.text('/*",]} \\a')))
def test_comments_are_not_looked_for_in_strings(value):
    assert read_json(files_of({"a": json.dumps(value) + " // end"}), "a") == value


def test_only_dependencies_are_kept_of_what_a_set_up_wrote():
    own = {"src/app/__init__.py", "packages/a/package.json"}
    kept = ["env/pyvenv.cfg", "packages/a/node_modules", "src/app.egg-info/PKG-INFO", "src/app/_fast.abi3.so"]
    dropped = ["build/lib/app/_version.py", "dist/app.js", "src/app/api_pb2.py", "src/app/__pycache__"]
    assert sort_products([f"./{path}" for path in (*own, *kept, *dropped)], own) == (
        ["env", "packages/a/node_modules", "src/app.egg-info", "src/app/_fast.abi3.so"],
        ["dist", "src/app/api_pb2.py"],
    )


def test_a_compiled_module_never_hides_its_python_source():
    made = "app/core.cpython-311-x86_64-linux-gnu.so"
    assert sort_products([f"./{made}"], {"app/core.py"}) == ([], [made])


def test_each_line_of_the_advice_is_a_setting_that_can_be_switched_on():
    advice = settings_file(spec({"pyproject.toml": '[project]\ndependencies = ["a\\nb = 1"]'}), ['say "é"'])
    assert tomllib.loads(advice) == {}
    lines = [line[2:] for line in advice.splitlines() if line[2:].partition(" = ")[0] in Options.model_fields]
    assert Options(**tomllib.loads("\n".join(lines))) == Options(guards=('say "é"',), setup="auto", image="python")
