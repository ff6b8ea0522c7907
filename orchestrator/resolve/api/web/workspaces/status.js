// Shows a workspace's status: its base branches and its runs.
import { h } from "../lib/dom.js";
import { badge } from "../lib/ui.js";
import { isActive, statusBadge } from "../runs/status.js";

export const describeBases = ({ repositories }) =>
  repositories.map(({ name, base }) => `${name} on ${base}`).join(", ");

export function turnBadge(run) {
  return run.by_hand && isActive(run) ? badge("terminal open", "busy") : statusBadge(run);
}

/** Returns the last run's badge. It has a label, since a verdict is about one run and not about all the work. */
export function lastRunStatus({ last_run: run }) {
  return run && h("span.row", !isActive(run) && h("small.muted", "Last run"), turnBadge(run));
}
