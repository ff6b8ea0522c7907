"""Builds the graph that decides who works next. Every edge reads the folded run, so invoking it again resumes the run.

Each attempt is a graph of its own inside the run's graph, so that no attempt waits for another to be verified.
"""

import asyncio
from functools import cache
from typing import Any, TypedDict

from langgraph.graph import END, START, StateGraph
from langgraph.graph.state import CompiledStateGraph
from langgraph.runtime import Runtime
from langgraph.types import Send

from resolve.core import events
from resolve.workflow import nodes, rounds, stages
from resolve.workflow.context import Context
from resolve.workflow.no_tracing import no_tracing

# Rounds, plans and budgets bound a run; LangGraph's own count of steps must not end one first.
_CONFIG: Any = {"recursion_limit": 1_000_000}


class GraphState(TypedDict, total=False):
    """Says which attempt a node works on, and which of a stage's parallel jobs."""

    attempt: int
    lane: int


Graph = CompiledStateGraph[GraphState, Context, GraphState, GraphState]
Route = str | list[Send]


async def run_graph(context: Context) -> None:
    """Runs the graph until the run has a verdict, continuing from whatever the log shows done."""
    with no_tracing():
        await _build_run_graph().ainvoke({}, _CONFIG, context=context)


def drawing() -> str:
    """Returns the compiled graphs as a Mermaid flowchart."""
    lines = ["flowchart TD"]
    for name, graph in (("run", _build_run_graph()), ("one_attempt", _build_attempt_graph())):
        ends = {START: f"{name}_start((start))", END: f"{name}_end((end))"}
        edges = ([ends.get(node, node) for node in edge[:2]] for edge in graph.get_graph().edges)
        lines += [f"  subgraph {name}", *sorted(f"    {source} --> {target}" for source, target in edges), "  end"]
    return "\n".join(lines)


@cache
def _build_run_graph() -> Graph:
    graph = StateGraph(GraphState, context_schema=Context)
    for node in (nodes.prepare, nodes.planner, nodes.verdict):
        graph.add_node(node.__name__, _as_node(node))
    graph.add_node("attempt", _run_attempt)
    graph.add_edge(START, "prepare")
    graph.add_conditional_edges("prepare", _route_to_next_round, ["planner", "attempt", END])
    graph.add_conditional_edges("planner", _route_after_planner, ["attempt", "verdict"])
    graph.add_edge("attempt", "verdict")
    graph.add_conditional_edges("verdict", _route_to_next_round, ["planner", "attempt", END])
    return graph.compile()


@cache
def _build_attempt_graph() -> Graph:
    graph = StateGraph(GraphState, context_schema=Context)
    graph.add_node("solver", _as_node(nodes.solver, "attempt", "lane"))
    for node in (nodes.merge, nodes.gate, nodes.evaluator, nodes.second_gate):
        graph.add_node(node.__name__, _as_node(node, "attempt"))
    for source in (START, "merge"):
        graph.add_conditional_edges(source, _route_to_next_stage, ["solver", "gate", END])
    graph.add_edge("solver", "merge")
    graph.add_conditional_edges("gate", _route_to_next_judge, ["evaluator", "second_gate", END])
    graph.add_conditional_edges("evaluator", _route_to_next_judge, ["second_gate", END])
    graph.add_edge("second_gate", END)
    return graph.compile()


async def _route_to_next_round(state: GraphState, runtime: Runtime[Context]) -> Route:
    run = runtime.context.run
    runtime.context.attempt_passed.clear()
    if run.newest(events.VerdictGiven):
        return END
    return "planner" if rounds.needs_plan(run) else await _route_after_planner(state, runtime)


async def _route_after_planner(state: GraphState, runtime: Runtime[Context]) -> Route:
    run = runtime.context.run
    if rounds.needs_plan(run):
        return "verdict"
    return [Send("attempt", {"attempt": attempt}) for attempt in stages.attempts_due(run)]


async def _route_to_next_stage(state: GraphState, runtime: Runtime[Context]) -> Route:
    run, attempt = runtime.context.run, state["attempt"]
    if jobs := stages.jobs_due(run, attempt):
        return [Send("solver", {"attempt": attempt, "lane": lane}) for lane in range(len(jobs))]
    return END if rounds.outcome(run, attempt) else "gate"


async def _route_to_next_judge(state: GraphState, runtime: Runtime[Context]) -> Route:
    return rounds.next_judge(runtime.context.run, state["attempt"]) or END


async def _run_attempt(state: GraphState, runtime: Runtime[Context]) -> None:
    """Runs one attempt until it has its outcome, or until another attempt has passed."""
    context = runtime.context
    work = asyncio.create_task(_build_attempt_graph().ainvoke(state, _CONFIG, context=context))
    another_passed = asyncio.create_task(context.attempt_passed.wait())
    try:
        await asyncio.wait([work, another_passed], return_when=asyncio.FIRST_COMPLETED)
        if work.done():
            work.result()
    finally:
        for task in (work, another_passed):
            task.cancel()
        await asyncio.gather(work, another_passed, return_exceptions=True)
    result = rounds.outcome(context.run, state["attempt"])
    if result and result.verdict in rounds.SUCCESSFUL_VERDICTS:
        context.attempt_passed.set()


def _as_node(node: Any, *keys: str) -> Any:
    """Adapts a function of the context, and of these keys of the state, to the signature that LangGraph calls."""

    async def call(state: Any, runtime: Runtime[Context]) -> None:
        await node(runtime.context, *(state[key] for key in keys))

    return call
