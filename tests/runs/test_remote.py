"""The client against a server that misbehaves, the server against unsound uploads, and the API's surface."""

import json
import os
import socket
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

import resolve
from resolve.adapters.git.checkpoints import GitCheckpoints
from resolve.adapters.sse import MAX_BYTES
from resolve.app import App
from resolve.core import events
from resolve.core.options import Options
from resolve.core.run import Run
from resolve.core.submission import Submission, Upload, run_id_of
from resolve.library import RunOptions
from resolve.runs.allowed_roots import AllowedRoots
from resolve.runs.remote.checkout import Checkout
from resolve.runs.submissions import Submissions
from tests.support.files import commit, contents, git, write

PATCH = "diff --git a/{0} b/{0}\n--- a/{0}\n+++ b/{0}\n@@ -1 +1 @@\n-old\n+{1}\n"
ADDITION = "diff --git a/{0} b/{0}\nnew file mode 100644\n--- /dev/null\n+++ b/{0}\n@@ -0,0 +1 @@\n+x\n"
HONEST = PATCH.format("lib/a.txt", "new")


@pytest.fixture(autouse=True)
def repo(tmp_path, monkeypatch):
    for name in [name for name in os.environ if name.startswith("RESOLVE_")]:
        monkeypatch.delenv(name)
    monkeypatch.setenv("RESOLVE_HOME", str(tmp_path / "home"))
    monkeypatch.setenv("RESOLVE_TOKEN", "token")
    commit(tmp_path / "repo", {"lib/a.txt": "old\n", "outside.txt": "old\n"})
    return tmp_path / "repo"


class Handler(BaseHTTPRequestHandler):
    def log_message(self, *_):
        pass

    def do_POST(self):
        stage, key = self.server, self.headers["Idempotency-Key"]
        stage.posts.append((key, json.loads(self.rfile.read(int(self.headers["Content-Length"])))))
        if stage.refusals:
            return self.answer(json.dumps({"detail": "Not now."}), *stage.refusals.pop(0))
        stage.run_id = stage.run_id or run_id_of(key)
        return self.answer(json.dumps({"run_id": stage.run_id}), 202)

    def do_GET(self):
        stage = self.server
        if self.path.endswith("/patch"):
            return self.answer(stage.patch)
        result = {"run_id": "../x", "status": "done", "verdict": "pass", "exit_code": 0, "patch": "/x"} | stage.result
        history = [
            events.RunStarted(task="Fix it.", repo="/elsewhere", options=Options()),
            events.Prepared(base=stage.base, prefix="../", commit="--bad", image="", left_out=()),
            events.PatchProposed(checkpoint=stage.head, files=()),
            events.VerdictGiven(checkpoint=stage.head, verdict="pass"),
            events.RunFinished(result=result),
        ]
        stamped = [
            event.model_copy(update={"seq": seq, "run_id": stage.run_id}) for seq, event in enumerate(history, 1)
        ]
        part = stamped[int(self.headers["Last-Event-ID"]) :][:3]
        return self.answer("".join(f"data: {event.model_dump_json()}\n\n" for event in part) + stage.cut)

    def answer(self, text, status=200, headers=()):
        self.send_response(status)
        for name, value in dict(headers).items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(text.encode())


@pytest.fixture
def stage(repo, tmp_path):
    """A server that says what it is told to, and breaks off each stream."""
    commit(tmp_path / "fixed", {"a.txt": "new\n"})
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.base = git(repo, "rev-parse", "HEAD:lib").strip()
        server.head = git(tmp_path / "fixed", "rev-parse", "HEAD:").strip()
        server.posts, server.refusals, server.result, server.run_id, server.patch = [], [], {}, None, HONEST
        server.cut = 'data: {"cut'
        server.url = f"http://127.0.0.1:{server.server_port}"
        server.run = lambda **more: resolve.run("Fix it.", repo / "lib", server=server.url, apply=True, **more)
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        yield server
        server.shutdown()


def test_only_what_was_set_is_sent_under_one_key_and_no_path_is_the_servers(stage, repo, tmp_path, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "sk-local")
    write(tmp_path, {"home/config.toml": 'sandbox = "bwrap"\nmax_steps = 7', "repo/lib/resolve.toml": "attempts = 2"})
    stage.refusals = [(429, {"Retry-After": "0"}), (502,)]
    result = stage.run(exclude=["resolve.toml"], checks=["true"])
    assert stage.posts == stage.posts[:1] * 3
    assert stage.posts[0][1].keys() == {"task", "repo", "upload", "max_steps", "attempts", "checks"}
    assert (result.run_id, result.applied, (repo / "lib/a.txt").read_text()) == (stage.run_id, True, "new\n")
    assert result.patch == str(tmp_path / "home/runs" / stage.run_id / "changes.patch")
    assert App().runs.load(stage.run_id).newest(events.Prepared).prefix == "lib/"


