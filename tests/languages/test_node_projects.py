"""How Node's projects and workspaces are found, installed and tested."""

import json
import os
import subprocess
from types import SimpleNamespace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from resolve.core.files import Files
from resolve.languages.node.language import NODE
from resolve.languages.node.packages import is_listed
from resolve.languages.project import CiJob, Location, Step, Toolchain
from resolve.projects.reading import read_repository
from tests.languages.descriptions import commands_of, described
from tests.languages.trees import files_of

NODE_TEST = "require('node:test')"


def package(test=None, scripts=None, **fields):
    return json.dumps({"scripts": ({"test": test} if test else {}) | (scripts or {}), **fields}, indent=2)


def job_running(texts, *commands, folder="", **fields):
    files = files_of(texts)
    purposes = {command: NODE.installer.purpose_of(command.split(), folder, files) for command in commands}
    steps = [Step(purpose, command, folder, {}, Location("ci.yml"), "node") for command, purpose in purposes.items()]
    return CiJob("test", Location("ci.yml"), steps=tuple(step for step in steps if step.purpose), **fields)


def suites(texts, *job):
    projects = described(NODE, texts, job_running(texts, *job) if job else None)
    return {root: commands_of(project.tests) for root, project in projects.items()}


def workspace(root_test, member_test="jest", scripts=None, **files):
    return {
        "package.json": package(root_test, scripts, workspaces=["libs/*"]),
        "libs/a/package.json": package(member_test, name="a"),
        "libs/b/package.json": package(member_test, name="b", dependencies={"a": "^1"}),
        **files,
    }


@pytest.mark.parametrize(
    ("texts", "roots"),
    [
        ({"web/package.json": package("jest"), "web/a.js": "", "app.py": ""}, ["web"]),
        ({"package.json": package(devDependencies={"prettier": "3"}), "static/a.js": "", "app.py": ""}, []),
        ({"package.json": package("eslint . && prettier -c ."), "static/a.js": "", "app.py": ""}, []),
        ({"package.json": package("pytest"), "app.py": ""}, []),
        ({"package.json": package('echo "Error: no test specified" && exit 1'), "a.js": "", "app.py": ""}, []),
        ({"docs/package.json": package(), "go.mod": "", "a.go": ""}, []),
        ({"package.json": "{}", "index.js": ""}, [""]),
        ({"a.test.js": NODE_TEST, "app.py": ""}, [""]),
        ({"package.json": "[", "a.test.js": NODE_TEST}, [""]),
        ({"node_modules/x/package.json": package("jest"), "node_modules/x/test.js": NODE_TEST}, []),
        ({"app/package.json": package("jest", dependencies={"l": "file:../l"}), "l/package.json": "{}"}, ["app", "l"]),
    ],
)
def test_which_packages_are_projects(texts, roots):
    assert list(described(NODE, texts)) == roots


@pytest.mark.parametrize(
    "root",
    [
        {"package.json": package(workspaces=["{libs,apps}/*", "!libs/old"])},
        {"package.json": package(workspaces={"packages": ["./libs/[ab]/", "apps/**"]})},
        {"pnpm-workspace.yaml": "\ufeff# a\r\npackages:\r\n  - libs/*\r\n  - 'apps/*'\r\n  - '!**/old'\r\n"},
    ],
)
def test_a_workspace_installs_for_its_members_which_know_what_they_use(root):
    uses = {"@x/a": "workspace:*", "alias": "workspace:b@^1", "old": "^1", "left-pad": "1"}
    texts = root | {
        "libs/a/package.json": package(name="@x/a"),
        "libs/b/package.json": package(name="b", devDependencies={"a": "link:../a"}),
        "libs/old/package.json": package("jest", name="old"),
        "apps/web/package.json": package("jest", dependencies=uses),
    }
    projects = described(NODE, texts)

    assert {root: (project.workspace, project.depends_on) for root, project in projects.items()} == {
        "": (None, ()),
        "apps/web": ("", ("libs/a", "libs/b")),
        "libs/a": ("", ()),
        "libs/b": ("", ("libs/a",)),
        "libs/old": (None, ()),
    }
    assert [root for root, project in projects.items() if project.installs] == [""]


