// Shows a workspace's files as they are now: a tree, and the chosen file.
import { get } from "../lib/api.js";
import { fill, h } from "../lib/dom.js";
import { searchPaths } from "../lib/mentions.js";
import { setQuery } from "../lib/router.js";
import { hasScope } from "../lib/server.js";
import { button, emptyState } from "../lib/ui.js";
import { fileViewer } from "../lib/viewer.js";

const MAX_MATCHES = 200;

/** Returns the folders that hold a path, each with its final slash. */
const parentFolders = (path) => [...path.matchAll(/\//g)].map(({ index }) => path.slice(0, index + 1));

export function filesPane(page) {
  const search = h("input", {
    type: "search",
    placeholder: "Find a file",
    "aria-label": "Find a file",
    oninput: drawTree,
    onkeydown: openFirstOnEnter,
  });
  const tree = h("nav.tree", { "aria-label": "Files" });
  const content = h("div.shown", emptyState("Choose a file"));
  const openFolders = new Set();
  let paths = [];
  let changedPaths = new Set();
  let selection = {}; // It has the `file`, and may have its `lines` or a `heading`.
  let drawnText;

  function openFirstOnEnter(event) {
    if (event.key === "Enter") tree.querySelector("button")?.click();
  }

  function fileButton(path, label) {
    return h(
      "button.clip",
      {
        type: "button",
        title: path,
        "data-path": path,
        class: changedPaths.has(path) && "changed",
        onclick: () => openFile({ file: path }),
      },
      label,
    );
  }

  /** Returns the folders and then the files that stand directly under `prefix`. */
  function folderEntries(prefix, members) {
    const firstSegment = (path) => path.slice(prefix.length).match(/^[^/]*\/?/)[0];
    const folders = [];
    const files = [];
    for (const [name, group] of Map.groupBy(members, firstSegment)) {
      if (name.endsWith("/")) folders.push(folderNode(prefix + name, name.slice(0, -1), group));
      else files.push(fileButton(group[0], name));
    }
    return [folders, files];
  }

  /** Returns a folder, whose entries are built only once it is opened. */
  function folderNode(prefix, name, members) {
    const entries = h("div", openFolders.has(prefix) && folderEntries(prefix, members));
    const hasChanges = members.some((path) => changedPaths.has(path));
    const summary = h("summary.clip", { class: hasChanges && "changed" }, name);
    const details = h("details", { open: openFolders.has(prefix), ontoggle }, summary, entries);

    function ontoggle() {
      if (!details.open) {
        openFolders.delete(prefix);
        return;
      }
      openFolders.add(prefix);
      if (entries.firstChild) return;
      fill(entries, folderEntries(prefix, members));
      markCurrentFile();
    }

    return details;
  }

  function markCurrentFile() {
    for (const entry of tree.querySelectorAll("[data-path]")) {
      entry.ariaCurrent = entry.dataset.path === selection.file ? "true" : null;
    }
  }

  function searchResults() {
    const matches = searchPaths(paths, search.value).slice(0, MAX_MATCHES);
    return matches.length ? matches.map((path) => fileButton(path, path)) : h("p.muted", "No file matches.");
  }

  function drawTree() {
    fill(tree, search.value ? searchResults() : folderEntries("", paths));
    markCurrentFile();
  }

  function saveSelection() {
    setQuery({ tab: "files", file: selection.file, lines: selection.lines, heading: selection.heading });
  }

  async function openFile(target) {
    selection = target;
    drawnText = undefined;
    const closedFolders = parentFolders(target.file).filter((folder) => !openFolders.has(folder));
    for (const folder of closedFolders) openFolders.add(folder);
    if (closedFolders.length) drawTree();
    else markCurrentFile();
    saveSelection();
    await drawFile();
  }

  function createViewer(file, target) {
    function onMark({ start, end }) {
      target.lines = start === end ? `${start}` : `${start}-${end}`;
      saveSelection();
    }
    function mention() {
      return page.openPane("conversation", { mention: target.lines ? `${target.file}:${target.lines}` : target.file });
    }
    const onOpen = ({ path, heading }) => openFile({ file: path, heading });
    const tools = hasScope("submit") && button("Mention", mention, { kind: "quiet", title: "Attach it to a message" });
    const [start, end] = target.lines?.match(/\d+/g)?.map(Number) ?? [];
    return fileViewer({ ...file, start, end, heading: target.heading, onOpen, onMark, tools }, page.signal);
  }

  async function drawFile() {
    const target = selection;
    const asUnreadable = (error) => ({ text: null, why_not: error.message });
    const file = await get(`${page.path}/file`, { path: target.file }, page.signal).catch(asUnreadable);
    if (file.text !== null && file.text === drawnText) return;
    const element = file.text === null ? emptyState(target.file, file.why_not) : await createViewer(file, target);
    if (target !== selection) return;
    drawnText = file.text;
    fill(content, element);
    element.reveal?.();
  }

  async function refresh() {
    const listing = await get(`${page.path}/tree`, {}, page.signal);
    if (JSON.stringify([listing.paths, listing.changed]) !== JSON.stringify([paths, [...changedPaths]])) {
      paths = listing.paths;
      changedPaths = new Set(listing.changed);
      drawTree();
    }
    if (selection.file) await drawFile();
  }

  function show(target) {
    if (target?.file) return openFile({ ...target });
    const readme = paths.find((path) => /^readme(\.\w+)?$/i.test(path));
    if (readme && !selection.file) return openFile({ file: readme });
    saveSelection();
  }

  return { element: h("div.files", h("div.stack", search, tree), content), refresh, show };
}
