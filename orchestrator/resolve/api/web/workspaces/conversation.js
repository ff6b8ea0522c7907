// Shows what the agent was asked in a workspace, and what came of it.
import { get, post, url } from "../lib/api.js";
import { fill, h, updateChildren } from "../lib/dom.js";
import { formatCount, formatMoney, formatRelativeTime, joinFacts } from "../lib/format.js";
import { askLabels, defaultOf } from "../lib/options.js";
import { renderMarkdown } from "../lib/render.js";
import { hasScope, mayChange } from "../lib/server.js";
import { button, emptyState, showToast } from "../lib/ui.js";
import { isActive, toneOf } from "../runs/status.js";
import { composer } from "./composer.js";
import { turnBadge } from "./status.js";

/** Returns what a message does now, which depends on the workspace's last run. */
function composerMode({ last_run: run }) {
  if (!isActive(run)) return "send";
  if (run.by_hand) return "terminal";
  return mayChange(run) ? "steer" : "taken";
}

export function conversationPane(page) {
  const toolbar = h("div.row.end");
  const turnList = h("div.turns");
  const input = composer(page, send);
  const element = h("div.conversation", toolbar, turnList, hasScope("submit") && input);
  const drawnTurns = new Map();
  let sessionId;

  function currentSession() {
    const { sessions } = page.workspace;
    return sessions.find((session) => session.id === sessionId) ?? sessions[0];
  }

  function scrollToEnd() {
    if (!element.hidden) scrollTo(0, document.body.scrollHeight);
  }

  async function send(text) {
    const { last_run: run, settings } = page.workspace;
    if (composerMode(page.workspace) === "steer") {
      await post(url`/v1/runs/${run.run_id}/messages`, { text });
      showToast("The agent will read that before its next step.");
      return;
    }
    const session = currentSession();
    const path = session ? url`/v1/sessions/${session.id}` : page.path;
    const ask = Object.hasOwn(askLabels(), settings.ask) ? settings.ask : defaultOf("ask");
    await post(`${path}/messages`, { task: text, ask });
    await page.reload();
    scrollToEnd();
  }

  async function startSession() {
    const session = await post(`${page.path}/sessions`, {});
    sessionId = session.id;
    await page.reload();
  }

  /** Returns a turn's element. It is drawn again only if more than its duration has changed. */
  function drawTurn({ result }) {
    const key = JSON.stringify({ ...result, seconds: 0 });
    if (drawnTurns.get(result.run_id)?.key !== key) {
      drawnTurns.set(result.run_id, { key, element: turnView(result, page, input) });
    }
    return drawnTurns.get(result.run_id).element;
  }

  function sessionSelect(sessions) {
    function onchange(event) {
      sessionId = event.target.value;
      refresh();
    }
    const options = sessions.map((session) => {
      const label = session.name || session.title || "New conversation";
      return h("option", { value: session.id, selected: session === currentSession() }, label.slice(0, 40));
    });
    return h("select", { "aria-label": "Conversation", onchange }, options);
  }

  function drawToolbar(sessions, hasTurns) {
    const hasChoice = sessions.length > 1;
    const isInUse = hasChoice && toolbar.contains(document.activeElement);
    if (isInUse && toolbar.querySelector("select")?.value === currentSession().id) return;
    fill(
      toolbar,
      hasChoice && sessionSelect(sessions),
      hasTurns && hasScope("submit") && button("New conversation", startSession, { kind: "quiet" }),
    );
  }

  async function refresh() {
    const { workspace } = page;
    const session = currentSession();
    const detail = session ? await get(url`/v1/sessions/${session.id}`, {}, page.signal) : { turns: [] };
    const turns = detail.turns.filter((turn) => !turn.is_void);
    const elements = await Promise.all(turns.map(drawTurn));
    const hasTurns = elements.length > 0;
    const wasAtEnd = !turnList.firstChild || innerHeight + scrollY >= document.body.scrollHeight - 40;
    if (hasTurns) updateChildren(turnList, elements);
    else fill(turnList, introduction(page.workspace, send));
    drawToolbar(workspace.sessions, hasTurns);
    input.setMode(composerMode(workspace));
    if (wasAtEnd && hasTurns) scrollToEnd();
  }

  function show(target) {
    if (target?.mention) input.addText(`@${target.mention} `);
  }

  return { element, refresh, show };
}

