"""Says what each page assumes, what must hold once it has been followed, and what cannot be run here.

A function is named after its page. It prepares the reader, yields while the page is followed, and then checks.
Those of the README and the guide are in `guide.py`.
"""

import json
import re
import shutil

import yaml

from tests.manual.pages import TOP
from tests.manual.reader import MEND, PROJECT, STATS, free_port
from tests.support.files import git, write
from tests.support.model import FINISH, Raw, Say, Script, call
from tests.support.receiver import Receiver
from tests.support.tracker import Tracker

# How a command or another block begins, and why it is not run. A `resolve` command still has to parse.
NOT_RUN = {
    "make ": "It is what runs these tests.",
    "RESOLVE_TEST_RECORD=1 ": "It rewrites files of this checkout.",
    "python -m benchmarks": "It takes minutes.",
    "sudo ": "It changes the machine.",
    "pipx install ": "The same.",
    "pip install ": "The same.",
    "systemctl ": "The same.",
    "loginctl ": "The same.",
    "[Service]": "It needs systemd.",
    "(umask 077; cat >.env)": "It is for Compose, which builds images: tests/e2e/test_compose.py.",
    "docker compose ": "The same.",
    ". ./.env; curl ": "The same.",
    "(umask 077; tar ": "It needs a server that is stopped and started: tests/e2e/test_operating.py.",
    "gzip --test resolve.tar.gz": "The same.",
    "(umask 077; pg_dump ": "The same.",
    "pg_restore ": "The same.",
    "resolve.example.com {": "The same.",
    "(umask 077; docker compose ": "It is for Compose, which builds images.",
    "resolve eval swe-bench.jsonl": "It needs that data set, and clones of its projects.",
    "resolve --multi-agent --pr https://": "It needs a forge: tests/e2e/test_pull_requests.py.",
    "resolve --pr https://": "The same.",
    "resolve review https://": "The same.",
    "resolve workspaces shell": "It needs a terminal: tests/e2e/test_workspaces.py.",
    "resolve mcp add issues https://": "It needs a hosted server.",
    '{"mcpServers": ': "tests/config/test_mcp_json.py starts such servers.",
    '{"command": "resolve"': "Another program reads it.",
    "- uses: ": "It needs GitHub: tests/e2e/test_action.py.",
    "flowchart ": "It is a picture, which tests/manual/test_docs.py draws.",
    "await ": "It is a part of the web workbench.",
}


def verdicts_of(reader):
    return [run["verdict"] for run in reader.runs()]


def stats(reader):
    return (reader.user.repo / "stats.py").read_text()


def running(reader):
    yield
    assert "+    return sum(values) / len(values)" in (reader.user.repo / "run.md").read_text()
    assert stats(reader) == STATS


def long_runs(reader):
    assert reader.user.resolve("--max-steps", 1, "Mend mean().", script=reader.script).code == 3
    yield
    assert verdicts_of(reader) == ["pass"]


def unattended(reader):
    yield
    assert "02:00" in reader.printed


def configuration(reader):
    write(reader.user.repo, {"resolve.toml": "[limits]\nprocesses = 2048\n"})
    yield
    assert "processes" in reader.printed


def init(reader):
    job = {
        "services": {"redis": {"image": "redis:7"}},
        "env": {"REDIS_URL": "redis://localhost"},
        "defaults": {"run": {"working-directory": "backend"}},
        "steps": [{"run": "pip install -e '.[test]'"}, {"run": "pytest -q"}],
    }
    files = {
        ".github/workflows/ci.yml": yaml.safe_dump({"on": "push", "jobs": {"test": job}}, sort_keys=False),
        "backend/pyproject.toml": '[project]\nname = "shop"\nversion = "1"\noptional-dependencies.test = ["redis"]\n',
        "backend/.python-version": "3.12\n",
        "backend/tests/test_shop.py": "def test_shop():\n    assert 1 + 1 == 2\n",
    }
    git(reader.user.repo, "rm", "-q", *PROJECT)
    reader.user.commit(files)
    yield
    assert (reader.user.repo / "resolve.toml").exists()


def knowledge(reader):
    newest = (
        '$(resolve learnings list --json | python -c \'import json; print(json.load(open(0))["learnings"][0]["id"])\')'
    )
    reader.replacements = {" ID": f" {newest}"}
    yield
    assert "Never edit a migration" in reader.printed
    assert "The fixtures are generated" in reader.printed


def service(reader):
    here = f"127.0.0.1:{(port := free_port())}"
    reader.replacements = {
        "resolve serve &": f"resolve serve --port {port} & until curl {here}/healthz; do kill -0 $!; sleep 0.1; done",
        "localhost:8765": here,
    }
    yield
    assert verdicts_of(reader) == ["pass"]
    assert "run_finished" in reader.printed


