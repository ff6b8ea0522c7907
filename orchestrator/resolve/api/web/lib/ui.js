// The shared pieces. A tone is good, bad, warn, busy or plain.
import { h } from "./dom.js";

export const badge = (text, tone = "plain") => h("span.badge", { class: tone }, text);
export const field = (label, control, hint) => h("label.field", h("span", label), control, hint && h("small.muted", hint));
export const empty = (title, ...rest) => h("div.empty", h("h2", title), rest.map((each) => h("p", each)));

/** Hidden until it is given an error to `tell`. */
export function faultLine() {
  const element = h("p.notice.bad", { role: "alert", hidden: true });
  return Object.assign(element, { tell: (error) => void Object.assign(element, { hidden: false, textContent: error.message }) });
}

/** `kind` is primary, danger or quiet. While an async action runs, further presses do nothing. */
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

/** Gives true once `action` has succeeded, false if it is dismissed. A refusal is shown in it, and it stays open. */
export function dialog(title, body, { confirm, kind = "primary", action } = {}) {
  const fault = faultLine();
  const submit = confirm && button(confirm, null, { kind, type: "submit" });
  async function onsubmit() {
    if (submit.ariaBusy) return;
    submit.ariaBusy = "true";
    try {
      await action?.();
      element.close("done");
    } catch (error) {
      fault.tell(error);
    }
    submit.ariaBusy = null;
  }
  const onkeydown = (event) => event.key === "Enter" && (event.ctrlKey || event.metaKey) ? submit?.click() : undefined;
  const element = h("dialog", { "aria-label": title },
    h("form.stack", { onsubmit, onkeydown }, h("h2", title), body, fault,
      h("div.row.end", button(confirm ? "Cancel" : "Close", () => element.close()), submit)));
  document.body.append(element);
  element.showModal();
  return new Promise((done) => (element.onclose = () => (element.remove(), done(element.returnValue === "done"))));
}

export function toast(text, tone = "plain") {
  const shelf = document.querySelector("#toasts") ?? document.body.appendChild(h("div#toasts", { role: "status" }));
  const element = shelf.appendChild(h("div.toast", { class: tone, onclick: () => element.remove() }, text));
  setTimeout(() => element.remove(), Math.max(tone === "bad" ? 10000 : 4000, 60 * text.length));
}

/** One choice of `{value: label}`. `kind` is tabs or segments. Its `choose(value)` acts as a press does. */
export function choices(labels, chosen, onchoose, kind = "tabs") {
  const values = Object.keys(labels);
  const mark = (value) => buttons.forEach((each, index) => (each.ariaSelected = String(values[index] === value)));
  const choose = (value) => (mark(value), onchoose(value));
  const buttons = values.map((value) => h("button", { type: "button", role: "tab", onclick: () => void choose(value) }, labels[value]));
  mark(chosen);
  return Object.assign(h("div", { class: kind, role: "tablist" }, buttons), { choose });
}