@pytest.mark.parametrize(
    "script",
    [
        *(None, "npm test --workspaces --if-present", "npm run test -w a -w b", "pnpm -r test", "lerna run test"),
        *("pnpm --filter './libs/*' run test", "yarn workspaces run test", "yarn workspaces foreach -Apt run test"),
        *("turbo run lint test", "nx run-many -t test", "eslint . && npm run all"),
    ],
)
def test_a_script_that_only_hands_on_leaves_the_tests_to_the_members(script):
    texts = workspace(script, scripts={"all": "npm test -ws"})
    assert suites(texts) == {"": [], "libs/a": ["npm test"], "libs/b": ["npm test"]}


def test_a_workspace_keeps_its_own_share_of_a_script():
    texts = workspace("mocha && npm run unit -ws")
    texts["libs/a/package.json"] = package("playwright test", {"unit": "jest"})
    assert suites(texts) == {"": ["mocha"], "libs/a": ["npm run unit"], "libs/b": ["npm test"]}


@pytest.mark.parametrize(
    ("root_test", "member_test", "files", "is_covered"),
    [
        ("node --test", "node --test", {}, True),
        ("jest --ci", "jest", {}, True),
        ("jest", "jest", {"jest.config.js": "{projects: ['<rootDir>/libs/*']}", "libs/a/jest.config.js": ""}, True),
        ("vitest run", "vitest", {"vitest.workspace.ts": "export default ['libs/*']"}, True),
        ("jest", "jest", {"jest.config.js": "{projects: [\n// 'libs/a',\n'libs/b']}"}, False),
        ("jest", "jest", {"jest.config.js": "{roots: ['src']}"}, False),
        ("jest", "jest", {"libs/a/jest.config.js": ""}, False),
        ("jest", "jest --env=jsdom", {}, False),
        ("node --test test/", "node --test", {}, False),
        ("jest", "vitest", {}, False),
        ("mocha", "mocha", {}, False),
    ],
)
def test_a_member_is_left_to_its_workspace_only_if_that_is_sure_to_run_it(root_test, member_test, files, is_covered):
    found = suites(workspace(root_test, member_test, **files))
    assert (found[""], found["libs/a"]) == (["npm test"], [] if is_covered else ["npm test"])


def test_a_narrower_job_does_not_replace_the_script_that_members_rely_on():
    assert suites(workspace("jest"), "npx jest libs/b") == {
        "": ["npx jest libs/b", "npm test"],
        "libs/a": [],
        "libs/b": [],
    }


@pytest.mark.parametrize(
    ("scripts", "commands"),
    [
        ({"test": "eslint . && jest"}, ["npm test"]),
        ({"test": "jest --watch", "test:ci": "jest"}, ["npm run test:ci"]),
        ({"test:unit": "vitest", "test:watch": "vitest", "test:page": "cypress run"}, ["npm run test:unit"]),
        ({"test:a": "jest a", "test:b": "jest b", "test:c": "jest b --ci"}, ["npm run test:a", "npm run test:b"]),
        ({"test": "node test/setup.js && mocha"}, ["npm test"]),
        ({"test": "jest && mocha && hardhat test"}, ["jest", "mocha", "hardhat test"]),
        ({"test": "npm run a && npm run b", "a": "jest", "b": "mocha"}, ["npm run a", "npm run b"]),
        (
            {"test": "run-s test:*", "test:a": "ava", "test:b": "tap", "test:c": "xo"},
            ["npm run test:a", "npm run test:b"],
        ),
        ({"pretest": "tsc", "test": "X=1 mocha a && mocha b"}, ["tsc && X=1 mocha a", "tsc && mocha b"]),
        ({"test": "cd a && mocha && mocha b"}, ["npm test"]),
        ({"test": "jest", "posttest": "npm run release", "release": "npm publish"}, ["jest"]),
        ({"test": "jest && mocha && npm run smoke", "smoke": "node a.js"}, ["jest", "mocha && npm run smoke"]),
        ({"test": "vitest run && playwright test"}, ["vitest run"]),
        ({"test": "playwright test"}, ["npm test"]),
        ({"test": "npm test"}, ["npm test"]),
        ({}, ["vitest run"]),
    ],
)
def test_the_test_commands_of_a_package(scripts, commands):
    texts = {"package.json": package(None, scripts, devDependencies={"vitest": "3"}), "a.spec.ts": ""}
    assert suites(texts) == {"": commands}


SCRIPTS = {
    "cover": "c8 -r text mocha",
    "e2e": "playwright test",
    "test:e2e": "npm run e2e",
    "verify": "tsc --noEmit",
    "style": "prettier --check .",
    "lint": "./lint.sh",
    "build": "node build.js",
    "test:ship": "jest && npm run upload",
    "upload": "wrangler deploy",
}


