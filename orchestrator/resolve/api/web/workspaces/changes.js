// Shows how a workspace differs from its base branches, and lets the user accept the work.
import { download, get, post } from "../lib/api.js";
import { fill, h } from "../lib/dom.js";
import { formatCount } from "../lib/format.js";
import { renderDiff } from "../lib/render.js";
import { hasScope, isWritable } from "../lib/server.js";
import { button, emptyState, field, showDialog, showToast } from "../lib/ui.js";
import { changeSize } from "../runs/status.js";
import { ownTerminal, terminalNotice } from "./own-terminal.js";
import { describeBases, isUnfinished } from "./status.js";

const UNPROVEN = "Not all of this work is proven.";
const BRANCH_HINT =
  "Accepting to the same branch again adds a commit to it. Leave this empty to change the files in your folder instead.";

function unprovenNotice({ doubts }) {
  const paragraphs = doubts.map((doubt) => h("p", doubt));
  return paragraphs.length > 0 && h("details.notice.warn", h("summary", UNPROVEN), paragraphs);
}

export function changesPane(page) {
  const toolbar = h("div.stack");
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
      const size = formatCount(files.length, "file");
      const confirmation = branch ? `Committed ${size} to ${branch}.` : `Changed ${size} in your folder.`;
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

  function undoAccept() {
    async function action() {
      const { files } = await change("undo");
      showToast(`Restored ${formatCount(files.length, "file")}. The work is still in the workspace.`, "good");
    }
    const effect = h("p", "This removes the last accepted changes from your folder, and keeps your later edits.");
    return showDialog("Undo the last accept", [effect, terminalNotice()], { confirm: "Undo", action });
  }

  function patchView(patch) {
    if (!patch) return emptyState("No changes", `The files are the same as ${describeBases(page.workspace)}.`);
    return renderDiff(patch, page.signal).catch((error) => emptyState("The diff cannot be shown", error.message));
  }

  async function refresh() {
    const { changes, last_run: run } = page.workspace;
    const isFree = Boolean(ownTerminal.close) || !isUnfinished(run);
    const patch = await get(`${page.path}/patch`, {}, page.signal);
    const hasChanges = changes.files.length > 0;
    const mayAccept =
      isFree && hasScope("approve") && page.workspace.repositories.some(({ place }) => isWritable(place));
    const controls = h(
      "div.row",
      h("span.grow", hasChanges && changeSize(changes.files)),
      isFree && hasScope("submit") && button("Update from the base", updateFromBase),
      hasChanges && button("Download patch", () => download(`${page.path}/patch`, `${page.workspace.name}.patch`)),
      mayAccept && button("Undo accept…", undoAccept),
      mayAccept && hasChanges && button("Accept…", accept, { kind: "primary" }),
    );
    const busyNotice =
      !isFree && h("p.muted", "A run or a terminal is using the files, so these changes are not final.");
    const content = h("div.stack", controls, busyNotice, unprovenNotice(changes));
    // Buttons that have not changed stay, so that the one which opened a dialog gets the focus back.
    if (content.textContent !== toolbar.textContent) fill(toolbar, content);
    if (patch !== drawnPatch) fill(body, await patchView(patch));
    drawnPatch = patch;
  }

  return { element: h("div.stack", toolbar, body), refresh };
}
