"""How GitHub workflows and GitLab pipelines are read."""

from textwrap import dedent, indent

import pytest
import yaml
from hypothesis import given
from hypothesis import strategies as st

from resolve.languages.commands.command import UNKNOWN
from resolve.languages.project import Location
from resolve.languages.yaml_files import read_yaml
from resolve.projects.ci.expressions import holds, interpolate
from resolve.projects.ci.workflows import Workflows
from resolve.projects.steps import StepReader
from tests.languages.trees import files_of

GITHUB, GITLAB = ".github/workflows/ci.yml", ".gitlab-ci.yml"
MODULE = {"go.mod": "module example.com/a\n", "a_test.go": "package a\n", "api/a_test.go": "package api\n"}


def read(tree):
    return Workflows(StepReader(files_of(MODULE | {path: dedent(text) for path, text in tree.items()})))


def workflow(job):
    """Returns a workflow with this job, whose first line is the fourth."""
    return "on: push\njobs:\n  test:\n" + indent(dedent(job).lstrip("\n"), "    ")


def job_of(job, tree=None):
    return read({GITHUB: workflow(job), **(tree or {})}).jobs[0].job


def commands(job):
    return [step.command for step in job.steps]


def test_steps_have_their_folder_variables_and_line():
    job = job_of("""
        env: {MODE: quick, TOKEN: "${{ secrets.TOKEN }}", BUILD: "${{ github.run_id }}"}
        defaults: {run: {working-directory: api}}
        steps:
          - uses: actions/setup-go@v5
            with:
              go-version: 1.20
          - run: echo "LATER=$MODE" >> "$GITHUB_ENV"
          - run: |
              echo starting
              go vet ./...
              cd ..
              ONE=1 go test ./... | tee log
            env: {OWN: "${{ env.LATER }}er"}
    """)
    assert [(each.package, each.version, each.location.line) for each in job.toolchains] == [("go", "1.20.*", 9)]
    assert job.variables == {"MODE": "quick", "LATER": "quick"}
    assert [(step.purpose, step.folder, step.location.line) for step in job.steps] == [
        ("lint", "api", 13),
        ("test", "", 15),
    ]
    assert job.steps[1].variables == {"TOKEN": "", "OWN": "quicker", "ONE": "1"}


def test_variables_that_would_change_the_sandbox_are_dropped():
    names = ["PATH", "HOME", "LD_PRELOAD", "RESOLVE_PROBE", "https_proxy", "BASH_ENV", "GOCACHE", "A;B", "KEPT"]
    job = job_of(yaml.safe_dump({"env": dict.fromkeys(names, "x"), "steps": [{"run": "export PATH=/x; go test"}]}))
    assert (job.variables, job.steps[0].variables) == ({"KEPT": "x"}, {})


@pytest.mark.parametrize(
    ("matrix", "version"),
    [
        ("python: [3.9, 3.10, 3.11, 3.12]", "3.11.*"),
        ("python: [3.9, 3.10]", "3.10.*"),
        ("python: [3.12, 3.13, 3.14t, 3.15-dev, pypy3.11]", "3.13.*"),
        ("python: [3.11, 3.12], os: [ubuntu, windows], exclude: [{os: ubuntu, python: 3.11}]", "3.12.*"),
        ("python: [3.12], include: [{python: 3.14, experimental: true}, {python: 3.11, os: macos-14}]", "3.12.*"),
        ("include: [{python: 3.12}, {python: 3.13}]", "3.13.*"),
        ("""python: "${{ fromJSON('[3.10]') }}" """, "3.10.*"),
        ('python: "${{ fromJSON(needs.list.outputs.all) }}"', ""),
    ],
)
def test_the_first_row_is_the_linux_one_that_needs_least(matrix, version):
    job = job_of(f"""
        runs-on: ${{{{ matrix.os || 'ubuntu-latest' }}}}
        strategy: {{matrix: {{{matrix}}}}}
        steps:
          - uses: actions/setup-python@v5
            with: {{python-version: "${{{{ matrix.python }}}}"}}
    """)
    assert job.toolchains[0].version == version


