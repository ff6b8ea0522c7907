// Holds the box in which a question is written. Its draft outlives the window.
import { get } from "../lib/api.js";
import { fill, h } from "../lib/dom.js";
import { formatUsage } from "../lib/format.js";
import { mentionList } from "../lib/mentions.js";
import { ceilingOf } from "../lib/options.js";
import { hasScope } from "../lib/server.js";
import { isSendKey } from "../lib/shortcuts.js";
import { button, errorNotice } from "../lib/ui.js";
import { loadState, saveState } from "./storage.js";
import { canChange } from "./subjects.js";

const MAX_ITEMS = 10;
const emptyDraft = () => ({ text: "", files: [], quotes: [] });

/** Returns the composer. If `ask` throws, the question becomes the draft again. */
export function composer(subject, ask, startChange) {
  const canEdit = canChange(subject) && ceilingOf("chat_edit") !== false;
  const draftKey = `draft ${JSON.stringify(subject)}`;
  const editsKey = `chat edits ${draftKey}`;
  const input = h("textarea", {
    rows: 2,
    maxLength: 100000,
    placeholder: "Ask a question; @ attaches a file",
    "aria-label": "Question",
    oninput: () => updateDraft({ text: input.value }),
    onkeydown,
  });
  const mentions = mentionList(input, () => get("/v1/chat/files", subject), attachFile);
  const chips = h("div.chat-chips");
  const cost = h("small.muted.grow.clip");
  const allowEdits = h("input", {
    type: "checkbox",
    onchange: () => sessionStorage.setItem(editsKey, allowEdits.checked),
  });
  const notice = errorNotice();
  const askButton = button("Ask", submit, { kind: "primary" });
  const changeButton = button("Make a change…", startChange, { hidden: true });
  let draft = { ...emptyDraft(), ...loadState(draftKey, {}) };
  let offeredQuote = null;

  function chip(list, kind, text) {
    function remove() {
      removeItem(list, text);
      input.focus();
    }
    const removeButton = button("×", remove, { kind: "quiet", "aria-label": `Remove the ${kind}` });
    return h("span.chat-chip", { class: kind, title: text }, h("span.clip", text), removeButton);
  }

  function updateDraft(changes) {
    draft = { ...draft, ...changes };
    saveState(draftKey, draft);
    if (input.value !== draft.text) input.value = draft.text;
    fill(
      chips,
      draft.quotes.map((quote) => chip("quotes", "quote", quote)),
      draft.files.map((path) => chip("files", "attachment", path)),
    );
  }

  function addItem(list, text) {
    const items = new Set([...draft[list], text]);
    updateDraft({ [list]: [...items].slice(-MAX_ITEMS) });
  }

  function removeItem(list, text) {
    updateDraft({ [list]: draft[list].filter((item) => item !== text) });
  }

  /** Attaches a file, and returns its name for the question's text. */
  function attachFile(path) {
    addItem("files", path);
    return path.split("/").at(-1);
  }

  function onkeydown(event) {
    if (!isSendKey(event)) return;
    event.preventDefault();
    askButton.click();
  }

  async function submit() {
    const question = draft;
    if (!question.text.trim()) return;
    updateDraft(emptyDraft());
    mentions.reset();
    notice.hidden = true;
    try {
      await ask({ ...question, edit: canEdit && allowEdits.checked });
    } catch (error) {
      updateDraft({ ...question, text: [question.text, draft.text].filter(Boolean).join("\n") });
      notice.show(error);
    }
  }

  input.addEventListener("focus", () => {
    offeredQuote = null;
  });
  updateDraft({});
  const controls = h(
    "div.row.end",
    canEdit && h("label.row", allowEdits, "Allow edits"),
    cost,
    h("div.row", changeButton, askButton),
  );
  return {
    element: h("footer", { hidden: !hasScope("submit") }, mentions, notice, chips, input, controls),
    isEmpty: () => !input.value,
    text: () => input.value,
    clear: () => updateDraft(emptyDraft()),

    offerChange(isOffered) {
      changeButton.hidden = !isOffered;
    },

    /** Sets the default. The user's own choice overrides it in this tab, and in a window that is popped out of it. */
    setEditsDefault(isAllowed) {
      const choice = sessionStorage.getItem(editsKey) ?? String(isAllowed);
      allowEdits.checked = choice === "true";
    },

    setCost(usage) {
      cost.textContent = usage?.model_calls ? formatUsage(usage) : "";
    },

    focus(quote) {
      if (quote) addItem("quotes", quote);
      input.focus();
    },

    /** Adds a quote in place of the last one offered. An offered quote stays once the user comes back to write. */
    offerQuote(quote) {
      if (!quote) return;
      removeItem("quotes", offeredQuote);
      offeredQuote = quote;
      addItem("quotes", quote);
    },
  };
}
