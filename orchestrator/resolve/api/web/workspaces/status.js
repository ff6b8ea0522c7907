// Shows a workspace's status: its base branches and its runs.
import { h } from "../lib/dom.js";
import { badge } from "../lib/ui.js";
import { isActive, statusBadge } from "../runs/status.js";

/** Returns whether a run records work in a terminal, and not a message to the agent. */
export const isTerminalRun = (run) => run.task.startsWith("(No message:") && !run.usage.model_calls;

export const describeBases = ({ repositories }) =>
  repositories.map(({ name, base }) => `${name} on ${base}`).join(", ");

export function turnBadge(run) {
  return isTerminalRun(run) && isActive(run) ? badge("terminal open", "busy") : statusBadge(run);
}

/** Returns the last run's badge. It has a label, since a verdict is about one run and not about all the work. */
export function lastRunStatus(run) {
  return run && h("span.row", !isActive(run) && h("small.muted", "Last run"), turnBadge(run));
}