def test_a_step_is_left_out_only_if_its_condition_cannot_hold():
    conditions = {
        "a": "runner.os == 'Linux'",
        "b": "${{ runner.os == 'Windows' }}",
        "c": "steps.cache.outputs.cache-hit != 'true'",
        "d": "startsWith(github.ref, 'refs/tags/')",
        "e": "failure()",
        "f": "matrix.coverage && needs.x.outputs.y",
        "g": "github.event_name == 'push'",
    }
    steps = [{"if": condition, "run": f"go test ./{name}"} for name, condition in conditions.items()]
    assert commands(job_of(yaml.safe_dump({"steps": steps}))) == ["go test ./a", "go test ./c", "go test ./g"]


@pytest.mark.parametrize(
    ("expression", "value"),
    [
        ("matrix.db.name", "Postgres"),
        ("matrix['db'].NAME == 'postgres' && 'yes' || 'no'", "yes"),
        ("matrix.none || 'it''s'", "it's"),
        ("format('{0}-{1}', matrix.n, true)", "2-true"),
        ("matrix.n >= 2 && !(matrix.n < 1.5)", "true"),
        ("""contains(fromJSON('["a", "b"]'), 'B')""", "true"),
        ("steps.x.outputs.y", UNKNOWN),
        ("matrix.n ==", UNKNOWN),
    ],
)
def test_an_expression_is_worked_out(expression, value):
    assert interpolate(f"${{{{ {expression} }}}}", {"matrix": {"db": {"name": "Postgres"}, "n": "2"}}) == value


@given(
    st.recursive(
        st.sampled_from([("true", True), ("false", False), ("1 == 2", False), ("'a' == 'A'", True)]),
        lambda inner: (
            st.builds(lambda a: (f"!({a[0]})", not a[1]), inner)
            | st.builds(lambda a, b: (f"({a[0]} && {b[0]})", a[1] and b[1]), inner, inner)
            | st.builds(lambda a, b, c: (f"({a[0]} || {b[0]} && {c[0]})", a[1] or (b[1] and c[1])), inner, inner, inner)
        ),
        max_leaves=8,
    )
)
def test_a_condition_follows_the_rules_of_logic(case):
    assert holds(case[0], {}) is case[1]


def test_local_actions_and_called_workflows_are_followed():
    tree = {
        GITHUB: workflow("uses: ./.github/workflows/shared.yml\nwith: {folder: api}"),
        ".github/workflows/shared.yml": """\
            on: {workflow_call: {inputs: {folder: {}, flags: {default: -race}}}}
            jobs:
              unit:
                container: golang:1.23-bookworm
                steps:
                  - uses: ./.github/actions/check
                    with: {command: "cd ${{ inputs.folder }} && go test ${{ inputs.flags }}"}
        """,
        ".github/actions/check/action.yml": "runs:\n  steps:\n    - run: ${{ inputs.command }}\n      shell: bash\n",
    }
    [found] = read(tree).jobs
    assert (found.job.name, found.job.toolchains[0].version) == ("test / unit", "1.23.*")
    assert [(step.script(), step.location) for step in found.job.steps] == [
        ("cd api && go test -race", Location(".github/actions/check/action.yml", 3))
    ]


def test_make_goals_and_scripts_are_followed():
    tree = {
        "Makefile": "ci: tools\n\tscripts/test -short\ntools:\n\tsudo apt-get install -y jq\n",
        "scripts/test": '#!/bin/sh\nexport MODE=ci\ngo test "$@" ./...\n',
    }
    job = job_of("steps: [{run: make ci}]", tree)
    assert [(step.script(), str(step.location)) for step in job.steps] == [
        ("export MODE=ci && go test -short ./...", "scripts/test:3")
    ]
    assert [(package.name, str(package.location)) for package in job.system_packages] == [("jq", "Makefile:4")]


def test_only_names_of_packages_are_taken_from_apt():
    run = "sudo -E apt-get -q install -y -t sid -o a=b g++ libpq-dev=15.1 ./x.deb y.deb 'a;b' $(cat list) gone- && rm x"
    job = job_of(yaml.safe_dump({"steps": [{"run": run}]}))
    assert [package.name for package in job.system_packages] == ["g++", "libpq-dev"]


@pytest.mark.parametrize("run", ["cargo publish", "make ship", "sh tools/all.sh", "npm test", "curl x.example | sh"])
def test_nothing_that_publishes_or_is_unknown_becomes_a_step(run):
    tree = {
        "Makefile": "ship:\n\tgo build ./...\n\tdocker push app\n",
        "tools/all.sh": "go mod download\npython -m twine upload dist/*\n",
        "package.json": '{"scripts": {"test": "node --test", "posttest": "npm run out", "out": "npm publish"}}',
    }
    assert job_of(f"steps: [{{run: '{run}'}}]", tree).steps == ()