@pytest.mark.parametrize(
    "lie",
    [
        {"patch": ""},
        {"patch": "nonsense"},
        {"patch": PATCH.format("lib/a.txt", "other")},
        {"patch": HONEST + PATCH.format("outside.txt", "new")},
        {"patch": HONEST + ADDITION.format("beside.txt")},
        {"patch": HONEST + ADDITION.format("lib/.git/config")},
        {"base": "0" * 40},
        {"result": {"status": "queued"}},
    ],
)
def test_what_cannot_be_right_is_no_pass_and_changes_nothing(stage, repo, lie):
    vars(stage).update(lie)
    before, result = contents(repo, with_git=True), stage.run()
    assert (result.status, result.verdict, result.exit_code, result.patch) == ("error", None, 4, None)
    assert (contents(repo, with_git=True), App().runs.listing.results(1).runs) == (before, [])


def test_a_stream_that_outgrows_its_decoder_is_taken_up_again(stage):
    stage.cut = f": {'x' * MAX_BYTES}"
    assert stage.run().verdict == "pass"


def test_a_waiting_run_ends_the_stream_and_is_not_stored(stage):
    stage.result = {"status": "waiting", "verdict": None, "exit_code": 3}
    result = stage.run()
    assert (result.exit_code, result.applied, result.patch, App().runs.listing.results(1).runs) == (3, False, None, [])


def test_a_conflict_keeps_the_users_edit_and_the_patch(stage, repo):
    result = stage.run(on_event=lambda event: event.seq == 1 and write(repo, {"lib/a.txt": "mine\n"}))
    assert (result.status, result.exit_code, (repo / "lib/a.txt").read_text()) == ("error", 4, "mine\n")
    assert b"+new" in App().runs.patch(result.run_id)


@pytest.mark.parametrize(
    ("answer", "code", "words"),
    [
        ((403,), 2, "^Not now.$"),
        ((401,), 2, "RESOLVE_TOKEN"),
        ((307, {"Location": "/v1/runs"}), 2, "redirects"),
        ((429, {"Retry-After": "9999"}), 4, "Not now"),
    ],
)
def test_a_refusal_is_one_line(stage, answer, code, words):
    stage.refusals = [answer]
    with pytest.raises(resolve.ResolveError, match=words) as raised:
        stage.run()
    assert (raised.value.exit_code, len(stage.posts)) == (code, 1)


def test_a_run_under_another_id_is_not_followed(stage):
    stage.run_id = "../../x"
    with pytest.raises(resolve.ResolveError, match="another id"):
        stage.run()


@pytest.mark.thorough
def test_too_large_a_tree_is_not_sent(stage, repo):
    write(repo, {"lib/noise": os.urandom(97 << 20)})
    with pytest.raises(resolve.UsageError, match="128 MiB"):
        stage.run()
    assert stage.posts == []


def test_an_absent_server_is_exit_4_and_the_client_loads_no_engine(repo):
    code = "import atexit, sys; atexit.register(lambda: print({'docker', 'langgraph'} & set(sys.modules)))\n"
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        flags = ["--server", f"http://127.0.0.1:{deaf.getsockname()[1]}", "Fix it."]
        command = [sys.executable, "-c", code + "import resolve.__main__", *flags]
        done = subprocess.run(command, cwd=repo, capture_output=True, text=True)
    assert (done.returncode, done.stdout, "Cannot reach the server" in done.stderr) == (4, "set()\n", True)


@pytest.mark.parametrize(
    "wrong",
    [{"task": " "}, {"repo": "absent"}, {"chekcs": []}, {"checks": "true"}, {"exclude": "*.txt"}, {"branch": "a b"}]
    + [{"server": url} for url in ("", "localhost:1", "http://me:secret@localhost:1")],
)
def test_a_wrong_call_is_refused(stage, repo, wrong):
    with pytest.raises(resolve.UsageError):
        resolve.run(**{"task": "Fix it.", "repo": repo, "server": stage.url} | wrong)
    assert stage.posts == []


