// Holds the controls for a whole run: deliver, resume, stop and steer.
import { download, get } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { formatCount } from "../lib/format.js";
import { hasScope, mayChange } from "../lib/server.js";
import { isSendKey } from "../lib/shortcuts.js";
import { button, field, showDialog, showToast } from "../lib/ui.js";
import { isActive } from "./status.js";

const unprovenNotice = (run) => h("p.notice.warn", `Its verdict is ${run.verdict}, not pass.`);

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
    isUnproven && unprovenNotice(run),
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

function showPullRequestForm(feed, run) {
  const isUnproven = run.verdict !== "pass";
  const branch = h("input", { placeholder: "Chosen for you", maxLength: 200, spellcheck: false });
  const isDraft = h("input", { type: "checkbox", checked: isUnproven, disabled: isUnproven });

  async function action() {
    const request = { draft: isDraft.checked, branch: branch.value.trim() || null };
    const result = await feed.post("pull-request", request);
    const warnings = result.warnings.filter((warning) => !run.warnings.includes(warning));
    showToast(["The pull request is open.", ...warnings].join(" "), warnings.length ? "plain" : "good");
  }

  const body = [
    h("p", "This pushes the patch to the forge of ", h("code", run.repo), "."),
    isUnproven && unprovenNotice(run),
    field("Branch", branch),
    h("label.row", isDraft, "As a draft"),
  ];
  return showDialog("Open a pull request?", body, { confirm: "Open", action });
}

/** Returns the ways in which the person can take the patch of a run that is done. */
async function deliveryButtons(feed, run) {
  const delivery = hasScope("approve") && !run.session ? await get(`${feed.path}/delivery`, {}, feed.signal) : {};
  const save = () => download(`${feed.path}/patch`, `${run.run_id}.patch`);
  const isOpened = /^https?:\/\//.test(run.pull_request);
  return [
    button("Download patch", save, { title: delivery.why_not_apply }),
    isOpened && h("a", { href: run.pull_request, target: "_blank" }, "Pull request"),
    !isOpened && delivery.can_open_pull_request && button("Open pull request", () => showPullRequestForm(feed, run)),
    delivery.can_apply && applyOrUndoButton(feed, run),
  ];
}

export async function actionButtons(feed, run) {
  const canResume = mayChange(run) && run.resumable && !isActive(run) && !run.reviews.length;
  const canStop = mayChange(run) && (isActive(run) || run.status === "waiting");
  return [
    ...(run.status === "done" && run.files.length > 0 ? await deliveryButtons(feed, run) : []),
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
    element.hidden = !mayChange(feed.result) || (feed.result.status === "done" && !input.value);
  }

  feed.addEventListener("result", updateVisibility);
  updateVisibility();
  return element;
}
