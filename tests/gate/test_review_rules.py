"""The rules on what any reviewer would see: syntax, names, secrets and leftovers."""

import pytest

from resolve.gate.complaints import new_complaints, read_complaints
from resolve.gate.parsing import doubtful_files
from resolve.gate.rules import files, names
from resolve.gate.rules.rule import Rule
from resolve.gate.static_checks import StaticResults
from resolve.languages.data_formats import data_error
from resolve.languages.registry import LANGUAGES, syntax_of
from resolve.projects.reading import read_repository
from tests.languages.trees import files_of
from tests.support.evidence import diff_of, evidence_of
from tests.support.secrets import GITHUB_TOKEN, PRIVATE_KEY

RULES = [rule for module in (files, names) for rule in vars(module).values() if isinstance(rule, Rule)]
AREA = "def area(w, h):\n    return w * h\n"
JS_AREA = "exports.area = (w, h) => w * h;\n"


def found(tmp_path, base, patch, **more):
    """Returns each open finding as its rule and its file, or as its id if it is a sign-off."""
    evidence = evidence_of(tmp_path, base, patch, **more)
    findings = [finding for rule in RULES for finding in rule.apply(evidence) if finding.is_open]
    assert GITHUB_TOKEN not in str(findings)
    return {each.id if each.severity == "sign_off" else f"{each.rule} {each.path}:{each.line}" for each in findings}


def test_slips_are_found_with_their_places(tmp_path):
    base = {"a.py": "import sys\nsys.exit()\n", "a.json": "{}\n", "b.js": "run();\n"}
    patch = {
        "a.py": "sys.exit()\nbreakpoint()\n",
        "a.json": '{\n"a" 1}\n',
        "b.js": "run();\ndebugger;\n",
        "key.py": f'\nTOKEN = "{GITHUB_TOKEN}"\n',
        "deploy_key": PRIVATE_KEY,
        "a.py.orig": "",
        "rates.py": 'open("data/rates.json")\nopen("data/new.json", "w")\nimport local\n',
    }
    static = StaticResults(ignored=["data/", "local.py"])
    assert found(tmp_path, base, patch, static=static) == {
        "undefined-name a.py:1",
        "debugger-call a.py:2",
        "debugger-call b.js:2",
        "does-not-parse a.json:2",
        "credential key.py:2",
        "credential deploy_key:2",
        "leftover-file a.py.orig:None",
        "ignored-file-is-needed rates.py:1",
        "ignored-file-is-needed rates.py:3",
    }


def test_what_the_base_had_and_what_is_meant_are_spared(tmp_path):
    old = f'TOKEN = "{GITHUB_TOKEN}"\nprint(given)\nbreakpoint()\n'
    patch = {
        "a.py": f"import os\n{old}",
        "b.py": "print(given, other)  # noqa: F821\nif __debug__:\n    breakpoint()\ndef f(x: 'batch'): ...\n",
        "bad.json": "{{,\n,",
        "tests/fixtures/bad.json": "{ ,",
        "tests/fixtures/run.log": "",
        "tests/test_a.py": f'FAKE = "{GITHUB_TOKEN[:-1]}7"\nKEY = """{PRIVATE_KEY}"""\n',
        "compose.yaml": "POSTGRES_PASSWORD: purple-walrus\n",
    }
    assert found(tmp_path, {"a.py": old, "bad.json": "{ ,"}, patch) == set()


def test_what_is_removed_is_a_sign_off_and_fails_if_it_is_still_used(tmp_path):
    base = {
        "pkg/__init__.py": "",
        "pkg/a.py": f"{AREA}def _side(): ...\ndef scale(x): ...\n",
        "pkg/gone.py": "def run(): ...\n",
        "one.py": "from pkg.a import _side\n",
        "two.py": "from pkg import a\na.area(1, 2)\n",
        "three.py": "from pkg import gone\n",
        "careful.py": "try:\n    import pkg.gone\nexcept ImportError:\n    pass\n",
        "a.js": JS_AREA,
        "b.js": "const { area } = require('./a');\n",
        "c.ts": "export const side = 1;\n",
        "d.ts": "import { side } from './c';\n",
    }
    patch = {"pkg/a.py": "def scale(x, by): ...\n", "pkg/gone.py": None, "a.js": "exports.other = 1;\n", "c.ts": None}
    users = ("one.py:1", "two.py:2", "three.py:1", "b.js:1", "d.ts:1")
    assert found(tmp_path, base, patch) == {
        *("pkg/a.py::area", "pkg/a.py::scale", "pkg/gone.py::run", "a.js::area", "c.ts::side"),
        *(f"removed-but-used {user}" for user in users),
    }


