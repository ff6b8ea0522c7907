// Shows a shell in the workspace's sandbox. The server emulates the terminal; this draws its rows and sends the keys.
import { openSocket } from "../lib/api.js";
import { fill, h, loadStylesheet } from "../lib/dom.js";
import { describeLeftOut, formatCount } from "../lib/format.js";
import { button } from "../lib/ui.js";
import { ownTerminal } from "./own-terminal.js";
import { isUnfinished } from "./status.js";
import { encodeKey, encodePaste } from "./terminal-input.js";

await loadStylesheet(import.meta.resolve("./terminal.css"));

const MAX_SCROLLBACK_ROWS = 2000;
const MIN_CELLS = 2;
const MAX_CELLS = 500;
const PADDING = 10;
const RULER_LENGTH = 100;
const MODIFIER_KEYS = ["Control", "Meta", "Shift", "Alt"];
const IDLE_TEXT = "Your changes to the files in /workspace are kept. What you type and see is not stored.";
const TEMPORARY_TEXT =
  "A run or another terminal was using the files, so this shell has a temporary copy. What you change here is not kept.";

/** Returns how many cells fit along one side of the screen. */
function countCells(pixels, cellPixels) {
  const cells = Math.floor((pixels - 2 * PADDING) / cellPixels);
  return Math.max(MIN_CELLS, Math.min(MAX_CELLS, cells));
}

/** Returns one frame that has the effect of both. */
function mergeFrames(older, newer) {
  const past = newer.wipe ? newer.past : [...older.past, ...newer.past];
  return {
    ...newer,
    wipe: newer.wipe || older.wipe,
    past: past.slice(-MAX_SCROLLBACK_ROWS),
    rows: { ...older.rows, ...newer.rows },
  };
}

