// Where a question is written. Its draft outlives the window.
import { get } from "../lib/api.js";
import { fill, h } from "../lib/dom.js";
import { compact, money } from "../lib/format.js";
import { mentions } from "../lib/mentions.js";
import { button, faultLine } from "../lib/ui.js";
import { recall, store } from "./memory.js";

const MOST = 10;
const blank = () => ({ text: "", files: [], quotes: [] });

/** If `ask` throws, the question is the draft again. */
export function composer(subject, ask) {
  const key = `draft ${JSON.stringify(subject)}`;
  const input = h("textarea", { rows: 2, maxLength: 100000, placeholder: "Ask a question; @ attaches a file", "aria-label": "Question", oninput: () => change({ text: input.value }), onkeydown });
  const found = mentions(input, () => get("/v1/chat/files", subject), (path) => (add("files", path), path.split("/").at(-1)));
  const [chips, cost] = [h("div.chat-chips"), h("small.muted.grow.clip")];
  const editing = h("input", { type: "checkbox", onchange: () => void sessionStorage.setItem(`chat edits ${key}`, editing.checked) });
  const fault = faultLine();
  const send = button("Ask", submit, { kind: "primary" });
  let draft = { ...blank(), ...recall(key, {}) };
  let offered;

  function change(changes) {
    store(key, (draft = { ...draft, ...changes }));
    if (input.value !== draft.text) input.value = draft.text;
    const chip = (list, kind) => (text) =>
      h("span.chat-chip", { class: kind, title: text }, h("span.clip", text),
        button("×", () => (change({ [list]: draft[list].filter((each) => each !== text) }), input.focus()), { kind: "quiet", "aria-label": `Remove the ${kind}` }));
    fill(chips, draft.quotes.map(chip("quotes", "quote")), draft.files.map(chip("files", "attachment")));
  }

  const add = (list, text) => change({ [list]: [...new Set([...draft[list], text])].slice(-MOST) });

  function onkeydown(event) {
    if (event.key === "Enter" && !event.shiftKey && !event.isComposing) event.preventDefault(), send.click();
  }

  async function submit() {
    const question = draft;
    if (!question.text.trim()) return;
    change(blank());
    found.forget();
    fault.hidden = true;
    try {
      await ask({ ...question, edit: editing.checked });
    } catch (error) {
      change({ ...question, text: [question.text, draft.text].filter(Boolean).join("\n") });
      fault.tell(error);
    }
  }

  input.addEventListener("focus", () => (offered = null));
  change({});
  return {
    element: h("footer", found, fault, chips, input, h("div.row", h("label.row", editing, "Allow edits"), cost, send)),
    isEmpty: () => !input.value,
    /** A choice made here holds for the tab, and for a window that is popped out of it. */
    setEditing: (isOn) => (editing.checked = (sessionStorage.getItem(`chat edits ${key}`) ?? String(isOn)) === "true"),
    setCost: (usage) => (cost.textContent = usage?.model_calls ? money(usage.cost_usd) || `${compact(usage.input_tokens + usage.output_tokens)} tokens` : ""),
    focus: (quote) => (quote && add("quotes", quote), input.focus()),
    /** It takes the place of the last one offered, until the person comes back to write. */
    offerQuote(quote) {
      if (!quote) return;
      change({ quotes: draft.quotes.filter((each) => each !== offered) });
      add("quotes", (offered = quote));
    },
  };
}
