// Shows one workspace. A pane is made when it is first shown and then stays, so that a terminal or a draft outlives a
// change of tab.
import { ApiError, get, sleep, url } from "../lib/api.js";
import { callBack } from "../lib/attention.js";
import { fill, h, loadStylesheet } from "../lib/dom.js";
import { capitalize, formatCount, formatUsage, joinFacts } from "../lib/format.js";
import { setQuery } from "../lib/router.js";
import { hasScope, server, workerNotice } from "../lib/server.js";
import { addShortcut } from "../lib/shortcuts.js";
import { tabList } from "../lib/ui.js";
import { describeStop } from "../runs/status.js";
import { changesPane } from "./changes.js";
import { conversationPane } from "./conversation.js";
import { costPane } from "./cost.js";
import { filesPane } from "./files.js";
import { ownTerminal } from "./own-terminal.js";
import { settingsPane } from "./settings.js";
import { describeBases, isUnfinished, lastRunStatus } from "./status.js";
import { terminalPane } from "./terminal.js";

await loadStylesheet(import.meta.resolve("./workspaces.css"));

const POLL_MILLISECONDS = 1500;
const BUSY_POLL_MILLISECONDS = 700;

// Each returns `{element, refresh, show, hide}`, of which the functions are optional. `refresh({force})` is called while
// the pane is shown, if the workspace has changed. `show(target)` and `hide()` are called when the tab changes.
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
    workspace.cost.model_calls > 0 && formatUsage(workspace.cost),
  );
}

/** Returns why the user should come back, given the last run as it was and as it is, or else null. */
function reasonToReturn(before, run) {
  if (!run || run.by_hand) return null;
  const stateOf = ({ status, reviews }) => JSON.stringify([status, reviews]);
  const isNews =
    run.run_id === before?.run_id
      ? isUnfinished(before) && stateOf(before) !== stateOf(run)
      : !before || Date.parse(run.started) > Date.parse(before.started);
  return isNews ? describeStop(run) : null;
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
  let lastTask = Promise.resolve();
  const tabs = tabList(labels, currentName, showPane);

  /** Runs a task after those before it, so that a slow answer never covers a newer one. */
  function enqueue(task) {
    lastTask = lastTask.then(task, task);
    return lastTask;
  }

  /** Fetches the workspace, and draws what has changed. With `force`, the pane fetches its own data again too. */
  function reload({ force = false } = {}) {
    return enqueue(async () => {
      const before = page.workspace;
      const workspace = await get(page.path, {}, signal);
      page.workspace = workspace;
      const reason = before && reasonToReturn(before.last_run, workspace.last_run);
      if (reason) callBack(reason);
      const json = JSON.stringify([workspace, Boolean(ownTerminal.close)]);
      if (json !== workspaceJson) {
        const title = h("div.grow", h("h1.clip", workspace.name), h("p.muted", describeWorkspace(workspace)));
        fill(heading, title, lastRunStatus(workspace));
      }
      workspaceJson = json;
      await refreshIfStale(panes[currentName], force);
    });
  }

  async function refreshIfStale(pane, force = false) {
    if (!pane || (pane.drawnJson === workspaceJson && !force)) return;
    await pane.refresh?.({ force });
    pane.drawnJson = workspaceJson;
  }

  /** Keeps the page up to date. A hidden tab goes on only while a run is unfinished, to call the user back. */
  async function follow() {
    while (!signal.aborted) {
      const { last_run: run } = page.workspace;
      const isWorking = run?.status === "running" && !run.by_hand && !document.hidden;
      await sleep(isWorking ? BUSY_POLL_MILLISECONDS : POLL_MILLISECONDS);
      if (signal.aborted || (document.hidden && !isUnfinished(page.workspace.last_run))) continue;
      await reload().catch((error) => {
        if (!(error instanceof ApiError)) throw error;
      });
    }
  }

  /** Switches to a pane, and passes it what to show, such as a file. */
  function openPane(name, target) {
    pendingTarget = target;
    return tabs.choose(name);
  }

  async function showPane(name) {
    const target = pendingTarget;
    pendingTarget = undefined;
    if (name !== currentName) panes[currentName]?.hide?.();
    currentName = name;
    panes[name] ??= PANES[name](page);
    const pane = panes[name];
    if (!pane.element.parentNode) container.append(pane.element);
    for (const other of Object.values(panes)) other.element.hidden = other !== pane;
    setQuery({ tab: name });
    if (name !== "conversation") scrollTo(0, 0);
    await enqueue(() => refreshIfStale(pane));
    if (currentName === name) await pane.show?.(target);
  }

  await reload();
  document.title = `${page.workspace.name} · resolve`;
  const hasQueuedRun = () => page.workspace.last_run?.status === "queued";
  fill(main, heading, workerNotice(hasQueuedRun, signal), tabs, container);
  for (const [index, name] of Object.keys(labels).entries()) {
    addShortcut(String(index + 1), labels[name], () => tabs.choose(name), signal);
  }
  if (hasScope("submit")) addShortcut("m", "Write a message", () => openPane("conversation", { focus: true }), signal);
  follow();
  await showPane(currentName);
}