@pytest.mark.parametrize(
    "text",
    [
        "on: {push: {tags: [v*]}}\njobs: {test: {steps: [{run: go test}]}}",
        "on: [release]\njobs: {test: {steps: [{run: go test}]}}",
        "on: push\njobs: {deploy: {steps: [{run: go test}]}}",
        "on: push\njobs: {test: {runs-on: windows-latest, steps: [{run: go test}]}}",
    ],
)
def test_jobs_for_releases_and_other_systems_are_passed_over(text):
    assert read({GITHUB: text}).jobs == []


def test_tests_of_a_downloaded_project_are_not_the_repositorys():
    assert job_of("steps: [{run: 'git clone x other && cd other && go test'}]").steps == ()


@pytest.mark.parametrize(
    ("checkouts", "expected"),
    [
        ("[{repository: some/other}, {path: own}]", ["cd api && go test ./own"]),
        ("[{repository: some/other}]", []),
    ],
)
def test_only_steps_in_the_jobs_own_checkout_count(checkouts, expected):
    steps = [{"uses": "actions/checkout@v4", "with": settings} for settings in yaml.safe_load(checkouts)]
    steps += [{"run": "go test ./other"}, {"run": "go test ./own", "working-directory": "own/api"}]
    assert [step.script() for step in job_of(yaml.safe_dump({"steps": steps})).steps] == expected


def test_a_working_directory_that_does_not_exist_is_named_once():
    job = """
        defaults: {run: {working-directory: gone}}
        steps:
          - run: go vet
          - run: go test
          - {run: go test, working-directory: api}
          - {run: ctest, working-directory: build}
    """
    [sentence] = read({GITHUB: workflow(job)}).skipped
    assert sentence.startswith(f"{GITHUB}:4 names the folder gone, which the repository does not have")


def test_services_have_their_variables_ports_and_names():
    job = job_of("""
        services:
          db: {image: "postgis/postgis:17-3.5", env: {POSTGRES_USER: app}, ports: ["5433:5432"]}
          cache: {image: "valkey/valkey:8-alpine", ports: [6379/tcp]}
          unused: {image: "${{ matrix.mysql && 'mysql' || '' }}"}
        steps:
          - run: psql -h localhost -c 'CREATE DATABASE ledger;'
          - run: docker run -d --rm -p 3307:3306 -e MARIADB_DATABASE=shop mariadb:10.11
          - run: go test
            env: {PORT: "${{ job.services.cache.ports[6379] }}"}
    """)
    assert [(each.kind, each.version, each.ports, each.host_names, each.variables) for each in job.services] == [
        ("postgresql", "17", (5433,), ("db",), {"POSTGRES_USER": "app", "POSTGRES_DB": "ledger"}),
        ("redis", "8", (6379,), ("cache",), {}),
        ("mysql", "10.11", (3307,), (), {"MARIADB_DATABASE": "shop"}),
    ]
    assert job.steps[0].variables == {"PORT": "6379"}


def test_a_job_has_the_compose_services_that_it_starts():
    compose = "services:\n  db: {image: 'postgres:${PG:-15}'}\n  cache: {image: redis}\n"
    job = job_of("steps: [{run: PG=16 docker compose -f ci/db.yml up -d db}]", {"ci/db.yml": compose})
    assert [(each.kind, each.version, str(each.location)) for each in job.services] == [
        ("postgresql", "16", "ci/db.yml:2")
    ]


PIPELINE = {
    GITLAB: """\
        include: [{local: /ci/*.yml}, {remote: "https://ci.example/x.yml"}]
        variables: {POSTGRES_DB: shop, URL: "postgres://db/$POSTGRES_DB", TAG: $CI_COMMIT_SHA}
        default:
          image: golang:$GO
        .database: &database
          services: [{name: "postgres:16", alias: db}]
        test:
          <<: *database
          extends: .base
          parallel: {matrix: [{GO: ["1.22", "1.23"]}]}
          script:
            - !reference [.tools, script]
            - go test ./...
        ship: {script: [go test], only: [tags]}
    """,
    "ci/base.yml": ".base:\n  before_script: [cd api]\n.tools:\n  script:\n    - apt-get install -y jq\n",
}


