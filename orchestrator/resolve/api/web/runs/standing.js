// How a run stands, in a badge and a line.
import { h } from "../lib/dom.js";
import { ago, compact, count, duration, money } from "../lib/format.js";
import { tally } from "../lib/rich.js";
import { badge } from "../lib/ui.js";

const TONES = { pass: "good", answered: "good", fail: "bad", error: "bad", running: "busy", queued: "plain", cancelled: "plain", interrupted: "plain" };
const RISKS = { high: "bad", medium: "warn", low: "plain" };

export const toneOf = (outcome) => TONES[outcome] ?? "warn";
export const isUnderWay = (run) => ["queued", "running"].includes(run?.status);
export const riskBadge = (risk) => badge(`${risk} risk`, RISKS[risk]);

/** The program's own sentences put commands between backticks. */
export const quoted = (text) => text.split(/`([^`]+)`/).map((part, index) => (index % 2 ? h("code.quoted", part) : part));

export function statusBadge(run) {
  const outcome = (run.status === "done" && run.verdict) || run.status;
  return badge({ running: run.phase, waiting: "needs you" }[outcome] ?? outcome, toneOf(outcome));
}

export function sizeOf(files) {
  const sum = (key) => files.reduce((total, file) => total + file[key], 0);
  return [count(files.length, "file"), " ", tally(sum("added"), sum("removed"))];
}

export function figures(run) {
  const { model_calls, input_tokens, output_tokens, cost_usd } = run.usage;
  return h("div.figures",
    h("span", { title: run.repo }, run.repo.split("/").findLast(Boolean)),
    run.started && h("span", { title: new Date(run.started).toLocaleString() }, ago(run.started)),
    run.seconds >= 1 && h("span", duration(run.seconds)),
    model_calls > 0 && h("span", count(model_calls, "call"), ", ", money(cost_usd) || `${compact(input_tokens + output_tokens)} tokens`),
    run.files.length > 0 && h("span", sizeOf(run.files)),
    run.applied && h("span", "applied"));
}

export const steps = (plan) => h("ol.steps", plan.map((step) => h("li", { "data-state": step.state, title: step.state }, step.goal)));
