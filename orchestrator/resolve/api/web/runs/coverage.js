// Shows which added lines the tests ran. It claims only what the gate measured.
import { h } from "../lib/dom.js";
import { formatCount } from "../lib/format.js";

const STATES = {
  run: { symbol: "✓", tone: "good", total: "run by tests", label: "A passing test or check ran this line" },
  notRun: { symbol: "✗", tone: "bad", total: "not run", label: "No passing test was found to run this line" },
  unknown: { symbol: "·", tone: "plain", total: "not measured", label: "Not measured; the tests may run this line" },
};
const NOT_MEASURED = "It was not measured which lines of this file the tests run. They may run all of them, or none.";
const MAX_NAMED_FUNCTIONS = 10;

function lineMark(state) {
  if (!state) return h("b.coverage");
  const { symbol, tone, label } = STATES[state];
  return h("b.coverage", { class: tone, role: "img", title: label, "aria-label": label }, symbol);
}

/** Counts a file's lines in each state, which also explains the marks. */
function lineTotals(states) {
  return Object.entries(STATES).map(([state, { symbol, tone, total }]) => {
    const count = states.filter((each) => each === state).length;
    return count > 0 && h("span.toned", { class: tone }, `${symbol} ${formatCount(count, "line")} ${total}`);
  });
}

function testedFunctionsNote(functions) {
  const names = functions.slice(0, MAX_NAMED_FUNCTIONS).map(({ name }, index) => [index > 0 && ", ", h("code", name)]);
  const rest = functions.length - names.length;
  return h(
    "p.line-note.good",
    ["The tests run ", names, rest > 0 && ` and ${rest} more`, ". "],
    "This was measured for each function as a whole, and not line by line.",
  );
}

/**
 * Returns what is known about the `lines` of a file's diff: a `summary` for its header, a `note()` for its top, and
 * each line's `mark(line)`. `functions` are the file's changed functions, or null if there is nothing to tell.
 */
export function coverageOf(functions, lines) {
  if (!functions) return { summary: null, note: () => null, mark: () => lineMark(null) };
  const run = new Set(functions.flatMap((each) => each.lines_run));
  const notRun = new Set(functions.flatMap((each) => each.lines_not_run));
  const untraced = functions.filter((each) => each.is_tested && !each.lines_run.length);

  function stateOf({ kind, new: number, spans }) {
    if (kind !== "added" || spans.every(([token, text]) => token === "comment" || !text.trim())) return null;
    if (run.has(number)) return "run";
    return notRun.has(number) ? "notRun" : "unknown";
  }

  const states = lines.map(stateOf).filter(Boolean);
  const hasMarks = states.some((state) => state !== "unknown");
  const isUnmeasured = states.length > 0 && !hasMarks && !untraced.length;
  const summary = h(
    "small.row.coverage-totals",
    untraced.length > 0 && h("span.toned.good", `✓ ${formatCount(untraced.length, "function")} run by tests`),
    hasMarks && lineTotals(states),
    isUnmeasured && h("span.muted", { title: NOT_MEASURED }, "Test coverage not measured"),
  );
  return {
    summary,
    note: () => untraced.length > 0 && testedFunctionsNote(untraced),
    mark: (line) => lineMark(hasMarks && stateOf(line)),
  };
}
