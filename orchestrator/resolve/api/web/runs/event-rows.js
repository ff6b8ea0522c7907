// Turns the server's descriptions of events into rows of the timeline: `{who, kind, text, note, tone, lines, body, diff}`.
import { formatCount } from "../lib/format.js";
import { toneClass } from "../lib/ui.js";

const MAX_MERGE_GAP_MILLISECONDS = 2000;
const MAX_MERGED_ROWS = 200;
const MERGEABLE_KINDS = ["read", "edit", "command"];
// The row's symbol says what these are, so their text is the command or the path alone.
const SUBJECT_KINDS = ["command", "edit", "check"];
const EVENTS_THAT_END_COMMANDS = ["resumed", "rolled_back", "run_finished"];
const EVENTS_THAT_START_STAGES = ["phase", "turn_started", "gate"];

const join = (separator, ...parts) => parts.filter(Boolean).join(separator);

function rowFields({ kind, who, title, subject, text, status, tone, body, detail, detail_kind: detailKind }) {
  return {
    kind,
    who,
    text: SUBJECT_KINDS.includes(kind) ? subject : join(": ", join(" ", title, subject), text),
    note: kind === "check" ? join(" · ", title, status) : status,
    tone: toneClass(tone),
    lines: body.map((line) => line.text),
    [detailKind === "diff" ? "diff" : "body"]: detail,
  };
}

function makeRow(event, fields) {
  return { seq: event.seq, time: event.time, who: event.role ?? "resolve", tone: "plain", lines: [], ...fields };
}

/** Returns an event's rows. A model's reasoning has none, and is shown when its reply is opened. */
function rowsOf(event, descriptions, includesReads) {
  const shown = descriptions.filter(({ kind, is_hidden: isHidden }) => !isHidden || (kind === "read" && includesReads));
  return shown.map((description) => {
    const row = makeRow(event, { conversation: event.conversation, ...rowFields(description) });
    // The column of names already says who spoke.
    if (row.kind === "user") row.text = description.text;
    if (row.kind === "task") row.who = event.started_by ?? "user";
    if (row.kind === "reply") row.body = descriptions.find(({ kind }) => kind === "reasoning")?.text;
    return row;
  });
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
export function eventRows({ events, descriptions }, includesReads) {
  const rows = [];
  for (const event of events) {
    for (const row of rowsOf(event, descriptions[event.seq], includesReads)) {
      if (canMerge(rows.at(-1), row)) rows.push(mergeRows(rows.pop(), row));
      else rows.push(row);
    }
  }
  return rows;
}

/** Returns the events that started the commands which have not ended. Several solvers may each have one. */
function unansweredCommands(events) {
  const calls = new Map();
  for (const event of events) {
    const key = `${event.conversation} ${event.call_id}`;
    if (EVENTS_THAT_END_COMMANDS.includes(event.type)) calls.clear();
    else if (event.type === "tool_call" && event.tool === "shell") calls.set(key, event);
    else calls.delete(key);
  }
  return [...calls.values()];
}

/** Returns rows for what is under way. The event that describes a command or a check comes only when it has ended. */
export function runningRows({ result, events, hasEarlier }) {
  if (result.status !== "running") return [];
  const row = (event, kind, text) => makeRow(event, { kind, text, note: "running", tone: "busy" });
  const stage = events.findLast(({ type }) => EVENTS_THAT_START_STAGES.includes(type));
  if (!stage && !hasEarlier) return [row(events.at(-1), "status", "Setting up the sandbox")];
  const commands = unansweredCommands(events).map((event) => row(event, "command", event.subject));
  const isChecking = stage?.type === "phase" && stage.role === "gate";
  return isChecking ? [...commands, row(stage, "status", "Testing the change")] : commands;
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
