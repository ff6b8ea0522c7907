// How does the work differ from the base branch?
import { get, post } from "../lib/api.js";
import { fill, h } from "../lib/dom.js";
import { count } from "../lib/format.js";
import { diff } from "../lib/rich.js";
import { button, dialog, empty, field, toast } from "../lib/ui.js";
import { sizeOf } from "../runs/standing.js";
import { bases } from "./words.js";

export function changes(page) {
  const [bar, body] = [h("div.stack"), h("div")];
  const unproven = ({ doubts }) => doubts.length > 0 && h("details.notice.warn", h("summary", "Not all of this work is proven."), doubts.map((each) => h("p", each)));
  let patch;

  async function update() {
    const { moved } = await post(`${page.path}/update`);
    toast(Object.keys(moved).length ? `Took in the new commits of ${Object.keys(moved).join(", ")}.` : "The base has nothing new.");
    await page.look();
  }
  function accept() {
    const branch = h("input", { value: page.workspace.name });
    async function action() {
      const name = branch.value.trim();
      const { files, doubts } = await post(`${page.path}/accept`, { branch: name || null });
      const done = name ? `Committed ${count(files.length, "file")} to ${name}.` : `Changed ${count(files.length, "file")} of yours.`;
      doubts.length ? toast(`${done} Not all of this work is proven. ${doubts.join(" ")}`) : toast(done, "good");
    }
    return dialog("Accept the work", [field("New branch", branch, "With none, the work is put on the files in your folder."), unproven(page.workspace.changes)], { confirm: "Accept", action });
  }
  function undo() {
    async function action() {
      const { files } = await post(`${page.path}/undo`);
      toast(`Restored ${count(files.length, "file")}. The work is still in the workspace.`, "good");
    }
    const effect = h("p", "This takes the last accept off the files in your folder. Your later edits stay.");
    return dialog("Undo the last accept", [effect], { confirm: "Undo", action });
  }
  async function refresh() {
    const [{ changes: own }, text] = [page.workspace, await get(`${page.path}/patch`, {}, page.signal)];
    const size = h("span.grow", own.files.length > 0 && sizeOf(own.files));
    fill(bar, h("div.row", size, button("Update from the base", update), button("Undo accept…", undo), own.files.length > 0 && button("Accept…", accept, { kind: "primary" })), unproven(own));
    if (text !== patch) fill(body, text ? await diff(text, page.signal).catch((error) => empty("The diff cannot be shown", error.message)) : empty("No changes", `The files are those of ${bases(page.workspace)}.`));
    patch = text;
  }
  return { element: h("div.stack", bar, body), refresh };
}
