// Shows one run as a review: its verdict, its diff, and the box for the next message.
import { callBack, notifyButton } from "../lib/attention.js";
import { fill, h, loadStylesheet } from "../lib/dom.js";
import { firstLine } from "../lib/format.js";
import { navigate, setQuery } from "../lib/router.js";
import { mayChange, workerNotice } from "../lib/server.js";
import { addShortcut } from "../lib/shortcuts.js";
import { badge, tabList } from "../lib/ui.js";
import { approvalCards } from "./approvals.js";
import { changesView } from "./changes.js";
import { checkpointsView } from "./checkpoints.js";
import { Comments } from "./comments.js";
import { messageBox } from "./composer.js";
import { actionButtons } from "./controls.js";
import { conversationView, loadConversation } from "./conversation.js";
import { roleSequence } from "./event-rows.js";
import { RunFeed } from "./feed.js";
import { moveFocus } from "./review.js";
import { describeStop, isActive, runFigures, statusBadge, stepList } from "./status.js";
import { timelineView } from "./timeline.js";
import { transcriptsView } from "./transcripts.js";
import { verdictView } from "./verdict.js";

await Promise.all(["./runs.css", "./review.css"].map((name) => loadStylesheet(import.meta.resolve(name))));

const TABS = { timeline: "Timeline", changes: "Changes", transcripts: "Transcripts", checkpoints: "Checkpoints" };
const MODES = { full: "Full", console: "Console", minimal: "Minimal" };
const NEXT_MODE = { full: "console", console: "minimal", minimal: "full" };
const EVENTS_THAT_CHANGE_WORK = ["checkpoint", "rolled_back", "patch", "verdict", "prepared"];
const VERDICT_FIELDS = ["status", "checkpoint", "findings", "reasons", "checks", "error", "warnings", "summary"];
const MAX_ROLES_SHOWN = 9;
const CHANGED_LINES = ":is(.added, .removed) > .add-comment";

function routeView(feed, run) {
  const allRoles = roleSequence(feed.events);
  const roles = allRoles.slice(-MAX_ROLES_SHOWN);
  const isTruncated = feed.hasEarlier || allRoles.length > roles.length;
  const items = roles.map((role, index) => {
    const isWorking = run.status === "running" && index === roles.length - 1;
    return h("li", badge(role, isWorking ? "busy" : "plain"));
  });
  return items.length > 0 && h("ol.route", { "aria-label": "Route" }, isTruncated && h("li.muted", "…"), items);
}

/** Returns the panel of the diff. It is not drawn again while a comment is being typed in it. */
function changesPanel(feed, comments, lastChange) {
  const element = h("div");
  let key;

  function keyOf(run) {
    const isTyping = element.contains(document.activeElement) && document.activeElement.matches("textarea");
    if (!isTyping) key = [run.files, lastChange(), run.status === "done" && run.findings];
    return key;
  }

  element.addEventListener("focusout", () => setTimeout(element.update));
  return feed.bind(element, keyOf, () => changesView(feed, comments));
}

