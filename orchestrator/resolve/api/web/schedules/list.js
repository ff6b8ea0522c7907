// Lists the schedules, with what runs next and how the last run went.
import { api, get, poll, post, url } from "../lib/api.js";
import { fill, h, loadStylesheet } from "../lib/dom.js";
import { firstLine, formatMoney, formatRelativeTime } from "../lib/format.js";
import { mayChange, mayUseRepository } from "../lib/server.js";
import { addShortcut } from "../lib/shortcuts.js";
import { badge, button, emptyState, showDialog } from "../lib/ui.js";
import { addSchedule } from "./form.js";

await loadStylesheet(import.meta.resolve("./schedules.css"));

const TONES = { success: "good", failure: "bad", skipped: "plain" };
const outcomeBadge = ({ status }) => badge(status ?? "under way", TONES[status] ?? "busy");

function formatTime(time, timeZone) {
  return new Date(time).toLocaleString("en-GB", { timeZone, dateStyle: "medium", timeStyle: "short" });
}

/** Sorts enabled schedules first, and the soonest first among them. */
function compareSchedules(a, b) {
  if (a.enabled !== b.enabled) return a.enabled ? -1 : 1;
  return new Date(a.next_run) - new Date(b.next_run);
}

export default async function showSchedules(main, { signal }) {
  const list = h("div.stack");
  const cards = new Map();

  function updateCard(schedule) {
    if (!cards.has(schedule.name)) cards.set(schedule.name, scheduleCard(schedule.name, refresh, signal));
    const card = cards.get(schedule.name);
    card.update(schedule);
    return card.element;
  }

  async function refresh() {
    const { schedules } = await get("/v1/schedules", {}, signal);
    if (!schedules.length) {
      fill(list, emptyState("No schedules", "A schedule starts a run at set times, unattended."));
      return;
    }
    const elements = schedules.sort(compareSchedules).map(updateCard);
    const isUnchanged =
      elements.length === list.children.length && elements.every((element, index) => element === list.children[index]);
    if (!isUnchanged) fill(list, elements);
  }

  async function add() {
    if (await addSchedule()) await refresh();
  }

  await refresh();
  const mayAdd = mayUseRepository("submit");
  fill(main, h("div.heading", h("h1", "Schedules"), mayAdd && button("New schedule", add, { kind: "primary" })), list);
  if (mayAdd) addShortcut("n", "New schedule", add, signal);
  poll(refresh, 3000, signal);
}

function scheduleCard(name, refreshList, signal) {
  const path = url`/v1/schedules/${name}`;
  const summary = h("summary");
  const facts = h("dl.facts");
  const history = h("div");
  const toggle = h("input.switch", {
    type: "checkbox",
    role: "switch",
    "aria-label": `${name} is on`,
    onchange: saveEnabled,
  });
  const removal = h("div.row", button("Remove", remove, { kind: "danger" }));
  const body = h("div.stack.unfolded", facts, history, removal);
  const details = h("details", { ontoggle: showHistory }, summary, body);
  let schedule;
  let drawnKey;

  async function saveEnabled() {
    await post(`${path}/${toggle.checked ? "enable" : "disable"}`).finally(refreshList);
  }

  function remove() {
    const warning = h("p", "This also removes its history. Its runs are kept.");
    const action = () => api("DELETE", path).then(refreshList);
    return showDialog(`Remove ${name}?`, warning, { confirm: "Remove", kind: "danger", action });
  }

  async function showHistory() {
    if (!details.open) return;
    const firings = await get(`${path}/history`, {}, signal);
    const rows = [...firings.under_way, ...firings.history].map((firing) => firingRow(firing, schedule.tz));
    fill(history, h("h3", "History"), rows.length ? rows : h("p.muted", "It has not run yet."));
  }

  function update(latest) {
    schedule = latest;
    toggle.checked = schedule.enabled;
    toggle.disabled = !mayChange(schedule);
    removal.hidden = !mayChange(schedule);
    const next = schedule.enabled ? formatRelativeTime(schedule.next_run) : "Off";
    const key = next + JSON.stringify(schedule);
    if (key === drawnKey) return;
    drawnKey = key;
    const heading = h("div.row", h("h2", name), schedule.last && outcomeBadge(schedule.last));
    const note = schedule.enabled ? formatTime(schedule.next_run, schedule.tz) : schedule.why_off;
    fill(
      summary,
      h("div.grow", heading, h("p.muted.clip", firstLine(schedule.message))),
      h("div.next", h("strong", next), h("p.muted.clip", note)),
    );
    const rows = Object.entries(factsOf(schedule)).map(([term, value]) => value && [h("dt", term), h("dd", value)]);
    fill(facts, rows);
    showHistory();
  }

  return { element: h("article.card.schedule", { "aria-label": name }, details, toggle), update };
}

function locationOf({ workspace, repo }) {
  if (!workspace) return h("code", repo);
  return h("a", { href: url`#/workspaces/${workspace}` }, repo.replace(/^workspace:/, "") || workspace);
}

function factsOf(schedule) {
  const { message, cron, at, tz, gate } = schedule;
  const options = Object.entries(schedule.options).map(([key, value]) =>
    h("div", h("code", `${key} = ${JSON.stringify(value)}`)),
  );
  return {
    Message: h("span.prose", message),
    When: [cron ? h("code", cron) : `Once, on ${formatTime(at, tz)}`, ` (${tz})`],
    Off: schedule.why_off,
    Where: locationOf(schedule),
    "Added by": schedule.started_by,
    "Only if": gate && h("code", gate),
    Approval: schedule.needs_approval && "Each run waits for approval before it starts.",
    Options: options.length > 0 && options,
  };
}

function firingRow(firing, timeZone) {
  const time = formatTime(firing.slot, timeZone);
  return h(
    "div.firing",
    firing.run_id ? h("a", { href: url`#/runs/${firing.run_id}` }, time) : h("span", time),
    h("span", outcomeBadge(firing)),
    h("span.muted.grow", firing.reason || firing.verdict),
    h("span.muted", formatMoney(firing.cost_usd)),
  );
}
