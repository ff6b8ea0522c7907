// Shows which added lines the tests ran. It claims only what the gate measured.
import { h } from "../lib/dom.js";
import { formatCount } from "../lib/format.js";

const STATES = {
  run: { symbol: "✓", tone: "good", total: "run by tests", label: "A passing test or check ran this line" },
  notRun: { symbol: "✗", tone: "bad", total: "not run", label: "No passing test was found to run this line" },
  unknown: { symbol: "·", tone: "plain", total: "not measured", label: "Not measured" },
};

/** Returns a function that gives the state of a line of the file's diff, or null if there is nothing to run. */
export function coverageOf(functions, path) {
  const inFile = functions.filter((each) => each.path === path);
  const run = new Set(inFile.flatMap((each) => each.lines_run));
  const notRun = new Set(inFile.flatMap((each) => each.lines_not_run));
  return ({ kind, new: number, spans }) => {
    if (kind !== "added" || spans.every(([token, text]) => token === "comment" || !text.trim())) return null;
    if (run.has(number)) return "run";
    return notRun.has(number) ? "notRun" : "unknown";
  };
}

export function coverageMark(state) {
  if (!state) return h("b.coverage");
  const { symbol, tone, label } = STATES[state];
  return h("b.coverage", { class: tone, role: "img", title: label, "aria-label": label }, symbol);
}

/** Counts a file's lines in each state, which also explains the marks. */
export function coverageTotals(states) {
  const totals = Object.entries(STATES).map(([state, { symbol, tone, total }]) => {
    const count = states.filter((each) => each === state).length;
    return count > 0 && h("span.toned", { class: tone }, `${symbol} ${formatCount(count, "line")} ${total}`);
  });
  return h("small.row.coverage-totals", totals);
}
