// Shows one file for reading, wherever its text came from.
import { fill, h, loadStylesheet } from "./dom.js";
import { renderCode, renderMarkdown } from "./render.js";
import { tabList } from "./ui.js";

await loadStylesheet(import.meta.resolve("../css/viewer.css"));

const MODES = { rendered: "Rendered", source: "Source" };
const SCROLL_MARGIN = 60;

const normalizeHeading = (text) => text.toLowerCase().replace(/[^\p{L}\p{N}]/gu, "");

/**
 * Resolves to a viewer. Once that is in the page, its `reveal()` scrolls to the marked lines or heading.
 *
 * Markdown opens rendered, unless lines are asked for with no `mode`. `onOpen({path, heading})` follows its links to
 * other files, and `onMark({start, end})` is called after a click on a line's number. `tools` go in the header.
 */
export async function fileViewer({ path, text, start, end = start, heading, mode, onOpen, onMark, tools }, signal) {
  const isMarkdown = /\.(md|markdown)$/i.test(path);
  const body = h("div.viewed", { tabIndex: 0, "aria-label": path, onclick });
  let marked = { start, end };

  function highlight() {
    for (const line of body.querySelectorAll("[data-line]")) {
      const number = Number(line.dataset.line);
      line.classList.toggle("marked", number >= marked.start && number <= marked.end);
    }
    if (!heading) return;
    const headings = [...body.querySelectorAll("h1, h2, h3, h4, h5, h6")];
    const target = headings.find((element) => normalizeHeading(element.textContent) === normalizeHeading(heading));
    target?.classList.add("marked");
  }

  function reveal() {
    const target = body.querySelector(".marked");
    if (target) body.scrollTop += target.getBoundingClientRect().top - body.getBoundingClientRect().top - SCROLL_MARGIN;
  }

  async function show(chosenMode) {
    const content =
      chosenMode === "rendered" ? renderMarkedMarkdown(text, marked, signal) : renderCode(text, path, signal);
    fill(body, await content);
    if (onOpen) {
      for (const link of body.querySelectorAll("[data-href]")) link.href = location.hash || "#";
    }
    highlight();
    reveal();
  }

  function onclick(event) {
    const link = event.target.closest("[data-href]");
    if (onOpen && link) {
      event.preventDefault();
      onOpen(resolveLink(path, link.dataset.href));
    } else if (onMark && event.target.matches(".line > i")) {
      const line = Number(event.target.dataset.n);
      const anchor = event.shiftKey && marked.start ? marked.start : line;
      marked = { start: Math.min(anchor, line), end: Math.max(anchor, line) };
      highlight();
      onMark(marked);
    }
  }

  const markdownMode = mode ?? (start ? "source" : "rendered");
  await show(isMarkdown ? markdownMode : "source");
  const modes = isMarkdown && tabList(MODES, markdownMode, show, "segments");
  const header = h("header.row", h("code.grow.clip", { title: path }, path), modes, tools);
  return Object.assign(h("section.viewer", header, body), { reveal });
}

/** Returns the index of each line that begins a block of Markdown. */
function findBlockStarts(lines) {
  const starts = [];
  let isFenced = false;
  for (const [index, line] of lines.entries()) {
    const followsBlankLine = index > 0 && !lines[index - 1].trim() && /^\S/.test(line);
    if (!isFenced && (index === 0 || line.startsWith("#") || followsBlankLine)) starts.push(index);
    if (/^ *(```|~~~)/.test(line)) isFenced = !isFenced;
  }
  return starts;
}

/** Renders Markdown in three parts, which are cut between blocks: before the marked lines, around them, and after. */
async function renderMarkedMarkdown(text, { start, end }, signal) {
  if (!start) return renderMarkdown(text, signal);
  const lines = text.split("\n");
  const blockStarts = findBlockStarts(lines);
  const from = blockStarts.findLast((index) => index < start);
  const to = blockStarts.find((index) => index >= end) ?? lines.length;
  const sources = [lines.slice(0, from), lines.slice(from, to), lines.slice(to)];
  const parts = await Promise.all(sources.map((source) => renderMarkdown(source.join("\n"), signal)));
  parts[1].classList.add("marked");
  return parts;
}

/** Returns the path and heading that a link in the file `from` leads to. */
function resolveLink(from, href) {
  const [target, heading] = href.split("#");
  if (!target) return { path: from, heading };
  const parts = target.startsWith("/") ? [] : from.split("/").slice(0, -1);
  for (const part of target.split("/")) {
    if (part === "..") parts.pop();
    else if (part && part !== ".") parts.push(part);
  }
  return { path: parts.join("/"), heading };
}
