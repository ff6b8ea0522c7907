// Lists the learnings, which are what the agents will be told about each project.
import { api, get, post, url } from "../lib/api.js";
import { fill, h, loadStylesheet } from "../lib/dom.js";
import { formatRelativeTime } from "../lib/format.js";
import { repositoryField } from "../lib/repository-field.js";
import { setQuery } from "../lib/router.js";
import { hasScope, mayUseRepository } from "../lib/server.js";
import { addShortcut } from "../lib/shortcuts.js";
import { badge, button, emptyState, field, select, showDialog, tabList } from "../lib/ui.js";

await loadStylesheet(import.meta.resolve("./learnings.css"));

const KINDS = { pattern: "Pattern", gotcha: "Gotcha", decision: "Decision", "error-fix": "Error fix" };
const TONES = { gotcha: "warn", "error-fix": "good" };
const projectOf = ({ project }) => [project.place, project.prefix].filter(Boolean).join("/");

export default async function showLearnings(main, { query, signal }) {
  const list = h("div.stack.learnings");
  const search = h("input.grow", {
    type: "search",
    placeholder: "Search",
    "aria-label": "Search",
    value: query.q ?? "",
    oninput: draw,
  });
  let learnings = [];
  let kind = query.kind in KINDS ? query.kind : "";

  function matchesFilters(learning) {
    if (kind && learning.kind !== kind) return false;
    const text = `${learning.text}\n${projectOf(learning)}`;
    return text.toLowerCase().includes(search.value.trim().toLowerCase());
  }

  function projectSection([project, members]) {
    const rows = members.map((learning) => learningRow(learning, refresh));
    return h("section", h("h3.mono.clip", { title: project }, project), h("div.card", rows));
  }

  function draw() {
    setQuery({ q: search.value, kind });
    const matches = learnings.filter(matchesFilters);
    if (matches.length) {
      fill(list, [...Map.groupBy(matches, projectOf)].map(projectSection));
    } else if (learnings.length) {
      fill(list, emptyState("None matches"));
    } else {
      fill(
        list,
        emptyState("No learnings yet", "Runs save what they learn about a project, and later runs can use it."),
      );
    }
  }

  function chooseKind(value) {
    kind = value;
    draw();
  }

  async function refresh() {
    const listing = await get("/v1/learnings", {}, signal);
    learnings = listing.learnings;
    draw();
  }

  const mayAdd = mayUseRepository("approve");
  const add = () => editLearning(null, refresh);

  await refresh();
  fill(
    main,
    h("div.heading", h("h1", "Learnings"), mayAdd && button("New learning", add, { kind: "primary" })),
    h("div.row.learnings-filters", tabList({ "": "All", ...KINDS }, kind, chooseKind, "segments"), search),
    list,
  );
  if (mayAdd) addShortcut("n", "New learning", add, signal);
  addShortcut("/", "Search", () => search.focus(), signal);
}

function learningRow(learning, refresh) {
  const { kind, text, author, run_id: runId, verdict, time } = learning;
  const writer = author === "person" ? "a person" : `the ${author}`;
  const source = runId && [" in ", h("a", { href: url`#/runs/${runId}` }, "a run"), verdict && ` (${verdict})`];
  return h(
    "article.learning",
    h("p.prose", text),
    h(
      "div.row",
      badge(KINDS[kind], TONES[kind]),
      h("small.muted.grow", `By ${writer}`, source, `, ${formatRelativeTime(time)}`),
      hasScope("approve") && button("Edit", () => editLearning(learning, refresh), { kind: "quiet" }),
      hasScope("approve") && button("Delete", () => deleteLearning(learning, refresh), { kind: "quiet" }),
    ),
  );
}

function deleteLearning({ id, text }, refresh) {
  const action = () => api("DELETE", url`/v1/learnings/${id}`).then(refresh);
  return showDialog("Delete this learning?", h("p.prose", text), { confirm: "Delete", kind: "danger", action });
}

/** Shows the form for a learning, or for a new one if `learning` is null. */
function editLearning(learning, refresh) {
  const text = h("textarea", { required: true, rows: 4, value: learning?.text ?? "" });
  const kind = select(KINDS, learning?.kind);
  const repo = repositoryField();

  async function action() {
    const body = { kind: kind.value, text: text.value };
    if (learning) await api("PATCH", url`/v1/learnings/${learning.id}`, { body });
    else await post("/v1/learnings", { ...body, repo: repo.value });
    await refresh();
  }

  const hint = learning && learning.author !== "person" ? "Once you save it, it counts as written by a person." : null;
  const fields = [field("Text", text, hint), field("Kind", kind), !learning && repo];
  return showDialog(learning ? "Edit the learning" : "New learning", fields, { confirm: "Save", action });
}
