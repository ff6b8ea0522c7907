// Shows how a workspace differs from its base branches, and lets the user accept the work.
import { download, get, post } from "../lib/api.js";
import { fill, h } from "../lib/dom.js";
import { formatCount } from "../lib/format.js";
import { renderDiff } from "../lib/render.js";
import { hasScope, isWritable } from "../lib/server.js";
import { button, emptyState, field, showDialog, showToast } from "../lib/ui.js";
import { changeSize } from "../runs/status.js";
import { describeBases } from "./status.js";

const UNPROVEN = "Not all of this work is proven.";

function unprovenNotice({ doubts }) {
  const paragraphs = doubts.map((doubt) => h("p", doubt));
  return paragraphs.length > 0 && h("details.notice.warn", h("summary", UNPROVEN), paragraphs);
}

export function changesPane(page) {
  const toolbar = h("div.stack");
  const body = h("div");
  let drawnPatch;

  async function updateFromBase() {
    const { moved } = await post(`${page.path}/update`);
    const names = Object.keys(moved);
    showToast(names.length ? `Took in the new commits of ${names.join(", ")}.` : "The base has nothing new.");
    await page.reload();
  }

  function accept() {
    const branchInput = h("input", { value: page.workspace.name });
    async function action() {
      const branch = branchInput.value.trim();
      const { files, doubts } = await post(`${page.path}/accept`, { branch: branch || null });
      const size = formatCount(files.length, "file");
      const confirmation = branch ? `Committed ${size} to ${branch}.` : `Changed ${size} of yours.`;
      if (doubts.length) showToast(`${confirmation} ${UNPROVEN} ${doubts.join(" ")}`);
      else showToast(confirmation, "good");
    }
    const fields = [
      field("New branch", branchInput, "With none, the work is put on the files in your folder."),
      unprovenNotice(page.workspace.changes),
    ];
    return showDialog("Accept the work", fields, { confirm: "Accept", action });
  }

  function undoAccept() {
    async function action() {
      const { files } = await post(`${page.path}/undo`);
      showToast(`Restored ${formatCount(files.length, "file")}. The work is still in the workspace.`, "good");
    }
    const effect = h("p", "This takes the last accept off the files in your folder. Your later edits stay.");
    return showDialog("Undo the last accept", effect, { confirm: "Undo", action });
  }

  function patchView(patch) {
    if (!patch) return emptyState("No changes", `The files are those of ${describeBases(page.workspace)}.`);
    return renderDiff(patch, page.signal).catch((error) => emptyState("The diff cannot be shown", error.message));
  }

  async function refresh() {
    const { changes } = page.workspace;
    const patch = await get(`${page.path}/patch`, {}, page.signal);
    const hasChanges = changes.files.length > 0;
    const mayAccept = hasScope("approve") && page.workspace.repositories.some(({ place }) => isWritable(place));
    const controls = h(
      "div.row",
      h("span.grow", hasChanges && changeSize(changes.files)),
      hasScope("submit") && button("Update from the base", updateFromBase),
      hasChanges && button("Download patch", () => download(`${page.path}/patch`, `${page.workspace.name}.patch`)),
      mayAccept && button("Undo accept…", undoAccept),
      mayAccept && hasChanges && button("Accept…", accept, { kind: "primary" }),
    );
    fill(toolbar, controls, unprovenNotice(changes));
    if (patch !== drawnPatch) fill(body, await patchView(patch));
    drawnPatch = patch;
  }

  return { element: h("div.stack", toolbar, body), refresh };
}