def test_a_name_that_moves_or_was_never_public_needs_no_sign_off(tmp_path):
    go, rust = "package a\nfunc Area() {}\n", "pub fn area() {}\n"
    base = {
        **dict.fromkeys(("a.py", "star.py", "_own.py", "tests/helpers.py", "grown.py"), AREA),
        "log.py": "import logging\nlogger = logging.getLogger()\n",
        "use.py": "from a import area\nfrom star import area\nfrom grown import area\n",
        "a.js": JS_AREA,
        "use.js": "const { area } = require('./a');\n",
        "a/a.go": go,
        "src/lib.rs": "mod a;\n",
        "src/a.rs": rust,
    }
    patch = {
        **dict.fromkeys(("_own.py", "tests/helpers.py", "log.py", "src/a.rs"), "\n"),
        "a.py": "from b import area\n",
        "star.py": "from b import *\n",
        "b.py": AREA,
        "grown.py": None,
        "grown/__init__.py": AREA,
        "a.js": "module.exports = require('./b');\n",
        "b.js": JS_AREA,
        "a/a.go": None,
        "a/b.go": go,
    }
    assert found(tmp_path, base, patch) == set()


def test_code_that_is_broken_or_too_large_goes_to_the_projects_own_tool(tmp_path):
    doubtful = {
        "a.py": "def f(:\n",
        "a.sh": "echo a\nfi\n",
        "run": "#!/bin/sh\nif a; then\n",
        "a.js": "f();\n" * 50_000,
    }
    spared = {"b.py": AREA, "b.sh": "if a; then b; fi\n", "templates/a.py": "def f(:\n", "b.zsh": "if {\n"}
    assert doubtful_files(diff_of(tmp_path, {"README": ""}, doubtful | spared)).keys() == doubtful.keys()


def test_a_name_or_a_string_does_not_spare_a_file_that_is_run(tmp_path):
    page = 'PAGE = """\n{% if a %}\n"""\n'
    doubtful = {"run_tests.sh": "echo a\nfi\n", "page.py": f"{page}def f(:\n"}
    diff = diff_of(tmp_path, {"page.py": page}, doubtful | {"new.py": "{% if a %}\n", "tests/bad.py": "def f(:\n"})
    assert doubtful_files(diff).keys() == doubtful.keys()
    patch = {".github/workflows/test.yml": "on: [push\n", "test_input.json": "{ ,"}
    assert found(tmp_path, {"README": ""}, patch) == {"does-not-parse .github/workflows/test.yml:2"}


def test_a_command_that_its_runner_repeats_is_no_complaint():
    assert read_complaints("> eslint a.js\nOops!\n", "", files_of({"a.js": ""}), has_failed=True) == []


@pytest.mark.parametrize(
    ("path", "text", "is_valid"),
    [
        ("a.json", '{"a": 1,}', False),
        ("a.json", '{"a": "http://b",}', False),
        ("a.json", '{"a": 1} \n{"a": 2}', True),
        ("a.json", '// why\n{"a": 1,}', True),
        ("tsconfig.json", '{"a": [1,],}', True),
        ("tsconfig.json", '{"a" 1}', False),
        ("a.ipynb", "{}", False),
        ("a.toml", "a = [", False),
        ("a.yaml", "a: !Ref b\n---\nc: !!python/name:d\n", True),
        ("a.yaml", "{{- if .Values.a }}\na: b\n{{- end }}\n", True),
        ("a.yaml", "a: [$HOME\n", False),
        (".github/workflows/ci.yml", "on: [push\nrun: ${{ a }}\n", False),
    ],
)
def test_data_files(path, text, is_valid):
    assert (data_error(path, text) is None) == is_valid