@pytest.mark.parametrize(
    ("purpose", "commands"),
    [
        ("install", "npm ci, yarn, yarn --immutable, pnpm i --frozen-lockfile, npm --prefix web install"),
        ("test", "npm t, yarn cover, npx jest, yarn jest -i, pnpm exec vitest run, node --test, pnpm -r test, ng test"),
        ("test", "node --experimental-vm-modules node_modules/jest/bin/jest.js, npx cross-env A=1 nyc mocha"),
        ("types", "npm run verify, npx tsc --noEmit"),
        ("lint", "npm run lint, pnpm eslint ., turbo run lint"),
        ("format", "yarn style, npx biome format"),
        ("build", "npm run build --if-present, npx tsc -b"),
        (None, "npm publish, yarn npm publish, npx semantic-release, pnpm -r publish, npm run test:ship, npm audit"),
        (None, "yarn --version, npm run missing, node server.js, npm, npx, npm run, run-s, yarn workspace"),
    ],
)
def test_what_a_command_is_for(purpose, commands):
    files = files_of({"package.json": package("jest", SCRIPTS)})
    found = {command: NODE.installer.purpose_of(command.split(), "", files) for command in commands.split(", ")}
    assert found == dict.fromkeys(found, purpose)


@pytest.mark.parametrize(
    ("job", "commands"),
    [
        (
            ["npm ci", "npm run build", "npm run cover", "npm publish"],
            ["npm run build && npm run cover", "npm run build && npm test"],
        ),
        (["npx jest --shard=1/3"], ["npm test"]),
        (["npm run test:e2e"], ["npm test"]),
        (["npx jest --maxWorkers=${UNKNOWN}"], ["npm test"]),
        (["npm run cover -- --grep ${UNKNOWN}"], ["npm run cover", "npm test"]),
        (["npm test -- --ci", "npm run build"], ["npm test -- --ci"]),
    ],
)
def test_the_job_says_how_to_test_where_it_can_be_followed(job, commands):
    assert suites({"package.json": package("jest", SCRIPTS)}, *job) == {"": commands}


UNIT = {"test:unit": "jest unit"}


@pytest.mark.parametrize(
    ("scripts", "job", "commands"),
    [
        (UNIT | {"test": "jest"}, ["npm run test:unit"], ["npm run test:unit", "npm test"]),
        (UNIT | {"test:api": "jest api"}, ["npm run test:unit"], ["npm run test:unit", "npm run test:api"]),
        (UNIT | {"test": "npm run test:unit && mocha"}, ["npm run test:unit"], ["npm run test:unit", "mocha"]),
        ({"test": "jest"}, ["npx jest src/a"], ["npx jest src/a", "npm test"]),
        ({"test": "jest"}, ["npm test -- -t sums"], ["npm test -- -t sums", "npm test"]),
        ({"test": "mocha"}, ["npm test -- spec/a.js"], ["npm test -- spec/a.js", "npm test"]),
        ({"test": "node test/all.js"}, ["node --test test/a.js"], ["node --test test/a.js", "npm test"]),
        ({"test": "jest", "api": "mocha"}, ["npm test -- --shard=1/2", "npm run api"], ["npm test", "npm run api"]),
        ({"test": "jest && node smoke.js"}, ["npx jest"], ["npx jest", "npm test"]),
        ({}, ["npx jest src/a"], ["npx jest src/a", "jest"]),
        # The job leaves nothing out.
        ({"test": "jest", "ci": "jest --ci --maxWorkers 2 --reporters=junit"}, ["npm run ci"], ["npm run ci"]),
        ({"test": "mocha -R dot", "cover": "nyc mocha --exit"}, ["npm run cover"], ["npm run cover"]),
        # What it leaves out could not run.
        ({}, ["npx jest -c config/jest.js"], ["npx jest -c config/jest.js"]),
        (UNIT | {"test": "docker compose run tests"}, ["npm run test:unit"], ["npm run test:unit"]),
        (UNIT | {"test": "karma start"}, ["npm run test:unit"], ["npm run test:unit"]),
        (UNIT | {"test": "eslint ."}, ["npm run test:unit"], ["npm run test:unit"]),
    ],
)
def test_a_narrow_step_of_the_job_does_not_replace_the_packages_suite(scripts, job, commands):
    texts = {"package.json": package(None, scripts, devDependencies={"jest": "29"}), "a.test.js": ""}
    assert suites(texts, *job) == {"": commands}


