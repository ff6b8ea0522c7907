// Shows one workspace. A pane is made when it is first shown and then stays, so that a terminal or a draft outlives a
// change of tab.
import { get, poll, url } from "../lib/api.js";
import { fill, h, loadStylesheet } from "../lib/dom.js";
import { capitalize, formatCount, formatMoney, joinFacts } from "../lib/format.js";
import { setQuery } from "../lib/router.js";
import { hasScope, server, workerNotice } from "../lib/server.js";
import { addShortcut } from "../lib/shortcuts.js";
import { tabList } from "../lib/ui.js";
import { changesPane } from "./changes.js";
import { conversationPane } from "./conversation.js";
import { costPane } from "./cost.js";
import { filesPane } from "./files.js";
import { settingsPane } from "./settings.js";
import { describeBases, lastRunStatus } from "./status.js";
import { terminalPane } from "./terminal.js";

await loadStylesheet(import.meta.resolve("./workspaces.css"));

// Each returns `{element, refresh, show}`, of which the functions are optional. `refresh()` is called while the pane is
// shown, if the workspace has changed. `show(target)` is called when its tab is chosen.
const PANES = {
  conversation: conversationPane,
  files: filesPane,
  changes: changesPane,
  terminal: terminalPane,
  cost: costPane,
  settings: settingsPane,
};

/** Returns the label of each pane that is of use here. */
function paneLabels() {
  const hasTerminal = server.can_open_terminal && hasScope("submit");
  const names = Object.keys(PANES).filter((name) => name !== "terminal" || hasTerminal);
  return Object.fromEntries(names.map((name) => [name, capitalize(name)]));
}

function initialPane(query, labels) {
  if (query.file) return "files";
  return Object.hasOwn(labels, query.tab) ? query.tab : "conversation";
}

function describeWorkspace(workspace) {
  const { files, doubts } = workspace.changes;
  return joinFacts(
    describeBases(workspace),
    files.length ? `${formatCount(files.length, "file")} changed` : "no changes",
    doubts.length > 0 && "not all proven",
    formatMoney(workspace.cost.cost_usd),
  );
}

export default async function showWorkspace(main, { params, query, signal }) {
  const page = { path: url`/v1/workspaces/${params.name}`, workspace: null, signal, reload, openPane };
  const heading = h("div.heading.workspace-title");
  const container = h("div.stage");
  const panes = {};
  const labels = paneLabels();
  let currentName = initialPane(query, labels);
  let pendingTarget = query;
  let workspaceJson;
  const tabs = tabList(labels, currentName, showPane);

  async function reload() {
    const workspace = await get(page.path, {}, signal);
    page.workspace = workspace;
    const json = JSON.stringify(workspace);
    if (json === workspaceJson) return;
    workspaceJson = json;
    const title = h("div.grow", h("h1.clip", workspace.name), h("p.muted", describeWorkspace(workspace)));
    fill(heading, title, lastRunStatus(workspace));
    await refreshIfStale(panes[currentName]);
  }

  async function refreshIfStale(pane) {
    const json = workspaceJson;
    if (!pane || pane.drawnJson === json) return;
    await pane.refresh?.();
    pane.drawnJson = json;
  }

  /** Switches to a pane, and passes it what to show, such as a file. */
  function openPane(name, target) {
    pendingTarget = target;
    return tabs.choose(name);
  }

  async function showPane(name) {
    const target = pendingTarget;
    pendingTarget = undefined;
    currentName = name;
    panes[name] ??= PANES[name](page);
    const pane = panes[name];
    if (!pane.element.parentNode) container.append(pane.element);
    for (const other of Object.values(panes)) other.element.hidden = other !== pane;
    setQuery({ tab: name });
    await refreshIfStale(pane);
    if (currentName === name) await pane.show?.(target);
  }

  await reload();
  document.title = `${page.workspace.name} · resolve`;
  const hasQueuedRun = () => page.workspace.last_run?.status === "queued";
  fill(main, heading, workerNotice(hasQueuedRun, signal), tabs, container);
  for (const [index, name] of Object.keys(labels).entries()) {
    addShortcut(String(index + 1), labels[name], () => tabs.choose(name), signal);
  }
  poll(reload, 1500, signal);
  await showPane(currentName);
}
