"""A Chat Completions server on loopback that plays a script, and refuses what the real API refuses."""

import base64
import json
import re
import threading
import time
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

KEY = "sk-test-1234567890abcdef"
ENDINGS = {"submit_plan": "planner", "finish": "solver", "submit_verdict": "evaluator", "report_ready": "doctor"}
CLASSIFIER_PROMPT = "The user's message is a task for a coding agent."


@dataclass
class Say:
    """A reply. `a + b` is one reply that holds the calls of both."""

    text: str = ""
    calls: list = field(default_factory=list)
    finish: str | None = None

    def __add__(self, other):
        return Say(self.text + other.text, self.calls + other.calls)


@dataclass
class Raw:
    """An HTTP answer, as given. A list is sent in those pieces; with `drop`, the connection then breaks."""

    status: int
    body: bytes | list
    headers: dict = field(default_factory=dict)
    drop: bool = False


def call(tool, /, **arguments):
    return Say(calls=[(tool, json.dumps(arguments))])


def sh(command, **more):
    return call("shell", command=command, **more)


def refusal(status, code, message, **headers):
    return Raw(status, json.dumps({"error": {"message": message, "type": code, "code": code}}).encode(), headers)


def stream(*chunks, drop=False):
    pieces = [f"data: {each if isinstance(each, str) else json.dumps(each)}\n\n".encode() for each in chunks]
    return Raw(200, pieces, {"Content-Type": "text/event-stream"}, drop)


def delta(finish=None, **fields):
    return {"choices": [{"index": 0, "delta": fields, "finish_reason": finish}]}


PLAN = call("submit_plan", steps=[{"goal": "Mend it."}])
FINISH = call("finish", summary="Mended.")
AGREE = call("submit_verdict", verdict="pass", reasons=["It does what was asked."])
READY = call("report_ready", word="ready")
NO_KIND = Say("I cannot tell.")


@dataclass
class Request:
    role: str
    body: dict
    headers: dict
    waited: float  # seconds since the last reply was sent
    messages: list = field(default_factory=list)  # as Chat Completions has them, whatever the format
    pictures: list = field(default_factory=list)  # as data URLs

    @property
    def text(self):
        return "\n".join(message["content"] for message in self.messages)

    @property
    def position(self):
        """How many replies the model has given since its newest task."""
        tasks = [i for i, each in enumerate(self.messages) if each["role"] == "user" and "<task>" in each["content"]]
        since = tasks[-1] if tasks and self.role == "solver" else 0
        return sum(message["role"] == "assistant" for message in self.messages[since:])

    @property
    def news(self):
        """What follows the model's last reply."""
        replies = [index for index, message in enumerate(self.messages) if message["role"] == "assistant"]
        return [message["content"] for message in self.messages[replies[-1] + 1 if replies else 0 :]]