def test_the_suite_gets_the_variables_of_the_step_that_it_widens():
    step = Step("test", "npx jest a", variables={"NODE_ENV": "ci"}, location=Location("ci.yml"), language="node")
    project = described(NODE, {"package.json": package("jest")}, CiJob("test", Location("ci.yml"), steps=(step,)))[""]
    assert project.tests[-1].script() == "export NODE_ENV=ci && npm test"


def test_a_script_that_members_rely_on_does_not_replace_the_other_steps_of_the_job():
    assert suites(workspace("jest", scripts={"api": "mocha"}), "npm run api")[""] == ["npm run api", "npm test"]


@pytest.mark.parametrize(
    ("scripts", "step", "commands"),
    [
        *(({}, f"npm {name}", ["npm test"]) for name in ("it", "cit", "install-test", "install-ci-test --no-audit")),
        ({}, "pnpm install-test --frozen-lockfile", ["pnpm test"]),
        ({"all": "npm cit"}, "npm run all", ["npm test"]),
        ({"pretest": "npm ci"}, "npm test", ["jest"]),
        ({"pretest": "npm install --prefix fixture"}, "npm test", ["npm test"]),
        ({"it": "mocha"}, "npm run it", ["npm run it", "npm test"]),
        ({"it": "mocha"}, "yarn it", ["yarn it", "npm test"]),
    ],
)
def test_a_test_command_does_not_install_again(scripts, step, commands):
    assert suites({"package.json": package("jest", scripts)}, step) == {"": commands}


CLIENT = 'generator client {\n  provider = "prisma-client-js"\n}'
GENERATOR = "write(join('node_modules', 'src', 'index.js'), require('./render')(read('api'), read('../package.json')))"


@pytest.mark.parametrize(
    ("scripts", "files", "sources"),
    [
        ({}, {"prisma/schema.prisma": CLIENT, "prisma/seed.js": ""}, ["prisma/schema.prisma"]),
        ({}, {"db/schema/main.prisma": CLIENT, "db/schema/users.prisma": ""}, ["db/schema/"]),
        ({"postinstall": "husky && cp -r api node_modules/api"}, {}, ["api/"]),
        ({"prepare": "npm run make", "make": "protoc --js_out=node_modules/a api/a.proto"}, {}, ["api/a.proto"]),
        (
            {"install": "node bin/gen.js"},
            {"bin/gen.js": GENERATOR, "bin/render.js": ""},
            ["api/a.proto", "bin/gen.js", "bin/render.js"],
        ),
        ({}, {"schema.prisma": CLIENT.replace("}", 'output = "src/client"\n}')}, []),
        ({"postinstall": "cp -r node_modules/a/dist src && ln -s ../src node_modules/app"}, {}, []),
        ({"postinstall": "node node_modules/a/bin.js src"}, {}, []),
        ({"prepare": "rollup -c rollup.config.js"}, {"rollup.config.js": "['src/index.js', 'node_modules/**']"}, []),
        *(
            ({"prepare": "node build.js"}, {"build.js": f"{line}\nbundle('src/index.js')"}, [])
            for line in (
                "execSync('./node_modules/.bin/tsc')",
                "babel({exclude: /node_modules/})",
                "babel({exclude: 'node_modules/**'})",
                "// Nothing of node_modules is bundled.",
            )
        ),
    ],
)
def test_a_set_up_hangs_on_the_sources_of_the_code_that_it_generates(scripts, files, sources):
    manifest = package("jest", scripts, dependencies={"@prisma/client": "6"})
    texts = {"package.json": manifest, "api/a.proto": "", "src/index.js": "", **files}
    assert list(NODE.installer.copied_folders(files_of(texts), ["node_modules"])) == sources
    assert described(NODE, texts)[""].inputs == {path for path in texts if path.startswith(tuple(sources))}


def test_a_workspace_hangs_on_the_schema_of_a_member():
    texts = workspace(None) | {
        "libs/a/package.json": package(name="a", dependencies={"@prisma/client": "6"}),
        "libs/a/schema.prisma": CLIENT,
    }
    assert described(NODE, texts)[""].inputs == {"libs/a/schema.prisma"}