@pytest.mark.parametrize(
    "form",
    [
        "a.py:{line}:1: F401 `{name}` is unused\n",
        "a.py({line},1): error TS6133: '{name}' is unused\n",
        "F401 `{name}` is unused\n --> a.py:{line}:8\n  |\n{line} | import {name}\nhelp: Remove it\n\n",
        "/workspace/a.py\n  {line}:7  error  '{name}' is unused  no-unused-vars\n\n",
    ],
)
def test_reports_are_compared_by_what_they_say(form):
    def read(**lines):
        output = "".join(form.format(name=name, line=line) for name, line in lines.items())
        return read_complaints(output, "", files_of({"a.py": ""}), has_failed=True)

    assert new_complaints(read(os=1), read(renamed=7), str) == []
    assert [each.line for each in new_complaints(read(os=1), read(re=1, os=2), str)] == [1]


@pytest.mark.parametrize(
    ("path", "old", "new", "is_same"),
    [
        ("a.py", "import os, re\nre.A\n", "import re\n\nre.A\n", True),
        ("a.py", "import os, plugins\n", "\n", False),
        ("a.py", "from a import f\nf()\n", "from b import f\nf()\n", False),
        ("a.py", "def f(x):\n    return x == None\n", "def f(x: int) -> bool:\n    return x is None\n", True),
        ("a.py", "import os; x = 1 // 2\n", "x = 1 / 2\n", False),
        ("a.py", "x = f'{a}'\n", "x = f'{b}'\n", False),
        ("a.js", "import os from 'os'\nlet f = x => 'a'", 'const f = (x) => "a";', True),
        ("a.js", "import './os'\nf()", "f()", False),
        ("a.js", "f((a + b) * c)", "f(a + b * c)", False),
        ("a.rs", "use std::os;\nfn f() { vec![1; 2] }", "fn f() {\n    vec![1; 2]\n}", True),
        ("a.rs", "fn f() { vec![1; 2] }", "fn f() { vec![1, 2] }", False),
    ],
)
def test_only_a_harmless_fix_keeps_the_essence(path, old, new, is_same):
    before, after = (syntax_of(path).essence(path, text, "os".__eq__) for text in (old, new))
    assert (before == after) == is_same


def with_lint_job(project, *steps):
    job = "on: push\njobs:\n  lint:\n    runs-on: ubuntu-latest\n    steps:\n"
    lines = (f"      - {each}\n" if each.startswith("uses:") else f"      - run: {each}\n" for each in steps)
    return files_of({**project, ".github/workflows/ci.yml": job + "".join(lines)})


def test_a_go_linter_is_installed_as_the_ci_installs_it_and_otherwise_not_required():
    install = "go install honnef.co/go/tools/cmd/staticcheck@2025.1"
    steps = (install, "go install example.org/revive@v1", "go vet ./...", "staticcheck ./...", "revive ./...")
    tree = with_lint_job({"go.mod": "module a\n", "a.go": ""}, *steps, "uses: golangci/golangci-lint-action@v8")
    [project] = read_repository(tree).projects
    assert [step.command for step in project.installs[1:]] == [f"{install} || true"]
    assert project.required_checks == {"go vet ./...", "staticcheck ./..."}


@pytest.mark.parametrize(
    ("files", "steps", "required"),
    [
        (
            {
                "package.json": '{"scripts": {"lint": "eslint ."}, "devDependencies": {"eslint": "9"}}',
                "a.js": "",
            },
            ("npm run lint", "npx prettier --check ."),
            {"npm run lint"},
        ),
        ({"Cargo.toml": "[package]\n"}, ("cargo clippy", "cargo check --target wasm32-wasip1"), {"cargo clippy"}),
    ],
)
def test_a_check_that_no_set_up_could_run_is_not_required(files, steps, required):
    [project] = read_repository(with_lint_job(files, *steps)).projects
    assert set(steps) <= {step.command for step in project.checks}
    assert project.required_checks == required


def test_the_tools_of_a_lint_job_are_installed_and_called_without_their_launcher():
    tree = with_lint_job({"test_a.py": ""}, "pip install ruff==0.5.0 sphinx", "uv run ruff check .", "mypy . || true")
    [project] = read_repository(tree).projects
    assert project.installs[0].command.endswith(" ruff==0.5.0 mypy || true")
    assert project.required_checks == {"uv run ruff check ."}
    [step] = (step for step in project.checks if step.purpose == "lint")
    assert [each.command for each in LANGUAGES[0].installer.check_in_sandbox(step, tree)] == ["ruff check ."]
