import asyncio
import json

import pytest

from resolve.adapters.models.chat_completions import ChatCompletions
from resolve.adapters.models.endpoint import Endpoint
from resolve.core.errors import ProviderError
from resolve.core.messages import ChatMessage, Tokens
from tests.support.model import KEY, Raw, Say, Script, delta, refusal, sh, stream

A, B = '{"path": "a"}', '{"path": "b"}'


def ask(step):
    async def once(url):
        model = ChatCompletions("openai/x", Endpoint(url, KEY, "KEY", "URL"))
        try:
            return await model.reply([ChatMessage("user", "Hello.")], [])
        finally:
            await model.close()

    with Script(other=[step]) as script:
        return asyncio.run(once(script.url))


def piece(arguments, name=None, **more):
    return delta(tool_calls=[{"function": {"name": name, "arguments": arguments}, **more}])


def test_text_calls_and_usage_are_gathered():
    reply = ask(Say("Twö\u2028lines 😀") + sh("ls") + sh("pwd"))
    assert reply.text == "Twö\u2028lines 😀"
    assert [json.loads(call.arguments)["command"] for call in reply.calls] == ["ls", "pwd"]
    assert reply.tokens == Tokens(input_tokens=100, cached_tokens=40, output_tokens=10)


@pytest.mark.parametrize(
    "pieces",
    [
        pytest.param([piece(A, "read", id="1"), piece(B[:4], "read", id="2"), piece(B[4:])], id="no index"),
        pytest.param([piece(A, "read", id="1", index=0), piece(B, "read", id="2", index=0)], id="one index"),
        pytest.param([piece(A, "read", index=0), piece(B, "read", index=1)], id="no ids"),
        pytest.param([piece(A, "read"), piece(B, "read")], id="neither"),
        pytest.param([piece(A, "read", id="1", index=0), piece(B, "read", id="1", index=1)], id="one id"),
        pytest.param([piece(A[:4], "read", index=0), piece(A[4:], "read", index=0), piece(B, "read")], id="name again"),
        pytest.param([piece("", "read", index=0), piece(B, "read", index=1), piece(A, index=0)], id="interleaved"),
        pytest.param([piece({"path": "a"}, "read"), piece({"path": "b"}, "read")], id="objects"),
    ],
)
def test_two_calls_stay_two(pieces):
    calls = ask(stream(*pieces, delta("stop"), "[DONE]")).calls
    assert [(call.name, call.arguments) for call in calls] == [("read", A), ("read", B)]
    assert len({call.id for call in calls if call.id}) == 2


def test_a_server_that_will_not_stream_is_understood():
    whole = {"choices": [{"message": {"content": "Hi."}, "finish_reason": "stop"}]}
    assert ask(Raw(200, json.dumps(whole).encode())).text == "Hi."


def test_a_character_split_between_chunks_is_joined():
    assert ask(stream(delta(content="\ud83d"), delta("stop", content="\ude00"))).text == "😀"


@pytest.mark.parametrize(
    ("answer", "said"),
    [
        (refusal(401, "invalid_api_key", f"Wrong key {KEY}"), r"Wrong key \[key\]. Check KEY"),
        (refusal(401, "invalid_api_key", "x" * 385 + KEY), r"x\[key\]"),
        (refusal(404, "model_not_found", "No such model"), "No such model. Check the model's name"),
        (Raw(400, b'[{"error": {"message": "In a list"}}]'), "In a list"),
        (Raw(200, b"<html>"), "ends in /v1"),
        (stream({"error": {"message": "Inside the stream"}}), "Inside the stream"),
        (stream(delta(content="Half"), drop=True), "broke off"),
        (stream(delta(content="Half")), "ended its reply early"),
        (stream({"choices": ["odd"]}), "unknown shape"),
    ],
)
def test_a_failure_names_its_cause(answer, said):
    with pytest.raises(ProviderError, match=said):
        ask(answer)
