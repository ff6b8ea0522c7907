// Shows the verdict, and the evidence for it.
import { get, url } from "../lib/api.js";
import { linkCitationsTo, showCitedFile } from "../lib/citations.js";
import { h } from "../lib/dom.js";
import { capitalize, describeLeftOut, formatCount } from "../lib/format.js";
import { renderMarkdown } from "../lib/render.js";
import { badge, withInlineCode } from "../lib/ui.js";
import { findingsView, functionsView, otherGrounds } from "./findings.js";
import { toneOf } from "./status.js";

// Any other verdict is its own title.
const TITLES = { pass: "Passed", unverified: "Not verified", partial: "Partly done", fail: "Failed" };
const PROOFS = {
  red_to_green: "The change is proven",
  no_regression: "No test or check got worse",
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

/** Resolves to the run's summary or answer, whose citations open the files as the run saw them. */
export async function summaryView(run, signal) {
  async function open(citation) {
    const file = await get(url`/v1/runs/${run.run_id}/cited-file`, { path: citation.path }, signal);
    await showCitedFile(file, citation);
  }
  return linkCitationsTo(await renderMarkdown(run.summary, signal), run.citations, open);
}

function evidenceView(run, grounds) {
  return [
    grounds.length > 0 && bulletList(grounds),
    functionsView(run.functions),
    run.checks.length > 0 && h("div", run.checks.map(checkView)),
    listSection("Changed tests or their settings", run.changed_judges),
    listSection("Left out", describeLeftOut(run.left_out)),
  ].filter(Boolean);
}

/**
 * Resolves to the verdict's card and the run's notices. `onReveal(finding)` shows a finding in the diff. With
 * `isBrief`, the evidence for a patch that has not failed is folded.
 */
export async function verdictView(run, feed, { onReveal, isBrief = false } = {}) {
  const warnings = run.warnings.map((text) => h("p.notice.warn", text));
  const notices = [run.error && h("p.notice.bad.prose", run.error), ...warnings];
  if (!run.verdict) return notices;
  const title = TITLES[run.verdict] ?? capitalize(run.verdict);
  const grounds = otherGrounds(run);
  const isFolded = isBrief && run.files.length > 0 && !["fail", "blocked"].includes(run.verdict);
  // What proves a pass stays in sight, and so does each reason against any other patch.
  const leading =
    run.verdict === "pass" ? run.confirmed.slice(0, 1) : grounds.filter((each) => !run.confirmed.includes(each));
  const evidence = evidenceView(
    run,
    grounds.filter((each) => !leading.includes(each)),
  );
  const summary = run.summary ? await summaryView(run, feed.signal) : null;
  const isAnswer = run.verdict === "answered";
  const card = h(
    "section.card.stack.verdict",
    { class: toneOf(run.verdict) },
    h("div.row", h("h2.toned", title), run.verdict === "pass" && h("span.muted", PROOFS[run.proof])),
    isAnswer && summary,
    findingsView(run, feed, onReveal),
    leading.length > 0 && bulletList(leading),
    listSection("Held-out tests that failed", run.holdout_failed),
    listSection("Not checked", run.not_checked),
    !isAnswer && summary && h("div", h("h3", "The agent's summary"), summary),
    isFolded && evidence.length > 0
      ? h("details.evidence", h("summary.muted", "All the evidence"), h("div.stack.unfolded", evidence))
      : evidence,
  );
  return [card, ...notices];
}
