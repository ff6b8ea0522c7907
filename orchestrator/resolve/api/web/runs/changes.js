// Shows the changed files, riskiest first, beside the patch.
import { get } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { formatCount } from "../lib/format.js";
import { diffStat, renderDiff } from "../lib/render.js";
import { emptyState } from "../lib/ui.js";
import { riskBadge } from "./status.js";

const MAX_PATCH_LENGTH = 4 * 1024 * 1024;

/** Returns a file's section. The patch's paths start at the repository's root, which may be above the run's folder. */
function findSection(sections, { path }) {
  const exact = sections.find((section) => section.dataset.path === path);
  return exact ?? sections.find((section) => section.dataset.path.endsWith(`/${path}`));
}

function fileButton(file, section) {
  function onclick() {
    if (!section) return;
    section.open = true;
    section.scrollIntoView();
  }
  const notes = [
    ...file.concerns,
    file.collateral && "not in the plan",
    file.importers && `imported by ${formatCount(file.importers, "file")}`,
  ];
  const showsChange = file.change !== "modified" && !file.concerns.includes(file.change);
  return h(
    "button",
    { onclick },
    h("code", file.path),
    h(
      "span.row",
      riskBadge(file.risk),
      file.binary ? "binary" : diffStat(file.added, file.removed),
      showsChange && h("small.muted", file.change),
    ),
    notes.filter(Boolean).map((note) => h("small.muted", note)),
  );
}

export async function changesView(feed) {
  const { files, run_id: runId } = feed.result;
  if (!files.length) return emptyState("No changes", "Files that the run changes appear here, riskiest first.");
  const patch = await get(`${feed.path}/patch`, {}, feed.signal);
  const diff =
    patch.length > MAX_PATCH_LENGTH
      ? emptyState("The patch is too large to show", h("code", `resolve runs diff ${runId}`))
      : await renderDiff(patch, feed.signal);
  const allSections = [...diff.querySelectorAll(".file")];
  const sections = files.map((file) => findSection(allSections, file));
  diff.prepend(...sections.filter(Boolean));
  const buttons = files.map((file, index) => fileButton(file, sections[index]));
  return h("div.changes", h("nav.changed-files", { "aria-label": "Changed files" }, buttons), diff);
}
