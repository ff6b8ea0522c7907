// The box for a message, in which `@` finds a file. Its draft lasts as long as the browser's tab.
import { get } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { mentions } from "../lib/mentions.js";
import { button } from "../lib/ui.js";

const MODES = {
  send: ["Send", "Say what to do. @ finds a file."],
  steer: ["Steer", "Tell the agent something while it works."],
  terminal: ["Send", "A terminal holds this workspace. Close it to send a message."],
};

export function composer(page, send) {
  const key = `draft:${page.workspace.id}`;
  const text = h("textarea", { rows: 2, "aria-label": "Message", value: sessionStorage[key] ?? "", oninput: keep, onkeydown });
  const offers = mentions(text, () => get(`${page.path}/tree`, {}, page.signal), (path) => `@${path}`);
  const submit = button("Send", sendDraft, { kind: "primary" });

  async function sendDraft() {
    const draft = text.value;
    if (!draft.trim()) return;
    offers.forget();
    await send(draft);
    if (text.value === draft) text.value = sessionStorage[key] = "";
  }
  function keep() {
    sessionStorage[key] = text.value;
  }
  function onkeydown(event) {
    if (event.isComposing) return;
    if (event.key === "Escape") text.blur();
    if (event.key === "Enter" && !event.shiftKey) event.preventDefault(), submit.click();
  }
  function insert(more, onItsOwnLine = false) {
    const gap = onItsOwnLine ? /[^\n]$/.test(text.value) && "\n\n" : /\S$/.test(text.value) && " ";
    text.value += (gap || "") + more;
    text.focus();
    keep();
  }
  function adapt(mode) {
    [submit.textContent, text.placeholder] = MODES[mode];
    submit.disabled = mode === "terminal";
  }
  return Object.assign(h("div.composer", h("div", offers, text, submit)), { insert, adapt });
}
