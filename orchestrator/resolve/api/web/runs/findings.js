// Shows a run's findings, with a button for each sign-off, and the tests that run each changed function.
import { h } from "../lib/dom.js";
import { formatCount } from "../lib/format.js";
import { hasScope } from "../lib/server.js";
import { tables } from "../lib/tables.js";
import { badge, button, withInlineCode } from "../lib/ui.js";

const TONES = { fail: "bad", sign_off: "warn", unverified: "warn", note: "plain" };
const MAX_ROWS = 200;
const MAX_UNFOLDED_FUNCTIONS = 8;
// A long reason has lost its middle.
const MAX_COMPARED_CHARACTERS = 200;

function firstRows(items, draw) {
  const rows = items.slice(0, MAX_ROWS).map(draw);
  return items.length > MAX_ROWS ? [...rows, h("p.muted", `and ${items.length - MAX_ROWS} more`)] : rows;
}

/** Returns a finding's place, which is a link if `onReveal(finding)` can show it in the diff. */
function placeView(finding, run, onReveal) {
  const { path, line, message } = finding;
  const text = line ? `${path}:${line}` : path;
  if (onReveal && run.status === "done" && run.files.some((file) => file.path === path)) {
    return button(text, () => onReveal(finding), { kind: "citation", title: "Show it in the diff" });
  }
  return path && (line || !message.includes(path)) ? h("code", text) : null;
}

/** Returns the verdict that the worst finding gives. If a run has another, accepting a sign-off would not change it. */
function verdictOf(findings) {
  const worst = Object.keys(tables.verdicts).find((severity) => findings.some((each) => each.severity === severity));
  return tables.verdicts[worst];
}

export function findingView(finding, run, feed, { showsPlace = true, onReveal } = {}) {
  const { id, severity, message, accepted_by: acceptedBy } = finding;
  const canAccept = severity === "sign_off" && run.status === "done" && run.verdict === verdictOf(run.findings);
  const remedy = acceptedBy ? `Accepted by ${acceptedBy}.` : finding.remedy;
  const place = showsPlace && placeView(finding, run, onReveal);
  const accept = () => feed.post("accept", { ids: [id], checkpoint: run.checkpoint });
  return h(
    "div.row.finding",
    { class: TONES[severity] },
    badge(acceptedBy ? "accepted" : severity.replace("_", "-"), TONES[severity]),
    h("div.grow", place, h("div", withInlineCode(message)), remedy ? h("div.muted", withInlineCode(remedy)) : null),
    canAccept && hasScope("approve") && button("Accept", accept, { "aria-label": `Accept ${id}` }),
  );
}

export function findingsView(run, feed, onReveal) {
  const rows = firstRows(run.findings, (finding) => findingView(finding, run, feed, { onReveal }));
  return rows.length > 0 && h("div", rows);
}

/** Returns the reasons that repeat no finding, and what is confirmed. An older result has only reasons. */
export function otherGrounds({ verdict, findings, reasons, confirmed }) {
  const starts = findings.map(({ message }) => message.slice(0, MAX_COMPARED_CHARACTERS));
  const isFinding = (reason) => starts.some((start) => reason.includes(start) || /^And [\d,]+ more\.$/.test(reason));
  const others = reasons.filter((reason) => !isFinding(reason) && !confirmed.includes(reason));
  return verdict === "fail" ? others : [...others, ...confirmed];
}

function functionView({ name, path, line, tests, test_count: count }) {
  const rest = count - tests.length;
  const counted = { 0: "no test", null: "the tests" }[count] ?? formatCount(count, "test");
  const runBy = tests.length ? `${tests.join(", ")}${rest > 0 ? ` and ${rest} more` : ""}` : counted;
  return h("li", `${name} (${path}:${line})`, h("span.muted", ` is run by ${runBy}`));
}

export function functionsView(functions) {
  const traced = functions.filter(({ test_count: count, is_tested: isTested }) => count !== null || isTested);
  if (!traced.length) return null;
  traced.sort((one, other) => (one.test_count !== 0) - (other.test_count !== 0));
  const summary = h("summary", badge(formatCount(traced.length, "changed function")));
  const list = h("ul", firstRows(traced, functionView));
  return h("details.tests", { open: traced.length <= MAX_UNFOLDED_FUNCTIONS }, summary, list);
}