def test_another_job_adds_only_other_tests():
    texts = {"package.json": package("jest", SCRIPTS)}
    others = job_running(texts, "npx jest --coverage", "npm run cover", "npm run test:e2e").steps
    job = job_running(texts, "npm test", other_tests=others)
    assert commands_of(described(NODE, texts, job)[""].tests) == ["npm test", "npm run cover"]


def test_the_workspace_runs_a_script_of_its_members_that_only_the_job_knows():
    texts = workspace(None) | {"libs/a/package.json": package(None, {"spec": "jest"})}
    assert suites(texts, "npm run spec -ws")[""] == ["npm run spec -ws"]
    assert suites(texts, "npm test -ws")[""] == []


def test_the_workspace_runs_a_second_script_of_its_members_if_that_has_other_tests():
    scripts = {"test:slow": "jest -c slow.js", "test:cover": "jest --coverage", "test:page": "cypress run"}
    texts = workspace(None) | {"libs/a/package.json": package("jest", scripts)}
    assert suites(texts, *(f"npm run {name} -ws" for name in scripts))[""] == ["npm run test:slow -ws"]


@pytest.mark.parametrize(
    ("script", "files"),
    [
        ("nx run-many -t test", {"nx.json": "{}", "libs/c/package.json": "{}"}),
        ("nx run-many -t test", {"nx.json": "{}", "libs/c/project.json": "{}"}),
        ("lerna exec jest", {"libs/c/package.json": "{}"}),
    ],
)
def test_the_workspace_keeps_a_script_that_reaches_tests_with_no_script_of_their_own(script, files):
    texts = workspace(script, **files)
    assert suites(texts)[""] == []
    assert suites(texts | {"libs/c/a.test.js": ""})[""] == ["npm test"]


def test_a_script_that_the_job_runs_from_above_is_the_packages_own():
    texts = {"web/package.json": package("jest", SCRIPTS)}
    assert suites(texts, "npm --prefix web run cover") == {"web": ["npm run cover", "npm test"]}


@pytest.mark.parametrize(
    ("test", "build", "files", "is_built"),
    [
        ("mocha", "babel src -d lib", {"test/a.js": "require('../lib/a')"}, True),
        ("mocha", "tsc", {"test/a.js": "require('../')", "tsconfig.json": '{"outDir": "./lib"}'}, True),
        ("mocha", "tsc", {"test/a.js": "import a from '../dist/a.js'"}, True),
        ("node --test dist/", "tsc", {}, True),
        ("mocha", "tsc", {"test/a.js": "require('../lib/a'); require('../src/build')"}, False),
    ],
)
def test_tests_never_get_an_output_that_is_older_than_the_source(test, build, files, is_built):
    texts = {"package.json": package(test, {"build": build}, main="lib/a.js"), "lib/a.js": "", **files}
    assert suites(texts) == {"": ["npm run build && npm test" if is_built else "npm test"]}


def test_a_link_of_the_test_script_that_needs_a_browser_is_named():
    [note] = described(NODE, {"package.json": package("jest && cypress run")})[""].notes
    assert note == "`cypress run` (package.json:3) needs a browser, and is not run."


def test_a_test_that_needs_a_browser_is_named():
    texts = {"package.json": package("jest", SCRIPTS)}
    [note] = described(NODE, texts, job_running(texts, "npm run test:e2e"))[""].notes
    assert "`npm run test:e2e` (ci.yml:1) needs a browser" in note


def test_other_checks_are_kept_with_their_lines():
    project = described(NODE, {"package.json": package("jest", {"lint": "eslint .", "typecheck": "tsc --noEmit"})})[""]
    assert [(step.purpose, step.location.line) for step in project.checks] == [("test", 3), ("lint", 4), ("types", 5)]


def test_what_a_member_uses_is_built_first_and_in_order():
    def built(name, uses):
        return package("jest", {"build": "tsc"}, name=name, main="dist/index.js", dependencies=dict.fromkeys(uses, "*"))

    texts = workspace(None) | {f"libs/{name}/package.json": built(name, uses) for name, uses in ("ab", "bc", ("c", ""))}
    texts["libs/c/a.test.js"] = "require('../c/dist/sum')"
    assert suites(texts) == {
        "": [],
        "libs/a": ["(cd ../c && npm run build) && (cd ../b && npm run build) && npm test"],
        "libs/b": ["(cd ../c && npm run build) && npm test"],
        "libs/c": ["npm run build && npm test"],
    }


