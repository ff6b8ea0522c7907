// Shows one message of a conversation: the work as it happens, what waits for a person, the reply and the proof.
import { get, post, url } from "../lib/api.js";
import { fill, h, loadStylesheet } from "../lib/dom.js";
import { formatDuration, formatRelativeTime, formatUsage, joinFacts } from "../lib/format.js";
import { renderDiff } from "../lib/render.js";
import { mayChange } from "../lib/server.js";
import { button } from "../lib/ui.js";
import { approvalCards } from "../runs/approvals.js";
import { mayResume } from "../runs/controls.js";
import { RunFeed } from "../runs/feed.js";
import { changeSize, stepList } from "../runs/status.js";
import { timelineView } from "../runs/timeline.js";
import { summaryView, verdictView } from "../runs/verdict.js";
import { isTerminal, isUnfinished, turnBadge } from "./status.js";
import { textTools } from "./text-tools.js";

await loadStylesheet(import.meta.resolve("../runs/runs.css"));

/** Returns an element that `update(key, draw)` draws again only for a new key, so that what is typed in it stays. */
function slot(selector) {
  const element = h(selector);
  let drawnKey;

  async function update(key, draw) {
    const json = JSON.stringify(key);
    if (json === drawnKey) return;
    drawnKey = json;
    try {
      const children = await draw();
      if (json === drawnKey) fill(element, children);
    } catch (error) {
      drawnKey = undefined;
      throw error;
    }
  }

  return Object.assign(element, { update });
}

function describeRun({ started, seconds, usage, files, by_hand: isByHand }) {
  return joinFacts(
    isByHand && files.length > 0 && "Edited by hand",
    started && formatRelativeTime(started),
    seconds >= 1 && formatDuration(seconds),
    usage.model_calls > 0 && formatUsage(usage),
  );
}

/** Returns a section that calls `draw(signal)` when it is opened. The signal fires when it is closed. */
function lazySection(summary, draw, pageSignal) {
  const body = h("div");
  const element = h("details.more", { ontoggle }, h("summary", summary), body);
  let opening;

  async function ontoggle() {
    opening?.abort();
    opening = new AbortController();
    const signal = AbortSignal.any([pageSignal, opening.signal]);
    fill(body);
    if (!element.open) return;
    const content = await draw(signal).catch((error) => h("p.muted", error.message));
    if (signal.aborted) return;
    fill(body, content);
    content.update?.();
  }

  return element;
}

/** Returns the view of a message, which its `update(message, {isLast})` draws. `input` is the composer. */
export function turnView(runId, page, input) {
  const path = url`/v1/runs/${runId}`;
  const asked = slot("div.mine");
  const status = slot("span.row");
  const facts = h("small.muted.grow");
  const controls = slot("span.row");
  const plan = slot("div");
  const work = lazySection("Steps", drawSteps, page.signal);
  const approvals = slot("div.stack");
  const reply = slot("div.reply");
  const proof = slot("div.stack");
  const diff = slot("div");
  const header = h("div.row", status, facts, controls);
  const element = h(
    "article.turn",
    { tabIndex: -1 },
    asked,
    h("div.card.stack.answer", header, plan, work, approvals, reply, proof, diff),
  );
  let wasUnfinished = false;

  async function act(route, body) {
    const answer = await post(`${path}/${route}`, body);
    await page.reload({ force: true });
    // The button that was pressed is about to go, and the keyboard would lose its place.
    if (document.activeElement === document.body || element.contains(document.activeElement)) {
      element.focus({ preventScroll: true });
    }
    return answer;
  }

  /** Returns what the views of a run's page need in place of its feed. */
  const feedOf = (result) => ({ result, path, signal: page.signal, post: act });

  async function drawSteps(signal) {
    const feed = await RunFeed.open(runId, signal);
    if (isUnfinished(feed.result)) feed.follow();
    return timelineView(feed, { isRaw: false });
  }

  function drawTask({ task }) {
    const text = h("div.asked.prose", task);
    return [text, h("div.row.end", textTools(task, text, input))];
  }

  async function drawControls(run, hasLog) {
    const isCurrent = page.workspace.last_run?.run_id === runId && mayChange(run);
    const canResume = isCurrent && (await mayResume(feedOf(run), run));
    return [
      canResume && button("Resume", () => act("resume"), { kind: "primary" }),
      isCurrent && isUnfinished(run) && button(isTerminal(run) ? "Close it" : "Stop", () => act("cancel")),
      hasLog && !run.by_hand && h("a", { href: url`#/runs/${runId}` }, "Open the run"),
    ];
  }

  async function drawReply(run) {
    const text = await summaryView(run, page.signal).catch(() => h("p.prose", run.summary));
    return [text, h("div.row", textTools(run.summary, text, input))];
  }

  /** Draws the verdict. That of an earlier message is folded, unless it has a sign-off to decide. */
  async function drawProof(run, isLast) {
    const isPlainAnswer = run.verdict === "answered" && !run.checks.length;
    const shown = { ...run, summary: "", verdict: isPlainAnswer ? null : run.verdict };
    const view = await verdictView(shown, feedOf(run), { isBrief: true });
    const hasSignOff = run.findings.some(({ severity }) => severity === "sign_off");
    if (!shown.verdict || hasSignOff || (isLast && run.verdict !== "answered")) return view;
    const title = { pass: "Proof", answered: "Checks" }[run.verdict] ?? "Why it did not pass";
    return h("details.more", h("summary", title), h("div.stack", view));
  }

  function drawDiff({ files }, hasLog) {
    if (!hasLog) return h("p.muted", changeSize(files));
    const draw = async (signal) => renderDiff(await get(`${path}/patch`, {}, signal), signal);
    return lazySection(["Changed ", changeSize(files)], draw, page.signal);
  }

  async function update({ result: run, is_foreign: isImported }, { isLast }) {
    // Of a deleted message, the server keeps the outcome and the cost, but no phase.
    const hasLog = !isImported && (run.status !== "done" || run.phase !== null || run.summary !== "");
    const hasOutcome = !run.by_hand && !isUnfinished(run);
    const isCurrent = page.workspace.last_run?.run_id === runId;
    facts.textContent = describeRun(run);
    work.hidden = run.by_hand || !hasLog;
    if (isUnfinished(run) !== wasUnfinished) work.open = isUnfinished(run) && !run.by_hand;
    wasUnfinished = isUnfinished(run);
    await Promise.all([
      asked.update(run.task, () => !isTerminal(run) && drawTask(run)),
      status.update([run.status, run.phase, run.verdict], () => turnBadge(run)),
      controls.update([run.status, run.resumable, run.reviews, isCurrent, hasLog], () => drawControls(run, hasLog)),
      plan.update([run.plan, hasOutcome], () => !hasOutcome && run.plan.length > 0 && stepList(run.plan)),
      approvals.update(run.reviews, () => approvalCards(feedOf(run))),
      reply.update([run.summary, run.citations], () => !run.by_hand && run.summary !== "" && drawReply(run)),
      proof.update(hasOutcome && [run, isLast], () => hasOutcome && hasLog && drawProof(run, isLast)),
      diff.update([run.files, run.checkpoint], () => run.files.length > 0 && drawDiff(run, hasLog)),
    ]);
  }

  return { element, update };
}
