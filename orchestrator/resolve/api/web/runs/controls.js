// Holds the controls for a whole run: deliver, resume and stop.
import { download, get } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { formatCount } from "../lib/format.js";
import { hasScope, mayChange } from "../lib/server.js";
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
