// Holds the controls for a whole run: apply, undo, resume, stop and steer.
import { h } from "../lib/dom.js";
import { formatCount } from "../lib/format.js";
import { isSendKey } from "../lib/shortcuts.js";
import { button, showDialog, showToast } from "../lib/ui.js";
import { isActive } from "./status.js";

function applyOrUndoButton(feed, run) {
  const verb = run.applied ? "Undo" : "Apply";
  const isUnproven = !run.applied && run.verdict !== "pass";
  const body = [
    h(
      "p",
      `This changes ${formatCount(run.files.length, "file")} in `,
      h("code", run.repo),
      ". If any conflicts, none is changed.",
    ),
    isUnproven && h("p.notice.warn", `Its verdict is ${run.verdict}, not pass.`),
  ];

  async function action() {
    const { warning } = await feed.post(run.applied ? "undo" : "apply");
    const confirmation = run.applied ? "The patch is taken off." : "The patch is applied.";
    if (warning) showToast(`${confirmation} ${warning}`);
    else showToast(confirmation, "good");
  }

  const askFirst = () => showDialog(`${verb} the patch?`, body, { confirm: verb, action });
  return button(`${verb} patch`, askFirst, { kind: run.applied || isUnproven ? null : "primary" });
}

export function actionButtons(feed, run) {
  const canApply = run.status === "done" && run.files.length > 0 && !run.session;
  const canResume = run.resumable && !isActive(run) && !run.reviews.length;
  const canStop = isActive(run) || run.status === "waiting";
  return [
    canApply && applyOrUndoButton(feed, run),
    canResume && button("Resume", () => feed.post("resume"), { kind: "primary" }),
    canStop && button("Stop", () => feed.post("cancel"), { kind: "danger" }),
  ];
}

/** Returns the box for a message to the run. It is hidden once the run is done, unless it holds a draft. */
export function steeringBox(feed) {
  const input = h("textarea.grow", {
    rows: 1,
    onkeydown,
    placeholder: "Tell it what to do differently",
    "aria-label": "Steer",
  });
  const sendButton = button("Send", send);
  const element = h("div.row.steering", input, sendButton);

  function onkeydown(event) {
    if (event.key === "Escape") input.blur();
    if (!isSendKey(event)) return;
    event.preventDefault();
    sendButton.click();
  }

  async function send() {
    const text = input.value;
    if (!text.trim()) return;
    await feed.post("messages", { text });
    if (input.value === text) input.value = "";
    showToast("It arrives at the run's next step.");
  }

  function updateVisibility() {
    element.hidden = feed.result.status === "done" && !input.value;
  }

  feed.addEventListener("result", updateVisibility);
  updateVisibility();
  return element;
}