def test_a_gitlab_pipeline_is_put_together():
    [job] = [found.job for found in read(PIPELINE).jobs]
    assert [(each.package, each.version) for each in job.toolchains] == [("go", "1.23.*")]
    assert job.variables == {"POSTGRES_DB": "shop", "URL": "postgres://db/shop", "GO": "1.23"}
    assert [(each.host_names, each.variables) for each in job.services] == [
        (("postgres", "db"), {"POSTGRES_DB": "shop"})
    ]
    assert [str(package.location) for package in job.system_packages] == ["ci/base.yml:5"]
    assert [(step.script(), step.location.line) for step in job.steps] == [("cd api && go test ./...", 13)]


@pytest.mark.parametrize(
    ("settings", "is_special"),
    [
        ("environment: testing", False),
        ("rules: [{if: $CI_COMMIT_TAG, when: never}, {if: $CI_COMMIT_BRANCH}]", False),
        ("""rules: [{if: '$CI_PIPELINE_SOURCE == "schedule" || $CI_MERGE_REQUEST_ID'}]""", False),
        ("""rules: [{if: '$CI_PIPELINE_SOURCE == "schedule"'}, {when: manual}]""", True),
        ("rules: [{changes: [api], allow_failure: true}]", True),
        ("allow_failure: True", True),
        ("only: [schedules, web]", True),
        ("only: [main, tags]", True),
        ("only: [main, merge_requests]", False),
        ("rules: [{if: $CI_COMMIT_BRANCH == $CI_DEFAULT_BRANCH}]", True),
        ("""rules: [{if: '$CI_COMMIT_REF_NAME == "master" || $CI_COMMIT_TAG'}]""", True),
        ("rules: [{if: $CI_COMMIT_BRANCH == $CI_DEFAULT_BRANCH}, {if: $CI_MERGE_REQUEST_ID}]", False),
        ("rules: [{if: $CI_COMMIT_BRANCH == $CI_DEFAULT_BRANCH || $CI_MERGE_REQUEST_ID}]", False),
        ("rules: [{if: $CI_COMMIT_BRANCH != $CI_DEFAULT_BRANCH}]", False),
        ("rules: [{if: $CI_MERGE_REQUEST_TARGET_BRANCH_NAME == $CI_DEFAULT_BRANCH}]", False),
        ("""rules: [{if: '$CI_COMMIT_TAG != ""'}]""", None),
    ],
)
def test_a_gitlab_job_is_required_only_if_it_must_pass_for_a_change(settings, is_special):
    jobs = read({GITLAB: f"test:\n  script: go test\n  {settings}\n"}).jobs
    assert [found.is_special for found in jobs] == ([] if is_special is None else [is_special])


def test_a_child_pipeline_is_read_with_what_its_jobs_inherit():
    child = """\
        spec: {inputs: {flags: {default: -race}}}
        ---
        variables: {KEPT: a, DROPPED: b}
        default: {image: "golang:1.23", before_script: [cd api]}
        test:
          inherit: {default: [image], variables: [KEPT]}
          script: go test $[[ inputs.flags ]] ./...
        again: {trigger: {include: .gitlab-ci.yml}}
    """
    [found] = read({GITLAB: "api: {trigger: {include: [{local: api/ci.yml}]}}", "api/ci.yml": child}).jobs
    assert (found.job.variables, found.job.toolchains[0].version) == ({"KEPT": "a"}, "1.23.*")
    assert [step.script() for step in found.job.steps] == ["go test ${UNKNOWN} ./..."]


def test_a_step_may_depend_on_a_variable_that_an_action_sets():
    assert commands(job_of("steps: [{uses: some/diff@v1}, {if: env.GIT_DIFF, run: go test}]")) == ["go test"]


DATABASE = "services: {db: {image: 'postgres:15', environment: [POSTGRES_USER=app]}}"
PORTS = "services: {db: {ports: ['5433:5432'], environment: {POSTGRES_DB: shop}}}"
EXTENDING = PORTS.replace("ports:", "extends: {file: ci/base.yml, service: db}, ports:")
FROM_SETTINGS = "services: {db: {image: 'postgres:${A:-${B:-15}}', ports: ['${PORT}:5432'], env_file: db.env}}"
SETTINGS_FILE = 'POSTGRES_USER="app" # or "root"\n  POSTGRES_DB=${NAME}\n'