function createPanels(feed, comments) {
  const lastChange = () => feed.events.findLast((event) => EVENTS_THAT_CHANGE_WORK.includes(event.type))?.seq;
  return {
    timeline: timelineView(feed, { isRaw: false }),
    console: timelineView(feed, { isRaw: true }),
    changes: changesPanel(feed, comments, lastChange),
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

function callBackWhenStopped(feed) {
  let previous = describeStop(feed.result);
  feed.addEventListener("result", () => {
    const current = describeStop(feed.result);
    if (current && current !== previous) callBack(current);
    previous = current;
  });
}

/** Returns all that stands between the breadcrumbs and the tabs. */
function overview(feed, title, onReveal) {
  const { task } = feed.result;
  const actions = feed.bind(
    h("div.row"),
    (run) => [run.status, run.verdict, run.resumable, run.applied, run.pull_request, run.files, run.reviews],
    async (run) => [isActive(run) && notifyButton(), ...(await actionButtons(feed, run))],
  );
  return [
    h("div.row.title", h("h1.grow", title), actions),
    title !== task.trim() && h("details", h("summary.muted", "The whole message"), h("p.prose.unfolded", task)),
    feed.bind(
      h("div.row.run-facts"),
      (run) => [run, roleSequence(feed.events)],
      (run) => [statusBadge(run), runFigures(run), routeView(feed, run)],
    ),
    feed.bind(
      h("div"),
      (run) => [run.session, run.status, run.verdict],
      async (run) => conversationView(await loadConversation(feed), run),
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
      (run) => verdictView(run, feed, { onReveal, isBrief: true }),
    ),
    feed.bind(
      h("div.stack"),
      (run) => [run.status, run.plan],
      (run) => run.status !== "done" && run.plan.length > 0 && stepList(run.plan),
    ),
  ];
}

const defaultTab = (run) => (run.status === "done" && run.files.length > 0 ? "changes" : "timeline");

export default async function showRun(main, { params, query, signal }) {
  const feed = await RunFeed.open(params.id, signal);
  const title = firstLine(feed.result.task).slice(0, 160);
  let isTabChosen = Object.hasOwn(TABS, query.tab);
  const state = {
    tab: isTabChosen ? query.tab : defaultTab(feed.result),
    mode: Object.hasOwn(MODES, query.mode) ? query.mode : "full",
  };
  const mayMessage =
    mayChange(feed.result) && (feed.result.status !== "done" || !(await loadConversation(feed)).why_not_follow_up);
  const comments = mayMessage ? new Comments(feed.result.run_id) : null;
  const panels = createPanels(feed, comments);
  const container = h("div.panel");
  const tabs = tabList(TABS, state.tab, (tab) => changeState({ tab }));
  const modes = tabList(MODES, state.mode, (mode) => changeState({ mode }), "segments");
  const message = comments && messageBox(feed, comments);

  /** Shows the panel of the current tab and mode, and returns it. The minimal mode has none. */
  async function showPanel() {
    const panel = { full: panels[state.tab], console: panels.console }[state.mode];
    tabs.hidden = state.mode !== "full";
    fill(container, panel);
    await panel?.update();
    return panel;
  }

  async function changeState(changes) {
    isTabChosen = true;
    Object.assign(state, changes);
    setQuery(state);
    const panel = await showPanel();
    if (panel?.isConnected) container.scrollIntoView({ block: "nearest" });
  }

  function openTab(tab) {
    state.mode = "full";
    modes.mark("full");
    return tabs.choose(tab);
  }

  /** Turns to the diff when the run is done, unless the person has chosen what to see. */
  function followRun() {
    if (isTabChosen || state.tab === defaultTab(feed.result)) return;
    state.tab = defaultTab(feed.result);
    tabs.mark(state.tab);
    showPanel();
  }

  async function moveInDiff(selector, step) {
    if (!panels.changes.isConnected) await openTab("changes");
    moveFocus(panels.changes, selector, step);
  }

  async function revealFinding(finding) {
    await openTab("changes");
    const notes = [...panels.changes.querySelectorAll(".finding")];
    const note = notes.find((each) => JSON.stringify(each.finding) === JSON.stringify(finding));
    if (!note) return;
    note.closest("details").open = true;
    note.focus();
  }

  document.title = `${title} · resolve`;
  const breadcrumbs = h(
    "div.row",
    h("a", { href: "#/runs" }, "Runs"),
    h("span.muted", "/"),
    h("code.muted.grow.clip", feed.result.run_id),
    modes,
  );
  fill(main, h("div.stack.one-run", breadcrumbs, overview(feed, title, revealFinding), tabs, container, message));
  showPanel();
  for (const [index, tab] of Object.keys(TABS).entries()) {
    addShortcut(String(index + 1), TABS[tab], () => openTab(tab), signal);
  }
  addShortcut("v", "Next view: full, console or minimal", () => modes.choose(NEXT_MODE[state.mode]), signal);
  addShortcut("f", "Next finding in the diff", () => moveInDiff(".finding", 1), signal);
  addShortcut("F", "Previous finding in the diff", () => moveInDiff(".finding", -1), signal);
  if (message) {
    addShortcut("j", "Next changed line; Enter comments on it", () => moveInDiff(CHANGED_LINES, 1), signal);
    addShortcut("k", "Previous changed line", () => moveInDiff(CHANGED_LINES, -1), signal);
    addShortcut("s", "Write the next message", message.focus, signal);
  }
  addShortcut("u", "Back to the runs", () => navigate("/runs"), signal);
  feed.addEventListener("result", followRun);
  callBackWhenStopped(feed);
  feed.follow();
}
