// One file, for reading. It does not care where the text came from.
import { fill, h, stylesheet } from "./dom.js";
import { code, markdown } from "./rich.js";
import { choices } from "./ui.js";

await stylesheet(import.meta.resolve("../css/viewer.css"));

const letters = (text) => text.toLowerCase().replace(/[^\p{L}\p{N}]/gu, "");

/**
 * Gives a promise of an element. Once that is in the page, its `reveal()` scrolls to the lines or the heading.
 * Markdown opens rendered, unless lines are asked for with no `mode`. `onopen({path, heading})` follows its links to other files,
 * and `onmark({start, end})` hears of a click on a line's number. `tools` go in its bar.
 */
export async function viewer({ path, text, start, end = start, heading, mode, onopen, onmark, tools }, signal) {
  const isMarkdown = /\.(md|markdown)$/i.test(path);
  const body = h("div.viewed", { tabIndex: 0, "aria-label": path });

  function mark() {
    for (const line of body.querySelectorAll("[data-line]")) line.classList.toggle("marked", +line.dataset.line >= start && +line.dataset.line <= end);
    const headings = heading ? [...body.querySelectorAll("h1, h2, h3, h4, h5, h6")] : [];
    headings.find((each) => letters(each.textContent) === letters(heading))?.classList.add("marked");
  }
  function reveal() {
    const marked = body.querySelector(".marked");
    if (marked) body.scrollTop += marked.getBoundingClientRect().top - body.getBoundingClientRect().top - 60;
  }
  async function show(form) {
    fill(body, await (form === "rendered" ? rendered(text, start, end, signal) : code(text, path, signal)));
    if (onopen) for (const link of body.querySelectorAll("[data-href]")) link.href = location.hash || "#";
    mark();
    reveal();
  }
  body.onclick = (event) => {
    const link = onopen && event.target.closest("[data-href]");
    if (link) return event.preventDefault(), void onopen(linked(path, link.dataset.href));
    if (!onmark || !event.target.matches(".line > i")) return;
    const line = +event.target.dataset.n;
    [start, end] = event.shiftKey && start ? [Math.min(start, line), Math.max(start, line)] : [line, line];
    mark();
    onmark({ start, end });
  };

  const first = isMarkdown ? (mode ?? (start ? "source" : "rendered")) : "source";
  await show(first);
  const modes = isMarkdown && choices({ rendered: "Rendered", source: "Source" }, first, show, "segments");
  return Object.assign(h("section.viewer", h("header.row", h("code.grow.clip", { title: path }, path), modes, tools), body), { reveal });
}

/** In three parts, which are cut between blocks: before the marked lines, around them, and after. */
async function rendered(text, start, end, signal) {
  if (!start) return markdown(text, signal);
  const lines = text.split("\n");
  let isFenced = false;
  const begins = lines.map((line, index) => {
    const isBeginning = !isFenced && (!index || line.startsWith("#") || (!lines[index - 1].trim() && /^\S/.test(line)));
    if (/^ *(```|~~~)/.test(line)) isFenced = !isFenced;
    return isBeginning;
  });
  const [first, after] = [begins.lastIndexOf(true, start - 1), [...begins, true].indexOf(true, Math.min(end, lines.length))];
  const parts = await Promise.all([[0, first], [first, after], [after]].map((span) => markdown(lines.slice(...span).join("\n"), signal)));
  parts[1].classList.add("marked");
  return parts;
}

function linked(from, href) {
  const [target, heading] = href.split("#");
  if (!target) return { path: from, heading };
  const parts = target.startsWith("/") ? [] : from.split("/").slice(0, -1);
  for (const part of target.split("/")) part === ".." ? parts.pop() : part && part !== "." && parts.push(part);
  return { path: parts.join("/"), heading };
}