@pytest.mark.parametrize(
    ("options", "tree"),
    [
        ("", {"compose.yaml": DATABASE, "compose.override.yaml": PORTS}),
        ("-f a.yml --file=b.yml", {"a.yml": DATABASE, "b.yml": PORTS}),
        ("", {"compose.yaml": EXTENDING, "ci/base.yml": DATABASE}),
        ("", {"compose.yaml": f"include: [ci/base.yml]\n{PORTS}", "ci/base.yml": DATABASE}),
        ("", {"compose.yaml": FROM_SETTINGS, ".env": "END=33\nPORT=54${END}\nNAME=shop\n", "db.env": SETTINGS_FILE}),
    ],
    ids=["override", "two files", "extends", "include", "references"],
)
def test_a_compose_service_is_put_together_from_its_files(options, tree):
    [service] = job_of(f"steps: [{{run: docker compose {options} up -d}}]", tree).services
    assert (service.version, service.ports) == ("15", (5433,))
    assert service.variables == {"POSTGRES_USER": "app", "POSTGRES_DB": "shop"}


def test_a_broken_compose_file_does_not_hide_a_jobs_tests():
    job = job_of("steps: [{run: docker compose up -d}, {run: go test}]", {"compose.yaml": "services: ["})
    assert commands(job) == ["go test"]


ALIASES = "a0: &a0 [x, x]\n" + "".join(f"a{n + 1}: &a{n + 1} [*a{n}, *a{n}]\n" for n in range(30))


@pytest.mark.parametrize(
    ("path", "text", "reason"),
    [
        (GITHUB, "on: push\njobs:\n\ttest: 1\n", "line 3 is not valid YAML"),
        (GITHUB, "- a list\n", "not a table"),
        (GITHUB, "on: push\njobs: none\n", "no table of jobs"),
        (GITHUB, "a: \x07\n", "characters"),
        (GITHUB, "jobs: &loop {a: *loop}\n", "anchor"),
        (GITHUB, ALIASES, "more than 100,000 values"),
        (GITHUB, "a: " + "[" * 60 + "]" * 60, "nested too deeply"),
        (GITHUB, "#" * 600_000, "larger than"),
        (GITLAB, "a: {extends: b}\nb: {extends: a}\n", "circle"),
        (GITLAB, "a: {script: !reference [a, script]}\n", "circle"),
    ],
    ids=range(10),
)
def test_a_file_that_cannot_be_understood_is_named_and_the_others_are_read(path, text, reason):
    workflows = read({path: text, ".github/workflows/other.yml": workflow("steps: [{run: go test}]")})
    [sentence] = workflows.skipped
    assert sentence.startswith(f"{path} was skipped: ")
    assert reason in sentence
    assert [commands(found.job) for found in workflows.jobs] == [["go test"]]


def test_a_huge_matrix_is_cut_off():
    matrix = {f"axis{number}": list("abcdefghij") for number in range(12)}
    assert 0 < len(read({GITHUB: workflow(yaml.safe_dump({"strategy": {"matrix": matrix}}))}).jobs) < 100


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_file_saved_on_windows_reads_the_same(encoding):
    class Saved(str):
        def encode(self):
            return self.replace("\n", "\r\n").encode(encoding)

    tree = MODULE | {path: Saved(dedent(text)) for path, text in PIPELINE.items()}
    assert Workflows(StepReader(files_of(tree))).jobs == read(PIPELINE).jobs


KEYS = st.from_regex(
    "steps|run|uses|with|env|if|services|image|ports|container|strategy|matrix|include|exclude|defaults|shell|runs-on"
    "|working-directory|script|extends|variables|parallel|rules|only|name|alias|command|local|inputs",
    fullmatch=True,
)
WORDS = st.sampled_from(["go test", "${{ matrix.name }}", "./", "postgres", "", "actions/setup-go@v5", "test", "$name"])
SETTINGS = st.recursive(WORDS, lambda inner: st.lists(inner, max_size=2) | st.dictionaries(KEYS, inner, max_size=4))


@given(st.dictionaries(KEYS, SETTINGS))
def test_settings_of_any_shape_are_read_without_a_crash(job):
    tree = {GITHUB: yaml.safe_dump({"on": "push", "jobs": {"test": job}}), GITLAB: yaml.safe_dump({"test": job, **job})}
    assert read_yaml(files_of(tree), GITLAB) == {"test": job, **job}
    assert all(step.language == "go" for found in read(tree).jobs for step in found.job.steps)
