// Holds the controls for a whole run: deliver, resume and stop.
import { download, get, url } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { formatCount } from "../lib/format.js";
import { hasScope, mayChange } from "../lib/server.js";
import { button, field, showDialog, showToast, withInlineCode } from "../lib/ui.js";
import { loadConversation } from "./conversation.js";
import { isActive } from "./status.js";

const unprovenNotice = (run) => h("p.notice.warn", `The verdict is ${run.verdict}, so this change is not proven.`);

function placeName({ workspace, repo }) {
  return workspace ? `the repositories of the workspace ${workspace}` : h("code", repo);
}

/** Resolves to what applying will do. For a run in a conversation, it takes the work of all the messages. */
async function describeApply(feed, run) {
  const work = run.session && (await get(url`/v1/sessions/${run.session}/changes`, {}, feed.signal));
  const size = formatCount((work || run).files.length, "file");
  const what = work ? `This applies the work of the whole conversation to ${size} in ` : `This changes ${size} in `;
  const doubts = work ? work.doubts.map((doubt) => h("p.notice.warn", withInlineCode(doubt))) : null;
  return [
    h("p", what, placeName(run), ". If there is a conflict, no file is changed."),
    doubts ?? (run.verdict !== "pass" && unprovenNotice(run)),
  ];
}

function describeUndo(run) {
  return h("p", "This removes the applied change from ", placeName(run), ", and keeps later edits.");
}

function applyOrUndoButton(feed, run, isUndo) {
  const verb = isUndo ? "Undo" : "Apply";

  async function action() {
    const { warning } = await feed.post(isUndo ? "undo" : "apply");
    const confirmation = isUndo ? "The patch is undone." : "The patch is applied.";
    if (warning) showToast(`${confirmation} ${warning}`);
    else showToast(confirmation, "good");
  }

  async function askFirst() {
    const body = isUndo ? describeUndo(run) : await describeApply(feed, run);
    await showDialog(`${verb} the patch?`, body, { confirm: verb, action });
  }

  return button(`${verb} patch`, askFirst, { kind: !isUndo && run.verdict === "pass" ? "primary" : null });
}

/** Asks before pushing. With `isUpdate`, another message of the conversation has opened a pull request already. */
function showPullRequestForm(feed, run, isUpdate) {
  const isUnproven = run.verdict !== "pass";
  const placeholder = isUpdate ? "The pull request's own branch" : "Leave this empty for a generated name";
  const branch = h("input", { placeholder, maxLength: 200, spellcheck: false });
  const isDraft = h("input", { type: "checkbox", checked: isUnproven, disabled: isUnproven });

  async function action() {
    const request = { draft: isDraft.checked, branch: branch.value.trim() || null };
    const result = await feed.post("pull-request", request);
    const warnings = result.warnings.filter((warning) => !run.warnings.includes(warning));
    showToast(
      [`The pull request is ${isUpdate ? "up to date" : "open"}.`, ...warnings].join(" "),
      warnings.length ? "plain" : "good",
    );
  }

  const body = [
    h(
      "p",
      `This pushes ${run.session ? "the conversation's work" : "the patch"} to the remote repository of `,
      placeName(run),
      ".",
    ),
    isUnproven && unprovenNotice(run),
    field("Branch", branch),
    h("label.ticked", isDraft, isUnproven ? "As a draft, because the change is not proven" : "As a draft"),
  ];
  const [title, confirm] = isUpdate ? ["Update the pull request?", "Update"] : ["Open a pull request?", "Open"];
  return showDialog(title, body, { confirm, action });
}

async function pullRequestButton(feed, run) {
  const { messages } = await loadConversation(feed);
  const isUpdate = messages.some(({ result }) => result.pull_request);
  return button(`${isUpdate ? "Update" : "Open"} pull request`, () => showPullRequestForm(feed, run, isUpdate));
}

/** Returns the ways in which the person can take the patch of a run that is done. */
async function deliveryButtons(feed, run) {
  const delivery = hasScope("approve") ? await get(`${feed.path}/delivery`, {}, feed.signal) : {};
  const save = () => download(`${feed.path}/patch`, `${run.run_id}.patch`);
  const canUndo = run.applied && delivery.can_undo;
  const isOpened = /^https?:\/\//.test(run.pull_request);
  return [
    button("Download patch", save, { title: delivery.why_not_apply }),
    isOpened && h("a", { href: run.pull_request, target: "_blank" }, "Pull request"),
    !isOpened && delivery.can_open_pull_request && (await pullRequestButton(feed, run)),
    (delivery.can_apply || canUndo) && applyOrUndoButton(feed, run, canUndo),
  ];
}

export async function mayResume(feed, run) {
  if (!mayChange(run) || !run.resumable || run.by_hand || isActive(run) || run.reviews.length) return false;
  return !(await get(`${feed.path}/checkpoints`, {}, feed.signal)).is_cleaned;
}

export async function actionButtons(feed, run) {
  const canResume = await mayResume(feed, run);
  const canStop = mayChange(run) && (isActive(run) || run.status === "waiting");
  return [
    ...(run.status === "done" && run.files.length > 0 ? await deliveryButtons(feed, run) : []),
    canResume && button("Resume", () => feed.post("resume"), { kind: "primary" }),
    canStop && button("Stop", () => feed.post("cancel"), { kind: "danger" }),
  ];
}
