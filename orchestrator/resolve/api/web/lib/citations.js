// Turns the citations in an answer into links that open the cited lines. The server has checked each one.
import { h } from "./dom.js";
import { showDialog } from "./ui.js";
import { fileViewer } from "./viewer.js";

/** Shows a file, which is `{path, text}`, in a dialog, at the cited lines. */
export async function showCitedFile(file, { start = 0, end = 0 }) {
  const viewer = await fileViewer({ ...file, start, end, mode: "rendered" });
  const lines = end > start ? `${start}-${end}` : start;
  showDialog(start ? `${file.path}:${lines}` : file.path, viewer);
  viewer.querySelector(".viewed").focus();
  viewer.reveal();
}

/** Returns a pattern that captures any of the texts, the longest first, where it stands alone. */
function citationPattern(texts) {
  const longestFirst = texts.toSorted((a, b) => b.length - a.length);
  const escaped = longestFirst.map((text) => text.replace(/[^\w\s]/g, "\\$&"));
  return new RegExp(`(?<![\\w./-])(${escaped.join("|")})(?!\\w)`);
}

function textNodes(element) {
  const walker = document.createTreeWalker(element, NodeFilter.SHOW_TEXT);
  const nodes = [];
  while (walker.nextNode()) nodes.push(walker.currentNode);
  return nodes;
}

/** Turns the citations in a rendered answer into links, which call `open(citation)`. Returns the answer. */
export function linkCitationsTo(answer, citations, open) {
  if (!citations.length) return answer;
  const byText = new Map(citations.map((citation) => [citation.text, citation]));

  function link(text, label = text) {
    const citation = byText.get(text);
    if (citation.fault) return h("span.citation.broken", { title: citation.fault }, h("s", label), " (not found)");
    return h("button.citation", { type: "button", onclick: () => open(citation) }, label);
  }

  for (const anchor of answer.querySelectorAll("a[data-href]")) {
    if (byText.has(anchor.dataset.href)) anchor.replaceWith(link(anchor.dataset.href, anchor.textContent));
  }
  const pattern = citationPattern([...byText.keys()]);
  for (const node of textNodes(answer)) {
    if (node.parentElement.closest("pre, a[href], .citation")) continue;
    // `split` puts what the pattern captured at the odd indexes.
    node.replaceWith(...node.data.split(pattern).map((part, index) => (index % 2 ? link(part) : part)));
  }
  return answer;
}
