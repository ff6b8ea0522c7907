// Encodes key presses and pasted text as an xterm does.

const PLAIN_KEYS = { Enter: "\r", Backspace: "\x7f", Tab: "\t", Escape: "\x1b" };
const CURSOR_KEYS = { ArrowUp: "A", ArrowDown: "B", ArrowRight: "C", ArrowLeft: "D", Home: "H", End: "F" };
const LETTERED_FUNCTION_KEYS = { F1: "P", F2: "Q", F3: "R", F4: "S" };
const NUMBERED_KEYS = { Insert: 2, Delete: 3, PageUp: 5, PageDown: 6, F5: 15, F6: 17, F7: 18, F8: 19, F9: 20, F10: 21 };
const CONTROL_SYMBOLS = { " ": "\0", "/": "\x1f", "?": "\x7f" };

/** Returns xterm's parameter for the modifier keys, or null if none is held. */
function modifierParameter({ shiftKey, altKey, ctrlKey }) {
  let bits = 0;
  if (shiftKey) bits += 1;
  if (altKey) bits += 2;
  if (ctrlKey) bits += 4;
  return bits ? bits + 1 : null;
}

/** Returns the escape sequence of a cursor, editing or function key, or null for any other. */
function encodeSpecialKey(event, isApplicationCursor) {
  const { key } = event;
  const modifier = modifierParameter(event);
  const letter = CURSOR_KEYS[key] ?? LETTERED_FUNCTION_KEYS[key];
  if (letter && modifier) return `\x1b[1;${modifier}${letter}`;
  if (letter) return isApplicationCursor || key in LETTERED_FUNCTION_KEYS ? `\x1bO${letter}` : `\x1b[${letter}`;
  if (key in NUMBERED_KEYS) return modifier ? `\x1b[${NUMBERED_KEYS[key]};${modifier}~` : `\x1b[${NUMBERED_KEYS[key]}~`;
  return key === "Tab" && event.shiftKey ? "\x1b[Z" : null;
}

/** Returns what to send for a key, or null if the key is the browser's or will arrive as text. */
export function encodeKey(event, isApplicationCursor) {
  const { key, shiftKey, altKey, ctrlKey } = event;
  if (event.metaKey || event.isComposing || event.getModifierState("AltGraph")) return null;
  if (shiftKey && key === "Insert") return null;
  const special = encodeSpecialKey(event, isApplicationCursor);
  if (special) return special;
  const prefix = altKey ? "\x1b" : "";
  if (key in PLAIN_KEYS) return prefix + PLAIN_KEYS[key];
  const isPrintableAscii = /^[ -~]$/.test(key);
  if (!isPrintableAscii) return null;
  if (!ctrlKey) return altKey ? prefix + key : null;
  const hasControlCode = /^[@-_a-z]$/.test(key);
  const isBrowserShortcut = shiftKey && /[a-z]/i.test(key);
  if (hasControlCode && !isBrowserShortcut) return prefix + String.fromCharCode(key.charCodeAt(0) & 0x1f);
  return CONTROL_SYMBOLS[key] ?? null;
}

/** Returns what to send for pasted text. Control characters are dropped, so that it cannot end its own bracket. */
export function encodePaste(text, isBracketed) {
  const plain = text.replace(/\r?\n/g, "\r").replace(/[^\t\r\P{Cc}]/gu, "");
  return isBracketed ? `\x1b[200~${plain}\x1b[201~` : plain;
}
