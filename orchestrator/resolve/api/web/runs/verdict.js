// Shows the verdict, and the evidence for it.
import { h } from "../lib/dom.js";
import { capitalize, describeLeftOut, formatCount } from "../lib/format.js";
import { renderMarkdown } from "../lib/render.js";
import { badge, withInlineCode } from "../lib/ui.js";
import { findingsView, functionsView, otherGrounds } from "./findings.js";
import { toneOf } from "./status.js";

// Any other verdict is its own title.
const TITLES = { pass: "Passed", unverified: "Not verified", partial: "Partly done", fail: "Failed" };
const PROOFS = {
  red_to_green: "Proven: it fails without the patch and passes with it",
  no_regression: "Nothing broke",
};
const TEST_GROUP_TONES = {
  broken: "bad",
  vanished: "bad",
  newly_skipped: "warn",
  fixed: "good",
  flaky: "warn",
  already_failing: "plain",
};
const MAX_LIST_ITEMS = 200;

function bulletList(texts) {
  const items = texts.slice(0, MAX_LIST_ITEMS).map((text) => h("li", withInlineCode(text)));
  const hidden = texts.length - items.length;
  return h("ul", items, hidden > 0 && h("li", `and ${hidden} more`));
}

const listSection = (title, texts) => texts.length > 0 && h("div", h("h3", title), bulletList(texts));

function describeOutcome({ exit_code: exitCode, passed, failed }) {
  if (exitCode === null) return "timed out";
  const counts = [failed && `${failed} failed`, passed && `${passed} passed`].filter(Boolean);
  return counts.length ? counts.join(", ") : `exit ${exitCode}`;
}

function outcomeView(outcome) {
  return h("span.toned", { class: outcome.exit_code === 0 ? "good" : "bad" }, describeOutcome(outcome));
}

function testGroup(name, tests) {
  if (!tests.length) return null;
  const tone = TEST_GROUP_TONES[name];
  const summary = h("summary", badge(`${formatCount(tests.length, "test")} ${name.replace("_", " ")}`, tone));
  return h("details.tests", { open: tests.length <= 3 && tone !== "plain" }, summary, bulletList(tests));
}

function checkView(check) {
  const change = h("span", outcomeView(check.before), h("span.muted", " → "), outcomeView(check.after));
  return h(
    "div.check",
    h("div.row", h("code.command", check.command), h("span.muted.grow", check.origin), change),
    Object.keys(TEST_GROUP_TONES).map((name) => testGroup(name, check[name])),
  );
}

export async function verdictView(run, feed) {
  const warnings = run.warnings.map((text) => h("p.notice.warn", text));
  const notices = [run.error && h("p.notice.bad.prose", run.error), ...warnings];
  if (!run.verdict) return notices;
  const title = TITLES[run.verdict] ?? capitalize(run.verdict);
  const summaryTitle = run.verdict === "answered" ? "The answer" : "In the solver's words";
  const grounds = otherGrounds(run);
  const card = h(
    "section.card.stack.verdict",
    { class: toneOf(run.verdict) },
    h("div.row", h("h2.toned", title), run.verdict === "pass" && h("span.muted", PROOFS[run.proof])),
    findingsView(run, feed),
    grounds.length > 0 && bulletList(grounds),
    functionsView(run.functions),
    run.checks.length > 0 && h("div", run.checks.map(checkView)),
    listSection("Held-out tests that failed", run.holdout_failed),
    listSection("Changed tests or their settings", run.changed_judges),
    listSection("Not checked", run.not_checked),
    listSection("Left out", describeLeftOut(run.left_out)),
    run.summary ? h("div", h("h3", summaryTitle), await renderMarkdown(run.summary, feed.signal)) : null,
  );
  return [card, ...notices];
}
