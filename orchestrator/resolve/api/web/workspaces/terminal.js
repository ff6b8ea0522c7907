// A shell in the workspace's sandbox. The server emulates the terminal; this draws its rows and sends the keys.
import { socket } from "../lib/api.js";
import { fill, h, stylesheet } from "../lib/dom.js";
import { count } from "../lib/format.js";
import { button } from "../lib/ui.js";
import { pasted, sequenceOf } from "./sequences.js";

await stylesheet(import.meta.resolve("./terminal.css"));

const [SCROLLBACK, LARGEST, PADDING] = [2000, 500, 10];
const IDLE = "What you change in /workspace is kept; what you type and see is not.";

export function terminal(page) {
  const [past, rows, cursor, ruler] = [h("div"), h("div.rows", h("p.idle", IDLE)), h("div.cursor"), h("span.ruler", { ariaHidden: "true" }, "0".repeat(100))];
  const keys = h("textarea", { "aria-label": "Terminal", autocapitalize: "off", autocomplete: "off", spellcheck: false, oninput: typed });
  const screen = h("div.screen", { tabIndex: -1, "data-keys": "", onkeydown, onpaste, onmouseup: () => void (String(getSelection()) || focus()) }, ruler, past, h("div.live", rows, cursor, keys));
  const status = h("span.muted.grow", { role: "status" }, "A shell in the sandbox.");
  const power = button("Open a terminal", () => (line ? line.close() : connect()), { kind: "primary" });
  let [line, modes, size, waiting] = [null, {}];

  const send = (message) => void (line?.readyState === WebSocket.OPEN && line.send(JSON.stringify(message)));
  const focus = () => keys.focus({ preventScroll: true });
  const type = (text) => (send({ keys: text.toWellFormed() }), void (screen.scrollTop = screen.scrollHeight));
  function fit() {
    if (!screen.clientWidth) return;
    const cell = ruler.getBoundingClientRect();
    const fitting = [(screen.clientWidth - 2 * PADDING) / (cell.width / 100), (screen.clientHeight - 2 * PADDING) / cell.height];
    const before = String(size);
    size = fitting.map((each) => Math.max(2, Math.min(LARGEST, Math.floor(each))));
    if (String(size) !== before) send({ size });
  }
  function connect() {
    fit();
    let last = "The terminal is closed. Its changes to files are kept.";
    line = socket(`${page.path}/terminal?columns=${size[0]}&rows=${size[1]}`);
    line.onopen = () => send({ size });
    line.onmessage = ({ data }) => {
      const { frame, note, ended, error } = JSON.parse(data);
      if (frame && !modes.size) status.textContent = "Shift+Esc leaves the terminal. Closing this page ends the shell.";
      if (frame) take(frame);
      if (note) status.textContent = note;
      if (ended || error) last = error ?? kept(ended);
    };
    line.onclose = () => {
      [line, modes, cursor.hidden, status.textContent] = [null, {}, true, last];
      Object.assign(power, { textContent: "Open a terminal", className: "primary" });
    };
    Object.assign(power, { textContent: "Close", className: "" });
    status.textContent = "Starting the sandbox…";
    fill(past), fill(rows), focus();
  }
  /** Frames that come faster than they can be drawn are merged. */
  function take(frame) {
    if (!waiting) requestAnimationFrame(paint);
    const older = waiting ?? { past: [], rows: {} };
    const scrolled = [...(frame.wipe ? [] : older.past), ...frame.past].slice(-SCROLLBACK);
    modes = waiting = { ...frame, wipe: frame.wipe || older.wipe, past: scrolled, rows: { ...older.rows, ...frame.rows } };
  }
  function paint() {
    const frame = waiting;
    const wasAtEnd = screen.scrollTop + screen.clientHeight >= screen.scrollHeight - 2 * PADDING;
    waiting = undefined;
    if (frame.wipe) fill(past);
    past.append(...frame.past.map(row));
    for (let over = past.children.length - SCROLLBACK; over > 0; over--) past.firstChild.remove();
    past.hidden = frame.alternate;
    while (rows.children.length < frame.size[1]) rows.append(row([]));
    while (rows.children.length > frame.size[1]) rows.lastChild.remove();
    for (const [y, spans] of Object.entries(frame.rows)) rows.children[y]?.replaceWith(row(spans));
    cursor.hidden = !(frame.cursor && line);
    if (frame.cursor) for (const each of [cursor, keys]) each.style.translate = `${frame.cursor[0]}ch ${frame.cursor[1]}lh`;
    if (wasAtEnd) screen.scrollTop = screen.scrollHeight;
  }
  function onkeydown(event) {
    if (!line) return;
    if (event.key === "Escape" && event.shiftKey) return void power.focus();
    const isCopying = String(getSelection()) && (event.ctrlKey || event.metaKey) && event.key.toLowerCase() === "c";
    if (isCopying || ["Control", "Meta", "Shift", "Alt"].includes(event.key)) return;
    focus();
    const sequence = sequenceOf(event, modes.cursor_keys);
    if (sequence !== null) event.preventDefault(), type(sequence);
  }
  function onpaste(event) {
    event.preventDefault();
    type(pasted(event.clipboardData.getData("text"), modes.bracketed_paste));
  }
  function typed(event) {
    if (event.isComposing || !keys.value) return;
    type(keys.value.replaceAll("\n", "\r"));
    keys.value = "";
  }

  cursor.hidden = true;
  keys.addEventListener("compositionend", typed);
  new ResizeObserver(fit).observe(screen);
  page.signal.addEventListener("abort", () => line?.close());
  // A browser may keep a page that was left, with its socket, for the Back button.
  addEventListener("pagehide", () => line?.close(), { signal: page.signal });
  const show = () => void (line && ((screen.scrollTop = screen.scrollHeight), focus()));
  return { element: h("div.stack.terminal", h("div.row", status, power), screen), show };
}

function kept({ files, left_out: leftOut }) {
  const dropped = leftOut.filter((each) => each.why !== "cache").map((each) => `${each.path} (${each.why})`);
  const saved = files.length ? `Kept your changes to ${count(files.length, "file")}.` : "No file was changed.";
  return `The shell has ended. ${saved}${dropped.length ? ` Not kept: ${dropped.slice(0, 20).join(", ")}.` : ""}`;
}

const colour = (name) => (!name ? null : name.startsWith("#") ? name : `var(--ansi-${name})`);
const row = (spans) => h("div", spans.map(span));

function span([text, foreground, background, flags, cells]) {
  if (!(foreground || background || flags || cells)) return text;
  let [ink, paper] = [colour(foreground), colour(background)];
  if (flags.includes("r")) [ink, paper] = [paper ?? "var(--paper)", ink ?? "var(--ink)"];
  const style = { color: ink ?? "", background: paper ?? "", width: cells ? `${cells}ch` : "" };
  return h("span", { style, class: [...flags].map((flag) => `is-${flag}`).join(" ") }, text);
}
