// Holds the box for a message, in which `@` finds a file. Its draft lasts as long as the browser's tab.
import { get } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { mentionList } from "../lib/mentions.js";
import { isSendKey } from "../lib/shortcuts.js";
import { button } from "../lib/ui.js";

const MODES = {
  send: { label: "Send", placeholder: "Say what to do. @ finds a file." },
  steer: { label: "Steer", placeholder: "Tell the agent something while it works." },
  terminal: { label: "Send", placeholder: "A terminal holds this workspace. Close it to send a message." },
  taken: { label: "Send", placeholder: "Someone else's run is under way. You can send a message when it ends." },
};

export function composer(page, send) {
  const draftKey = `draft:${page.workspace.id}`;
  const input = h("textarea", {
    rows: 2,
    "aria-label": "Message",
    value: sessionStorage[draftKey] ?? "",
    oninput: saveDraft,
    onkeydown,
  });
  const fetchPaths = () => get(`${page.path}/tree`, {}, page.signal);
  const mentions = mentionList(input, fetchPaths, (path) => `@${path}`);
  const sendButton = button("Send", sendDraft, { kind: "primary" });

  async function sendDraft() {
    const draft = input.value;
    if (!draft.trim()) return;
    mentions.reset();
    await send(draft);
    if (input.value !== draft) return;
    input.value = "";
    saveDraft();
  }

  function saveDraft() {
    sessionStorage[draftKey] = input.value;
  }

  function onkeydown(event) {
    if (event.key === "Escape" && !event.isComposing) input.blur();
    if (!isSendKey(event)) return;
    event.preventDefault();
    sendButton.click();
  }

  function addText(text, { onOwnLine = false } = {}) {
    if (onOwnLine && /[^\n]$/.test(input.value)) input.value += "\n\n";
    else if (/\S$/.test(input.value)) input.value += " ";
    input.value += text;
    input.focus();
    saveDraft();
  }

  function setMode(mode) {
    sendButton.textContent = MODES[mode].label;
    sendButton.disabled = mode === "terminal" || mode === "taken";
    input.placeholder = MODES[mode].placeholder;
  }

  return Object.assign(h("div.composer", h("div", mentions, input, sendButton)), { addText, setMode });
}
