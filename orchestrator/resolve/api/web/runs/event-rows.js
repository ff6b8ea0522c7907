// Turns events into rows of the timeline: `{who, kind, text, note, tone, body, diff}`.
import { formatCount } from "../lib/format.js";
import { toneOf } from "./status.js";

const MAX_MERGE_GAP_MILLISECONDS = 2000;
const MAX_MERGED_ROWS = 200;
const READ_TOOLS = ["read_file", "list_dir", "glob", "grep"];
const MERGEABLE_KINDS = ["read", "edit", "command"];

const describeExit = (code) => (code === null ? "timed out" : `exit ${code}`);

function describeCheck({ tree, again, command, exit_code, output }) {
  const note = `${tree}${again ? ", again" : ""} · ${describeExit(exit_code)}`;
  const outcomeTone = exit_code === 0 ? "good" : "bad";
  // A failure on the base is what proof needs, so it is not shown as bad.
  const tone = tree.includes("base") ? "plain" : outcomeTone;
  return { kind: "check", text: command, note, tone, body: output };
}

function describeToolCall({ tool, subject }) {
  const text = `${tool} ${subject}`;
  if (READ_TOOLS.includes(tool)) return { kind: "read", text };
  return tool.startsWith("mcp_") ? { kind: "tool", text } : null;
}

function describeDecision({ decision, comment }) {
  const verb = decision === "approve" ? "Approved" : "Denied";
  return { who: "you", text: comment ? `${verb}: ${comment}` : verb, tone: "busy" };
}

function describeTurnEnd({ ending, result }) {
  if (ending === "submit_verdict") return { text: `Says ${result.verdict}: ${result.reasons?.join(" ") ?? ""}` };
  return result.summary ? { kind: "says", text: result.summary } : null;
}

function describeRoundEnd({ judgement, replan }) {
  const next = replan ? "a new plan" : "another round";
  const text = `${judgement.verdict}, so ${next}: ${judgement.reasons.join(" ")}`;
  return { text, tone: "warn", body: judgement.feedback };
}

// An event has no row if its type is not here, or if its function returns nothing.
const DESCRIBERS = {
  run_started: ({ task }) => ({ kind: "task", text: task, tone: "busy" }),
  resumed: () => ({ text: "Resumed" }),
  cancel: () => ({ who: "you", text: "Asked it to stop", tone: "warn" }),
  said: ({ text }) => ({ who: "you", kind: "says", text, tone: "busy" }),
  review_request: ({ reasons, about, risk, diff, command }) => ({
    text: `Waits for approval: ${reasons.join(" ") || about}`,
    note: `${risk} risk`,
    tone: "warn",
    diff,
    body: command,
  }),
  review_decision: describeDecision,
  rolled_back: ({ to }) => ({ who: "you", text: `Rolled back to event ${to}`, tone: "warn" }),
  note: ({ text, is_warning }) => ({ text, tone: is_warning ? "warn" : "plain" }),
  message: ({ speaker, text, reasoning }) =>
    speaker === "assistant" && text.trim() ? { kind: "says", text, body: reasoning } : null,
  compacted: ({ summary }) => ({
    text: summary ? "Older steps are summarised" : "Older output is masked",
    body: summary,
  }),
  tool_call: describeToolCall,
  tool_result: ({ is_error, output }) => (is_error ? { text: output, tone: "warn" } : null),
  command_run: ({ command, exit_code, output }) => ({
    kind: "command",
    text: command,
    note: describeExit(exit_code),
    tone: exit_code === 0 ? "plain" : "warn",
    body: output,
  }),
  checkpoint: ({ label }) => (label ? { text: `${label} the files`, tone: "warn" } : null),
  file_edit: ({ path, added, removed, diff }) => ({
    kind: "edit",
    text: path,
    note: `+${added} −${removed}`,
    tone: "busy",
    diff,
  }),
  turn_ended: describeTurnEnd,
  plan: ({ steps }) => ({
    text: `Planned ${formatCount(steps.length, "step")}`,
    body: steps.map((step, index) => `${index + 1}. ${step.goal}`).join("\n"),
  }),
  stage_ended: ({ conflicts }) =>
    conflicts.length ? { text: `The steps conflict in ${conflicts.join(", ")}`, tone: "warn" } : null,
  check_run: describeCheck,
  round_ended: describeRoundEnd,
  precondition: ({ refusal, output }) => ({ text: refusal ?? "The schedule's gate agrees", body: output }),
  continuation: ({ decision, reason }) => ({ text: `${decision}: ${reason}`, tone: "warn" }),
  verdict: ({ verdict, reasons }) => ({ text: `Verdict: ${verdict}`, tone: toneOf(verdict), body: reasons.join("\n") }),
  applied: ({ applied, files, repo }) => ({
    who: "you",
    text: `${applied ? "Applied" : "Changed"} ${formatCount(files.length, "file")} in ${repo}`,
    body: files.join("\n"),
  }),
  error: ({ message }) => ({ text: message, tone: "bad" }),
};

function makeRow(event, fields) {
  return { seq: event.seq, time: event.time, who: event.role ?? "resolve", tone: "plain", ...fields };
}

function canMerge(previous, row) {
  if (!previous || !MERGEABLE_KINDS.includes(row.kind)) return false;
  if (["kind", "conversation", "tone"].some((key) => previous[key] !== row[key])) return false;
  const parts = previous.parts ?? [previous];
  const gap = Date.parse(row.time) - Date.parse(parts.at(-1).time);
  return parts.length < MAX_MERGED_ROWS && gap < MAX_MERGE_GAP_MILLISECONDS;
}

function mergeRows(previous, row) {
  const parts = previous.parts ?? [previous];
  parts.push(row);
  const text = `${previous.text.slice(0, 200)}  ·  ${row.text}`;
  return { ...previous, parts, text, note: formatCount(parts.length, row.kind) };
}

/** Returns the rows. Similar events of one conversation that come close together become one row, with `parts`. */
export function eventRows(events, includesReads) {
  const rows = [];
  for (const event of events) {
    const description = DESCRIBERS[event.type]?.(event);
    if (!description || (description.kind === "read" && !includesReads)) continue;
    const row = makeRow(event, { conversation: event.conversation, ...description });
    if (canMerge(rows.at(-1), row)) rows.push(mergeRows(rows.pop(), row));
    else rows.push(row);
  }
  return rows;
}

/** Returns a row that shows an event as JSON. */
export function rawRow(event) {
  const { seq, run_id, time, role, type, conversation, ...fields } = event;
  const text = `${type} ${JSON.stringify(fields)}`;
  return makeRow(event, { kind: "raw", note: `#${seq}`, text, body: JSON.stringify(event, null, 2) });
}

function activeRole(event) {
  if (event.type === "turn_started") return event.role;
  return event.type === "gate" || event.tree === "patched" ? "gate" : null;
}

/** Returns the roles that have had the work, in order. The gate counts as one. */
export function roleSequence(events) {
  const roles = events.map(activeRole).filter(Boolean);
  return roles.filter((role, index) => role !== roles[index - 1]);
}
