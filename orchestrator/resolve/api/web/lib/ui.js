// Holds the components that all pages share. A tone is good, bad, warn, busy or plain.
import { h } from "./dom.js";

const TONE_CLASSES = { muted: "plain", active: "busy", warning: "warn" };

/** Returns the pages' tone for one that the server names. */
export const toneClass = (tone) => TONE_CLASSES[tone] ?? tone;

export const badge = (text, tone = "plain") => h("span.badge", { class: tone }, text);

/** Shows as code what a sentence has between backticks, which is how the program's messages quote commands. */
export function withInlineCode(text) {
  // `split` puts what the pattern captured at the odd indexes.
  return text.split(/`([^`]+)`/).map((part, index) => (index % 2 ? h("code.quoted", part) : part));
}

export function field(label, control, hint) {
  return h("label.field", h("span", label), control, hint && h("small.muted", hint));
}

/** Returns a `select` of `{value: label}`. */
export function select(labels, selected) {
  const options = Object.entries(labels).map(([value, label]) =>
    h("option", { value, selected: value === selected }, label),
  );
  return h("select", options);
}

/** Returns a folded group of fields. */
export const moreFields = (title, ...fields) => h("details.more", h("summary", title), h("div.stack", fields));

/** Returns what stands in place of content that is not there. */
export function emptyState(title, ...lines) {
  const paragraphs = lines.map((line) => h("p", line));
  return h("div.empty", h("h2", title), paragraphs);
}

/** Returns a notice that is hidden until its `show(error)` is called. */
export function errorNotice() {
  const element = h("p.notice.bad", { role: "alert", hidden: true });
  element.show = (error) => {
    element.hidden = false;
    element.textContent = error.message;
  };
  return element;
}

/** Returns a button. `kind` is primary, danger or quiet. While an async action runs, further presses do nothing. */
export function button(label, action, { kind, ...properties } = {}) {
  const element = h("button", { type: "button", class: kind, ...properties }, label);
  element.addEventListener("click", async (event) => {
    if (!action || element.ariaBusy) return;
    element.ariaBusy = "true";
    try {
      await action(event);
    } finally {
      element.ariaBusy = null;
    }
  });
  return element;
}

/**
 * Shows a modal dialog. Resolves to true once `action` has succeeded, and to false if the dialog is dismissed.
 * If `action` throws, the dialog shows the error and stays open. `confirm` is the label of the submit button.
 */
export function showDialog(title, body, { confirm, kind = "primary", action } = {}) {
  const notice = errorNotice();
  const submit = confirm && button(confirm, null, { kind, type: "submit" });
  const dismiss = button(confirm ? "Cancel" : "Close", () => dialog.close());
  const form = h(
    "form.stack",
    { onsubmit, onkeydown },
    h("h2", title),
    body,
    notice,
    h("div.row.end", dismiss, submit),
  );
  const dialog = h("dialog", { "aria-label": title }, form);

  async function onsubmit() {
    if (submit.ariaBusy) return;
    submit.ariaBusy = "true";
    try {
      await action?.();
      dialog.close("done");
    } catch (error) {
      notice.show(error);
    }
    submit.ariaBusy = null;
  }

  function onkeydown(event) {
    if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) submit?.click();
  }

  document.body.append(dialog);
  dialog.showModal();
  return new Promise((resolve) => {
    dialog.onclose = () => {
      dialog.remove();
      resolve(dialog.returnValue === "done");
    };
  });
}

/** Shows a message for a few seconds. An error or a long text stays longer. */
export function showToast(text, tone = "plain") {
  const container = document.querySelector("#toasts") ?? document.body.appendChild(h("div#toasts", { role: "status" }));
  const toast = h("div.toast", { class: tone, onclick: () => toast.remove() }, text);
  container.append(toast);
  const minMilliseconds = tone === "bad" ? 10000 : 4000;
  setTimeout(() => toast.remove(), Math.max(minMilliseconds, 60 * text.length));
}

/**
 * Returns a choice among `{value: label}`. `kind` is tabs or segments. Its `choose(value)` acts as a press does, and its
 * `mark(value)` only shows the value as chosen.
 */
export function tabList(labels, initial, onChoose, kind = "tabs") {
  const tabs = new Map();

  function markSelected(selected) {
    for (const [value, tab] of tabs) tab.ariaSelected = String(value === selected);
  }

  function choose(value) {
    markSelected(value);
    return onChoose(value);
  }

  function onkeydown(event) {
    const all = [...tabs.values()];
    const index = all.indexOf(event.target);
    const next = { ArrowLeft: index - 1, ArrowRight: (index + 1) % all.length, Home: 0, End: -1 }[event.key];
    if (next === undefined || event.altKey || event.metaKey) return;
    event.preventDefault();
    all.at(next).focus();
  }

  for (const [value, label] of Object.entries(labels)) {
    tabs.set(value, h("button", { type: "button", role: "tab", onclick: () => choose(value) }, label));
  }
  markSelected(initial);
  return Object.assign(h("div", { class: kind, role: "tablist", onkeydown }, [...tabs.values()]), {
    choose,
    mark: markSelected,
  });
}
