import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from resolve.adapters.models.anthropic import AnthropicMessages
from resolve.adapters.models.chat_completions import ChatCompletions
from resolve.adapters.models.endpoint import Endpoint
from resolve.adapters.models.request_bodies import HistoryEncoder, encode_body
from resolve.adapters.models.responses import Responses
from resolve.core.messages import Call, ChatMessage

CALL = Call(id="c", name="shell", arguments="{}")
messages = st.builds(
    ChatMessage,
    st.sampled_from(["system", "user", "assistant", "tool"]),
    st.sampled_from(["", "a", '"]é\n']),
    st.sampled_from([(), (CALL,)]),
)
# Which of two conversations, how many of its last messages go, and what is added.
changes = st.lists(st.tuples(st.integers(0, 1), st.sampled_from([0, 0, 0, 1, 3]), st.lists(messages, max_size=3)))


@pytest.mark.parametrize("kind", [ChatCompletions, Responses, AnthropicMessages])
def test_however_conversations_change_a_request_is_what_encoding_it_afresh_gives(kind):
    items_of = kind("p/m", Endpoint("http://localhost/v1", "", "KEY", "URL"))._items

    @settings(derandomize=True, max_examples=60, deadline=None)
    @given(changes)
    def holds(steps):
        histories, held = HistoryEncoder(items_of), [[ChatMessage("system", "s")], [ChatMessage("user", "u")]]
        for which, gone, added in steps:
            conversation = held[which]
            conversation[max(1, len(conversation) - gone) :] = added
            sent = encode_body({"model": "m", "messages": histories.array(conversation)})
            assert json.loads(sent) == {"model": "m", "messages": items_of(conversation)}

    holds()


def test_a_late_step_encodes_no_more_than_an_early_one():
    asked, conversation = [], [ChatMessage("system", "s"), ChatMessage("user", "u")]
    histories = HistoryEncoder(lambda some: asked.append(len(some)) or [message.content for message in some])
    for step in range(100):
        conversation += [ChatMessage("assistant", "", (CALL,)), ChatMessage("tool", str(step))]
        assert json.loads(b"".join(histories.array(conversation)))[-1] == str(step)
    assert set(asked) == {2}