export function terminalPane(page) {
  const scrollback = h("div");
  const rows = h("div.rows", h("p.idle", IDLE_TEXT));
  const cursor = h("div.cursor", { hidden: true });
  const ruler = h("span.ruler", { ariaHidden: "true" }, "0".repeat(RULER_LENGTH));
  const input = h("textarea", {
    "aria-label": "Terminal",
    autocapitalize: "off",
    autocomplete: "off",
    spellcheck: false,
    oninput: sendTypedText,
  });
  const screen = h(
    "div.screen",
    { tabIndex: -1, "data-keys": "", onkeydown, onpaste, onmouseup },
    ruler,
    scrollback,
    h("div.live", rows, cursor, input),
  );
  const status = h("span.muted.grow", { role: "status" }, "A shell in the sandbox.");
  const toggle = button("Open a terminal", () => (socket ? close() : open()), { kind: "primary" });
  const temporaryNotice = h("p.notice.warn", { hidden: true }, TEMPORARY_TEXT);
  const element = h("div.stack.terminal", h("div.row", status, toggle), temporaryNotice, screen);
  let socket = null;
  let closed; // It resolves once the server has saved the terminal's changes.
  let isUsed = false;
  let isClosing = false;
  let latestFrame = null;
  let pendingFrame = null;
  let size; // It is [columns, rows].

  const focusInput = () => input.focus({ preventScroll: true });

  function scrollToEnd() {
    screen.scrollTop = screen.scrollHeight;
  }

  function send(message) {
    if (socket?.readyState === WebSocket.OPEN) socket.send(JSON.stringify(message));
  }

  function sendKeys(text) {
    isUsed = true;
    send({ keys: text.toWellFormed() });
    scrollToEnd();
  }

  function resize() {
    if (!screen.clientWidth) return;
    const { width, height } = ruler.getBoundingClientRect();
    const previous = size;
    size = [countCells(screen.clientWidth, width / RULER_LENGTH), countCells(screen.clientHeight, height)];
    if (String(size) !== String(previous)) send({ size });
  }

  /** Opens a terminal, once the last one has closed. If the workspace is in use, it gets a temporary copy. */
  async function open() {
    await closed;
    await page.reload();
    if (!socket && !element.hidden && !page.signal.aborted) connect(isUnfinished(page.workspace.last_run));
  }

  /** Ends the shell, and resolves once the workspace is free. */
  async function close() {
    isClosing = true;
    if (socket?.readyState === WebSocket.CONNECTING) socket.addEventListener("open", () => send({ close: true }));
    else send({ close: true });
    await closed;
  }

  /** Swaps an unused temporary copy for the workspace's own files, as soon as they are free. */
  function refresh() {
    if (!socket || ownTerminal.close || isClosing || isUnfinished(page.workspace.last_run)) return;
    if (isUsed) status.textContent = "The workspace is free now. Close this terminal and open another to change it.";
    else close().then(open);
  }

  function connect(isTemporary) {
    resize();
    isUsed = false;
    isClosing = false;
    if (!isTemporary) ownTerminal.close = close;
    temporaryNotice.hidden = !isTemporary;
    let closingText = "The connection to the terminal was lost.";
    socket = openSocket(`${page.path}/terminal?columns=${size[0]}&rows=${size[1]}&temporary=${isTemporary}`);
    socket.onopen = () => send({ size });
    socket.onmessage = ({ data }) => {
      const { frame, note, ended, error } = JSON.parse(data);
      if (frame) queueFrame(frame);
      if (note) status.textContent = note;
      if (ended) closingText = isTemporary ? "The shell has ended, and its copy is gone." : describeEnding(ended);
      if (error) closingText = error;
    };
    socket.onclose = () => {
      socket = null;
      latestFrame = null;
      if (ownTerminal.close === close) ownTerminal.close = null;
      cursor.hidden = true;
      temporaryNotice.hidden = true;
      status.textContent = closingText;
      toggle.textContent = "Open a terminal";
      toggle.className = "primary";
    };
    closed = new Promise((resolve) => socket.addEventListener("close", resolve));
    toggle.textContent = "Close";
    toggle.className = "";
    status.textContent = "Starting the sandbox…";
    fill(scrollback);
    fill(rows);
    if (!document.activeElement.closest("dialog, .chat")) focusInput();
  }

  /** Schedules a frame for painting. Frames that come faster than they can be painted are merged. */
  function queueFrame(frame) {
    if (!latestFrame)
      status.textContent = "Press Shift+Esc to move the focus out of the terminal. Leaving this page ends the shell.";
    if (!pendingFrame) requestAnimationFrame(paint);
    pendingFrame = mergeFrames(pendingFrame ?? { past: [], rows: {} }, frame);
    latestFrame = frame;
  }

  function paintScrollback(frame) {
    if (frame.wipe) fill(scrollback);
    scrollback.append(...frame.past.map(terminalRow));
    const excess = scrollback.children.length - MAX_SCROLLBACK_ROWS;
    for (let removed = 0; removed < excess; removed++) scrollback.firstChild.remove();
    scrollback.hidden = frame.alternate;
  }

  function paintRows(frame) {
    const rowCount = frame.size[1];
    while (rows.children.length < rowCount) rows.append(terminalRow([]));
    while (rows.children.length > rowCount) rows.lastChild.remove();
    for (const [index, spans] of Object.entries(frame.rows)) rows.children[index]?.replaceWith(terminalRow(spans));
  }

  function paintCursor(frame) {
    cursor.hidden = !(frame.cursor && socket);
    if (!frame.cursor) return;
    const [column, row] = frame.cursor;
    for (const element of [cursor, input]) element.style.translate = `${column}ch ${row}lh`;
  }

  function paint() {
    const frame = pendingFrame;
    pendingFrame = null;
    const wasAtEnd = screen.scrollTop + screen.clientHeight >= screen.scrollHeight - 2 * PADDING;
    paintScrollback(frame);
    paintRows(frame);
    paintCursor(frame);
    if (wasAtEnd) scrollToEnd();
  }

  function onkeydown(event) {
    if (!socket) return;
    if (event.key === "Escape" && event.shiftKey) {
      toggle.focus();
      return;
    }
    const isCopying = String(getSelection()) && (event.ctrlKey || event.metaKey) && event.key.toLowerCase() === "c";
    if (isCopying || MODIFIER_KEYS.includes(event.key)) return;
    focusInput();
    const sequence = encodeKey(event, latestFrame?.cursor_keys);
    if (sequence === null) return;
    event.preventDefault();
    sendKeys(sequence);
  }

  function onpaste(event) {
    event.preventDefault();
    sendKeys(encodePaste(event.clipboardData.getData("text"), latestFrame?.bracketed_paste));
  }

  function onmouseup() {
    if (!String(getSelection())) focusInput();
  }

  function sendTypedText(event) {
    if (event.isComposing || !input.value) return;
    sendKeys(input.value.replaceAll("\n", "\r"));
    input.value = "";
  }

  function show() {
    if (!socket || isClosing) return open();
    scrollToEnd();
    focusInput();
  }

  /** Closes a terminal in which nothing was typed, so that a look at this tab does not keep the workspace busy. */
  function hide() {
    if (!isUsed) close();
  }

  input.addEventListener("compositionend", sendTypedText);
  new ResizeObserver(resize).observe(screen);
  page.signal.addEventListener("abort", () => socket?.close());
  // A browser may keep a page that was left, with its socket, for the Back button.
  addEventListener("pagehide", () => socket?.close(), { signal: page.signal });
  return { element, refresh, show, hide };
}

function describeEnding({ files, left_out: leftOut }) {
  const saved = files.length ? `Kept your changes to ${formatCount(files.length, "file")}.` : "No file was changed.";
  const dropped = describeLeftOut(leftOut).slice(0, 20);
  const warning = dropped.length ? ` Not kept: ${dropped.join(", ")}.` : "";
  return `The shell has ended. ${saved}${warning}`;
}

function cssColour(name) {
  if (!name) return null;
  return name.startsWith("#") ? name : `var(--ansi-${name})`;
}

const terminalRow = (spans) => h("div", spans.map(terminalSpan));

function terminalSpan([text, foreground, background, flags, cells]) {
  if (!(foreground || background || flags || cells)) return text;
  const isReversed = flags.includes("r");
  const style = {
    color: isReversed ? (cssColour(background) ?? "var(--paper)") : (cssColour(foreground) ?? ""),
    background: isReversed ? (cssColour(foreground) ?? "var(--ink)") : (cssColour(background) ?? ""),
    width: cells ? `${cells}ch` : "",
  };
  return h("span", { style, class: [...flags].map((flag) => `is-${flag}`).join(" ") }, text);
}