class Script:
    """Each role's steps, in order; the last repeats. A step is a `Say`, a `Raw`, or a function of the request."""

    path = "/chat/completions"

    def __init__(
        self,
        planner=(PLAN,),
        solver=(FINISH,),
        evaluator=(AGREE,),
        other=(),
        address=("127.0.0.1", 0),
        classifier=(NO_KIND,),
        doctor=(READY,),
        tls=None,
    ):
        self.steps = {"planner": planner, "solver": solver, "evaluator": evaluator, "other": other}
        self.steps |= {"classifier": classifier, "doctor": doctor}
        self.requests, self.faults, self.connections = [], [], 0
        self.pages = {"/models": {"data": [{"id": "scripted"}, {"id": "spare"}]}}
        self._server = _Server(address, _Handler)
        self._server.script = self
        if tls:
            self._server.socket = tls.wrap_socket(self._server.socket, server_side=True)
        self.url = f"{'https' if tls else 'http'}://127.0.0.1:{self._server.server_port}/v1"

    def __enter__(self):
        threading.Thread(target=self._server.serve_forever, args=(0.02,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self._server.shutdown()
        self._server.server_close()
        assert not self.faults

    def of(self, role):
        return [request for request in self.requests if request.role == role]

    def told(self, role, step):
        """The answer to that step of the role's script."""
        return "\n".join(next(each for each in self.of(role) if each.position == step + 1).news)

    def answer(self, body, headers, waited):
        names = [tool.get("function", tool)["name"] for tool in body.get("tools", [])]
        request = Request(next((ENDINGS[name] for name in names if name in ENDINGS), "other"), body, headers, waited)
        messages = self.as_chat(body)
        request.messages = [message | {"content": _text_of(message["content"])} for message in messages]
        request.pictures = [url for message in messages for url in _pictures_of(message["content"])]
        if not names and request.messages[0]["content"].startswith(CLASSIFIER_PROMPT):
            request.role = "classifier"
        self.requests.append(request)
        if fault := self.fault(request):
            self.faults.append(fault)
            return refusal(400, "invalid_request_error", fault)
        steps = self.steps[request.role]
        step = steps[min(request.position, len(steps) - 1)]
        reply = step(request) if callable(step) else step
        return reply if isinstance(reply, Raw) else self.streamed(reply, f"call_{len(self.requests)}", body)

    def as_chat(self, body):
        return body["messages"]

    def fault(self, request):
        results = [message for message in request.body.get("messages", []) if message["role"] == "tool"]
        if any(_pictures_of(message["content"]) for message in results):
            return "an image in a tool's message"
        if not all(map(_is_data_url, request.pictures)):
            return "an image that is no data URL"
        if json.dumps(request.body).count('"cache_control"') > 4:
            return "too many cache marks"
        return _fault(request.messages)

    def streamed(self, reply, stem, body):
        return _streamed(reply, stem)


def _text_of(content):
    return "\n".join(part.get("text", "(picture)") for part in content) if isinstance(content, list) else content


def _pictures_of(content):
    parts = content if isinstance(content, list) else []
    return [part["image_url"]["url"] for part in parts if part["type"] == "image_url"]


def _is_data_url(url):
    found = re.fullmatch(r"data:image/(?:png|jpeg|gif|webp);base64,(.+)", url)
    return found and base64.b64decode(found[1], validate=True)


def _fault(messages):
    owed = set()
    for message in messages:
        if message["role"] == "tool":
            if message["tool_call_id"] not in owed:
                return "a result for no call"
            owed.remove(message["tool_call_id"])
            continue
        calls = message.get("tool_calls", [])
        if owed or not (message["content"] or calls):
            return "a call with no result, or an empty message"
        if not all(re.fullmatch(r"\s*\{.*\}\s*", each["function"]["arguments"], re.S) for each in calls):
            return "arguments that are no object"
        owed = {each["id"] for each in calls}
    return "a call with no result" if owed else None


def _streamed(reply, stem):
    chunks = [delta(role="assistant", content=reply.text)]
    for index, (name, arguments) in enumerate(reply.calls):
        first = {"index": index, "id": f"{stem}_{index}", "type": "function"}
        half = len(arguments) // 2
        chunks.append(delta(tool_calls=[first | {"function": {"name": name, "arguments": arguments[:half]}}]))
        chunks.append(delta(tool_calls=[{"index": index, "function": {"arguments": arguments[half:]}}]))
    usage = {"prompt_tokens": 100, "completion_tokens": 10, "prompt_tokens_details": {"cached_tokens": 40}}
    finish = reply.finish or ("tool_calls" if reply.calls else "stop")
    head = {"id": stem, "object": "chat.completion.chunk", "created": 0, "model": "scripted"}
    return stream(*(head | each for each in [*chunks, delta(finish), {"choices": [], "usage": usage}]), "[DONE]")


class _Server(ThreadingHTTPServer):
    request_queue_size = 64
    replied = 0

    def verify_request(self, request, client_address):
        self.script.connections += 1
        return True

    def handle_error(self, request, client_address):
        """Tests kill the client in mid-request."""


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def log_message(self, *_):
        pass

    def do_GET(self):
        page = self.server.script.pages.get(self.path.partition("?")[0].removeprefix("/v1"))
        self._send(self._refused() or Raw(200 if page else 404, json.dumps(page).encode()))

    def do_POST(self):
        waited = time.monotonic() - self.server.replied
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        lost = None if self.path.endswith(self.server.script.path) else refusal(404, "not_found", "No such path.")
        self._send(self._refused() or lost or self.server.script.answer(body, dict(self.headers), waited))
        self.server.replied = time.monotonic()

    def _refused(self):
        given = self.headers.get("Authorization", "").removeprefix("Bearer ") or self.headers.get("x-api-key", "")
        return None if given == KEY else refusal(401, "invalid_api_key", f"Incorrect API key provided: {given}")

    def _send(self, raw):
        self.send_response(raw.status)
        for name, value in {"Content-Type": "application/json", **raw.headers}.items():
            self.send_header(name.replace("_", "-"), value)
        self.send_header("Transfer-Encoding", "chunked")
        self.end_headers()
        for piece in filter(None, raw.body if isinstance(raw.body, list) else [raw.body]):
            self.wfile.write(b"%x\r\n%b\r\n" % (len(piece), piece))
        self.wfile.write(b"" if raw.drop else b"0\r\n\r\n")
        self.close_connection = raw.drop
