// Copies or quotes the text of a message or a reply.
import { h } from "../lib/dom.js";
import { hasScope } from "../lib/server.js";
import { button, showToast } from "../lib/ui.js";

/** Returns the buttons Copy and Quote. They act on what is selected in `element`, or else on all of `text`. */
export function textTools(text, element, input) {
  function chosenText() {
    const selection = getSelection();
    const selected = element.contains(selection.anchorNode) ? String(selection) : "";
    return selected || text;
  }

  async function copy() {
    try {
      await navigator.clipboard.writeText(chosenText());
      showToast("Copied.");
    } catch {
      showToast("The browser does not let this page copy. Select the text instead.", "bad");
    }
  }

  function quote() {
    const quoted = chosenText().trim().replace(/^/gm, "> ");
    input.addText(`${quoted}\n\n`, { onOwnLine: true });
  }

  // Pressing the mouse button would otherwise clear the selection.
  const properties = { kind: "quiet", onmousedown: (event) => event.preventDefault() };
  const quoteButton = hasScope("submit") && button("Quote", quote, properties);
  return h("span.turn-tools", button("Copy", copy, properties), quoteButton);
}
