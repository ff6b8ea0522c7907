// Shows a run's events. Only the rows in sight are in the page, and earlier events are fetched as the top comes near.
import { fill, h } from "../lib/dom.js";
import { formatCount } from "../lib/format.js";
import { renderDiff, renderMarkdown } from "../lib/render.js";
import { showDialog } from "../lib/ui.js";
import { eventRows, rawRow, runningRows } from "./event-rows.js";

const ROW_HEIGHT = 32;
const OVERSCAN_ROWS = 12;
const MARKDOWN_KINDS = ["user", "reply", "summary"];
const SYMBOLS = { command: "$", check: "$", edit: "±", read: "›", tool: "›" };

const formatClock = (time) => new Date(time).toLocaleTimeString("en-GB");

function detailHeading({ kind, text, diff }) {
  if (MARKDOWN_KINDS.includes(kind)) return renderMarkdown(text);
  if (kind === "raw" || (kind === "edit" && diff)) return null;
  return h(SYMBOLS[kind] ? "p.prose.mono" : "p.prose", text);
}

async function rowDetail(row) {
  return h(
    "div.stack",
    await detailHeading(row),
    row.lines.length > 0 && h("p.prose", row.lines.join("\n")),
    row.note && !row.diff ? h("p.muted", row.note) : null,
    row.body ? h("pre", row.body) : null,
    row.diff ? await renderDiff(row.diff) : null,
  );
}

function rowButton(row) {
  const rest = row.lines.join(" ").slice(0, 300);
  async function onclick() {
    const details = await Promise.all((row.parts ?? [row]).map(rowDetail));
    showDialog(`${row.who} at ${formatClock(row.time)}`, details);
  }
  return h(
    "button.event",
    { class: row.tone, "data-kind": row.kind, onclick },
    h("time", formatClock(row.time)),
    h("span.who.clip", { title: row.who }, row.who),
    h("span.mark", SYMBOLS[row.kind] ?? "•"),
    h("span.text.grow.clip", row.text.slice(0, 300), rest && h("span.muted", ` · ${rest}`)),
    h("span.note", row.note),
  );
}

/** Returns the timeline, which its `update()` draws. With `isRaw`, it shows every event as JSON. */
export function timelineView(feed, { isRaw }) {
  const showReads = h("input", { type: "checkbox", onchange: update });
  const total = h("span.muted");
  const visibleRows = h("div.shown");
  const track = h("div", visibleRows);
  const viewport = h("div.events", { onscroll }, track);
  const header = isRaw ? total : h("label.ticked.muted.show-reads", showReads, "Show reads and searches");
  const element = h("div.stack", header, viewport);
  let rows = [];
  let buttons = new Map();
  let scrollTop = 0;
  let isAtEnd = true;
  let isLoading = false;
  let isUpdateScheduled = false;

  function onscroll() {
    scrollTop = viewport.scrollTop;
    isAtEnd = scrollTop + viewport.clientHeight >= viewport.scrollHeight - 4;
    draw();
  }

  /** Puts these rows in the page. One that is already there is left in place, and so keeps the focus. */
  function showRows(wanted) {
    const previous = buttons;
    buttons = new Map();
    for (const row of wanted) {
      const key = `${row.seq} ${row.kind} ${row.note}`;
      buttons.set(key, previous.get(key) ?? rowButton(row));
    }
    for (const [key, button] of previous) {
      if (!buttons.has(key)) button.remove();
    }
    for (const [index, button] of [...buttons.values()].entries()) {
      const current = visibleRows.children[index] ?? null;
      if (current !== button) visibleRows.insertBefore(button, current);
    }
  }

  async function loadEarlier() {
    isLoading = true;
    try {
      await feed.loadEarlier();
    } finally {
      isLoading = false;
    }
  }

  function draw() {
    const first = Math.max(0, Math.floor(viewport.scrollTop / ROW_HEIGHT) - OVERSCAN_ROWS);
    const count = Math.ceil(innerHeight / ROW_HEIGHT) + 2 * OVERSCAN_ROWS;
    showRows(rows.slice(first, first + count));
    visibleRows.style.translate = `0 ${first * ROW_HEIGHT}px`;
    if (first === 0 && feed.hasEarlier && !isLoading && element.isConnected) loadEarlier();
  }

  function update() {
    isUpdateScheduled = false;
    if (!element.isConnected) return;
    const topSeq = rows[Math.floor(scrollTop / ROW_HEIGHT)]?.seq ?? 0;
    rows = isRaw ? feed.events.map(rawRow) : [...eventRows(feed, showReads.checked), ...runningRows(feed)];
    fill(total, formatCount(feed.events.at(-1).seq, "event"));
    track.style.height = `${rows.length * ROW_HEIGHT}px`;
    if (isAtEnd) {
      viewport.scrollTop = viewport.scrollHeight;
    } else {
      // The row at the top stays there, although rows may have been added before it.
      const topIndex = rows.findLastIndex((row) => row.seq <= topSeq);
      viewport.scrollTop = Math.max(0, topIndex) * ROW_HEIGHT + (scrollTop % ROW_HEIGHT);
    }
    scrollTop = viewport.scrollTop;
    draw();
  }

  function scheduleUpdate() {
    if (isUpdateScheduled) return;
    isUpdateScheduled = true;
    requestAnimationFrame(update);
  }

  feed.addEventListener("events", scheduleUpdate);
  feed.addEventListener("result", scheduleUpdate);
  return Object.assign(element, { update });
}
