"""The vendors' own SDKs understand the fake servers, which refuse what the real ones refuse.

The SDKs are slow to import, so only the process that runs a test does so.
"""

import pytest

from tests.support.formats import AnthropicScript, ResponsesScript
from tests.support.model import KEY, Say, Script, call

STEPS = [Say("Looking.") + call("read", path="a"), Say("Done.")]
ASK = {"role": "user", "content": "Read a."}
SCHEMA = {"type": "object", "properties": {"path": {"type": "string"}}}


def assert_refused(script, error, send, histories):
    for fault, history in histories.items():
        with pytest.raises(error, match=fault):
            send(history)
    script.faults.clear()


def test_chat_completions():
    import openai

    def send(messages):
        tools = [{"type": "function", "function": {"name": "read", "parameters": SCHEMA}}]
        with client.chat.completions.stream(model="m", messages=messages, tools=tools) as stream:
            return stream.get_final_completion()

    with Script(other=STEPS) as script, openai.OpenAI(base_url=script.url, api_key=KEY) as client:
        first = send([ASK])
        said = first.choices[0].message
        [wanted] = said.tool_calls
        assert (said.content, wanted.function.arguments, first.usage.prompt_tokens) == (
            "Looking.",
            '{"path": "a"}',
            100,
        )
        result = {"role": "tool", "tool_call_id": wanted.id, "content": "A"}
        assert send([ASK, said, result]).choices[0].message.content == "Done."
        assert_refused(script, openai.BadRequestError, send, {"no result": [ASK, said], "no call": [ASK, result]})


def test_responses():
    import openai

    def send(items):
        tools = [{"type": "function", "name": "read", "parameters": SCHEMA, "strict": False}]
        with client.responses.stream(model="m", input=items, tools=tools, store=False) as stream:
            return stream.get_final_response()

    with ResponsesScript(other=STEPS) as script, openai.OpenAI(base_url=script.url, api_key=KEY) as client:
        first = send([ASK])
        thought, said, wanted = first.output
        assert (first.output_text, wanted.arguments, first.usage.input_tokens) == ("Looking.", '{"path": "a"}', 100)
        result = {"type": "function_call_output", "call_id": wanted.call_id, "output": "A"}
        assert send([ASK, thought, said, wanted, result]).output_text == "Done."
        histories = {
            "no result": [ASK, thought, said, wanted],
            "without its following item": [ASK, thought, wanted, result],
            "without its reasoning": [ASK, said, wanted, result],
        }
        assert_refused(script, openai.BadRequestError, send, histories)


def test_anthropic_messages():
    import anthropic

    def send(messages):
        tools = [{"name": "read", "input_schema": SCHEMA}]
        with client.messages.stream(model="m", max_tokens=99, messages=messages, tools=tools) as stream:
            return stream.get_final_message()

    script = AnthropicScript(other=STEPS)
    with script, anthropic.Anthropic(base_url=script.url.removesuffix("/v1"), api_key=KEY) as client:
        first = send([ASK])
        thought, text, wanted = first.content
        assert (thought.thinking, text.text, wanted.input) == ("Hm.", "Looking.", {"path": "a"})
        assert (first.stop_reason, first.usage.cache_read_input_tokens, first.usage.output_tokens) == (
            "tool_use",
            40,
            10,
        )
        said = {"role": "assistant", "content": first.content}
        result = {"role": "user", "content": [{"type": "tool_result", "tool_use_id": wanted.id, "content": "A"}]}
        assert send([ASK, said, result]).content[-1].text == "Done."
        histories = {"no result": [ASK, said, ASK], "different conversation": [ASK | {"content": "No."}, said, result]}
        assert_refused(script, anthropic.BadRequestError, send, histories)
