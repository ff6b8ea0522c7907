// Shows one question with its tool calls, its answer and its edits.
import { post, url } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { formatCount } from "../lib/format.js";
import { renderDiff, renderMarkdown } from "../lib/render.js";
import { hasScope } from "../lib/server.js";
import { badge, button, errorNotice } from "../lib/ui.js";
import { linkCitations, openFile } from "./citations.js";
import { canChange } from "./subjects.js";

const EDIT_TONES = { waiting: "warn", applied: "good" };

/** Resolves to the turn's element. `onDecided` is called after an edit has changed its state. */
export async function turnView({ question, status, steps, answer, error, citations, edits }, subject, onDecided) {
  const isRunning = status === "running";
  return h(
    "article.stack",
    questionView(question, subject),
    steps.length > 0 &&
      h(
        "details.chat-steps",
        { open: isRunning },
        h("summary", formatCount(steps.length, "tool call")),
        steps.map(stepView),
      ),
    isRunning && h("div", badge("Reading", "busy")),
    answer && linkCitations(await renderMarkdown(answer), citations, subject),
    error && h("p.notice.bad", error),
    !isRunning && (await Promise.all(edits.map((edit) => editCard(edit, subject, onDecided)))),
  );
}

function questionView({ quotes, text, files }, subject) {
  function attachment(path) {
    const onclick = () => openFile(subject, { path });
    return h("button.chat-chip.attachment", { type: "button", onclick }, h("span.clip", path));
  }
  return h(
    "div.chat-question",
    quotes.map((quote) => h("blockquote.prose", quote)),
    h("p.prose", text),
    h("div.chat-chips", files.map(attachment)),
  );
}

function stepView({ tool, subject, output, is_error }) {
  const summary = h("summary.clip", { class: is_error && "failed" }, h("code", `${tool} ${subject}`));
  return h("details", summary, h("pre", output));
}

async function editCard({ id, path, state, diff: hunks }, subject, onDecided) {
  const mayApply = hasScope("approve") && canChange(subject);
  const notice = errorNotice();

  async function decide(decision) {
    try {
      await post(url`/v1/chat/edits/${id}/${decision}`);
    } catch (error) {
      notice.show(error);
      controls.scrollIntoView({ block: "nearest" });
      return;
    }
    await onDecided();
  }

  const withKey = (label, key) => [label, " ", h("kbd", { ariaHidden: "true" }, key)];
  const buttonsByKey = {};
  if (state === "waiting" && hasScope("approve")) {
    if (mayApply) buttonsByKey.Enter = button(withKey("Apply", "Enter"), () => decide("apply"), { kind: "primary" });
    buttonsByKey.Escape = button(withKey("Reject", "Esc"), () => decide("reject"));
  }

  function onkeydown(event) {
    const isForInnerControl = event.key === "Enter" && event.target !== event.currentTarget;
    if (!buttonsByKey[event.key] || event.repeat || isForInnerControl) return;
    event.preventDefault();
    buttonsByKey[event.key].click();
  }

  const controls = h(
    "div.row",
    badge(state, EDIT_TONES[state]),
    h("span.grow"),
    buttonsByKey.Escape,
    buttonsByKey.Enter,
    mayApply && state === "applied" && button("Undo", () => decide("undo")),
    mayApply && state === "undone" && button("Apply again", () => decide("apply")),
  );
  const escapedPath = JSON.stringify(path).slice(1, -1);
  const diff = await renderDiff(`--- a/file\n+++ b/${escapedPath}\n${hunks}\n`);
  const properties = { class: state, tabIndex: 0, role: "group", "aria-label": `Edit to ${path}`, onkeydown };
  return h("div.chat-edit.stack", properties, diff, notice, controls);
}
