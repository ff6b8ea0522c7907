// Shows one run: whether it worked, and the evidence.
import { fill, h, loadStylesheet } from "../lib/dom.js";
import { firstLine } from "../lib/format.js";
import { navigate, setQuery } from "../lib/router.js";
import { mayChange, workerNotice } from "../lib/server.js";
import { addShortcut } from "../lib/shortcuts.js";
import { badge, tabList } from "../lib/ui.js";
import { approvalCards } from "./approvals.js";
import { changesView } from "./changes.js";
import { checkpointsView } from "./checkpoints.js";
import { actionButtons, steeringBox } from "./controls.js";
import { roleSequence } from "./event-rows.js";
import { RunFeed } from "./feed.js";
import { runFigures, statusBadge, stepList } from "./status.js";
import { timelineView } from "./timeline.js";
import { transcriptsView } from "./transcripts.js";
import { verdictView } from "./verdict.js";

await loadStylesheet(import.meta.resolve("./runs.css"));

const TABS = { timeline: "Timeline", changes: "Changes", transcripts: "Transcripts", checkpoints: "Checkpoints" };
const MODES = { full: "Full", console: "Console", minimal: "Minimal" };
const NEXT_MODE = { full: "console", console: "minimal", minimal: "full" };
const EVENTS_THAT_CHANGE_WORK = ["checkpoint", "rolled_back", "patch", "verdict", "prepared"];
const VERDICT_FIELDS = ["status", "checkpoint", "findings", "reasons", "checks", "error", "warnings", "summary"];
const MAX_ROLES_SHOWN = 9;

function progressView(feed, run) {
  const allRoles = roleSequence(feed.events);
  const roles = allRoles.slice(-MAX_ROLES_SHOWN);
  const isTruncated = feed.hasEarlier || allRoles.length > roles.length;
  const items = roles.map((role, index) => {
    const isWorking = run.status === "running" && index === roles.length - 1;
    return h("li", badge(role, isWorking ? "busy" : "plain"));
  });
  return [
    items.length > 0 && h("ol.route", { "aria-label": "Route" }, isTruncated && h("li.muted", "…"), items),
    run.status !== "done" && run.plan.length > 0 && stepList(run.plan),
  ];
}

function createPanels(feed) {
  const lastChange = () => feed.events.findLast((event) => EVENTS_THAT_CHANGE_WORK.includes(event.type))?.seq;
  return {
    timeline: timelineView(feed, { isRaw: false }),
    console: timelineView(feed, { isRaw: true }),
    changes: feed.bind(
      h("div"),
      (run) => [run.files, lastChange()],
      () => changesView(feed),
    ),
    transcripts: transcriptsView(feed),
    checkpoints: feed.bind(h("div"), lastChange, () => checkpointsView(feed)),
  };
}

function offlineNotice(feed) {
  const text = "The server does not answer. Trying again; no event will be lost.";
  const notice = h("p.notice.warn", { role: "status", hidden: true }, text);
  feed.addEventListener("connection", () => {
    notice.hidden = feed.isConnected;
  });
  return notice;
}

/** Returns all that stands between the breadcrumbs and the tabs. */
function overview(feed, title) {
  const { task } = feed.result;
  const actions = feed.bind(
    h("div.row"),
    (run) => [run.status, run.verdict, run.resumable, run.applied, run.pull_request, run.files, run.reviews],
    (run) => actionButtons(feed, run),
  );
  return [
    h("div.row.title", h("h1.grow", title), actions),
    title !== task.trim() && h("details", h("summary.muted", "The whole task"), h("p.prose.unfolded", task)),
    feed.bind(
      h("div.row"),
      (run) => run,
      (run) => [statusBadge(run), runFigures(run)],
    ),
    offlineNotice(feed),
    workerNotice(() => feed.result.status === "queued", feed.signal),
    feed.bind(
      h("div.stack"),
      (run) => run.reviews,
      () => approvalCards(feed),
    ),
    feed.bind(
      h("div.stack"),
      (run) => [run.verdict, VERDICT_FIELDS.map((name) => run[name])],
      (run) => verdictView(run, feed),
    ),
    feed.bind(
      h("div.stack"),
      (run) => [run.status, run.plan, roleSequence(feed.events)],
      (run) => progressView(feed, run),
    ),
  ];
}

export default async function showRun(main, { params, query, signal }) {
  const feed = await RunFeed.open(params.id, signal);
  const title = firstLine(feed.result.task).slice(0, 160);
  const state = {
    tab: Object.hasOwn(TABS, query.tab) ? query.tab : "timeline",
    mode: Object.hasOwn(MODES, query.mode) ? query.mode : "full",
  };
  const panels = createPanels(feed);
  const container = h("div.panel");
  const tabs = tabList(TABS, state.tab, (tab) => changeState({ tab }));
  const modes = tabList(MODES, state.mode, (mode) => changeState({ mode }), "segments");
  const steering = steeringBox(feed);

  /** Shows the panel of the current tab and mode, and returns it. The minimal mode has none. */
  async function showPanel() {
    const panel = { full: panels[state.tab], console: panels.console }[state.mode];
    tabs.hidden = state.mode !== "full";
    fill(container, panel);
    await panel?.update();
    return panel;
  }

  async function changeState(changes) {
    Object.assign(state, changes);
    setQuery(state);
    const panel = await showPanel();
    if (panel?.isConnected) container.scrollIntoView({ block: "nearest" });
  }

  function openTab(tab) {
    state.mode = "full";
    tabs.choose(tab);
    modes.choose("full");
  }

  document.title = `${title} · resolve`;
  const breadcrumbs = h(
    "div.row",
    h("a", { href: "#/runs" }, "Runs"),
    h("span.muted", "/"),
    h("code.muted.grow", feed.result.run_id),
    modes,
  );
  fill(main, h("div.stack.one-run", breadcrumbs, overview(feed, title), tabs, container, steering));
  showPanel();
  for (const [index, tab] of Object.keys(TABS).entries()) {
    addShortcut(String(index + 1), TABS[tab], () => openTab(tab), signal);
  }
  addShortcut("v", "Full, console or minimal", () => modes.choose(NEXT_MODE[state.mode]), signal);
  if (mayChange(feed.result)) addShortcut("s", "Steer", () => steering.firstChild.focus(), signal);
  addShortcut("u", "Back to the runs", () => navigate("/runs"), signal);
  feed.follow();
}
