// Shows the changed files, riskiest first, beside the annotated patch.
import { get } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { formatCount } from "../lib/format.js";
import { diffStat, renderDiff } from "../lib/render.js";
import { emptyState } from "../lib/ui.js";
import { annotateFile } from "./review.js";
import { riskBadge } from "./status.js";

const MAX_PATCH_LENGTH = 4 * 1024 * 1024;

/** Returns what the patch's paths have before the result's. They start at the repository's root, which may be higher. */
function pathPrefix(patchFiles, resultFiles) {
  const longestPath = (files) =>
    files.reduce((longest, { path }) => (path.length > longest.length ? path : longest), "");
  const [inPatch, inResult] = [longestPath(patchFiles), longestPath(resultFiles)];
  const prefix = inPatch.slice(0, Math.max(0, inPatch.length - inResult.length));
  return prefix.endsWith("/") && patchFiles.every(({ path }) => path.startsWith(prefix)) ? prefix : "";
}

function fileButton(file, section) {
  function onclick() {
    if (!section) return;
    section.open = true;
    section.scrollIntoView();
    section.firstChild.focus({ preventScroll: true });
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

/** Returns the files, riskiest first. Among those of one risk, the code comes before its tests. */
function inReadingOrder({ files, changed_judges: testFiles }) {
  const tests = new Set(testFiles);
  const byRisk = Map.groupBy(files, (file) => file.risk).values();
  return [...byRisk].flatMap((group) => group.sort((one, other) => tests.has(one.path) - tests.has(other.path)));
}

export async function changesView(feed, comments) {
  const { run_id: runId } = feed.result;
  const files = inReadingOrder(feed.result);
  if (!files.length) return emptyState("No changes", "Files that the run changes appear here, riskiest first.");
  const patch = await get(`${feed.path}/patch`, {}, feed.signal);
  let prefix;

  function annotate({ path, lines }, patchFiles) {
    prefix ??= pathPrefix(patchFiles, files);
    return annotateFile(feed, comments, path.slice(prefix.length), lines);
  }

  const diff =
    patch.length > MAX_PATCH_LENGTH
      ? emptyState("The patch is too large to show", h("code", `resolve runs diff ${runId}`))
      : await renderDiff(patch, feed.signal, annotate);
  const sectionsByPath = new Map([...diff.querySelectorAll(".file")].map((section) => [section.dataset.path, section]));
  const sections = files.map((file) => sectionsByPath.get(prefix + file.path));
  diff.prepend(...sections.filter(Boolean));
  const buttons = files.map((file, index) => fileButton(file, sections[index]));
  return h("div.changes", h("nav.changed-files", { "aria-label": "Changed files" }, buttons), diff);
}
