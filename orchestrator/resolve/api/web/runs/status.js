// Shows a run's status: its badge, its figures and the steps of its plan.
import { h } from "../lib/dom.js";
import { formatCount, formatDuration, formatRelativeTime, formatUsage } from "../lib/format.js";
import { diffStat } from "../lib/render.js";
import { badge } from "../lib/ui.js";

const OUTCOME_TONES = {
  pass: "good",
  answered: "good",
  fail: "bad",
  error: "bad",
  running: "busy",
  queued: "plain",
  cancelled: "plain",
  interrupted: "plain",
};
const RISK_TONES = { high: "bad", medium: "warn", low: "plain" };

/** Returns the tone of a verdict or a status. */
export const toneOf = (outcome) => OUTCOME_TONES[outcome] ?? "warn";
export const isActive = (run) => ["queued", "running"].includes(run?.status);
export const riskBadge = (risk) => badge(`${risk} risk`, RISK_TONES[risk]);

/** Shows as code what a sentence has between backticks, which is how the program's messages quote commands. */
export function withInlineCode(text) {
  // `split` puts what the pattern captured at the odd indexes.
  return text.split(/`([^`]+)`/).map((part, index) => (index % 2 ? h("code.quoted", part) : part));
}

export function statusBadge(run) {
  const outcome = run.status === "done" && run.verdict ? run.verdict : run.status;
  const labels = { running: run.phase, waiting: "needs you" };
  return badge(labels[outcome] ?? outcome, toneOf(outcome));
}

/** Returns the number of changed files, and of lines added and removed. */
export function changeSize(files) {
  const sum = (key) => files.reduce((total, file) => total + file[key], 0);
  return [formatCount(files.length, "file"), " ", diffStat(sum("added"), sum("removed"))];
}

export function runFigures({ repo, started, seconds, usage, files, applied }) {
  return h(
    "div.figures",
    h("span", { title: repo }, repo.split("/").findLast(Boolean)),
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
