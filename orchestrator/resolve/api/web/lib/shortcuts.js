// Handles keyboard shortcuts, which act only while nothing is being typed.
import { h } from "./dom.js";
import { showDialog } from "./ui.js";

const TAKES_OWN_KEYS = "input:not([type=checkbox]), textarea, select, dialog, [contenteditable], [data-keys]";
const shortcuts = new Set();
let previousKey = "";

/** Adds a shortcut, which lasts until the signal. `keys` is one key, or two with a space between them. */
export function addShortcut(keys, label, action, signal) {
  if (signal?.aborted) return;
  const shortcut = { keys, label, action };
  shortcuts.add(shortcut);
  signal?.addEventListener("abort", () => shortcuts.delete(shortcut));
}

function shortcutRow({ keys, label }) {
  const keycaps = keys.split(" ").map((key) => h("kbd", key));
  return [h("dt", keycaps), h("dd", label)];
}

export function showShortcuts() {
  showDialog("Keys", h("dl.facts", [...shortcuts].map(shortcutRow)));
}

/** Returns whether a key press in a text box should send its text. */
export const isSendKey = (event) => event.key === "Enter" && !event.shiftKey && !event.isComposing;

const findShortcut = (keys) => [...shortcuts].findLast((shortcut) => shortcut.keys === keys);

addEventListener("keydown", (event) => {
  const isTyping = event.target.closest?.(TAKES_OWN_KEYS);
  if (isTyping || event.defaultPrevented || event.ctrlKey || event.metaKey || event.altKey) return;
  const shortcut = findShortcut(`${previousKey} ${event.key}`) ?? findShortcut(event.key);
  previousKey = shortcut ? "" : event.key;
  if (!shortcut) return;
  event.preventDefault();
  shortcut.action();
});