def test_a_member_without_a_build_script_is_built_by_its_workspace():
    texts = workspace(None, scripts={"build": "tsc -b"})
    texts["libs/a/package.json"] = package(name="a", exports={".": {"import": "./lib/a.js"}})
    assert suites(texts)["libs/b"] == ["(cd ../.. && npm run build) && npm test"]
    assert suites(texts | {"libs/a/lib/a.js": ""})["libs/b"] == ["npm test"]


@pytest.mark.parametrize(
    ("files", "fields", "version", "location"),
    [
        ({}, {}, "24.*", None),
        ({".nvmrc": "v20.11.1\r\n"}, {"engines": {"node": ">=22"}}, "20.11.*", ".nvmrc:1"),
        ({".nvmrc": "18", "web/.node-version": "22"}, {}, "22.*", "web/.node-version:1"),
        ({".nvmrc": "lts/iron"}, {}, "20.*", ".nvmrc:1"),
        ({".nvmrc": "lts/*"}, {}, "24.*", None),
        ({".tool-versions": "python 3.12\nnodejs 22"}, {}, "22.*", ".tool-versions:2"),
        ({}, {"volta": {"node": "18.19.0"}, "engines": {"node": ">=16"}}, "18.19.*", "web/package.json:6"),
        ({}, {"engines": {"node": ">= 14"}}, "24.*", "web/package.json:6"),
        ({}, {"engines": {"node": "^18.18 || ^20.9.0"}}, "20.*", "web/package.json:6"),
        ({}, {"engines": {"node": ">=25"}}, ">=25", "web/package.json:6"),
        ({}, {"engines": {"node": "$(reboot)"}}, "24.*", None),
    ],
)
def test_the_version_of_node(files, fields, version, location):
    [node] = described(NODE, files | {"web/package.json": package("jest", **fields)})["web"].toolchains
    assert (node.package, node.version, node.location and str(node.location)) == ("nodejs", version, location)


def test_the_workflows_node_comes_before_a_range():
    texts = {"package.json": package("jest", engines={"node": ">=14"})}
    job = job_running(texts, "npm test", toolchains=(Toolchain("nodejs", "20.*"),))
    assert described(NODE, texts, job)[""].toolchains == (Toolchain("nodejs", "20.*"),)


@pytest.mark.parametrize(
    ("files", "pin", "manager", "command"),
    [
        ({}, None, [], "npm install --no-package-lock"),
        ({"package-lock.json": ""}, None, [], "npm ci"),
        ({"package-lock.json": "", "yarn.lock": ""}, "npm@10.1.0", [], "npm ci"),
        ({"yarn.lock": "# yarn lockfile v1"}, None, ["yarn 1.*"], "yarn install --frozen-lockfile"),
        ({"yarn.lock": "__metadata:\n  version: 6"}, None, ["yarn 3.*"], "use_berry && yarn install --immutable"),
        ({}, "yarn@4.9.1+sha512.ab", ["yarn 4.9.*"], "use_berry && yarn install --no-immutable"),
        ({"pnpm-lock.yaml": "lockfileVersion: '6.0'"}, None, ["pnpm 8.*"], "pnpm install --frozen-lockfile"),
        ({"pnpm-lock.yaml": ""}, "pnpm@9.15.0", ["pnpm 9.15.*"], "pnpm install --frozen-lockfile"),
        ({}, "pnpm@https://example.invalid/x; id", ["pnpm 10.*"], "pnpm install --no-lockfile"),
        ({".npmrc": "registry=http://own/"}, None, [], "forget_mirror && npm install --no-package-lock"),
    ],
)
def test_the_package_manager_and_its_install(files, pin, manager, command):
    project = described(NODE, files | {"package.json": package("jest", packageManager=pin, dependencies={"a": "1"})})[
        ""
    ]
    assert [f"{toolchain.package} {toolchain.version}" for toolchain in project.toolchains[1:]] == manager
    assert commands_of(project.installs) == [command]


@pytest.mark.parametrize("command", ["ci", "cit"])
def test_the_install_takes_only_known_options_from_the_job(command):
    texts = {"package.json": package("jest", dependencies={"a": "1"}), "package-lock.json": ""}
    job = job_running(texts, f"npm {command} --legacy-peer-deps --registry=http://other/", "npm test")
    assert commands_of(described(NODE, texts, job)[""].installs) == ["npm ci --legacy-peer-deps"]