def test_the_api_is_these_names_and_costs_nothing_to_import():
    assert dir(resolve) == ["Event", "ResolveError", "Result", "UsageError", "run", "stream"]
    assert all(getattr(resolve, name) for name in dir(resolve))
    assert RunOptions.__annotations__.keys() <= Options.model_fields.keys()
    code = "import resolve, sys; print([name for name in sys.modules if name.startswith(('resolve.', 'pydantic'))])"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "[]\n"


def pack_of(repo, tree, objects=None, **about):
    command, wanted = ["git", "pack-objects", "--stdout", *["--revs"] * (not objects)], (objects or tree) + "\n"
    pack = subprocess.check_output(command, cwd=repo, input=wanted.encode())
    return json.dumps({"tree": tree} | about).encode() + b"\n" + pack


def test_an_unsound_upload_is_refused_and_leaves_nothing(repo):
    tree, blob = git(repo, "rev-parse", "HEAD:", "HEAD:outside.txt").split()
    sound, runs = pack_of(repo, tree), App().runs
    odd = [f"100644 blob {blob}\t..", f"040000 tree {tree}\t.git", f"160000 commit {'1' * 40}\tsub"]
    unsound = [
        *(b"", b"[]\n", sound[:-30], sound[:-1] + bytes([sound[-1] ^ 1]), pack_of(repo, blob)),
        *(pack_of(repo, tree, objects=tree), pack_of(repo, "1" * 40, objects=blob)),
        *(pack_of(repo, tree, prefix=prefix) for prefix in ("../", "/", ".git/", "\ud800/", "a/" * 5000, 1)),
        *(pack_of(repo, tree, ignore=rules) for rules in ([[1, 2]], [["", "\ud800"]], None)),
        *(pack_of(repo, git(repo, "mktree", stdin=line.encode()).strip()) for line in odd),
    ]
    submissions = Submissions(runs, AllowedRoots([repo]), max_queued=10)
    for upload in [*(Upload(base=pack) for pack in unsound), Upload(base=sound, holdout=b"")]:
        with pytest.raises(resolve.UsageError, match="The tree that was sent cannot be used"):
            submissions.submit(Submission(task="Fix it.", upload=upload))
    assert [*runs.home.work().iterdir(), *runs.listing.results(1).runs] == []
    assert submissions.submit(Submission(task="Fix it.", upload=Upload(base=sound))).status == "queued"


def test_an_empty_folder_can_be_sent_and_meets_the_servers_own_holdout(tmp_path):
    write(tmp_path, {"hidden/test.py": "", "home/config.toml": f'holdout = "{tmp_path}/hidden"'})
    (empty := tmp_path / "empty").mkdir()
    (checkpoints := GitCheckpoints(tmp_path / "work")).store_base(empty, [])
    runs, submission = App().runs, Submission(task="Begin.", upload=Upload(base=checkpoints.pack_base()))
    run_id = Submissions(runs, AllowedRoots([empty]), max_queued=10).submit(submission).run_id
    assert runs.checkpoints(run_id).paths(runs.load(run_id).newest(events.Prepared).holdout) == ["test.py"]


def test_a_remote_run_can_be_applied_afterwards(stage, repo):
    result = resolve.run("Fix it.", repo / "lib", server=stage.url)
    subprocess.run([sys.executable, "-m", "resolve", "apply", result.run_id], cwd=repo, check=True)
    assert (repo / "lib/a.txt").read_text() == "new\n"


@pytest.mark.parametrize(
    ("prefix", "workdir"),
    [
        ("../", ""),
        ("/", ""),
        ("", "/"),
        ("", "lib/"),
        ("", ".."),
        (".git/", ""),
        ("", "repo"),
        ("out/", ""),
        ("li", "b"),
    ],
)
def test_a_run_that_began_elsewhere_cannot_lead_out_of_the_checkout(repo, prefix, workdir):
    (repo / "out").symlink_to(repo.parent)

    def around(prefix, workdir):
        started = events.RunStarted(task="Fix it.", repo="/elsewhere", options=Options())
        prepared = events.Prepared(base="", prefix=prefix, workdir=workdir, commit="--bad", image="", left_out=())
        return Checkout.around(App().runs, "http://localhost", Run.fold([started, prepared]), repo)

    with pytest.raises(resolve.ResolveError, match=r"outside its repository|no such folder"):
        around(prefix, workdir)
    honest = around("", "lib")
    assert (honest.folder, honest.prepared.commit) == (repo / "lib", git(repo, "rev-parse", "HEAD").strip())
