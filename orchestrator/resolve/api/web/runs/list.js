// Lists the runs, with what each is doing and which need a person.
import { get, poll } from "../lib/api.js";
import { callBack } from "../lib/attention.js";
import { fill, h, loadStylesheet } from "../lib/dom.js";
import { firstLine } from "../lib/format.js";
import { setQuery } from "../lib/router.js";
import { mayUseRepository, server, workerNotice } from "../lib/server.js";
import { addShortcut } from "../lib/shortcuts.js";
import { tables } from "../lib/tables.js";
import { button, emptyState, tabList, withInlineCode } from "../lib/ui.js";
import { showRunForm } from "./form.js";
import { describeStop, isActive, runFigures, statusBadge } from "./status.js";

await loadStylesheet(import.meta.resolve("./runs.css"));

const PAGE_SIZE = 50;

function filterChoices() {
  const notStopped = ["waiting", "done", ...tables.active_statuses];
  return {
    "": { label: "All", query: {} },
    waiting: { label: "Needs you", query: { status: "waiting" } },
    active: { label: "Active", query: { status: tables.active_statuses } },
    pass: { label: "Passed", query: { verdict: "pass" } },
    fail: { label: "Failed", query: { verdict: "fail" } },
    stopped: { label: "Stopped", query: { status: tables.statuses.filter((status) => !notStopped.includes(status)) } },
  };
}

/** Returns the most pressing thing to say about a run: its problem, its outcome, or what it is doing. */
function describeRun(run) {
  const problem = run.error ?? run.reviews[0]?.reasons[0];
  if (problem != null) return problem;
  if (run.status === "done") return run.verdict === "answered" ? run.summary : run.reasons[0];
  const index = run.plan.findIndex((step) => step.state !== "done");
  if (index < 0) return run.working_set.join(", ");
  return `Step ${index + 1} of ${run.plan.length}: ${run.plan[index].goal}`;
}

function runCard(run) {
  const description = describeRun(run);
  return h(
    "a.run",
    { href: `#/runs/${run.run_id}` },
    h(
      "div.grow",
      h("h2.clip", firstLine(run.task)),
      description && h("p.clip.muted", withInlineCode(firstLine(description))),
      runFigures(run),
    ),
    statusBadge(run),
  );
}

/** Returns a choice of who started the runs. Its `learn(runs)` adds the people who started those. */
function personFilter(initial, onChoose) {
  const element = h("select", { "aria-label": "Started by", onchange: () => onChoose(element.value) });
  const known = new Set();

  function add(name) {
    if (!name || known.has(name)) return;
    known.add(name);
    element.append(h("option", { value: name, selected: name === initial }, name));
  }

  function learn(runs) {
    for (const run of runs) add(run.started_by);
  }

  element.append(h("option", { value: "" }, "Everyone"));
  add(server.person.name);
  add(initial);
  return Object.assign(element, { learn });
}

function noRuns(isFiltered) {
  if (isFiltered) return emptyState("No run matches", "Try another filter.");
  const hint = mayUseRepository("submit") && ["Press ", h("kbd", "n"), "to start one."];
  return emptyState("No runs yet", "Describe a task, and get back a patch with proof.", hint);
}

export default async function showRuns(main, { query, signal }) {
  const choices = filterChoices();
  const filters = { show: Object.hasOwn(choices, query.show) ? query.show : "", q: query.q, by: query.by };
  const people = personFilter(filters.by, (by) => applyFilters({ by }));
  const list = h("div.runs");
  const footer = h("div.row.foot");
  let pageCount = 1;
  let latestRequest = 0;
  let hasQueuedRun = false;
  let awaitedIds = [];

  async function refresh() {
    latestRequest += 1;
    const thisRequest = latestRequest;
    const runs = [];
    let cursor = null;
    for (let page = 0; page < pageCount; page++) {
      const parameters = {
        ...choices[filters.show].query,
        q: filters.q,
        started_by: filters.by,
        limit: PAGE_SIZE,
        cursor,
      };
      const listing = await get("/v1/runs", parameters, signal);
      runs.push(...listing.runs);
      cursor = listing.next;
      if (!cursor) break;
    }
    if (thisRequest === latestRequest) draw(runs, Boolean(cursor));
  }

  function draw(runs, hasMore) {
    hasQueuedRun = runs.some((run) => run.status === "queued");
    const stopped = runs.find((run) => awaitedIds.includes(run.run_id) && !isActive(run));
    if (stopped) callBack(describeStop(stopped));
    awaitedIds = runs.filter((run) => isActive(run) && run.started_by === server.person.name).map((run) => run.run_id);
    people.learn(runs);
    const cards = runs.length ? runs.map(runCard) : [noRuns(filters.show || filters.q || filters.by)];
    const isUnchanged =
      cards.length === list.children.length && cards.every((card, index) => card.isEqualNode(list.children[index]));
    if (!isUnchanged) {
      const focusedLink = document.activeElement.closest(".run")?.href;
      fill(list, cards);
      if (focusedLink) cards.find((card) => card.href === focusedLink)?.focus({ preventScroll: true });
    }
    if (hasMore !== footer.hasChildNodes()) fill(footer, hasMore && button("Show older runs", showOlder));
  }

  function showOlder() {
    pageCount += 1;
    return refresh();
  }

  function applyFilters(changes) {
    Object.assign(filters, changes);
    setQuery(filters);
    pageCount = 1;
    return refresh();
  }

  function moveFocus(sibling) {
    const current = document.activeElement;
    const target = current.matches(".run") ? current[sibling] : list.querySelector(".run");
    target?.focus();
  }

  const search = h("input.search", {
    type: "search",
    value: filters.q,
    maxLength: 200,
    placeholder: "Search tasks",
    "aria-label": "Search tasks",
    oninput: () => applyFilters({ q: search.value }),
  });
  const labels = Object.fromEntries(Object.entries(choices).map(([name, { label }]) => [name, label]));
  const filterTabs = tabList(labels, filters.show, (show) => applyFilters({ show }), "segments");
  const mayStart = mayUseRepository("submit");
  await refresh();
  fill(
    main,
    h("div.heading", h("h1", "Runs"), mayStart && button("New run", showRunForm, { kind: "primary" })),
    workerNotice(() => hasQueuedRun, signal),
    h("div.row.filters", filterTabs, people, search),
    list,
    footer,
  );
  if (mayStart) addShortcut("n", "New run", showRunForm, signal);
  addShortcut("/", "Search", () => search.focus(), signal);
  addShortcut("j", "Next run", () => moveFocus("nextElementSibling"), signal);
  addShortcut("k", "Previous run", () => moveFocus("previousElementSibling"), signal);
  poll(refresh, 2000, signal, () => awaitedIds.length > 0);
}
