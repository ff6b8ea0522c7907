// Renders Markdown, code and diffs. The server parses them, and sends them as data.
import { post } from "./api.js";
import { fill, h } from "./dom.js";
import { formatCount } from "./format.js";
import { button } from "./ui.js";

const MAX_INITIAL_LINES = 2000;
// Control characters but tabs and line ends, and the characters that hide, break or reorder text.
const INVISIBLE = /(?![\t\n\r\x80-\x9f])\p{Cc}|[\u200b\u2028\u2029\p{Bidi_Control}]|\r(?!\n|$)/gu;

/** Replaces with their numbers the characters that would hide or reorder code which a person is to judge. */
export function showInvisible(text) {
  return text.replace(INVISIBLE, (character) => {
    const number = character.codePointAt(0).toString(16).toUpperCase();
    return `‹U+${number.padStart(4, "0")}›`;
  });
}

function buildNode(node) {
  return typeof node === "string" ? node : h(node.tag, node.attributes, node.children.map(buildNode));
}

function tokenSpan([kind, text]) {
  return kind ? h("span", { class: `tok-${kind}` }, showInvisible(text)) : showInvisible(text);
}

const lineNumber = (number) => h("i", { "data-n": number });

export async function renderMarkdown(text, signal) {
  const { children } = await post("/v1/render/markdown", { text }, signal);
  return h("div.markdown", children.map(buildNode));
}

function codeLine(tokens, index) {
  return h("div.line", { "data-line": index + 1 }, lineNumber(index + 1), h("span", tokens.map(tokenSpan)));
}

/** Renders a file. Each line has `data-line`, and the class `marked` highlights it. */
export async function renderCode(text, path, signal) {
  const { lines } = await post("/v1/render/code", { text, path }, signal);
  return h("div.code", lines.map(codeLine));
}

/**
 * Renders a patch. Each file is a `details` with `data-path`, which is folded beyond the first few thousand lines.
 *
 * `annotate(file, files)` may add to a file, by returning `{summary, top, decorateLine, isOpen}`. `summary` goes in the
 * header, `top()` gives what goes above the lines, and `decorateLine(line, element)` gives what stands for a line.
 */
export async function renderDiff(text, signal, annotate) {
  const { files } = await post("/v1/render/diff", { text }, signal);
  let totalLines = 0;
  const sections = files.map((file) => {
    totalLines += file.lines.length;
    return fileDiff(file, totalLines <= MAX_INITIAL_LINES || files.length === 1, annotate?.(file, files));
  });
  return h("div.stack.diff", sections);
}

export const diffStat = (added, removed) => h("span.tally", h("ins", `+${added}`), " ", h("del", `−${removed}`));

function diffLine({ kind, old, new: current, spans }) {
  return h("div.line", { class: kind }, lineNumber(old), lineNumber(current), h("span", spans.map(tokenSpan)));
}

function fileDiff({ path, lines }, fits, annotations) {
  const open = fits || Boolean(annotations?.isOpen);
  const drawLine = (line) => (annotations ? annotations.decorateLine(line, diffLine(line)) : diffLine(line));
  const body = h("div.code");
  const countLines = (kind) => lines.filter((line) => line.kind === kind).length;

  function showLines(limit) {
    const hidden = lines.length - limit;
    const more = hidden > 0 && button(formatCount(hidden, "more line"), () => showLines(limit * 4), { kind: "quiet" });
    fill(body, annotations?.top(), lines.slice(0, limit).map(drawLine), more);
  }

  function ontoggle() {
    if (!body.firstChild) showLines(MAX_INITIAL_LINES);
  }

  if (open) showLines(MAX_INITIAL_LINES);
  const summary = h(
    "summary",
    h("code.grow", showInvisible(path)),
    annotations?.summary,
    diffStat(countLines("added"), countLines("removed")),
  );
  return h("details.file", { open, ontoggle, "data-path": path }, summary, body);
}
