// Shows the messages of all of a workspace's conversations, in the order in which they were sent.
import { get, post, url } from "../lib/api.js";
import { notifyButton } from "../lib/attention.js";
import { fill, h, updateChildren } from "../lib/dom.js";
import { hasScope, mayChange } from "../lib/server.js";
import { button, emptyState, showToast } from "../lib/ui.js";
import { changeSize } from "../runs/status.js";
import { composer } from "./composer.js";
import { messageBody } from "./message.js";
import { ownTerminal } from "./own-terminal.js";
import { isUnfinished } from "./status.js";
import { turnView } from "./turn.js";

const MAX_TITLE_LENGTH = 40;
const NEAR_END_PIXELS = 60;

/** Returns what a message does now, which depends on the workspace's last run. */
function composerMode({ workspace: { last_run: run } }) {
  if (ownTerminal.close) return "ownTerminal";
  if (!isUnfinished(run)) return "send";
  if (run.by_hand) return "otherTerminal";
  return mayChange(run) ? "steer" : "taken";
}

function titleOf(session) {
  const title = session.name || session.title || "New conversation";
  return title.length > MAX_TITLE_LENGTH ? `${title.slice(0, MAX_TITLE_LENGTH)}…` : title;
}

export function conversationPane(page) {
  const turnList = h("div.turns");
  const changesLink = button("", () => page.openPane("changes"), { kind: "quiet" });
  const sessionChoice = h("select", { "aria-label": "Conversation to continue", onchange: chooseSession });
  const newButton = button("New conversation", startSession, { kind: "quiet" });
  const toolbar = h("div.row.composer-tools", changesLink, h("span.grow"), notifyButton(), sessionChoice, newButton);
  const input = composer(page, send, toolbar);
  const element = h("div.conversation", turnList, hasScope("submit") && input);
  const histories = new Map(); // By a session's id, its messages and the `key` for which they were fetched.
  const views = new Map();
  const dividers = new Map();
  let chosenId;
  let drawnChoices;
  let isAtEnd = true;

  function currentSession() {
    const { sessions } = page.workspace;
    return sessions.find((session) => session.id === chosenId) ?? sessions[0];
  }

  function keepAtEnd() {
    if (isAtEnd && !element.hidden && views.size > 0) scrollTo(0, document.body.scrollHeight);
  }

  function onscroll() {
    if (!element.hidden) isAtEnd = innerHeight + scrollY >= document.body.scrollHeight - NEAR_END_PIXELS;
  }

  async function send(text) {
    if (composerMode(page) === "steer") {
      await post(url`/v1/runs/${page.workspace.last_run.run_id}/messages`, { text });
      showToast("The agent will read your message before its next step.");
      return;
    }
    const session = currentSession();
    await ownTerminal.close?.();
    const path = session ? url`/v1/sessions/${session.id}` : page.path;
    await post(`${path}/messages`, messageBody(text, page.workspace.settings));
    isAtEnd = true;
    await page.reload();
  }

  async function startSession() {
    chosenId = (await post(`${page.path}/sessions`, {})).id;
    isAtEnd = true;
    await page.reload();
    input.focus();
  }

  function chooseSession() {
    chosenId = sessionChoice.value;
    return page.reload({ force: true });
  }

  /** Returns a session's messages. They are fetched again only if they can have changed. */
  async function messagesOf({ id, used, messages: count }, isForced) {
    const { last_run: run, changes } = page.workspace;
    const key = JSON.stringify([used, count, run?.session === id && run, changes.doubts]);
    if (isForced || histories.get(id)?.key !== key) {
      const { turns } = await get(url`/v1/sessions/${id}`, {}, page.signal);
      histories.set(id, { key, messages: turns.filter((message) => !message.is_void) });
    }
    return histories.get(id).messages;
  }

  function divider(key, text) {
    if (!dividers.has(key)) dividers.set(key, h("h2.divider"));
    return fill(dividers.get(key), text);
  }

  /** Returns the messages' elements, with a heading wherever another conversation takes over. */
  function layOut(entries) {
    const current = currentSession();
    const hasSeveral = entries.some(({ session }) => session !== current);
    const elements = entries.flatMap(({ session, runId }, index) => {
      const { element: turn } = views.get(runId);
      const isFirst = hasSeveral && session !== entries[index - 1]?.session;
      return isFirst ? [divider(runId, `Conversation: ${titleOf(session)}`), turn] : [turn];
    });
    if (entries.at(-1).session === current) return elements;
    const next = current.messages
      ? `Your next message continues: ${titleOf(current)}`
      : "New conversation. It keeps the files, but not the messages above.";
    return [...elements, divider("next", next)];
  }

  function drawToolbar() {
    const { sessions, changes } = page.workspace;
    changesLink.hidden = !changes.files.length;
    fill(changesLink, "Review ", changeSize(changes.files));
    newButton.hidden = !currentSession()?.messages || composerMode(page) !== "send";
    sessionChoice.hidden = sessions.length < 2 || composerMode(page) !== "send";
    const choices = sessions.map((session) => [session.id, titleOf(session)]);
    if (String(choices) !== drawnChoices) {
      fill(
        sessionChoice,
        choices.map(([value, label]) => h("option", { value }, label)),
      );
    }
    drawnChoices = String(choices);
    sessionChoice.value = currentSession()?.id;
  }

  async function refresh({ force }) {
    async function entriesOf(session) {
      const messages = await messagesOf(session, force);
      return messages.map((message) => ({ session, message, runId: message.run_id }));
    }
    const startOf = ({ message }) => Date.parse(message.result.started) || 0;
    const entries = (await Promise.all(page.workspace.sessions.map(entriesOf))).flat();
    entries.sort((one, other) => startOf(one) - startOf(other));
    const runIds = new Set(entries.map(({ runId }) => runId));
    for (const runId of views.keys()) if (!runIds.has(runId)) views.delete(runId);
    for (const runId of runIds) if (!views.has(runId)) views.set(runId, turnView(runId, page, input));
    const last = entries.findLast(({ message }) => !message.result.by_hand);
    await Promise.all(entries.map((entry) => views.get(entry.runId).update(entry.message, { isLast: entry === last })));
    if (entries.length) updateChildren(turnList, layOut(entries));
    else fill(turnList, introduction(page.workspace, send));
    drawToolbar();
    input.setMode(composerMode(page));
  }

  function show(target) {
    if (target?.mention) input.addText(`@${target.mention} `);
    if (target?.focus) input.focus();
    keepAtEnd();
  }

  // What the user unfolds stays where it is, and what the agent adds is followed.
  turnList.addEventListener("click", (event) => {
    if (event.target.closest("summary")) isAtEnd = false;
  });
  new ResizeObserver(keepAtEnd).observe(turnList);
  addEventListener("scroll", onscroll, { signal: page.signal });
  return { element, refresh, show };
}

function introduction({ issue }, send) {
  if (issue) {
    const start = hasScope("submit") && button("Start on it", () => send(issue.text), { kind: "primary" });
    return h("div.card.stack", h("h3", "The issue"), h("p.prose", issue.text), h("div", start));
  }
  if (!hasScope("submit")) return emptyState("No messages yet");
  return emptyState(
    "Ask a question, or ask for a change",
    "Each message builds on the work before it. Your own files stay as they are until you accept the work.",
  );
}