def remote(reader):
    here = f"127.0.0.1:{(port := free_port())}"
    serve = f"resolve serve --port {port} & until curl {here}/healthz; do kill -0 $!; sleep 0.1; done"
    reader.replacements = {
        "resolve --server": f"{serve}; resolve --server",
        "https://resolve.example": f"http://{here}",
    }
    yield
    assert verdicts_of(reader) == ["pass"]
    assert stats(reader) != STATS


def python(reader):
    yield
    assert reader.printed.startswith("1 run_started\n")
    assert re.search(r"(?m)^pass /.*changes.patch$", reader.printed)
    assert "+    return sum(values) / len(values)\n" in reader.printed
    assert reader.printed.endswith("pass True\n")
    assert stats(reader) == STATS.replace("//", "/", 1)


def integrations(reader):
    reader.replacements = {"http://localhost:4318": (collector := reader.enter_context(Receiver())).url}
    yield
    assert "invoke_workflow resolve" in [span.name for span in collector.spans]


def mcp(reader):
    reader.replacements = {"uvx ": ""}  # it is installed already
    yield
    assert "get_current_time" in reader.printed


def eval(reader):
    hidden = "import stats\n\n\ndef test_half():\n    assert stats.mean([2, 3]) == 2.5\n"
    write(reader.user.repo / "mean/repo", PROJECT)
    write(reader.user.repo / "mean/hidden", {"tests/test_hidden.py": hidden})
    yield
    assert verdicts_of(reader) == ["pass", "pass"]


def chat(reader):
    def answer(request):
        return edit if "Make it round up" in request.news[-1] else Say("See stats.py:1.")

    edit = call("edit_file", path="stats.py", old_string="sum(values) //", new_string="-sum(values) // -")
    reader.script.steps["other"] = [answer]
    assert reader.user.resolve("workspaces", "new", "new-orm").code == 0
    yield
    assert "+    return -sum(values)" in reader.printed
    assert stats(reader) == STATS


def verdicts(reader):
    git(reader.user.repo, "switch", "--quiet", "--create", "fix")
    test = "import stats\n\n\ndef test_half():\n    assert stats.mean([1, 2]) == 1.5\n"
    reader.user.commit({"stats.py": STATS.replace("//", "/", 1), "tests/test_mean.py": test})
    yield
    assert "test_half" in (reader.user.repo / "report.md").read_text()


def pull_requests(reader):
    git(reader.user.repo, "switch", "--quiet", "--create", "notes")
    reader.user.commit({"README.md": "Statistics\n"})
    yield
    assert [(run["verdict"], run["evaluated"]) for run in reader.runs()] == [("pass", True)]


def sessions(reader):
    yield
    assert stats(reader) == STATS.replace("//", "/")


def workspaces(reader):
    reader.replacements = {"https://github.com/team/shop/issues/7": reader.enter_context(Tracker()).github}
    yield
    assert git(reader.user.repo, "show", "new-orm:stats.py") == STATS.replace("//", "/")


class _Ollama(Script):
    path = "/api/chat"

    def fault(self, request):
        return request.body["stream"] and "a wish for a stream"

    def streamed(self, reply, stem, body):
        calls = [{"function": {"name": name, "arguments": json.loads(text)}} for name, text in reply.calls]
        return Raw(200, json.dumps({"done": True, "message": {"content": "", "tool_calls": calls}}).encode())


def extending(reader):
    def turn(request):
        scribe = [call("count_lines", path="stats.py"), call("finish", summary=f"It has {request.news[-1]}.")]
        return (scribe if "You are the scribe" in request.text else [MEND, FINISH])[request.position]

    user, server = reader.user, reader.enter_context(_Ollama(solver=[turn]))
    check = "python3 -c 'import stats; assert stats.mean([1, 2]) == 1.5' 2>/dev/null"
    user.commit({"tests/tap.sh": f"echo 1..1; {check} || printf 'not '; echo ok 1 - half"})
    user.configure(f'[providers.ollama-native]\nbase_url = "{server.url}"\nkey_env = "OPENAI_API_KEY"')
    user.repo = user.root / "checkout"
    for folder in ("orchestrator", "roles", "sandbox-images"):
        shutil.copytree(TOP / folder, user.repo / folder)
    user.variables["PYTHONPATH"] = str(user.repo / "orchestrator")
    yield
    del user.variables["PYTHONPATH"]
    demo, result = reader.runs()
    assert demo["verdict"] == "pass"
    (check,) = result["checks"]
    assert (result["summary"], check["runners"], check["fixed"]) == ("It has 6 lines.", ["tap"], ["half"])
    assert re.search(r"You are the scribe.*\s+Be brief\.", reader.printed)
    assert re.search(r"The patch changes \d+ lines", reader.printed)
