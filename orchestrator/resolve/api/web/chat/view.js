// Shows the threads about one subject, which is `{workspace}` or `{repo}`.
import { api, get, poll, post, url } from "../lib/api.js";
import { fill, h, loadStylesheet, updateChildren } from "../lib/dom.js";
import { formatCount, formatMoney, formatRelativeTime, joinFacts } from "../lib/format.js";
import { hasScope } from "../lib/server.js";
import { button, emptyState, field, showDialog, withInlineCode } from "../lib/ui.js";
import { showChangeForm } from "./change.js";
import { composer } from "./composer.js";
import { loadState, saveState } from "./storage.js";
import { subjectChoice } from "./subjects.js";
import { turnView } from "./turn.js";

await loadStylesheet(import.meta.resolve("./chat.css"));

const MAX_QUOTE_LENGTH = 8000;
const INTRODUCTION =
  "Answers cite the lines that they are based on. Type @ to attach a file, or select text on the page to quote it.";
const threadPath = (id) => url`/v1/chat/threads/${id}`;

function introduction() {
  if (hasScope("submit")) return emptyState("Ask about these files", INTRODUCTION);
  return emptyState("You can read the threads", withInlineCode("Asking a question needs the scope `submit`."));
}

/** Returns the text that is selected on the page, outside any text box. */
export function selectedText() {
  if (document.activeElement?.matches("textarea, input")) return "";
  return String(getSelection()).trim().slice(0, MAX_QUOTE_LENGTH);
}

