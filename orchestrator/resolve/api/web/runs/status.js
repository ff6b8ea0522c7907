// Shows a run's status: its badge, its figures and the steps of its plan.
import { h } from "../lib/dom.js";
import { firstLine, formatCount, formatDuration, formatRelativeTime, formatUsage } from "../lib/format.js";
import { diffStat } from "../lib/render.js";
import { tables } from "../lib/tables.js";
import { badge, toneClass } from "../lib/ui.js";

// The server's tones are those of a run that has ended. In a list of runs, these statuses are no cause for a warning.
const STATUS_TONES = { running: "busy", queued: "plain", cancelled: "plain", interrupted: "plain" };
const RISK_TONES = { high: "bad", medium: "warn", low: "plain" };

/** Returns the tone of a verdict or a status. */
export const toneOf = (outcome) => STATUS_TONES[outcome] ?? toneClass(tables.tones[outcome] ?? "warning");
export const isActive = (run) => tables.active_statuses.includes(run?.status);
export const riskBadge = (risk) => badge(`${risk} risk`, RISK_TONES[risk]);

export function statusBadge(run) {
  const outcome = run.status === "done" && run.verdict ? run.verdict : run.status;
  const labels = { running: run.phase, waiting: "needs you" };
  return badge(labels[outcome] ?? outcome, toneOf(outcome));
}

/** Returns why a run needs its person back, or null while it is under way. */
export function describeStop(run) {
  if (isActive(run)) return null;
  const labels = { waiting: "Needs you", done: `Finished (${run.verdict})` };
  return `${labels[run.status] ?? `Stopped (${run.status})`}: ${firstLine(run.task).slice(0, 100)}`;
}

/** Returns the number of changed files, and of lines added and removed. */
export function changeSize(files) {
  const sum = (key) => files.reduce((total, file) => total + file[key], 0);
  return [formatCount(files.length, "file"), " ", diffStat(sum("added"), sum("removed"))];
}

export function runFigures({ repo, started, started_by: person, seconds, usage, files, applied }) {
  return h(
    "div.figures",
    h("span", { title: repo }, repo.split("/").findLast(Boolean)),
    person && h("span.person", `by ${person}`),
    started && h("span", { title: new Date(started).toLocaleString() }, formatRelativeTime(started)),
    seconds >= 1 && h("span", formatDuration(seconds)),
    usage.model_calls > 0 && h("span", formatCount(usage.model_calls, "call"), ", ", formatUsage(usage)),
    files.length > 0 && h("span", changeSize(files)),
    applied && h("span", "applied"),
  );
}

export function stepList(steps) {
  const items = steps.map((step) => h("li", { "data-state": step.state, title: step.state }, step.goal));
  return h("ol.steps", items);
}
