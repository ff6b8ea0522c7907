"""Has a model make one tool call, as a run would, and says what is wrong if it cannot. `resolve doctor` uses this."""

import asyncio
import json
from contextlib import suppress

from resolve.adapters.models.connect import connect_model, priced_model
from resolve.adapters.models.endpoint import RESUME_WHEN_FIXED, TRY_LATER
from resolve.config.load import UserConfig
from resolve.core.errors import ProviderError
from resolve.core.messages import ChatMessage, Reply, ToolSpec
from resolve.core.ports import Model
from resolve.core.text import cut, join_names

_MAX_SECONDS = 120  # A local server may have to load the model first.
_SMALL_WINDOW_TOKENS = 16_000
_TOOL = ToolSpec(
    "report_ready",
    "Reports that you can call tools.",
    {"type": "object", "properties": {"word": {"type": "string"}}, "required": ["word"]},
)
_MESSAGES = [
    ChatMessage("system", "This is a check of your connection. Answer with one tool call."),
    ChatMessage("user", f'Call {_TOOL.name} with the word "ready".'),
]
_NO_TOOLS_REMEDY = (
    "Use a model that can call tools. A server of your own must parse the calls: "
    "vLLM needs --enable-auto-tool-choice and the model's --tool-call-parser, and llama.cpp needs --jinja."
)
# There is no run to resume here.
_REMEDIES_WITHOUT_A_RUN = {
    TRY_LATER: "This may be temporary, and a run would retry. Try again in a minute.",
    RESUME_WHEN_FIXED: "Fix that, and run `resolve doctor` again.",
}


async def try_tool_call(config: UserConfig, name: str | None, *, needs_price: bool) -> str:
    """Returns what was learned about a model that works. Raises a `ResolveError` that names the model otherwise."""
    model = priced_model(config, name, needs_price)
    try:
        reply = await _request_call(model)
    except ProviderError as error:
        remedy = _REMEDIES_WITHOUT_A_RUN.get(error.remedy, error.remedy)
        if error.status in (400, 404) and "model" in error.body.lower():
            remedy += await _other_models(config, model.name)
        raise ProviderError(f"{model.name}: {error.cause}", remedy) from error
    finally:
        await model.close()
    _require_call(model.name, reply)
    return "; ".join([f"{model.name} calls tools", *_facts_in(reply)])


async def _request_call(model: Model) -> Reply:
    try:
        async with asyncio.timeout(_MAX_SECONDS):
            return await model.reply(_MESSAGES, [_TOOL])
    except TimeoutError as error:
        raise ProviderError(f"No reply came in {_MAX_SECONDS} s", "Check the server's load, and its log.") from error


async def _other_models(config: UserConfig, name: str) -> str:
    """Returns a sentence that names the server's models, if it lists some and this one is not among them."""
    server = connect_model(config, name)
    try:
        offered = list(await server.offered())
    except ProviderError:
        return ""
    finally:
        await server.close()
    wanted = name.partition("/")[2]
    if not offered or any(wanted in listed for listed in offered):
        return ""
    return f" The server does not list {wanted}. It offers {join_names(offered, 8)}."


def _require_call(name: str, reply: Reply) -> None:
    if reply.refusal:
        raise ProviderError(f"{name} refused a harmless request: {reply.refusal}", "Check the account's filters.")
    if not reply.calls:
        said = f'It said "{cut(reply.text.strip(), 120)}"' if reply.text.strip() else "Its reply was empty"
        raise ProviderError(f"{name} was asked for a tool call and made none. {said}", _NO_TOOLS_REMEDY)
    call = reply.calls[0]
    with suppress(ValueError, RecursionError):
        if call.name == _TOOL.name and isinstance(json.loads(call.arguments), dict):
            return
    raise ProviderError(
        f"{name} made a broken tool call: {cut(f'{call.name} {call.arguments}', 120)}", _NO_TOOLS_REMEDY
    )


def _facts_in(reply: Reply) -> list[str]:
    facts = []
    if reply.window:
        too_small = ", which is too small for most tasks" if reply.window < _SMALL_WINDOW_TOKENS else ""
        facts.append(f"its window is {reply.window:,} tokens{too_small}")
    if not reply.tokens.input_tokens:
        facts.append("its server counts no tokens, so --max-cost and --max-tokens cannot be enforced")
    elif reply.cost_usd is None:
        facts.append("its price is unknown")
    else:
        facts.append(f"this call cost ${reply.cost_usd:.4f}")
    return facts