function introduction({ issue }, send) {
  if (!issue) {
    return emptyState(
      "Say what to do",
      "Each message is a run with its own verdict, and starts from the work before it.",
    );
  }
  const start = hasScope("submit") && button("Start on it", () => send(issue.text), { kind: "primary" });
  return h("div.card.stack", h("h3", "The issue"), h("p.prose", issue.text), h("div", start));
}

function changedFiles(files, page) {
  if (!files.length) return null;
  function fileLink({ path }) {
    function onclick(event) {
      event.preventDefault();
      page.openPane("files", { file: path });
    }
    return h("a.mono", { href: url`#/workspaces/${page.workspace.name}?file=${path}`, onclick }, path);
  }
  const summary = h("summary", `${formatCount(files.length, "file")} changed`);
  return h("details.more", { open: files.length <= 3 }, summary, h("div.row.edited", files.map(fileLink)));
}

function runLinkLabel(run) {
  if (run.status === "waiting") return "Review what waits";
  return isActive(run) ? "Follow the run" : "Evidence";
}

async function turnView(run, page, input) {
  const { run_id: id, task, summary, started } = run;
  const files = changedFiles(run.files, page);
  const facts = joinFacts(started && formatRelativeTime(started), formatMoney(run.usage.cost_usd));
  if (run.by_hand) {
    const header = h("div.row", turnBadge(run), h("span.grow", "By hand, in a terminal"), h("small.muted", facts));
    return h("article.turn", h("div.card.stack.answer", header, files));
  }
  const message = h("div.asked.prose", task);
  const reply = summary ? await renderMarkdown(summary, page.signal).catch(() => h("p.prose", summary)) : null;
  const stop = () => post(url`/v1/runs/${id}/cancel`).then(page.reload);
  const hasSucceeded = toneOf(run.verdict) === "good";
  const problem = run.error ?? (hasSucceeded ? null : run.reasons[0]);
  const header = h(
    "div.row",
    turnBadge(run),
    h("a", { href: url`#/runs/${id}` }, runLinkLabel(run)),
    h("small.muted.grow.clip", facts),
    isActive(run) && mayChange(run) && button("Stop", stop, { kind: "quiet" }),
    reply && textTools(summary, reply, input),
  );
  return h(
    "article.turn",
    h("div.mine", message, h("div.row.end", textTools(task, message, input))),
    h("div.card.stack.answer", header, reply, problem && h("p.muted.prose", problem), files),
  );
}

/** Returns the buttons Copy and Quote. They act on what is selected in `element`, or else on all of `text`. */
function textTools(text, element, input) {
  function chosenText() {
    const selection = getSelection();
    const selected = element.contains(selection.anchorNode) ? String(selection) : "";
    return selected || text;
  }

  async function copy() {
    try {
      await navigator.clipboard.writeText(chosenText());
      showToast("Copied.");
    } catch {
      showToast("The browser does not let this page copy. Select the text instead.", "bad");
    }
  }

  function quote() {
    const quoted = chosenText().trim().replace(/^/gm, "> ");
    input.addText(`${quoted}\n\n`, { onOwnLine: true });
  }

  // Pressing the mouse button would otherwise clear the selection.
  const properties = { kind: "quiet", onmousedown: (event) => event.preventDefault() };
  const quoteButton = hasScope("submit") && button("Quote", quote, properties);
  return h("span.turn-tools", button("Copy", copy, properties), quoteButton);
}
