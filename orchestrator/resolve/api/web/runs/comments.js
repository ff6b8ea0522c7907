// Keeps the comments that a person has written on a run's diff and has not sent yet.
import { h } from "../lib/dom.js";
import { showInvisible } from "../lib/render.js";
import { isSendKey } from "../lib/shortcuts.js";
import { button } from "../lib/ui.js";

const MAX_QUOTED_CHARACTERS = 200;

/** Names the line that a comment is about. A removed line has its number in the old file. */
export const placeOf = ({ path, line, isRemoved }) => `${path}:${line}${isRemoved ? " (removed)" : ""}`;

function quoteComment(comment) {
  const code = showInvisible(comment.code.trim()).slice(0, MAX_QUOTED_CHARACTERS);
  return `${placeOf(comment)}: ${comment.text.trim()}${code && `\n> ${code}`}`;
}

/** Returns one message that holds the person's own text, and then each comment with its line. */
export const composeMessage = (text, comments) => [text.trim(), ...comments.map(quoteComment)].join("\n\n").trim();

/**
 * Holds `{path, line, isRemoved, code, text}` for each comment, for as long as the browser's tab is open.
 * It emits `change`, and `send` when the person asks to send the comments.
 */
export class Comments extends EventTarget {
  #storageKey;

  constructor(runId) {
    super();
    this.#storageKey = `comments:${runId}`;
    this.all = JSON.parse(sessionStorage[this.#storageKey] ?? "[]");
  }

  get written() {
    return this.all.filter((comment) => comment.text.trim());
  }

  add(place) {
    const comment = { ...place, text: "" };
    this.all.push(comment);
    return comment;
  }

  remove(...comments) {
    this.all = this.all.filter((comment) => !comments.includes(comment));
    this.save();
  }

  save() {
    sessionStorage[this.#storageKey] = JSON.stringify(this.written);
    this.dispatchEvent(new Event("change"));
  }
}

/** Returns the box in which a comment is written. `onLeave` gives the keyboard back to the diff. */
export function commentBox(comments, comment, onLeave) {
  const input = h("textarea", {
    rows: 1,
    value: comment.text,
    placeholder: "What should change here?",
    "aria-label": `Your comment on ${placeOf(comment)}`,
    oninput,
    onkeydown,
  });
  const hint = h("small.muted.grow", h("span.keys", "Enter keeps it for your next message. Ctrl+Enter sends it now."));
  const remove = button("Remove", discard, { kind: "quiet" });
  const element = h("div.line-note.comment.busy", input, h("div.row.end", hint, remove));

  function oninput() {
    comment.text = input.value;
    comments.save();
  }

  function discard() {
    onLeave();
    comments.remove(comment);
  }

  function onkeydown(event) {
    if (!isSendKey(event) && (event.key !== "Escape" || event.isComposing)) return;
    event.preventDefault();
    if (!comment.text.trim()) return discard();
    onLeave();
    if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) comments.dispatchEvent(new Event("send"));
  }

  function removeIfGone() {
    if (!comments.all.includes(comment)) element.remove();
    if (!element.parentNode) comments.removeEventListener("change", removeIfGone);
  }

  comments.addEventListener("change", removeIfGone);
  return element;
}