/** Returns the view. `onChoose(subject)` follows the choice of a repository, and `onLeave()` the start of a change. */
export function chatView(subject, tools, onChoose, onLeave) {
  const threadKey = `thread ${JSON.stringify(subject)}`;
  const lifetime = new AbortController();
  const title = h("h2.clip", "Chat");
  const body = h("div.chat-body");
  const input = composer(subject, ask, startChange);
  const pendingThreads = new Set();
  let threadId = loadState(threadKey, null); // It is null for a new thread.
  let isListing = false;
  let isRunning = false;
  let drawnTurns = []; // Each has the turn's JSON and its element.
  let lastRefresh = Promise.resolve();

  const isShown = (id) => id === threadId && !isListing && !lifetime.signal.aborted;

  async function drawTurn(turn, index) {
    const json = JSON.stringify(turn);
    if (drawnTurns[index]?.json === json) return drawnTurns[index];
    return { json, element: await turnView(turn, subject, onDecided) };
  }

  async function drawThread(thread) {
    if (!isShown(thread.id)) return;
    const turns = await Promise.all(thread.turns.map(drawTurn));
    if (!isShown(thread.id)) return;
    const isNearEnd = body.scrollHeight - body.scrollTop - body.clientHeight < 60;
    const shouldScroll = turns.length > drawnTurns.length || isNearEnd;
    updateChildren(
      body,
      turns.map((turn) => turn.element),
    );
    drawnTurns = turns;
    isRunning = thread.turns.at(-1)?.status === "running";
    title.textContent = thread.title || "Chat";
    title.title = title.textContent;
    input.setCost(thread.usage);
    input.offerChange(!isRunning && thread.turns.some((turn) => turn.answer));
    if (shouldScroll) body.scrollTop = body.scrollHeight;
  }

  /** Fetches and draws a thread. Refreshes take turns, so that a slow answer never covers a newer one. */
  function refresh(id = threadId) {
    async function fetchAndDraw() {
      if (id && isShown(id)) await drawThread(await get(threadPath(id)));
    }
    lastRefresh = lastRefresh.then(fetchAndDraw, fetchAndDraw);
    return lastRefresh;
  }

  function openThread(id) {
    threadId = id;
    saveState(threadKey, id);
    isListing = false;
    isRunning = false;
    drawnTurns = [];
    title.textContent = "Chat";
    input.setCost(null);
    input.offerChange(false);
    fill(body, !id && introduction());
    return refresh();
  }

  function focusAndOpen(id) {
    input.focus();
    return openThread(id);
  }

  /** Focuses the next edit that waits, or else the composer, unless the user is busy outside the chat. */
  function focusNext() {
    if (!element.contains(document.activeElement) && document.activeElement !== document.body) return;
    const edit = drawnTurns.at(-1)?.element.querySelector(".chat-edit.waiting");
    if (edit && input.isEmpty()) edit.focus();
    else input.focus();
  }

  async function onDecided() {
    await refresh();
    focusNext();
  }

  /** Sends a question. Throws only if it was not stored, since a stored one shows its own error. */
  async function ask(question) {
    if (isListing) await openThread(null);
    if (!threadId) {
      const created = await post("/v1/chat/threads", subject);
      await openThread(created.id);
    }
    const id = threadId;
    const turnsBefore = drawnTurns.length;
    pendingThreads.add(id);
    try {
      await post(`${threadPath(id)}/questions`, question);
    } catch (error) {
      if (error.status === 0) throw error;
      const { turns } = await get(threadPath(id));
      if (turns.length === turnsBefore) throw error;
    } finally {
      pendingThreads.delete(id);
    }
    await refresh(id);
    if (isShown(id)) focusNext();
  }

  async function startChange() {
    if (!(await showChangeForm(threadId, subject, input.text()))) return;
    input.clear();
    onLeave?.();
  }

  async function listThreads() {
    const { threads } = await get("/v1/chat/threads", subject);
    isListing = true;
    input.offerChange(false);
    drawnTurns = [];
    title.textContent = "Threads";
    fill(body, threads.length ? h("ul.chat-threads", threads.map(threadRow)) : emptyState("No threads yet"));
    body.scrollTop = 0;
  }

  async function renameThread(thread) {
    const name = h("input", { value: thread.title, required: true, maxLength: 200 });
    const action = () => api("PATCH", threadPath(thread.id), { body: { title: name.value } });
    if (await showDialog("Rename the thread", field("Title", name), { confirm: "Rename", action })) await listThreads();
  }

  async function deleteThread(thread) {
    async function action() {
      await api("DELETE", threadPath(thread.id));
      if (thread.id === threadId) await openThread(null);
    }
    const warning = h("p", `“${thread.title}” will be deleted for good. Edits that were applied stay in the files.`);
    const isDeleted = await showDialog("Delete the thread?", warning, { confirm: "Delete", kind: "danger", action });
    if (isDeleted) await listThreads();
  }

  function threadRow(thread) {
    const facts = joinFacts(
      formatRelativeTime(thread.used),
      formatCount(thread.questions, "question"),
      formatMoney(thread.usage.cost_usd),
    );
    const label = [h("span.clip", thread.title), h("small.muted", facts)];
    return h(
      "li",
      button(label, () => focusAndOpen(thread.id), { kind: "quiet grow" }),
      hasScope("submit") && button("Rename", () => renameThread(thread), { kind: "quiet" }),
      hasScope("admin") && button("Delete", () => deleteThread(thread), { kind: "quiet" }),
    );
  }

  async function load() {
    const listing = await get("/v1/chat/threads", subject);
    input.setEditsDefault(listing.chat_edit);
    if (pendingThreads.size) return;
    const stillExists = listing.threads.some((thread) => thread.id === threadId);
    await openThread(stillExists ? threadId : null);
  }

  async function refreshIfBusy() {
    if (isRunning || pendingThreads.has(threadId)) await refresh();
  }

  const header = h(
    "header",
    h("div.grow", title, subjectChoice(subject, onChoose)),
    button("Threads", () => (isListing ? openThread(threadId) : listThreads()), { kind: "quiet" }),
    hasScope("submit") && button("New", () => focusAndOpen(null), { kind: "quiet", title: "A new thread" }),
    tools,
  );
  const element = h("section.chat", header, body, input.element);
  load().catch((error) => fill(body, h("p.notice.bad", error.message)));
  poll(refreshIfBusy, 400, lifetime.signal);
  return {
    element,
    subject,
    focus: input.focus,
    quoteSelection: () => input.offerQuote(selectedText()),
    close: () => lifetime.abort(),
  };
}
