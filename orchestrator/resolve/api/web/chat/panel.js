// Manages the chat's floating panel: opening it, moving it, quoting into it, and popping it out.
import { get, url } from "../lib/api.js";
import { fill, h } from "../lib/dom.js";
import { currentPath, matchRoute } from "../lib/router.js";
import { addShortcut } from "../lib/shortcuts.js";
import { button, showToast } from "../lib/ui.js";
import { loadState, saveState } from "./storage.js";
import { defaultSubject } from "./subjects.js";

const MIN_WIDTH = 320;
const MIN_HEIGHT = 320;
const WORKSPACE_PREFIX = "workspace:";
const PAGES_WITH_SUBJECT = [{ path: "/workspaces/:workspace(?:/.*)?" }, { path: "/runs/:run" }];
let panel = null;
let view = null;
let previousFocus = null;

/** Keeps a value within bounds. If they conflict, `max` wins. */
const clamp = (value, min, max) => Math.min(Math.max(value, min), max);

export default function installChat() {
  const toggle = () => (panel ? closePanel() : openPanel());
  const chatButton = button("Chat", toggle, { kind: "quiet", title: "Ask about the files (c)" });
  function updateButton() {
    chatButton.hidden = !hasSubject();
  }
  updateButton();
  addEventListener("identified", updateButton);
  document.querySelector("#tools").prepend(chatButton);
  addShortcut("c", "Ask about the files, quoting what is selected", openPanel);
  addEventListener("resize", () => {
    if (panel) positionPanel();
  });
  addEventListener("signed-out", closePanel);
  addEventListener("pointerup", (event) => {
    if (panel && !panel.contains(event.target)) setTimeout(() => view?.quoteSelection());
  });
}

/** Returns whether there is anything to ask about. A git URL can be asked about only in a workspace. */
const hasSubject = () => Boolean(defaultSubject() ?? matchRoute(PAGES_WITH_SUBJECT).params?.workspace);

/** Returns what the page is about, or else the default. */
async function subjectOfPage() {
  const { workspace, run } = matchRoute(PAGES_WITH_SUBJECT).params ?? {};
  if (workspace) return { workspace };
  if (!run) return defaultSubject();
  const { repo } = await get(url`/v1/runs/${run}`);
  if (repo?.startsWith(WORKSPACE_PREFIX)) return { workspace: repo.slice(WORKSPACE_PREFIX.length) };
  return repo?.startsWith("/") ? { repo } : defaultSubject();
}

async function openPanel() {
  if (currentPath() === "/chat") {
    document.querySelector(".chat textarea")?.focus();
    return;
  }
  if (!hasSubject()) return;
  if (!panel) previousFocus = document.activeElement;
  await showSubject(await subjectOfPage());
}

async function showSubject(subject) {
  const { chatView, selectedText } = await import("./view.js");
  const quote = selectedText();
  if (!panel || JSON.stringify(subject) !== JSON.stringify(view.subject)) {
    const tools = [
      button("↗", popOut, { kind: "quiet", title: "Pop out", "aria-label": "Pop out" }),
      button("×", closePanel, { kind: "quiet", title: "Close (Esc)", "aria-label": "Close the chat" }),
    ];
    view?.close();
    view = chatView(subject, tools, showSubject, closePanel);
    drawPanel();
  }
  view.focus(quote);
}

function drawPanel() {
  if (!panel) {
    panel = h("aside.chat-panel", { "aria-label": "Chat", "data-keys": "", tabIndex: -1, onkeydown });
    document.body.append(panel);
  }
  const topLeftGrip = h("div.chat-grip.nw");
  const bottomRightGrip = h("div.chat-grip.se");
  fill(panel, view.element, topLeftGrip, bottomRightGrip);
  makeDraggable(view.element.querySelector("header"), (box, x, y) => ({ left: box.left + x, top: box.top + y }));
  makeDraggable(bottomRightGrip, (box, x, y) => ({ width: box.width + x, height: box.height + y }));
  makeDraggable(topLeftGrip, resizeFromTopLeft);
  positionPanel();
}

function resizeFromTopLeft(box, draggedX, draggedY) {
  const x = Math.min(draggedX, box.width - MIN_WIDTH);
  const y = Math.min(draggedY, box.height - MIN_HEIGHT);
  return { left: box.left + x, top: box.top + y, width: box.width - x, height: box.height - y };
}

function closePanel() {
  view?.close();
  panel?.remove();
  panel = null;
  view = null;
  previousFocus?.focus();
}

function onkeydown(event) {
  if (event.defaultPrevented || event.repeat || event.ctrlKey || event.metaKey || event.altKey) return;
  if (event.key === "Escape") {
    closePanel();
  } else if (event.key === "c" && !event.target.closest("textarea, input, select")) {
    event.preventDefault();
    openPanel();
  }
}

/** Moves the chat to a new window, which finds the draft and the thread in the browser's storage. */
function popOut() {
  const { width, height } = panel.getBoundingClientRect();
  const address = `#/chat?${new URLSearchParams(view.subject)}`;
  const popup = window.open(address, "resolve-chat", `popup,width=${width + 80},height=${height}`);
  if (popup) closePanel();
  else showToast("The browser blocked the new window.", "bad");
}

/** Puts the panel where it was left, but wholly inside the window. */
function positionPanel() {
  const maxWidth = document.body.clientWidth;
  const maxHeight = innerHeight;
  const saved = loadState("place", { width: 440, height: 640, left: maxWidth - 460, top: maxHeight - 660 });
  const width = clamp(saved.width, MIN_WIDTH, maxWidth);
  const height = clamp(saved.height, MIN_HEIGHT, maxHeight);
  const left = clamp(saved.left, 0, maxWidth - width);
  const top = clamp(saved.top, 0, maxHeight - height);
  for (const [name, pixels] of Object.entries({ width, height, left, top })) panel.style[name] = `${pixels}px`;
}

/** Lets `handle` be dragged. `changeBox(box, x, y)` returns what a drag by that distance changes of the panel's box. */
function makeDraggable(handle, changeBox) {
  handle.onpointerdown = (down) => {
    if (down.button || down.target.closest("button, select")) return;
    const { left, top, width, height } = panel.getBoundingClientRect();
    const box = { left, top, width, height };
    down.preventDefault();
    handle.setPointerCapture(down.pointerId);
    handle.onpointermove = (move) => {
      saveState("place", { ...box, ...changeBox(box, move.clientX - down.clientX, move.clientY - down.clientY) });
      positionPanel();
    };
    handle.onlostpointercapture = () => {
      handle.onpointermove = null;
    };
  };
}
