// Holds the box for a message, in which `@` finds a file. Its draft lasts as long as the browser's tab.
import { get } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { mentionList } from "../lib/mentions.js";
import { isSendKey } from "../lib/shortcuts.js";
import { button } from "../lib/ui.js";

const MODES = {
  send: { label: "Send", placeholder: "Ask a question, or ask for a change. @ attaches a file." },
  steer: { label: "Steer", placeholder: "Tell the agent something while it works." },
  ownTerminal: { label: "Send", note: "Sending a message closes your terminal, and keeps its changes to files." },
  otherTerminal: { label: "Send", note: "A terminal is open elsewhere. Close it to send a message.", isBlocked: true },
  taken: { label: "Send", note: "Someone else's run is under way. You can send a message after it.", isBlocked: true },
};

export function composer(page, send, toolbar) {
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
  const note = h("p.muted", { hidden: true });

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
    sendButton.disabled = Boolean(MODES[mode].isBlocked);
    input.placeholder = MODES[mode].placeholder ?? MODES.send.placeholder;
    note.textContent = MODES[mode].note ?? "";
    note.hidden = !note.textContent;
  }

  const element = h("div.composer", note, h("div.composer-box", mentions, input, sendButton), toolbar);
  return Object.assign(element, { addText, setMode, focus: () => input.focus() });
}
