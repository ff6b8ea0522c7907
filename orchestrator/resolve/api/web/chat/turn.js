// One question with its steps, its answer and its edits.
import { get, post, url } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { count } from "../lib/format.js";
import { diff, markdown } from "../lib/rich.js";
import { badge, button, dialog, faultLine } from "../lib/ui.js";
import { viewer } from "../lib/viewer.js";

const TONES = { waiting: "warn", applied: "good" };

/** `decided` is called after an edit has changed its state. */
export async function turnView({ question, status, steps, answer, error, citations, edits }, subject, decided) {
  const isRunning = status === "running";
  const step = ({ tool, subject, output, is_error }) =>
    h("details", h("summary.clip", { class: is_error && "failed" }, h("code", `${tool} ${subject}`)), h("pre", output));
  const attachment = (path) => h("button.chat-chip.attachment", { type: "button", onclick: () => void openFile(subject, { path }) }, h("span.clip", path));
  return h("article.stack",
    h("div.chat-question",
      question.quotes.map((each) => h("blockquote.prose", each)),
      h("p.prose", question.text),
      h("div.chat-chips", question.files.map(attachment))),
    steps.length > 0 && h("details.chat-steps", { open: isRunning }, h("summary", count(steps.length, "tool call")), steps.map(step)),
    isRunning && h("div", badge("Reading", "busy")),
    answer && cited(await markdown(answer), citations, subject),
    error && h("p.notice.bad", error),
    !isRunning && (await Promise.all(edits.map((edit) => editCard(edit, decided)))));
}

/** As it is now, at the lines that were cited. */
async function openFile(subject, { path, start = 0, end = 0 }) {
  const file = await viewer({ ...(await get("/v1/chat/file", { ...subject, path })), start, end, mode: "rendered" });
  dialog(start ? `${path}:${start}${end > start ? `-${end}` : ""}` : path, file);
  file.querySelector(".viewed").focus();
  file.reveal();
}

function cited(answer, citations, subject) {
  if (!citations.length) return answer;
  const byText = new Map(citations.map((each) => [each.text, each]));
  function link(text, label = [text]) {
    const citation = byText.get(text);
    if (citation.fault) return h("span.citation.broken", { title: citation.fault }, h("s", label), " (points nowhere)");
    return h("button.citation", { type: "button", onclick: () => void openFile(subject, citation) }, label);
  }
  const escaped = [...byText.keys()].sort((a, b) => b.length - a.length).map((text) => text.replace(/[^\w\s]/g, "\\$&"));
  const pattern = new RegExp(`(?<![\\w./-])(${escaped.join("|")})(?!\\w)`);
  for (const anchor of answer.querySelectorAll("a[data-href]")) {
    if (byText.has(anchor.dataset.href)) anchor.replaceWith(link(anchor.dataset.href, [anchor.textContent]));
  }
  const [walker, texts] = [document.createTreeWalker(answer, NodeFilter.SHOW_TEXT), []];
  while (walker.nextNode()) texts.push(walker.currentNode);
  for (const node of texts.filter((each) => !each.parentElement.closest("pre, a[href], .citation"))) {
    node.replaceWith(...node.data.split(pattern).map((part, index) => (index % 2 ? link(part) : part)));
  }
  return answer;
}

async function editCard({ id, path, state, diff: hunks }, decided) {
  const fault = faultLine();
  const decide = (decision) => async () => {
    try {
      await post(url`/v1/chat/edits/${id}/${decision}`);
    } catch (error) {
      fault.tell(error);
      return fault.nextElementSibling.scrollIntoView({ block: "nearest" });
    }
    await decided();
  };
  const keyed = (label, key, decision, kind) => button([label, " ", h("kbd", { ariaHidden: "true" }, key)], decide(decision), { kind });
  const keys = state === "waiting" ? { Enter: keyed("Apply", "Enter", "apply", "primary"), Escape: keyed("Reject", "Esc", "reject") } : {};
  function onkeydown(event) {
    if (!keys[event.key] || event.repeat || (event.key === "Enter" && event.target !== event.currentTarget)) return;
    event.preventDefault();
    keys[event.key].click();
  }
  const shown = await diff(`--- a/file\n+++ b/${JSON.stringify(path).slice(1, -1)}\n${hunks}\n`);
  return h("div.chat-edit.stack", { class: state, tabIndex: 0, role: "group", "aria-label": `Edit to ${path}`, onkeydown },
    shown, fault,
    h("div.row", badge(state, TONES[state]), h("span.grow"), keys.Escape, keys.Enter,
      state === "applied" && button("Undo", decide("undo")), state === "undone" && button("Apply again", decide("apply"))));
}
