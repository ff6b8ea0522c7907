"""Who works next. Every edge reads the folded run, so invoking the graph again resumes it."""

from collections.abc import Awaitable, Callable
from typing import Any, TypedDict

from langgraph.graph import END, START, StateGraph
from langgraph.graph.state import CompiledStateGraph
from langgraph.runtime import Runtime
from langsmith import tracing_context

from resolve.core import events
from resolve.core.run import Run
from resolve.workflow import nodes, rounds
from resolve.workflow.context import Context


class State(TypedDict):
    run_id: str


def _after_prepare(run: Run) -> str:
    return "planner" if run.options.multi_agent and not run.newest(events.Planned) else "solver"


def _after_planner(run: Run) -> str:
    return "verdict" if rounds.obstacle(run) else "solver"


def _after_solver(run: Run) -> str:
    return "verdict" if rounds.obstacle(run) else "gate"


def _after_gate(run: Run) -> str:
    return "evaluator" if rounds.needs_review(run) else "verdict"


def _after_verdict(run: Run) -> str:
    return END if run.newest(events.VerdictGiven) else "solver"


Node = Callable[[Context], Awaitable[None]]
Edge = Callable[[Run], str]

# Each node, the edge that leaves it, and where that edge can lead, with the label that the drawing shows.
_ROUTES: list[tuple[Node, Edge, dict[str, str]]] = [
    (nodes.prepare, _after_prepare, {"planner": "multi-agent", "solver": "alone"}),
    (nodes.planner, _after_planner, {"solver": "plan", "verdict": "blocked"}),
    (nodes.solver, _after_solver, {"gate": "patch", "verdict": "blocked"}),
    (nodes.gate, _after_gate, {"evaluator": "evidence", "verdict": "refused, or alone"}),
    (nodes.evaluator, lambda _: "verdict", {"verdict": "review"}),
    (nodes.verdict, _after_verdict, {"solver": "reasons", END: "settled, or no round left"}),
]


def build() -> CompiledStateGraph[State, Context, State, State]:
    graph = StateGraph(State, context_schema=Context)
    graph.add_edge(START, "prepare")
    for node, edge, labels in _ROUTES:
        graph.add_node(node.__name__, _as_node(node))
        targets: Any = {label: target for target, label in labels.items()}
        graph.add_conditional_edges(node.__name__, _as_edge(edge, labels), targets)
    return graph.compile()


def drawing() -> str:
    """The compiled graph, in Mermaid."""
    edges = build().get_graph().edges
    lines = (f"    {each.source} -->{f'|{each.data}|' if each.data else ''} {each.target}" for each in edges)
    return "\n".join(["flowchart TD", *sorted(lines)])


async def run_graph(context: Context) -> None:
    limit = len(_ROUTES) * (context.run.options.max_rounds + 1)
    with tracing_context(enabled=False):  # an ambient LANGSMITH_TRACING would send the run's state out
        await build().ainvoke({"run_id": context.run.id}, {"recursion_limit": limit}, context=context)


def _as_node(node: Node) -> Any:
    async def call(state: State, runtime: Runtime[Context]) -> None:
        await node(runtime.context)

    return call


def _as_edge(edge: Edge, labels: dict[str, str]) -> Any:
    async def choose(state: State, runtime: Runtime[Context]) -> str:
        return labels[edge(runtime.context.run)]

    return choose
