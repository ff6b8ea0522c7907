// Shows how a workspace differs from its base branches, and lets the user accept the work.
import { download, get, post } from "../lib/api.js";
import { fill, h } from "../lib/dom.js";
import { formatCount } from "../lib/format.js";
import { renderDiff } from "../lib/render.js";
import { hasScope, isWritable } from "../lib/server.js";
import { button, emptyState, field, showDialog, showToast, withInlineCode } from "../lib/ui.js";
import { changeSize } from "../runs/status.js";
import { ownTerminal, terminalNotice } from "./own-terminal.js";
import { describeBases, isUnfinished } from "./status.js";

const UNPROVEN = "Not all of this work is proven.";
const BRANCH_HINT =
  "The work is committed to this branch; accepting again adds a commit. Leave it empty to change the files in your folder instead.";

function unprovenNotice({ doubts }) {
  const paragraphs = doubts.map((doubt) => h("p", withInlineCode(doubt)));
  return paragraphs.length > 0 && h("details.notice.warn", h("summary", UNPROVEN), paragraphs);
}

function describeAccept(files, branch) {
  const count = formatCount(files.length, "file");
  if (branch) return `Committed ${count} to the branch ${branch}.`;
  return files.length ? `Changed ${count} in your folder.` : "Your folder already has all of this work.";
}

export function changesPane(page) {
  const size = h("span.grow");
  // The buttons are hidden and never replaced, so that the one which opened a dialog gets the focus back.
  const updateButton = button("Update from the base", updateFromBase, { hidden: true });
  const downloadButton = button("Download patch", downloadPatch, { hidden: true });
  const undoButton = button("Undo accept…", undoAccept, { hidden: true });
  const acceptButton = button("Accept…", accept, { kind: "primary", hidden: true });
  const notices = h("div.stack", { hidden: true });
  const body = h("div");
  const branchKey = `branch:${page.workspace.id}`;
  let drawnPatch;

  /** Posts to a route that changes the workspace, which this page's terminal must leave first. */
  async function change(route, request) {
    await ownTerminal.close?.();
    const answer = await post(`${page.path}/${route}`, request);
    await page.reload({ force: true });
    return answer;
  }

  function downloadPatch() {
    return download(`${page.path}/patch`, `${page.workspace.name}.patch`);
  }

  async function updateFromBase() {
    const { moved } = await change("update");
    const names = Object.keys(moved);
    showToast(names.length ? `Merged the new commits of ${names.join(", ")}.` : "The base has no new commits.");
  }

  function accept() {
    const branchInput = h("input", { value: localStorage[branchKey] ?? page.workspace.name, spellcheck: false });
    async function action() {
      const branch = branchInput.value.trim();
      const { files, doubts } = await change("accept", { branch: branch || null });
      localStorage[branchKey] = branch;
      const confirmation = describeAccept(files, branch);
      if (doubts.length) showToast(`${confirmation} ${UNPROVEN} ${doubts.join(" ")}`);
      else showToast(confirmation, "good");
    }
    const fields = [
      field("Branch", branchInput, BRANCH_HINT),
      terminalNotice(),
      unprovenNotice(page.workspace.changes),
    ];
    return showDialog("Accept the work", fields, { confirm: "Accept", action });
  }

  async function undoAccept() {
    async function action() {
      const { files } = await change("undo");
      showToast(`Restored ${formatCount(files.length, "file")}. The work is still in the workspace.`, "good");
    }
    const effect = h("p", "This removes the last accepted changes from your folder, and keeps your later edits.");
    await showDialog("Undo the last accept", [effect, terminalNotice()], { confirm: "Undo", action });
    if (undoButton.hidden) acceptButton.focus();
  }

  function patchView(patch) {
    if (!patch) return emptyState("No changes", `The files are the same as ${describeBases(page.workspace)}.`);
    return renderDiff(patch, page.signal).catch((error) => emptyState("The diff cannot be shown", error.message));
  }

  async function refresh() {
    const { changes, last_run: run, can_undo: canUndo } = page.workspace;
    const isFree = Boolean(ownTerminal.close) || !isUnfinished(run);
    const patch = await get(`${page.path}/patch`, {}, page.signal);
    const hasChanges = changes.files.length > 0;
    const mayAccept =
      isFree && hasScope("approve") && page.workspace.repositories.some(({ place }) => isWritable(place));
    fill(size, hasChanges && changeSize(changes.files));
    updateButton.hidden = !(isFree && hasScope("submit"));
    downloadButton.hidden = !hasChanges;
    undoButton.hidden = !(mayAccept && canUndo);
    acceptButton.hidden = !(mayAccept && hasChanges);
    const busyNotice =
      !isFree && h("p.muted", "A run or a terminal is using the files, so these changes are not final.");
    const content = h("div.stack", busyNotice, unprovenNotice(changes));
    if (content.textContent !== notices.textContent) fill(notices, [...content.children]);
    notices.hidden = !notices.textContent;
    if (patch !== drawnPatch) fill(body, await patchView(patch));
    drawnPatch = patch;
  }

  const toolbar = h("div.row", size, updateButton, downloadButton, undoButton, acceptButton);
  return { element: h("div.stack", toolbar, notices, body), refresh };
}