def test_the_jobs_registry_comes_before_the_users_mirror():
    texts = {"package.json": package("jest", dependencies={"a": "1"})}
    step = Step("install", "npm install", variables={"NPM_CONFIG_REGISTRY": "http://own/$(id)"})
    [install] = described(NODE, texts, CiJob("test", Location("ci.yml"), steps=(step,)))[""].installs
    assert install.command.startswith("forget_mirror && node_mirror='http://own/$(id)' && export npm_config_registry=")


def test_an_install_stops_rather_than_lose_a_private_registry():
    texts = {"package.json": package("jest", dependencies={"@x/a": "1"}), ".npmrc": "@x:registry=${OWN_REGISTRY}"}
    [install] = described(NODE, texts)[""].installs
    script = f"npm() {{ echo installed; }}\n{NODE.installer.prelude()}\n{install.command}"
    done = subprocess.run(["sh", "-c", script], env={"PATH": os.defpath}, capture_output=True, text=True)
    assert (done.returncode, done.stdout) == (1, "")
    assert "$OWN_REGISTRY, which is not set" in done.stderr


def test_a_set_up_hangs_on_what_it_copies():
    uses = {"lib": "file:../lib", "packed": "file:packed.tgz", "linked": "link:../linked"}
    texts = {
        "web/package.json": package("jest", dependencies=uses),
        "web/packed.tgz": "",
        "lib/a.js": "",
        "linked/a": "",
    }
    assert described(NODE, texts)["web"].inputs == {"web/packed.tgz"}
    texts["web/pnpm-lock.yaml"] = ""
    assert described(NODE, texts)["web"].inputs == {"web/packed.tgz", "lib/a.js"}
    assert "lib/" in NODE.installer.copied_folders(files_of(texts), ["web/node_modules"])


def test_an_injected_member_counts_as_copied():
    texts = workspace(None, **{"pnpm-workspace.yaml": "packages: [libs/*]\ninjectWorkspacePackages: true"})
    assert NODE.installer.copied_folders(files_of(texts), ["node_modules"]) == ("libs/a/",)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_files_are_read_as_editors_save_them(encoding):
    texts = workspace("pnpm -r test") | {
        "pnpm-workspace.yaml": "packages:\n  - libs/*\n",
        "pnpm-lock.yaml": "lockfileVersion: '6.0'\n",
        ".npmrc": "registry=http://own/\n//own/:_authToken=${TOKEN}\n",
        ".nvmrc": "22\n",
    }
    saved = {path: text.replace("\n", "\r\n").encode(encoding) for path, text in texts.items()}
    files = Files(SimpleNamespace(paths=lambda _: saved, read=lambda _, path: saved[path]), "")
    assert read_repository(files) == read_repository(files_of(texts))


@given(st.lists(st.sampled_from("abc"), min_size=1, max_size=5), st.data())
def test_a_glob_that_is_made_from_a_folder_lists_it(names, data):
    parts = [data.draw(st.sampled_from([name, "*", "**", f"{{x,{name}}}", f"**/{name}"])) for name in names]
    folder, glob = "/".join(names), "/".join(parts)
    assert is_listed(folder, [glob])
    assert not is_listed(folder, [glob, f"!{folder}"])
    assert not is_listed(folder, [f"{glob}/z"])


WORDS = (
    "npm yarn pnpm run-s npx nx run test a -w -r -t -- --prefix .. && ; ' ( jest tsc cd X=1 workspace test:* file:.."
)
TEXTS = st.lists(st.sampled_from(WORDS.split()), max_size=6).map(" ".join)
VALUES = st.recursive(
    TEXTS | st.none() | st.integers(),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(st.sampled_from(["test", "a", "build", "node"]), inner),
    max_leaves=5,
)
KEYS = st.sampled_from(["name", "workspaces", "dependencies", "main", "exports", "engines", "packageManager", "jest"])


@given(st.dictionaries(KEYS, VALUES), st.fixed_dictionaries({"test": TEXTS, "a": TEXTS, "build": TEXTS}), TEXTS)
def test_any_manifest_is_read(fields, scripts, command):
    manifest = package(None, scripts, **fields)
    texts = {"package.json": manifest, "a/package.json": manifest, "a/a.test.js": NODE_TEST}
    projects = described(NODE, texts, job_running(texts, command))
    assert all(project.toolchains or project.workspace == "" for project in projects.values())
    assert all(set(project.depends_on) <= projects.keys() for project in projects.values())
