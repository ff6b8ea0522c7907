// Shows a workspace's status: its base branches and its runs.
import { h } from "../lib/dom.js";
import { badge } from "../lib/ui.js";
import { isActive, statusBadge } from "../runs/status.js";

export const describeBases = ({ repositories }) =>
  repositories.map(({ name, base }) => `${name} on ${base}`).join(", ");

/** Returns whether a run still holds its workspace, because it is under way or waits for a person. */
export const isUnfinished = (run) => isActive(run) || run?.status === "waiting";

/** Returns whether a run is a person's terminal. Their single command is also a run by hand, and its task shows it. */
export const isTerminal = (run) => run.by_hand && !run.task.startsWith("!");

export function turnBadge(run) {
  return isTerminal(run) && isActive(run) ? badge("terminal open", "busy") : statusBadge(run);
}

/** Returns the last run's badge. It has a label, since a verdict is about one run and not about all the work. */
export function lastRunStatus({ last_run: run }) {
  return run && h("span.row", !isUnfinished(run) && h("small.muted", "Last run"), turnBadge(run));
}
